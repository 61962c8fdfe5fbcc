"""Encodes a clip as GIF, WebP or MP4 within a file size that can be posted."""

import io
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np
from PIL import Image

from otviz.core.parallel import map_in_parallel
from otviz.core.progress import Progress, ProgressCallback
from otviz.render.clip import Clip
from otviz.render.frame_layout import Size
from otviz.render.playlist import MORPH_SECONDS
from otviz.render.raster import gif, webp
from otviz.render.raster.colors import Scheme

STEP_COUNT = 56
"""The frame intervals in one morph at normal speed."""
_TICK_MS, _REDUCED_TICK_MS = 50, 80
"""GIF durations are multiples of 10 ms."""
_ENDPOINT_PAUSE_MS = 500
_BUDGET_MS = 6600
"""A file's byte budget is for this duration, a morph there and back. Longer clips get more in proportion."""
_MAX_VIDEO_BYTES = 2_900_000
_SAMPLE_TIMES = (0.125, 0.375, 0.625, 0.875)
_MIN_SCALE = 0.25
_BATCH_FRAME_COUNT = 12
_MAX_SPOOLED_BYTES = 100_000_000

_Result = TypeVar("_Result")


class _ImageFormat(NamedTuple):
    encode_frame: Callable[[Image.Image, int, Scheme], bytes]
    join_frames: Callable[[Sequence[bytes], Size], bytes]
    max_bytes: int


_GIF = _ImageFormat(gif.encode_frame, gif.join_frames, 7_900_000)
_WEBP = _ImageFormat(webp.encode_frame, webp.join_frames, 2_900_000)


@dataclass(frozen=True)
class _Timeline:
    times: list[float]
    tick_ms: int
    tick_counts: list[int]
    """The duration of the frame at each of `times`."""
    reverse_indices: range
    """The frames that are shown again after the last one."""

    def scale_budget(self, max_bytes: int) -> float:
        tick_count = sum(self.tick_counts) + len(self.reverse_indices)
        return max_bytes * max(1, tick_count * self.tick_ms / _BUDGET_MS)


def _build_timeline(clip: Clip, tick_ms: int = _TICK_MS) -> _Timeline:
    """Slow playback doubles the frames, then lengthens them. Fast playback drops frames."""
    playlist, speed = clip.playlist, clip.look.speed
    oversampling = min(2, 1 / speed)
    frames_per_step = STEP_COUNT * oversampling * _TICK_MS / tick_ms * playlist.step_seconds / MORPH_SECONDS
    interval_count = playlist.step_count * max(1, round(frames_per_step))
    tick_counts = [1] * (interval_count + (not playlist.is_loop))
    if not playlist.is_loop:
        tick_counts[0] = tick_counts[-1] = round(_ENDPOINT_PAUSE_MS / tick_ms * oversampling)
    return _Timeline(
        [index / interval_count for index in range(len(tick_counts))],
        round(tick_ms / (speed * oversampling)),
        tick_counts,
        range(interval_count - 1 if clip.look.bounce and not playlist.is_loop else 0, 0, -1),
    )


def get_mp4_unavailable_reason() -> str:
    """Return an error message if PyAV is not installed, and otherwise an empty string."""
    return (
        "" if find_spec("av") else "MP4 needs PyAV, the extra called video. Install it with: pip install av"
    )


def encode_gif(clip: Clip, progress: ProgressCallback | None) -> bytes:
    return _encode_within_budget(clip, _GIF, progress)


def encode_webp(clip: Clip, progress: ProgressCallback | None) -> bytes:
    return _encode_within_budget(clip, _WEBP, progress)


