"""The potential from which the primal-dual method starts: POT's on a coarse level, refined level by level."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.solvers.grid.multiscale import (
    downsample_masses,
    round_to_tight_potential,
    solve_dense_potential,
    upsample_target_potential,
)
from otviz.core.solvers.grid.primal_dual import run_primal_dual
from otviz.core.solvers.grid.smoothing import smooth_potential

_MAX_COARSEST_ARCS = 64 * 64
_MIN_PIXELS_PER_COARSE_PIXEL = 2
_MAX_CELL_IMBALANCE = 300
"""In units of a typical pixel's mass."""
_MIN_SHIFTED_SIDE = 33


def compute_initial_potential(
    a: Ints, b: Ints, on_phase: Callable[[Ints], None], *, level: int = 0, is_exact: bool = False
) -> Ints:
    """A tight phi near the optimum for the integer masses `a` and `b`; the optimum itself if `is_exact`."""
    counts = np.count_nonzero(a), np.count_nonzero(b)
    if counts[0] * counts[1] <= _MAX_COARSEST_ARCS:
        return solve_dense_potential(a, b)
    has_spikes = _compute_cell_imbalance(a, b) * int(max(counts)) > _MAX_CELL_IMBALANCE
    coarse_grids = downsample_masses(a), downsample_masses(b)
    is_scattered = any(
        count < _MIN_PIXELS_PER_COARSE_PIXEL * np.count_nonzero(coarse)
        for count, coarse in zip(counts, coarse_grids, strict=True)
    )

    def estimate_psi(coarse_a: Ints, coarse_b: Ints, shape: tuple[int, ...]) -> Floats:
        phi = compute_initial_potential(
            coarse_a, coarse_b, on_phase, level=level + 1, is_exact=is_exact or has_spikes
        )
        return upsample_target_potential(phi, shape)

    psi = estimate_psi(*coarse_grids, b.shape)
    if has_spikes and max(a.shape + b.shape) >= _MIN_SHIFTED_SIDE:
        # Downsampling moves a spike by half a pixel, which tilts psi across all the pixels that it serves.
        # On a pyramid shifted by one pixel it moves the opposite way, so the mean cancels the tilt.
        shifted_a, shifted_b = (np.pad(masses, (1, 0)) for masses in (a, b))
        shifted_psi = estimate_psi(
            downsample_masses(shifted_a), downsample_masses(shifted_b), shifted_b.shape
        )
        psi = (psi + shifted_psi[1:, 1:] - np.indices(b.shape).sum(axis=0)) / 2
    phi = round_to_tight_potential(psi, a, b)
    if not is_scattered:  # Between scattered pixels, slacks are too large for epsilon = 1 to smooth.
        phi = smooth_potential(a, b, phi, level)
    on_phase(phi)
    return run_primal_dual(a, b, phi, on_phase)[0] if is_exact or (level and is_scattered) else phi


def _compute_cell_imbalance(a: Ints, b: Ints) -> float:
    """The largest difference in mass between two adjacent pixels, as a fraction of the total."""
    steps = (np.diff(masses, axis=axis) for masses in (a, b) for axis in (0, 1))
    return max(int(np.abs(step).max(initial=0)) for step in steps) / INTEGER_MASS_TOTAL
