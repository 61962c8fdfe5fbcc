"""Exact plans between weighted points in two or more dimensions, for any p and in any units."""

import numpy as np

from otviz.core.arrays import Floats, compute_norms
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution
from otviz.core.masses import INTEGER_MASS_TOTAL, quantize_masses
from otviz.core.progress import ProgressCallback, ProgressReporter
from otviz.core.solvers.certificate import compute_duality_gap
from otviz.core.solvers.column_generation import (
    Marginal,
    Solution,
    solve_by_column_generation,
)
from otviz.core.solvers.partial import compute_diameter
from otviz.core.solvers.restricted import COST_CAP
from otviz.core.solvers.sparse_plan import CertifiedPlan, expand_potential

_GAP_TOLERANCE, _GAP_TOLERANCE_PER_POINT = 1e-10, 1e-14
"""POT's round-off grows with the number of points, and no other unit of length reduces that part."""
_MAX_ROUND_OFF_GAP = 1e-8
_MAX_ATTEMPTS = 60
_MIN_AUCTION_POINTS = 1000


def solve_point_clouds(
    source: Distribution, target: Distribution, cost: PowerCost, callback: ProgressCallback | None
) -> CertifiedPlan:
    """An optimal plan and its certified relative duality gap.

    Costs are accurate only within a few orders of magnitude of the unit of length. If the diameter is too
    large a unit (high p, distant clusters), a better one is found by bisection on the plans' lengths.
    """
    a, b = quantize_masses(source.weights), quantize_masses(target.weights)
    rows, columns = np.flatnonzero(a), np.flatnonzero(b)
    a, b = a[rows], b[columns]
    x, y = source.points[rows], target.points[columns]
    weights = a / INTEGER_MASS_TOTAL, b / INTEGER_MASS_TOTAL
    x, y, translation = _center_clouds(x, y, *weights, cost)
    shift = float(compute_norms(translation))
    unit = diameter = compute_diameter(x, y) or 1.0
    min_unit, max_unit = 0.0, unit
    attempts: list[tuple[float, Solution, float]] = []
    reporter = ProgressReporter(callback, shift)

    def report_iteration(solution: Solution | None) -> None:
        dual = float(weights[0] @ solution.u + weights[1] @ solution.v) if solution else 0
        lower_bound = float(np.hypot(shift, unit * cost.compute_length(max(dual, 0))))
        reporter.report_iteration(lower_bound if solution else None)

    def record_attempt(solution: Solution) -> float:
        """Returns the longest move of `solution`."""
        solution = solution._replace(entries=solution.entries.drop_negligible_entries(*weights))
        max_length = float(solution.entries.compute_lengths(x, y).max())
        gap = max_length and _compute_relative_gap(solution, x / unit, y / unit, cost, shift / unit)
        attempts.append((gap, solution, unit))
        return max_length

    tolerance = max(_GAP_TOLERANCE, _GAP_TOLERANCE_PER_POINT * (len(x) + len(y)))
    has_equal_masses = np.ptp(np.r_[source.weights[rows], target.weights[columns]]) == 0
    if cost.is_quadratic and cost.allows_kernels and has_equal_masses and len(x) >= _MIN_AUCTION_POINTS:
        from otviz.core.solvers.auction.solve import solve_assignment  # Loads Numba.

        if solution := solve_assignment(x / unit, y / unit, reporter.report_fraction):
            record_attempt(solution)
    while len(attempts) < _MAX_ATTEMPTS and not any(gap <= tolerance for gap, _, _ in attempts):
        max_length = record_attempt(
            solve_by_column_generation(Marginal(x / unit, a), Marginal(y / unit, b), cost, report_iteration)
        )
        if attempts[-1][0] <= tolerance:
            break
        if max_length >= unit * cost.compute_length(COST_CAP):
            min_unit, max_unit = unit, min(max_unit, max_length)
        elif max_length >= unit:
            break
        else:
            max_unit = max_length
        next_unit = max_unit * (1 if max_unit < unit / 2 or cost.p < 10 else 0.5)
        unit = float(np.sqrt(min_unit) * np.sqrt(max_unit)) if min_unit else next_unit
        if attempts[-1][0] <= _MAX_ROUND_OFF_GAP and diameter <= unit * cost.compute_length(COST_CAP):
            break  # No cost would be capped, so POT would repeat its round-off at another scale.
    gap, (entries, u, v), unit = min(attempts, key=lambda attempt: attempt[0])
    # For a translation s: |x - y - s|**2 = |x - y|**2 + (s - 2 x).s + 2 y.s.
    translation = translation / unit
    with np.errstate(over="ignore", invalid="ignore"):
        u, v = u + (translation - 2 * x / unit) @ translation, v + 2 * y / unit @ translation
    potentials = (
        expand_potential(u, rows, len(source.weights)),
        expand_potential(v, columns, len(target.weights)),
    )
    entries = entries.remap_indices(rows, columns)
    plan = CertifiedPlan(entries, entries.compute_lengths(source.points, target.points), gap, potentials)
    return plan.scale_potentials(float(cost.evaluate_lengths(unit)))


def _center_clouds(
    x: Floats, y: Floats, a: Floats, b: Floats, cost: PowerCost
) -> tuple[Floats, Floats, Floats]:
    """Translate `x` and `y` toward the origin. Also returns the extra translation subtracted from `y`.

    For p = 2 the optimal plan is invariant under translation, so distant clouds get the same mean.
    """
    x, y = x - x[0], y - x[0]
    shift = b @ y - a @ x
    if cost.is_quadratic and compute_norms(shift) > np.ptp(x, axis=0).max():
        return x, y - shift, shift
    return x, y, np.zeros_like(shift)


def _compute_relative_gap(solution: Solution, x: Floats, y: Floats, cost: PowerCost, shift: float) -> float:
    entries = solution.entries
    costs = cost.evaluate_pairs(x[entries.rows], y[entries.columns])
    total_cost = float(entries.masses @ costs) + shift * shift
    if not 0 < total_cost < np.inf:
        return 1.0
    return min(compute_duality_gap(entries, costs, solution.u, solution.v) / total_cost, 1.0)
