"""The matrix exp(-slack) between two grids, as a product of one banded factor for each axis.

The slack of an arc is the sum of a horizontal and a vertical part, which meet at the pixel in the source's
row and the target's column. Each part is convex, so its small values lie in one interval.

A factor moves mass within the columns of a flattened grid, several adjacent columns at a time. The horizontal
factor therefore acts on transposed grids. Vectors end with `LANE_COUNT` zeros, which a segment may overlap.
"""

from typing import Any, NamedTuple

import numpy as np

from otviz.core.arrays import Bools, Floats, Ints
from otviz.core.jit import kernel
from otviz.core.solvers.grid.legendre import EMPTY, transform_rows
from otviz.core.solvers.grid.simd import LANE_COUNT, multiply_add

_MAX_SLACK = 5
_WEIGHTS = np.exp(-np.arange(_MAX_SLACK + 1)).astype(np.float32)
_SEGMENTS_PER_PIXEL = 1.5


class Factor(NamedTuple):
    """A sparse matrix. Segment k is a diagonal of `LANE_COUNT` `weights` from (`rows[k]`, `columns[k]`)."""

    rows: Ints
    columns: Ints
    weights: Floats


def create_factors(phi: Ints, is_target: Bools) -> tuple[Factor, Factor]:
    """The horizontal and vertical factor for `phi` and its Legendre transform at the pixels `is_target`."""
    height, width = is_target.shape
    partial_transform, column_breakpoints = transform_rows(phi, width)
    negated_psi, row_breakpoints = transform_rows(partial_transform, height)
    vertical, is_used = _create_factor(partial_transform, row_breakpoints, negated_psi, is_target)
    return _create_factor(phi, column_breakpoints, partial_transform, is_used)[0], vertical


def _create_factor(
    values: Ints, breakpoints: Ints, transform: Ints, is_needed: Bools
) -> tuple[Factor, Bools]:
    """For `transform_rows` of `values`, where `is_needed`. Also returns which of `values` have an entry."""
    capacity = int(_SEGMENTS_PER_PIXEL * values.size)
    while True:
        indices = np.empty((2, capacity), np.uint32)
        weights, is_used = np.zeros(capacity * LANE_COUNT, np.float32), np.zeros(values.shape, bool)
        segments = np.full(len(transform), -1)
        count = _list_segments(values, breakpoints, transform, is_needed, segments, indices, weights, is_used)
        if count >= 0:
            return Factor(indices[0, :count], indices[1, :count], weights), is_used
        capacity *= 2


@kernel
def _list_segments(
    values: Ints,
    breakpoints: Ints,
    transform: Ints,
    is_needed: Bools,
    segments: Ints,
    indices: Ints,
    weights: Floats,
    is_used: Bools,
) -> int:
    """Returns the count, or -1 if `indices` fills up. `segments[y]` is the last segment into row y."""
    (width, height), count, first_segment = values.shape, 0, 0
    for x in range(height):
        for column in range(width):
            lane, value = column % LANE_COUNT, values[column, x]
            first_segment = first_segment if lane else count
            if value == EMPTY:
                continue
            y: Any = np.int64(breakpoints[column, x])
            while y > 0 and value - x * (y - 1) - transform[np.uint64(y - 1), column] <= _MAX_SLACK:
                y -= 1
            while y < len(transform):
                row = np.uint64(y)
                slack = value - x * y - transform[row, column]
                if slack > _MAX_SLACK:
                    break
                if is_needed[row, column]:
                    if segments[row] < first_segment:
                        if count == indices.shape[1]:
                            return -1
                        indices[0, count], indices[1, count] = (
                            x * width + column - lane,
                            y * width + column - lane,
                        )
                        segments[row] = count
                        count += 1
                    weights[np.uint64(segments[row] * LANE_COUNT + lane)] = _WEIGHTS[np.uint64(slack)]
                    is_used[column, x] = True
                y += 1
    return count


@kernel
def multiply_factor(rows: Ints, columns: Ints, weights: Floats, vector: Floats, product: Floats) -> None:
    """Swap `rows` and `columns` for the transposed matrix."""
    for k in range(len(product)):
        product[k] = 0
    for k in range(len(rows)):
        multiply_add(product, rows[k], weights, k * LANE_COUNT, vector, columns[k])


@kernel
def transpose_grid(grid: Floats, height: int, width: int, transposed: Floats) -> None:
    """Both are flattened. Strips of rows keep the writes sequential and the reads in the cache."""
    for top in range(0, height, 8):
        for column in range(width):
            for step in range(8):
                row = min(top + step, height - 1)
                transposed[np.uint64(column * height + row)] = grid[np.uint64(row * width + column)]
