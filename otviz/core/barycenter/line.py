"""The exact barycenter in 1D: its quantile function is the weighted mean of the inputs'."""

from collections.abc import Sequence

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, from_samples
from otviz.core.masses import compute_cumulative_sum
from otviz.core.quantiles import MASS_TOLERANCE, merge_atoms


def compute_line_barycenter(lines: Sequence[Distribution], weights: Floats) -> Distribution:
    """The mean quantile function jumps wherever an input's does, so one sort of all the jumps builds it."""
    first_position, levels, jumps = 0.0, [], []
    for line, weight in zip(lines, weights, strict=True):
        positions, masses = merge_atoms(line)
        first_position += weight * positions[0]
        levels.append(compute_cumulative_sum(masses)[:-1])
        jumps.append(weight * np.diff(positions))
    all_levels = np.concatenate(levels)
    order = np.argsort(all_levels, kind="stable")
    positions = first_position + np.r_[0.0, np.cumsum(np.concatenate(jumps)[order])]
    upper_levels = np.r_[all_levels[order], 1.0]
    masses = np.diff(upper_levels, prepend=0.0)
    is_kept = masses > MASS_TOLERANCE * upper_levels
    return from_samples(positions[is_kept], masses[is_kept])
