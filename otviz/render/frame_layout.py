"""Where the panels and labels of an exported frame or strip go. The raster and SVG writers only draw it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.render.look import Look
from otviz.render.primitives import Animation

Size = tuple[int, int]
PanelName = Literal["geodesic", "mixture"]

STILL_SIDE = 400
_STILL_COUNT, _STILL_GAP = 5, 16
_FRAME_SIZES = {"auto": (1280, 720), "wide": (1280, 720), "square": (1080, 1080), "tall": (720, 1280)}
_MARGIN, _HEADER_HEIGHT, _FOOTER_HEIGHT, _UNLABELED_GAP = 32, 68, 68, 8
_MAX_CSS_SIDE = 432
_MIN_LABELED_WIDTH = 400
_TITLE_SIZE, _TIME_SIZE = 28, 24
_CHARACTER_WIDTH = 0.56
"""As a fraction of the font size, on average."""
_MAX_TIME_LABEL_LENGTH = 16
_TITLES: dict[PanelName, str] = {"geodesic": "Wasserstein geodesic", "mixture": "Euclidean mixture"}


class Panel(NamedTuple):
    name: PanelName
    t: float
    position: tuple[int, int]
    size: Size


class Label(NamedTuple):
    text: str
    position: tuple[float, float]
    """Of the baseline."""
    font_size: float
    color: str
    is_centered: bool = True


class TimeBar(NamedTuple):
    t: float
    left: float
    right: float
    y: float
    thickness: float


@dataclass(frozen=True)
class Layout:
    size: Size
    panels: list[Panel]
    labels: list[Label]
    time_bar: TimeBar | None = None


def fit_panel(aspect_ratio: float, max_width: float, max_height: float) -> Size:
    width, height = min(max_width, max_height * aspect_ratio), min(max_height, max_width / aspect_ratio)
    return max(1, round(width)), max(1, round(height))


def compute_css_pixel(size: Size) -> float:
    """A large panel is drawn as if zoomed, so that its labels and lines stay legible on a slide."""
    return max(1, max(size) / _MAX_CSS_SIDE)


def compute_plot_area(animation: Animation, size: Size) -> tuple[Floats, Floats]:
    """The position and the size of the plot area in a panel of `size`."""
    top_left, bottom_right = np.reshape(animation.padding_px, (2, 2)) * compute_css_pixel(size)
    plot_size = available_size = np.array(size) - top_left - bottom_right
    if animation.preserves_aspect_ratio:
        ratio = animation.aspect_ratio
        plot_size = np.minimum(available_size, available_size[::-1] * (ratio, 1 / ratio))
    return top_left + (available_size - plot_size) / 2, plot_size


def compute_frame_layout(
    aspect_ratio: float, look: Look, t: float, time_labels: tuple[str, ...], scale: float = 1
) -> Layout:
    """Lay out one frame, with its panels in the row or the column in which they are larger.

    `time_labels` holds the text beside the time bar, then any others for which to leave room. `scale`
    multiplies every length.
    """
    names = _list_panel_names(look)
    margin, gap, header_height, footer_height = (
        round(scale * length)
        for length in (
            (_MARGIN, _MARGIN, _HEADER_HEIGHT, _FOOTER_HEIGHT) if look.labels else (0, _UNLABELED_GAP, 0, 0)
        )
    )
    row_gap = 0 if look.labels else gap
    width, height = (_round_to_even(scale * side) for side in _FRAME_SIZES[look.shape])

    def fit_grid(column_count: int, row_count: int) -> Size:
        return fit_panel(
            aspect_ratio,
            (width - 2 * margin + gap) // column_count - gap,
            (height - footer_height + row_gap) // row_count - row_gap - header_height,
        )

    grids = [(len(names), 1)] if look.shape == "auto" else [(len(names), 1), (1, len(names))]
    column_count, row_count = max(grids, key=lambda grid: fit_grid(*grid))
    panel_width, panel_height = panel_size = fit_grid(column_count, row_count)
    if look.shape == "auto" and not look.labels:  # The panels then reach every edge.
        panel_width, panel_height = panel_size = _round_to_even(panel_width), _round_to_even(panel_height)
        gap += gap % 2
    column_width = max(panel_width, round(scale * (_MIN_LABELED_WIDTH - 2 * _MARGIN)) if look.labels else 0)
    row_height = header_height + panel_height + row_gap
    content_width = column_count * (column_width + gap) - gap
    content_height = row_count * row_height - row_gap + footer_height
    if look.shape == "auto" and (len(names) == 1 or not look.labels):
        width = _round_to_even(content_width + 2 * margin)
        height = height if look.labels else content_height
    left, top = (width - content_width) // 2, (height - content_height) // 2

    panels, labels = [], []
    for index, name in enumerate(names):
        x = left + index % column_count * (column_width + gap) + (column_width - panel_width) // 2
        y = top + index // column_count * row_height + header_height
        panels.append(Panel(name, t, (x, y), panel_size))
        labels.append(
            Label(_TITLES[name], (x + panel_width / 2, y - 16 * scale), _TITLE_SIZE * scale, "foreground")
        )
    if not look.labels:
        return Layout((width, height), panels, [])
    time_labels = tuple(map(_truncate_label, time_labels))
    label_left = left + content_width - scale * _TIME_SIZE * _CHARACTER_WIDTH * max(map(len, time_labels))
    bar_y = top + content_height - footer_height / 2
    labels.append(Label(time_labels[0], (label_left, bar_y + 8 * scale), _TIME_SIZE * scale, "muted", False))
    time_bar = TimeBar(t, left + 10 * scale, label_left - 28 * scale, bar_y, 4 * scale)
    return Layout((width, height), panels, labels, time_bar)


def list_strip_times() -> list[float]:
    return [index / (_STILL_COUNT - 1) for index in range(_STILL_COUNT)]


def compute_strip_layout(aspect_ratio: float, look: Look, time_labels: list[str]) -> Layout:
    """Lay out `list_strip_times()` from left to right, with one row for each panel."""
    names = _list_panel_names(look)
    panel_width, panel_height = panel_size = fit_panel(aspect_ratio, STILL_SIDE, STILL_SIDE)
    header_height, footer_height = (60, 56) if look.labels else (_STILL_GAP, _STILL_GAP)
    column_width, row_height = max(panel_width, 120) + _STILL_GAP, panel_height + header_height
    width, height = _STILL_COUNT * column_width + _STILL_GAP, len(names) * row_height + footer_height
    panels = [
        Panel(name, t, (_STILL_GAP + column * column_width, row * row_height + header_height), panel_size)
        for column, t in enumerate(list_strip_times())
        for row, name in enumerate(names)
    ]
    labels = [
        Label(_TITLES[name], (_STILL_GAP, row * row_height + 46), _TITLE_SIZE, "foreground", False)
        for row, name in enumerate(names)
    ] + [
        Label(
            _truncate_label(text),
            (_STILL_GAP + column * column_width + panel_width / 2, height - 19),
            26,
            "muted",
        )
        for column, text in enumerate(time_labels)
    ]
    return Layout((width, height), panels, labels if look.labels else [])


def _list_panel_names(look: Look) -> list[PanelName]:
    return ["geodesic", "mixture"] if look.mixture else ["geodesic"]


def _round_to_even(length: float) -> int:
    """H.264 requires even dimensions."""
    return max(2, 2 * round(length / 2))


def _truncate_label(text: str) -> str:
    """Keep the end of a long `text`, where the names of a sequence differ."""
    return text if len(text) <= _MAX_TIME_LABEL_LENGTH else "…" + text[1 - _MAX_TIME_LABEL_LENGTH :]
