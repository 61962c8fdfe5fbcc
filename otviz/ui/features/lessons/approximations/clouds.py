"""The pair of small clouds on which the lesson runs every method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from otviz import InputError, from_samples
from otviz.core.approximations.quantization import quantize_points
from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Distribution, Grid
from otviz.core.kinds import get_operations

MAX_POINT_COUNT = 200
"""Below 256, so that an index fits in a byte."""
_MISLEADING_POINT_COUNT = 96
_MIN_SPAN, _MAX_SPAN = 1e-140, 1e140


@dataclass(frozen=True)
class CloudPair:
    """Two clouds in the plane, with y pointing up and their common bounding box centered on the origin."""

    source: Distribution
    target: Distribution
    unit: str
    is_reduced: bool = False
    """Whether an input was replaced by fewer points."""

    @cached_property
    def width(self) -> float:
        """The longest side of either cloud's bounding box. Blurs are fractions of it."""
        widths = [float(np.ptp(side.points, axis=0).max()) for side in (self.source, self.target)]
        return max(widths) or self._view_length

    @cached_property
    def _view_length(self) -> float:
        return float(np.ptp(np.vstack([self.source.points, self.target.points]), axis=0).max()) or 1.0

    def convert_to_view(self, lengths: Floats | float) -> Floats:
        """Coordinates or lengths as fractions of the longer side of the common bounding box."""
        return np.asarray(lengths / self._view_length, np.float32)

    def create_view_data(self) -> dict[str, Any]:
        sides = {"source": self.source, "target": self.target}
        return {
            name: {"points": self.convert_to_view(side.points), "masses": side.weights.astype(np.float32)}
            for name, side in sides.items()
        } | {"unit": self.unit, "isReduced": self.is_reduced}


def create_cloud_pair(source: Distribution, target: Distribution, unit: str) -> CloudPair:
    """From two clouds in the plane or two grids. A side of over `MAX_POINT_COUNT` points is quantized."""
    sides = get_operations(source).unify_units([source, target])
    y_direction = -1 if isinstance(source, Grid) else 1
    supports = [
        (side.points[side.weights > 0] * (1, y_direction), side.weights[side.weights > 0]) for side in sides
    ]
    corners = np.vstack([bound(points, axis=0) for points, _ in supports for bound in (np.min, np.max)])
    with np.errstate(over="ignore"):
        span = float(np.ptp(corners, axis=0).max())
    if span and not _MIN_SPAN <= span <= _MAX_SPAN:
        raise InputError(f"The points span {span:.3g}, which is too extreme to square. Use another unit.")
    center = corners.min(axis=0) / 2 + corners.max(axis=0) / 2
    clouds = [
        from_samples(*quantize_points(points - center, weights, MAX_POINT_COUNT))
        if len(weights) > MAX_POINT_COUNT
        else from_samples(points - center, weights)
        for points, weights in supports
    ]
    is_reduced = any(len(weights) > MAX_POINT_COUNT for _, weights in supports)
    return CloudPair(clouds[0], clouds[1], unit, is_reduced)


def create_misleading_pair() -> CloudPair:
    """A ring and a cross that have the same mean and covariance."""
    angles = (np.arange(_MISLEADING_POINT_COUNT) + 0.5) * 2 * np.pi / _MISLEADING_POINT_COUNT
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    radii = np.arange(_MISLEADING_POINT_COUNT // 4) + 0.5
    cross = np.vstack([np.outer(radii, arm) for arm in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    return CloudPair(from_samples(3 * ring), from_samples(3 * cross / np.sqrt(np.mean(radii**2))), "units")
