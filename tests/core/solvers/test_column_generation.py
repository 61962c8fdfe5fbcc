"""Column generation for large clouds."""

import numpy as np
import pytest

from otviz import from_grid, from_samples, transport
from otviz.core.solvers import point_cloud
from otviz.core.solvers.clusters import partition_points
from otviz.core.solvers.pricing import ReducedCostIndex
from tests.core.oracles import compute_cost_matrix, compute_dense_cost

rng = np.random.default_rng(0)
PAIRS = {
    "even": (from_samples(rng.normal(size=(700, 2))), from_samples(rng.random((700, 2)))),
    "weighted": (
        from_samples(rng.normal(size=(900, 2)), rng.random(900) ** 5),
        from_samples(rng.standard_t(2, (500, 2))),
    ),
    "repeats": (from_samples(rng.integers(0, 6, (600, 2))), from_samples(rng.integers(0, 9, (650, 2)))),
    "unequal_sizes": (from_samples(rng.normal(size=(40, 2))), from_samples(rng.normal(size=(4500, 2)))),
    "far": (from_samples(rng.normal(size=(500, 2))), from_samples(rng.normal(300, 1, (500, 2)))),
    "grids": (from_grid(rng.random((21, 30))), from_grid(rng.random((28, 23)))),
}


@pytest.mark.parametrize("p", [1, 1.5, 2, 4])
@pytest.mark.parametrize("name", PAIRS)
def test_column_generation_matches_dense_pot_with_valid_bounds(name, p):
    updates = []
    result = transport(*PAIRS[name], p, progress=updates.append)
    assert result.cost == pytest.approx(compute_dense_cost(*PAIRS[name], p), rel=1e-9)
    assert result.gap < 1e-9
    assert 0 < max(step.lower_bound for step in updates) <= result.distance * (1 + 1e-9)


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("name", ["weighted", "repeats"])
def test_smoothed_column_generation_matches_dense_pot(name, p, monkeypatch):
    monkeypatch.setattr("otviz.core.solvers.column_generation._MIN_SMOOTHED_POINTS", 100)
    result = transport(*PAIRS[name], p)
    assert result.cost == pytest.approx(compute_dense_cost(*PAIRS[name], p), rel=1e-9)
    assert result.gap < 1e-9


def test_transport_is_exact_beyond_pot_default_iteration_limit():
    points = np.random.default_rng(1).normal(size=(3000, 2))
    result = transport(from_samples(points), from_samples(2 * points[::-1] + [3, 4]))
    assert result.cost == pytest.approx(((points + np.array([3, 4])) ** 2).sum(axis=1).mean(), rel=1e-10)


@pytest.mark.parametrize("p", [1, 2, 2.5])
def test_reduced_cost_index_matches_brute_force(p):
    a, b = PAIRS["weighted"]
    v = np.sin(b.points).sum(axis=1) + b.points[:, 0]
    reduced_costs = compute_cost_matrix(a, b, p) - v
    indices, minima = ReducedCostIndex(b.points, p).find_cheapest(a.points, v, 3)
    assert np.array_equal(indices, np.argsort(reduced_costs, axis=1)[:, :3])
    assert minima == pytest.approx(reduced_costs.min(axis=1))


def test_partition_points_gives_balanced_cells():
    sizes = np.bincount(partition_points(PAIRS["repeats"][0].points, 7))
    assert 3 <= sizes.min() <= sizes.max() <= 7


def test_round_off_in_the_gap_causes_no_equivalent_second_solve(monkeypatch):
    solve, calls = point_cloud.solve_by_column_generation, []
    monkeypatch.setattr(
        point_cloud, "solve_by_column_generation", lambda *args: calls.append(1) or solve(*args)
    )
    monkeypatch.setattr(point_cloud, "_GAP_TOLERANCE", 0)
    monkeypatch.setattr(point_cloud, "_GAP_TOLERANCE_PER_POINT", 0)
    result = transport(*map(from_samples, np.random.default_rng(0).random((2, 100, 2))))
    assert len(calls) == 1
    assert 0 < result.gap < 1e-10
