"""Transport with a maximum distance, beyond which mass is destroyed and created."""

from dataclasses import dataclass, field

import numpy as np

from otviz.core.arrays import Floats, make_read_only
from otviz.core.caching import cached_property
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution
from otviz.core.limits import require_solvable_with_max_distance
from otviz.core.potentials import compute_partial_potentials
from otviz.core.progress import ProgressCallback, scale_lower_bound
from otviz.core.solvers.partial import PartialPlan, compute_diameter, solve_partial
from otviz.core.transport_result import Transport


@dataclass(frozen=True, eq=False, kw_only=True)
class _PartialTransport(Transport):
    """A plan that may leave mass unmoved."""

    _partial_plan: PartialPlan = field(repr=False)

    @cached_property
    def destroyed_mass(self) -> Floats:
        return make_read_only(self._partial_plan.destroyed_mass * max(self.totals))

    @cached_property
    def created_mass(self) -> Floats:
        return make_read_only(self._partial_plan.created_mass * max(self.totals))

    def _compute_potentials(self) -> tuple[Floats, Floats]:
        assert self.max_distance is not None
        v = self._partial_plan.target_potential
        return compute_partial_potentials(self.source, self.target, self.ground_cost, self.max_distance, v)


def compute_partial_transport(
    a: Distribution,
    b: Distribution,
    cost: PowerCost,
    max_distance: float,
    totals: tuple[float, float],
    progress: ProgressCallback | None,
) -> Transport:
    require_solvable_with_max_distance(a, b, cost)
    scale = max(totals)
    x, y = _get_coordinates(a), _get_coordinates(b)
    masses = a.weights * (totals[0] / scale), b.weights * (totals[1] / scale)
    plan = solve_partial(
        x, y, *masses, cost, max_distance, scale_lower_bound(progress, cost.compute_length(scale))
    )
    entries = plan.entries._replace(masses=plan.entries.masses * scale)
    # A unit that is destroyed or created costs half as much as one that moves `max_distance`.
    unmoved_mass = scale * (plan.destroyed_mass.sum() + plan.created_mass.sum())
    lengths = np.r_[entries.compute_lengths(a.points, b.points), max_distance if unmoved_mass else 0]
    distance, total_cost = cost.compute_totals(lengths, np.r_[entries.masses, unmoved_mass / 2])
    return _PartialTransport(
        source=a,
        target=b,
        ground_cost=cost,
        distance=distance,
        cost=total_cost,
        gap=plan.gap,
        _entries=entries,
        _solver_potentials=None,
        max_distance=max_distance,
        totals=totals,
        _partial_plan=plan,
    )


def exceeds_all_distances(max_distance: float, a: Distribution, b: Distribution) -> bool:
    return max_distance >= compute_diameter(*(_get_coordinates(side)[side.weights > 0] for side in (a, b)))


def _get_coordinates(distribution: Distribution) -> Floats:
    """The points with shape (n, d), also in 1D."""
    return distribution.points.reshape(-1, distribution.dimension)
