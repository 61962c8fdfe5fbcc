"""A sparse transport plan in coordinate format, and the result type of the solvers."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints, compute_norms
from otviz.core.masses import INTEGER_MASS_TOTAL

if TYPE_CHECKING:
    from otviz.core.solvers.grid.multiscale import GridSolution

_NEGLIGIBLE_MASS = 64 / INTEGER_MASS_TOTAL


class SparsePlan(NamedTuple):
    """`masses[k]` moves from source point `rows[k]` to target point `columns[k]`."""

    rows: Ints
    columns: Ints
    masses: Floats

    def drop_negligible_entries(self, source_masses: Floats, target_masses: Floats) -> "SparsePlan":
        """Drop entries caused by round-off, which a high p would magnify, unless a point is that light."""
        endpoint_masses = np.minimum(source_masses[self.rows], target_masses[self.columns])
        is_kept = self.masses > np.minimum(_NEGLIGIBLE_MASS, 1e-3 * endpoint_masses)
        return SparsePlan(self.rows[is_kept], self.columns[is_kept], self.masses[is_kept])

    def transpose(self) -> "SparsePlan":
        return SparsePlan(self.columns, self.rows, self.masses)

    def remap_indices(self, source_indices: Ints, target_indices: Ints) -> "SparsePlan":
        return SparsePlan(source_indices[self.rows], target_indices[self.columns], self.masses)

    def compute_lengths(self, source_points: Floats, target_points: Floats) -> Floats:
        displacements = target_points.take(self.columns, axis=0) - source_points.take(self.rows, axis=0)
        return np.abs(displacements) if displacements.ndim == 1 else compute_norms(displacements)


class CertifiedPlan(NamedTuple):
    """A plan, the `lengths` of its entries, and a bound `gap` on the relative error of its cost.

    `potentials` are the solver's (u, v), with -inf at the points that it omitted.
    """

    entries: SparsePlan
    lengths: Floats
    gap: float
    potentials: tuple[Floats, Floats] | None = None
    grid_solution: "GridSolution | None" = None

    def transpose(self) -> "CertifiedPlan":
        """The plan from the target to the source. `grid_solution` keeps its direction."""
        potentials = self.potentials and self.potentials[::-1]
        return self._replace(entries=self.entries.transpose(), potentials=potentials)

    def scale_potentials(self, factor: float) -> "CertifiedPlan":
        if factor == 1 or self.potentials is None:
            return self
        with np.errstate(over="ignore", invalid="ignore"):
            return self._replace(potentials=(self.potentials[0] * factor, self.potentials[1] * factor))


def expand_potential(values: Floats | Ints, indices: Ints, point_count: int) -> Floats:
    """A potential on `point_count` points that is `values` at `indices`, and -inf elsewhere."""
    potential = np.full(point_count, -np.inf)
    potential[indices] = values
    return potential


def split_masses(keys: Floats | Ints, masses: Ints, marginal: Ints) -> tuple[Ints, Ints, Ints]:
    """The northwest corner rule between `masses`, in the order of their `keys`, and `marginal`.

    Returns each piece's index in `masses`, its index in `marginal`, and its mass.
    """
    order = np.argsort(keys, kind="stable")
    ends, point_ends = np.cumsum(masses[order]), np.cumsum(marginal)
    cuts = sort_unique(np.r_[ends, point_ends])
    return order[np.searchsorted(ends, cuts)], np.searchsorted(point_ends, cuts), np.diff(cuts, prepend=0)


def sort_unique(values: Ints) -> Ints:
    values = np.sort(values)  # Several times faster than np.unique, which hashes.
    distinct: Ints = np.r_[values[:1], values[1:][values[1:] != values[:-1]]]
    return distinct
