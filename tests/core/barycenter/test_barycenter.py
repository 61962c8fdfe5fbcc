import numpy as np
import pytest
from hypothesis import given, settings

from benchmarks.shapes import compute_total_variation, rasterize_shape, sample_placements
from otviz import InputError, barycenter, from_grid, from_samples, mixture, objective, transport
from otviz.core.barycenter import bregman
from otviz.core.barycenter.projection import project_grids
from tests.core.oracles import compute_lp_objective, compute_lp_objective_on
from tests.core.strategies import create_random_masses, same_kind_distributions, seeds

LINE = from_samples([0, 1])


def test_barycenter_of_point_masses_is_their_weighted_mean():
    assert barycenter([from_samples([0.2]), from_samples([0.8])], [0.25, 0.75]).points == pytest.approx(
        [0.65]
    )
    assert barycenter([from_samples([x]) for x in (0, 1, 5)]).points == pytest.approx([2])


@given(seeds)
def test_line_barycenter_averages_sorted_samples(seed):
    rng = np.random.default_rng(seed)
    samples, weights = rng.normal(size=(4, 30)), rng.dirichlet(np.ones(4))
    average = barycenter(map(from_samples, samples), weights)
    assert average.points == pytest.approx(weights @ np.sort(samples))
    assert average.weights == pytest.approx(np.full(30, 1 / 30))


@given(same_kind_distributions(3))
def test_barycenter_with_one_positive_weight_returns_that_input(triple):
    assert transport(barycenter(triple, [0, 5, 0]), triple[1]).distance == 0


@settings(max_examples=15)
@given(seeds)
def test_cloud_barycenter_matches_linear_program(seed):
    rng = np.random.default_rng(seed)
    clouds = [
        from_samples(rng.normal(size=(n, 2)), create_random_masses(rng, n)) for n in rng.integers(2, 7, 3)
    ]
    weights = rng.dirichlet(np.ones(3))
    average = barycenter(clouds, weights)
    assert average.converged
    assert objective(average, clouds, weights) == pytest.approx(
        compute_lp_objective(clouds, weights), rel=2e-3
    )


@pytest.mark.parametrize("vertex_count", [2, 3, 4])
def test_cloud_barycenter_is_optimal_for_symmetric_inputs(vertex_count):
    angle_sets = [2 * np.pi * (np.arange(vertex_count) + k / 3) / vertex_count for k in range(3)]
    clouds = [from_samples(np.c_[np.cos(angles), np.sin(angles)]) for angles in angle_sets]
    assert objective(barycenter(clouds), clouds) == pytest.approx(
        compute_lp_objective(clouds, np.ones(3) / 3), rel=2e-3
    )


@pytest.mark.parametrize(
    "arrays",
    [
        np.random.default_rng(0).random((3, 6, 7)) ** 4,
        [np.eye(7), np.eye(7)[::-1], np.eye(7)[[3]].repeat(7, axis=0)],
    ],
)
def test_small_grid_barycenter_matches_linear_program(arrays):
    grids = [from_grid(array) for array in arrays]
    expected = compute_lp_objective_on(grids[0].points, grids, np.ones(3) / 3)
    assert objective(barycenter(grids), grids) == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("shape", [(11, 11), (3, 40)])
@pytest.mark.parametrize("exponent", [1, 8])
def test_refined_grid_barycenter_is_near_the_linear_program(shape, exponent):
    grids = [from_grid(array) for array in np.random.default_rng(0).random((3, *shape)) ** exponent]
    weights = np.array([0.5, 0.3, 0.2])
    expected = compute_lp_objective_on(grids[0].points, grids, weights)
    assert objective(barycenter(grids, weights), grids, weights) == pytest.approx(expected, rel=5e-3)


def test_refinement_is_independent_of_the_band_size(monkeypatch):
    rng = np.random.default_rng(0)
    grids = [from_grid(np.pad(rng.random((9, 14)), ((top, 4 - top), (0, 0)))) for top in (0, 1, 4)]
    expected = barycenter(grids).grid
    monkeypatch.setattr(bregman, "_MAX_BAND_SIZE", 1)
    np.testing.assert_allclose(barycenter(grids).grid, expected, atol=1e-12)


