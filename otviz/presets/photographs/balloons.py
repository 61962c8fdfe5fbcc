"""Hot-air balloons over misty hills."""

import numpy as np

from otviz.presets.photographs.shading import (
    Array,
    Color,
    X,
    Y,
    composite_over,
    compute_coverage,
    create_noise,
    draw_clouds,
    interpolate_colors,
    select_window,
)
from otviz.presets.photographs.terrain import draw_ridge

_YELLOW, _ORANGE, _RED, _NAVY = (1.0, 0.8, 0.08), (0.98, 0.5, 0.05), (0.8, 0.13, 0.08), (0.1, 0.16, 0.4)
_GORE_COUNT = 10
"""On the visible half of a balloon."""


def render_balloons(generator: np.random.Generator) -> Array:
    image = interpolate_colors(
        Y / 0.78, (0.09, 0.3, 0.68), (0.25, 0.52, 0.84), (0.6, 0.77, 0.9), (1.0, 0.88, 0.66)
    )
    draw_clouds(image, create_noise(generator, (8, 3), 7, 0.55) - 0.7 + Y, (1, 0.98, 0.93), (0.6, 0.66, 0.8))
    for height, color in (
        (0.73, (0.47, 0.58, 0.66)),
        (0.79, (0.27, 0.42, 0.4)),
        (0.86, (0.16, 0.33, 0.15)),
        (0.94, (0.07, 0.18, 0.05)),
    ):
        draw_ridge(image, generator, height, color, (0.62 * (1.9 - height), 0.72, 1.9 * (1.15 - height)))
    _draw_balloon(image, 0.42, 0.64, 0.034, (_ORANGE, _YELLOW))
    _draw_balloon(image, 0.33, 0.13, 0.06, (_YELLOW, _NAVY))
    _draw_balloon(image, 0.18, 0.45, 0.115, (_YELLOW, _ORANGE, _YELLOW, _RED))
    _draw_balloon(image, 0.69, 0.3, 0.225, (_YELLOW, _YELLOW, _ORANGE, _RED, _NAVY, _ORANGE, _YELLOW))
    return image


def _draw_balloon(image: Array, x: float, y: float, radius: float, panel_colors: tuple[Color, ...]) -> None:
    """(`x`, `y`) is the center of the envelope's spherical top."""
    window = select_window(x, y + 0.4 * radius, 1.45 * radius)
    u, v = (X[window] - x) / radius, (Y[window] - y) / radius
    for rope_offset in (-1, -0.35, 0.35, 1):
        distances = np.abs(u - rope_offset * (0.17 - 0.42 * (v - 1.38)))
        alpha = compute_coverage(radius * (0.002 - distances)) * (np.abs(v - 1.5) < 0.13)
        composite_over(image[window], (0.12, 0.09, 0.07), alpha)
    basket_alpha = compute_coverage(radius * (0.075 - np.maximum(np.abs(u), np.abs(v - 1.69))))
    composite_over(
        image[window], np.array((0.36, 0.21, 0.09), np.float32) * (1 - 6 * u[..., None]), basket_alpha
    )

    half_widths = np.where(v < 0.6, np.sqrt((1 - v * v).clip(1e-6)), (1.25 - 0.765 * v).clip(1e-3))
    sines = (u / half_widths).clip(-1, 1)
    gores = _GORE_COUNT * (np.arcsin(sines) / np.pi + 0.5)
    rows = 8 * (v + 0.13 * half_widths * np.sqrt(1 - sines**2) + 1)
    color_indices = (rows.astype(int) // 2 + np.abs(gores.astype(int) % 4 - 2)) % len(panel_colors)
    illumination = (
        0.5
        + 0.5 * np.sqrt(1 - sines**2) * half_widths**0.5
        - 0.25 * sines
        - 0.12 * v
        + 0.13 * (np.sin(np.pi * (gores % 1)).clip(0) ** 0.5 - 1)
        - 0.09 * (gores % 1 - 0.5)
        - 0.04 * (rows % 1 < 0.1)
    )[..., None]
    colors = np.array(panel_colors, np.float32)[color_indices] * illumination + 0.9 * (
        illumination - 0.95
    ).clip(0)
    edge_distances = np.minimum(np.where(v < 0.6, 1 - np.hypot(u, v), half_widths - np.abs(u)), 1.4 - v)
    composite_over(image[window], colors, compute_coverage(radius * edge_distances))
