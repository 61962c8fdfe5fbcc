"""The examples of the lessons on divergences and on CRPS, as heights of equal bars."""

import numpy as np

from otviz.core.arrays import Floats

SHIFT_EDGES = (np.arange(-29, 91) - 0.5) / 10
SHIFT_OFFSETS = range(-12, 73)
"""In bars. Every bounded shape stays on the axis."""
MAX_BAR_HEIGHT = 20


def _compute_parabola(half_width: int) -> Floats:
    return 1 - (np.arange(-half_width, half_width + 1) / (half_width + 1)) ** 2


def _compute_gaussian(sigma: float) -> Floats:
    """Return enough bars to cover the axis from any position on it."""
    return np.exp(-0.5 * (np.arange(-120, 121) / sigma) ** 2)


SHAPES: dict[str, tuple[Floats, Floats]] = {
    "Narrow and wide": (_compute_parabola(8), _compute_parabola(17)),
    "Twins": (_compute_parabola(8), _compute_parabola(8)),
    "With tails": (_compute_gaussian(4), _compute_gaussian(6)),
}
"""P and Q, each with its center on its middle bar."""

FIT_EDGES = (np.arange(60) - 0.5) / 5
FIT_TARGET_HEIGHTS = np.exp(-0.5 * ((np.arange(59) - 38) / 5.5) ** 2)
TWO_MODES = [1, 7, 12, 7, 1, 1, 7, 12, 7, 1]
ONE_MODE = [3, 12, 20, 12, 3, 1, 1, 1, 1, 1]
SHARP_FORECAST = np.array([1.0] * 5 + [80] + [1] * 15)
SKEWED_HEIGHTS = [1, 3, 9, 17, 20, 14, 7, 4, 3, 3, 3, 4, 7, 11, 13, 11, 7, 3, 1, 1]