def test_barycenter_with_dominant_weight_has_no_cracks():
    grids = [from_grid(rasterize_shape(shape, (0.5, 0.5, 0.4), 64)) for shape in ("ring", "letter", "square")]
    weights = [0.96, 0.02, 0.02]
    average = barycenter(grids, weights)
    assert average.fingerprint != grids[0].fingerprint
    assert objective(average, grids, weights) < objective(grids[0], grids, weights)
    for masses in (average.grid, average.grid.T):
        dips = np.minimum(masses[:-2], masses[2:]) - masses[1:-1]
        assert dips.max() < 0.3 * grids[0].grid.max()


@pytest.mark.parametrize("shape", ["disc", "square", "letter"])
@pytest.mark.parametrize(("count", "size"), [(50, 64), (3, 128), (3, 255)])
def test_grid_barycenter_of_copies_is_a_copy(shape, count, size):
    placements, weights = sample_placements(count, 0.07, 0.22, seed=1), np.linspace(1, 2, count)
    average = barycenter(
        [from_grid(rasterize_shape(shape, placement, size)) for placement in placements], weights
    )
    assert average.converged
    assert (
        compute_total_variation(
            average.grid, rasterize_shape(shape, weights @ placements / weights.sum(), size)
        )
        < 0.03
    )


def test_cloud_barycenter_handles_negligible_masses():
    rng = np.random.default_rng(3)
    clouds = [from_samples(rng.normal(size=(6, 2)), 10.0 ** -rng.integers(0, 25, 6)) for _ in range(3)]
    heavy = [from_samples(cloud.points, cloud.weights * (cloud.weights > 1e-7)) for cloud in clouds]
    assert objective(barycenter(clouds), clouds) == pytest.approx(
        compute_lp_objective(heavy, np.ones(3) / 3), rel=5e-3
    )


def test_grid_barycenter_of_distant_shapes_has_no_artifacts():
    disc = rasterize_shape("disc", (0.5, 0.5, 0.4), 20)
    average = barycenter([from_grid(np.pad(disc, ((0, 0), (left, 0)))) for left in (0, 30, 180)])
    assert compute_total_variation(average.grid, np.pad(disc, ((0, 0), (70, 110)))) < 0.02


def test_large_cloud_barycenter_of_copies_is_a_copy():
    points = np.random.default_rng(0).normal(size=(300, 2))
    average = barycenter([from_samples(points * scale + scale**2) for scale in (1, 2, 6)])
    assert average.converged
    assert transport(average, from_samples(points * 3 + 41 / 3)).distance < 1e-6


def test_grid_barycenter_beats_mixture_and_inputs():
    grids = [from_grid(rasterize_shape(shape, (0.5, 0.5, 0.4), 48)) for shape in ("ring", "letter", "square")]
    average = barycenter(grids)
    assert average.converged
    assert objective(average, grids) < min(objective(other, grids) for other in [mixture(grids), *grids])


def test_barycentric_projection_recovers_translation():
    disc = rasterize_shape("disc", (0.5, 0.5, 0.4), 24)
    reference = from_grid(disc)
    support, (projection,) = project_grids(reference, [from_grid(disc, origin=(7, -2))])
    assert reference.weights[support] @ projection == pytest.approx([18.5, 9.5], abs=0.05)


@pytest.mark.parametrize("average", [barycenter, mixture])
@pytest.mark.parametrize(
    ("inputs", "weights", "cause"),
    [
        ([LINE, LINE], [1, -1], "input 2 is negative"),
        ([LINE, LINE], [0, 0], "all zero"),
        ([LINE, LINE], [1, 1, 1], "2 inputs but 3 weights"),
        ([LINE, LINE], [1, np.nan], "NaN"),
        ([LINE, LINE, from_grid([[1]])], None, "Input 3 is a grid"),
        ([LINE, None], None, "Input 2"),
        ([], None, "empty"),
        (LINE, None, "not a list"),
    ],
)
def test_averages_reject_invalid_inputs(average, inputs, weights, cause):
    with pytest.raises(InputError, match=cause):
        average(inputs, weights)
