"""The result of an exact solve."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from otviz.core.arrays import Floats, make_read_only
from otviz.core.caching import cached_property
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution
from otviz.core.errors import InputError
from otviz.core.immutable import Immutable
from otviz.core.kinds import get_operations
from otviz.core.solvers.sparse_plan import CertifiedPlan, SparsePlan

if TYPE_CHECKING:
    from scipy.sparse import coo_array

    from otviz.core.solvers.grid.multiscale import GridSolution


@dataclass(frozen=True, eq=False)
class Transport(Immutable):
    """An optimal plan from `source`, of n points, to `target`, of m points.

    Attributes
    ----------
    source, target : Distribution
    ground_cost : PowerCost
    distance : float
        W_p, in the unit of the inputs' `points`.
    cost : float
        W_p to the power p.
    gap : float
        A bound on the relative error of `cost`.
    max_distance : float or None
        With one, `cost` includes half its p-th power for each unit of mass that is destroyed or created.
    totals : pair of float
        The mass of the source and of the target in the plan: (1, 1), unless they were not normalized.
    """

    source: Distribution
    target: Distribution
    ground_cost: PowerCost
    distance: float
    cost: float
    gap: float
    _entries: SparsePlan = field(repr=False)
    _solver_potentials: tuple[Floats, Floats] | None = field(repr=False)
    grid_solution: "GridSolution | None" = field(default=None, repr=False)  # Reused for frames.
    max_distance: float | None = None
    totals: tuple[float, float] = (1.0, 1.0)

    @property
    def p(self) -> float:
        """The exponent of the ground cost |x - y|**p."""
        return self.ground_cost.p

    @cached_property
    def plan(self) -> "coo_array":
        """Sparse, shape (n, m): entry (i, j) is the mass moved from source point i to target point j."""
        from scipy.sparse import coo_array

        rows, columns, masses = self._entries
        plan = coo_array(
            (masses, (rows, columns)), shape=(len(self.source.weights), len(self.target.weights))
        )
        plan.sum_duplicates()
        for array in (plan.data, *plan.coords):
            make_read_only(array)
        return plan

    @property
    def pieces(self) -> tuple[Floats, Floats, Floats]:
        """The start points, end points and masses of the plan's k non-zero entries, each of length k."""
        rows, columns, masses = self._entries
        return self.source.points[rows], self.target.points[columns], make_read_only(masses)

    @cached_property
    def destroyed_mass(self) -> Floats:
        """Shape (n,): the mass at each source point that the plan does not move."""
        return make_read_only(np.zeros(len(self.source.weights)))

    @cached_property
    def created_mass(self) -> Floats:
        """Shape (m,): the mass at each target point that the plan does not bring."""
        return make_read_only(np.zeros(len(self.target.weights)))

    def compute_displacements(self) -> Floats:
        """The mean displacement of each source point's moved mass, or 0; shaped as `source.points`."""
        (starts, ends, masses), rows, count = self.pieces, self._entries.rows, len(self.source.weights)
        moved_masses = np.bincount(rows, masses, count)
        fractions = masses / moved_masses[rows]
        axes = [
            np.bincount(rows, fractions * axis, count)
            for axis in (ends - starts).reshape(len(rows), self.source.dimension).T
        ]
        return np.column_stack(axes).reshape(self.source.points.shape).astype(float)

    @cached_property
    def potentials(self) -> tuple[Floats, Floats]:
        """Optimal dual potentials `u`, shape (n,), and `v`, shape (m,), computed on first use.

        Up to round-off, u[i] + v[j] <= |x[i] - y[j]|**p for all points, including those of zero mass, and
        `source.weights @ u + target.weights @ v` equals `cost`, with each side's weights times its
        entry of `totals`. They are not unique.
        """
        if np.isinf(self.cost):
            raise InputError(f"The cost for p = {self.p:g} overflows float64. Use a larger unit of length.")
        zeros = np.zeros(len(self.source.weights)), np.zeros(len(self.target.weights))
        u, v = self._compute_potentials() if self.cost else zeros
        return make_read_only(u), make_read_only(v)

    def _compute_potentials(self) -> tuple[Floats, Floats]:
        entries = self._entries._replace(masses=self._entries.masses / self.totals[0])
        lengths = entries.compute_lengths(self.source.points, self.target.points)
        plan = CertifiedPlan(entries, lengths, self.gap, self._solver_potentials)
        return get_operations(self.source).compute_potentials(
            self.source, self.target, self.ground_cost, plan
        )
