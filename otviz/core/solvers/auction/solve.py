"""W2 between two sets of n equal masses: an auction with epsilon scaling, finished by POT.

References
----------
Bertsekas, "The auction algorithm: a distributed relaxation method for the assignment problem", Annals of
Operations Research, 1988.
"""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.costs import QUADRATIC_COST
from otviz.core.solvers.auction.phases import Auction, PriceWarError
from otviz.core.solvers.clusters import sort_into_binary_cells
from otviz.core.solvers.column_generation import Solution
from otviz.core.solvers.network_simplex import solve_sparse
from otviz.core.solvers.sparse_plan import SparsePlan, sort_unique

_MAX_REPEATS = 16
_MAX_COARSEST_COUNT = 256
_CLUSTER_SIZE = 4
_COARSE_PHASE_COUNT = 2
_MAX_SEARCHES_PER_POINT, _MAX_COARSE_SEARCHES_PER_POINT = 100, 40
"""Photographs take 4 to 10. A coarse level that exceeds its limit ends a slow auction at little cost."""


def _has_many_repeats(points: Floats) -> bool:
    """Equal points tie in every phase, which prolongs the bidding."""
    keys = np.sort((points * np.random.default_rng(0).random(points.shape[1])).sum(axis=1))
    return bool((keys[_MAX_REPEATS:] == keys[:-_MAX_REPEATS]).any())


def solve_assignment(x: Floats, y: Floats, report_progress: Callable[[float], None]) -> Solution | None:
    """The optimal permutation from `x` to `y`, both (n, d) and of unit extent; None if bidding is slow."""
    if _has_many_repeats(x) or _has_many_repeats(y):
        return None
    source_order, target_order = (sort_into_binary_cells(points, _CLUSTER_SIZE) for points in (x, y))
    sources, targets = x[source_order] - x.mean(axis=0), y[target_order] - y.mean(axis=0)
    try:
        auction = _start_auction(sources, targets, partial(report_progress, 0.1))
        for phase_index in itertools.count():
            auction.run_phase(
                partial(report_progress, 0.9 - 0.7 * 0.55**phase_index), _MAX_SEARCHES_PER_POINT
            )
            if auction.has_converged():
                break
    except PriceWarError:
        return None
    if auction.is_reversed:
        x, y, source_order, target_order = y, x, target_order, source_order
    entries = _solve_near_tight_arcs(auction).remap_indices(source_order, target_order)
    v = np.empty(len(y))
    v[target_order] = -auction.prices
    v += 2 * (y - y.mean(axis=0)) @ (y.mean(axis=0) - x.mean(axis=0))  # Undoes the centering.
    v -= np.median(v)
    u = QUADRATIC_COST.create_index(y).find_cheapest(x, v, 1)[1]
    return Solution(entries.transpose(), v, u) if auction.is_reversed else Solution(entries, u, v)


def _start_auction(sources: Floats, targets: Floats, poll: Callable[[], None]) -> Auction:
    """An auction whose prices are the c-transform of a rough solution for the clusters' centroids."""
    if len(sources) <= _MAX_COARSEST_COUNT:
        return Auction(sources, targets, np.zeros(len(targets)))
    coarse_sources, coarse_targets = (
        points[: len(points) - len(points) % _CLUSTER_SIZE]
        .reshape(-1, _CLUSTER_SIZE, points.shape[1])
        .mean(axis=1)
        for points in (sources, targets)
    )
    coarse = _start_auction(coarse_sources, coarse_targets, poll)
    for _ in range(_COARSE_PHASE_COUNT):
        coarse.run_phase(poll, _MAX_COARSE_SEARCHES_PER_POINT)
    if coarse.is_reversed:
        sources, targets = targets, sources
    values = Auction(targets, coarse.sources, -coarse.compute_values().min(axis=1)).compute_values()
    return Auction(sources, targets, -values.min(axis=1), is_reversed=coarse.is_reversed)


def _solve_near_tight_arcs(auction: Auction) -> SparsePlan:
    """POT's plan on the assigned arcs and on those that come within a few epsilon of them."""
    count = len(auction.sources)
    assigned_values = np.empty(count)
    assigned_values[auction.owners] = auction.compute_assigned_costs() + auction.prices
    rows, ranks = np.nonzero(auction.compute_values() <= assigned_values[:, None] + 4 * auction.epsilon)
    arcs = np.r_[
        rows * count + auction.candidates.targets[rows, ranks],
        auction.owners.astype(np.int64) * count + np.arange(count),
    ]
    rows, columns = np.divmod(sort_unique(arcs), count)
    costs = QUADRATIC_COST.evaluate_pairs(auction.sources[rows], auction.targets[columns])
    reduced_costs, masses = costs + auction.prices[columns] - assigned_values[rows], np.ones(count, np.int64)
    entries, _ = solve_sparse(masses, masses, rows, columns, reduced_costs - reduced_costs.min())
    return entries._replace(masses=entries.masses / entries.masses.sum())
