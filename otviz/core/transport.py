"""Exact optimal transport: the public function."""

import math
from dataclasses import replace

import numpy as np

from otviz.core.arrays import coerce_number
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution, require_one_kind
from otviz.core.errors import InputError
from otviz.core.kinds import get_operations
from otviz.core.partial_transport import compute_partial_transport, exceeds_all_distances
from otviz.core.progress import Progress, ProgressCallback, scale_lower_bound
from otviz.core.quantiles import MASS_TOLERANCE
from otviz.core.solvers.certificate import check_marginals
from otviz.core.solvers.registry import select_solver
from otviz.core.solvers.residual import refine_plan
from otviz.core.solvers.sparse_plan import CertifiedPlan, SparsePlan
from otviz.core.transport_result import Transport

_MIN_DISTANCE = 1e-300
_MAX_DISTANCE_ADVICE = "Give a positive, finite distance in the unit of the points, or None for no limit."
_TOTAL_TOLERANCE = 1e-13


def transport(
    a: Distribution,
    b: Distribution,
    p: float = 2,
    max_distance: float | None = None,
    normalize: bool = True,
    *,
    progress: ProgressCallback | None = None,
) -> Transport:
    """Compute the plan that minimizes the sum of mass times |x - y|**p, and certify its optimality.

    Parameters
    ----------
    a, b : Distribution
        The source and the target, of one kind and dimension.
    p : float
        The exponent of the ground cost; finite and at least 1.
    max_distance : float, optional
        No mass moves farther. It is destroyed and created instead, each at `max_distance`**p / 2 a unit.
    normalize : bool
        If false, each side keeps its `total_mass`. Different totals need a `max_distance`.
    progress : callable, optional
        Called with a `Progress` between the solver's phases; it may raise to cancel.

    Returns
    -------
    Transport

    Examples
    --------
    >>> from otviz import from_histogram
    >>> transport(from_histogram([1, 2, 1]), from_histogram([1, 2, 1], [3, 4, 5])).distance
    3.0
    """
    require_one_kind([a, b])
    advice = "The Wasserstein distance needs a finite p of at least 1, such as 1 or 2."
    cost = PowerCost(coerce_number(p, "p", 1, np.inf, advice))
    a, b = get_operations(a).unify_units([a, b])
    totals = (1.0, 1.0) if normalize else _get_totals(a, b)
    if max_distance is not None:
        max_distance = coerce_number(
            max_distance, "max_distance", _MIN_DISTANCE, np.inf, _MAX_DISTANCE_ADVICE
        )
        if totals[0] != totals[1] or not exceeds_all_distances(max_distance, a, b):
            return compute_partial_transport(a, b, cost, max_distance, totals, progress)
    elif totals[0] != totals[1]:
        raise InputError(
            f"The totals differ ({totals[0]:,.6g} and {totals[1]:,.6g}), so without normalizing, mass is "
            "created or destroyed. Give a max_distance, which sets the price."
        )
    result = compute_balanced_transport(a, b, cost, totals[0], progress)
    return result if max_distance is None else replace(result, max_distance=max_distance)


def compute_balanced_transport(
    a: Distribution,
    b: Distribution,
    cost: PowerCost,
    total: float = 1.0,
    progress: ProgressCallback | None = None,
) -> Transport:
    """The optimal plan that moves a mass of `total`. `a` and `b` have one kind and unit."""
    (solver_a, solver_b), unit = get_operations(a).convert_to_solver_units([a, b])
    get_operations(solver_a).require_solvable(solver_a, solver_b, cost)
    callback = scale_lower_bound(progress, unit)
    if select_solver(solver_a, solver_b, cost).is_symmetric:
        plan = _solve_and_refine(solver_a, solver_b, cost, callback)
    else:
        plan = _solve_in_canonical_direction(solver_a, solver_b, cost, callback)
        check_marginals(plan.entries, a.weights, b.weights)
    entries = plan.entries if total == 1 else plan.entries._replace(masses=plan.entries.masses * total)
    distance, total_cost = cost.compute_totals(plan.lengths, entries.masses, unit)
    potentials = plan.scale_potentials(float(cost.evaluate_lengths(unit))).potentials
    return Transport(
        source=a,
        target=b,
        ground_cost=cost,
        distance=distance,
        cost=total_cost,
        gap=plan.gap,
        _entries=entries,
        _solver_potentials=potentials,
        grid_solution=plan.grid_solution,
        totals=(total, total),
    )


def _get_totals(a: Distribution, b: Distribution) -> tuple[float, float]:
    """Totals that differ only by round-off become equal."""
    if not np.isfinite(a.total_mass + b.total_mass):
        raise InputError("A total mass overflows float64. Use a larger unit of mass, or normalize=True.")
    is_equal = math.isclose(a.total_mass, b.total_mass, rel_tol=_TOTAL_TOLERANCE)
    return float(a.total_mass), float(a.total_mass if is_equal else b.total_mass)


def is_solved_in_reverse(a: Distribution, b: Distribution) -> bool:
    """A pair is always solved in one direction, so that swapping it selects the same plan among ties."""
    (a, b), _ = get_operations(a).convert_to_solver_units([a, b])
    return a.fingerprint > b.fingerprint


def _solve_in_canonical_direction(
    a: Distribution, b: Distribution, cost: PowerCost, progress: ProgressCallback | None
) -> CertifiedPlan:
    if is_solved_in_reverse(a, b):
        return _solve_in_canonical_direction(b, a, cost, progress).transpose()
    if _are_equal(a, b):
        support = np.flatnonzero(a.weights)
        return CertifiedPlan(SparsePlan(support, support, a.weights[support]), np.zeros(len(support)), 0.0)
    return _solve_and_refine(a, b, cost, progress)


def _solve_and_refine(
    a: Distribution, b: Distribution, cost: PowerCost, progress: ProgressCallback | None
) -> CertifiedPlan:
    last_progress = Progress(0.0)

    def solve_residual(source: Distribution, target: Distribution) -> CertifiedPlan:
        # The callback still runs, so that it can cancel, but a residual's bounds are not the caller's.
        callback = progress and (lambda _: progress(last_progress))
        return select_solver(source, target, cost).solve(source, target, cost, callback)

    def record_progress(update: Progress) -> None:
        nonlocal last_progress
        last_progress = update
        if progress:
            progress(update)

    plan = select_solver(a, b, cost).solve(a, b, cost, progress and record_progress)
    return refine_plan(a, b, cost, plan, solve_residual)


def _are_equal(a: Distribution, b: Distribution) -> bool:
    """Whether the points are the same, and the weights differ only by the round-off of normalizing."""
    return (
        a.weights.shape == b.weights.shape
        and bool((np.abs(a.weights - b.weights) <= MASS_TOLERANCE * np.minimum(a.weights, b.weights)).all())
        and np.array_equal(a.points, b.points)
    )
