"""Radar frames in which one rain cell drifts while a distant one grows."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Grid, GridColors, from_grid
from otviz.core.grid_alignment import resample_array

RADAR_FRAMES = {"Radar, before": 0, "Radar, after": 1}
"""The presets, and their times."""
RADAR_UNIT = "km"
MAX_DISTANCE_KM = 10.0
"""Far above the drift, and below the gap between the cells."""
DRIFT_KM = 1.0
"""To the east, in one unit of time."""
_SIDE_KM, _SIDE_PIXELS = 32.0, 512


def create_radar_frame(time: float, size: int) -> Grid:
    """The rain at `time`, from 0 to about 10, on a square of `size` pixels. Lengths are in kilometers."""
    y, x = (np.indices((_SIDE_PIXELS, _SIDE_PIXELS)) + 0.5) * _SIDE_KM / _SIDE_PIXELS
    drifting = _create_cell(x - 6 - DRIFT_KM * time, y - 25, 4.5)
    growing = (0.45 + 0.55 * time**0.5) * _create_cell(x - 25, y - 7, 5)
    rain = resample_array(drifting + growing, (size, size)).clip(0)
    picture = GridColors(np.repeat(rain[..., None] / rain.max(), 3, axis=2), (0.0, 0.0, 0.0), "light")
    shape = (_SIDE_PIXELS, _SIDE_PIXELS)
    grid = from_grid(rain, picture=picture, file_shape=shape, pixel_size=_SIDE_KM / _SIDE_PIXELS)
    return grid.replace_unchecked(total_mass=float(rain.mean()) * _SIDE_KM**2)


def _create_cell(x: Floats, y: Floats, radius: float) -> Floats:
    angles = np.arctan2(y, x)
    outline = radius * (1 + 0.12 * np.sin(3 * angles + radius) + 0.06 * np.cos(5 * angles))
    return np.asarray((1 - (np.hypot(x, y) / outline) ** 2).clip(0) ** 1.5)
