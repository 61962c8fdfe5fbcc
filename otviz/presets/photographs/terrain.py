"""Mountain ranges that recede into haze."""

import numpy as np

from otviz.presets.photographs.shading import (
    Array,
    Color,
    Y,
    composite_over,
    compute_coverage,
    create_noise,
)


def draw_ridge(
    image: Array, generator: np.random.Generator, height: float, color: Color, haze: Color
) -> None:
    """Draw forested hills whose outline is near y = `height`, with mist at their foot."""
    depths = Y - height - 0.022 * create_noise(generator, (1, 4), 7, 0.52)[0]
    colors = np.array(color, np.float32) * (1 + 0.07 * create_noise(generator, (24, 16), 5, 0.8))[..., None]
    composite_over(colors, haze, (2.6 * depths).clip(0, 0.4))
    composite_over(image, colors, compute_coverage(depths))
