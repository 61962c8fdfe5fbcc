"""Conservative subpixel reconstruction: sharp edges and smooth ramps that keep every pixel's mean."""

from typing import Any, NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.jit import fastmath_kernel, inline_kernel


class Texture(NamedTuple):
    """The summed-area table `sums` of an image with `subdivision` subpixels per pixel on each axis."""

    sums: Floats
    subdivision: int


def create_texture(channels: Floats, max_subpixel_count: int) -> Texture:
    """A texture of `channels` (h, w, c). Larger images get a lower subdivision."""
    height, width, _ = channels.shape
    subdivision = int(np.clip(np.sqrt(max_subpixel_count / (height * width)), 1, 4))
    return Texture(
        _compute_summed_area_table(subdivide_pixels(np.ascontiguousarray(channels, np.float64), subdivision)),
        subdivision,
    )


@fastmath_kernel
def subdivide_pixels(channels: Floats, subdivision: int) -> Floats:
    height, width, channel_count = channels.shape
    fine, subpixels = (
        np.zeros((height * subdivision, width * subdivision, channel_count)),
        np.empty((subdivision, subdivision)),
    )
    for r in range(height):
        for c in range(width):
            for k in range(channel_count):
                if channels[r, c, k] == 0:
                    continue
                _split_pixel(channels, r, c, k, subpixels)
                for i in range(subdivision):
                    for j in range(subdivision):
                        fine[r * subdivision + i, c * subdivision + j, k] = subpixels[i, j]
    return fine


@fastmath_kernel
def _compute_summed_area_table(fine: Floats) -> Floats:
    height, width, channel_count = fine.shape
    sums = np.zeros((height + 1, width + 1, channel_count))
    for r in range(height):
        for k in range(channel_count):
            row_sum = 0.0
            for c in range(width):
                row_sum += fine[r, c, k]
                sums[r + 1, c + 1, k] = sums[r, c + 1, k] + row_sum
    return sums


@inline_kernel
def _get_clamped(channels: Floats, r: int, c: int, k: int) -> float:
    return float(channels[min(max(r, 0), channels.shape[0] - 1), min(max(c, 0), channels.shape[1] - 1), k])


@inline_kernel
def _compute_wide_range(channels: Floats, r: int, c: int, k: int, low: float, high: float) -> float:
    """The range from `low` to `high`, widened by the values two pixels away."""
    for dr in range(-2, 3, 2):
        for dc in range(-2, 3, 2):
            distant_value = _get_clamped(channels, r + dr, c + dc, k)
            low, high = min(low, distant_value), max(high, distant_value)
    return high - low


@fastmath_kernel
def _split_pixel(channels: Floats, r: int, c: int, k: int, subpixels: Floats) -> None:
    """Fill `subpixels` with a ramp along the local gradient, clipped to the neighbors' range.

    If the values level off on both sides, the pixel is part of an edge, and the ramp is steepened to a step.
    """
    value, subdivision = channels[r, c, k], len(subpixels)
    low = high = value
    slope_r = slope_c = 0.0
    for dr in range(-1, 2):
        for dc in range(-1, 2):
            neighbor_value = _get_clamped(channels, r + dr, c + dc, k)
            low, high = min(low, neighbor_value), max(high, neighbor_value)
            slope_r += neighbor_value * dr * (2 - abs(dc)) / 8
            slope_c += neighbor_value * dc * (2 - abs(dr)) / 8
    subpixels[:] = value
    if min(value - low, high - value) <= 1e-6 * (abs(low) + abs(high)) + 1e-30 or subdivision == 1:
        return
    steepness = 1 + 7 * max(
        0.0, ((high - low) / _compute_wide_range(channels, r, c, k, low, high) - 0.85) / 0.15
    )
    below, above = low - steepness * (high - low), high + steepness * (high - low)
    middle, mean = value, value
    for _ in range(10):
        mean = 0.0
        for i in range(subdivision):
            for j in range(subdivision):
                tilt = slope_r * ((i + 0.5) / subdivision - 0.5) + slope_c * ((j + 0.5) / subdivision - 0.5)
                subpixels[i, j] = min(max(middle + steepness * tilt, low), high)
                mean += subpixels[i, j] / subdivision**2
        if abs(mean - value) <= 1e-3 * (high - low):
            break
        below, above = (middle, above) if mean < value else (below, middle)
        middle = (below + above) / 2
    # The bisection's remaining error is removed by moving every subpixel toward one end of the range.
    end = high if mean < value else low
    for i in range(subdivision):
        for j in range(subdivision):
            subpixels[i, j] += (end - subpixels[i, j]) * (value - mean) / (end - mean)


