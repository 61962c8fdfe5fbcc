"""Masses and positions at the limit of floating-point resolution."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import otviz
from otviz import from_grid, from_histogram, from_samples, transport
from otviz.core.solvers import residual
from tests.core.strategies import seeds


def create_line(positions, weights):
    return from_samples(positions, weights)


def create_cloud(positions, weights):
    return from_samples(np.c_[positions, np.zeros(len(positions))], weights)


def create_grid(positions, weights):
    return from_grid(np.bincount(positions, weights)[None])


every_kind = pytest.mark.parametrize("create", [create_line, create_cloud, create_grid])


def compute_rational_cost(source, target, p):
    """The monotone plan's cost between (positions, masses), in exact arithmetic."""
    sides = []
    for positions, masses in (source, target):
        total = sum(map(Fraction, masses))
        sides.append(
            sorted([int(x), Fraction(mass) / total] for x, mass in zip(positions, masses, strict=True))
        )
    cost = Fraction(0)
    while all(sides):
        start, end = sides[0][-1], sides[1][-1]
        mass = min(start[1], end[1])
        cost += mass * abs(start[0] - end[0]) ** p
        for side in sides:
            side[-1][1] -= mass
            if side[-1][1] == 0:
                side.pop()
    return float(cost)


@every_kind
@pytest.mark.parametrize("mass", [1e-8, 1e-13, 1e-16, 1e-20, 1e-24, 1e-30])
def test_light_distant_mass_keeps_its_cost(create, mass):
    a, b = create([0, 1001], [1, mass]), create([1], [1])
    for result in (transport(a, b, 8), transport(b, a, 8)):
        assert result.cost == pytest.approx((1 + mass * 1e24) / (1 + mass), rel=2e-9)
        assert result.gap < 2e-9


@every_kind
def test_light_mass_between_heavy_points_keeps_its_cost(create):
    a, b = create([0, 1001, 2000], [1, 2e-16, 1]), create([1, 2001], [1, 1])
    assert transport(a, b, 8).distance == pytest.approx(10, rel=1e-8)


@every_kind
def test_light_masses_are_matched_with_each_other(create):
    a, b = create([0, 1000], [1, 1e-17]), create([1, 1002], [1, 1e-17])
    result = transport(a, b, 8)
    assert (result.distance, result.gap) == pytest.approx((1, 0), abs=1e-9)


@pytest.mark.parametrize("create", [create_cloud, create_grid])
def test_small_imbalance_between_distant_points_is_moved(create):
    a, b = create([0, 1001], [0.5 + 2**-46, 0.5 - 2**-46]), create([1, 1000], [1, 1])
    assert transport(a, b, 8).cost == pytest.approx(1 + 2**-46 * 1e24, rel=1e-8)


@every_kind
@example(seed=84, p=8)  # The round-off of a light point's potential is larger than the heavy points' costs.
@example(seed=303, p=8)
@example(seed=1410, p=2)  # Empty pixels add no round-off.
@example(seed=73501879, p=20)  # Nor do they limit the depth of refinement.
@example(seed=469, p=20)  # One entry is off by more than one unit of mass.
@given(seed=seeds, p=st.sampled_from([1, 2, 8, 20]))
def test_gap_covers_the_error_against_rational_arithmetic(create, seed, p):
    rng = np.random.default_rng(seed)
    sides = [
        (
            np.r_[rng.choice(10, 4, replace=False), 10 + rng.choice(2000, 3, replace=False)],
            np.r_[rng.random(4), 10 ** -rng.uniform(8, 40, 3)],
        )
        for _ in range(2)
    ]
    result = transport(create(*sides[0]), create(*sides[1]), p)
    assert result.cost == pytest.approx(compute_rational_cost(*sides, p), rel=result.gap + 1e-11)
    assert result.gap < 1e-8


