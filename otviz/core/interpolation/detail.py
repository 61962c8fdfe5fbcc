"""Frames at a multiple of the solve's resolution.

A frame is enlarged by subpixel reconstruction, which keeps edges smooth. What an input has at the higher
resolution beyond its own reconstruction is a residual, which is warped along with the mass and added.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from otviz.core.arrays import Floats
from otviz.core.interpolation.splat import blur_plane
from otviz.core.interpolation.subpixels import subdivide_pixels
from otviz.core.jit import fastmath_kernel

_SEAM_SIGMA = 0.4
"""In pixels of the solve. It hides the seams between them on a soft edge."""


def enlarge_frame(channels: Floats, zoom: int) -> Floats:
    """Enlarge `channels` (h, w, c) to float32. One channel is mass, and three are colors."""
    if channels.shape[2] > 1:  # Reconstructing each channel's edges separately gives colored fringes.
        columns = _enlarge_rows(np.ascontiguousarray(channels.swapaxes(0, 1), np.float32), zoom)
        return _enlarge_rows(np.ascontiguousarray(columns.swapaxes(0, 1)), zoom)
    subpixels = subdivide_pixels(np.ascontiguousarray(channels, np.float64), zoom)[..., 0].astype(np.float32)
    blurred = blur_plane(np.pad(subpixels, zoom, "symmetric"), _SEAM_SIGMA * zoom)
    return np.ascontiguousarray(blurred[zoom:-zoom, zoom:-zoom, None])


@fastmath_kernel
def _enlarge_rows(image: Floats, zoom: int) -> Floats:
    """Catmull-Rom interpolation along the first axis of `image` (h, w, c)."""
    height, width, channel_count = image.shape
    enlarged = np.empty((zoom * height, width, channel_count), np.float32)
    rows, enlarged_rows = image.reshape(height, -1), enlarged.reshape(zoom * height, -1)
    for r in range(zoom * height):
        position = (r + 0.5) / zoom + 0.5
        after, x = int(position), position % 1
        first, second = rows[max(after - 2, 0)], rows[max(after - 1, 0)]
        third, fourth = rows[min(after, height - 1)], rows[min(after + 1, height - 1)]
        a, b = np.float32(-0.5 * x * (1 - x) ** 2), np.float32(1 + x * x * (1.5 * x - 2.5))
        c, d = np.float32(x * (0.5 + x * (2 - 1.5 * x))), np.float32(-0.5 * x * x * (1 - x))
        for k in range(len(first)):
            enlarged_rows[r, k] = a * first[k] + b * second[k] + c * third[k] + d * fourth[k]
    return enlarged


def resize_channels(channels: Floats, size: tuple[int, int]) -> Floats:
    planes = np.moveaxis(channels.astype(np.float32), 2, 0)
    return np.dstack(
        [np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BICUBIC)) for plane in planes]
    )


def add_residuals(frame: Floats, residuals: Sequence[Floats], warps: Sequence[Floats]) -> None:
    """Add each of `residuals`, of the shape of the enlarged `frame`, to it under its warp.

    A warp has shape (3, h, w): for each pixel of the solve a gain, and its row and column in the input.
    """
    height, width, _ = frame.shape
    for residual, warp in zip(residuals, warps, strict=True):
        zoom = height // warp.shape[1]
        # Each row of the warp is enlarged here, so that the kernel only blends two rows.
        positions = ((np.arange(width) + 0.5) / zoom - 0.5).clip(0, warp.shape[2] - 1)
        left, fractions = positions.astype(np.intp), (positions % 1).astype(np.float32)
        rows = warp.take(left, axis=2)
        rows += fractions * (warp.take(left + 1, axis=2, mode="clip") - rows)
        _add_residual(frame.reshape(height, -1), residual.ravel(), np.asarray(rows, np.float32))


@fastmath_kernel
def _add_residual(frame: Floats, residual: Floats, warp: Floats) -> None:
    """`frame` is (zoom h, zoom w c), `residual` is flat, and `warp` is (3, h, zoom w)."""
    height, width, channel_count = len(frame), warp.shape[2], frame.shape[1] // warp.shape[2]
    zoom, row_stride = height // warp.shape[1], width * channel_count
    scale, shift, zero = np.float32(zoom), np.float32((zoom - 1) / 2), np.float32(0)
    max_row, max_column = np.float32(height - 1.001), np.float32(width - 1.001)
    corners, weights = np.empty(width, np.uint32), np.empty((4, width), np.float32)
    for r in range(height):
        y = min(max((r + 0.5) / zoom - 0.5, 0.0), warp.shape[1] - 1.0)
        above, below, fraction = int(y), min(int(y) + 1, warp.shape[1] - 1), np.float32(y % 1)
        for c in range(width):  # Only this loop vectorizes.
            gain = warp[0, above, c] + fraction * (warp[0, below, c] - warp[0, above, c])
            row = warp[1, above, c] + fraction * (warp[1, below, c] - warp[1, above, c])
            column = warp[2, above, c] + fraction * (warp[2, below, c] - warp[2, above, c])
            row = min(max(row * scale + shift, zero), max_row)
            column = min(max(column * scale + shift, zero), max_column)
            i, j = np.int32(row), np.int32(column)
            lower, right = gain * (row - np.float32(i)), column - np.float32(j)
            corners[c] = i * row_stride + j * channel_count
            weights[0, c], weights[1, c] = (gain - lower) - (gain - lower) * right, (gain - lower) * right
            weights[2, c], weights[3, c] = lower - lower * right, lower * right
        for c in range(width):
            corner, w0, w1, w2, w3 = (
                np.int64(corners[c]),
                weights[0, c],
                weights[1, c],
                weights[2, c],
                weights[3, c],
            )
            for k in range(channel_count):
                frame[r, np.uint64(c * channel_count + k)] += (
                    w0 * residual[np.uint64(corner + k)]
                    + w1 * residual[np.uint64(corner + channel_count + k)]
                    + w2 * residual[np.uint64(corner + row_stride + k)]
                    + w3 * residual[np.uint64(corner + row_stride + channel_count + k)]
                )
