"""A smooth displacement field from splatted mass, without bias at the boundary of the support."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.interpolation.splat import blur_plane
from otviz.core.jit import fastmath_kernel

_SPLAT_VARIANCE = 1 / 6
# Single precision throughout, which doubles the width of a vector.
_MIN_MASS = np.float32(1e-24)
_OUTSIDE_MASS_RATIO, _MIN_MASS_RATIO, _DAMPING = np.float32(0.43), np.float32(0.02), np.float32(0.01)
_ZERO = np.float32(0)


def compute_displacement_field(planes: Floats, sigma: float) -> Floats:
    """The displacement (2, h, w) at each pixel, from `planes` (3, h, w) of mass and its two moments."""
    half_variance = np.float32((sigma**2 + _SPLAT_VARIANCE) / 2)
    mass, displacements = blur_plane(planes[0], sigma), np.empty_like(planes[1:])
    _compute_component(mass, blur_plane(planes[1], sigma), half_variance, 1, 0, displacements[0])
    _compute_component(mass, blur_plane(planes[2], sigma), half_variance, 0, 1, displacements[1])
    return displacements


@fastmath_kernel
def _compute_component(
    mass: Floats, moment: Floats, half_variance: np.float32, dr: int, dc: int, displacements: Floats
) -> None:
    """Write the component along the axis (`dr`, `dc`) to `displacements`.

    A local mean is the value at the local centroid, which near a boundary is offset from the pixel by
    variance * slope / mass. The mean is extrapolated linearly from there to the pixel.
    """
    height, width = mass.shape
    # With a margin along the axis, a pixel's neighbors are at 0 and 2 steps from its own index.
    shape = height + 2 * dr, width + 2 * dc
    means, offsets, has_mass = (
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.bool_),
    )
    for r in range(height):
        for c in range(width):
            pixel_mass = mass[r, c]
            if pixel_mass > _MIN_MASS:
                before = mass[r - dr, c - dc] if r >= dr and c >= dc else pixel_mass * _OUTSIDE_MASS_RATIO
                after = (
                    mass[r + dr, c + dc]
                    if r + dr < height and c + dc < width
                    else pixel_mass * _OUTSIDE_MASS_RATIO
                )
                log_ratio = np.log(
                    (after + _MIN_MASS_RATIO * pixel_mass) / (before + _MIN_MASS_RATIO * pixel_mass)
                )
                inner = r + dr, c + dc
                means[inner], offsets[inner], has_mass[inner] = (
                    moment[r, c] / pixel_mass,
                    half_variance * log_ratio,
                    True,
                )
    for r in range(height):
        for c in range(width):
            current, following = (r + dr, np.uint64(c + dc)), (r + 2 * dr, np.uint64(c + 2 * dc))
            has_previous, has_next = np.float32(has_mass[r, c]), np.float32(has_mass[following])
            separation = has_previous * (1 + offsets[current] - offsets[r, c]) + has_next * (
                1 + offsets[following] - offsets[current]
            )
            change = has_previous * (means[current] - means[r, c]) + has_next * (
                means[following] - means[current]
            )
            separation = max(np.float32(separation), _ZERO)
            displacements[r, c] = means[current] - offsets[current] * change * separation / (
                separation * separation + _DAMPING
            )
