"""Animations of the steps of a sequence, on one scale so that nothing jumps where two steps join."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Grid
from otviz.core.geodesic import Geodesic, GridGeodesic
from otviz.core.pixels.morph import PixelMorph
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.sequence import MassSequence, PiecewiseGeodesic, StepPrefetcher
from otviz.render.animation.cloud_animation import create_cloud_animation
from otviz.render.animation.grid_animation import (
    FRAME_COUNT,
    GridStyle,
    choose_intensity_scale,
    create_arrow_view,
    create_grid_animation,
    has_color_content,
)
from otviz.render.animation.line_animation import create_line_animation
from otviz.render.animation.pixel_animation import choose_keyframe_count, create_pixel_animation
from otviz.render.animation.shared_scale import (
    compute_cloud_scale,
    compute_line_scale,
)
from otviz.render.playlist import MORPH_SECONDS, Playlist
from otviz.render.primitives import Animation, Points, Primitive, Segments, View

_TOTAL_SECONDS, _MIN_STEP_SECONDS = 14.0, 0.4
_MIN_FRAME_COUNT = 5
_MAX_ENLARGED_INPUT_COUNT = 24
"""Longer sequences play too fast for enlarged frames to be rendered in time."""
_QUANTILE_ARROW_COUNT = 9
_SIDE_COLORS = ("source", "target")
"""What has these colors belongs to one step and would jump at a join, so default views avoid them."""


class SequenceAnimator:
    """`labels` name the inputs of `sequence`. `dated[i]` is true if axis i holds days since 1970.

    `details` may hold each of its grids at a larger size.
    """

    def __init__(
        self,
        sequence: PiecewiseGeodesic,
        labels: Sequence[str],
        dated: tuple[bool, ...] = (),
        details: Sequence[Grid] = (),
    ) -> None:
        self.sequence, self.labels, self._dated = sequence, tuple(labels), dated
        self._details = details
        self.step_seconds = min(MORPH_SECONDS, max(_MIN_STEP_SECONDS, _TOTAL_SECONDS / sequence.step_count))
        self._frame_count = max(_MIN_FRAME_COUNT, round(FRAME_COUNT * self.step_seconds / MORPH_SECONDS))
        self.kind = sequence.distributions[0].kind if isinstance(sequence, MassSequence) else Grid.kind

    def create_playlist(self, only_view: str | None = None) -> Playlist:
        """`only_view` is the result of `select_only_view`, if the playlist is for one file."""
        sequence, prefetcher = self.sequence, StepPrefetcher(self.sequence)

        def create_step(index: int) -> Animation:
            return self._animate_step(index, prefetcher.solve_step(index), only_view, lambda _: None)

        return Playlist(sequence.step_count, create_step, self.labels, sequence.is_loop, self.step_seconds)

    def create_step(self, index: int, progress: ProgressCallback | None = None) -> Animation:
        """`progress` may raise to cancel."""

        def report_fraction(fraction: float) -> None:
            if progress:
                progress(Progress(fraction))

        return self._animate_step(index, self.sequence.solve_step(index, progress), None, report_fraction)

    def _animate_step(
        self,
        index: int,
        path: Geodesic | PixelMorph,
        only_view: str | None,
        report_fraction: Callable[[float], None],
    ) -> Animation:
        if isinstance(path, PixelMorph):
            animation = self._animate_pixels(path, only_view, report_fraction)
        else:
            animation = self._animate_mass(index, path, only_view, report_fraction)
        if self.sequence.max_distance is not None and self.kind != "line":
            animation = replace(animation, views=tuple(map(_center_radius, animation.views)))
        start, end = (
            item / (self.sequence.input_count - 1) for item in self.sequence.get_input_indices(index)
        )
        return replace(animation, blend_range=(start, end))

    @cached_property
    def _shared_scale(self) -> Any:
        assert isinstance(self.sequence, MassSequence)
        compute_scale: Callable[[Any, bool], Any] = {
            "grid": _choose_grid_style,
            "line": compute_line_scale,
            "cloud": compute_cloud_scale,
        }[self.kind]
        return compute_scale(self.sequence.distributions, self.sequence.normalize)

    def _animate_mass(
        self, index: int, path: Geodesic, only_view: str | None, progress: Callable[[float], None]
    ) -> Animation:
        if isinstance(path, GridGeodesic):
            pair = self.sequence.get_input_indices(index) if self._details else ()
            is_enlarged = self.sequence.input_count <= _MAX_ENLARGED_INPUT_COUNT
            details = [self._details[item] for item in pair] if is_enlarged else None
            return create_grid_animation(
                path,
                progress,
                frames=self._frame_count,
                details=details,
                style=self._shared_scale,
                only_view=only_view,
            )
        if self.kind == "cloud":
            animation = create_cloud_animation(path.transport, self._dated, self._shared_scale)
            plan, points = animation.views
            geodesic = tuple(
                replace(item, color="blend") if item.color in _SIDE_COLORS else item
                for item in points.geodesic
            )
            return replace(animation, views=(replace(points, geodesic=geodesic), plan))
        animation = create_line_animation(
            path.source, path.target, dates=any(self._dated), result=path.transport, scale=self._shared_scale
        )
        (view,) = animation.views
        density = replace(view, geodesic=_drop_sides(view.geodesic), mixture=_drop_sides(view.mixture))
        return replace(animation, views=(density, self._create_quantile_view(path, view)))

    def _animate_pixels(
        self, morph: PixelMorph, only_view: str | None, progress: Callable[[float], None]
    ) -> Animation:
        animation = create_pixel_animation(
            morph, progress, frame_count=choose_keyframe_count(only_view, self._frame_count)
        )
        size = morph.source_image.shape[1::-1]
        starts = ((morph.transport.source.points[:, :2] * max(size) + 0.5) / size).astype(np.float32)
        arrows = create_arrow_view(animation.views[0], starts, starts[morph.permutation], (size[0], size[1]))
        return replace(animation, views=(*animation.views, arrows))

    def _create_quantile_view(self, path: Geodesic, density: View) -> View:
        """The mean move of each band of quantiles of the moved mass, at the height of its level."""
        starts, ends, masses = path.transport.pieces
        if not len(masses):
            return replace(density, name="arrows", label="Arrows")
        edges = np.linspace(0, 1, _QUANTILE_ARROW_COUNT + 1)
        order = np.lexsort((ends, starts))
        fractions = masses[order] / masses.sum()

        def compute_band_means(positions: Floats) -> Floats:
            integrals = np.interp(
                edges, np.r_[0, fractions.cumsum()], np.r_[0, (fractions * positions[order]).cumsum()]
            )
            return np.diff(integrals) * _QUANTILE_ARROW_COUNT

        levels = (edges[:-1] + edges[1:]) / 2
        low, high = self._shared_scale.low, self._shared_scale.high
        tails, heads = (
            np.column_stack([compute_band_means((positions - low) / (high - low)), 1 - levels]).astype(
                np.float32
            )
            for positions in (starts, ends)
        )
        moves = (
            Segments(tails, heads, 1.5, color="foreground"),
            Points(tails, heads, 1 / 150, color="foreground"),
        )
        return View("arrows", "Arrows", (*density.geodesic, *moves), density.mixture)


def _choose_grid_style(grids: Sequence[Grid], _normalize: bool) -> GridStyle:
    """Images are always drawn at their own intensities, so that growth shows."""
    endpoints, frames = ((grid.grid * grid.total_mass for grid in grids) for _ in range(2))
    has_colors = all(grid.picture for grid in grids) and any(map(has_color_content, grids))
    return GridStyle(choose_intensity_scale(endpoints, frames), has_colors)


def _center_radius(view: View) -> View:
    """The circle of `create_radius_circle` lies on each step's source, and would jump at a join."""
    *others, circle = view.geodesic
    assert isinstance(circle, Segments)
    offset = 0.5 - circle.start[-1]
    return replace(
        view, geodesic=(*others, replace(circle, start=circle.start + offset, end=circle.end + offset))
    )


def _drop_sides(primitives: tuple[Primitive, ...]) -> tuple[Primitive, ...]:
    return tuple(primitive for primitive in primitives if primitive.color not in _SIDE_COLORS)
