"""Sinkhorn's inner loop. The plan is exp(log_kernel + f + g), stored in the log domain."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.jit import kernel

# A term this far below the largest does not change a float64 sum.
_MIN_EXPONENT = -45.0


@kernel
def compute_log_row_sums(log_kernel: Floats, g: Floats) -> Floats:
    """The logarithm of each row's sum of exp(log_kernel + g)."""
    sums = np.empty(len(log_kernel))
    for i in range(len(sums)):
        largest = -np.inf
        for j in range(len(g)):
            largest = max(largest, log_kernel[i, j] + g[j])
        total = 0.0
        for j in range(len(g)):
            exponent = log_kernel[i, j] + g[j] - largest
            if exponent > _MIN_EXPONENT:
                total += np.exp(exponent)
        sums[i] = largest + np.log(total)
    return sums


@kernel
def run_half_steps(
    log_kernel: Floats,
    a: Floats,
    b: Floats,
    f: Floats,
    g: Floats,
    start_step: int,
    stop_step: int,
    tolerance: float,
) -> int:
    """Update `f` and `g` alternately in place, at least once, until `stop_step` or convergence.

    Returns the number of half steps completed, including the `start_step` earlier ones.
    """
    transposed = log_kernel.T.copy()
    for step in range(start_step, stop_step):
        matrix, masses, potential, other_potential = (
            (transposed, b, g, f) if step % 2 else (log_kernel, a, f, g)
        )
        sums = compute_log_row_sums(matrix, other_potential)
        error = 0.0
        for i in range(len(potential)):
            error += abs(np.exp(potential[i] + sums[i]) - masses[i])
        if step > start_step and error <= tolerance:
            return step
        for i in range(len(potential)):
            potential[i] = np.log(masses[i]) - sums[i]
    return stop_step
