"""Copies of one shape at random positions and sizes. Their barycenter is one more copy."""

from functools import cache

import numpy as np
from PIL import Image

from otviz.core.distributions import Grid, from_grid
from otviz.presets.images import SHAPES

_RADIUS_RANGE = (0.09, 0.27)
_SUPERSAMPLING = 8


def create_random_shapes(shape: str, count: int, seed: int, size: int) -> list[Grid]:
    """Return `count` grids of `size` pixels a side. A larger `count` extends the list of a smaller one."""
    side, copies = size * _SUPERSAMPLING, []
    for x, y, scale in np.random.default_rng(seed).random((count, 3)):
        width = round(2 * side * float(np.interp(scale, (0, 1), _RADIUS_RANGE)))
        canvas = Image.new("L", (side, side))
        corner = round(x * (side - width)), round(y * (side - width))
        canvas.paste(_create_template(shape).resize((width, width), Image.Resampling.BOX), corner)
        copies.append(from_grid(np.asarray(canvas.reduce(_SUPERSAMPLING))))
    return copies


@cache
def _create_template(shape: str) -> Image.Image:
    """The shape, cropped to the smallest square around it."""
    image = Image.fromarray((SHAPES[shape]() * 255).astype(np.uint8))
    left, top, right, bottom = image.getbbox() or (0, 0, *image.size)
    side = max(right - left, bottom - top)
    return image.crop((left, top, left + side, top + side)).resize((384, 384), Image.Resampling.BOX)
