"""What the animations of every kind add for a maximum distance."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, Ints
from otviz.core.transport_result import Transport
from otviz.render.primitives import Animation, Segments

MOVED, DESTROYED, CREATED = range(3)
_DASH_COUNT = 40
_OPACITY = (0.75, 0.75)


def list_mass_elements(result: Transport) -> tuple[Floats, Floats, Floats, Ints]:
    """The start, end, mass and fate (`MOVED`, `DESTROYED` or `CREATED`) of each part of the mass.

    Masses are fractions of the larger total.
    """
    starts, ends, masses = result.pieces
    is_destroyed, is_created = result.destroyed_mass > 0, result.created_mass > 0
    unmoved = result.source.points[is_destroyed], result.target.points[is_created]
    masses = np.r_[masses, result.destroyed_mass[is_destroyed], result.created_mass[is_created]]
    fates = np.repeat([MOVED, DESTROYED, CREATED], [len(starts), *map(len, unmoved)])
    return (
        np.concatenate([starts, *unmoved]),
        np.concatenate([ends, *unmoved]),
        masses / max(result.totals),
        fates,
    )


def find_central_point(result: Transport) -> Floats:
    """A point where the source has much mass, near its mean."""
    source = result.source
    points = source.points[source.weights >= source.weights.max() / 2]
    offsets = (points - source.weights @ source.points).reshape(len(points), -1)
    return np.asarray(points[np.abs(offsets).sum(axis=1).argmin()])


def create_radius_circle(center: ArrayLike, radii: ArrayLike) -> Segments:
    """A dashed circle and its radius. Both arguments are (x, y) fractions of the plot area."""
    angles = np.pi * np.arange(2 * _DASH_COUNT) / _DASH_COUNT
    points = np.add(center, np.minimum(radii, 1e3) * np.column_stack([np.cos(angles), np.sin(angles)]))
    starts, ends = np.vstack([points[::2], center]), np.vstack([points[1::2], points[0]])
    return Segments(
        starts.astype(np.float32), ends.astype(np.float32), 1.2, color="foreground", opacity=_OPACITY
    )


def create_radius_bar(length: float) -> Segments:
    """A bar at the top left, whose `length` is a fraction of the plot area's width."""
    right = min(length, 1)
    starts = np.array([(0, 0), (0, -0.02), (right, -0.02)], np.float32)
    ends = np.array([(right, 0), (0, 0.02), (right, 0.02)], np.float32)
    return Segments(starts, ends, 1.2, color="foreground", opacity=_OPACITY)


def add_radius(animation: Animation, marker: Segments, max_distance: float) -> Animation:
    """Draw `marker` over the geodesic in every view."""
    views = tuple(replace(view, geodesic=(*view.geodesic, marker)) for view in animation.views)
    return replace(
        animation, views=views, subtitles=(f"moves of at most {max_distance:.3g}", animation.subtitles[1])
    )
