"""The payload that the image editor draws beneath a drawing."""

from typing import Any

import numpy as np

from otviz import Grid
from otviz.render.animation.grid_animation import has_color_content
from otviz.render.payload import encode_image
from otviz.ui.inputs.layers import get_brush_color


def create_backdrop(grid: Grid) -> dict[str, Any]:
    """The editor draws `image` as it is, or else `mass`, tinted.

    `mass` is 0 exactly where there is nothing to erase. `box` is left, top, width and height, as
    fractions of the editor.
    """
    backdrop: dict[str, Any] = {
        "box": [length / max(grid.shape) for length in (*grid.origin, *grid.shape[::-1])]
    }
    if not (grid.picture and has_color_content(grid)):
        return backdrop | {"mass": encode_image(np.ceil(255 * grid.grid / grid.grid.max()) / 255)}
    background = np.array(grid.picture.background, float)
    is_erasable = (grid.grid > 0) | (np.abs(grid.picture.colors - background) > 1 / 255).any(axis=2)
    return backdrop | {
        "image": encode_image(grid.picture.colors, lossless=False),
        "mass": encode_image(is_erasable / 2),  # A mask compresses far better than intensities.
        "background": list(255 * background),
        "foreground": list(255 * get_brush_color(background)),
    }
