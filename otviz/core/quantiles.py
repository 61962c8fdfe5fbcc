"""CDFs and quantile functions of 1D distributions."""

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, Ints, find_run_starts
from otviz.core.distributions import Distribution
from otviz.core.masses import compute_cumulative_sum

# Masses or cumulative sums with a relative difference below this differ only by round-off.
MASS_TOLERANCE = 2e-15


def merge_atoms(line: Distribution) -> tuple[Floats, Floats]:
    """The sorted, distinct positions of positive mass in `line`, and their masses."""
    order = sort_support(line)
    positions = line.points[order]
    starts = find_run_starts(positions)
    return positions[starts], np.add.reduceat(line.weights[order], starts)


def compute_cdf(line: Distribution, x: ArrayLike) -> Floats:
    """The mass at or below each `x`."""
    positions, masses = merge_atoms(line)
    cumulative = compute_cumulative_sum(masses)
    levels: Floats = np.r_[0.0, cumulative / cumulative[-1]][np.searchsorted(positions, x, side="right")]
    return levels


def compute_quantiles(line: Distribution, u: ArrayLike) -> Floats:
    """The lowest position at which the CDF reaches each level `u`."""
    positions, masses = merge_atoms(line)
    levels = np.asarray(u, dtype=float) * (1 - MASS_TOLERANCE)
    quantiles: Floats = positions[np.searchsorted(compute_cumulative_sum(masses)[:-1], levels)]
    return quantiles


def sort_support(line: Distribution) -> Ints:
    """The indices of the points of positive mass in `line`, sorted by position."""
    order = np.argsort(line.points)
    return order if line.weights.all() else order[line.weights[order] > 0]
