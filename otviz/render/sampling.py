"""Subsampling for display. No reported number is computed from these samples."""

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats


def sample_by_mass(masses: Floats, count: int) -> NDArray[np.intp]:
    """Draw a stratified sample with a fixed seed.

    Parameters
    ----------
    masses : ndarray of shape (n,)
    count : int
        The sample size.

    Returns
    -------
    indices : ndarray of shape (count,)
        Indices into `masses`. Each represents 1 / `count` of the total mass.
    """
    cumulative_masses = np.cumsum(masses)
    levels = (np.arange(count) + np.random.default_rng(1).random(count)) / count
    indices: NDArray[np.intp] = np.searchsorted(cumulative_masses, levels * cumulative_masses[-1])
    return indices
