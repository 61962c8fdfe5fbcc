"""Sinkhorn iterations on a sparse set of arcs, which bring a potential near enough to save POT's pivots."""

import math

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.solvers.overrelaxation import schedule_momenta, update_scalings

_RELATIVE_EPSILON = 0.5
"""Over the median reduced cost."""
_MAX_EXPONENT = 30
_MAX_SCALING = np.float32(1e8)


def smooth_target_potential(a: Ints, b: Ints, arcs: tuple[Ints, Ints], reduced_costs: Floats) -> Floats:
    """A correction to the target potential that gave the `reduced_costs` of `arcs`, sorted by row."""
    from scipy.sparse import csr_array

    rows, columns = arcs
    epsilon = _RELATIVE_EPSILON * float(np.median(reduced_costs))
    if epsilon <= 0:
        return np.zeros(len(b))
    starts = np.searchsorted(rows, np.arange(len(a) + 1))
    source_masses, target_masses = ((masses / masses.mean()).astype(np.float32) for masses in (a, b))
    weights = np.exp(-np.clip(reduced_costs, 0, _MAX_EXPONENT * epsilon) / epsilon).astype(np.float32)
    kernel = csr_array((weights, columns.astype(np.int32), starts.astype(np.int32)), shape=(len(a), len(b)))
    transposed_kernel = kernel.T.tocsr()
    u, v, side = source_masses.copy(), target_masses.copy(), math.isqrt(max(len(a), len(b)))
    for momentum in schedule_momenta(side, side):
        update_scalings(u, kernel @ v, source_masses, momentum, source_masses, _MAX_SCALING)
        update_scalings(v, transposed_kernel @ u, target_masses, momentum, target_masses, _MAX_SCALING)
    correction: Floats = epsilon * np.log(v / target_masses, dtype=np.float64)
    return correction
