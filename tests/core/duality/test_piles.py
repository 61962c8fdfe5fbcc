"""The statements of the lesson's first two sections, against enumeration and linear programming."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import linprog
from scipy.stats import wasserstein_distance

from otviz import from_histogram, from_samples
from otviz.core.blocks import Piles
from otviz.core.duality.critic import compute_critic
from otviz.core.duality.piles import find_optimal_map, solve_primal_and_dual
from otviz.presets.lines import PILES
from tests.core.strategies import seeds


def create_random_piles(rng):
    count, block_count = rng.integers(2, 6), rng.integers(1, 12)
    return Piles(*(rng.multinomial(block_count, rng.dirichlet(np.ones(count))).tolist() for _ in range(2)))


def compute_map_cost(piles, targets, p):
    """None unless the map gives the target."""
    if np.bincount(targets, piles.source, len(targets)).tolist() != piles.target:
        return None
    return piles.source @ np.abs(np.arange(len(targets)) - targets) ** p


def test_critic_of_example_a_earns_8():
    plan, u, v, cost = solve_primal_and_dual(Piles(**PILES["Example A"]), 1)
    assert (u.tolist(), v.tolist(), cost, plan.sum()) == ([0, -1, -2, -3, -2], [0, 1, 2, 3, 2], 8, 14)


@pytest.mark.parametrize("p", [1, 2])
@given(seed=seeds)
def test_prices_are_allowed_close_the_gap_and_are_tight_on_the_plan(p, seed):
    piles = create_random_piles(np.random.default_rng(seed))
    plan, u, v, cost = solve_primal_and_dual(piles, p)
    costs, count = piles.compute_cost_matrix(p), len(u)
    constraints = np.hstack([np.repeat(np.eye(count), count, axis=0), np.tile(np.eye(count), (count, 1))])
    dual = linprog(-np.r_[piles.source, piles.target], constraints, costs.ravel(), bounds=(None, None))
    slacks = costs - u[:, None] - v
    assert (plan.sum(axis=1).tolist(), plan.sum(axis=0).tolist()) == (piles.source, piles.target)
    assert u @ piles.source + v @ piles.target == cost == pytest.approx(-dual.fun)
    assert slacks.min() == 0
    assert not slacks[plan > 0].any()
    if p == 1:
        assert (v == -u).all()
        assert np.abs(np.diff(u)).max() <= 1


@given(seeds)
def test_gap_of_allowed_prices_is_mass_times_slack(seed):
    rng = np.random.default_rng(seed)
    piles = create_random_piles(rng)
    solution, costs = solve_primal_and_dual(piles, 1), piles.compute_cost_matrix(1)
    v = rng.integers(-5, 5, len(costs))
    u = (costs - v).min(axis=1) - rng.integers(0, 2, len(costs))
    gap = solution.cost - u @ piles.source - v @ piles.target
    assert 0 <= gap == (solution.plan * (costs - u[:, None] - v)).sum()


@settings(max_examples=25)
@given(seeds)
def test_optimal_map_matches_enumeration_and_never_beats_the_plan(seed):
    piles = create_random_piles(np.random.default_rng(seed))
    count, targets = len(piles.source), find_optimal_map(piles, 1)
    costs = {compute_map_cost(piles, row, 1) for row in product(range(count), repeat=count)} - {None}
    if targets is None:
        assert not costs
    else:
        assert compute_map_cost(piles, targets, 1) == min(costs) >= solve_primal_and_dual(piles, 1).cost


@settings(max_examples=15)
@given(seeds)
def test_optimal_map_of_equal_piles_costs_as_much_as_the_plan(seed):
    rng = np.random.default_rng(seed)
    piles = Piles(*(rng.permutation([3] * 5 + [0] * 5).tolist() for _ in range(2)))
    assert compute_map_cost(piles, find_optimal_map(piles, 1), 1) == solve_primal_and_dual(piles, 1).cost


@given(seeds)
def test_critic_has_slope_at_most_1_and_its_means_differ_by_w1(seed):
    rng = np.random.default_rng(seed)
    source = from_histogram(np.r_[rng.integers(0, 3, 8), 1])
    target = from_samples(np.round(rng.uniform(-3, 12, rng.integers(1, 30)), rng.integers(0, 3)))
    critic = compute_critic(source, target)
    expected = wasserstein_distance(source.points, target.points, source.weights)
    assert (np.abs(np.diff(critic.values)) <= np.diff(critic.positions) + 1e-9).all()
    assert (critic.source_mean - critic.target_mean, critic.distance) == pytest.approx((expected, expected))
