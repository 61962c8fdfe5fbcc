"""Laws that every barycenter obeys, whichever method computes it."""

import importlib
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otviz import Grid, barycenter, from_grid, from_samples, geodesic, objective, transport
from otviz.core.barycenter import upper_bounds, verification
from otviz.core.interpolation.settings import FRAME_SETTINGS
from tests.core.oracles import compute_dense_cost, compute_lp_objective
from tests.core.strategies import create_random_distribution, create_random_masses, seeds

TRIANGLE = np.array([[0, 0], [1, 0], [0, 1]])


def create_dots(rng, size, count):
    masses = np.zeros(size * size)
    masses[rng.choice(size * size, count, replace=False)] = 1
    return from_grid(masses.reshape(size, size))


# One generator for each method: quantiles, linear programs, and the fixed points of clouds and of grids.
GENERATORS = {
    "line": lambda rng: create_random_distribution(rng, "line"),
    "cloud": lambda rng: create_random_distribution(rng, "cloud"),
    "cloud_3d": lambda rng: from_samples(rng.normal(size=(5, 3)), create_random_masses(rng, 5)),
    "grid": lambda rng: from_grid(create_random_masses(rng, (8, 8))),
    "large_cloud": lambda rng: from_samples(rng.normal(size=(180, 2))),
    "large_grid": lambda rng: from_grid(create_random_masses(rng, (34, 34))),
    "dots": lambda rng: create_dots(rng, 48, 36),
}
every_method = pytest.mark.parametrize("create", GENERATORS.values(), ids=GENERATORS)
input_counts = st.integers(2, 4)


def rescale_masses(distribution, factors):
    masses = distribution.weights * factors
    if isinstance(distribution, Grid):
        return from_grid(masses.reshape(distribution.shape))
    return from_samples(distribution.points, masses)


def assert_no_input_is_better(inputs, weights):
    min_objective = min(objective(item, inputs, weights) for item in inputs)
    assert objective(barycenter(inputs, weights), inputs, weights) <= min_objective * (1 + 1e-9) + 1e-12


@every_method
@settings(max_examples=5)
@given(seed=seeds, count=input_counts)
def test_barycenter_of_identical_inputs_is_that_input(create, seed, count):
    rng = np.random.default_rng(seed)
    original = create(rng)
    weights = rng.dirichlet(np.ones(count))
    assert barycenter([original] * count, weights).fingerprint == original.fingerprint
    # Normalizing a rescaled copy changes the last bits of its weights.
    result = barycenter([rescale_masses(original, factor) for factor in rng.uniform(1, 9, count)], weights)
    assert result.converged
    assert transport(result, original).distance < 1e-6


@every_method
@settings(max_examples=4)
@given(seed=seeds, count=input_counts, are_similar=st.booleans())
def test_barycenter_objective_does_not_exceed_any_input(create, seed, count, are_similar):
    rng = np.random.default_rng(seed)
    inputs = [create(rng) for _ in range(count)]
    if are_similar:
        inputs = [rescale_masses(inputs[0], rng.uniform(1, 1.01, len(inputs[0].weights))) for _ in inputs]
    assert_no_input_is_better(inputs, rng.dirichlet(np.ones(count)) ** rng.choice([1, 4]))


def test_barycenter_of_identical_dot_images_is_that_image():
    dots = create_dots(np.random.default_rng(0), 256, 34)
    assert objective(barycenter([dots] * 3), [dots] * 3) == 0


@pytest.mark.parametrize("shifts", [(0, 12), (0, 6, 12)])
def test_barycenter_of_shifted_dot_images_has_mean_shift(shifts):
    masses = create_dots(np.random.default_rng(0), 256, 60).grid
    result = barycenter([from_grid(masses, origin=(shift, 0)) for shift in shifts])
    assert transport(result, from_grid(masses, origin=(6, 0))).cost < 1e-9


@settings(max_examples=10)
@given(seeds)
def test_barycenter_of_two_small_grids_beats_both_inputs(seed):
    rng = np.random.default_rng(seed)
    assert_no_input_is_better([from_grid(rng.random((8, 8))) for _ in range(2)], [1, 3])


def test_barycenter_progress_increases_in_calling_thread():
    rng, updates = np.random.default_rng(0), []
    grids = [GENERATORS["large_grid"](rng) for _ in range(3)]
    barycenter(grids, progress=lambda update: updates.append((threading.get_ident(), update.fraction)))
    threads, fractions = zip(*updates, strict=True)
    assert set(threads) == {threading.get_ident()}
    assert list(fractions) == sorted(fractions)


