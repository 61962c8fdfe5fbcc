"""A geodesic between grids, rendered for display at a higher resolution than it was solved at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Grid
from otviz.core.geodesic import GridGeodesic


class _Residuals(NamedTuple):
    """Each has one array for the source and one for the target. `fading` is empty if all mass moves."""

    moving: list[Floats]
    fading: list[Floats]


class DetailedGeodesic:
    """The frames of `path` at `zoom` times its resolution.

    `details` are its two inputs as read at a larger size. Without them, only the edges become smooth.
    """

    def __init__(self, path: GridGeodesic, zoom: int, details: Sequence[Grid] = ()) -> None:
        self._path, self._zoom, self._details = path, zoom, details

    def frames(self, times: ArrayLike) -> Floats:
        """Mass per pixel of the solve, with shape (n, zoom h, zoom w)."""
        frames = self._enlarge_frames(
            self._path.frames(times)[..., None], times, self._mass_residuals, np.inf
        )
        return frames[..., 0]

    def colour_frames(self, times: ArrayLike) -> Floats:
        return self._enlarge_frames(self._path.colour_frames(times), times, self._color_residuals, 1)

    @cached_property
    def _mass_residuals(self) -> _Residuals | None:
        details = [grid.grid[..., None] for grid in self._details]
        return self._compute_residuals(self._path.frames([0, 1])[..., None], details, keeps_sum=True)

    @cached_property
    def _color_residuals(self) -> _Residuals | None:
        details = [grid.picture.colors for grid in self._details if grid.picture]
        return self._compute_residuals(self._path.colour_frames([0, 1]), details, keeps_sum=False)

    def _enlarge_frames(
        self, frames: Floats, times: ArrayLike, residuals: _Residuals | None, max_value: float
    ) -> Floats:
        from otviz.core.interpolation.detail import add_residuals, enlarge_frame  # Loads Numba.

        count, height, width, channel_count = frames.shape
        enlarged = np.empty((count, self._zoom * height, self._zoom * width, channel_count), np.float32)
        for index, t in enumerate(np.ravel(times).tolist()):
            frame = enlarge_frame(frames[index], self._zoom)
            if residuals and t in (0, 1):
                frame += residuals.moving[int(t)]
            elif residuals and (warps := self._path.compute_warps(t)):
                add_residuals(frame, residuals.moving, warps)
            if residuals and residuals.fading:
                frame += (1 - t) * residuals.fading[0] + t * residuals.fading[1]
            frame.clip(0, max_value, out=enlarged[index])
        return enlarged

    def _compute_residuals(
        self, endpoints: Floats, details: list[Floats], *, keeps_sum: bool
    ) -> _Residuals | None:
        from otviz.core.interpolation.detail import enlarge_frame, resize_channels

        if len(details) < 2:
            return None
        path, moving, fading = self._path, [], []
        for index, solved in enumerate((path.transport.source, path.transport.target)):
            assert isinstance(solved, Grid)
            enlarged = enlarge_frame(endpoints[index], self._zoom)
            left, top = self._zoom * np.subtract(solved.origin, path.source.origin)
            height, width = self._zoom * np.array(solved.shape)
            box, residual = np.s_[top : top + height, left : left + width], np.zeros_like(enlarged)
            if max(details[index].shape[:2]) > max(solved.shape):
                resized = resize_channels(details[index], (width, height))
                residual[box] = resized * (enlarged.sum() / resized.sum() if keeps_sum else 1) - enlarged[box]
            fractions = resize_channels(path.moved_fractions[index][..., None], enlarged.shape[1::-1]).clip(
                0, 1
            )
            moving.append(residual * fractions)
            fading.append(residual - moving[-1])
        return _Residuals(moving, fading if any(part.min() < 1 for part in path.moved_fractions) else [])
