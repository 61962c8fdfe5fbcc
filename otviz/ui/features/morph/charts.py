"""The Plotly charts of a 1D pair."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from plotly.graph_objects import Figure

import otviz
from otviz.core.distributions import Line
from otviz.core.path_length import measure_path_steps
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.render import line_charts
from otviz.render.date_axes import apply_date_axes
from otviz.ui.components.distance_label import format_number
from otviz.ui.components.layout import Chart
from otviz.ui.inputs.pair import Pair

PATH_STEP_COUNT = 20
_MOVED_MASS_PREFIX = "Without the lost and gained mass. "


def create_cdf_chart(pair: Pair[Line], title: str) -> Chart:
    _, caption, figure = _create_line_charts(pair.key, pair)[1]
    return title, caption, figure


def create_line_charts(pair: Pair[Line], result: otviz.Transport | None = None) -> Sequence[Chart]:
    """All charts of `pair`. One that has a maximum distance needs its `result`."""
    if result is None or not (result.destroyed_mass.any() or result.created_mass.any()):
        return [*_create_line_charts(pair.key, pair), _create_path_length_chart(pair.key, pair)]
    return _create_partial_charts(pair, result)


def _create_partial_charts(pair: Pair[Line], result: otviz.Transport) -> list[Chart]:
    """The plan of `result`, and the other charts for its marginals, between which it is an ordinary plan."""
    starts, ends, masses = result.pieces
    plan = _create_plan_chart(pair, result, "The mass moved from x to y. The rest is lost or gained.")
    if not len(masses):
        return [plan]
    source, target = (cast(Line, otviz.from_samples(points, masses)) for points in (starts, ends))
    key = f"{pair.key} {result.p} marginals"
    _, *charts = create_line_charts(replace(pair, source=source, target=target, key=key))
    return [plan, *((title, _MOVED_MASS_PREFIX + caption, figure) for title, caption, figure in charts)]


@memoize(CacheBudget.LINE_CHARTS)
def _create_line_charts(_key: str, pair: Pair[Line]) -> list[Chart]:
    source, target = pair.source, pair.target
    result = otviz.transport(source, target, p=1)
    return [
        _create_plan_chart(pair, result, "The mass moved from x to y."),
        (
            "Cumulative mass",
            f"The shaded area is W₁ = {format_number(result.distance)}.",
            _label_dates(pair, line_charts.create_cdf_chart(source, target), "x"),
        ),
        (
            "Quantiles",
            "Each share of mass crosses the gap.",
            _label_dates(pair, line_charts.create_quantile_chart(source, target), "y"),
        ),
        (
            "The map T",
            "x goes to T(x). Dotted: staying put.",
            _label_dates(pair, line_charts.create_map_chart(source, target), "xy"),
        ),
    ]


def _create_plan_chart(pair: Pair[Line], result: otviz.Transport, caption: str) -> Chart:
    figure = line_charts.create_plan_chart(pair.source, pair.target, result)
    figure.update_traces(z=figure.data[0].z / result.totals[0], selector={"type": "heatmap"})
    return "The plan", caption, _label_dates(pair, figure, "xy")


def _label_dates(pair: Pair[Line], figure: Figure, position_axes: str) -> Figure:
    return apply_date_axes(figure, position_axes) if pair.dated else figure


@memoize(CacheBudget.PATH_LENGTH_CHARTS)
def _create_path_length_chart(_key: str, pair: Pair[Line]) -> Chart:
    steps = measure_path_steps(pair.source, pair.target, PATH_STEP_COUNT)
    caption = (
        f"The area under each curve, in {PATH_STEP_COUNT} steps. The geodesic keeps one speed and covers "
        f"W₂ {'=' if steps.exact else '≈'} {format_number(steps.geodesic.sum())} {pair.unit}. "
        f"The mixture’s path is never shorter: {format_number(steps.mixture.sum())}."
    )
    if not steps.exact:
        caption += " Close samples are grouped for this chart."
    return "The length of the path", caption, line_charts.create_speed_chart(steps)
