"""k-d partitions of points."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints


def partition_points(points: Floats, max_cell_size: int) -> Ints:
    """The cell index of each of `points` (n, d), from median splits along each cell's longest axis."""
    order, starts = _split_recursively(points, max_cell_size, lambda sizes: sizes // 2)
    cell_indices = np.empty(len(points), dtype=np.intp)
    cell_indices[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(points)))
    return cell_indices


def sort_into_binary_cells(points: Floats, min_cell_size: int) -> Ints:
    """An order of `points` in which each aligned run of 2**k >= `min_cell_size` points is a k-d cell."""
    return _split_recursively(points, min_cell_size, lambda sizes: 2 ** np.frexp(sizes - 1)[1] // 2)[0]


def _split_recursively(
    points: Floats, max_cell_size: int, compute_left_sizes: Callable[[Ints], Ints]
) -> tuple[Ints, Ints]:
    """The points' indices, sorted by cell, and the start of each cell."""
    count = len(points)
    ranks = np.argsort(np.argsort(points, axis=0), axis=0)
    order, starts = np.arange(count), np.array([0])
    while (sizes := np.diff(starts, append=count)).max() > max_cell_size:
        ordered = points[order]
        extents = np.maximum.reduceat(ordered, starts) - np.minimum.reduceat(ordered, starts)
        axes = np.repeat(extents.argmax(axis=1), sizes)
        order = order[np.argsort(np.repeat(starts, sizes) * count + ranks[order, axes])]
        starts = np.union1d(starts, starts + compute_left_sizes(sizes))
    return order, starts
