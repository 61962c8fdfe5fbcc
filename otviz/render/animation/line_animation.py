"""Animations of 1D distributions: slices of the source's histogram move into the target's."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, from_histogram
from otviz.core.transport import transport
from otviz.core.transport_result import Transport
from otviz.render.animation.max_distance import add_radius, create_radius_bar
from otviz.render.animation.shared_scale import LineScale
from otviz.render.axes import create_axis
from otviz.render.histogram import Histogram, bin_masses, compute_histogram
from otviz.render.primitives import Animation, Area, Axis, Segments, StepFunction, ThemeColor, View

_COLUMN_COUNT = 400
_ENDPOINT_OPACITY = (0.25, 0.25)
_FADES: tuple[tuple[ThemeColor, tuple[float, float]], ...] = (("source", (1, 0)), ("target", (0, 1)))


def create_line_animation(
    source: Distribution,
    target: Distribution,
    *,
    dates: bool = False,
    result: Transport | None = None,
    scale: LineScale | None = None,
) -> Animation:
    """Animate the geodesic between the histograms of `source` and `target`.

    If `dates` is true, positions are days since 1970. `result` is their transport, which is needed only if it
    has a maximum distance or other totals than 1.
    """
    source_bars, target_bars = compute_histogram(source), compute_histogram(target)
    low = min(source_bars.edges[0], target_bars.edges[0])
    high = max(source_bars.edges[-1], target_bars.edges[-1])
    if scale:
        low, high = scale.low, scale.high
    moved_bars = [source_bars, target_bars]
    if result:
        source_bars, target_bars = (
            bars._replace(masses=bars.masses * total)
            for bars, total in zip(moved_bars, result.totals, strict=True)
        )
        starts, ends, masses = result.pieces
        moved_bars = [
            bin_masses(starts, masses, source_bars.edges),
            bin_masses(ends, masses, target_bars.edges),
        ]

    def create_steps(bars: Histogram, masses: Floats) -> StepFunction:
        intervals = (np.column_stack([bars.edges[:-1], bars.edges[1:]]) - low) / (high - low)
        return StepFunction(intervals, intervals, masses)

    # A slice is never taller in between than at both endpoints, so those determine the y scale.
    peak = max(
        create_steps(bars, bars.masses).compute_heights(0, _COLUMN_COUNT).max()
        for bars in (source_bars, target_bars)
    )
    if scale:
        peak = scale.peak * (high - low)
    peak = peak or 1  # Bars narrower than the float spacing of their positions have no area.
    source_density, target_density = (
        create_steps(bars, bars.masses / peak) for bars in (source_bars, target_bars)
    )
    endpoints = (
        Area((source_density,), _COLUMN_COUNT, color="source", opacity=_ENDPOINT_OPACITY),
        Area((target_density,), _COLUMN_COUNT, color="target", opacity=_ENDPOINT_OPACITY),
    )
    axis = (
        Segments(np.array([[0, 1]], np.float32), np.array([[1, 1]], np.float32), 2, color="line"),
        Axis("x", (), tuple(create_axis(low, high, dates=dates)["ticks"]), 14),
    )
    terms, fading_areas = [], []
    if moved_bars[0].masses.any():
        start, end, masses = _match_slices(*moved_bars)
        terms.append(StepFunction((start - low) / (high - low), (end - low) / (high - low), masses / peak))
    if result and result.max_distance is not None:
        for bars, moved, (color, weight) in zip((source_bars, target_bars), moved_bars, _FADES, strict=True):
            terms.append(
                replace(create_steps(bars, (bars.masses - moved.masses).clip(0) / peak), weight=weight)
            )
            fading_areas.append(Area((terms[-1],), _COLUMN_COUNT, color=color))
    geodesic = Area(tuple(terms), _COLUMN_COUNT)
    mixture = Area(
        (replace(source_density, weight=(1, 0)), replace(target_density, weight=(0, 1))), _COLUMN_COUNT
    )
    view = View(
        "density", "Density", (*endpoints, geodesic, *fading_areas, *axis), (*endpoints, mixture, *axis)
    )
    animation = Animation("line", (view,), aspect_ratio=1.4, padding_px=(14, 16, 14, 26))
    if not result or result.max_distance is None:
        return animation
    return add_radius(animation, create_radius_bar(result.max_distance / (high - low)), result.max_distance)


def _match_slices(source: Histogram, target: Histogram) -> tuple[Floats, Floats, Floats]:
    """The intervals in `source` and `target`, which have one total, and the masses of matching slices."""
    plan = transport(
        from_histogram(source.masses, source.centers), from_histogram(target.masses, target.centers)
    ).plan
    order = np.lexsort((plan.col, plan.row))
    masses = plan.data[order] * source.masses.sum()
    start = _compute_slice_intervals(source, plan.row[order], masses)
    return start, _compute_slice_intervals(target, plan.col[order], masses), masses


def _compute_slice_intervals(histogram: Histogram, bar_indices: NDArray[np.intp], masses: Floats) -> Floats:
    """Return rows (left, right) that partition each bar among its slices. `bar_indices` is sorted."""
    offsets = np.cumsum(masses) - masses
    offsets -= offsets[np.searchsorted(bar_indices, bar_indices)]
    fractions = np.column_stack([offsets, offsets + masses]) / histogram.masses[bar_indices, None]
    intervals: Floats = histogram.edges[bar_indices, None] + histogram.width * np.clip(fractions, 0, 1)
    return intervals
