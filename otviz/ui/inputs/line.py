"""1D inputs.

`bars.py` describes a drawing. With `"dates": true`, its range is in days since 1970, and `"unit"` is the
unit of an upload that it has replaced.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np

from otviz import InputError, from_histogram
from otviz.core.arrays import Floats
from otviz.core.distributions import Line
from otviz.io.reading import DEFAULT_UNIT
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.lines import CURVE_BAR_COUNT, LINES, RANGE_LENGTH
from otviz.render import thumbnails
from otviz.render.axes import create_axis
from otviz.render.histogram import Histogram, compute_histogram
from otviz.ui.inputs import Input, LoadedInput, get_preset_name, load_input, remove_drawing
from otviz.ui.inputs.bars import Bars, parse_bars
from otviz.ui.inputs.schema import check_stored_form
from otviz.ui.inputs.table_kind import TableKind

_PEAK_HEIGHT = 0.9


@dataclass(frozen=True)
class LineInput(TableKind):
    """Presets and the empty editor span `low` to `high`, in days since 1970 if `dates` is set."""

    low: float = 0.0
    high: float = RANGE_LENGTH
    dates: bool = False
    name: ClassVar[str] = "line"
    column_count: ClassVar[int] = 1

    def get_thumbnails(self) -> dict[str, thumbnails.Thumbnail]:
        return _create_thumbnails()

    def build_distribution(self, value: Input) -> LoadedInput[Line] | None:
        if "upload" in value and "drawing" not in value:
            return self._read_table(value["upload"], Line)
        drawing = self._convert_to_drawing(value)
        bars = parse_bars(drawing)
        if samples := _load_samples(value):
            return _draw_on_samples(samples, bars)
        positions, masses = bars.get_point_masses()
        if not masses.any():
            return None
        line = from_histogram(masses, positions)
        if drawing.get("dates"):
            return LoadedInput(line, "days", dated=(True,))
        return LoadedInput(line, drawing.get("unit", DEFAULT_UNIT))

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        """`bars` is the stored form, and `heights` the outline as bars of one width."""
        drawing = self._convert_to_drawing(value)
        bars = parse_bars(drawing)
        cell_masses: Floats = np.zeros(bars.cells.shape)
        if samples := _load_samples(value):
            cell_masses = _get_cell_weights(samples, bars) * _get_sample_scale(samples, bars)
        outline = np.where(np.isnan(bars.cells), cell_masses.sum(axis=1, keepdims=True), bars.cells)
        return {
            "bars": drawing["heights"],
            "sampleMasses": cell_masses,
            "heights": (outline.ravel() if bars.is_split.any() else outline[:, 0]).tolist(),
            "range": [bars.low, bars.high],
            "dates": bool(drawing.get("dates")),
            "axis": create_axis(bars.low, bars.high, dates=bool(drawing.get("dates"))),
            "curveBarCount": CURVE_BAR_COUNT,
        }

    def apply_edit(self, value: Input, drawing: Any) -> Input:
        """The upload is retained for as long as any of its samples are."""
        previous, bars = self._convert_to_drawing(value), parse_bars(drawing)
        drawing = drawing | {name: previous[name] for name in ("dates", "unit") if previous.get(name)}
        if samples := _load_samples(value):
            retained_weight = _get_retained_weight(samples, bars)
            if retained_weight > 0:
                sample_mass = retained_weight * _get_sample_scale(samples, parse_bars(previous))
                return value | {"drawing": drawing | {"sample_mass": sample_mass}}
            drawing |= {"unit": samples.unit}
        return {"drawing": drawing}

    def adapt_to(self, other: Input) -> "LineInput":
        try:
            drawing = self._convert_to_drawing(other)
            bars = parse_bars(drawing)
        except InputError:
            return self
        return LineInput(bars.low, bars.high, bool(drawing.get("dates")))

    def _convert_to_drawing(self, value: Input) -> Any:
        """The drawing that represents `value` unchanged, with heights in 0..1."""
        check_stored_form(self.name, value)
        if "drawing" in value:
            return value["drawing"]
        if samples := _load_samples(value):
            edges, weights = _compute_sample_histogram(samples.key, samples.distribution)
            return {
                "heights": [None] * len(weights),
                "range": edges[[0, -1]].tolist(),
                "sample_mass": _PEAK_HEIGHT / float(weights.max()),
                "dates": bool(samples.dated),
            }
        heights = [0.0] * CURVE_BAR_COUNT
        if "preset" in value:
            preset = LINES[get_preset_name(value, LINES)]
            heights = (_PEAK_HEIGHT * preset / preset.max()).round(12).tolist()
        return {"heights": heights, "range": [self.low, self.high], "dates": self.dates}


def _load_samples(value: Input) -> LoadedInput[Line] | None:
    return load_input(LineInput(), remove_drawing(value)) if "upload" in value else None


def _draw_on_samples(samples: LoadedInput[Line], bars: Bars) -> LoadedInput[Line] | None:
    """The retained samples in their order, followed by the drawn masses."""
    line = samples.distribution
    is_retained = bars.get_retained_mask(line.points)
    positions, masses = bars.get_point_masses()
    scale = _get_sample_scale(samples, bars)
    weights = np.concatenate([scale * line.weights[is_retained], masses[masses > 0]])
    if not weights.any():
        return None
    points = np.concatenate([line.points[is_retained], positions[masses > 0]])
    row_numbers = samples.row_numbers
    if row_numbers is not None:
        row_numbers = np.pad(row_numbers[is_retained], (0, int(np.count_nonzero(masses))))
    return replace(samples, distribution=from_histogram(weights, points), row_numbers=row_numbers)


def _get_sample_scale(samples: LoadedInput[Line], bars: Bars) -> float:
    """The factor from a sample's weight to the mass unit of the bars."""
    retained_weight = _get_retained_weight(samples, bars)
    return bars.sample_mass / retained_weight if retained_weight else 0.0


def _get_retained_weight(samples: LoadedInput[Line], bars: Bars) -> float:
    return float(_get_cell_weights(samples, bars)[np.isnan(bars.cells)].sum())


def _get_cell_weights(samples: LoadedInput[Line], bars: Bars) -> Floats:
    return _bin_samples(
        f"{samples.key} {bars.low} {bars.high} {bars.cells.shape}", samples.distribution, bars
    )


@memoize(CacheBudget.EDITOR_CELL_WEIGHTS)
def _bin_samples(_key: str, line: Line, bars: Bars) -> Floats:
    weights = np.bincount(bars.get_cell_indices(line.points), line.weights, bars.cells.size)
    return weights.astype(float).reshape(bars.cells.shape)


@memoize(CacheBudget.EDITOR_HISTOGRAMS)
def _compute_sample_histogram(_key: str, samples: Line) -> Histogram:
    return compute_histogram(samples)


@cache
def _create_thumbnails() -> dict[str, thumbnails.Thumbnail]:
    return {
        name: thumbnails.create_line_thumbnail(
            from_histogram(heights, (np.arange(len(heights)) + 0.5) * RANGE_LENGTH / len(heights))
        )
        for name, heights in LINES.items()
    }
