"""Ground costs: the cost of moving a unit of mass from x to y."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from otviz.core.arrays import Floats

if TYPE_CHECKING:
    from otviz.core.solvers.pricing import ReducedCostIndex


@dataclass(frozen=True)
class PowerCost:
    """The ground cost |x - y|**p for `p` >= 1, with the Euclidean norm."""

    p: float
    allows_kernels: ClassVar[bool] = True
    """If false, the solvers use only POT and NumPy."""

    @property
    def is_quadratic(self) -> bool:
        """Whether the cost is separable by axis, with optimal plans that are invariant under translation."""
        return self.p == 2

    def evaluate_lengths(self, lengths: Floats | float) -> Floats:
        """The cost of each of `lengths`, or infinity on overflow."""
        with np.errstate(over="ignore"):
            costs: Floats = np.abs(lengths) ** self.p
        return costs

    def evaluate_pairs(self, starts: Floats, ends: Floats) -> Floats:
        """The cost from `starts` to `ends`, with coordinates along the last axis and other axes broadcast."""
        with np.errstate(over="ignore"):
            squared = (starts[..., 0] - ends[..., 0]) ** 2
            for axis in range(1, starts.shape[-1]):
                squared += (starts[..., axis] - ends[..., axis]) ** 2
            return squared if self.is_quadratic else squared ** (self.p / 2)

    def compute_length(self, cost: float) -> float:
        """The length that has this `cost`."""
        return float(cost ** (1 / self.p))

    def compute_totals(self, lengths: Floats, masses: Floats, unit: float = 1.0) -> tuple[float, float]:
        """The distance and the total cost of moving `masses` by `lengths`, which are multiples of `unit`."""
        # In units of the longest move, no power overflows and the terms that matter never underflow.
        max_length = lengths.max(initial=0) or 1.0
        scaled_cost = float((masses * (lengths / max_length) ** self.p).sum())
        total_cost = scaled_cost and scaled_cost * float(self.evaluate_lengths(max_length * unit))
        return float(self.compute_length(scaled_cost) * (max_length * unit)), total_cost

    def compute_ratio(self, length: float, reference_length: float) -> float:
        """The cost of `length` relative to that of `reference_length`, at most 1."""
        if length >= reference_length:
            return float(length > 0)
        return float((length / reference_length) ** self.p)

    def create_index(self, points: Floats) -> "ReducedCostIndex":
        """A spatial index of `points` (n, d) for c-transforms under this cost."""
        from otviz.core.solvers.pricing import ReducedCostIndex  # Loads Numba.

        return ReducedCostIndex(points, self.p)


QUADRATIC_COST = PowerCost(2.0)
