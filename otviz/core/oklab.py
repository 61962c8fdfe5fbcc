"""Oklab, a color space in which Euclidean distance follows perceived difference.

References
----------
Ottosson, "A perceptual color space for image processing", 2020.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats

_LINEAR_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_CONES_TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def convert_to_oklab(colors: NDArray[Any]) -> Floats:
    """Convert sRGB `colors` in 0..1, of shape (..., 3), to (L, a, b)."""
    colors = np.asarray(colors, float)
    linear = np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(linear @ _LINEAR_TO_CONES.T) @ _CONES_TO_OKLAB.T)


def convert_to_srgb(colors: Floats) -> Floats:
    """Convert Oklab `colors` of shape (..., 3) to sRGB, clipped to 0..1."""
    cones = (colors @ np.linalg.inv(_CONES_TO_OKLAB).T) ** 3
    linear = (cones @ np.linalg.inv(_LINEAR_TO_CONES).T).clip(0, 1)
    return np.asarray(np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))