def encode_mp4(clip: Clip, progress: ProgressCallback | None) -> bytes:
    """Encode as H.264 in yuv420p, which presentation software and browsers support."""
    import av
    from av.video.reformatter import ColorRange, Colorspace

    timeline = _build_timeline(clip)
    width, height = clip.compute_frame_layout(0).size

    def render_planes(index: int) -> bytes:
        frame = av.VideoFrame.from_image(clip.render_frame(timeline.times[index])).reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        return frame.to_ndarray().tobytes()

    # The encoder may exceed its rate by one buffer, which holds a second.
    bit_rate = str(8000 * _MAX_VIDEO_BYTES // (_BUDGET_MS + 1000))
    options = {"crf": "18", "preset": "veryfast", "maxrate": bit_rate, "bufsize": bit_rate}
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", Fraction(1000, timeline.tick_ms), options)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = Colorspace.ITU709
        codec.color_range = ColorRange.MPEG
        ticks = _iterate_ticks(timeline, _map_frames(clip, timeline, render_planes, progress))
        for index, planes in enumerate(ticks):
            frame = av.VideoFrame.from_ndarray(np.frombuffer(planes, np.uint8).reshape(-1, width), "yuv420p")
            frame.pts = index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue()


def encode_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def encode_jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()


def _iterate_ticks(timeline: _Timeline, frames: Iterator[bytes]) -> Iterator[bytes]:
    """Yield one of `frames`, which have equal lengths, for each tick. Those shown again wait in a file."""
    with tempfile.SpooledTemporaryFile(_MAX_SPOOLED_BYTES) as spool:
        for frame, tick_count in zip(frames, timeline.tick_counts, strict=True):
            yield from [frame] * tick_count
            if timeline.reverse_indices:
                spool.write(frame)
        for index in timeline.reverse_indices:
            spool.seek(index * len(frame))
            yield spool.read(len(frame))


def _encode_within_budget(clip: Clip, image_format: _ImageFormat, progress: ProgressCallback | None) -> bytes:
    """A clip that would exceed the format's budget gets a lower frame rate, and then smaller frames."""

    def estimate_budget_fraction(timeline: _Timeline, scale: float) -> float:
        def measure_frame(step_time: float) -> int:
            frame = clip.render_frame(step_time / clip.playlist.step_count, scale)
            return len(image_format.encode_frame(frame, timeline.tick_ms, clip.scheme))

        frame_bytes = np.mean(list(map_in_parallel(measure_frame, _SAMPLE_TIMES)))
        frame_count = len(timeline.times) + len(timeline.reverse_indices)
        return float(frame_bytes * frame_count / timeline.scale_budget(image_format.max_bytes))

    timeline, scale = _build_timeline(clip), 1.0
    if (fraction := estimate_budget_fraction(timeline, scale)) > 0.96:
        timeline = _build_timeline(clip, _REDUCED_TICK_MS)
        fraction *= _TICK_MS / _REDUCED_TICK_MS
    while True:
        while fraction > 0.96 and scale > _MIN_SCALE:
            scale = max(_MIN_SCALE, scale * math.sqrt(0.88 / fraction))
            fraction = estimate_budget_fraction(timeline, scale)
        data = _encode_frames(clip, image_format, timeline, scale, progress)
        fraction = len(data) / timeline.scale_budget(image_format.max_bytes)
        # A second pass over several steps would solve them all again.
        if fraction <= 1 or scale == _MIN_SCALE or clip.playlist.step_count > 1:
            return data


def _encode_frames(
    clip: Clip,
    image_format: _ImageFormat,
    timeline: _Timeline,
    scale: float,
    progress: ProgressCallback | None,
) -> bytes:
    def encode_frame(index: int) -> bytes:
        frame = clip.render_frame(timeline.times[index], scale)
        return image_format.encode_frame(frame, timeline.tick_ms * timeline.tick_counts[index], clip.scheme)

    frames = list(_map_frames(clip, timeline, encode_frame, progress))
    frames += [frames[index] for index in timeline.reverse_indices]
    return image_format.join_frames(frames, clip.compute_frame_layout(0, scale).size)


def _map_frames(
    clip: Clip, timeline: _Timeline, function: Callable[[int], _Result], progress: ProgressCallback | None
) -> Iterator[_Result]:
    """Yield `function(index)` for each frame. Threads work within one step, on a bounded batch of frames."""

    def get_batch_key(index: int) -> tuple[int, int]:
        return clip.playlist.locate_time(timeline.times[index])[0], index // _BATCH_FRAME_COUNT

    for _, batch in groupby(range(len(timeline.times)), get_batch_key):
        indices = list(batch)
        clip.load_step(timeline.times[indices[0]])  # In the caller's thread, where a solve can be cancelled.
        for index, result in zip(indices, map_in_parallel(function, indices), strict=True):
            if progress:
                progress(Progress(timeline.times[index]))
            yield result
