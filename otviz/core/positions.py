"""Equality of positions up to round-off."""

import numpy as np

from otviz.core.arrays import Floats

_EPSILON = np.finfo(float).eps
_RELATIVE_TOLERANCE = 4 * _EPSILON  # Of a value: the error of a few operations.
_RANGE_TOLERANCE = 1024 * _EPSILON  # Of the range: the error of a cumulative sum, or of cancellation near 0.
_MIN_ISOLATION = 1e6


def snap_positions(points: Floats) -> Floats:
    """`points`, of shape (n,) or (n, d), with coordinates that differ only by round-off made equal."""
    return _snap_values(points) if points.ndim == 1 else np.column_stack([*map(_snap_values, points.T)])


def _snap_values(values: Floats) -> Floats:
    ordered = np.sort(values)
    with np.errstate(over="ignore"):
        gaps = np.diff(ordered)
    range_tolerance = _RANGE_TOLERANCE * ordered[-1] - _RANGE_TOLERANCE * ordered[0]
    tolerance = range_tolerance + _RELATIVE_TOLERANCE * max(-ordered[0], ordered[-1])
    is_close = gaps <= tolerance
    if not gaps[is_close].any():
        return values
    # A run of close values is merged only if it is isolated. Otherwise, as on a logarithmic axis,
    # the data have real detail at that scale.
    starts = np.flatnonzero(np.r_[True, ~is_close])
    ends = np.r_[starts[1:], len(ordered)] - 1
    clearances = np.r_[np.inf, gaps[~is_close], np.inf]
    widths = ordered[ends] - ordered[starts]
    is_isolated = (widths <= tolerance) & (
        _MIN_ISOLATION * widths < np.minimum(clearances[:-1], clearances[1:])
    )
    is_equal = is_close & np.repeat(is_isolated, ends - starts + 1)[:-1]
    is_equal |= gaps <= _RELATIVE_TOLERANCE * np.abs(ordered[1:])
    # Integers that float64 holds exactly, such as timestamps in microseconds, have no round-off.
    is_integer = (ordered == np.rint(ordered)) & (np.abs(ordered) <= 2**53)
    is_equal &= ~(is_integer[:-1] & is_integer[1:])
    representatives = ordered[np.r_[True, ~is_equal]]
    snapped: Floats = representatives[np.searchsorted(representatives, values, side="right") - 1]
    return snapped
