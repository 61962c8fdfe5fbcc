"""The state and the figures of the lesson on CRPS."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from otviz.core.distributions import Line, from_histogram
from otviz.jobs.client import JobClient
from otviz.presets import lessons as examples
from otviz.render.histogram import Histogram, compute_histogram
from otviz.ui.components.figures import Figure
from otviz.ui.features.lessons.crps import figure_data
from otviz.ui.features.lessons.figures import build_section, create_component, create_note
from otviz.ui.features.lessons.scores.figure_data import (
    MAX_BIN_COUNT,
    FigureData,
    create_unit_histogram,
    pad_histogram,
)
from otviz.ui.features.lessons.scores.figures import (
    STYLE_SHEET,
    BarHeights,
    create_score_figure,
    create_sweep_figure,
    get_cached_data,
)
from otviz.ui.features.lessons.units import MAX_DAY, MIN_DAY, Units, format_length, is_approximation
from otviz.ui.inputs import LoadedInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_or_none
from otviz.ui.inputs.redaction import redact_line
from otviz.ui.inputs.schema import Input, LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel
from otviz.ui.state.store import State

MAX_OBSERVED = 1e100

_WEB = Path(__file__).parent / "web"
_FORECAST = create_component(_WEB / "forecast.js", STYLE_SHEET)
_TRAINING = create_component(_WEB / "training.js", STYLE_SHEET)
_EMPTY_FORECAST_NOTE = create_note("Your forecast is empty. Sketch or upload one above.")


class DataSource(StrEnum):
    EXAMPLE = "Example"
    FORECAST = "Your forecast"


class CrpsModel(PageModel):
    forecast: LineInputValue = {
        "drawing": {"heights": [0, 0, 0.54, 0.9, 0.36, 0.18, 0.54, 0, 0, 0], "range": [-2.5, 7.5]}
    }
    observed: Annotated[float, Field(ge=-MAX_OBSERVED, le=MAX_OBSERVED)] | None = None
    """The observed value in section 0, or None while the figure plays."""
    miss: float | None = None
    """The same for section 1."""
    miss_of: DataSource = DataSource.EXAMPLE
    truth: Annotated[BarHeights, Field(min_length=20, max_length=20)] = examples.SKEWED_HEIGHTS
    truth_from: DataSource = DataSource.EXAMPLE

    def get_observed(self, units: Units) -> float | None:
        """`observed`, unless `units` makes it a date outside the calendar."""
        is_valid = not units.is_date or MIN_DAY <= (self.observed or 0) <= MAX_DAY
        return self.observed if is_valid else None


def get_axis_key(forecast_value: Input) -> str:
    """Identifies the axis of a forecast. A stroke keeps the key, and other data or another range does not."""
    content = LineInput().get_editor_content(forecast_value)
    return str([*map(float, content["range"]), content["dates"]])


def get_units(forecast: LoadedInput[Line]) -> Units:
    return Units(forecast.unit, any(forecast.dated))


def _build_forecast(model: CrpsModel) -> list[Figure]:
    """The browser sends the observed value itself and not an index, since the axis follows that value."""
    forecast = load_or_none(LineInput(), model.forecast)
    if forecast is None:
        return [create_note("Sketch a forecast, or pick an example, to score it.")]
    line, units = forecast.distribution, get_units(forecast)
    observed, observation = model.get_observed(units), None
    observed_range = figure_data.choose_observed_range(line, observed)
    data = get_cached_data(
        f"crps {forecast.key} {observed_range}",
        lambda: figure_data.create_forecast_data(line, units, observed_range),
    )
    if observed is not None:
        observation = get_cached_data(
            f"observation {forecast.key} {observed}",
            lambda: figure_data.score_observations(line, units, np.array([observed])),
        )
    data = data | {"observation": observation, "dataId": get_axis_key(model.forecast)}
    return [create_score_figure("observed", _FORECAST, data, moved=lambda value: {"observed": value})]


def _build_misses(model: CrpsModel) -> list[Figure]:
    if model.miss_of is DataSource.EXAMPLE:
        key, line = "example", from_histogram(examples.SHARP_FORECAST)
        bins, units = compute_histogram(line), Units("bins")
    elif forecast := load_or_none(LineInput(), model.forecast):
        key, line, (bins, units) = forecast.key, forecast.distribution, _bin_forecast(forecast)
    else:
        return [_EMPTY_FORECAST_NOTE]
    data = get_cached_data(f"miss {key}", lambda: figure_data.create_miss_data(line, bins, units))
    return [create_sweep_figure("miss", model.miss, data), *_create_bin_notes(bins, units)]


def _build_training(model: CrpsModel) -> list[Figure]:
    max_height = None
    if model.truth_from is DataSource.EXAMPLE:
        key, max_height = str(model.truth), examples.MAX_BAR_HEIGHT
        bins, units = create_unit_histogram(model.truth), Units("bins")
    elif forecast := load_or_none(LineInput(), model.forecast):
        key, (bins, units) = forecast.key, _bin_forecast(forecast)
    else:
        return [_EMPTY_FORECAST_NOTE]
    data = get_cached_data(
        f"training {key}", lambda: figure_data.create_training_data(bins, units, max_height)
    )
    # Each event of a stroke changes `key`, so a `dataId` would reject the rest of the stroke.
    figure = create_score_figure(
        "training", _TRAINING, data | {"dataId": ""}, truth=lambda heights: {"truth": heights}
    )
    return [figure, *_create_bin_notes(bins, units)]


def _bin_forecast(forecast: LoadedInput[Line]) -> tuple[Histogram, Units]:
    def compute_bins() -> FigureData:
        bins = compute_histogram(forecast.distribution, MAX_BIN_COUNT)
        return {"bins": pad_histogram(bins), "is_binned": is_approximation(bins, forecast.distribution)}

    binning = get_cached_data(f"bins {forecast.key}", compute_bins)
    return binning["bins"], get_units(forecast)._replace(is_binned=binning["is_binned"])


def _create_bin_notes(bins: Histogram, units: Units) -> list[Figure]:
    text = f"Binned values use bins {format_length(bins.width)} {units.length} wide."
    return [create_note(text)] if units.is_binned else []


def _build_figures(model: CrpsModel, section: int, _client: JobClient) -> list[Figure]:
    return build_section((_build_forecast, _build_misses, _build_training), model, section)


def _redact_inputs(model: CrpsModel, options: SharingOptions) -> State:
    data_sources: dict[int | None, DataSource] = {1: model.miss_of, 2: model.truth_from}
    if data_sources.get(options.section) is DataSource.EXAMPLE:
        return {"observed": None}
    return {"forecast": redact_line(model.forecast)}


CRPS_PAGE = PageDefinition("crps", "CRPS", "crps.py", CrpsModel, _build_figures, _redact_inputs)
