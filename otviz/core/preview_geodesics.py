"""Geodesics between grids that need only POT and NumPy, for use while the kernels compile."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.costs import PowerCost
from otviz.core.distributions import Grid
from otviz.core.geodesic import GridGeodesic
from otviz.core.grid_alignment import fit
from otviz.core.grid_geodesics import create_grid_geodesic
from otviz.core.interpolation.settings import FRAME_SETTINGS
from otviz.core.solvers.registry import MAX_DENSE_GRID_ARCS
from otviz.core.transport import compute_balanced_transport, transport

_SIZES = (48, 40, 32, 24, 16)
"""At the last, any two grids are small enough."""
_MAX_EXHAUSTIVE_ARCS, _BATCH_SIZE = 6000**2, 128
_SETTINGS = FRAME_SETTINGS._replace(max_coarse_canvas_pixels=sys.maxsize)


def compute_coarse_geodesic(a: Grid, b: Grid) -> GridGeodesic:
    """The exact geodesic of the masses, at the largest size that POT's dense solver is used for."""
    grids = [replace(grid, picture=None) for grid in (a, b)]
    for size in _SIZES:
        source, target = fit(grids, size)
        if _count_arcs(source, target) <= MAX_DENSE_GRID_ARCS:
            break
    return create_grid_geodesic(source, target, transport(source, target), _SETTINGS)


def is_solvable_without_kernels(a: Grid, b: Grid) -> bool:
    """Whether POT solves `a` and `b` in less time than the kernels take to compile."""
    return a.shape == b.shape and _count_arcs(a, b) <= _MAX_EXHAUSTIVE_ARCS


def compute_unsmoothed_geodesic(a: Grid, b: Grid) -> GridGeodesic:
    """The exact geodesic of the masses of the aligned `a` and `b`, with frames that are not smoothed."""
    source, target = (replace(grid, picture=None) for grid in (a, b))
    result = compute_balanced_transport(source, target, _ExhaustiveCost(2))
    return create_grid_geodesic(source, target, result, _SETTINGS)


class _ExhaustiveCost(PowerCost):
    allows_kernels = False

    def create_index(self, points: Floats) -> Any:
        return _ExhaustiveIndex(points)


class _ExhaustiveIndex:
    """The interface of `ReducedCostIndex` for p = 2, by evaluating every arc."""

    def __init__(self, points: Floats) -> None:
        self._points = points

    def find_cheapest(self, sources: Floats, v: Floats, count: int) -> tuple[Ints, Floats]:
        from scipy.spatial.distance import cdist

        count = min(count, len(v))
        indices, minima = np.empty((len(sources), count), np.int64), np.empty(len(sources))
        for start in range(0, len(sources), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            values = cdist(sources[batch], self._points, "sqeuclidean") - v
            indices[batch], minima[batch] = values.argpartition(count - 1)[:, :count], values.min(axis=1)
        return indices, minima


def _count_arcs(a: Grid, b: Grid) -> int:
    return int(np.count_nonzero(a.weights)) * int(np.count_nonzero(b.weights))
