"""Photograph-like presets, rendered by code so that the project ships nobody else's image."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from otviz.presets.photographs.balloons import render_balloons
from otviz.presets.photographs.lake import render_lake
from otviz.presets.photographs.shading import SIDE
from otviz.presets.photographs.sunflower import render_sunflower

_RENDERERS = {"Sunflower": render_sunflower, "Balloons": render_balloons, "Mountain lake": render_lake}
PHOTOGRAPHS = tuple(_RENDERERS)


@cache
def create_photograph(name: str) -> NDArray[np.uint8]:
    """The preset `name`, as a read-only RGB array of shape (SIDE, SIDE, 3)."""
    generator = np.random.default_rng(7)
    grain = generator.standard_normal((SIDE, SIDE, 1), np.float32)
    colors: NDArray[np.uint8] = (
        np.rint(255 * _RENDERERS[name](generator) + grain).clip(0, 255).astype(np.uint8)
    )
    colors.flags.writeable = False
    return colors
