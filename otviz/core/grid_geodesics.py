"""Selects the class of a geodesic between grids."""

import math

import numpy as np

from otviz.core.distributions import Grid, from_grid
from otviz.core.geodesic import GridGeodesic
from otviz.core.grid_alignment import (
    compute_common_box,
    pad_to_common_canvas,
    splat_bilinear,
)
from otviz.core.interpolation.settings import FRAME_SETTINGS, InterpolationSettings
from otviz.core.limits import MAX_CANVAS_PIXELS, require_canvas_size
from otviz.core.partial_geodesic import PartialGridGeodesic
from otviz.core.transport_result import Transport


def create_grid_geodesic(
    a: Grid, b: Grid, result: Transport, settings: InterpolationSettings | None = None
) -> GridGeodesic:
    """The geodesic of the aligned grids `a` and `b`, whose optimal plan is `result`."""
    if math.prod(compute_common_box([a, b])[1]) > MAX_CANVAS_PIXELS:
        return _DistantGridGeodesic(a, b, result)
    source, target = pad_to_common_canvas([a, b])
    is_plain = result.max_distance is None and result.totals == (1, 1)
    return (GridGeodesic if is_plain else PartialGridGeodesic)(
        source, target, result, settings or FRAME_SETTINGS
    )


class _DistantGridGeodesic(GridGeodesic):
    """For grids whose common canvas is too large: `path(t)` covers only the box around its own mass."""

    def _interpolate(self, t: float) -> Grid:
        (points, masses), source = self._compute_points(t), self.source
        coordinates = (points - source.points[0]) / source.spacing + source.origin
        low, high = (
            np.floor(coordinates.min(axis=0)).astype(int),
            np.ceil(coordinates.max(axis=0)).astype(int),
        )
        shape = (high - low + 1)[::-1].tolist()
        require_canvas_size(shape)
        canvas = from_grid(np.ones(shape), origin=(low[0], low[1]))
        return from_grid(splat_bilinear(coordinates, masses, canvas), origin=canvas.origin).replace_scale(
            source.scale
        )
