"""The c-transform of a grid potential by exhaustive search, for a certificate independent of the solver."""

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.jit import kernel

_MINUS_INFINITY = -(2**30)


def compute_c_transform(potential: Ints, occupied: Ints, shape: tuple[int, ...]) -> Ints:
    """The maximum of x.y - potential(x) over the occupied pixels x, for every y in a grid of `shape`."""
    values = np.where(occupied, -potential, _MINUS_INFINITY).astype(np.int32)
    return _maximize_along_rows(
        np.ascontiguousarray(_maximize_along_rows(values.T.copy(), shape[1]).T), shape[0]
    )


@kernel
def _maximize_along_rows(values: Ints, height: int) -> Ints:
    maxima = np.full((height, values.shape[1]), _MINUS_INFINITY, np.int32)
    for y in range(height):
        for x in range(values.shape[0]):
            product = np.int32(x * y)
            for column in range(values.shape[1]):
                maxima[y, column] = max(maxima[y, column], np.int32(values[x, column] + product))
    return maxima
