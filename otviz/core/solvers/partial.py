"""Exact transport with a maximum distance R, where mass is destroyed or created at R**p / 2 a unit."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats, compute_norms
from otviz.core.costs import PowerCost
from otviz.core.masses import INTEGER_MASS_TOTAL, quantize_masses
from otviz.core.progress import ProgressCallback, ProgressReporter
from otviz.core.solvers.certificate import check_marginals, compute_duality_gap
from otviz.core.solvers.column_generation import Marginal, Solution, solve_by_column_generation
from otviz.core.solvers.partial_line import remove_crossings, solve_long_lines
from otviz.core.solvers.restricted import PartialProblem, append_dummy_entries
from otviz.core.solvers.sparse_plan import SparsePlan, expand_potential

_NEGLIGIBLE_MASS = 64 / INTEGER_MASS_TOTAL
_GAP_TOLERANCE = 1e-9
_SAMPLE_SIZE = 256
_MAX_SHORT_ARCS_PER_POINT = 14


class PartialPlan(NamedTuple):
    """`target_potential` is -inf at the points that the solver omitted."""

    entries: SparsePlan
    destroyed_mass: Floats
    created_mass: Floats
    gap: float
    target_potential: Floats

    @property
    def moves_all_possible_mass(self) -> bool:
        return not (self.destroyed_mass.any() and self.created_mass.any())


def solve_partial(
    x: Floats,
    y: Floats,
    a: Floats,
    b: Floats,
    cost: PowerCost,
    max_distance: float,
    callback: ProgressCallback | None,
) -> PartialPlan:
    """Masses `a` at `x` (n, d) and `b` at `y` (m, d), of which the larger total is 1."""
    reporter = ProgressReporter(callback)
    # Beyond the diameter all the mass that can move does, so the plan no longer depends on the distance.
    unit = min(max_distance, 1.01 * compute_diameter(x[a > 0], y[b > 0]) or max_distance)
    plan = _solve_in_unit(x, y, a, b, cost, unit, max_distance, reporter)
    # Round-off is relative to the penalty. If all the mass that can move does, any penalty above the cost of
    # the longest augmenting path gives the same plan.
    while plan.gap > _GAP_TOLERANCE and plan.moves_all_possible_mass:
        max_length = plan.entries.compute_lengths(x, y).max(initial=0)
        next_unit = max_length * cost.compute_length(len(x) + len(y))
        if not next_unit or cost.compute_ratio(next_unit, unit) > 0.1:
            break
        unit = next_unit
        refined = _solve_in_unit(x, y, a, b, cost, unit, max_distance, reporter)
        if not refined.moves_all_possible_mass:
            break
        plan = refined
    return plan


def _solve_in_unit(
    x: Floats,
    y: Floats,
    a: Floats,
    b: Floats,
    cost: PowerCost,
    unit: float,
    max_distance: float,
    reporter: ProgressReporter,
) -> PartialPlan:
    """The plan for the maximum distance `unit`, with its potential extended to `max_distance`."""
    integer_a, integer_b = (
        quantize_masses(masses, max(1, round(masses.sum() * INTEGER_MASS_TOTAL))) for masses in (a, b)
    )
    if abs(int(integer_a.sum() - integer_b.sum())) <= _NEGLIGIBLE_MASS * INTEGER_MASS_TOTAL:  # Equal totals.
        integer_a, integer_b = quantize_masses(a), quantize_masses(b)
    rows, columns = np.flatnonzero(integer_a), np.flatnonzero(integer_b)
    source, target = (
        Marginal((x[rows] - x[rows[0]]) / unit, integer_a[rows]),
        Marginal((y[columns] - x[rows[0]]) / unit, integer_b[columns]),
    )
    weights = source.masses / INTEGER_MASS_TOTAL, target.masses / INTEGER_MASS_TOTAL
    problem = PartialProblem(0.5)

    def report_iteration(solution: Solution | None) -> None:
        dual = float(weights[0] @ solution.u + weights[1] @ solution.v) if solution else 0
        reporter.report_iteration(unit * cost.compute_length(max(dual, 0)) if solution else None)

    entries, u, v = (
        _solve_on_all_short_arcs(source, target, cost, problem)
        or solve_long_lines(source, target, cost, problem, lambda: report_iteration(None))
        or solve_by_column_generation(source, target, cost, report_iteration, problem=problem)
    )
    if x.shape[1] == 1:
        entries = remove_crossings(entries, source.points[:, 0], target.points[:, 0])
    # The plan with its dummy points is an ordinary one, which the usual certificate checks.
    augmented = append_dummy_entries(entries, *weights)
    check_marginals(augmented, np.r_[weights[0], weights[1].sum()], np.r_[weights[1], weights[0].sum()])
    is_destroyed, is_created = (augmented.columns == len(columns)), (augmented.rows == len(rows))
    entry_costs = problem.penalty * (is_destroyed != is_created)
    entry_costs[: len(entries.masses)] = cost.evaluate_pairs(
        source.points[entries.rows], target.points[entries.columns]
    )
    total_cost = float(augmented.masses @ entry_costs)
    gap = total_cost and compute_duality_gap(augmented, entry_costs, np.r_[u, 0], np.r_[v, 0]) / total_cost

    destroyed, created = np.zeros(len(a)), np.zeros(len(b))
    for masses, indices, given, is_selected in (
        (destroyed, np.r_[rows, -1][augmented.rows], a, is_destroyed & ~is_created),
        (created, np.r_[columns, -1][augmented.columns], b, is_created & ~is_destroyed),
    ):
        masses[indices[is_selected]] = augmented.masses[is_selected]
        masses[masses <= np.minimum(_NEGLIGIBLE_MASS, 1e-3 * given)] = 0
    # A larger penalty than the solver's is paid by the heavier side alone.
    penalty, unit_cost = cost.evaluate_lengths(np.array([max_distance, unit])) * (0.5, 1)
    surplus_sign = int(np.sign(integer_b.sum() - integer_a.sum()))
    potential = v * unit_cost + (surplus_sign and surplus_sign * (penalty - unit_cost / 2))
    entries = entries.drop_negligible_entries(*weights).remap_indices(rows, columns)
    return PartialPlan(
        entries, destroyed, created, min(gap, 1.0), expand_potential(potential, columns, len(b))
    )


def _solve_on_all_short_arcs(
    source: Marginal, target: Marginal, cost: PowerCost, problem: PartialProblem
) -> Solution | None:
    """One solve, if few arcs are shorter than the maximum distance, which is the unit of length."""
    from scipy.spatial import KDTree

    tree, sample = KDTree(target.points), source.points[:: 1 + len(source.points) // _SAMPLE_SIZE]
    if tree.query_ball_point(sample, 1, return_length=True).mean() > _MAX_SHORT_ARCS_PER_POINT:
        return None
    pairs = KDTree(source.points).sparse_distance_matrix(tree, 1, output_type="ndarray")
    costs = cost.evaluate_pairs(source.points[pairs["i"]], target.points[pairs["j"]])
    is_useful = costs < problem.max_useful_cost
    arcs = pairs["i"][is_useful], pairs["j"][is_useful]
    zeros = np.zeros(len(source.masses)), np.zeros(len(target.masses))
    entries, v = problem.solve_sparse(source.masses, target.masses, arcs, costs[is_useful], *zeros)
    u = np.full(len(source.masses), problem.penalty)
    # No longer arc can be violated by two capped potentials.
    np.minimum.at(u, pairs["i"], costs - v[pairs["j"]])
    return Solution(entries, u, v)


def compute_diameter(x: Floats, y: Floats) -> float:
    """The diagonal of the bounding box of `x` and `y`, both of shape (n, d)."""
    return float(compute_norms(np.ptp(np.r_[x, y].T.copy(), axis=1)))  # Contiguous rows reduce faster.
