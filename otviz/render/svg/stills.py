"""Draws a frame or a strip as SVG. Lines and points stay shapes; a picture is embedded as PNG."""

import base64
from functools import singledispatchmethod
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from otviz.core.arrays import Floats
from otviz.render.clip import Clip
from otviz.render.frame_layout import Layout, Panel, compute_css_pixel, compute_plot_area
from otviz.render.primitives import Animation, Area, Axis, Points, Primitive, Segments
from otviz.render.raster.colors import Scheme, resolve_color
from otviz.render.raster.encoders import encode_png
from otviz.render.svg import elements
from otviz.render.svg.elements import add_element, add_polyline, add_rectangle, add_text, format_paint


def render_layout_svg(clip: Clip, layout: Layout) -> str:
    (width, height), scheme = layout.size, clip.scheme
    document = elements.create_document(width, height)
    add_rectangle(document, (0, width), (0, height), **format_paint("fill", scheme["page"]))
    for panel in layout.panels:
        _add_panel(document, clip, panel)
    for text, position, font_size, color, is_centered in layout.labels:
        anchor = "middle" if is_centered else None
        add_text(
            document, text, position, font_size, text_anchor=anchor, **format_paint("fill", scheme[color])
        )
    if layout.time_bar:
        t, left, right, y, thickness = layout.time_bar
        add_polyline(
            document,
            [(left, y), (right, y)],
            stroke_width=thickness,
            **format_paint("stroke", scheme["line"]),
        )
        paint = format_paint("fill", resolve_color("blend", scheme, t))
        add_element(document, "circle", cx=left + t * (right - left), cy=y, r=2.25 * thickness, **paint)
    return elements.serialize_document(document)


def _add_panel(document: Element, clip: Clip, panel: Panel) -> None:
    (renderer, t), (x, y), (width, height) = clip.load_step(panel.t), panel.position, panel.size
    primitives = getattr(renderer.view, panel.name)
    if not all(isinstance(primitive, Points | Segments | Area | Axis) for primitive in primitives):
        data = base64.b64encode(encode_png(clip.render_panel(panel))).decode()
        add_element(
            document, "image", x=x, y=y, width=width, height=height, href=f"data:image/png;base64,{data}"
        )
        return
    viewport = add_element(document, "svg", x=x, y=y, width=width, height=height)
    add_rectangle(viewport, (0, width), (0, height), **format_paint("fill", clip.scheme["background"]))
    writer = _PanelWriter(viewport, renderer.animation, panel, clip.scheme, t)
    for primitive in primitives:
        if primitive.time_range[0] <= t <= primitive.time_range[1]:
            writer.add_primitive(primitive)


class _PanelWriter:
    def __init__(self, parent: Element, animation: Animation, panel: Panel, scheme: Scheme, t: float) -> None:
        self._parent, self._scheme, self._t, self._width = parent, scheme, t, panel.size[0]
        self._blend_time = float(np.interp(t, (0, 1), animation.blend_range))
        self._css_pixel = compute_css_pixel(panel.size)
        self._plot_origin, self._plot_size = compute_plot_area(animation, panel.size)

    @singledispatchmethod
    def add_primitive(self, primitive: Primitive) -> None:
        raise TypeError(f"The SVG back end cannot draw a {type(primitive).__name__}.")

    @add_primitive.register
    def _add_points(self, points: Points) -> None:
        group = add_element(self._parent, "g", **self._get_paint("fill", points))
        centers, radii = points.compute_discs(self._t, self._plot_size.max(), self._css_pixel)
        colors = points.compute_colors(self._t)
        for index, ((x, y), radius) in enumerate(zip(self._to_pixels(centers), radii, strict=True)):
            paint = {} if colors is None else format_paint("fill", colors[index])
            add_element(group, "circle", cx=x, cy=y, r=radius, **paint)

    @add_primitive.register
    def _add_segments(self, segments: Segments) -> None:
        group = add_element(self._parent, "g", **self._get_paint("stroke", segments))
        lines = self._to_pixels(np.stack([segments.start, segments.end], axis=1))
        for line, width in zip(lines, np.broadcast_to(segments.widths_px, len(lines)), strict=True):
            add_polyline(group, line, stroke_width=width * self._css_pixel)

    @add_primitive.register
    def _add_area(self, area: Area) -> None:
        outline = area.compute_outline(self._t)
        polygon = np.vstack([outline, [(outline[-1, 0], 1), (outline[0, 0], 1)]])
        paint = self._get_paint("stroke", area)
        add_polyline(self._parent, self._to_pixels(outline), stroke_width=2 * self._css_pixel, **paint)
        add_polyline(
            self._parent, self._to_pixels(polygon), **self._get_paint("fill", area, area.FILL_OPACITY)
        )

    @add_primitive.register
    def _add_axis(self, axis: Axis) -> None:
        pixel, is_horizontal = self._css_pixel, axis.direction == "x"
        for value in axis.grid_lines:
            ends = [(value, 0), (value, 1)] if is_horizontal else [(0, value), (1, value)]
            add_polyline(
                self._parent, self._to_pixels(ends), stroke_width=pixel, **self._get_paint("stroke", axis)
            )
        for value, label in axis.labels:
            x, y = self._to_pixels((value, 1) if is_horizontal else (0, value))
            if is_horizontal:
                margin = (3 + 3.4 * len(label)) * pixel
                x, y = np.clip(x, margin, self._width - margin), y + axis.label_offset_px * pixel
            else:
                x += axis.label_offset_px * pixel
            style = format_paint("fill", self._scheme["muted"]) | {
                "text_anchor": "middle" if is_horizontal else None
            }
            add_text(self._parent, label, (x, y + 4 * pixel), 12 * pixel, **style)

    def _to_pixels(self, positions: Any) -> Floats:
        return np.asarray(self._plot_origin + self._plot_size * positions)

    def _get_paint(self, role: str, primitive: Primitive, opacity_factor: float = 1) -> dict[str, Any]:
        opacity = opacity_factor * float(np.interp(self._t, (0, 1), primitive.opacity))
        return format_paint(role, resolve_color(primitive.color, self._scheme, self._blend_time), opacity)
