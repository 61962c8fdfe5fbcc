"""A histogram shifted along another, and the parts of figure data that the score lessons share."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Line
from otviz.core.learning.landscapes import Comparison, compare_histograms, compute_shifted_w1, shift_histogram
from otviz.render.histogram import Histogram
from otviz.ui.features.lessons.units import Units, estimate_round_off

MAX_BIN_COUNT = 50
_MIN_BIN_COUNT = 10

FigureData = dict[str, Any]
"""A component's payload. It has the values for every position, so a drag needs no server."""


@dataclass(frozen=True)
class ShiftSeries:
    """`movable_masses` on the bins of `fixed`, starting at each bin index of `first_bins` in turn."""

    fixed: Histogram
    movable_masses: Floats
    first_bins: range
    default_index: int
    """The index into `first_bins` of zero shift."""
    unbinned: tuple[Line, Line] | None = None
    """The data that `fixed` and `movable_masses` were binned from. It gives W1 and `gaps`."""

    @cached_property
    def scores(self) -> Comparison:
        bin_count = len(self.fixed.masses)
        shifted = (shift_histogram(self.movable_masses, first, bin_count) for first in self.first_bins)
        scores = compare_histograms(self.fixed.masses, shifted, self.fixed.width)
        if self.unbinned is None:
            return scores
        return scores._replace(w1=self._drop_round_off(compute_shifted_w1(*self.unbinned, self._shifts)))

    @property
    def gaps(self) -> Floats:
        """The movable mean minus the fixed mean at each shift, from the same data as W1, which bounds it."""
        if self.unbinned is None:
            return self.binned_gaps
        origin = self.fixed.edges[0]
        fixed_mean, movable_mean = ((line.points - origin) @ line.weights for line in self.unbinned)
        return self._drop_round_off(movable_mean - fixed_mean + self._shifts)

    @property
    def binned_gaps(self) -> Floats:
        """The difference of the histograms' means at each shift. Decks and links store a shift as this."""
        offset = _compute_mean_bin(self.movable_masses) - _compute_mean_bin(self.fixed.masses)
        gaps: Floats = (np.array(self.first_bins) + offset).round(4) * self.fixed.width + 0.0
        return gaps

    @property
    def _shifts(self) -> Floats:
        shifts: Floats = (np.arange(len(self.first_bins)) - self.default_index) * self.fixed.width
        return shifts

    def _drop_round_off(self, lengths: Floats) -> Floats:
        tolerance = max(1e-11 * self.fixed.width, estimate_round_off(self.fixed.edges))
        return np.where(np.abs(lengths) > tolerance, lengths, 0.0)

    def create_histograms_data(self, labels: tuple[str, str], units: Units) -> FigureData:
        shapes = [self.movable_masses]
        return create_histograms_data(self.fixed, shapes, self.first_bins[0], labels, "bars", units)


def create_centered_shifts(edges: Floats, shapes: tuple[Floats, Floats], shifts: range) -> ShiftSeries:
    """Center two `shapes` of odd length on zero, and shift the second by each of `shifts`, in bins."""
    (p, q), zero_bin = (shape / shape.sum() for shape in shapes), int(np.searchsorted(edges, 0)) - 1
    first_bin = zero_bin - len(q) // 2
    fixed = Histogram(edges, shift_histogram(p, zero_bin - len(p) // 2, len(edges) - 1))
    return ShiftSeries(fixed, q, range(first_bin + shifts.start, first_bin + shifts.stop), shifts.index(0))


def create_pair_shifts(p: Histogram, q: Histogram, unbinned: tuple[Line, Line] | None = None) -> ShiftSeries:
    """Shift `q` along `p`, on their shared bins plus enough to align their means and to separate them."""
    (p_first, p_last), (q_first, q_last) = (np.flatnonzero(side.masses)[[0, -1]].tolist() for side in (p, q))
    movable_masses, margin = q.masses[q_first : q_last + 1], 2 + len(p.masses) // 8
    aligned_first = round(_compute_mean_bin(p.masses) - _compute_mean_bin(movable_masses))
    min_first = min(p_first, q_first, aligned_first) - margin
    max_first = max(p_last + 1, q_first) + 2 * margin
    bin_count = max_first + len(movable_masses) - min_first
    edges = p.edges[0] + p.width * (min_first + np.arange(bin_count + 1))
    fixed = Histogram(edges, shift_histogram(p.masses, -min_first, bin_count))
    return ShiftSeries(fixed, movable_masses, range(max_first - min_first + 1), q_first - min_first, unbinned)


def create_unit_histogram(heights: list[int]) -> Histogram:
    """A histogram with `heights` on bins centered on 0, 1, 2, ..."""
    return Histogram(np.arange(len(heights) + 1) - 0.5, np.array(heights, dtype=float))


def pad_histogram(bins: Histogram) -> Histogram:
    """`bins` with empty bins on both sides, if there are too few to drag across."""
    padding = max(0, _MIN_BIN_COUNT - len(bins.masses)) // 2
    bin_count = len(bins.masses) + 2 * padding
    edges = bins.edges[0] + bins.width * (np.arange(bin_count + 1) - padding)
    return Histogram(edges, shift_histogram(bins.masses, padding, bin_count))


def create_histograms_data(
    fixed: Histogram,
    movable_shapes: list[Floats],
    first_bin: int,
    labels: tuple[str, str],
    style: Literal["bars", "curve", "marker"],
    units: Units,
) -> FigureData:
    """The argument of `drawHistograms`. At index n, one of `movable_shapes` starts on bin `first_bin` + n."""
    drawn_masses = (fixed.masses, *(movable_shapes if style != "marker" else ()))
    return {
        "axis": units.create_axis(fixed.edges),
        "binCount": len(fixed.masses),
        "maxValue": float(max(masses.max() for masses in drawn_masses)),
        "fixedMasses": fixed.masses,
        "movableShapes": [shape.astype(np.float32) for shape in movable_shapes],
        "firstBin": first_bin,
        "meanOffset": first_bin + _compute_mean_bin(movable_shapes[0]) + 0.5,
        "fixedLabel": labels[0],
        "movableLabel": labels[1],
        "style": style,
    }


def create_score_data(name: str, unit: str, values: Floats, max_value: float | None = None) -> FigureData:
    """A named curve. `values` has shape (n,) or (shape_count, n). The axis ends at `max_value`, rounded."""
    max_value = max_value or float(values[np.isfinite(values)].max(initial=0)) or 1.0
    step = 10.0 ** np.floor(np.log10(max_value)) / 2
    return {
        "name": name,
        "unit": unit,
        "values": values if values.ndim == 1 else list(values),
        "maxValue": float(np.ceil(max_value / step - 1e-9) * step),
    }


def create_bar_editor_data(bars: Histogram, max_height: int | None, units: Units) -> FigureData:
    """The argument of `showBars`: editable up to `max_height`, or read-only if that is None."""
    return {
        "heights": bars.masses.tolist(),
        "maxValue": max_height or float(bars.masses.max()),
        "axis": units.create_axis(bars.edges),
        "isEditable": max_height is not None,
    }


def sample_bin_counts(masses: Floats, sample_count: int) -> Floats:
    """How many of `sample_count` samples from `masses` fall in each bin. The seed is fixed."""
    return np.random.default_rng(3).multinomial(sample_count, masses / masses.sum()).astype(float)


def _compute_mean_bin(masses: Floats) -> float:
    return float(np.average(np.arange(len(masses)), weights=masses))