@pytest.mark.parametrize(("point_count", "p"), [(100, 4), (100, 8), (600, 4), (600, 8)])
def test_light_outlier_does_not_hide_the_costs_of_the_other_points(point_count, p):
    rng = np.random.default_rng(0)
    source, target = (rng.choice(3 * point_count, point_count, replace=False) for _ in range(2))
    sides = (
        (np.r_[source, 10**6], np.r_[np.ones(point_count), 2e-15 * point_count]),
        (target, rng.random(point_count)),
    )
    result = transport(create_cloud(*sides[0]), create_cloud(*sides[1]), p)
    assert result.cost == pytest.approx(compute_rational_cost(*sides, p), rel=1e-8)
    assert result.gap < 1e-8


def test_faint_background_does_not_hide_the_costs_of_a_peak():
    positions = np.arange(32)
    source, target = (np.exp(-((positions - center) ** 2) / 2) for center in (5, 5.5))
    sides = (positions, source + 1e-12), (positions, target)
    result = transport(create_grid(*sides[0]), create_grid(*sides[1]), 12)
    assert result.cost == pytest.approx(compute_rational_cost(*sides, 12), rel=1e-8)
    assert result.gap < 1e-8


@pytest.mark.parametrize("p", [8, 12, 20])
@pytest.mark.parametrize("point_count", [100, 600, 6000])
@pytest.mark.parametrize("create", [create_line, create_cloud])
def test_large_max_distance_does_not_hide_the_costs_of_the_moves(create, point_count, p):
    rng = np.random.default_rng(0)
    positions = 10 * np.arange(point_count)
    sides = [(positions + rng.integers(0, 20, point_count), np.ones(point_count)) for _ in range(2)]
    result = transport(create(*sides[0]), create(*sides[1]), p, max_distance=500)
    assert result.cost == pytest.approx(compute_rational_cost(*sides, p), rel=1e-8)
    assert result.gap < 1e-6


def test_gap_covers_mass_that_is_left_unresolved(monkeypatch):
    monkeypatch.setattr(residual, "_MAX_DEPTH", 0)
    result = transport(create_cloud([0, 1001], [1, 1e-16]), create_cloud([1], [1]), 8)
    assert abs(result.cost - 1e8) / 1e8 <= result.gap


def test_large_grid_keeps_the_cost_of_a_light_distant_pixel():
    masses = np.zeros((20, 1000))
    masses[:, :20] = np.random.default_rng(0).random((20, 20)) + 1
    perturbed = masses.copy()
    perturbed[0, -1] = 1e-17 * masses.sum()
    result = transport(from_grid(perturbed), from_grid(masses))
    # The light mass enters at the nearest column, and makes room by moves of one pixel.
    assert result.cost == pytest.approx(1e-17 * 980**2, rel=1e-4, abs=0)


def test_identical_grids_with_thin_tails_have_no_gap():
    masses = np.exp(-((np.indices((64, 64)) - 20) ** 2).sum(axis=0) / 8)
    result = transport(from_grid(masses), from_grid(masses * 3))
    assert (result.distance, result.gap) == (0, 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (np.arange(10) * 0.1, np.arange(10) / 10),
        (np.cumsum(np.full(1000, 0.1)), np.arange(1, 1001) / 10),
        (np.arange(-0.3, 0.35, 0.1), np.arange(-3, 4) / 10),
        (1.7e9 + 0.1 + np.arange(10) * 0.1, 1.7e9 + np.arange(1, 11) / 10),
        (np.logspace(-30, 0, 31), np.logspace(-30, 0, 31) / 3 * 0.3 * 10),
        (np.array([0.1 + 0.2]), np.array([0.3])),
    ],
)
def test_positions_equal_up_to_round_off_are_equal(first, second):
    assert not np.array_equal(first, second)
    heights = np.arange(len(first)) + 1
    lines = [from_histogram(heights, positions) for positions in (first, second)]
    clouds = [from_samples(np.c_[positions, positions[::-1]], heights) for positions in (first, second)]
    for a, b in (lines, clouds):
        assert (otviz.kl(a, b), otviz.js(a, b), otviz.tv(a, b)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([1.7e15], [1.7e15 + 1]),
        ([0, 1], [1e-10, 1 + 1e-10]),
        ([1e-200], [2e-200]),
        (np.logspace(-30, 0, 31), 2 * np.logspace(-30, 0, 31)),
    ],
)
def test_distinct_positions_stay_distinct(first, second):
    assert otviz.tv(from_samples(first), from_samples(second)) == 1
