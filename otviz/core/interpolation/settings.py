"""Parameters of the interpolation. Frames and barycenters have separate values."""

from typing import NamedTuple


class InterpolationSettings(NamedTuple):
    """Lengths are in pixels."""

    max_coarse_canvas_pixels: int  # Up to this size, or the next, the exact plan is splatted unsmoothed.
    max_coarse_support_size: int
    max_subdivision: int  # Per axis, for the pixels of a shape that grows.
    regularization: float  # An arc's weight is exp(-slack / this), which spreads mass with this variance.
    max_slack: int
    sinkhorn_iterations: int
    displacement_sigma: float
    max_subpixel_count: int  # Of a texture.
    local_mass_sigma: float
    max_sharpening: float  # The largest ratio to the splatted mass. More leaves discontinuities jagged.
    fallback_weight: float  # Of the splatted mass, which remains where an input's texture is empty.


# Tuned for appearance.
FRAME_SETTINGS = InterpolationSettings(
    max_coarse_canvas_pixels=20 * 20,
    max_coarse_support_size=64,
    max_subdivision=8,
    regularization=0.7,
    max_slack=3,
    sinkhorn_iterations=40,
    displacement_sigma=1.0,
    max_subpixel_count=640 * 640,
    local_mass_sigma=2.0,
    max_sharpening=1.7,
    fallback_weight=1e-3,
)

# A change here changes the numerical results of `barycenter`, so these values do not follow those above.
BARYCENTER_SETTINGS = InterpolationSettings(
    max_coarse_canvas_pixels=20 * 20,
    max_coarse_support_size=64,
    max_subdivision=8,
    regularization=0.7,
    max_slack=3,
    sinkhorn_iterations=40,
    displacement_sigma=1.0,
    max_subpixel_count=640 * 640,
    local_mass_sigma=2.0,
    max_sharpening=1.7,
    fallback_weight=1e-3,
)
