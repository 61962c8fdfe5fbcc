"""Known answers, with the cases where calling the libraries directly goes wrong."""

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import wasserstein_distance

import otviz
from otviz import from_grid, from_histogram, from_samples, transport
from otviz.core.solvers.certificate import check_marginals, check_monotone, compute_duality_gap
from otviz.core.solvers.sparse_plan import SparsePlan
from tests.core.oracles import compute_cost_matrix, compute_lp_cost
from tests.core.strategies import exponents, same_kind_distributions, seeds


def create_line(positions, weights=None):
    return from_samples(positions, weights)


def create_cloud(positions, weights=None):
    return from_samples(np.c_[positions, np.zeros_like(positions)], weights)


line_and_cloud = pytest.mark.parametrize("create", [create_line, create_cloud])


@line_and_cloud
def test_transport_matches_overlapping_example(create):
    p, q = create(np.arange(5), [3, 5, 2, 1, 3]), create(np.arange(5), [2, 3, 4, 5, 0])
    assert transport(p, q, 1).distance == pytest.approx(4 / 7, rel=1e-12)
    assert transport(p, q, 2).distance == pytest.approx(0.7559289, abs=1e-7)
    assert transport(p, q).plan.sum() == pytest.approx(1, rel=1e-12)


@line_and_cloud
@pytest.mark.parametrize("p", [1, 2, 3.5])
def test_transport_of_translation_gives_distance_and_cost(create, p):
    result = transport(create([0, 1, 2], [1, 2, 1]), create([3, 4, 5], [1, 2, 1]), p)
    assert (result.distance, result.cost) == pytest.approx((3, 3**p), rel=1e-12)


@line_and_cloud
@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize(("start", "step"), [(1.7e9, 1), (0, 1e-9), (0, 1e-200), (0, 1e200)])
def test_transport_is_accurate_at_any_unit_and_offset(create, p, start, step):
    positions = start + step * np.arange(3)
    result = transport(create(positions), create(positions + step), p)
    assert result.distance == pytest.approx(step, rel=1e-9, abs=0)
    assert result.gap < 1e-9


@line_and_cloud
@pytest.mark.parametrize("p", [2, 10, 60, 1000])
def test_transport_drops_round_off_entries_at_high_p(create, p):
    few = create([0, 1000, 2000], [0.1, 0.2, 0.7])
    many = create(np.repeat([1, 1001, 2001], [3, 6, 21]))
    assert transport(few, many, p).distance == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize("p", [1, 2, 8, 50, 400])
@pytest.mark.parametrize("count", [30, 500])
def test_cloud_transport_of_distant_clusters_matches_1d(p, count):
    rng = np.random.default_rng(count)
    x, y = (np.r_[rng.random(count // 2), 1e5 + rng.random(count // 2)] for _ in range(2))
    result = transport(create_cloud(x), create_cloud(y), p)
    assert result.distance == pytest.approx(transport(create_line(x), create_line(y), p).distance, rel=1e-8)
    assert result.gap < 1e-8


@pytest.mark.parametrize("side", [-1, 1])
def test_transport_keeps_cost_of_light_tail(side):
    tailed = from_histogram([1, 1e-20], [0, side * 1e12])
    assert transport(tailed, from_samples([0])).cost == pytest.approx(1e4)


@pytest.mark.parametrize("create", [from_histogram, lambda m: from_grid(m.reshape(20, 30))])
def test_distance_to_rescaled_copy_is_zero(create):
    masses = np.random.default_rng(0).random(600)
    assert transport(create(masses), create(masses * 1e9 / 7)).distance == 0


def test_grid_pixels_are_square_for_any_shape():
    a, b = np.zeros((4, 50)), np.zeros((9, 5))
    a[0, 0] = b[3, 4] = 1
    assert transport(from_grid(a), from_grid(b)).distance == pytest.approx(5)


@given(seeds)
def test_w1_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    x, y, a, b = rng.normal(size=300), rng.integers(-3, 3, 170), rng.random(300), rng.random(170)
    distance = transport(from_samples(x, a), from_samples(y, b), 1).distance
    assert distance == pytest.approx(wasserstein_distance(x, y, a, b), rel=1e-11)


@given(same_kind_distributions(2), exponents)
def test_transport_cost_matches_linear_program_and_plan(pair, p):
    result = transport(*pair, p)
    assert result.cost == pytest.approx(compute_lp_cost(*pair, p), rel=1e-6, abs=1e-6)
    assert result.cost == pytest.approx((result.plan.toarray() * compute_cost_matrix(*pair, p)).sum())
    assert 0 <= result.gap < 1e-9


@pytest.mark.parametrize(
    ("create", "p", "remedy"),
    [
        (lambda: from_grid(np.ones((1100, 1100))), 2, "size of at most 1024"),
        (lambda: from_grid(np.ones((300, 300))), 1, "size of at most"),
        (lambda: from_samples(np.ones((200_000, 2))), 2, "at most .* points"),
    ],
)
def test_transport_rejects_oversized_input(create, p, remedy):
    with pytest.raises(otviz.InputError, match=remedy):
        transport(create(), create(), p)


def test_certificate_rejects_invalid_plans():
    halves, crossed = np.full(2, 0.5), SparsePlan(np.array([0, 1]), np.array([1, 0]), np.full(2, 0.5))
    assert compute_duality_gap(crossed, np.ones(2), np.zeros(2), np.zeros(2)) == 1
    with pytest.raises(RuntimeError, match="marginal"):
        check_marginals(crossed, halves, np.array([0.4, 0.6]))
    with pytest.raises(RuntimeError, match="crosses"):
        check_monotone(np.array([0, 1]), np.array([1, 0]))


def test_w1_of_large_weighted_lines_matches_scipy():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=80_000), rng.gamma(2, size=33_333).round(2), rng.random(80_000)
    expected = wasserstein_distance(x, y, weights)
    assert transport(from_samples(x, weights), from_samples(y), 1).distance == pytest.approx(
        expected, rel=1e-12
    )
