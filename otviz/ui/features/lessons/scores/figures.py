"""What the figures of the score lessons share.

The browser sends an index into a figure's `positions`. The store holds the position, in the data's units.
"""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from otviz.core.arrays import Floats
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.lessons import MAX_BAR_HEIGHT
from otviz.ui.components.component import Component
from otviz.ui.features.lessons.figures import InteractiveFigure, Reducer, create_component
from otviz.ui.features.lessons.scores.figure_data import FigureData
from otviz.ui.state.store import State

_WEB = Path(__file__).parent / "web"
STYLE_SHEET = _WEB / "scores.css"
SWEEP = create_component(_WEB / "sweep.js", STYLE_SHEET)


def _require_mass(heights: list[int]) -> list[int]:
    if not any(heights):
        raise ValueError("`heights` are all zero; expected at least one positive height.")
    return heights


BarHeights = Annotated[list[Annotated[int, Field(ge=0, le=MAX_BAR_HEIGHT)]], AfterValidator(_require_mass)]
"""The field type of a bar editor's value."""


@memoize(CacheBudget.SCORE_TABLES)
def get_cached_data(key: str, create_data: Callable[[], FigureData]) -> FigureData:
    """The result of `create_data`, shared by all sessions, with `key` as its `dataId`."""
    return create_data() | {"dataId": key}


def create_score_figure(
    name: str, component: Component, data: FigureData, **reducers: Reducer
) -> InteractiveFigure:
    """A figure that ignores events for another `dataId`. See `createValueBinding` in `web/common.js`."""

    def reduce_event(reducer: Reducer, event: dict[str, Any]) -> State:
        return reducer(event["value"]) if event["dataId"] == data.get("dataId", "") else {}

    guarded_reducers = {event: partial(reduce_event, reducer) for event, reducer in reducers.items()}
    return InteractiveFigure(name, component, data, guarded_reducers)


def create_sweep_figure(name: str, position: float | None, data: FigureData) -> InteractiveFigure:
    """A sweep that stores its `position` under `name`, and plays while that is None."""
    index = find_nearest_index(data["positions"], position, None)
    return create_score_figure(
        name,
        SWEEP,
        data | {"selection": None if index is None else [index, 0]},
        moved=lambda selection: {name: get_position(data["positions"], selection[0])},
    )


def find_nearest_index(positions: Floats, position: float | None, default: int | None) -> int | None:
    """The index of the entry of `positions` nearest to `position`, or `default` if that is out of range."""
    spacing = positions[1] - positions[0]
    if position is None or not positions[0] - spacing <= position <= positions[-1] + spacing:
        return default
    return int(np.abs(positions - position).argmin())


def get_position(positions: Floats, index: int) -> float:
    """`positions[index]`, rounded far below the spacing, so that a URL has 2.4 and not 2.4000000000000004."""
    digits = 3 - math.floor(math.log10(positions[1] - positions[0]))
    return round(float(positions.take(index, mode="clip")), digits)
