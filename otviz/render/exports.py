"""Exports a morph as an animation, a strip of still frames, or an HTML page with the player."""

from collections.abc import Sequence
from typing import Any

from otviz.core.arrays import coerce_number
from otviz.core.distributions import Grid
from otviz.core.errors import InputError
from otviz.core.geodesic import Geodesic, GridGeodesic
from otviz.core.pixels.morph import PixelMorph
from otviz.core.progress import Progress, ProgressCallback
from otviz.render.animation.grid_animation import create_grid_animation
from otviz.render.animation.pixel_animation import choose_keyframe_count, create_pixel_animation
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.render.clip import Clip
from otviz.render.kinds import RENDERERS
from otviz.render.look import Look as Look
from otviz.render.playlist import Playlist, pack_playlist
from otviz.render.primitives import Animation
from otviz.render.raster import encoders
from otviz.render.standalone_html import create_standalone_html
from otviz.render.svg.stills import render_layout_svg

_ANIMATION_ENCODERS = {
    ".gif": encoders.encode_gif,
    ".webp": encoders.encode_webp,
    ".mp4": encoders.encode_mp4,
}
STILL_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
SUFFIXES = (*_ANIMATION_ENCODERS, *STILL_SUFFIXES, ".html")
_STYLE_SHEETS = (SHARED_WEB_DIRECTORY / "player" / "player.css", SHARED_WEB_DIRECTORY / "morph_page.css")


def create_animation(
    path: Geodesic | PixelMorph,
    dated: tuple[bool, ...] = (),
    progress: ProgressCallback | None = None,
    *,
    details: Sequence[Grid] = (),
    only_view: str | None = None,
) -> Animation:
    """Return the animation of `path`. `dated[i]` is true if axis i holds days since 1970.

    `details` are the two inputs of a geodesic between grids at a larger size, whose detail the frames get.
    `only_view` is the result of `select_only_view`, if the animation is for one file.
    """

    def report_fraction(fraction: float) -> None:
        if progress:
            progress(Progress(fraction))

    if isinstance(path, PixelMorph):
        return create_pixel_animation(path, report_fraction, frame_count=choose_keyframe_count(only_view))
    if isinstance(path, GridGeodesic):
        return create_grid_animation(path, report_fraction, details=details, only_view=only_view)
    return RENDERERS[path.source.kind].create_animation(path, dated, report_fraction)


def select_only_view(suffix: str, look: Look) -> str | None:
    """The one view that a `suffix` file shows, with "" for the default. None if its player needs them all."""
    return None if suffix == ".html" else look.view or ""


def get_unavailable_reason(suffix: str, frame: float | None = None) -> str:
    """Return an error message if a `suffix` file cannot be exported, and otherwise an empty string."""
    if suffix not in SUFFIXES:
        return f"A morph cannot be saved as {suffix!r}. Choose {' or '.join(SUFFIXES)}."
    if frame is not None and suffix not in STILL_SUFFIXES:
        return f"One frame cannot be saved as {suffix!r}. Choose {' or '.join(STILL_SUFFIXES)}."
    return encoders.get_mp4_unavailable_reason() if suffix == ".mp4" else ""


def export(
    morph: Geodesic | PixelMorph | Animation | Playlist,
    suffix: str,
    look: Look | None = None,
    *,
    frame: float | None = None,
    title: str = "",
    caption: str = "",
    progress: ProgressCallback | None = None,
) -> bytes:
    """Encode a morph as a file.

    Parameters
    ----------
    morph : Geodesic, PixelMorph, Animation or Playlist
        Pass the result of `create_animation` to reuse it for several files.
    suffix : {".gif", ".webp", ".mp4", ".png", ".jpg", ".svg", ".html"}
    look : Look, optional
        The panels, color scheme and player settings.
    frame : float, optional
        The time, from 0 to 1, of the one frame that a still image shows. By default it shows a strip of five.
    title, caption : str
        Shown in an HTML file only.
    progress : callable, optional
        Called with a `Progress` after each frame of an animated format.

    Returns
    -------
    bytes
        The contents of the file.
    """
    if reason := get_unavailable_reason(suffix, frame):
        raise InputError(reason)
    look = look or Look()
    only_view = select_only_view(suffix, look)
    animation = (
        create_animation(morph, only_view=only_view) if isinstance(morph, Geodesic | PixelMorph) else morph
    )
    if suffix == ".html":
        data: dict[str, Any] = {"title": title, "caption": caption, "mixture": look.mixture}
        if isinstance(animation, Playlist):
            data["playlist"] = pack_playlist(animation, look.view)
        else:
            data["animation"] = animation
        data["settings"] = look.get_player_settings()
        entry = SHARED_WEB_DIRECTORY / "morph_page.js"
        return create_standalone_html(title or "otviz", entry, data, _STYLE_SHEETS)
    clip = Clip(animation, look)
    if suffix in _ANIMATION_ENCODERS:
        return _ANIMATION_ENCODERS[suffix](clip, progress)
    if frame is None:
        layout = clip.compute_strip_layout()
    else:
        t = coerce_number(frame, "frame", 0, 1, "Give a time from 0 (the start) to 1 (the end).")
        layout = clip.compute_frame_layout(t)
    if suffix == ".svg":
        return render_layout_svg(clip, layout).encode()
    image = clip.render_layout(layout)
    return encoders.encode_png(image) if suffix == ".png" else encoders.encode_jpeg(image)
