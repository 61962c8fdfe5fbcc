"""The state and the figures of the lesson on Sinkhorn's algorithm."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import NonNegativeInt

from otviz import InputError
from otviz.core.distributions import Line
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.jobs.client import JobClient
from otviz.ui.components.figures import ComponentFigure, Figure
from otviz.ui.features.lessons.figures import (
    WEB_DIRECTORY,
    InteractiveFigure,
    SettingsFigure,
    build_section,
    create_component,
)
from otviz.ui.features.lessons.sinkhorn.figure_data import MAX_ITERATIONS, RELATIVE_BLURS, create_solver_data
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import Pair, load_pair
from otviz.ui.inputs.redaction import redact_line_pair
from otviz.ui.inputs.schema import LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel, restrict_to
from otviz.ui.state.store import State

LAST_STEP = 2 * MAX_ITERATIONS
"""The value of `step` for the end of a run, whenever it converges."""

_WEB = Path(__file__).parent / "web"
_STYLE_SHEETS = WEB_DIRECTORY / "chart.css", _WEB / "sinkhorn.css"
_ITERATIONS = create_component(_WEB / "iterations.js", *_STYLE_SHEETS)
_TRADE_OFF = create_component(_WEB / "trade_off.js", *_STYLE_SHEETS)
_BLUR_SERIES = create_component(_WEB / "blur_series.js", *_STYLE_SHEETS)


class SinkhornModel(PageModel):
    source: LineInputValue = {"preset": "Long tail"}
    target: LineInputValue = {"preset": "Three peaks"}
    blur: Annotated[float, restrict_to(RELATIVE_BLURS)] = 0.07
    step: NonNegativeInt | None = None
    """The number of half steps at which playback is paused, or None while it plays."""


def _build_iterations(model: SinkhornModel) -> list[Figure]:
    data = _load_figure_data(model) | {"settings": {"blur": model.blur, "step": model.step}}
    return [SettingsFigure("steps", _ITERATIONS, data, {"blur": "blur", "step": "step"})]


def _build_trade_off(model: SinkhornModel) -> list[Figure]:
    data = _load_figure_data(model)
    if data["solverData"]:
        data["solverData"] = data["solverData"] | {"frames": None}
    reducers = {"blur": lambda blur: {"blur": blur, "step": LAST_STEP}}
    return [InteractiveFigure("trade", _TRADE_OFF, data | {"blur": model.blur}, reducers)]


def _build_blur_series(model: SinkhornModel) -> list[Figure]:
    return [ComponentFigure("ladder", _BLUR_SERIES, _load_figure_data(model))]


def _load_figure_data(model: SinkhornModel) -> dict[str, Any]:
    """Without `solverData`, a figure dims its last picture and shows `problem` over it."""
    try:
        pair = load_pair(LineInput(), model.source, model.target)
        if pair is None:
            raise InputError("Both sides need some mass. Draw something, or pick an example.")
        return {"solverData": _get_solver_data(pair.key, pair), "dataId": pair.key, "unit": pair.unit}
    except InputError as error:
        return {"solverData": None, "problem": str(error)}


@memoize(CacheBudget.SINKHORN_ITERATIONS)
def _get_solver_data(_key: str, pair: Pair[Line]) -> dict[str, Any]:
    return create_solver_data(pair.source, pair.target, dates=any(pair.dated))


def _build_figures(model: SinkhornModel, section: int, _client: JobClient) -> list[Figure]:
    return build_section((_build_iterations, _build_trade_off, _build_blur_series), model, section)


def _redact_inputs(model: SinkhornModel, _options: SharingOptions) -> State:
    return redact_line_pair(model.source, model.target)


SINKHORN_PAGE = PageDefinition(
    "sinkhorn", "Sinkhorn", "sinkhorn.py", SinkhornModel, _build_figures, _redact_inputs
)
