"""The loops over every pixel. An image has shape (h, w, 3) or (h, w, 4), and is uint8 or uint16."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.jit import fastmath_kernel, inline_kernel, kernel

_MAX_OFFSET = 0.49
"""In levels. Below one half, so that the identity table changes no pixel."""


@kernel
def sample_colors(image: NDArray[Any], shift: int, sample_count: int) -> NDArray[np.uint8]:
    """Evenly spaced quantiles of the colors along a Z-order curve, weighted by opacity.

    `shift` reduces the levels to 8 bits. The result has no rows if every pixel is transparent.
    """
    spread = np.zeros(256, np.int64)
    for bit in range(8):
        spread |= (np.arange(256) >> bit & 1) << 3 * bit
    # Two passes, because one histogram of all 2**24 colors would not fit in the cache.
    coarse = np.zeros(2**15, np.int64)
    for row in image:
        for pixel in row:
            coarse[_get_curve_index(pixel, shift, spread) >> 9] += _get_weight(pixel)
    ends = np.cumsum(coarse)
    ranks = ((np.arange(sample_count if ends[-1] else 0) + 0.5) * (ends[-1] / sample_count)).astype(np.int64)
    cells = np.searchsorted(ends, ranks, side="right")
    slots = np.full(len(coarse), sample_count)
    slots[cells] = np.arange(len(cells))
    fine = np.zeros((sample_count + 1, 2**9), np.int64)
    for row in image:
        for pixel in row:
            index = _get_curve_index(pixel, shift, spread)
            fine[slots[index >> 9], index & 511] += _get_weight(pixel)
    colors = np.zeros((len(cells), 3), np.uint8)
    for sample, cell in enumerate(cells):
        rank = ranks[sample] - ends[cell] + coarse[cell]
        index = cell << 9 | np.searchsorted(np.cumsum(fine[slots[cell]]), rank, side="right")
        for bit in range(24):
            colors[sample, 2 - bit % 3] |= (index >> bit & 1) << bit // 3
    return colors


@inline_kernel
def _get_curve_index(pixel: NDArray[Any], shift: int, spread: NDArray[np.int64]) -> Any:
    return spread[pixel[0] >> shift] << 2 | spread[pixel[1] >> shift] << 1 | spread[pixel[2] >> shift]


@inline_kernel
def _get_weight(pixel: NDArray[Any]) -> Any:
    return np.int64(pixel[3]) if len(pixel) == 4 else np.int64(1)


@fastmath_kernel
def compute_block_means(image: NDArray[Any], block_side: int) -> NDArray[np.float32]:
    height, width = image.shape[:2]
    sums = np.zeros(((height - 1) // block_side + 1, (width - 1) // block_side + 1, 4), np.float32)
    for y in range(height):
        for column in range(sums.shape[1]):
            block = sums[y // block_side, column]
            for x in range(column * block_side, min(width, (column + 1) * block_side)):
                for channel in range(3):
                    block[channel] += image[y, x, channel]
                block[3] += 1
    return (sums[:, :, :3] / sums[:, :, 3:]).astype(np.float32)


@fastmath_kernel
def map_rows(
    image: NDArray[Any],
    table: NDArray[np.float32],
    white: int,
    block_means: NDArray[np.float32],
    block_side: int,
    rows: tuple[int, int],
    output: NDArray[Any],
) -> None:
    """Write the colors of `rows` (start, stop) through `table`, which is in levels, to `output`.

    A table that stretches a gradient would turn its steps of one level into bands. So each value is first
    moved toward the local mean, within the interval that rounds to it.
    """
    last_cell, scale = len(table) - 2, (len(table) - 1) / white
    row_means = np.empty_like(block_means[0])
    for y in range(*rows):
        top, bottom, y_weight = _locate_block(y, block_side, len(block_means))
        row_means[:] = block_means[top] + y_weight * (block_means[bottom] - block_means[top])
        for x in range(image.shape[1]):
            left, right, weight = _locate_block(x, block_side, len(row_means))
            red = scale * _dequantize_level(image[y, x, 0], row_means[left, 0], row_means[right, 0], weight)
            green = scale * _dequantize_level(image[y, x, 1], row_means[left, 1], row_means[right, 1], weight)
            blue = scale * _dequantize_level(image[y, x, 2], row_means[left, 2], row_means[right, 2], weight)
            i, j, k = min(int(red), last_cell), min(int(green), last_cell), min(int(blue), last_cell)
            for c in range(3):
                near = _lerp(
                    _lerp(table[i, j, k, c], table[i, j, k + 1, c], blue - k),
                    _lerp(table[i, j + 1, k, c], table[i, j + 1, k + 1, c], blue - k),
                    green - j,
                )
                far = _lerp(
                    _lerp(table[i + 1, j, k, c], table[i + 1, j, k + 1, c], blue - k),
                    _lerp(table[i + 1, j + 1, k, c], table[i + 1, j + 1, k + 1, c], blue - k),
                    green - j,
                )
                output[y, x, c] = min(max(_lerp(near, far, red - i) + 0.5, 0), white)


@inline_kernel
def _locate_block(position: int, block_side: int, block_count: int) -> tuple[int, int, float]:
    """The blocks whose centers enclose `position`, and the weight of the second."""
    coordinate = max((position + 0.5) / block_side - 0.5, 0.0)
    index = int(coordinate)
    return index, min(index + 1, block_count - 1), coordinate - index


@inline_kernel
def _dequantize_level(level: float, left_mean: float, right_mean: float, weight: float) -> float:
    return min(max(_lerp(left_mean, right_mean, weight), level - _MAX_OFFSET), level + _MAX_OFFSET)


@inline_kernel
def _lerp(start: float, end: float, weight: float) -> float:
    return start + weight * (end - start)
