"""The W2 geodesic (displacement interpolation): each entry of the optimal plan moves in a straight line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, coerce_floats, coerce_number
from otviz.core.caching import cached_property
from otviz.core.display import NotebookDisplayMixin
from otviz.core.distributions import Distribution, Grid, from_grid, from_samples, require_one_kind
from otviz.core.errors import InputError
from otviz.core.grid_alignment import (
    compute_common_box,
    is_scattered,
    splat_bilinear,
)
from otviz.core.immutable import Immutable
from otviz.core.interpolation.settings import FRAME_SETTINGS, InterpolationSettings
from otviz.core.kinds import get_operations
from otviz.core.limits import require_canvas_size
from otviz.core.parallel import map_in_parallel
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import is_solved_in_reverse, transport
from otviz.core.transport_result import Transport

if TYPE_CHECKING:
    from otviz.core.interpolation.interpolator import GridInterpolator


@dataclass(frozen=True, eq=False)
class Geodesic(Immutable, NotebookDisplayMixin):
    """A shortest path in W2. `path(t)` is the distribution at time t, from 0 (source) to 1 (target).

    Attributes
    ----------
    source, target : Distribution
    transport : Transport
        The optimal plan for p = 2.
    """

    source: Distribution
    target: Distribution
    transport: Transport

    def __call__(self, t: float) -> Distribution:
        t = _coerce_time(t)
        if t in (0, 1):
            return self.target if t else self.source
        return self._interpolate(t)

    def _interpolate(self, t: float) -> Distribution:
        return from_samples(*self._compute_points(t))

    def _compute_points(self, t: float) -> tuple[Floats, Floats]:
        """The positions and masses at `t`. Destroyed mass fades out, and created mass fades in."""
        result = self.transport
        starts, ends, masses = result.pieces
        is_destroyed, is_created = result.destroyed_mass > 0, result.created_mass > 0
        points = [
            starts + t * (ends - starts),
            result.source.points[is_destroyed],
            result.target.points[is_created],
        ]
        faded = (1 - t) * result.destroyed_mass[is_destroyed], t * result.created_mass[is_created]
        return np.concatenate(points), np.concatenate([masses, *faded])


@dataclass(frozen=True, eq=False)
class GridGeodesic(Geodesic):
    """A geodesic between grids. Its frames lie on the smallest canvas, of shape (h, w), that holds both."""

    source: Grid
    target: Grid
    settings: InterpolationSettings = field(default=FRAME_SETTINGS, repr=False)

    def frames(self, times: ArrayLike, *, progress: ProgressCallback | None = None) -> Floats:
        """Compute the masses at several times.

        Parameters
        ----------
        times : array_like, shape (n,)
            From 0 to 1.
        progress : callable, optional
            Called with a `Progress` as frames finish; it may raise to cancel.

        Returns
        -------
        ndarray of float32, shape (n, h, w)
        """
        return self._render_frames(self._compute_masses, times, self.source.shape, progress)

    def colour_frames(self, times: ArrayLike, *, progress: ProgressCallback | None = None) -> Floats:
        """Compute color images at several times; mass carries its color. Both grids need a `picture`.

        Parameters
        ----------
        times : array_like, shape (n,)
            From 0 to 1.
        progress : callable, optional
            Called with a `Progress` as frames finish; it may raise to cancel.

        Returns
        -------
        ndarray of float32, shape (n, h, w, 3)
            RGB in 0..1.
        """
        start, end = self.source.picture, self.target.picture
        if start is None or end is None:
            raise InputError(
                "Color frames need two pictures, as otviz.read makes. For plain grids use frames."
            )
        return self._render_frames(self._compute_colors, times, start.colors.shape, progress)

    @property
    def has_smooth_frames(self) -> bool:
        """False if individual pixels matter, which must then not be smoothed."""
        return not self._is_coarse

    def compute_warps(self, t: float) -> list[Floats]:
        """See `GridInterpolator.compute_warps`; empty if nothing moves."""
        return self._interpolator.compute_warps(t) if self.transport.distance else []

    @cached_property
    def moved_fractions(self) -> tuple[Floats, Floats]:
        """For the source and the target, shape (h, w): the part of each pixel that the warps carry."""
        fractions = np.full(self.source.shape, float(self.transport.distance > 0))
        return fractions, fractions

    def _interpolate(self, t: float) -> Grid:
        return from_grid(self._compute_masses(t), origin=self.source.origin).replace_scale(self.source.scale)

    def _compute_masses(self, t: float) -> Floats:
        if t in (0, 1) or self.transport.distance == 0:
            return (self.target if t == 1 else self.source).grid
        if self._is_coarse:
            return splat_bilinear(*self._compute_points(t), self.source)
        return self._interpolator.compute_masses(t)

    def _compute_colors(self, t: float) -> Floats:
        is_static = t in (0, 1) or self.transport.distance == 0
        return self._cross_fade_colors(t) if is_static else self._interpolator.compute_colors(t)

    def _cross_fade_colors(self, t: float) -> Floats:
        assert self.source.picture
        assert self.target.picture
        return (1 - t) * self.source.picture.colors + t * self.target.picture.colors

    def _render_frames(
        self,
        render_frame: Callable[[float], Floats],
        times: ArrayLike,
        shape: tuple[int, ...],
        progress: ProgressCallback | None,
    ) -> Floats:
        require_canvas_size(compute_common_box([self.source, self.target])[1])
        frame_times = [_coerce_time(t) for t in coerce_floats(times, "times").ravel().tolist()]
        frames = np.empty((len(frame_times), *shape), np.float32)
        # The first interior frame fills the caches that the others use, so it is rendered alone.
        order = sorted(range(len(frame_times)), key=lambda index: frame_times[index] in (0, 1))
        frames[order[0]] = render_frame(frame_times[order[0]])
        for done_count, frame in enumerate(
            map_in_parallel(render_frame, [frame_times[index] for index in order[1:]]), start=1
        ):
            frames[order[done_count]] = frame
            if progress:
                progress(Progress((done_count + 1) / len(frame_times), self.transport.distance))
        return frames

    @cached_property
    def _is_coarse(self) -> bool:
        """Whether individual pixels matter, so that frames are splatted from the exact plan, unsmoothed."""
        support_size = np.count_nonzero(self.source.weights) + np.count_nonzero(self.target.weights)
        is_small = (
            self.source.weights.size <= self.settings.max_coarse_canvas_pixels
            or int(support_size) <= self.settings.max_coarse_support_size
        )
        return is_small or is_scattered([self.source, self.target])

    @cached_property
    def _interpolator(self) -> "GridInterpolator":
        from otviz.core.interpolation.interpolator import GridInterpolator

        is_reversed = is_solved_in_reverse(self.transport.source, self.transport.target)
        return GridInterpolator(
            self.source, self.target, self.transport.grid_solution, self.settings, is_reversed=is_reversed
        )


@overload
def geodesic(
    a: Grid,
    b: Grid,
    max_distance: float | None = None,
    normalize: bool = True,
    *,
    progress: ProgressCallback | None = None,
) -> GridGeodesic: ...
@overload
def geodesic(
    a: Distribution,
    b: Distribution,
    max_distance: float | None = None,
    normalize: bool = True,
    *,
    progress: ProgressCallback | None = None,
) -> Geodesic: ...
def geodesic(
    a: Distribution,
    b: Distribution,
    max_distance: float | None = None,
    normalize: bool = True,
    *,
    progress: ProgressCallback | None = None,
) -> Geodesic:
    """Compute the W2 geodesic from `a` to `b`.

    Parameters
    ----------
    a, b : Distribution
        Of one kind and dimension.
    max_distance : float, optional
        Mass that would move farther fades out and in instead. See `transport`.
    normalize : bool
        If false, each side keeps its `total_mass`, and that of `path(t)` runs from one to the other.
    progress : callable, optional
        Called with a `Progress` between the solver's phases; it may raise to cancel.

    Returns
    -------
    Geodesic
        `path(t)` is a distribution of the inputs' kind. Grids give a `GridGeodesic`.

    References
    ----------
    McCann, "A convexity principle for interacting gases", Advances in Mathematics, 1997.

    Examples
    --------
    >>> geodesic(from_samples([0]), from_samples([8]))(0.25).points
    array([2.])
    """
    require_one_kind([a, b])
    operations = get_operations(a)
    a, b = operations.align([a, b])
    return operations.create_geodesic(a, b, transport(a, b, 2, max_distance, normalize, progress=progress))


def _coerce_time(t: float) -> float:
    return coerce_number(t, "t", 0, 1, "Give a time from 0 (the source) to 1 (the target).")
