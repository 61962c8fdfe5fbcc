"""Animations of point clouds: the points, and a segment for each entry of the transport plan."""

from dataclasses import replace

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, require_drawable
from otviz.core.transport_result import Transport
from otviz.render.animation.max_distance import (
    CREATED,
    DESTROYED,
    MOVED,
    add_radius,
    create_radius_circle,
    find_central_point,
    list_mass_elements,
)
from otviz.render.animation.shared_scale import CloudScale
from otviz.render.axes import compute_square_bounds, create_axes
from otviz.render.primitives import Animation, Axis, Float32s, Points, Segments, ThemeColor, View
from otviz.render.sampling import sample_by_mass

MAX_DRAWN_COUNT = 4000
_POINT_OPACITY = 0.9
_ENDPOINT_OPACITY = (0.35, 0.35)
_TIME_EPSILON = 1e-12
_FADES: tuple[tuple[int, ThemeColor, tuple[float, float]], ...] = (
    (DESTROYED, "source", (_POINT_OPACITY, 0)),
    (CREATED, "target", (0, _POINT_OPACITY)),
)


def create_cloud_animation(
    result: Transport, dated: tuple[bool, ...] = (), scale: CloudScale | None = None
) -> Animation:
    """Animate the plan of `result`, a transport between 2D clouds. `dated[i]` is true for a date axis."""
    source, target = result.source, result.target
    require_drawable(source)
    bounds = scale.bounds if scale else compute_square_bounds(np.vstack([source.points, target.points]))
    max_total = scale.max_total if scale else max(result.totals)
    source_scale, target_scale = np.divide(result.totals, max_total)
    source_masses, source_positions = sample_positions(bounds, source_scale * source.weights, source.points)
    target_masses, target_positions = sample_positions(bounds, target_scale * target.weights, target.points)
    all_starts, all_ends, all_masses, fates = list_mass_elements(result)
    all_masses = all_masses * (max(result.totals) / max_total)
    masses, starts, ends = sample_positions(
        bounds, *(array[fates == MOVED] for array in (all_masses, all_starts, all_ends))
    )

    max_mass = max(source_masses.max(), target_masses.max(), scale.max_mass / max_total if scale else 0)
    source_points = _create_points(source_positions, source_positions, source_masses, max_mass)
    target_points = _create_points(target_positions, target_positions, target_masses, max_mass)
    # At t = 0 and t = 1 the entries of a split point coincide, so the whole point is drawn instead.
    interior = [_create_points(starts, ends, masses, max_mass)]
    for fate, color, opacities in _FADES:
        if (fates == fate).any():
            fading_masses, positions = sample_positions(
                bounds, all_masses[fates == fate], all_starts[fates == fate]
            )
            interior.append(
                replace(
                    _create_points(positions, positions, fading_masses, max_mass),
                    color=color,
                    opacity=opacities,
                )
            )
    moving_points = (
        replace(source_points, time_range=(0, 0)),
        *(replace(points, time_range=(_TIME_EPSILON, 1 - _TIME_EPSILON)) for points in interior),
        replace(target_points, time_range=(1, 1)),
    )
    opacity = float(np.clip(3 / np.sqrt(len(masses) or 1), 0.05, 0.3))
    widths = _collapse_constant(np.clip(masses * len(masses) / (masses.sum() or 1), 0.5, 4))
    plan = (
        Segments(starts, ends, widths, color="muted", opacity=(opacity, opacity)),
        replace(source_points, color="source", opacity=_ENDPOINT_OPACITY),
        replace(target_points, color="target", opacity=_ENDPOINT_OPACITY),
    )
    axes = _create_grid_axes(bounds, dated)
    mixture = (
        *axes,
        replace(source_points, opacity=(_POINT_OPACITY, 0)),
        replace(target_points, opacity=(0, _POINT_OPACITY)),
    )
    plan_view = View("plan", "With the plan", (*axes, *plan, *moving_points), mixture)
    animation = Animation(
        "cloud", (plan_view, View("points", "Points only", (*axes, *moving_points), mixture))
    )
    if result.max_distance is None:
        return animation
    center = sample_positions(bounds, np.ones(1), find_central_point(result)[None])[1][0]
    circle = create_radius_circle(center, result.max_distance / np.ptp(bounds, axis=1))
    return add_radius(animation, circle, result.max_distance)


def create_static_cloud_animation(cloud: Distribution) -> Animation:
    """Return an animation that shows `cloud` at every t."""
    require_drawable(cloud)
    bounds = compute_square_bounds(cloud.points)
    masses, positions = sample_positions(bounds, cloud.weights, cloud.points)
    primitives = (*_create_grid_axes(bounds, ()), _create_points(positions, positions, masses, masses.max()))
    return Animation("cloud", (View("points", "Points only", primitives, primitives),))


def sample_positions(bounds: Floats, masses: Floats, *point_arrays: Floats) -> tuple[Float32s, ...]:
    """Convert points to positions in the plot area, subsampling them to `MAX_DRAWN_COUNT` rows.

    Parameters
    ----------
    bounds : ndarray of shape (2, 2)
        Rows (low, high) for x and y.
    masses : ndarray of shape (n,)
    *point_arrays : ndarray of shape (n, 2)

    Returns
    -------
    tuple of ndarray
        The masses of shape (m,), followed by positions of shape (m, 2) for each of `point_arrays`.
    """
    if len(masses) > MAX_DRAWN_COUNT:
        indices = sample_by_mass(masses, MAX_DRAWN_COUNT)
        masses = np.full(MAX_DRAWN_COUNT, masses.sum() / MAX_DRAWN_COUNT)
        point_arrays = tuple(points[indices] for points in point_arrays)
    top_left, size = (bounds[0, 0], bounds[1, 1]), np.ptp(bounds, axis=1) * (1, -1)
    positions = [(points - top_left) / size for points in point_arrays]
    return tuple(array.astype(np.float32) for array in (masses, *positions))


def _create_points(start: Float32s, end: Float32s, masses: Float32s, max_mass: float) -> Points:
    """Disc areas are proportional to `masses`. The radius for `max_mass` is at most 5% of the panel."""
    radii = min(0.12, 0.05 / np.sqrt(max_mass)) * np.sqrt(masses)
    return Points(start, end, _collapse_constant(radii), opacity=(_POINT_OPACITY, _POINT_OPACITY))


def _collapse_constant(values: Float32s | Floats) -> Float32s | float:
    """Return one number if all `values` are equal, to reduce the payload."""
    return values.astype(np.float32) if not len(values) or np.ptp(values) else float(values[0])


def _create_grid_axes(bounds: Floats, dated: tuple[bool, ...]) -> tuple[Axis, ...]:
    x_ticks, y_ticks = (axis["ticks"] for axis in create_axes(bounds, dated))
    # Labels near the corners are omitted, because they would overlap those of the other axis.
    x_labels = tuple((x, label) for x, label in x_ticks if 0.09 < x < 0.96)
    y_labels = tuple((1 - y, label) for y, label in y_ticks if 0.09 < y < 0.96)
    return (
        Axis("x", tuple(x for x, _ in x_ticks), x_labels, -9, color="line", opacity=(0.6, 0.6)),
        Axis("y", tuple(1 - y for y, _ in y_ticks), y_labels, 5, color="line", opacity=(0.6, 0.6)),
    )
