"""Transport on a line with a maximum distance, which is the unit of length."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.costs import PowerCost
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.solvers.column_generation import Marginal, Solution
from otviz.core.solvers.restricted import PartialProblem
from otviz.core.solvers.sparse_plan import SparsePlan, split_masses

_MIN_POINT_COUNT = 1000
_BATCH_SIZE = 1000
"""Arcs for one POT solve. Its spanning tree is a path here, which makes its time quadratic."""


def solve_long_lines(
    source: Marginal, target: Marginal, cost: PowerCost, problem: PartialProblem, poll: Callable[[], None]
) -> Solution | None:
    """POT's plan on the arcs that shooting finds, or None if the problem is not a long line."""
    if source.points.shape[1] > 1 or len(source.masses) + len(target.masses) < _MIN_POINT_COUNT:
        return None
    from otviz.core.solvers.line_shooting import find_moved_masses  # Loads Numba.

    (x, a), (y, b) = source, target
    source_order, target_order = np.argsort(x[:, 0]), np.argsort(y[:, 0])
    moved_masses = find_moved_masses(
        x[source_order, 0],
        y[target_order, 0],
        a[source_order],
        b[target_order],
        cost.p,
        problem.penalty,
        poll,
    )
    if moved_masses is None or not moved_masses[0].any():
        return None
    sent, received = np.empty_like(a), np.empty_like(b)
    sent[source_order], received[target_order] = moved_masses
    arcs = _match_in_order(x[:, 0], y[:, 0], sent, received)
    max_u = np.full(len(a), problem.penalty)
    if (is_created := received < b).any():
        penalties = np.full(is_created.sum(), problem.penalty)
        max_u = problem.bound_potential(cost.create_index(y[is_created]).find_cheapest(x, penalties, 1)[1])
    costs = cost.evaluate_pairs(x[arcs.rows], y[arcs.columns])
    v = np.full(len(b), problem.penalty)
    v[arcs.columns] = costs - _compute_potential(x[arcs.rows], y[arcs.columns], max_u[arcs.rows], cost)
    v = problem.bound_potential(v)
    u = problem.bound_potential(cost.create_index(y).find_cheapest(x, v, 1)[1])

    def solve_batch(start: int) -> SparsePlan:
        batch = slice(start, start + _BATCH_SIZE)
        (rows, local_rows), (columns, local_columns) = (
            np.unique(side[batch], return_inverse=True) for side in (arcs.rows, arcs.columns)
        )
        masses = arcs.masses[batch] * INTEGER_MASS_TOTAL
        batch_a, batch_b = (
            np.bincount(side, masses).astype(np.int64) for side in (local_rows, local_columns)
        )
        is_useful = costs[batch] < problem.max_useful_cost
        useful_arcs = local_rows[is_useful], local_columns[is_useful]
        entries, _ = problem.solve_sparse(
            batch_a, batch_b, useful_arcs, costs[batch][is_useful], u[rows], v[columns]
        )
        return entries.remap_indices(rows, columns)

    batches = map(solve_batch, range(0, len(costs), _BATCH_SIZE))
    return Solution(SparsePlan(*map(np.concatenate, zip(*batches, strict=True))), u, v)


def remove_crossings(entries: SparsePlan, x: Floats, y: Floats) -> SparsePlan:
    """The monotone plan between the same moved masses. For p = 1, crossing plans tie with it."""
    masses = entries.masses * INTEGER_MASS_TOTAL
    sent, received = (np.bincount(side, masses).astype(np.int64) for side in (entries.rows, entries.columns))
    return _match_in_order(x, y, sent, received)


def _match_in_order(x: Floats, y: Floats, sent: Ints, received: Ints) -> SparsePlan:
    """In integers: the round-off of `compute_monotone_plan` could link points beyond the maximum distance."""
    rows, columns = np.flatnonzero(sent), np.flatnonzero(received)
    columns = columns[np.argsort(y[columns], kind="stable")]
    row_indices, column_indices, amounts = split_masses(x[rows], sent[rows], received[columns])
    return SparsePlan(rows[row_indices], columns[column_indices], amounts / INTEGER_MASS_TOTAL)


def _compute_potential(starts: Floats, ends: Floats, max_values: Floats, cost: PowerCost) -> Floats:
    """The greatest source potential below `max_values` for which the entries of a monotone plan are tight.

    The cost is convex, so only the arcs between consecutive entries constrain it.
    """

    def propagate_bounds(stride: int) -> Floats:
        x, y = starts[::stride], ends[::stride]
        # Longer arcs cannot be tight, and their costs would spoil the sums.
        steps = np.minimum(cost.evaluate_pairs(x[1:], y[:-1]), 2) - cost.evaluate_pairs(x[:-1], y[:-1])
        sums = np.r_[0, np.cumsum(steps)]
        bounds: Floats = sums + np.minimum.accumulate(max_values[::stride] - sums)
        return bounds[::stride]

    return np.asarray(np.minimum(propagate_bounds(1), propagate_bounds(-1)))
