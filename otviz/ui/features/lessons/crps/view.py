"""The controls of the lesson on CRPS."""

from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np
import streamlit as st

from otviz.core.distributions import Line
from otviz.core.scoring import compute_median
from otviz.render.palette import SOURCE
from otviz.ui.components import layout
from otviz.ui.features.lessons.crps.definition import (
    MAX_OBSERVED,
    CrpsModel,
    DataSource,
    get_axis_key,
    get_units,
)
from otviz.ui.features.lessons.data_binding import bind_to_data, rebind_to_data
from otviz.ui.features.lessons.units import Units
from otviz.ui.inputs import LoadedInput, load_input
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.picker import pick_input, replace_input
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState, PageState

_SOURCE_LABELS = {DataSource.EXAMPLE: "Example", DataSource.FORECAST: "Your forecast"}
_MAX_POINT_BAR_COUNT = 20
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def show_inputs(state: ModelState[CrpsModel]) -> None:
    """The forecast's editor and the observed value. A forecast on a new axis resets the observed values."""
    forecast = pick_input(state, "forecast", LineInput(), "Forecast", SOURCE)
    axis_key = get_axis_key(state.model.forecast) if forecast else None
    bind_to_data(state, ("observed",), axis_key)
    bind_to_data(state, ("miss",), "example" if state.model.miss_of is DataSource.EXAMPLE else axis_key)
    st.space("xxsmall")
    _show_observed_field(state, forecast)
    st.button(
        "Make it a point forecast",
        width="stretch",
        disabled=forecast is None,
        on_click=partial(_set_point_forecast, state),
    )
    layout.show_note(
        "A bar is a point mass at its center. Uploaded samples are scored as they are. "
        "The point forecast is the median."
    )


def show_source_choice(state: PageState, name: str, label: str) -> None:
    """A choice of the `DataSource` that is stored under `name`."""
    bindings.show_choice(state, name, label, tuple(DataSource), format_label=_SOURCE_LABELS.__getitem__)


def _show_observed_field(state: ModelState[CrpsModel], forecast: LoadedInput[Line] | None) -> None:
    units = get_units(forecast) if forecast else Units("")
    observed = state.model.get_observed(units)
    if units.is_date:
        _show_date_field(state, "" if observed is None else units.format_position(observed))
        return
    st.number_input(
        "Observed value",
        min_value=-MAX_OBSERVED,
        max_value=MAX_OBSERVED,
        value=None,
        step=units.choose_step(float(np.ptp(forecast.distribution.points)) / 10 or 1) if forecast else 1.0,
        format="%g",
        placeholder="Drag it, or type it here",
        disabled=forecast is None,
        **bindings.bind_value(
            state.format_key("observed-number"), observed, partial(state.__setitem__, "observed")
        ),
    )


def _show_date_field(state: PageState, text: str) -> None:
    def store_date(typed_text: str) -> None:
        try:
            state["observed"] = _parse_date(typed_text.strip()) if typed_text.strip() else None
        except ValueError:
            state.transient["invalid-date"] = typed_text

    invalid_text = state.transient.pop("invalid-date", None)
    st.text_input(
        "Observed value",
        placeholder="Drag it, or type a date such as 2024-03-31",
        **bindings.bind_value(state.format_key("observed-date"), invalid_text or text, store_date),
    )
    if invalid_text:
        layout.show_note(
            f"“{invalid_text}” is not a date. Type 2024-03-31 or 2024-03-31 14:30.", is_error=True
        )


def _parse_date(text: str) -> float:
    """An ISO 8601 date or time in days since 1970. A time with no zone is in UTC."""
    time = datetime.fromisoformat(text)
    return (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) / timedelta(days=1)


def _set_point_forecast(state: PageState) -> None:
    """Replace the forecast by one bar that is centered on its median. The observed value stays."""
    forecast = load_input(LineInput(), state["forecast"])
    if forecast is None:
        return
    content, median = LineInput().get_editor_content(state["forecast"]), compute_median(forecast.distribution)
    low, high = content["range"]
    bar_count = min(len(content["heights"]), _MAX_POINT_BAR_COUNT)
    bar_width = (high - low) / bar_count
    index = int((median - low) / bar_width)
    if abs(low + (index + 0.5) * bar_width - median) > 1e-12 * bar_width:
        # Move the range, not the median. A power of two as the width keeps the bar's center exact.
        bar_width = 2.0 ** round(np.log2(bar_width))
        bar_count = int(np.ceil((high - low) / bar_width))
        index = int((median - low) / bar_width)
        low = median - (index + 0.5) * bar_width
        high = low + bar_count * bar_width
    drawing = {"heights": [0.9 * (bar == index) for bar in range(bar_count)], "range": [low, high]}
    replace_input(state, "forecast", LineInput().apply_edit(state["forecast"], drawing))
    rebind_to_data(state, ("observed",), get_axis_key(state["forecast"]))
