"""A single distribution as a PNG image."""

from otviz.core.distributions import Distribution
from otviz.render.kinds import RENDERERS
from otviz.render.look import Look
from otviz.render.raster.encoders import encode_png
from otviz.render.raster.frames import FrameRenderer


def render_static_image(distribution: Distribution, *, mass_only: bool = False) -> bytes:
    """Draw `distribution` as the player draws a source. With `mass_only`, an image's colors are ignored."""
    animation = RENDERERS[distribution.kind].create_static_animation(distribution)
    return encode_png(FrameRenderer(animation, Look(view="density" if mass_only else None)).render_source())
