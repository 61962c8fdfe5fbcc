"""Optimal dual potentials on all points, including those of zero mass, for a plan that is already solved."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.costs import PowerCost
from otviz.core.distributions import Cloud, Distribution, Grid, Line
from otviz.core.limits import fits_grid_solver
from otviz.core.solvers.certificate import compute_duality_gap
from otviz.core.solvers.partial import compute_diameter
from otviz.core.solvers.sparse_plan import CertifiedPlan

_MAX_DENSE_ARCS = 1_000_000
_MAX_ITERATIONS = 50
_GAP_TOLERANCE = 1e-12
_MAX_COST = 1e300  # Potentials of distant zero-mass points stay finite, so that weighted sums are defined.


def compute_line_potentials(a: Line, b: Line, cost: PowerCost, plan: CertifiedPlan) -> tuple[Floats, Floats]:
    """Integrate the cost's differences along the monotone plan, and extend the result to all points."""

    def evaluate(starts: Floats, ends: Floats) -> Floats:
        costs: Floats = np.minimum(cost.evaluate_lengths(ends - starts), _MAX_COST)
        return costs

    def extend(queries: Floats, starts: Floats, ends: Floats, v: Floats, middle: int) -> tuple[Floats, Ints]:
        """The c-transform of `v` and its minimizer: the query's own tight pair, or an adjacent one."""
        left, right = np.searchsorted(starts, queries), np.searchsorted(starts, queries, side="right")
        nearest = np.minimum(np.maximum(middle, left), right - 1)
        neighbors = np.clip([nearest, np.maximum(nearest, left)], 0, len(starts) - 1)
        values = evaluate(queries, ends[neighbors]) - v[neighbors]
        return values.min(axis=0), np.where(values[0] <= values[1], neighbors[0], neighbors[1])

    rows, columns, masses = plan.entries
    order = np.lexsort((b.points[columns], a.points[rows]))
    rows, x, y = rows[order], a.points[rows[order]], np.sort(b.points[columns])
    costs = evaluate(x, y)
    # Where both x and y advance, an interval of steps is feasible. The smallest causes the least round-off.
    steps = np.clip(0, costs[1:] - evaluate(x[1:], y[:-1]), evaluate(x[:-1], y[1:]) - costs[:-1])
    # Summing outward from the median keeps the round-off of a distant tail out of the bulk.
    middle = int(np.searchsorted(np.cumsum(masses[order]), 0.5))
    v = np.r_[-np.cumsum(steps[:middle][::-1])[::-1], 0, np.cumsum(steps[middle:])]
    u, minimizers = extend(a.points, x, y, v, middle)
    # Each source outside the plan joins the tight pairs, which are then sorted again.
    others = np.flatnonzero(np.bincount(rows, minlength=len(u)) == 0)
    rows, y = np.r_[rows, others], np.sort(np.r_[y, y[minimizers[others]]])
    order = np.argsort(a.points[rows], kind="stable")
    rows, middle = rows[order], int(np.argmax(order == middle))
    return u, extend(b.points, y, a.points[rows], u[rows], middle)[0]


def compute_cloud_potentials(
    a: Cloud | Grid, b: Cloud | Grid, cost: PowerCost, plan: CertifiedPlan
) -> tuple[Floats, Floats]:
    unit = float(plan.lengths.max()) or 1.0

    def transform(source: Distribution, target: Distribution, v: Floats) -> Floats:
        return _transform_points(source.points, target.points, v, cost, unit)

    return _complete_potentials(a, b, cost, plan, transform)


def compute_partial_potentials(
    a: Distribution, b: Distribution, cost: PowerCost, max_distance: float, v: Floats
) -> tuple[Floats, Floats]:
    """Extend the solver's `v` to all points. No potential exceeds the penalty for destroying or creating."""
    x, y = a.points.reshape(len(a.points), -1), b.points.reshape(len(b.points), -1)
    penalty, unit = cost.evaluate_lengths(max_distance) / 2, min(max_distance, compute_diameter(x, y)) or 1.0
    u = np.minimum(_transform_points(x, y, v, cost, unit), penalty)
    return u, np.minimum(_transform_points(y, x, u, cost, unit), penalty)


def _transform_points(x: Floats, y: Floats, v: Floats, cost: PowerCost, unit: float) -> Floats:
    """The c-transform of `v` at `x`. The spatial index clips large costs, so `unit` is the longest move."""
    y, v = y[np.isfinite(v)], v[np.isfinite(v)]
    if len(x) * len(y) <= _MAX_DENSE_ARCS:
        return np.asarray((np.minimum(cost.evaluate_pairs(x[:, None], y), _MAX_COST) - v).min(axis=1))
    index, unit_cost = cost.create_index((y - y[0]) / unit), float(cost.evaluate_lengths(unit))
    return index.find_cheapest((x - y[0]) / unit, v / unit_cost, 1)[1] * unit_cost


def compute_grid_potentials(a: Grid, b: Grid, cost: PowerCost, plan: CertifiedPlan) -> tuple[Floats, Floats]:
    if not fits_grid_solver(a, b, cost):
        return compute_cloud_potentials(a, b, cost, plan)

    def transform(source: Distribution, target: Distribution, v: Floats) -> Floats:
        """The quadratic cost is separable, so the minimum is taken along one axis at a time."""
        source_width, target_width = (a.shape[1], b.shape[1]) if source is a else (b.shape[1], a.shape[1])
        values = -v.reshape(-1, target_width)
        for x, y in (
            (source.points[::source_width, 1], target.points[::target_width, 1]),
            (source.points[:source_width, 0], target.points[:target_width, 0]),
        ):
            minima = np.full((values.shape[1], len(x)), np.inf)
            for coordinate, row in zip(y, values, strict=True):
                np.minimum(minima, row[:, None] + (x - coordinate) ** 2, out=minima)
            values = minima
        return values.ravel()

    return _complete_potentials(a, b, cost, plan, transform)


def _complete_potentials(
    a: Distribution,
    b: Distribution,
    cost: PowerCost,
    plan: CertifiedPlan,
    transform: Callable[[Distribution, Distribution, Floats], Floats],
) -> tuple[Floats, Floats]:
    """Extend the solver's potentials to all points by two c-transforms, which makes them feasible.

    Entries of mass below the solver's resolution may not be tight yet. Raising v at their targets and
    repeating is the Bellman-Ford algorithm on the plan's residual graph.
    """
    assert plan.potentials is not None
    entries, entry_costs = plan.entries, cost.evaluate_lengths(plan.lengths)
    tolerance = max(plan.gap, _GAP_TOLERANCE) * float(entries.masses @ entry_costs)
    # The free constant is chosen so that the heaviest entry has no round-off.
    v = plan.potentials[1] - plan.potentials[1][entries.columns[entries.masses.argmax()]]
    best_gap, best_u = np.inf, None
    for _ in range(_MAX_ITERATIONS):
        u = transform(a, b, v)
        gap = compute_duality_gap(entries, entry_costs, u, v)
        if best_u is None or gap < best_gap:
            best_gap, best_u = gap, u
        tight_v = entry_costs - u[entries.rows]
        round_off = 16 * np.finfo(float).eps * (entry_costs + np.abs(tight_v))
        if entries.masses @ np.maximum(tight_v - round_off - v[entries.columns], 0) <= tolerance:
            break
        np.maximum.at(v, entries.columns, tight_v)
    assert best_u is not None
    return best_u, transform(b, a, best_u)
