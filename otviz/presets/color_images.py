"""Color images as functions of position in the unit square, with y pointing down."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def _interpolate_colors(positions: Array, *stops: tuple[float, float, float]) -> Array:
    stop_positions = np.linspace(0, 1, len(stops))
    return np.dstack([np.interp(positions, stop_positions, channel) for channel in zip(*stops, strict=True)])


def _composite_over(background: Array, color: ArrayLike, alpha: Array) -> Array:
    blended: Array = background + (np.asarray(color) - background) * alpha[..., None]
    return blended


def render_sunset(x: Array, y: Array) -> Array:
    image = _interpolate_colors(
        y / 0.72, (0.07, 0.06, 0.22), (0.33, 0.12, 0.38), (0.8, 0.25, 0.3), (1, 0.6, 0.22)
    )
    sun_distance = np.hypot(x - 0.33, y - 0.52)
    image = _composite_over(image, (1, 0.72, 0.35), 0.7 * np.exp(-((sun_distance / 0.24) ** 2)))
    image = _composite_over(image, (1, 0.96, 0.76), sun_distance < 0.125)
    for height, phase, color in (
        (0.63, 0.4, (0.46, 0.16, 0.3)),
        (0.73, 2.6, (0.25, 0.1, 0.26)),
        (0.85, 4.9, (0.1, 0.06, 0.17)),
    ):
        ridge = height + 0.04 * np.sin(6 * x + phase) + 0.014 * np.sin(17 * x + 2 * phase)
        image = _composite_over(image, color, y > ridge)
    return image


def render_planet(x: Array, y: Array) -> Array:
    image = _interpolate_colors((x + y) / 2, (0.02, 0.04, 0.12), (0.05, 0.12, 0.26))
    u = 0.93 * (x - 0.56) - 0.37 * (y - 0.48)
    v = 0.37 * (x - 0.56) + 0.93 * (y - 0.48)
    globe = np.hypot(u, v) < 0.23
    bands = _interpolate_colors(
        0.5 + 0.5 * np.sin(48 * v + np.sin(21 * v)), (0.2, 0.62, 0.85), (0.6, 0.92, 0.9)
    )
    light = np.clip(1.15 - 2 * np.hypot(u + 0.08, v + 0.1), 0.2, 1)
    image = _composite_over(image, bands * light[..., None], globe)
    orbit = np.hypot(u, v / 0.27)
    rings = (orbit > 0.3) & (orbit < 0.42) & (np.abs(orbit - 0.375) > 0.006) & ((v > 0) | ~globe)
    image = _composite_over(image, (0.96, 0.86, 0.62), 0.92 * rings)
    return _composite_over(image, (0.85, 0.88, 0.95), np.hypot(x - 0.17, y - 0.18) < 0.04)
