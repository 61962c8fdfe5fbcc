"""Transport from a density to a few atoms of equal mass, with the density as equal-mass samples."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Grid, from_samples
from otviz.core.transport import transport

_GOLDEN_RATIO = (1 + 5**0.5) / 2


def sample_density(grid: Grid, count: int) -> Floats:
    """`count` low-discrepancy samples (count, 2) of `grid`, as (x, y) in pixels from its top left corner.

    A Fibonacci lattice is mapped by the quantile function of y, and then by that of x within the row.
    """
    height, width = grid.shape
    row_levels = (np.arange(count) + 0.5) / count
    column_levels = (np.arange(count) * _GOLDEN_RATIO + 0.5) % 1
    y = _compute_continuous_quantiles(grid.grid.sum(axis=1), row_levels)
    rows, x = np.minimum(y.astype(int), height - 1), np.full(count, width / 2)
    for row in np.unique(rows):
        x[rows == row] = _compute_continuous_quantiles(grid.grid[row], column_levels[rows == row])
    return np.column_stack([x, y])


def compute_site_potentials(samples: Floats, sites: Floats) -> Floats:
    """The v (k,), least at 0, for which the Laguerre cell of each of `sites` (k, 2) has 1/k of `samples`.

    The cell of site j is where |x - sites[j]|**2 - v[j] is least.
    """
    v = transport(from_samples(samples), from_samples(sites)).potentials[1]
    shifted: Floats = v - v.min()
    return shifted


def _compute_continuous_quantiles(masses: Floats, levels: Floats) -> Floats:
    """For `masses` spread uniformly over unit intervals, which start at 0, 1, 2, ..."""
    cumulative = np.r_[0, np.cumsum(masses)]
    quantiles: Floats = np.interp(levels * cumulative[-1], cumulative, np.arange(len(cumulative)))
    return quantiles
