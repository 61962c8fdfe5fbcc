"""Shapes that can be drawn at any center and size, so that geodesics and barycenters have closed forms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

import otviz
from otviz.core.arrays import Floats

_SUPERSAMPLING = 8

# Whether (x, y) is inside, for shapes of radius 1.
SHAPES: dict[str, Callable[[Floats, Floats], ArrayLike]] = {
    "disc": lambda x, y: x**2 + y**2 <= 1,
    "square": lambda x, y: np.maximum(abs(x), abs(y)) <= 1,
    "ring": lambda x, y: abs(np.hypot(x, y) - 0.85) <= 0.15,
    "letter": lambda x, y: (abs(x) <= 0.7) & (abs(y) <= 1) & ((x < -0.3) | (abs(y) > 0.65) | (abs(y) < 0.17)),
}
MOTIONS = {
    "shift": ((0.3, 0.3, 0.2), (0.683, 0.61, 0.2)),
    "grow": ((0.2, 0.25, 0.08), (0.7, 0.7, 0.22)),
    "shrink": ((0.5, 0.5, 0.42), (0.31, 0.6, 0.1)),
}
_TIMES = [0.01, 0.02, 0.04, 0.1, 0.25, 0.5, 0.75, 0.9, 0.96, 0.98, 0.99]


def rasterize_shape(shape: str, placement: ArrayLike, size: int) -> Floats:
    """Return the (size, size) masses of `shape`, with `placement` (x, y, radius) in the unit square."""
    x, y, radius = np.asarray(placement)
    coordinates = (np.arange(size * _SUPERSAMPLING) + 0.5) / (size * _SUPERSAMPLING)
    inside = np.asarray(SHAPES[shape]((coordinates - x) / radius, (coordinates[:, None] - y) / radius))
    masses: Floats = (
        inside.reshape(size, _SUPERSAMPLING, size, _SUPERSAMPLING).sum(axis=(1, 3)) / inside.sum()
    )
    return masses


def sample_placements(count: int, min_radius: float, max_radius: float, seed: int) -> Floats:
    """Random placements that stay inside the unit square."""
    rng = np.random.default_rng(seed)
    radii = rng.uniform(min_radius, max_radius, count)
    return np.column_stack([rng.uniform(radii, 1 - radii), rng.uniform(radii, 1 - radii), radii])


def compute_total_variation(first: Floats, second: Floats) -> float:
    return float(np.abs(first / first.sum() - second / second.sum()).sum() / 2)


def compute_frame_error(shape: str, motion: str) -> float:
    """The largest total variation of a frame from the closed form, at 128x128."""
    start, end = np.array(MOTIONS[motion])
    geodesic = otviz.geodesic(
        otviz.from_grid(rasterize_shape(shape, start, 128)), otviz.from_grid(rasterize_shape(shape, end, 128))
    )
    expected_frames = (rasterize_shape(shape, (1 - t) * start + t * end, 128) for t in _TIMES)
    return max(map(compute_total_variation, geodesic.frames(_TIMES), expected_frames))
