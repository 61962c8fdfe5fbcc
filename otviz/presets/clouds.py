"""Point-cloud presets: rows (x, y, weight) within the square from 0 to `RANGE_LENGTH`."""

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats

RANGE_LENGTH = 10.0
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def _stack_columns(x: ArrayLike, y: ArrayLike, weights: ArrayLike = 1.0) -> Floats:
    return np.column_stack(np.broadcast_arrays(x, y, weights)).astype(float)


def _convert_from_polar(x: float, y: float, radii: ArrayLike, angles: ArrayLike) -> Floats:
    return _stack_columns(x + np.cos(angles) * radii, y + np.sin(angles) * radii)


def _create_disc(x: float, y: float, radius: float, count: int) -> Floats:
    indices = np.arange(count) + 0.5
    return _convert_from_polar(x, y, radius * np.sqrt(indices / count), indices * _GOLDEN_ANGLE)


def _compute_midpoints(count: int, stop: float = 1.0) -> Floats:
    return (np.arange(count) + 0.5) / count * stop


def _compute_jitter(count: int) -> Floats:
    """Return a low-discrepancy sequence in -1..1, which unlike a random one is the same in every NumPy."""
    values: Floats = 2 * (np.arange(count) * 0.618034 % 1) - 1
    return values


CLOUDS: dict[str, Floats] = {
    "Blob": _create_disc(3.0, 3.2, 1.7, 90),
    "Ring": _convert_from_polar(5.9, 5.8, 3.2, _compute_midpoints(60, 2 * np.pi)),
    "Lattice": _stack_columns(*(np.mgrid[:9, :9].reshape(2, -1) * 0.9 + 1.4)),
    "Spiral": _convert_from_polar(
        5, 5, 4.3 * np.sqrt(_compute_midpoints(120)), 5 * np.pi * np.sqrt(_compute_midpoints(120))
    ),
    "Moons": np.vstack(
        [
            _convert_from_polar(3.7, 4.6, 2.7 + 0.35 * _compute_jitter(70), _compute_midpoints(70, np.pi)),
            _convert_from_polar(6.3, 5.4, 2.7 + 0.35 * _compute_jitter(70), _compute_midpoints(70, -np.pi)),
        ]
    ),
    "Three clusters": np.vstack(
        [_create_disc(2.3, 7.5, 1.3, 45), _create_disc(7.8, 7, 1, 30), _create_disc(5.5, 2, 0.8, 15)]
    ),
    "Five depots": _stack_columns([2, 8, 5, 2.2, 8], [8, 7.6, 5, 2, 2.4], [1, 3, 8, 2, 5]),
    "Wave": _stack_columns(
        0.7 + _compute_midpoints(80, 8.6), 5 + 3 * np.sin(_compute_midpoints(80, 3 * np.pi))
    ),
}
