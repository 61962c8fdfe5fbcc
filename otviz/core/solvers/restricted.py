"""What POT solves in each step of column generation: transport on a subset of the arcs."""

from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.solvers.certificate import compute_slack
from otviz.core.solvers.network_simplex import solve_dense, solve_sparse
from otviz.core.solvers.sparse_plan import SparsePlan

# Costs are clipped to this for POT, where one huge cost would hide the differences between small ones.
COST_CAP = 1e4
_MAX_REFINEMENTS, _REFINEMENT_TOLERANCE = 3, 1e-9
_AUGMENTED_TOTAL = 4 * INTEGER_MASS_TOTAL  # A power of two, like the total without dummy points.


class BalancedProblem:
    """All of the mass moves. `a` and `b` are integer masses, and each method returns a target potential."""

    max_useful_cost = np.inf
    allows_smoothing = True

    def cap_potential(self, potential: Floats, other_potential: Floats) -> Floats:
        """The potential, lowered to be feasible for capped costs too."""
        return np.asarray(np.minimum(potential, COST_CAP - other_potential.max()))

    def bound_potential(self, potential: Floats) -> Floats:
        """The potential, lowered to meet the constraints other than those of the arcs."""
        return potential

    def solve_dense(self, a: Ints, b: Ints, costs: Floats) -> tuple[SparsePlan, Floats]:
        costs = np.minimum(costs, COST_CAP)
        entries, v = solve_dense(a, b, costs)
        rows, columns = np.indices(costs.shape).reshape(2, -1)
        return _refine_solution(a, b, (rows, columns), costs.ravel(), entries, v)

    def solve_sparse(
        self, a: Ints, b: Ints, arcs: tuple[Ints, Ints], costs: Floats, u: Floats, v: Floats
    ) -> tuple[SparsePlan, Floats]:
        """`arcs` are sorted. POT takes no starting potentials; costs reduced by them act as such."""
        entries, correction = solve_sparse(a, b, *arcs, _reduce_costs(costs, arcs, u, v))
        return _refine_solution(a, b, arcs, costs, entries, v + correction)


@dataclass(frozen=True)
class PartialProblem(BalancedProblem):
    """Mass may go to a dummy target, or come from a dummy source, at `penalty`. Their potentials are 0."""

    penalty: float
    allows_smoothing = False

    @property
    def max_useful_cost(self) -> float:  # type: ignore[override]
        """A move of just the maximum distance ties with no move, and round-off must not decide."""
        return 2 * self.penalty * (1 - 1e-12)

    def cap_potential(self, potential: Floats, other_potential: Floats) -> Floats:  # noqa: ARG002
        return self.bound_potential(potential)

    def bound_potential(self, potential: Floats) -> Floats:
        return np.minimum(potential, self.penalty)

    def solve_dense(self, a: Ints, b: Ints, costs: Floats) -> tuple[SparsePlan, Floats]:
        rows, columns = np.nonzero(costs < self.max_useful_cost)
        return self.solve_sparse(
            a, b, (rows, columns), costs[rows, columns], np.zeros(len(a)), np.zeros(len(b))
        )

    def solve_sparse(
        self, a: Ints, b: Ints, arcs: tuple[Ints, Ints], costs: Floats, u: Floats, v: Floats
    ) -> tuple[SparsePlan, Floats]:
        n, m = len(a), len(b)
        rows = np.r_[arcs[0], np.arange(n + 1), np.full(m, n)]
        columns = np.r_[arcs[1], np.full(n + 1, m), np.arange(m)]
        costs = np.r_[costs, np.full(n, self.penalty), 0, np.full(m, self.penalty)]
        order = np.argsort(rows * (m + 1) + columns, kind="stable")
        # The spare mass keeps the arc between the dummies in use, so their potentials cancel.
        (rows, columns, masses), v = super().solve_sparse(
            np.r_[a, _AUGMENTED_TOTAL - a.sum()],
            np.r_[b, _AUGMENTED_TOTAL - b.sum()],
            (rows[order], columns[order]),
            costs[order],
            np.r_[u, 0],
            np.r_[v, 0],
        )
        is_move = (rows < n) & (columns < m)
        v = self.bound_potential(v[:m] - v[m])
        return SparsePlan(rows[is_move], columns[is_move], masses[is_move]), v


def append_dummy_entries(entries: SparsePlan, a: Floats, b: Floats) -> SparsePlan:
    """`entries`, then what remains of the masses `a` (n,) and `b` (m,) as entries in column m and row n."""
    n, m = len(a), len(b)
    masses = np.r_[
        entries.masses,
        a - np.bincount(entries.rows, entries.masses, n),
        b - np.bincount(entries.columns, entries.masses, m),
        entries.masses.sum(),
    ]
    rows, columns = (
        np.r_[entries.rows, np.arange(n), np.full(m + 1, n)],
        np.r_[entries.columns, np.full(n, m), np.arange(m + 1)],
    )
    return SparsePlan(rows[masses > 0], columns[masses > 0], masses[masses > 0])


def _refine_solution(
    a: Ints, b: Ints, arcs: tuple[Ints, Ints], costs: Floats, entries: SparsePlan, v: Floats
) -> tuple[SparsePlan, Floats]:
    """Iterative refinement of POT's `entries` and `v` on `arcs`, which are sorted by row and then column.

    POT's tolerance is relative to the largest cost, so one light, long move can hide all the others.
    """
    rows, columns = arcs
    row_starts = np.searchsorted(rows, np.arange(len(a)))
    node_count = len(a) + len(b)
    v = _normalize_potential(v, b)
    for _ in range(_MAX_REFINEMENTS):
        u = np.minimum.reduceat(costs - v[columns], row_starts)
        arc_indices = np.searchsorted(rows * len(b) + columns, entries.rows * len(b) + entries.columns)
        entry_costs = costs[arc_indices]
        slack, round_off = compute_slack(entries, entry_costs, u, v)
        if entries.masses @ slack <= entries.masses @ (_REFINEMENT_TOLERANCE * entry_costs + round_off):
            break
        # No cycle gains more than this, so no arc that is clipped to it enters the plan.
        max_gain = node_count * slack.max()
        entries, correction = solve_sparse(
            a, b, *arcs, np.minimum(_reduce_costs(costs, arcs, u, v), max_gain)
        )
        v = _normalize_potential(v + correction, b)
    return entries, v


def _normalize_potential(v: Floats, masses: Ints) -> Floats:
    """`v` minus its median weighted by `masses`, since absolute round-off is least near 0."""
    v = v - np.quantile(v, 0.5, weights=masses, method="inverted_cdf")
    # Rounding down keeps the round-off of a large `v` at a light target out of `u` at heavy sources.
    return np.asarray(v - 2 * np.finfo(float).eps * np.abs(v))


def _reduce_costs(costs: Floats, arcs: tuple[Ints, Ints], u: Floats, v: Floats) -> Floats:
    return np.asarray(np.clip(costs - u[arcs[0]] - v[arcs[1]], 0, COST_CAP))
