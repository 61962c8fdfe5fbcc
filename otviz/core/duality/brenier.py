"""Brenier's convex potential of two grids, and the map that is its gradient."""

from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.projection import project_grids
from otviz.core.distributions import Grid
from otviz.core.transport_result import Transport

_RAY_COUNT = 180


@dataclass(frozen=True)
class BrenierPotential:
    """The convex function max over j of (x - `center`) @ `slopes`[j] - `offsets`[j].

    It equals (|x - center|**2 - u(x)) / 2 wherever the source has mass, and the optimal map is `center`
    plus its gradient. `center` (2,) is the target's mean, so that the level sets are closed curves.
    """

    center: Floats
    slopes: Floats
    offsets: Floats
    minimizer: Floats
    """The source point (2,) of least value."""
    value_range: tuple[float, float]
    """Over the source's support."""

    @classmethod
    def from_transport(cls, result: Transport) -> "BrenierPotential":
        """`result` is for p = 2."""
        source, target, (u, v) = result.source, result.target, result.potentials
        center = target.weights @ target.points
        slopes, points = target.points[target.weights > 0] - center, source.points[source.weights > 0]
        offsets = ((slopes**2).sum(axis=1) - v[target.weights > 0]) / 2
        values = (((points - center) ** 2).sum(axis=1) - u[source.weights > 0]) / 2
        return cls(center, slopes, offsets, points[values.argmin()], (values.min(), values.max()))

    def compute_level_sets(self, levels: Floats, max_radius: float) -> Floats:
        """A closed polygon (k, n, 2) for each of `levels` (k,), cut off at `max_radius` from `minimizer`.

        Each vertex is where a ray from `minimizer` first meets a level on one of the affine pieces.
        """
        angles = np.linspace(0, 2 * np.pi, _RAY_COUNT, endpoint=False)
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        rates = directions @ self.slopes.T
        start_values = self.slopes @ (self.minimizer - self.center) - self.offsets
        inverse_radii = [(rates / np.maximum(level - start_values, 1e-12)).max(axis=1) for level in levels]
        radii = 1 / np.maximum(inverse_radii, 1 / max_radius)
        polygons: Floats = self.minimizer + radii[..., None] * directions
        return polygons


def compute_pixel_map(source: Grid, target: Grid) -> Floats:
    """The (x, y) that each pixel of `source` goes to, shape (h, w, 2), or NaN where it has no mass.

    The grids have no scale. The plan is softened by about a pixel, since a plan between pixels splits mass.
    """
    support, (projection,) = project_grids(source, [target])
    pixel_map = np.full((source.weights.size, 2), np.nan)
    pixel_map[support] = projection
    return pixel_map.reshape(*source.shape, 2)
