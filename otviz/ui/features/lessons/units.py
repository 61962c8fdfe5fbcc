"""Units, axes and labels for the numbers in the lessons' figures."""

import math
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line
from otviz.render.axes import Axis, create_axis
from otviz.render.histogram import Histogram

SECONDS_PER_DAY = 86_400
MIN_DAY, MAX_DAY = -719_162, 2_932_897
"""The years 1 to 9999, in days since 1970."""
_CLOCK_STEP_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)


class Units(NamedTuple):
    """How a figure formats its numbers. `length` is the unit of a distance."""

    length: str
    is_date: bool = False
    """Whether positions are days since 1970."""
    is_binned: bool = False
    """Whether the figure's histograms only approximate the data."""

    def qualify_unit(self, unit: str) -> str:
        """The label of `unit` for a value that is computed from the histograms."""
        return ", ".join(filter(None, (unit, "binned"))) if self.is_binned else unit

    def create_axis(self, positions: Floats) -> Axis:
        return create_axis(positions[0], positions[-1], dates=self.is_date)

    def format_position(self, position: float) -> str:
        if not (self.is_date and MIN_DAY <= position <= MAX_DAY):
            return f"{position + 0:.15g}"
        time = np.datetime64(round(position * SECONDS_PER_DAY * 1000), "ms")
        return str(np.datetime_as_string(time, unit="auto")).replace("T", " ")

    def round_position(self, position: float, spacing: float) -> float:
        """`position` with no more digits than distinguish it from one that is `spacing` away."""
        if not self.is_date:
            return round(position, 2 - math.floor(math.log10(spacing))) + 0.0
        tick_rates = (1, 24 * 60, SECONDS_PER_DAY, 1000 * SECONDS_PER_DAY)
        ticks_per_day = next((rate for rate in tick_rates if spacing * rate > 0.99), tick_rates[-1])
        return math.floor(position * ticks_per_day + 0.5) / ticks_per_day

    def round_positions(self, positions: Floats) -> Floats:
        """`round_position` for evenly spaced `positions`."""
        spacing = positions[1] - positions[0]
        return np.array([self.round_position(position, spacing) for position in positions.tolist()])

    def choose_step(self, max_step: float) -> float:
        """The largest round step that is at most `max_step`."""
        seconds = max_step * SECONDS_PER_DAY
        if self.is_date and max_step < 1:
            clock_steps = [step for step in _CLOCK_STEP_SECONDS if step <= seconds]
            return (clock_steps[-1] if clock_steps else _round_step_down(seconds)) / SECONDS_PER_DAY
        return _round_step_down(max_step)


def format_length(length: float) -> str:
    """Four significant digits, with no exponent for a merely large `length`."""
    return f"{length:,.0f}" if 1e3 <= abs(length) < 1e15 else f"{length + 0:.4g}"


def is_approximation(bins: Histogram, line: Line) -> bool:
    """Whether `bins` moves any mass of `line` by more than round-off."""
    positions = line.points[line.weights > 0]
    centers = bins.centers[np.searchsorted(bins.edges[1:-1], positions, side="right")]
    return bool(np.abs(positions - centers).max() > max(1e-9 * bins.width, estimate_round_off(bins.edges)))


def estimate_round_off(positions: Floats) -> float:
    """The largest difference between two of `positions` that floating-point rounding can explain."""
    return 4 * float(np.spacing(np.abs(positions).max()))


def _round_step_down(max_step: float) -> float:
    power = 10.0 ** np.floor(np.log10(max_step))
    return float(power * max(factor for factor in (1, 2, 5) if factor == 1 or factor * power <= max_step))
