"""Frames of a geodesic between grids along which mass is also destroyed and created."""

from dataclasses import dataclass, replace

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Grid, from_grid
from otviz.core.geodesic import GridGeodesic
from otviz.core.transport import transport


@dataclass(frozen=True, eq=False)
class PartialGridGeodesic(GridGeodesic):
    """The mass that moves follows an ordinary geodesic, and the rest cross-fades."""

    @cached_property
    def moved_fractions(self) -> tuple[Floats, Floats]:
        result = self.transport
        starts, ends, _ = result.pieces
        if np.array_equal(starts, ends):
            return np.zeros(self.source.shape), np.zeros(self.source.shape)
        fractions = []
        for canvas, side, axis in ((self.source, result.source, 1), (self.target, result.target, 0)):
            assert isinstance(side, Grid)
            (left, top), (height, width) = np.subtract(side.origin, canvas.origin), side.shape
            masses = np.zeros(canvas.shape)
            masses[top : top + height, left : left + width] = result.plan.sum(axis=axis).reshape(side.shape)
            given = canvas.grid * result.totals[1 - axis]
            fractions.append(np.divide(masses, given, out=np.zeros_like(masses), where=given > 0).clip(0, 1))
        return fractions[0], fractions[1]

    def compute_warps(self, t: float) -> list[Floats]:
        return self._moved_path.compute_warps(t) if self._moved_path else []

    @cached_property
    def _moved_path(self) -> GridGeodesic | None:
        if not self.moved_fractions[0].any():
            return None
        source, target = map(_select_part, (self.source, self.target), self.moved_fractions)
        return GridGeodesic(source, target, transport(source, target), self.settings)

    def _compute_masses(self, t: float) -> Floats:
        (source_total, target_total), (source_moved, target_moved) = (
            self.transport.totals,
            self.moved_fractions,
        )
        masses = (1 - t) * source_total * (1 - source_moved) * self.source.grid
        masses += t * target_total * (1 - target_moved) * self.target.grid
        if self._moved_path:
            masses += self.transport.pieces[2].sum() * self._moved_path._compute_masses(t)
        return masses

    def _compute_colors(self, t: float) -> Floats:
        colors = self._cross_fade_colors(t)
        if path := self._moved_path:
            colors = colors + path._compute_colors(t) - path._cross_fade_colors(t)
        return colors.clip(0, 1)


def _select_part(grid: Grid, fractions: Floats) -> Grid:
    picture = grid.picture
    if picture:
        background = np.array(picture.background)
        picture = replace(picture, colors=background + fractions[..., None] * (picture.colors - background))
    return from_grid(fractions * grid.grid, origin=grid.origin, picture=picture).replace_scale(grid.scale)
