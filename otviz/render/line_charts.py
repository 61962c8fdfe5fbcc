"""Plotly charts of 1D transport. They inherit the background and text colors of the theme."""

from typing import Any

import numpy as np
from plotly.graph_objects import Bar, Figure, Heatmap, Scatter

from otviz.core.distributions import Line
from otviz.core.path_length import PathSteps
from otviz.core.quantiles import compute_cdf, compute_quantiles
from otviz.core.transport_result import Transport
from otviz.render.histogram import compute_histogram
from otviz.render.palette import MIDDLE, SOURCE, TARGET, format_css_color

_GRAY = (128, 128, 128)
_MAX_PLAN_BAR_COUNT = 40
_MAX_CDF_STEP_COUNT = 1500
_QUANTILE_LEVELS = (np.arange(1000) + 0.5) / 1000


def _create_chart(traces: list[Any], x_axis: dict[str, Any], y_axis: dict[str, Any], **layout: Any) -> Figure:
    """Return a compact figure. `x_axis` and `y_axis` are Plotly axis settings."""
    style = {
        "zeroline": False,
        "title_standoff": 10,
        "title_font_size": 13,
        "tickfont_size": 11,
        "automargin": True,
    }
    margin = {"l": 0, "r": 6, "t": 4, "b": 0}
    return Figure(
        traces,
        {
            "height": 232,
            "margin": margin,
            "showlegend": False,
            "xaxis": style | x_axis,
            "yaxis": style | y_axis,
        }
        | layout,
    )


def create_plan_chart(source: Line, target: Line, result: Transport) -> Figure:
    """Plot the plan of `result` as a heatmap, with `source` and `target` as its marginals."""
    source_histogram, target_histogram = (
        compute_histogram(source, _MAX_PLAN_BAR_COUNT),
        compute_histogram(target, _MAX_PLAN_BAR_COUNT),
    )
    starts, ends, masses = result.pieces
    binned_plan = np.histogram2d(
        ends, starts, (target_histogram.edges, source_histogram.edges), weights=masses
    )[0]
    heatmap = Heatmap(
        x=source_histogram.edges,
        y=target_histogram.edges,
        z=binned_plan,
        zmin=0,
        colorscale=[
            (0, format_css_color(MIDDLE, 0.05)),
            (0.02, format_css_color(MIDDLE, 0.25)),
            (0.5, format_css_color(MIDDLE, 0.9)),
            (1, format_css_color(MIDDLE)),
        ],
        showscale=False,
        hovertemplate="%{z:.2%} of the mass moves<br>from x = %{x:.5~g} to y = %{y:.5~g}<extra></extra>",
    )
    source_bars = Bar(
        x=source_histogram.centers,
        y=source_histogram.masses,
        yaxis="y2",
        marker={"color": format_css_color(SOURCE), "line_width": 0},
        hovertemplate="%{y:.2%} leaves x = %{x:.5~g}<extra></extra>",
    )
    target_bars = Bar(
        x=target_histogram.masses,
        y=target_histogram.centers,
        xaxis="x2",
        orientation="h",
        marker={"color": format_css_color(TARGET), "line_width": 0},
        hovertemplate="%{x:.2%} arrives at y = %{y:.5~g}<extra></extra>",
    )
    main_axis = {"domain": (0, 0.82), "showgrid": False}
    marginal_axis = {"domain": (0.83, 1), "visible": False, "fixedrange": True}
    return _create_chart(
        [heatmap, source_bars, target_bars],
        main_axis | {"title_text": "from x"},
        main_axis | {"title_text": "to y"},
        xaxis2=marginal_axis,
        yaxis2=marginal_axis,
        bargap=0,
    )


def create_cdf_chart(source: Line, target: Line) -> Figure:
    """Plot the CDFs of `source` and `target`, and shade the area between them."""
    x = np.union1d(source.points, target.points)
    margin = 0.03 * (np.ptp(x) or 1)
    if len(x) > _MAX_CDF_STEP_COUNT:
        x = np.unique(
            [
                *compute_quantiles(source, _QUANTILE_LEVELS),
                *compute_quantiles(target, _QUANTILE_LEVELS),
                *np.linspace(x[0], x[-1], 500),
            ]
        )
    x = np.concatenate([[x[0] - margin], x, [x[-1] + margin]])
    return _create_chart(
        _create_curve_pair(x, compute_cdf(source, x), compute_cdf(target, x), "%{y:.1%}", shape="hv"),
        {"title_text": "x"},
        {"title_text": "mass up to x", "tickformat": ".0%"},
        hovermode="x unified",
    )


def create_quantile_chart(source: Line, target: Line) -> Figure:
    """Plot the quantile functions of `source` and `target`."""
    return _create_chart(
        _create_curve_pair(
            _QUANTILE_LEVELS,
            compute_quantiles(source, _QUANTILE_LEVELS),
            compute_quantiles(target, _QUANTILE_LEVELS),
            "%{y:.5~g}",
        ),
        {"title_text": "share of the mass", "tickformat": ".0%", "hoverformat": ".1%", "range": (0, 1)},
        {"title_text": "position"},
        hovermode="x unified",
    )


def create_map_chart(source: Line, target: Line) -> Figure:
    """Plot the monotone map from `source` to `target`, and the identity."""
    x, y = compute_quantiles(source, _QUANTILE_LEVELS), compute_quantiles(target, _QUANTILE_LEVELS)
    limits = [x[0], x[-1]]
    identity = Scatter(x=limits, y=limits, mode="lines", line={"color": "gray", "dash": "dot", "width": 1})
    mapping = Scatter(
        x=x,
        y=y,
        mode="lines+markers" if len(np.unique(x)) <= _MAX_PLAN_BAR_COUNT else "lines",
        line={"color": format_css_color(MIDDLE), "width": 2.5},
        hovertemplate="%{x:.5~g} goes to %{y:.5~g}<extra></extra>",
    )
    return _create_chart(
        [identity.update(hoverinfo="skip"), mapping], {"title_text": "x"}, {"title_text": "T(x)"}
    )


def create_speed_chart(steps: PathSteps) -> Figure:
    """Plot the W2 speed of both paths in each of `steps`. The area under a curve is the path length."""
    step_count = len(steps.geodesic)
    traces = [
        Scatter(
            x=np.linspace(0, 1, step_count + 1),
            y=step_count * np.r_[lengths, lengths[-1]],
            name=name,
            mode="lines",
            line={"color": format_css_color(color), "width": 2.5, "shape": "hv"},
            fill="tozeroy",
            fillcolor=format_css_color(color, 0.15),
            hovertemplate="%{y:.5~g}",
        )
        for name, lengths, color in (("Mixture", steps.mixture, _GRAY), ("Geodesic", steps.geodesic, MIDDLE))
    ]
    return _create_chart(
        traces,
        {"title_text": "time t", "range": (0, 1)},
        {"title_text": "speed in W₂", "rangemode": "tozero"},
        height=190,
        hovermode="x unified",
        showlegend=True,
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    )


def _create_curve_pair(
    x: Any, source: Any, target: Any, hover_template: str, shape: str = "linear"
) -> list[Scatter]:
    shared_options = {
        "x": x,
        "mode": "lines",
        "hovertemplate": hover_template,
        "line_shape": shape,
        "line_width": 2.5,
    }
    return [
        Scatter(y=source, name="Source", line_color=format_css_color(SOURCE), **shared_options),
        Scatter(
            y=target,
            name="Target",
            line_color=format_css_color(TARGET),
            fill="tonexty",
            fillcolor=format_css_color(MIDDLE, 0.18),
            **shared_options,
        ),
    ]
