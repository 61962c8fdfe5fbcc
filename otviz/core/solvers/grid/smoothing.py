"""Sinkhorn iterations that improve an upsampled potential.

The primal-dual method takes one phase for each unit of error in phi. Upsampling an exact potential
multiplies its lattice noise by four, whereas the entropic potential at epsilon = 1 has none. These
iterations change only the starting point, never the optimal cost.
"""

from typing import Any, NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import kernel
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.solvers.grid.gibbs_kernel import create_factors, multiply_factor, transpose_grid
from otviz.core.solvers.grid.legendre import compute_legendre_transform
from otviz.core.solvers.grid.multiscale import compute_tight_potential
from otviz.core.solvers.grid.simd import LANE_COUNT
from otviz.core.solvers.overrelaxation import schedule_momenta, update_scalings

_MAX_STEP = 5
"""Within one round, phi changes by at most this. Beyond it, omitted arcs would matter."""
_LOCAL_SIDE, _MAX_LOCAL_ROUND_COUNT = 50, 2
_TYPICAL_ROW_SUM = 12


_Side = tuple[Any, ...]
"""A factor whose rows are this side's pixels; its masses, neutral scalings, scalings and sums; a buffer."""


class _Effort(NamedTuple):
    iterations_per_side: float
    max_saturated_fraction: float


_EFFORTS = (_Effort(0.13, 0.06), _Effort(0.5, 0.01), _Effort(2, 0.002))
"""By level. Coarse levels are cheap, and each upsampling multiplies their error by four."""


def smooth_potential(a: Ints, b: Ints, phi: Ints, level: int) -> Ints:
    """An approximation of the entropic potential, from the tight `phi`. `level` 0 is the finest."""
    effort, side = _EFFORTS[min(level, len(_EFFORTS) - 1)], max(*a.shape, *b.shape)
    global_momenta = schedule_momenta(side, int(effort.iterations_per_side * side))
    phi, saturated_fraction = _run_round(a, b, phi, global_momenta)
    if saturated_fraction <= effort.max_saturated_fraction:
        return phi
    for _ in range(_MAX_LOCAL_ROUND_COUNT):  # Large errors are local, so short rounds remove them.
        phi, saturated_fraction = _run_round(a, b, phi, schedule_momenta(_LOCAL_SIDE, 0))
        if saturated_fraction <= effort.max_saturated_fraction:
            break
    return _run_round(a, b, phi, global_momenta)[0] if side > 2 * _LOCAL_SIDE or level else phi


def _run_round(a: Ints, b: Ints, phi: Ints, momenta: Floats) -> tuple[Ints, float]:
    """The next tight phi, and the fraction of the pixels at which `_MAX_STEP` may have limited it."""
    moved_phi = np.subtract(phi, _compute_steps(a, b, phi, momenta), order="C")
    new_phi = compute_tight_potential(compute_legendre_transform(moved_phi, b.shape), a, b)
    return new_phi, np.count_nonzero(np.abs(new_phi - phi) >= _MAX_STEP - 1) / np.count_nonzero(a)


def _compute_steps(a: Ints, b: Ints, phi: Ints, momenta: Floats) -> Ints:
    """The decrease of `phi` in one round, and 0 where `a` has no mass. Source vectors are transposed."""
    horizontal, vertical = create_factors(phi, b > 0)
    source_masses, target_masses = (
        np.multiply(masses.ravel(), 1 / INTEGER_MASS_TOTAL, dtype=np.float32) for masses in (a.T, b)
    )
    shape = len(a), b.shape[1]
    (u, row_sums), (v, column_sums), (middle, transposed) = (
        np.zeros((2, size + LANE_COUNT), np.float32) for size in (a.size, b.size, shape[0] * shape[1])
    )
    v[: b.size] = target_masses > 0
    multiply_factor(*vertical, v, middle)
    transpose_grid(middle, *shape, transposed)
    multiply_factor(*horizontal, transposed, row_sums)
    # At the optimal phi, u is the root of the mass. A heavy pixel's mass is divided among its many targets.
    u[: a.size] = neutral_u = np.sqrt(source_masses / np.maximum(row_sums[: a.size] / _TYPICAL_ROW_SUM, 1))
    _iterate_scalings(
        (*horizontal, source_masses, neutral_u, u, row_sums, transposed),
        (
            vertical.columns,
            vertical.rows,
            vertical.weights,
            target_masses,
            np.sqrt(target_masses),
            v,
            column_sums,
            middle,
        ),
        *shape,
        momenta,
    )
    ratios = np.divide(u[: a.size], neutral_u, out=np.ones_like(neutral_u), where=neutral_u > 0)
    steps: Ints = np.rint(np.log(ratios)).astype(np.int32).reshape(a.shape[::-1]).T
    return steps


@kernel
def _iterate_scalings(source: _Side, target: _Side, height: int, width: int, momenta: Floats) -> None:
    """The factors meet in a grid of `height` by `width`."""
    for momentum in momenta:
        _update_side(source, target, width, height, momentum, np.float32(1e12))
        _update_side(target, source, height, width, momentum, np.float32(np.e**_MAX_STEP))


@kernel
def _update_side(
    fixed: _Side, updated: _Side, height: int, width: int, momentum: np.float32, max_ratio: np.float32
) -> None:
    rows, columns, weights, _, _, scalings, _, middle = fixed
    multiply_factor(columns, rows, weights, scalings, middle)
    rows, columns, weights, masses, centers, scalings, sums, transposed = updated
    transpose_grid(middle, height, width, transposed)
    multiply_factor(rows, columns, weights, transposed, sums)
    update_scalings(scalings, sums, masses, momentum, centers, max_ratio)
