"""Noise, gradients and compositing on the unit square, with y pointing down."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Array = NDArray[Any]
Color = tuple[float, float, float]

SIDE = 640
_CENTERS = ((np.arange(SIDE) + 0.5) / SIDE).astype(np.float32)
X, Y = np.meshgrid(_CENTERS, _CENTERS, copy=False)


def create_noise(
    generator: np.random.Generator, cell_counts: tuple[int, int], octave_count: int, gain: float = 0.5
) -> Array:
    """Fractal value noise of shape (SIDE, SIDE), whose first octave has `cell_counts` rows and columns."""
    noise = np.zeros(cell_counts, np.float32)
    for octave in range(octave_count):
        noise += gain**octave * generator.standard_normal(noise.shape, np.float32)
        size = (SIDE, SIDE) if octave == octave_count - 1 else (2 * noise.shape[1], 2 * noise.shape[0])
        noise = np.array(Image.fromarray(noise).resize(size, Image.Resampling.BICUBIC))
    return noise


def smoothstep(low: float, high: float, values: Array) -> Array:
    fractions = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(fractions * fractions * (3 - 2 * fractions))


def compute_coverage(signed_distances: Array) -> Array:
    """The antialiased mask of the region where `signed_distances` is positive."""
    return np.asarray(np.clip(0.5 + 0.8 * SIDE * signed_distances, 0, 1))


def interpolate_colors(positions: Array, *stops: Color) -> Array:
    """The gradient through `stops`, which are evenly spaced from position 0 to 1."""
    table_positions, stop_positions = np.linspace(0, 1, 1024), np.linspace(0, 1, len(stops))
    table = np.column_stack([np.interp(table_positions, stop_positions, row) for row in np.transpose(stops)])
    return np.asarray(table.astype(np.float32).take((1023 * positions.clip(0, 1)).astype(int), axis=0))


def composite_over(image: Array, color: ArrayLike, alpha: Array) -> None:
    """Blend `color` into `image`, in place."""
    image += (np.asarray(color, np.float32) - image) * alpha[..., None]


def select_window(x: float, y: float, radius: float) -> tuple[slice, slice]:
    """The pixels within `radius` of (`x`, `y`) on both axes."""
    rows, columns = (
        slice(max(0, int((center - radius) * SIDE)), max(0, int((center + radius) * SIDE) + 1))
        for center in (y, x)
    )
    return rows, columns


def draw_clouds(image: Array, density: Array, lit_color: Color, shadow_color: Color) -> None:
    """Draw clouds where `density` is positive, lit from the upper left."""
    illumination = (
        0.75 + 0.8 * (density - np.pad(density, ((7, 0), (4, 0)), "edge")[:SIDE, :SIDE]) - 0.16 * density
    )
    colors = interpolate_colors(illumination, shadow_color, lit_color)
    composite_over(image, colors, 0.95 * smoothstep(0, 1.1, density))
