"""The normalization that every approximation applies to its inputs before it calls POT.

For the squared distance, translating one input changes no plan and adds a constant to each loss. So each
input is centered on its own mean and rescaled, which keeps POT accurate at any offset and in any unit.
"""

from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Distribution, require_one_kind
from otviz.core.errors import InputError
from otviz.core.kinds import get_operations

_OVERFLOW_MESSAGE = "The positions are so far apart that the result overflows float64. Use a larger unit."


@dataclass(frozen=True)
class Support:
    """The k points of positive mass of `distribution`. `points` (k, d) have mean 0."""

    distribution: Distribution
    indices: Ints
    points: Floats
    weights: Floats
    mean: Floats
    """In the unit of `distribution`."""


@dataclass(frozen=True)
class CenteredPair:
    """Both supports' `points` are in multiples of `unit`, and have coordinates from -1 to 1."""

    source: Support
    target: Support
    unit: float
    shift: Floats
    """The target's mean minus the source's, in the unit of the inputs."""

    def restore_cost(self, centered_cost: float) -> float:
        """The squared loss between the inputs, from that between the centered `points`."""
        with np.errstate(over="ignore"):
            return require_finite(centered_cost * self.unit * self.unit + float(self.shift @ self.shift))


def center_pair(a: Distribution, b: Distribution) -> CenteredPair:
    require_one_kind([a, b])
    a, b = get_operations(a).unify_units([a, b])
    with np.errstate(over="ignore", invalid="ignore"):
        (source_indices, source_origin, x), (target_indices, target_origin, y) = map(_get_offsets, (a, b))
        source_weights, target_weights = a.weights[source_indices], b.weights[target_indices]
        source_mean, target_mean = source_weights @ x, target_weights @ y
        x, y = x - source_mean, y - target_mean
        shift = (target_origin - source_origin) + (target_mean - source_mean)
    source_radius, target_radius, _ = (require_finite(float(np.abs(part).max())) for part in (x, y, shift))
    unit = max(source_radius, target_radius) or 1.0
    return CenteredPair(
        Support(a, source_indices, x / unit, source_weights, source_origin + source_mean),
        Support(b, target_indices, y / unit, target_weights, target_origin + target_mean),
        unit,
        shift,
    )


def require_finite(value: float) -> float:
    if not np.isfinite(value):
        raise InputError(_OVERFLOW_MESSAGE)
    return value


def coerce_count(value: object, name: str, low: int, high: int) -> int:
    """Validate that `value`, the parameter `name`, is an integer from `low` to `high`."""
    if not (isinstance(value, int | np.integer) and low <= value <= high):
        raise InputError(f"{name} is {value!r}; expected an integer from {low:,} to {high:,}.")
    return int(value)


def _get_offsets(distribution: Distribution) -> tuple[Ints, Floats, Floats]:
    """The support's indices, its heaviest point, and its offsets from that, whose mean rounds less."""
    indices = np.flatnonzero(distribution.weights)
    points = distribution.points.reshape(len(distribution.weights), -1)
    origin = points[distribution.weights.argmax()]
    return indices, origin, points[indices] - origin
