"""The optimal plan in 1D, which matches equal quantiles and needs no cost matrix.

References
----------
Peyré and Cuturi, "Computational optimal transport", Foundations and Trends in Machine Learning, 2019.
"""

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Line
from otviz.core.masses import compute_cumulative_sum
from otviz.core.parallel import map_in_parallel_if_large
from otviz.core.quantiles import MASS_TOLERANCE, sort_support
from otviz.core.solvers.certificate import check_marginals, check_monotone
from otviz.core.solvers.sparse_plan import CertifiedPlan, SparsePlan


def solve_lines(a: Line, b: Line, *_: object) -> CertifiedPlan:
    """The optimal plan for every convex cost. It is certified in sorted order, which is faster."""
    sorted_lines = map_in_parallel_if_large(len(a.weights) + len(b.weights), _sort_line, (a, b))
    (rows, x, source_masses), (columns, y, target_masses) = sorted_lines
    entries = compute_monotone_plan(source_masses, target_masses)
    check_marginals(entries, source_masses, target_masses)
    starts, ends = x[entries.rows], y[entries.columns]
    check_monotone(starts, ends)
    return CertifiedPlan(entries.remap_indices(rows, columns), np.abs(ends - starts), 0.0)


def _sort_line(line: Line) -> tuple[Ints, Floats, Floats]:
    order = sort_support(line)
    return order, line.points[order], line.weights[order]


def compute_monotone_plan(a: Floats, b: Floats) -> SparsePlan:
    """The plan between positive masses `a` and `b`, sorted by position. It is optimal for all p >= 1."""
    if np.array_equal(a, b):
        return SparsePlan(np.arange(len(a)), np.arange(len(b)), a)
    # Each half is summed from its own end, so that thin tails keep their precision.
    left, mirrored = map_in_parallel_if_large(
        len(a) + len(b), lambda stride: _match_lower_half(a[::stride], b[::stride]), (1, -1)
    )
    right = SparsePlan(len(a) - 1 - mirrored.rows, len(b) - 1 - mirrored.columns, mirrored.masses)
    if (left.rows[-1], left.columns[-1]) == (right.rows[-1], right.columns[-1]):
        left.masses[-1] += right.masses[-1]
        right = SparsePlan(right.rows[:-1], right.columns[:-1], right.masses[:-1])
    return SparsePlan(
        np.r_[left.rows, right.rows[::-1]],
        np.r_[left.columns, right.columns[::-1]],
        np.r_[left.masses, right.masses[::-1]],
    )


def _match_lower_half(a: Floats, b: Floats) -> SparsePlan:
    """The entries of the monotone plan between quantile levels 0 and 1/2."""
    levels_a, levels_b = _compute_levels_below_half(a), _compute_levels_below_half(b)
    levels = np.r_[levels_a, levels_b, 0.5]
    order = np.argsort(levels, kind="stable")
    levels = levels[order]
    masses = np.diff(levels, prepend=0.0)
    rows = np.r_[0, np.cumsum(order[:-1] < len(levels_a))]
    kept = np.flatnonzero(masses > MASS_TOLERANCE * levels)
    return SparsePlan(rows[kept], kept - rows[kept], masses[kept])


def _compute_levels_below_half(masses: Floats) -> Floats:
    cumulative = compute_cumulative_sum(masses[: np.searchsorted(np.cumsum(masses), 0.501) + 1])
    return cumulative[: np.searchsorted(cumulative, 0.5)]
