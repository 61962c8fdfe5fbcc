"""1D presets: heights of equal bars that span the range from 0 to `RANGE_LENGTH`."""

import numpy as np

from otviz.core.arrays import Floats

RANGE_LENGTH = 10.0
CURVE_BAR_COUNT = 400

_X = (np.arange(CURVE_BAR_COUNT) + 0.5) * RANGE_LENGTH / CURVE_BAR_COUNT


def _compute_gaussian(mean: float, sigma: float) -> Floats:
    return np.exp(-0.5 * ((_X - mean) / sigma) ** 2)


LINES: dict[str, Floats] = {
    "Bell": _compute_gaussian(2.4, 0.7),
    "Two peaks": 0.6 * _compute_gaussian(5.6, 0.55) + _compute_gaussian(8.2, 0.45),
    "Block": ((_X > 6) & (_X < 9)).astype(float),
    "Long tail": _X * np.exp(-_X / 1.1),
    "Three peaks": _compute_gaussian(1.8, 0.35) + _compute_gaussian(5, 0.35) + _compute_gaussian(8.2, 0.35),
    "Left bars": np.array([3.0, 5, 2, 1, 3, 0, 0, 0, 0, 0]),
    "Right bars": np.array([0.0, 0, 0, 0, 0, 2, 3, 4, 5, 0]),
}

PILES = {
    "Example A": {"source": [3, 5, 2, 1, 3], "target": [2, 3, 4, 5, 0]},
    "Example B": {"source": [1, 2, 1, 0, 0, 0], "target": [0, 0, 0, 1, 2, 1]},
}
"""Integer masses at 0, 1, 2, ..."""
