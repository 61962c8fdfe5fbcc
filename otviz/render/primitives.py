"""The drawing primitives of an animation, as functions of the time t in 0..1.

`raster/canvas.py` draws them with Pillow, `svg/stills.py` as SVG,
and `web/player/primitives.js` in the browser.
Positions are (x, y) fractions of the plot area, with y pointing down. Pixel sizes are CSS pixels.
Primitives may share arrays and bytes; `pack_payload` stores each object once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats
from otviz.render.axes import Tick

Float32s = NDArray[np.float32]
Uint8s = NDArray[np.uint8]

ThemeColor = Literal["source", "target", "blend", "highlight", "background", "foreground", "muted", "line"]
"""A palette color. "blend" runs from source to target with t, and "highlight" is a stronger "blend"."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Primitive:
    color: ThemeColor = "blend"
    opacity: tuple[float, float] = (1, 1)
    """The values at t = 0 and t = 1, interpolated linearly. Rasters are always opaque."""
    time_range: tuple[float, float] = (0, 1)
    """The closed interval of t in which the primitive is drawn."""


@dataclass(frozen=True, eq=False)
class Fill(Primitive):
    """Covers the whole panel."""


@dataclass(frozen=True, eq=False)
class ColorRaster(Primitive):
    """Cross-fades two or more PNG or JPEG `keyframes`, which are evenly spaced in t."""

    keyframes: tuple[bytes, ...]
    create_renderer: "Callable[[tuple[int, int]], Callable[[float], Uint8s]] | None" = field(
        default=None, metadata={"is_omitted_from_payload": True}
    )
    """From a shape (h, w) to a function from t to an RGB frame. Files then have that size's detail."""


@dataclass(frozen=True, eq=False)
class ScalarRaster(Primitive):
    """Interpolates a scalar field between keyframes, and draws it with the colormap of `color`."""

    frames: bytes
    """A zlib-compressed uint8 array of shape (n, *shape), holding 255 * value ** gamma."""
    shape: tuple[int, int]
    gamma: float
    keyframes: tuple[int, ...]
    """Two or more indices into `frames`, evenly spaced in t."""


@dataclass(frozen=True, eq=False)
class Points(Primitive):
    """Discs that move linearly from `start` to `end`, both of shape (n, 2)."""

    start: Float32s
    end: Float32s
    radii: Float32s | float
    """Fractions of the plot area's longer side."""
    radius_range_px: tuple[float, float] = (1, 1000)
    rgb: tuple[Uint8s, Uint8s] | None = None
    """Each disc's own color at t = 0 and t = 1, both of shape (n, 3), in place of `color`."""

    def compute_discs(self, t: float, plot_side: float, css_pixel: float) -> tuple[Floats, Floats]:
        """The positions (n, 2), and the radii (n,) in the unit of `plot_side` and `css_pixel`."""
        min_radius, max_radius = np.multiply(self.radius_range_px, css_pixel)
        radii = np.broadcast_to(self.radii, len(self.start)) * plot_side
        return np.asarray((1 - t) * self.start + t * self.end, float), radii.clip(min_radius, max_radius)

    def compute_colors(self, t: float) -> NDArray[np.intp] | None:
        return np.rint((1 - t) * self.rgb[0] + t * self.rgb[1]).astype(np.intp) if self.rgb else None

    def select_rows(self, rows: NDArray[Any]) -> "Points":
        radii = self.radii[rows] if isinstance(self.radii, np.ndarray) else self.radii
        rgb = self.rgb and (self.rgb[0][rows], self.rgb[1][rows])
        return replace(self, start=self.start[rows], end=self.end[rows], radii=radii, rgb=rgb)


@dataclass(frozen=True, eq=False)
class Segments(Primitive):
    """Static straight lines from `start` to `end`, both of shape (n, 2)."""

    start: Float32s
    end: Float32s
    widths_px: Float32s | float = 1


@dataclass(frozen=True, eq=False)
class StepFunction:
    """Rectangles of constant `areas` (n,) on sorted, disjoint x intervals.

    The intervals move linearly from `start` to `end`, whose rows are (left, right). `weight` holds a
    factor on the areas at t = 0 and t = 1.
    """

    start: Floats
    end: Floats
    areas: Floats
    weight: tuple[float, float] = (1, 1)

    def compute_heights(self, t: float, column_count: int) -> Floats:
        """Return the mean height at time `t` in each of `column_count` equal columns."""
        cumulative_areas = np.cumsum(self.areas)
        integrals = np.column_stack([cumulative_areas - self.areas, cumulative_areas]).ravel()
        edges = ((1 - t) * self.start + t * self.end).ravel()
        column_areas = np.diff(np.interp(np.linspace(0, 1, column_count + 1), edges, integrals))
        heights: Floats = column_areas * column_count * np.interp(t, (0, 1), self.weight)
        return heights


@dataclass(frozen=True, eq=False)
class Area(Primitive):
    """The outlined area between the bottom of the plot area and the sum of `terms`."""

    terms: tuple[StepFunction, ...]
    column_count: int
    FILL_OPACITY: ClassVar[float] = 0.55

    def compute_outline(self, t: float) -> Floats:
        """Positions of shape (`column_count`, 2)."""
        heights = sum(term.compute_heights(t, self.column_count) for term in self.terms)
        return np.column_stack([(np.arange(self.column_count) + 0.5) / self.column_count, 1 - heights])


@dataclass(frozen=True, eq=False)
class Axis(Primitive):
    """Grid lines in `color` and tick labels, at coordinates along `direction`."""

    direction: Literal["x", "y"]
    grid_lines: tuple[float, ...]
    labels: tuple[Tick, ...]
    label_offset_px: float
    """The distance below the bottom edge for "x", and to the right of the left edge for "y"."""


@dataclass(frozen=True)
class View:
    """The primitives of both panels, in drawing order. `name` is the stored value of the `view` setting."""

    name: str
    label: str
    geodesic: tuple[Primitive, ...]
    mixture: tuple[Primitive, ...]


@dataclass(frozen=True, eq=False)
class RegionOverlay:
    """Drawn over the geodesic when a region is selected.

    `positions` has shape (n, 2). Each `Points` in `primitives` has n rows, and is reduced to the rows whose
    position is within `brush_radius` of the region.
    """

    positions: Float32s
    brush_radius: float
    primitives: tuple[Primitive, ...]


@dataclass(frozen=True)
class Animation:
    """Everything that the player or an exporter draws for one morph."""

    kind: str
    """The kind of distribution. Only style sheets read it, to size the panels."""
    views: tuple[View, ...]
    """The first is the default."""
    aspect_ratio: float = 1
    """The width of an exported panel over its height."""
    preserves_aspect_ratio: bool = False
    """Whether the plot area keeps `aspect_ratio`, centered in its panel, or is stretched to fill it."""
    padding_px: tuple[float, float, float, float] = (0, 0, 0, 0)
    """Left, top, right and bottom, between the panel and the plot area."""
    region_overlay: RegionOverlay | None = None
    is_photograph: bool = False
    """Whether a phone gives the geodesic its full width, with the mixture as an inset."""
    subtitles: tuple[str, str] = ("mass moves", "mass fades")
    """Beside the player's titles of the geodesic and the mixture."""
    blend_range: tuple[float, float] = (0, 1)
    """The part of the way from the source's color to the target's that "blend" covers."""

    def get_view(self, name: str | None) -> View:
        """Return the view called `name`, or the default view if there is none."""
        return next((view for view in self.views if view.name == name), self.views[0])
