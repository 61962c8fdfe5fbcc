"""The pricing step of column generation: for each source x, the targets of least |x - y|**p - v(y).

Targets are partitioned into small cells. The cost is convex in y, and v has an affine upper bound in each
cell, so one evaluation bounds the reduced cost of a whole cell, and most cells are pruned.
"""

import math

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import kernel
from otviz.core.parallel import map_in_parallel
from otviz.core.solvers.clusters import partition_points

_MIN_CELL_SIZE = 64
_BATCH_SIZE = 2000
_MAX_COST = 1e150  # Costs are clipped to this, so that high powers do not overflow.


class ReducedCostIndex:
    """A spatial index of target `points` (m, d) for repeated queries with different potentials."""

    def __init__(self, points: Floats, p: float) -> None:
        # Each query bounds every cell and scans a few, so the best size grows as the root of the count.
        cells = partition_points(points, max(_MIN_CELL_SIZE, math.isqrt(len(points) // 3)))
        self._order = np.argsort(cells, kind="stable")
        self._starts = np.r_[0, np.cumsum(np.bincount(cells))]
        self._points = points[self._order]
        self._p = p
        low, high = (
            extremum.reduceat(self._points, self._starts[:-1]) for extremum in (np.minimum, np.maximum)
        )
        self._centers, self._half_sides = (high + low) / 2, (high - low) / 2
        self._cells = cells[self._order]
        self._offsets = self._points - self._centers[self._cells]
        self._slope_coefficients = _compute_slope_coefficients(self._offsets, self._cells, self._starts)

    def find_cheapest(self, sources: Floats, v: Floats, count: int) -> tuple[Ints, Floats]:
        """The indices (n, `count`) of each source's targets of least cost - `v`, and the minima (n,)."""
        v, count = v[self._order], min(count, len(v))
        # For p = 2 the cost rises above its tangent plane by the same amount from every source.
        curvature = (self._offsets**2).sum(axis=1) if self._p == 2 else 0
        slopes, heights = self._fit_upper_planes(v - curvature)
        planes = np.ascontiguousarray([self._centers.T, self._half_sides.T, slopes.T])
        dimension = None if sources.shape[1] == 2 else sources.shape[1]

        def search_batch(batch: Floats) -> tuple[Ints, Floats]:
            return _find_cheapest(
                batch, self._points, v, self._starts, planes, heights, self._p, count, dimension
            )

        batches = np.array_split(sources, 1 + len(sources) // _BATCH_SIZE)
        indices, minima = map(np.concatenate, zip(*map_in_parallel(search_batch, batches), strict=True))
        return self._order[indices], minima

    def _fit_upper_planes(self, values: Floats) -> tuple[Floats, Floats]:
        """For each cell, the slopes of a plane above `values` and its height at the cell's center."""
        starts = self._starts[:-1]
        differences = values - values[starts][self._cells]
        slopes = np.add.reduceat(self._slope_coefficients * differences[:, None], starts)
        residuals = values - np.einsum("ij,ij->i", slopes[self._cells], self._offsets)
        return slopes, np.maximum.reduceat(residuals, starts)


def _compute_slope_coefficients(offsets: Floats, cells: Ints, starts: Ints) -> Floats:
    """For each point, what a unit value there adds to the least-squares slopes of its cell."""
    means = np.add.reduceat(offsets, starts[:-1]) / np.diff(starts)[:, None]
    indices = cells, np.arange(len(cells)) - starts[cells]
    padded = np.zeros((len(means), np.diff(starts).max(), offsets.shape[1]))
    padded[indices] = offsets - means[cells]
    padded[np.abs(padded) < 1 / _MAX_COST] = 0  # Their reciprocals could overflow.
    coefficients: Floats = np.linalg.pinv(padded, 1e-3).transpose(0, 2, 1)[indices]
    return coefficients


@kernel
def _compute_cost(squared_distance: float, p: float) -> float:
    if p == 2.0:
        return squared_distance
    return (
        float(np.sqrt(squared_distance)) if p == 1.0 else min(float(squared_distance ** (p / 2)), _MAX_COST)
    )


@kernel
def _compute_cell_bounds(
    source: Floats, planes: Floats, heights: Floats, p: float, gradient_scales: Floats, bounds: Floats
) -> None:
    """A lower bound on the reduced cost in each cell, from the tangent plane at its center.

    `planes` (3, d, cells) holds the centers, half sides and slopes. `gradient_scales` is scratch space.
    The loops over cells are innermost, so that they vectorize.
    """
    bounds[:] = 0
    for axis in range(len(source)):
        coordinate = source[axis]
        for cell in range(len(bounds)):
            bounds[cell] += (planes[0, axis, cell] - coordinate) ** 2
    for cell in range(len(bounds)):
        cost = _compute_cost(bounds[cell], p)
        gradient_scales[cell] = 2.0 if p == 2.0 else p * cost / (bounds[cell] + 1e-300)
        bounds[cell] = cost - heights[cell]
    for axis in range(len(source)):
        coordinate = source[axis]
        for cell in range(len(bounds)):
            slope = gradient_scales[cell] * (planes[0, axis, cell] - coordinate) - planes[2, axis, cell]
            bounds[cell] -= abs(slope) * planes[1, axis, cell]


@kernel
def _find_cheapest(
    sources: Floats,
    points: Floats,
    v: Floats,
    starts: Ints,
    planes: Floats,
    heights: Floats,
    p: float,
    count: int,
    dimension: int | None,
) -> tuple[Ints, Floats]:
    """`dimension` is None for 2, which Numba compiles separately, with the loop over axes unrolled."""
    axis_count = 2 if dimension is None else dimension
    indices = np.zeros((len(sources), count), np.int64)
    minima = np.empty(len(sources))
    best_costs, gradient_scales, bounds = np.empty(count), np.empty(len(heights)), np.empty(len(heights))
    for i in range(len(sources)):
        source = sources[i]
        _compute_cell_bounds(source, planes, heights, p, gradient_scales, bounds)
        best_costs[:] = np.inf
        first_cell = np.argmin(bounds)
        for step in range(-1, len(bounds)):
            cell = first_cell if step < 0 else step
            if bounds[cell] >= best_costs[count - 1]:
                continue
            bounds[cell] = np.inf
            for j in range(starts[cell], starts[cell + 1]):
                squared_distance = 0.0
                for axis in range(axis_count):
                    squared_distance += (points[j, axis] - source[axis]) ** 2
                reduced_cost = _compute_cost(squared_distance, p) - v[j]
                rank = count - 1
                if reduced_cost >= best_costs[rank]:
                    continue
                while rank > 0 and best_costs[rank - 1] > reduced_cost:
                    best_costs[rank], indices[i, rank] = best_costs[rank - 1], indices[i, rank - 1]
                    rank -= 1
                best_costs[rank], indices[i, rank] = reduced_cost, j
        minima[i] = best_costs[0]
    return indices, minima
