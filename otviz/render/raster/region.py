"""The selected region of an exported animation. `web/player/region.js` is the browser's equivalent."""

import numpy as np
from PIL import Image, ImageDraw

from otviz.render.look import Region
from otviz.render.primitives import Animation, Points, Primitive
from otviz.render.raster.canvas import load_font
from otviz.render.raster.colors import Scheme


def select_region(animation: Animation, region: Region) -> tuple[list[Primitive], float]:
    """Return the overlay's primitives for `region`, and the fraction of the points that it selects."""
    overlay = animation.region_overlay
    if overlay is None:
        return [], 0
    plot_size = np.array([animation.aspect_ratio, 1]) / max(animation.aspect_ratio, 1)
    positions = 0.5 + (overlay.positions - 0.5) * plot_size
    is_selected = np.zeros(len(positions), bool)
    for center in region:
        is_selected |= ((positions - center) ** 2).sum(axis=1) < overlay.brush_radius**2
    primitives = [
        primitive.select_rows(is_selected) if isinstance(primitive, Points) else primitive
        for primitive in overlay.primitives
    ]
    return primitives if is_selected.any() else [], float(is_selected.mean())


def draw_region_label(panel: Image.Image, mass_fraction: float, scheme: Scheme) -> None:
    """Write `mass_fraction` at the bottom of `panel`, unless the panel is too small."""
    text = f"Following about {max(1, int(100 * mass_fraction + 0.5))}% of the mass"
    draw, position = ImageDraw.Draw(panel), (panel.width / 2, panel.height - 20)
    left, top, right, bottom = draw.textbbox(position, text, load_font(16), anchor="mm")
    if left >= 10 and top >= panel.height / 2:
        draw.rounded_rectangle((left - 10, top - 5, right + 10, bottom + 5), 12, scheme["page"])
        draw.text(position, text, scheme["foreground"], load_font(16), anchor="mm")
