"""Dual potentials against dense cost matrices and linear programming."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otviz import InputError, from_grid, from_histogram, from_samples, transport
from tests.core.oracles import compute_cost_matrix, compute_dense_cost, compute_lp_cost
from tests.core.strategies import create_random_masses, exponents, same_kind_distributions, seeds


def assert_optimal_potentials(result, expected_cost):
    a, b, (u, v) = result.source, result.target, result.potentials
    assert (u.shape, v.shape) == (a.weights.shape, b.weights.shape)
    assert np.isfinite(np.r_[u, v]).all()
    costs = compute_cost_matrix(a, b, result.p)
    round_off = 1e-12 * (costs + np.abs(u)[:, None] + np.abs(v) + result.cost)
    assert (u[:, None] + v <= costs + round_off).all()
    assert a.weights @ u + b.weights @ v == pytest.approx(result.cost, rel=1e-8, abs=1e-12)
    assert result.cost == pytest.approx(expected_cost, rel=1e-6, abs=1e-5)


@given(same_kind_distributions(2), exponents)
def test_potentials_are_feasible_and_attain_the_linear_program(pair, p):
    assert_optimal_potentials(transport(*pair, p), compute_lp_cost(*pair, p))


@given(seeds, exponents)
def test_line_potentials_cover_runs_of_zero_mass(seed, p):
    rng = np.random.default_rng(seed)
    a, b = (from_samples(rng.integers(-30, 30, 40), create_random_masses(rng, 40)) for _ in range(2))
    assert_optimal_potentials(transport(a, b, p), compute_dense_cost(a, b, p))


def create_sparse_masses(rng, shape):
    return rng.random(shape) * (rng.random(shape) < 0.5)


# Each pair reaches another solver or another conversion of units.
PAIRS = {
    "large_clouds": lambda rng: [
        from_samples(rng.normal(size=(count, 3)), create_sparse_masses(rng, count)) for count in (1100, 1000)
    ],
    "distant_clouds": lambda rng: [from_samples(rng.normal(mean, 1, (30, 2))) for mean in (1e6, 1e6 + 500)],
    "large_grids": lambda rng: [
        from_grid(np.pad(create_sparse_masses(rng, (28, 24)), 2)),
        from_grid(create_sparse_masses(rng, (25, 31)), origin=(40, -7)),
    ],
    "scaled_grids": lambda rng: [
        from_grid(create_sparse_masses(rng, (26, 26)), file_shape=(99, 99), pixel_size=0.3) for _ in range(2)
    ],
    "different_resolutions": lambda rng: [
        from_grid(create_sparse_masses(rng, (size, size)), file_shape=(60, 60)) for size in (6, 10)
    ],
    "equal_clouds": lambda rng: [from_samples(rng.normal(size=(5, 2)))] * 2,
}


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("name", PAIRS)
def test_potentials_of_every_solver_are_in_the_units_of_the_result(name, p):
    a, b = PAIRS[name](np.random.default_rng(0))
    expected_cost = compute_dense_cost(a, b, p)
    assert_optimal_potentials(transport(a, b, p), expected_cost)
    assert_optimal_potentials(transport(b, a, p), expected_cost)


@pytest.mark.parametrize("dimension", [1, 2])
@given(exponent=st.integers(8, 30), is_reversed=st.booleans())
def test_potentials_account_for_mass_below_the_solver_resolution(dimension, exponent, is_reversed):
    mass, axis = 10.0**-exponent, np.eye(dimension)[0]
    pair = [from_samples(np.outer([0, -1000], axis), [1, mass]), from_samples(np.outer([1], axis))]
    result = transport(*(pair[::-1] if is_reversed else pair), 8)
    assert_optimal_potentials(result, (1 + mass * 1001.0**8) / (1 + mass))


def test_potentials_are_read_only_and_survive_pickling():
    result = transport(from_grid(np.eye(3)), from_grid(np.ones((2, 4))))
    for actual, expected in zip(
        pickle.loads(pickle.dumps(result)).potentials, result.potentials, strict=True
    ):
        assert np.array_equal(actual, expected)
        assert not actual.flags.writeable


def test_potentials_are_rejected_if_the_cost_overflows():
    result = transport(from_histogram([1], [0]), from_histogram([1], [1e200]))
    with pytest.raises(InputError, match="overflows"):
        _ = result.potentials
