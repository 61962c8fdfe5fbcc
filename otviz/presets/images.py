"""Image presets at any resolution: shapes, color images and photographs."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from otviz.core.distributions import Grid, GridColors, from_grid
from otviz.core.grid_alignment import resample_array
from otviz.presets import color_images
from otviz.presets.photographs import PHOTOGRAPHS, create_photograph
from otviz.presets.radar import RADAR_FRAMES, create_radar_frame

_CANVAS_SIZE = 1024

Array = NDArray[Any]


def create_shape_grid(intensity: Array, *, on_white: bool = False) -> Grid:
    """Return the (h, w) `intensity` in 0..1 as a grid, colored light on black or dark on white."""
    colors = np.repeat(intensity[..., None], 3, axis=2).astype(np.float32)
    if on_white:
        return from_grid(intensity, picture=GridColors(1 - colors, (1.0, 1.0, 1.0), "dark"))
    return from_grid(intensity, picture=GridColors(colors, (0.0, 0.0, 0.0), "light"))


def _rasterize_path(x: Array, y: Array, stroke_width: float | None = None) -> Array:
    """Stroke the path (`x`, `y`) in the unit square, or fill it if `stroke_width` is None."""
    image = Image.new("L", (_CANVAS_SIZE, _CANVAS_SIZE))
    draw = ImageDraw.Draw(image)
    path = [(float(column), float(row)) for column, row in np.column_stack([x, y]) * _CANVAS_SIZE]
    if stroke_width is None:
        draw.polygon(path, fill=255)
    else:
        for point in path:
            draw.circle(point, stroke_width * _CANVAS_SIZE / 2, fill=255)
    return np.asarray(image, np.float32) / 255


_T = np.linspace(0, 1, 600)
_ANGLES = 2 * np.pi * _T


def _draw_letter_j() -> Array:
    arc_angles = np.pi * 0.94 * _T
    x = np.concatenate([0.46 + 0.16 * _T, np.full_like(_T, 0.62), 0.46 + 0.16 * np.cos(arc_angles)])
    y = np.concatenate([np.full_like(_T, 0.19), 0.19 + 0.46 * _T, 0.65 + 0.16 * np.sin(arc_angles)])
    return _rasterize_path(x, y, stroke_width=0.135)


def _draw_star() -> Array:
    angles = np.arange(10) * np.pi / 5
    radii = np.tile((0.42, 0.17), 5)
    return _rasterize_path(0.5 + radii * np.sin(angles), 0.54 - radii * np.cos(angles))


def _draw_heart() -> Array:
    height = np.cos(np.outer(_ANGLES, (1, 2, 3, 4))) @ (13, -5, -2, -1)
    return _rasterize_path(0.5 + 0.37 * np.sin(_ANGLES) ** 3, 0.45 - height * 0.023)


def _draw_disc(x: float, y: float, radius: float) -> Array:
    return _rasterize_path(x + radius * np.cos(_ANGLES), y + radius * np.sin(_ANGLES))


def _draw_spiral() -> Array:
    t = np.sqrt(np.linspace(0.002, 1, 2000))
    radii, angles = 0.41 * t, 4.9 * np.pi * t
    return _rasterize_path(0.5 + radii * np.cos(angles), 0.46 + radii * np.sin(angles), stroke_width=0.07)


SHAPES: dict[str, Callable[[], Array]] = {
    "J": _draw_letter_j,
    "V": lambda: _rasterize_path(0.22 + 0.56 * _T, 0.81 - 1.24 * np.abs(_T - 0.5), stroke_width=0.135),
    "Disc": lambda: _draw_disc(0.32, 0.34, 0.2),
    "Ring": lambda: _draw_disc(0.5, 0.5, 0.4) - _draw_disc(0.5, 0.5, 0.29),
    "Star": _draw_star,
    "Heart": _draw_heart,
    "Spiral": _draw_spiral,
    "Three discs": lambda: (
        _draw_disc(0.5, 0.24, 0.14) + _draw_disc(0.23, 0.73, 0.14) + _draw_disc(0.77, 0.73, 0.14)
    ),
}
COLOR_IMAGES = {"Sunset": color_images.render_sunset, "Planet": color_images.render_planet}
IMAGES = (*SHAPES, *COLOR_IMAGES)
EXTRA_IMAGES = (*PHOTOGRAPHS, *RADAR_FRAMES)
"""Only pages with room for them offer these."""


@cache
def _get_shape_mask(name: str) -> Array:
    return SHAPES[name]() > 0


def create_preset_image(name: str, size: int, *, on_white: bool = False) -> Grid:
    """The preset `name` on a square of `size` pixels. `on_white` chooses the background of a shape."""
    if name in SHAPES:
        intensity = resample_array(_get_shape_mask(name).astype(np.float32), (size, size))
        return create_shape_grid(np.clip(intensity, 0, 1), on_white=on_white)
    if name in RADAR_FRAMES:
        return create_radar_frame(RADAR_FRAMES[name], size)
    if name in PHOTOGRAPHS:
        original = create_photograph(name) / np.float32(255)
    else:
        y, x = (np.mgrid[: 2 * size, : 2 * size] + 0.5) / (2 * size)
        original = COLOR_IMAGES[name](x, y)
    colors = np.clip(resample_array(original, (size, size)), 0, 1).astype(np.float32)
    return from_grid(colors @ (0.299, 0.587, 0.114), picture=GridColors(colors, (0.0, 0.0, 0.0), "light"))


def read_preset_thumbnail(name: str) -> bytes:
    """A PNG mask of a shape, or else a JPEG. Drawing them all would delay the first page."""
    file_name = f"{name.lower().replace(' ', '-')}.{'png' if name in SHAPES else 'jpg'}"
    return (Path(__file__).parent / "thumbnails" / file_name).read_bytes()
