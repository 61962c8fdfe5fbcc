"""Axis ranges and ticks for the canvas figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from otviz.core.arrays import Floats

Tick = tuple[float, str]
"""A position and its label."""

Axis = dict[str, Any]
"""The range from `low` to `high`, and `ticks` whose positions are fractions of that range."""

_MAX_INTERVAL_COUNT = 6
_DATE_STEPS = (
    *(("s", step) for step in (1, 5, 15)),
    *(("m", step) for step in (1, 5, 15, 30, 60, 180, 360, 720)),
    *(("D", step) for step in (1, 2, 7, 14)),
    *(("M", step) for step in (1, 2, 3, 6)),
    *(("Y", step) for step in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
)
_SECONDS_PER_UNIT = {"s": 1, "m": 60, "D": 86_400, "M": 2_629_746, "Y": 31_556_952}


def create_axis(low: float, high: float, *, dates: bool = False) -> Axis:
    """Return the axis from `low` to `high`. If `dates` is true, both are days since 1970."""
    ticks = (dates and compute_date_ticks(low, high)) or _compute_number_ticks(low, high)
    normalized_ticks = [((value - low) / (high - low), label) for value, label in ticks]
    return {"low": float(low), "high": float(high), "ticks": normalized_ticks}


def compute_date_ticks(low: float, high: float) -> list[Tick]:
    """Return ticks at calendar boundaries between `low` and `high`, all in days since 1970."""
    seconds_per_day = _SECONDS_PER_UNIT["D"]
    seconds = np.array([low, high]) * seconds_per_day
    for unit, step in _DATE_STEPS:
        max_seconds = _MAX_INTERVAL_COUNT * step * _SECONDS_PER_UNIT[unit]
        if (high - low) * seconds_per_day <= max_seconds and max(-low, high) < 3e6:
            limits = seconds.astype("datetime64[s]").astype(f"datetime64[{unit}]")
            counts = np.arange(limits[0].astype(int), limits[1].astype(int) + 1)
            times = counts[(counts + 1970 * (unit == "Y")) % step == 0].astype(limits.dtype)
            days = (times.astype("datetime64[s]").astype(int) / seconds_per_day).tolist()
            labels = [str(time).replace("T", " ") for time in times]
            return [tick for tick in zip(days, labels, strict=True) if low <= tick[0] <= high]
    return []


def _compute_number_ticks(low: float, high: float) -> list[Tick]:
    min_step = (high - low) / _MAX_INTERVAL_COUNT
    power = 10.0 ** np.floor(np.log10(min_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step)
    values = np.arange(np.ceil(low / step - 1e-6), np.floor(high / step + 1e-6) + 1) * step
    return [(value, f"{value + 0:.12g}") for value in values]


def create_axes(bounds: Floats, dated: Sequence[bool] = ()) -> list[Axis]:
    """Return an axis for each row (low, high) of `bounds`. `dated[i]` is true if axis i holds dates."""
    return [
        create_axis(low, high, dates=any(dated[index : index + 1]))
        for index, (low, high) in enumerate(bounds)
    ]


def compute_square_bounds(points: Floats) -> Floats:
    """Compute padded axis limits around `points`.

    Parameters
    ----------
    points : ndarray of shape (n, 2)

    Returns
    -------
    bounds : ndarray of shape (2, 2)
        Rows (low, high) for x and y. Their lengths are equal, unless the extents of `points` differ
        by a factor of 5 or more.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    spans = high - low
    if spans.min() == 0 or spans.max() < 5 * spans.min():
        spans[:] = spans.max() or max(1.0, np.abs(low).max() * 1e-6)
    bounds: Floats = ((low + high) / 2)[:, None] + np.outer(spans, (-0.58, 0.58))
    return bounds
