"""Draws the project's Plotly charts as SVG. Plotly's own exporter needs a browser."""

import re
import textwrap
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from PIL import ImageColor
from plotly.graph_objects import Figure

from otviz.core.arrays import Floats
from otviz.render.axes import Tick, create_axis
from otviz.render.svg import elements
from otviz.render.svg.elements import add_polyline, add_rectangle, add_text

_FONT_SIZE, _LINE_HEIGHT, _CHARACTER_WIDTH = 13, 18, 7
_DASH_PATTERNS = {"dot": "1 4", "dash": "6 5"}
_GRID_STYLE = {"stroke": "currentColor", "stroke_opacity": 0.15}


@dataclass(frozen=True)
class _Scale:
    limits: tuple[float, float]
    pixel_limits: Floats

    def to_pixels(self, values: Any) -> Floats:
        low, high = self.limits
        start, end = self.pixel_limits
        return np.asarray(start + (end - start) * (_convert_to_numbers(values) - low) / (high - low))


def render_chart_svg(
    figure: Figure, title: str = "", caption: str = "", size: tuple[int, int] = (480, 340)
) -> str:
    """Return `figure` as an SVG document whose text has the inherited color.

    It supports scatter, bar and heatmap traces on linear and date axes.
    """
    width, height = size
    document = elements.create_document(width, height)
    root = elements.add_element(document, "g", fill="currentColor", stroke_linecap="round")
    top = _draw_header(root, figure, title, caption, width)
    limits = {name: _compute_limits(figure, name) for name in _list_axis_names(figure)}
    ticks = {name: _compute_ticks(_get_axis(figure, name), *limits[name]) for name in "xy"}
    left = 34 + _CHARACTER_WIDTH * max((len(label) for _, label in ticks["y"]), default=0)
    extents = {"x": (left, width - 24), "y": (height - 46, top)}
    scales = {
        name: _Scale(
            limits[name], np.interp(_get_axis(figure, name).domain or (0, 1), (0, 1), extents[name[0]])
        )
        for name in limits
    }
    _draw_axes(root, figure, scales, ticks)
    previous_points: Floats = np.empty((0, 2))
    for trace in figure.data:
        x_scale, y_scale = scales[trace.xaxis or "x"], scales[trace.yaxis or "y"]
        if trace.type == "scatter":
            previous_points = _draw_scatter(root, trace, x_scale, y_scale, previous_points)
        else:
            {"bar": _draw_bars, "heatmap": _draw_heatmap}[trace.type](root, trace, x_scale, y_scale)
    return elements.serialize_document(document)


def _draw_header(root: Element, figure: Figure, title: str, caption: str, width: int) -> float:
    """Draw the title, the caption and a legend of the named lines. Return the top of the plot area."""
    y = 0
    if title:
        y += _LINE_HEIGHT
        add_text(root, title, (4, y), 15, font_weight="bold")
    for line in textwrap.wrap(caption, width // _CHARACTER_WIDTH):
        y += _LINE_HEIGHT
        add_text(root, line, (4, y), _FONT_SIZE, opacity=0.7)
    named_traces = [trace for trace in figure.data if trace.type == "scatter" and trace.name]
    y += _LINE_HEIGHT * bool(named_traces)
    x = width - 8
    for trace in reversed(named_traces):
        x -= 34 + _CHARACTER_WIDTH * len(trace.name)
        add_polyline(root, [(x, y - 4), (x + 16, y - 4)], **_get_line_style(trace))
        add_text(root, trace.name, (x + 22, y), _FONT_SIZE)
    return y + 12


def _draw_axes(
    root: Element, figure: Figure, scales: dict[str, _Scale], ticks: dict[str, list[Tick]]
) -> None:
    (left, right), (bottom, top) = scales["x"].pixel_limits, scales["y"].pixel_limits
    label_step = 1 + _CHARACTER_WIDTH * sum(len(label) + 1 for _, label in ticks["x"]) // int(
        right - left + 40
    )
    for index, (fraction, label) in enumerate(ticks["x"]):
        x = left + fraction * (right - left)
        add_polyline(root, [(x, bottom), (x, bottom + 4)], stroke="currentColor", stroke_opacity=0.5)
        if index % label_step == 0:
            add_text(root, label, (x, bottom + 18), 12, text_anchor="middle", opacity=0.7)
    for fraction, label in ticks["y"]:
        y = bottom + fraction * (top - bottom)
        add_polyline(
            root,
            [(left - 3, y), (left if figure.layout.yaxis.showgrid is False else right, y)],
            **_GRID_STYLE,
        )
        add_text(root, label, (left - 6, y + 4), 12, text_anchor="end", opacity=0.7)
    if x_title := figure.layout.xaxis.title.text:
        add_text(root, x_title, ((left + right) / 2, bottom + 39), _FONT_SIZE, text_anchor="middle")
    if y_title := figure.layout.yaxis.title.text:
        add_text(
            root,
            y_title,
            (-(top + bottom) / 2, 15),
            _FONT_SIZE,
            text_anchor="middle",
            transform="rotate(-90)",
        )


