"""The optimality certificate for every solver: correct marginals, and a bound on the duality gap.

For any target potential v, the c-transform u(x) = min over y of c(x, y) - v(y) makes (u, v) dual feasible.
A plan then exceeds the optimal cost by at most the sum of mass times (c - u - v).
"""

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.solvers.sparse_plan import SparsePlan

_MARGINAL_TOLERANCE = 1e-11


def check_marginals(plan: SparsePlan, source_masses: Floats, target_masses: Floats) -> None:
    for indices, masses in ((plan.rows, source_masses), (plan.columns, target_masses)):
        error = np.abs(np.bincount(indices, plan.masses, len(masses)) - masses).max()
        if not (error <= _MARGINAL_TOLERANCE and plan.masses.min() > 0):
            raise RuntimeError(f"The solver's plan misses a marginal by {error:g}.")


def compute_duality_gap(
    plan: SparsePlan, entry_costs: Floats | Ints, u: Floats | Ints, v: Floats | Ints
) -> float:
    """Bound the excess cost of `plan` over the optimum, given dual feasible potentials `u` and `v`."""
    slack, round_off = compute_slack(plan, entry_costs, u, v)
    return float((plan.masses * (slack + round_off)).sum())


def compute_slack(
    plan: SparsePlan, entry_costs: Floats | Ints, u: Floats | Ints, v: Floats | Ints
) -> tuple[Floats | Ints, Floats | float]:
    """|c - u - v| at each entry of `plan`, and a bound on its round-off."""
    entry_u, entry_v = u[plan.rows], v[plan.columns]
    slack = np.abs(entry_costs - entry_u - entry_v)
    if slack.dtype.kind != "f":
        return slack, 0.0
    return slack, 4 * np.finfo(float).eps * (np.abs(entry_u) + np.abs(entry_v))


def check_monotone(starts: Floats, ends: Floats) -> None:
    """Certify a 1D plan from its entries' `starts` and `ends`: monotone is optimal for convex costs."""
    if (starts[1:] < starts[:-1]).any() or (ends[1:] < ends[:-1]).any():
        raise RuntimeError("The solver's 1D plan crosses itself.")