def test_barycenter_of_shifted_triangles_has_mean_shift():
    result = barycenter([from_samples(TRIANGLE + shift) for shift in (0, 1, 5)])
    assert transport(result, from_samples(TRIANGLE + 2)).distance < 1e-9


@settings(max_examples=25)
@given(seeds, st.integers(3, 6), st.integers(-16, -1))
def test_barycenter_of_perturbed_copies_is_near_a_copy(seed, count, noise_exponent):
    rng = np.random.default_rng(seed)
    cloud, shifts, noise = (
        create_random_distribution(rng, "cloud"),
        rng.normal(0, 9, (count, 2)),
        10.0**noise_exponent,
    )
    copies = [
        from_samples(cloud.points + shift + rng.normal(0, noise, cloud.points.shape), cloud.weights)
        for shift in shifts
    ]
    result = barycenter(copies)
    assert result.converged
    expected = from_samples(cloud.points + shifts.mean(axis=0), cloud.weights)
    assert transport(result, expected).distance < 4 * noise + 1e-6


@settings(max_examples=10)
@given(seeds, st.integers(3, 6))
def test_high_dimensional_barycenter_matches_linear_program(seed, dimension):
    rng = np.random.default_rng(seed)
    clouds = [from_samples(rng.normal(size=(5, dimension)), create_random_masses(rng, 5)) for _ in range(3)]
    weights = rng.dirichlet(np.ones(3))
    expected = compute_lp_objective(clouds, weights)
    assert objective(barycenter(clouds, weights), clouds, weights) == pytest.approx(expected, rel=5e-3)


@given(seeds, st.sampled_from(["cloud", "cloud_3d", "grid"]))
def test_cost_lower_bounds_do_not_exceed_the_cost(seed, kind):
    rng = np.random.default_rng(seed)
    a, b = GENERATORS[kind](rng), GENERATORS[kind](rng)
    assert verification.compute_cost_lower_bounds([a, b])[0, 1] <= compute_dense_cost(a, b, 2) + 1e-9


@settings(max_examples=25)
@given(seeds, st.sampled_from([1, 2, 4]))
def test_cost_upper_bound_is_above_the_cost_and_exact_for_single_pixels(seed, block_size):
    rng = np.random.default_rng(seed)
    a, b = (
        from_grid(create_random_masses(rng, rng.integers(1, 20, 2)), origin=rng.integers(-9, 9, 2))
        for _ in range(2)
    )
    bound, cost = upper_bounds.compute_cost_upper_bound(block_size, a, b), compute_dense_cost(a, b, 2)
    assert cost <= bound <= (cost + 1e-4 if block_size == 1 else np.inf)


@pytest.mark.parametrize("shifts", [(0, 30), (0, 10, 50)])
def test_distinct_images_are_verified_without_exact_solves(monkeypatch, shifts):
    rng = np.random.default_rng(0)
    grids = [from_grid(rng.random((24, 24)), origin=(shift, 0)) for shift in shifts]
    monkeypatch.setattr(verification, "transport", lambda *_: pytest.fail("Solved exactly."))
    assert_no_input_is_better(grids, np.ones(len(grids)))


@pytest.mark.parametrize("count", [2, 3])
def test_barycenter_is_independent_of_frame_settings(monkeypatch, count):
    rng = np.random.default_rng(0)
    grids = [from_grid(rng.random((24, 24)), origin=(10 * index**2, 0)) for index in range(count)]
    expected, original_frame = barycenter(grids), geodesic(*grids[:2])(0.5)
    changed_settings = FRAME_SETTINGS._make(2 * value for value in FRAME_SETTINGS)
    monkeypatch.setattr(
        importlib.import_module("otviz.core.grid_geodesics"), "FRAME_SETTINGS", changed_settings
    )
    assert geodesic(*grids[:2])(0.5).fingerprint != original_frame.fingerprint
    assert barycenter(grids).fingerprint == expected.fingerprint


def test_large_cloud_barycenter_of_translates_ignores_points_of_zero_weight():
    points, weights = np.random.default_rng(0).random((700, 2)), np.arange(700) > 9
    result = barycenter([from_samples(np.add(points, [shift, 0]), weights) for shift in (0, 3, 9)])
    assert transport(result, from_samples(np.add(points[10:], [4, 0]))).distance == pytest.approx(0, abs=1e-9)
