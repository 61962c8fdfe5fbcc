"""The over-relaxed Sinkhorn update, with which the solvers improve their starting potentials."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.jit import fastmath_kernel

_MIN_ITERATION_COUNT, _COOLING_ITERATION_COUNT = 16, 6
_DAMPING = 12


def schedule_momenta(side: int, iteration_count: int) -> Floats:
    """Each iteration's momentum, for `side` points across. As for Poisson's equation, 1 - O(1 / `side`)."""
    countdown = np.arange(max(iteration_count, _MIN_ITERATION_COUNT))[::-1]
    momenta = (1 - _DAMPING / (side + 2 * _DAMPING)) * np.minimum(countdown / _COOLING_ITERATION_COUNT, 1)
    momenta[0] = 0
    return momenta.astype(np.float32)


@fastmath_kernel
def update_scalings(
    scalings: Floats,
    sums: Floats,
    masses: Floats,
    momentum: np.float32,
    centers: Floats,
    max_ratio: np.float32,
) -> None:
    """An over-relaxed Sinkhorn update, within a factor `max_ratio` of `centers`."""
    tiny, third, min_ratio = np.float32(1e-30), np.float32(1 / 3), np.float32(1) / max_ratio
    for k in range(len(masses)):
        scaling, lowest = masses[k] / (sums[k] + tiny), centers[k] * min_ratio
        scaling = min(scaling, centers[k] * max_ratio)
        # A rational approximation of (scaling / scalings[k]) ** momentum, within a factor of 2.
        total = scaling + scalings[k] + tiny
        change = min(max(momentum * (scaling - scalings[k]), -third * total), third * total)
        scaling *= (total + change) / (total - change)
        scalings[k] = max(min(scaling, centers[k] * max_ratio), lowest)
