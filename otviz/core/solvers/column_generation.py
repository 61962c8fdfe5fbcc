"""Multiscale column generation, for problems too large for a cost matrix.

POT solves on a sparse set of arcs, initialized from a clustered problem. Arcs of negative reduced cost are
added until there are none, or until the duality gap is round-off.

References
----------
Schmitzer, "A sparse multiscale algorithm for dense optimal transport", Journal of Mathematical Imaging and
Vision, 2016, describes the coarse-to-fine scheme.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.costs import PowerCost
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.parallel import map_in_parallel
from otviz.core.solvers.clusters import sort_into_binary_cells
from otviz.core.solvers.restricted import COST_CAP, BalancedProblem
from otviz.core.solvers.sparse_plan import SparsePlan, sort_unique, split_masses

_MAX_DENSE_ARCS = 400 * 400
_MAX_DENSE_POINTS = 2000
_CLUSTER_SIZE = 4
_MIN_SMOOTHED_POINTS = 2000
_CANDIDATE_COUNTS, _SMOOTHED_CANDIDATE_COUNTS = (8, 4), (5, 3)
"""For each point: in the first iteration, and later, plus the iteration's number."""
_COARSE_ITERATIONS = 2
_NEGLIGIBLE_GAP, _MAX_STALLED_ITERATIONS = 1e-13, 6
"""Where outliers dominate the cost, the round-off of the potentials makes new violations indefinitely."""
_BALANCED_PROBLEM = BalancedProblem()


class Marginal(NamedTuple):
    points: Floats
    masses: Ints


class Solution(NamedTuple):
    """A plan with dual feasible potentials."""

    entries: SparsePlan
    u: Floats
    v: Floats


def solve_by_column_generation(
    source: Marginal,
    target: Marginal,
    cost: PowerCost,
    on_iteration: Callable[[Solution | None], None],
    *,
    problem: BalancedProblem = _BALANCED_PROBLEM,
) -> Solution:
    """The optimal plan. `on_iteration` gets None at coarse levels."""
    if _fits_dense_solver(source, target):
        return _solve_level(source, target, cost, on_iteration, problem)
    # In k-d order, runs of points are the clusters, and POT's spanning tree stays in the processor's cache.
    source_order, target_order = map_in_parallel(
        lambda side: sort_into_binary_cells(side.points, _CLUSTER_SIZE), (source, target)
    )

    def restore_order(solution: Solution) -> Solution:
        u, v = np.empty(len(source_order)), np.empty(len(target_order))
        u[source_order], v[target_order] = solution.u, solution.v
        return Solution(solution.entries.remap_indices(source_order, target_order), u, v)

    return restore_order(
        _solve_level(
            Marginal(source.points[source_order], source.masses[source_order]),
            Marginal(target.points[target_order], target.masses[target_order]),
            cost,
            lambda solution: on_iteration(solution and restore_order(solution)),
            problem,
        )
    )


def _fits_dense_solver(source: Marginal, target: Marginal) -> bool:
    n, m = len(source.masses), len(target.masses)
    return n * m <= _MAX_DENSE_ARCS and max(n, m) <= _MAX_DENSE_POINTS


def _solve_level(
    source: Marginal,
    target: Marginal,
    cost: PowerCost,
    on_iteration: Callable[[Solution | None], None],
    problem: BalancedProblem,
    *,
    is_coarse: bool = False,
) -> Solution:
    """The optimal plan between marginals in k-d order, or an approximation if `is_coarse`."""
    if _fits_dense_solver(source, target):
        costs = cost.evaluate_pairs(source.points[:, None], target.points)
        entries, v = problem.solve_dense(source.masses, target.masses, costs)
        return Solution(entries, problem.bound_potential((costs - v).min(axis=1)), v)

    max_size = max(len(source.masses), len(target.masses))
    coarse_source, source_cells = _coarsen_marginal(source, max_size)
    coarse_target, target_cells = _coarsen_marginal(target, max_size)
    coarse = _solve_level(
        coarse_source, coarse_target, cost, lambda _: on_iteration(None), problem, is_coarse=True
    )
    arcs = _expand_arcs(coarse.entries, source_cells, target_cells)
    coarse_u = problem.cap_potential(coarse.u, coarse.v)
    v = problem.cap_potential(
        cost.create_index(coarse_source.points).find_cheapest(target.points, coarse_u, 1)[1], coarse_u
    )
    pricer = _Pricer(source, target, cost, problem)
    # POT's time grows with the number of arcs, and good potentials need few.
    min_size = min(len(source.masses), len(target.masses))
    is_smoothed = problem.allows_smoothing and cost.allows_kernels and min_size >= _MIN_SMOOTHED_POINTS
    candidate_counts = _SMOOTHED_CANDIDATE_COUNTS if is_smoothed else _CANDIDATE_COUNTS
    if is_smoothed:
        v = _smooth_potential(pricer, source.masses, target.masses, arcs, v)
        arcs = pricer.encode_arcs(_split_entries(coarse.entries, source.masses, target.masses))

    best_targets, u = pricer.find_targets(v, candidate_counts[0])
    stalled_count = 0
    for iteration in itertools.count(1):
        arcs, u, v = pricer.add_arcs(arcs, best_targets, u, v)
        rows, columns, costs = pricer.evaluate_arcs(arcs)
        is_useful = costs < problem.max_useful_cost
        useful_arcs = rows[is_useful], columns[is_useful]
        entries, v = problem.solve_sparse(source.masses, target.masses, useful_arcs, costs[is_useful], u, v)
        best_targets, u = pricer.find_targets(v, candidate_counts[1] + iteration)
        u = problem.bound_potential(u)
        on_iteration(Solution(entries, u, v))
        restricted_u = np.minimum.reduceat(costs - v[columns], np.searchsorted(rows, np.arange(len(u))))
        violations = problem.bound_potential(restricted_u) - u
        entry_costs = pricer.evaluate_arcs(pricer.encode_arcs(entries))[2]
        duality_gap = source.masses @ violations / INTEGER_MASS_TOTAL
        stalled_count += bool(duality_gap <= _NEGLIGIBLE_GAP * (entries.masses @ entry_costs))
        is_finished = (
            (violations <= 1e-14 * (np.abs(u) + np.abs(v[best_targets[:, 0]]))).all()
            or stalled_count == _MAX_STALLED_ITERATIONS
            or (is_coarse and (is_smoothed or iteration == _COARSE_ITERATIONS))
        )
        # POT's round-off grows with the largest cost, so unused capped arcs spoil the potentials.
        if iteration == 1 and (
            (is_smoothed and not is_finished)
            or costs[is_useful].max(initial=0) >= COST_CAP > entry_costs.max(initial=0)
        ):
            arcs = pricer.encode_arcs(entries)
        elif is_finished:
            break
    return Solution(entries, u, v)