@fastmath_kernel
def sample_texture(texture: Texture, coordinates: Floats, mask: Floats) -> Floats:
    """Box-filter `texture` at `coordinates` (2, h, w) where `mask` is positive. Returns (c, h, w).

    The box spans the step between adjacent coordinates, so magnified edges stay sharp and minified detail
    does not alias.
    """
    _, height, width = coordinates.shape
    sums, subdivision = texture
    channel_count = sums.shape[2]
    sampled = np.zeros((channel_count, height, width), np.float32)
    last_row, last_column = sums.shape[0] - 1.0, sums.shape[1] - 1.0
    for r in range(height):
        for c in range(width):
            if mask[r, c] <= 0:
                continue
            box_height = _compute_footprint(
                coordinates[0, max(r - 1, 0), c],
                coordinates[0, r, c],
                coordinates[0, min(r + 1, height - 1), c],
            )
            box_width = _compute_footprint(
                coordinates[1, r, max(c - 1, 0)],
                coordinates[1, r, c],
                coordinates[1, r, min(c + 1, width - 1)],
            )
            area = box_height * box_width * subdivision**2
            row, column = coordinates[0, r, c] + 0.5, coordinates[1, r, c] + 0.5
            top, bottom = (
                _locate_subpixel(row - box_height / 2, subdivision, last_row),
                _locate_subpixel(row + box_height / 2, subdivision, last_row),
            )
            left, right = (
                _locate_subpixel(column - box_width / 2, subdivision, last_column),
                _locate_subpixel(column + box_width / 2, subdivision, last_column),
            )
            for k in range(channel_count):
                inside = _interpolate_sum(sums, bottom, right, k) - _interpolate_sum(sums, bottom, left, k)
                inside -= _interpolate_sum(sums, top, right, k) - _interpolate_sum(sums, top, left, k)
                sampled[k, r, c] = inside / area
    return sampled


@inline_kernel
def _locate_subpixel(coordinate: float, subdivision: int, last: float) -> tuple[Any, Any, Any]:
    """The two edges of the subpixel that contains `coordinate`, and the fraction between them."""
    scaled = min(max(coordinate * subdivision, 0.0), last)
    edge = np.int32(min(scaled, last - 1))
    return np.uint32(edge), np.uint32(edge + 1), scaled - edge


@fastmath_kernel
def _interpolate_linearly(start: float, end: float, fraction: float) -> float:
    return start + fraction * (end - start)


@inline_kernel
def _interpolate_sum(
    sums: Floats, row: tuple[Any, Any, float], column: tuple[Any, Any, float], k: int
) -> float:
    above = _interpolate_linearly(sums[row[0], column[0], k], sums[row[0], column[1], k], column[2])
    below = _interpolate_linearly(sums[row[1], column[0], k], sums[row[1], column[1], k], column[2])
    return _interpolate_linearly(above, below, row[2])


@fastmath_kernel
def _compute_footprint(before: float, current: float, after: float) -> float:
    """The smaller one-sided difference, so that a discontinuity is not averaged over."""
    back, forward = current - before, after - current
    step = min(back, forward) if back > 0 and forward > 0 else max(back, forward)
    return min(max(step, 0.25), 6.0)
