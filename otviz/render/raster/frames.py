"""Draws the frames and strips of `frame_layout.py` with Pillow."""

from collections.abc import Callable

from PIL import Image, ImageDraw

from otviz.render.frame_layout import STILL_SIDE, Layout, Panel, Size, fit_panel
from otviz.render.look import Look
from otviz.render.palette import SCHEMES
from otviz.render.primitives import Animation
from otviz.render.raster.canvas import Canvas, RasterCache, load_font
from otviz.render.raster.colors import Scheme, resolve_color
from otviz.render.raster.region import draw_region_label, select_region


class FrameRenderer:
    """Renders the panels of `animation` in the scheme, view and region of `look`."""

    def __init__(self, animation: Animation, look: Look) -> None:
        self.animation, self.scheme, self._has_labels = animation, SCHEMES[look.scheme], look.labels
        self.view = animation.get_view(look.view)
        self._overlay, self._selected_fraction = select_region(animation, look.region)
        self._raster_cache = RasterCache()

    def render_geodesic(self, t: float, size: Size) -> Image.Image:
        canvas = Canvas(self.animation, size, self.scheme, t, self._raster_cache)
        panel = canvas.render_primitives([*self.view.geodesic, *self._overlay])
        if self._overlay and self._has_labels:
            draw_region_label(panel, self._selected_fraction, self.scheme)
        return panel

    def render_mixture(self, t: float, size: Size) -> Image.Image:
        canvas = Canvas(self.animation, size, self.scheme, t, self._raster_cache)
        return canvas.render_primitives(self.view.mixture)

    def render_panel(self, panel: Panel, t: float) -> Image.Image:
        return (self.render_geodesic if panel.name == "geodesic" else self.render_mixture)(t, panel.size)

    def render_source(self) -> Image.Image:
        """Render one untitled panel at t = 0."""
        return self.render_mixture(0, fit_panel(self.animation.aspect_ratio, STILL_SIDE, STILL_SIDE))


def draw_layout(layout: Layout, scheme: Scheme, render_panel: Callable[[Panel], Image.Image]) -> Image.Image:
    image = Image.new("RGB", layout.size, scheme["page"])
    for panel in layout.panels:
        image.paste(render_panel(panel), panel.position)
    draw = ImageDraw.Draw(image)
    for text, position, font_size, color, is_centered in layout.labels:
        font = load_font(round(font_size))
        draw.text(position, " ".join(text.split()), scheme[color], font, anchor="ms" if is_centered else "ls")
    if layout.time_bar:
        t, left, right, y, thickness = layout.time_bar
        draw.line((left, y, right, y), scheme["line"], round(thickness))
        draw.circle((left + t * (right - left), y), 2.25 * thickness, resolve_color("blend", scheme, t))
    return image
