"""Iterative refinement, for mass too small for the solvers' resolution that still matters to the cost.

If a plan misses its marginals by r in all, some optimal plan differs from it by at most r in each entry. So
all but 2 r of each entry is kept, and the rest is a transport problem of its own, at a finer resolution.
"""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints, compute_norms
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution
from otviz.core.masses import INTEGER_MASS_TOTAL, normalize_masses_with_total
from otviz.core.quantiles import MASS_TOLERANCE, sort_support
from otviz.core.solvers.sparse_plan import CertifiedPlan, SparsePlan

_MASS_RESOLUTION = 1 / INTEGER_MASS_TOTAL
_GAP_TOLERANCE = 1e-9
_LINE_MASS_THRESHOLD = 1e-3  # Of the mean weight. In 1D, the error of a heavier mass is round-off.
_MAX_DEPTH, _MAX_DEPTH_LARGE, _LARGE_SUPPORT_SIZE = 32, 2, 2000


def refine_plan(
    a: Distribution,
    b: Distribution,
    cost: PowerCost,
    plan: CertifiedPlan,
    solve: Callable[[Distribution, Distribution], CertifiedPlan],
) -> CertifiedPlan:
    """`plan`, corrected for the mass that `solve` rounded off, or with a `gap` that covers that mass."""
    refined, error_length = _refine_recursively(a, b, cost, plan, solve)
    if not error_length:
        return refined
    distance = cost.compute_totals(refined.lengths, refined.entries.masses)[0]
    return refined._replace(gap=cost.compute_ratio(error_length, distance))


def _refine_recursively(
    a: Distribution,
    b: Distribution,
    cost: PowerCost,
    plan: CertifiedPlan,
    solve: Callable[[Distribution, Distribution], CertifiedPlan],
    *,
    outer_distance: float = 0.0,
    depth: int = 0,
) -> tuple[CertifiedPlan, float]:
    """The refined plan, and a length whose cost bounds the absolute error of the plan's cost.

    `outer_distance` is the distance of the enclosing problem, in this one's units. Errors count against it.
    """
    entries, support_size = plan.entries, int(np.count_nonzero(a.weights) + np.count_nonzero(b.weights))
    round_off = 16 * support_size * _MASS_RESOLUTION  # The relative error of any sum of so many terms.
    if a.dimension == 1 and not _can_lose_line_mass(a, b, cost, plan, round_off):
        return plan, 0.0
    distance = cost.compute_totals(plan.lengths, entries.masses)[0]
    components = _Components(entries, a, b)
    # Unmatched mass may have to cross the whole support, and each entry may be off by one unit
    # of each marginal.
    error_norm = cost.compute_totals(
        np.r_[_compute_diameter(a, b) if components.unmatched_mass else 0, plan.lengths],
        np.r_[components.unmatched_mass, np.full(len(plan.lengths), 2 * _MASS_RESOLUTION)],
    )[0]
    relative_error = cost.compute_ratio(error_norm, max(distance, outer_distance))
    solver_error = distance * cost.compute_length(plan.gap)
    if relative_error <= round_off:
        return plan, solver_error
    max_depth = _MAX_DEPTH_LARGE if support_size > _LARGE_SUPPORT_SIZE else _MAX_DEPTH
    if relative_error <= _GAP_TOLERANCE or depth == max_depth:
        return plan, cost.compute_totals(np.array([solver_error, error_norm]), np.ones(2))[0]

    kept_masses, remainders = _split_plan(entries, a, b, components)
    (source_weights, total), (target_weights, _) = (
        normalize_masses_with_total(side, "masses") for side in remainders
    )
    inner_a, inner_b = (
        a.replace_unchecked(weights=source_weights),
        b.replace_unchecked(weights=target_weights),
    )
    is_kept = kept_masses > 0
    kept_distance = cost.compute_totals(plan.lengths[is_kept], kept_masses[is_kept])[0]
    inner_outer_distance = max(kept_distance, outer_distance) / cost.compute_length(total)
    inner, inner_error = _refine_recursively(
        inner_a,
        inner_b,
        cost,
        solve(inner_a, inner_b),
        solve,
        outer_distance=inner_outer_distance,
        depth=depth + 1,
    )

    rows, columns = np.r_[entries.rows, inner.entries.rows], np.r_[entries.columns, inner.entries.columns]
    masses = np.r_[kept_masses, total * inner.entries.masses]
    _, first, inverse = np.unique(rows * len(b.weights) + columns, return_index=True, return_inverse=True)
    masses = np.bincount(inverse, masses).astype(float)
    first, masses = first[masses > 0], masses[masses > 0]
    lengths = np.r_[plan.lengths, inner.lengths][first]
    error_length = cost.compute_totals(np.array([solver_error, inner_error]), np.array([1, total]))[0]
    entries = SparsePlan(rows[first], columns[first], masses)
    return plan._replace(entries=entries, lengths=lengths), error_length