def _draw_scatter(
    root: Element, trace: Any, x_scale: _Scale, y_scale: _Scale, previous_points: Floats
) -> Floats:
    """Return the points of the line, to which the next trace may fill."""
    points = markers = np.column_stack([x_scale.to_pixels(trace.x), y_scale.to_pixels(trace.y)])
    if trace.line.shape == "hv":
        points = np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])
    if trace.fill:
        baseline = [(x, y_scale.to_pixels(0)) for x in points[[0, -1], 0]]
        boundary = previous_points if trace.fill == "tonexty" else np.array(baseline)
        add_polyline(root, np.vstack([points, boundary[::-1]]), **_parse_paint("fill", trace.fillcolor))
    if "lines" in trace.mode:
        add_polyline(root, points, **_get_line_style(trace))
    if "markers" in trace.mode:
        group = elements.add_element(
            root, "g", **_parse_paint("fill", trace.marker.color or trace.line.color)
        )
        for x, y in np.unique(markers, axis=0):
            elements.add_element(group, "circle", cx=x, cy=y, r=3)
    return points


def _draw_bars(root: Element, trace: Any, x_scale: _Scale, y_scale: _Scale) -> None:
    group = elements.add_element(
        root, "g", shape_rendering="crispEdges", **_parse_paint("fill", trace.marker.color)
    )
    xs, ys = (
        x_scale.to_pixels(_compute_bar_edges(trace, "x")),
        y_scale.to_pixels(_compute_bar_edges(trace, "y")),
    )
    for x_edges, y_edges in zip(xs, ys, strict=True):
        add_rectangle(group, x_edges, y_edges)


def _draw_heatmap(root: Element, trace: Any, x_scale: _Scale, y_scale: _Scale) -> None:
    """`trace.x` and `trace.y` hold the edges of the cells."""
    xs, ys, values = x_scale.to_pixels(trace.x), y_scale.to_pixels(trace.y), np.asarray(trace.z)
    stops, colors = zip(*((stop, _parse_color(color)) for stop, color in trace.colorscale), strict=True)
    group = elements.add_element(root, "g", shape_rendering="crispEdges")
    add_rectangle(
        group, xs[[0, -1]], ys[[0, -1]], **elements.format_paint("fill", colors[0][:3], colors[0][3])
    )
    for row, column in np.argwhere(values):
        *color, opacity = (
            np.interp(values[row, column] / values.max(), stops, channel) for channel in np.transpose(colors)
        )
        add_rectangle(
            group, xs[column : column + 2], ys[row : row + 2], **elements.format_paint("fill", color, opacity)
        )


def _compute_bar_edges(trace: Any, direction: str) -> Floats:
    """Both edges of each bar along `direction`, with shape (n, 2)."""
    values = _convert_to_numbers(trace[direction])
    if (direction == "x") == (trace.orientation == "h"):
        return np.column_stack([np.zeros(len(values)), values])
    bar_width = np.diff(values).min() if len(values) > 1 else 1
    return np.asarray(values[:, None] + bar_width * np.array([-0.5, 0.5]))


def _list_axis_names(figure: Figure) -> set[str]:
    return {trace[f"{direction}axis"] or direction for trace in figure.data for direction in "xy"}


def _get_axis(figure: Figure, name: str) -> Any:
    return figure.layout[f"{name[0]}axis{name[1:]}"]


def _compute_limits(figure: Figure, name: str) -> tuple[float, float]:
    axis, direction = _get_axis(figure, name), name[0]
    if axis.range:
        return axis.range[0], axis.range[1]
    traces = [trace for trace in figure.data if (trace[f"{direction}axis"] or direction) == name]
    values = np.concatenate(
        [
            _compute_bar_edges(trace, direction).ravel()
            if trace.type == "bar"
            else _convert_to_numbers(trace[direction])
            for trace in traces
        ]
        + [np.zeros(int(axis.rangemode == "tozero"))]
    )
    low, high = float(values.min()), float(values.max())
    padding = 0.03 * (high - low) * (traces[0].type == "scatter") if high > low else max(0.5, abs(low) * 1e-6)
    return low - padding, high + padding


def _compute_ticks(axis: Any, low: float, high: float) -> list[Tick]:
    ticks: list[Tick] = create_axis(low, high, dates=axis.type == "date")["ticks"]
    if (axis.tickformat or "").endswith("%"):
        return [(fraction, f"{100 * float(label):g}%") for fraction, label in ticks]
    return ticks


def _convert_to_numbers(values: Any) -> Floats:
    """Dates become days since 1970."""
    array = np.asarray(values)
    if array.dtype.kind == "M":
        return np.asarray((array - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
    return array.astype(float)


def _get_line_style(trace: Any) -> dict[str, Any]:
    style = {"stroke_width": trace.line.width or 2, "stroke_dasharray": _DASH_PATTERNS.get(trace.line.dash)}
    return _parse_paint("stroke", trace.line.color) | style | {"stroke_linejoin": "round"}


def _parse_color(color: str) -> tuple[float, ...]:
    """Red, green and blue in 0..255 and the opacity, from a name or `palette.format_css_color`."""
    if color.startswith("rgba"):
        return tuple(map(float, re.findall(r"[\d.]+", color)))
    return (*ImageColor.getrgb(color), 1)


def _parse_paint(role: str, color: str) -> dict[str, Any]:
    *channels, opacity = _parse_color(color)
    return elements.format_paint(role, channels, opacity)
