"""A snowy mountain at dusk, reflected in a lake."""

import numpy as np

from otviz.presets.photographs.shading import (
    SIDE,
    Array,
    X,
    Y,
    composite_over,
    compute_coverage,
    create_noise,
    draw_clouds,
    interpolate_colors,
    select_window,
    smoothstep,
)
from otviz.presets.photographs.terrain import draw_ridge

_SHORE_Y = 0.62


def render_lake(generator: np.random.Generator) -> Array:
    image = interpolate_colors(
        Y / 0.55 + 0.2 * (0.5 - X), (0.13, 0.16, 0.42), (0.42, 0.32, 0.6), (0.93, 0.52, 0.48), (1, 0.82, 0.45)
    )
    draw_clouds(image, create_noise(generator, (12, 3), 7, 0.55) - 0.2, (1, 0.66, 0.48), (0.35, 0.25, 0.48))
    _draw_mountain(image, generator)
    draw_ridge(image, generator, 0.55, (0.16, 0.15, 0.28), (0.55, 0.42, 0.55))
    for x in generator.uniform(0, 1, 170):
        _draw_conifer(image, x, generator.uniform(0.5, 1) * (0.025 + 0.75 * (x - 0.55) ** 2))

    depths = (Y - _SHORE_Y).clip(0)
    ripples = create_noise(generator, (110, 7), 3, 0.6)
    rows = SIDE * (_SHORE_Y - 1.25 * depths + 0.022 * depths * ripples)
    columns = SIDE * (X + 0.012 * depths * ripples)
    reflection = image[rows.astype(int).clip(0, SIDE - 1), columns.astype(int).clip(0, SIDE - 1)]
    composite_over(reflection, (0.04, 0.1, 0.2), 0.15 + depths * (1.1 + 0.1 * ripples))
    composite_over(image, reflection, compute_coverage(Y - _SHORE_Y))
    composite_over(image, (0.75, 0.6, 0.66), 0.3 * np.exp(-(((Y - _SHORE_Y) / 0.007) ** 2)))
    return image


def _draw_mountain(image: Array, generator: np.random.Generator) -> None:
    outline = np.minimum(0.17 + 0.72 * np.abs(X - 0.6), 0.33 + 0.55 * np.abs(X - 0.24))
    depths = Y - outline - 0.012 * create_noise(generator, (1, 12), 6, 0.55)[0]
    relief = -sum(np.abs(create_noise(generator, (4 * k, 7 * k), 4, 0.4)) / k for k in (1, 2, 5))
    slopes = 9 * np.gradient(relief, axis=1) + np.tanh(9 * (0.62 - X)) * 0.45
    snow = smoothstep(
        0.43, 0.37, Y + 0.05 * relief + 0.07 + 0.022 * create_noise(generator, (40, 60), 3, 0.8)
    )
    colors = interpolate_colors(0.5 + 0.5 * slopes, (0.14, 0.14, 0.3), (0.27, 0.2, 0.34), (0.62, 0.33, 0.3))
    snow_colors = interpolate_colors(
        0.5 + 0.6 * slopes, (0.33, 0.36, 0.62), (0.66, 0.52, 0.68), (1, 0.8, 0.66)
    )
    composite_over(colors, snow_colors, snow)
    composite_over(colors, (0.62, 0.44, 0.55), 0.6 * smoothstep(0.35, 0.62, Y))
    composite_over(image, colors, compute_coverage(depths))


def _draw_conifer(image: Array, x: float, height: float) -> None:
    window = select_window(x, _SHORE_Y - height / 2, height / 2)
    fractions = (Y[window] - _SHORE_Y) / height + 1
    half_widths = 0.17 * height * fractions * (0.65 + 0.5 * ((11 * fractions + 90 * x) % 1))
    alpha = compute_coverage(half_widths - np.abs(X[window] - x) - 0.0004)
    composite_over(image[window], (0.03, 0.06, 0.09), 0.92 * alpha)