class _Components:
    """The connected components of a plan, whose nodes are the source points and then the target points."""

    def __init__(self, entries: SparsePlan, a: Distribution, b: Distribution) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        signed_weights = np.r_[a.weights, -b.weights]
        edges = entries.rows, entries.columns + len(a.weights)
        graph = coo_array((entries.masses, edges), shape=(len(signed_weights),) * 2)
        self.labels: Ints = connected_components(graph, directed=False)[1]
        self.masses = np.bincount(self.labels, np.abs(signed_weights))
        # Residuals are summed in place of weights, whose sums would be off by more than the tolerance.
        self.residuals = _subtract_marginals(entries, entries.masses, a, b)
        imbalances = np.abs(np.bincount(self.labels, np.r_[self.residuals[0], -self.residuals[1]]))
        self.is_balanced = imbalances <= MASS_TOLERANCE * self.masses
        self.unmatched_mass = float(imbalances[~self.is_balanced].sum())


def _split_plan(
    entries: SparsePlan, a: Distribution, b: Distribution, components: _Components
) -> tuple[Floats, tuple[Floats, Floats]]:
    """The masses of the entries that are kept, and what is left of the source's and the target's weights."""
    # The second term leaves every heavy point enough mass to absorb round-off.
    margin = (
        2 * sum(np.abs(side).sum() for side in components.residuals) + 16 * MASS_TOLERANCE * entries.masses
    )
    kept_masses = np.floor(np.maximum(entries.masses - margin, 0) * 2.0**52) / 2.0**52
    source, target = (np.maximum(side, 0) for side in _subtract_marginals(entries, kept_masses, a, b))
    # A component that balances up to round-off must balance exactly, or the finer problem would move the
    # round-off. Such components also take up, by mass, the total imbalance of the others.
    imbalances = np.bincount(components.labels, np.r_[source, -target])
    is_balanced = components.is_balanced
    proportions = np.where(is_balanced, components.masses, 0)
    excess = imbalances[~is_balanced].sum()
    corrections = np.where(is_balanced, imbalances, 0) + excess * proportions / (proportions.sum() or 1)
    target_labels = components.labels[len(source) :]
    target_totals = np.bincount(target_labels, b.weights, len(corrections))[target_labels]
    fractions = np.divide(b.weights, target_totals, out=np.zeros_like(target), where=b.weights > 0)
    return kept_masses, (source, np.maximum(target + corrections[target_labels] * fractions, 0))


def _subtract_marginals(
    entries: SparsePlan, masses: Floats, a: Distribution, b: Distribution
) -> tuple[Floats, Floats]:
    return (
        a.weights - np.bincount(entries.rows, masses, len(a.weights)),
        b.weights - np.bincount(entries.columns, masses, len(b.weights)),
    )


def _can_lose_line_mass(
    a: Distribution, b: Distribution, cost: PowerCost, plan: CertifiedPlan, tolerance: float
) -> bool:
    """Quick tests in 1D, where finding the components would take longer than solving."""
    threshold = _LINE_MASS_THRESHOLD / (len(a.weights) + len(b.weights))
    light_count = sum(np.count_nonzero(side.weights < threshold) for side in (a, b))
    if not light_count:
        return False
    error_norm = _compute_diameter(a, b) * cost.compute_length(light_count * MASS_TOLERANCE)
    distance = cost.compute_totals(plan.lengths, plan.entries.masses)[0]
    if cost.compute_ratio(error_norm, distance) <= tolerance:
        return False
    # The solver sums each tail from its own end, so only a light point between heavy ones loses mass.
    return any(
        (masses < threshold * np.minimum(masses.cumsum(), masses[::-1].cumsum()[::-1])).any()
        for masses in (side.weights[sort_support(side)] for side in (a, b))
    )


def _compute_diameter(a: Distribution, b: Distribution) -> float:
    """An upper bound on the length of any move."""
    extents = np.ptp(np.concatenate([side.points[side.weights > 0] for side in (a, b)]), axis=0)
    return float(extents if a.dimension == 1 else compute_norms(extents))
