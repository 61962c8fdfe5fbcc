"""Splatting of masses onto pixels, and Gaussian blur."""

from typing import Any

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.interpolation.regularization import RegularizedPlan
from otviz.core.jit import fastmath_kernel

_BATCH_SIZE = 512  # Entries per batch: enough to vectorize, and few enough to stay in the CPU cache.


@fastmath_kernel
def splat_plan(
    plan: RegularizedPlan, starts: Floats, ends: Floats, t: float, side: float, height: int, width: int
) -> Floats:
    """Planes (3, h, w) at time `t`: mass, and mass times the total row and column displacement.

    Each entry of `plan` is a square of length `side`, at most one pixel.
    """
    canvas, entries = (
        np.zeros((height + 2) * (width + 2) * 4, np.float32),
        np.empty((5, _BATCH_SIZE), np.float32),
    )
    target_weight, source_weight = np.float32(t), np.float32(1 - t)
    for first in range(0, len(plan.targets), _BATCH_SIZE):
        count = min(_BATCH_SIZE, len(plan.targets) - first)
        for k in range(count):
            arc = np.uint64(first + k)
            i, j = plan.sources[arc], plan.targets[arc]
            row_shift, column_shift = ends[j, 0] - starts[i, 0], ends[j, 1] - starts[i, 1]
            entries[0, k], entries[1, k] = (
                starts[i, 0] + target_weight * row_shift,
                starts[i, 1] + target_weight * column_shift,
            )
            entries[2, k] = source_weight * plan.source_flows[arc] + target_weight * plan.target_flows[arc]
            entries[3, k], entries[4, k] = row_shift, column_shift
        _splat_entries(canvas, width, entries, count, np.float32(1 / side))
    return _extract_planes(canvas, height, width)


def splat_points(
    coordinates: Floats, masses: Floats, displacements: Floats, height: int, width: int
) -> Floats:
    """The planes of `splat_plan` for pixel-sized `masses` at `coordinates` (n, 2) as (row, column)."""
    canvas, entries = (
        np.zeros((height + 2) * (width + 2) * 4, np.float32),
        np.empty((5, len(masses)), np.float32),
    )
    entries[:2], entries[2], entries[3:] = (
        coordinates.T.clip(0, [[height - 1], [width - 1]]),
        masses,
        displacements.T,
    )
    _splat_entries(canvas, width, entries, len(masses), np.float32(1))
    return _extract_planes(canvas, height, width)


@fastmath_kernel
def _splat_entries(canvas: Floats, width: int, entries: Floats, count: int, sharpness: Any) -> None:
    """The rows of `entries` are row, column, mass and the two shifts. Only the first loop vectorizes."""
    row_stride = (width + 2) * 4
    corners, corner_masses = np.empty(count, np.uint32), np.empty((4, count), np.float32)
    for k in range(count):
        (r, row_fraction), (c, column_fraction) = (
            _compute_coverage(entries[0, k], sharpness),
            _compute_coverage(entries[1, k], sharpness),
        )
        above, below = entries[2, k] - entries[2, k] * row_fraction, entries[2, k] * row_fraction
        corners[k] = r * row_stride + c * 4
        corner_masses[0, k], corner_masses[1, k] = above - above * column_fraction, above * column_fraction
        corner_masses[2, k], corner_masses[3, k] = below - below * column_fraction, below * column_fraction
    for k in range(count):
        corner, row_shift, column_shift = np.int64(corners[k]), entries[3, k], entries[4, k]
        for offset, corner_mass in (
            (0, corner_masses[0, k]),
            (4, corner_masses[1, k]),
            (row_stride, corner_masses[2, k]),
            (row_stride + 4, corner_masses[3, k]),
        ):
            canvas[np.uint64(corner + offset)] += corner_mass
            canvas[np.uint64(corner + offset + 1)] += corner_mass * row_shift
            canvas[np.uint64(corner + offset + 2)] += corner_mass * column_shift


@fastmath_kernel
def _compute_coverage(coordinate: float, sharpness: Any) -> tuple[Any, Any]:
    """The first of the two pixels under `coordinate`, in a padded canvas, and the second's fraction."""
    half = np.float32(0.5)
    first = np.int32(coordinate + np.float32(1))
    fraction = (coordinate - np.float32(first) + half) * sharpness + half
    return np.int64(first), min(max(fraction, np.float32(0)), np.float32(1))


@fastmath_kernel
def _extract_planes(canvas: Floats, height: int, width: int) -> Floats:
    planes = np.empty((3, height, width), np.float32)
    for k in range(3):
        for r in range(height):
            for c in range(width):
                planes[k, r, c] = canvas[np.uint64(((r + 1) * (width + 2) + c + 1) * 4 + k)]
    return planes


@fastmath_kernel
def blur_plane(plane: Floats, sigma: float) -> Floats:
    """A Gaussian blur that takes everything outside the plane as zero. SciPy's is several times slower."""
    height, width = plane.shape
    radius = int(2.5 * sigma + 0.5)
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    taps /= taps.sum()
    blurred, row_buffer = np.zeros((height, width), np.float32), np.empty(width + 2 * radius, np.float32)
    for r in range(height):
        row_buffer[:] = 0
        for source_row in range(max(r - radius, 0), min(r + radius + 1, height)):
            tap = np.float32(taps[source_row - r + radius])
            for c in range(width):
                row_buffer[np.uint64(c + radius)] += tap * plane[source_row, c]
        for shift in range(len(taps)):
            tap = np.float32(taps[shift])
            for c in range(width):
                blurred[r, c] += tap * row_buffer[np.uint64(c + shift)]
    return blurred
