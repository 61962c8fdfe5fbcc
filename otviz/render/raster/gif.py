"""GIF frames, encoded one at a time. Pillow's own animation writer holds every frame uncompressed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from otviz.render.frame_layout import Size
from otviz.render.raster.colors import Scheme

_TRAILER = b";"
_SAMPLE_STRIDE = 4
_CELL_MASK = 0xFCFCFCFC
"""Pillow looks a color up by the upper 6 bits of each channel."""


def encode_frame(frame: Image.Image, duration_ms: int, scheme: Scheme) -> bytes:
    indexed = _quantize_frame(frame, scheme)
    return b"".join(GifImagePlugin.getdata(indexed, duration=duration_ms, include_color_table=True))


def join_frames(frames: Sequence[bytes], size: Size) -> bytes:
    header, _ = GifImagePlugin.getheader(Image.new("L", size), info={"loop": 0})
    return b"".join([*header, *frames, _TRAILER])


def _quantize_frame(frame: Image.Image, scheme: Scheme) -> Image.Image:
    """Reduce `frame` to 256 colors. The backgrounds of `scheme` stay exact, or they would flicker."""
    exact_colors = [scheme["page"], scheme["background"]]
    count = 256 - len(exact_colors)
    pixels = _pack_pixels(frame)
    adaptive_colors = _select_colors(pixels[::_SAMPLE_STRIDE, ::_SAMPLE_STRIDE].ravel(), count)
    palette = Image.new("P", (1, 1))
    palette.putpalette((adaptive_colors & _CELL_MASK % 256).tobytes())
    indices = np.array(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    colors = np.zeros((256, 3), np.uint8)
    colors[: len(adaptive_colors)], colors[count:] = adaptive_colors, exact_colors
    for index, color in enumerate(exact_colors, count):
        np.putmask(indices, pixels == _pack_pixels(Image.new("RGB", (1, 1), color)).item(), index)
    indexed = Image.fromarray(indices)
    indexed.putpalette(colors.tobytes())
    return indexed


def _pack_pixels(image: Image.Image) -> NDArray[np.uint32]:
    return np.frombuffer(image.tobytes("raw", "RGBX"), np.uint32).reshape(image.height, image.width)


def _select_colors(pixels: NDArray[np.uint32], max_count: int) -> NDArray[np.uint8]:
    """A palette (n, 3) for the packed `pixels`, in which each color is the farthest from those before it.

    Pillow's MAXCOVERAGE does the same on every distinct color, which takes 50 times as long on a photograph.
    """
    _, first_indices, counts = np.unique(pixels & _CELL_MASK, return_index=True, return_counts=True)
    colors = pixels[first_indices].view(np.uint8).reshape(-1, 4)[:, :3]
    channels = np.ascontiguousarray(colors.T, np.float32)
    distances, selected = np.full(len(colors), np.inf, np.float32), [counts.argmax()]
    for _ in range(min(max_count, len(colors)) - 1):
        differences = channels - channels[:, selected[-1], None]
        np.minimum(distances, np.einsum("ij,ij->j", differences, differences), out=distances)
        selected.append(distances.argmax())
    return colors[np.array(selected)]