class _Pricer:
    """Finds the arcs of least reduced cost. An arc is encoded as row * column_count + column."""

    def __init__(self, source: Marginal, target: Marginal, cost: PowerCost, problem: BalancedProblem) -> None:
        self._x, self._y, self._cost, self._problem = source.points, target.points, cost, problem
        self._source_index, self._target_index = map(cost.create_index, (self._x, self._y))

    def find_targets(self, v: Floats, count: int) -> tuple[Ints, Floats]:
        """Each source's `count` cheapest targets, and the c-transform of `v`."""
        return self._target_index.find_cheapest(self._x, v, count)

    def add_arcs(self, arcs: Ints, best_targets: Ints, u: Floats, v: Floats) -> tuple[Ints, Floats, Floats]:
        """`arcs`, `best_targets` and as many sources for each target; and `u` and `v`, made tight."""
        u = self._problem.cap_potential(u, v)
        best_sources, v = self._source_index.find_cheapest(self._y, u, best_targets.shape[1])
        from_sources = np.arange(len(u))[:, None] * len(v) + best_targets
        to_targets = best_sources * len(v) + np.arange(len(v))[:, None]
        arcs = sort_unique(np.r_[arcs, from_sources.ravel(), to_targets.ravel()])
        return arcs, u, self._problem.cap_potential(v, u)

    def evaluate_arcs(self, arcs: Ints) -> tuple[Ints, Ints, Floats]:
        """The rows, columns and capped costs of `arcs`."""
        rows, columns = np.divmod(arcs, len(self._y))
        starts, ends = self._x.take(rows, axis=0), self._y.take(columns, axis=0)
        return rows, columns, np.minimum(self._cost.evaluate_pairs(starts, ends), COST_CAP)

    def encode_arcs(self, entries: SparsePlan) -> Ints:
        return entries.rows * len(self._y) + entries.columns


def _smooth_potential(pricer: _Pricer, a: Ints, b: Ints, arcs: Ints, v: Floats) -> Floats:
    """`v` after Sinkhorn iterations on `arcs` and on the cheapest arcs of each point."""
    from otviz.core.solvers.sparse_sinkhorn import smooth_target_potential  # Loads Numba.

    arcs, u, v = pricer.add_arcs(arcs, *pricer.find_targets(v, _CANDIDATE_COUNTS[0]), v)
    rows, columns, costs = pricer.evaluate_arcs(arcs)
    return v + smooth_target_potential(a, b, (rows, columns), costs - u[rows] - v[columns])


def _split_entries(coarse: SparsePlan, a: Ints, b: Ints) -> SparsePlan:
    """A feasible plan between `a` and `b` within the entries of `coarse`, by the northwest corner rule."""
    parents, rows, masses = split_masses(
        coarse.rows, (coarse.masses * INTEGER_MASS_TOTAL).astype(np.int64), a
    )
    parents, columns, masses = split_masses(coarse.columns[parents], masses, b)
    return SparsePlan(rows[parents], columns, masses / INTEGER_MASS_TOTAL)


def _coarsen_marginal(marginal: Marginal, max_size: int) -> tuple[Marginal, Ints]:
    """The clusters' centroids, and each point's cluster. A marginal far below `max_size` is kept."""
    if len(marginal.masses) * _CLUSTER_SIZE <= max_size:
        return marginal, np.arange(len(marginal.masses))
    cells = np.arange(len(marginal.masses)) // _CLUSTER_SIZE
    masses = np.bincount(cells, marginal.masses)
    moments = np.column_stack([np.bincount(cells, marginal.masses * axis) for axis in marginal.points.T])
    return Marginal(moments / masses[:, None], masses.astype(np.int64)), cells


def _expand_arcs(coarse: SparsePlan, source_cells: Ints, target_cells: Ints) -> Ints:
    """Every arc between two clusters that `coarse` connects, as row * column_count + column."""
    from scipy.sparse import coo_array

    shape = (source_cells.max() + 1, target_cells.max() + 1)
    joined = coo_array((coarse.masses, (coarse.rows, coarse.columns)), shape=shape).tocsr()
    children = joined[source_cells][:, target_cells].tocoo()
    arcs: Ints = children.row.astype(np.int64) * len(target_cells) + children.col
    return arcs
