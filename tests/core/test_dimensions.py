"""Point clouds of more than two dimensions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import otviz
from otviz.render.exports import export
from otviz.render.static_image import render_static_image
from tests.core.oracles import compute_dense_cost, compute_lp_cost
from tests.core.strategies import create_random_masses, exponents, seeds


def create_cloud(rng, count, dimension):
    points = rng.normal(size=(count, dimension)) * rng.uniform(0.2, 2, dimension)
    return otviz.from_samples(points, create_random_masses(rng, count) + 0.01)


@given(seeds, st.integers(3, 12), exponents)
def test_small_clouds_match_linear_programming(seed, dimension, p):
    rng = np.random.default_rng(seed)
    a, b = (create_cloud(rng, rng.integers(1, 9), dimension) for _ in range(2))
    result = otviz.transport(a, b, p)
    assert result.cost == pytest.approx(compute_lp_cost(a, b, p), rel=1e-7)
    assert result.gap < 1e-9


@pytest.mark.parametrize(("dimension", "p"), [(3, 2), (3, 1), (5, 3), (100, 2)])
def test_column_generation_matches_the_dense_solver(dimension, p):
    rng = np.random.default_rng(dimension)
    a, b = create_cloud(rng, 700, dimension), create_cloud(rng, 600, dimension)
    result = otviz.transport(a, b, p)
    assert result.cost == pytest.approx(compute_dense_cost(a, b, p), rel=1e-9)
    assert result.gap < 1e-9


def test_every_coordinate_distinguishes_points():
    a, b = otviz.from_samples([[0, 0, 0], [0, 0, 1]]), otviz.from_samples([[0, 0, 1], [0, 0, 3]])
    assert otviz.tv(a, b) == 0.5
    assert otviz.mixture([a, b]).weights.tolist() == [0.25, 0.5, 0.25]
    assert otviz.geodesic(a, b)(0.5).points.tolist() == [[0, 0, 0.5], [0, 0, 2]]


def test_different_dimensions_are_rejected():
    with pytest.raises(otviz.InputError, match="input 2 have 3 coordinates"):
        otviz.transport(otviz.from_samples([[0, 0]]), otviz.from_samples([[0, 0, 0]]))


def test_drawing_is_rejected():
    cloud = otviz.from_samples(np.eye(3))
    path = otviz.geodesic(cloud, cloud)
    for draw in (lambda: render_static_image(cloud), lambda: export(path, ".gif")):
        with pytest.raises(otviz.InputError, match="3 coordinates"):
            draw()
    assert cloud._repr_mimebundle_() == path._repr_mimebundle_() == {}
