"""Starting scalings for POT's Sinkhorn, whose Python loop costs far more than the products on small plans."""

from otviz.core.arrays import Floats
from otviz.core.jit import fastmath_kernel


@fastmath_kernel
def iterate_scalings(
    kernel: Floats, a: Floats, b: Floats, u: Floats, v: Floats, sums: Floats, max_count: int, tolerance: float
) -> None:
    """Update `u` and `v` in place, until the L2 error of the column sums is below `tolerance`."""
    for _ in range(max_count):
        for j in range(len(b)):
            sums[j] = 0
        for i in range(len(a)):
            row_sum = 0.0
            for j in range(len(b)):
                row_sum += kernel[i, j] * v[j]
            scaling = u[i] = a[i] / row_sum
            for j in range(len(b)):
                sums[j] += kernel[i, j] * scaling
        squared_error = 0.0
        for j in range(len(b)):
            squared_error += (sums[j] * v[j] - b[j]) ** 2
            v[j] = b[j] / sums[j]
        if squared_error < tolerance**2:
            return
