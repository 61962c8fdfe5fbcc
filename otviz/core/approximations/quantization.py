"""Reduces a distribution to a few weighted points."""

import heapq

import numpy as np

from otviz.core.arrays import Floats, Ints


def quantize_points(points: Floats, weights: Floats, max_count: int) -> tuple[Floats, Floats]:
    """The centroids (k, d) and masses (k,) of at most `max_count` cells of `points` (n, d).

    `weights` are positive. The cell of greatest inertia is repeatedly cut at its centroid, across its widest
    axis. The mean and the total mass are preserved.
    """
    origin = points[0]
    scale = float(np.abs(points - origin).max()) or 1.0
    offsets = (points - origin) / scale

    def create_cell(indices: Ints) -> tuple[float, int, Ints, Floats, int]:
        masses, cell_offsets = weights[indices], offsets[indices]
        centroid = (masses / masses.sum()) @ cell_offsets
        inertias = masses @ (cell_offsets - centroid) ** 2 * (np.ptp(cell_offsets, axis=0) > 0)
        return -float(inertias.sum()), int(indices[0]), indices, centroid, int(inertias.argmax())

    cells = [create_cell(np.arange(len(points)))]
    while len(cells) < max_count and cells[0][0] < 0:
        _, _, indices, centroid, axis = heapq.heappop(cells)
        coordinates = offsets[indices, axis]
        # Round-off can put the centroid outside the coordinates' range, which would leave a half empty.
        is_low = (coordinates <= max(centroid[axis], coordinates.min())) & (coordinates < coordinates.max())
        for half in (indices[is_low], indices[~is_low]):
            heapq.heappush(cells, create_cell(half))
    centroids = origin + scale * np.array([cell[3] for cell in cells])
    return centroids, np.array([weights[cell[2]].sum() for cell in cells])
