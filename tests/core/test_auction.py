import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import otviz
from otviz.core.solvers import point_cloud
from otviz.core.solvers.auction import phases, search, solve
from otviz.core.solvers.clusters import sort_into_binary_cells

COUNT = 1089
LATTICE = np.indices((33, 33)).reshape(2, -1).T.astype(float)
GENERATORS = {
    "normal 2D": lambda generator: generator.normal(size=(COUNT, 2)),
    "uniform 7D": lambda generator: generator.random((COUNT, 7)),
    "ties": lambda generator: np.c_[LATTICE, 20 * generator.integers(2, size=(COUNT, 3))],
    "shifted lattice": lambda generator: LATTICE + generator.integers(9, size=2),
    "timestamps": lambda generator: 1.7e9 + generator.random((COUNT, 3)) + 50 * generator.random(3),
    "tiny": lambda generator: 1e-9 * generator.random((COUNT, 2)),
    "heavy tails": lambda generator: generator.standard_t(2, size=(COUNT, 2)),
    "unequal clusters": lambda generator: (
        generator.normal(size=(COUNT, 2)) + 300 * (generator.random((COUNT, 1)) < generator.uniform(0.3, 0.7))
    ),
}


def solve_and_compare(x, y):
    result = otviz.transport(otviz.from_samples(x), otviz.from_samples(y))
    costs = cdist(x - x[0], y - x[0], "sqeuclidean")
    assert result.cost == pytest.approx(costs[linear_sum_assignment(costs)].mean(), rel=1e-10)
    assert result.gap <= 1e-10
    return result, costs


@pytest.mark.parametrize("name", GENERATORS)
def test_auction_gives_scipys_optimal_permutation_with_feasible_potentials(name, monkeypatch):
    monkeypatch.delattr(point_cloud, "solve_by_column_generation")
    generator = np.random.default_rng(1)
    result, costs = solve_and_compare(GENERATORS[name](generator), GENERATORS[name](generator))
    assert sorted(result.plan.row) == sorted(result.plan.col) == list(range(COUNT))
    u, v = result.potentials
    assert (u[:, None] + v - costs).max() <= 1e-12 * costs.max()
    assert u.mean() + v.mean() == pytest.approx(result.cost, rel=1e-9)


@pytest.mark.parametrize("is_reversed", [False, True])
def test_plan_and_potentials_keep_their_direction_whichever_side_bids_last(is_reversed, monkeypatch):
    def start_auction(sources, targets, _poll):
        sides = (targets, sources) if is_reversed else (sources, targets)
        return phases.Auction(*sides, np.zeros(COUNT), is_reversed=is_reversed)

    monkeypatch.setattr(solve, "_start_auction", start_auction)
    monkeypatch.setattr(phases, "_REVERSAL_SEARCHES_PER_POINT", np.inf)
    x, y = np.random.default_rng(5).random((2, COUNT, 2))
    entries, u, v = solve.solve_assignment(x, y + 0.5, lambda _: None)
    costs = cdist(x, y + 0.5, "sqeuclidean")
    assert entries.columns[np.argsort(entries.rows)].tolist() == linear_sum_assignment(costs)[1].tolist()
    assert (costs - u[:, None] - v)[entries.rows, entries.columns] == pytest.approx(0, abs=1e-9)


def test_overpriced_target_is_assigned_by_a_reversal_within_the_search_limit():
    x, y = (
        points[sort_into_binary_cells(points, 4)] for points in np.random.default_rng(6).random((2, COUNT, 2))
    )
    prices = np.r_[1e6, np.zeros(COUNT - 1)]
    auction = phases.Auction(x, y, prices)
    auction.run_phase(lambda: None, max_searches_per_point=10)
    assert auction.is_reversed
    assert sorted(auction.owners) == list(range(COUNT))
    values = cdist(auction.sources, auction.targets, "sqeuclidean") + auction.prices
    excess = values[auction.owners, np.arange(COUNT)] - values.min(axis=1)[auction.owners]
    assert excess.max() <= auction.epsilon * (1 + 1e-6)


@pytest.mark.parametrize("case", ["repeats", "outlier", "search limit"])
def test_column_generation_takes_over_where_bidding_is_slow(case, monkeypatch):
    x, y = np.random.default_rng(2).random((2, COUNT, 2))
    if case == "repeats":
        x = x.round(0)
    elif case == "outlier":
        x[0] = 1e12
    else:
        monkeypatch.setattr(solve, "_MAX_SEARCHES_PER_POINT", 0)
    assert solve.solve_assignment(x, y, lambda _: None) is None
    solve_and_compare(x, y)


@pytest.mark.parametrize("count", [8192, 20_000])
def test_auction_gives_up_at_a_coarse_level_if_all_plans_tie(count):
    steps, fractions = np.linspace(0, 1, count), []
    assert solve.solve_assignment(np.c_[steps, 0 * steps], np.c_[0 * steps, steps], fractions.append) is None
    assert set(fractions) == {0.1}


@pytest.mark.parametrize("dimension", [2, 5])
def test_no_target_outside_the_candidates_is_below_the_threshold(dimension):
    generator = np.random.default_rng(3)
    sources, targets = generator.random((2, 700, dimension)).round(1)
    targets = targets[sort_into_binary_cells(targets, 4)]
    prices = generator.integers(3, size=700) / 10
    candidates = search.create_candidates(sources, search.create_tree(targets, prices))
    values = cdist(sources, targets, "sqeuclidean") + prices
    assert (candidates.costs + prices[candidates.targets]).min(axis=1) == pytest.approx(values.min(axis=1))
    np.put_along_axis(values, candidates.targets.astype(int), np.inf, axis=1)
    assert (values.min(axis=1) >= candidates.thresholds - 1e-12).all()


def test_progress_callback_cancels_the_auction():
    def cancel(_progress):
        raise KeyboardInterrupt

    x, y = map(otviz.from_samples, np.random.default_rng(4).random((2, COUNT, 3)))
    with pytest.raises(KeyboardInterrupt):
        otviz.transport(x, y, progress=cancel)
