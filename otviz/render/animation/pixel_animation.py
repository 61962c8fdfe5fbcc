"""Animations of a pixel morph beside the cross-fade, with picture and particle views."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from otviz.core.parallel import map_in_parallel
from otviz.core.pixels.morph import PixelMorph
from otviz.render.animation.grid_animation import BRUSH_RADIUS, FRAME_COUNT, KEYFRAME_QUALITY
from otviz.render.payload import encode_image
from otviz.render.primitives import Animation, ColorRaster, Fill, Points, RegionOverlay, View

KEYFRAME_SIDE = 640
_PARTICLES_PER_SIDE, _REGION_POINTS_PER_SIDE = 64, 128


def choose_keyframe_count(only_view: str | None, player_count: int = FRAME_COUNT) -> int:
    """Only the player needs keyframes between the ends. A file with `only_view` renders its own frames."""
    return player_count if only_view is None else 2


def create_pixel_animation(
    morph: PixelMorph,
    progress: Callable[[float], object] = lambda _: None,
    *,
    keep_colors: bool = False,
    frame_count: int = FRAME_COUNT,
    keyframe_side: int = KEYFRAME_SIDE,
) -> Animation:
    """`progress` is called with the completed fraction after each keyframe, and may raise to cancel."""
    height, width = morph.source_image.shape[:2]
    # The player rests at both ends, which therefore have all of the originals' detail.
    source, target = (encode_image(image, lossless=False) for image in morph.details)
    keyframes = [source]
    if times := np.linspace(0, 1, frame_count)[1 : None if keep_colors else -1].tolist():
        zoom = math.ceil(keyframe_side / max(height, width))
        render_frame = morph.create_renderer((zoom * height, zoom * width), keep_colors)
        for keyframe in map_in_parallel(
            lambda t: encode_image(render_frame(t), lossless=False, quality=KEYFRAME_QUALITY), times
        ):
            keyframes.append(keyframe)
            progress(len(keyframes) / frame_count)
    geodesic = ColorRaster(
        (*keyframes, target)[:frame_count], partial(morph.create_renderer, keep_colors=keep_colors)
    )
    picture = View("picture", "Picture", (geodesic,), (ColorRaster((source, target)),))
    followed = _create_points(morph, keep_colors, _REGION_POINTS_PER_SIDE, 0.75)
    dimming = Fill(color="background", opacity=(0.8, 0.8))
    return Animation(
        "grid",
        (picture, _create_particle_view(morph, keep_colors)),
        aspect_ratio=width / height,
        preserves_aspect_ratio=True,
        region_overlay=RegionOverlay(followed.start, BRUSH_RADIUS, (dimming, followed)),
        is_photograph=True,
        subtitles=("pixels travel", "a cross-fade"),
    )


def _create_particle_view(morph: PixelMorph, keep_colors: bool) -> View:
    particles = _create_points(morph, keep_colors, _PARTICLES_PER_SIDE, 0.5)
    lattice = _create_points(morph, keep_colors, _PARTICLES_PER_SIDE, 0.5, is_static=True)
    return View("particles", "Particles", (particles,), (lattice,))


def _create_points(
    morph: PixelMorph, keep_colors: bool, max_points_per_side: int, radius: float, *, is_static: bool = False
) -> Points:
    """Discs for a lattice of source pixels, the farthest moves on top. `radius` is in lattice steps."""
    height, width = morph.source_image.shape[:2]
    step = math.ceil(max(height, width) / max_points_per_side)
    first_row, first_column = (min(step // 2, side - 1) for side in (height, width))
    sources = np.arange(height * width).reshape(height, width)[first_row::step, first_column::step].ravel()
    targets = sources if is_static else morph.permutation[sources]
    start, end = (
        ((np.column_stack([indices % width, indices // width]) + 0.5) / (width, height)).astype(np.float32)
        for indices in (sources, targets)
    )
    start_colors = morph.source_image.reshape(-1, 3)[sources]
    end_colors = start_colors if keep_colors and not is_static else morph.target_image.reshape(-1, 3)[targets]
    points = Points(start, end, radius * step / max(height, width), rgb=(start_colors, end_colors))
    return points.select_rows(np.argsort(np.hypot(*(end - start).T)))
