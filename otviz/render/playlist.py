"""Animations that play one after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from otviz.core.errors import InputError
from otviz.render.payload import pack_payload
from otviz.render.primitives import Animation

MORPH_SECONDS = 2.8
_MAX_FULL_MEGABYTES, _MAX_PACKED_MEGABYTES = 30, 200


@dataclass(frozen=True)
class Playlist:
    """`step_count` animations of one aspect ratio, each starting where the previous one ends.

    The exporter calls `create_step(index)` in increasing order, and holds one step at a time. It may ask for
    step 0 twice.
    """

    step_count: int
    create_step: Callable[[int], Animation]
    labels: tuple[str, ...] = ()
    """The name of each input, which replaces the time in exported frames."""
    is_loop: bool = False
    """Whether the last step ends on the first input. Playback then neither reverses nor pauses."""
    step_seconds: float = MORPH_SECONDS

    def locate_time(self, t: float) -> tuple[int, float]:
        """Return the index of the step at `t`, which runs from 0 to 1 over all steps, and the time in it."""
        index = min(self.step_count - 1, int(t * self.step_count))
        return index, t * self.step_count - index

    def format_time(self, t: float, number_format: str = ".2f") -> str:
        if self.labels:
            return self.labels[round(t * self.step_count) % len(self.labels)]
        return f"t = {t:{number_format}}"

    def describe_timing(self) -> dict[str, Any]:
        """The first argument of `createPlaylist` in `web/player/playlist.js`."""
        return {
            "labels": self.labels,
            "stepCount": self.step_count,
            "stepSeconds": self.step_seconds,
            "isLoop": self.is_loop,
        }


def pack_step(animation: Animation, view: str | None) -> bytes:
    """With a `view`, nothing else is included. An unknown name selects the default view."""
    if view is not None:
        animation = replace(animation, views=(animation.get_view(view),), region_overlay=None)
    return pack_payload(animation)


def pack_playlist(
    playlist: Playlist, view: str | None, load_step: Callable[[int, str | None], bytes] | None = None
) -> dict[str, Any]:
    """Every step in compressed form, for a page without a server. A long playlist keeps only `view`.

    `load_step(index, view)` may supply the result of `pack_step` from a cache.
    """
    load_step = load_step or (lambda index, name: pack_step(playlist.create_step(index), name))
    steps = [load_step(0, None)]
    only_view = None
    if len(steps[0]) * playlist.step_count > _MAX_FULL_MEGABYTES * 2**20:
        only_view = view or ""
        steps = [load_step(0, only_view)]
    for index in range(1, playlist.step_count):
        if sum(map(len, steps)) / len(steps) * playlist.step_count > _MAX_PACKED_MEGABYTES * 2**20:
            raise InputError(
                f"These {playlist.step_count} steps need more than {_MAX_PACKED_MEGABYTES} MB in a web page. "
                "Use fewer inputs, or save a video."
            )
        steps.append(load_step(index, only_view))
    return playlist.describe_timing() | {"steps": steps}


def create_single_step_playlist(animation: Animation) -> Playlist:
    return Playlist(1, lambda _: animation)
