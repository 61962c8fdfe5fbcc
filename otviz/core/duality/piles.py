"""Monge's problem, Kantorovich's problem and its dual, for piles of unit blocks."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.blocks import Piles
from otviz.core.distributions import from_histogram
from otviz.core.transport import transport


class PrimalDualSolution(NamedTuple):
    """An optimal `plan` (n, n), optimal potentials (n,) and their common value `cost`, all in blocks."""

    plan: Ints
    source_potential: Ints
    target_potential: Ints
    cost: int


def solve_primal_and_dual(piles: Piles, p: int) -> PrimalDualSolution:
    """The source potential starts at 0. For p = 1 it is 1-Lipschitz, and the negative of the target's."""
    result = transport(from_histogram(piles.source), from_histogram(piles.target), p)
    plan = np.rint(result.plan.toarray() * sum(piles.source)).astype(int)
    costs = piles.compute_cost_matrix(p)
    # Integer costs give integer potentials up to a constant. A c-transform makes one for the source maximal.
    v = np.rint(result.potentials[1] - result.potentials[1][0]).astype(int)
    u = (costs - v).min(axis=1)
    return PrimalDualSolution(plan, u - u[0], v + u[0], piles.compute_cost(plan, p))


def find_optimal_map(piles: Piles, p: int) -> Ints | None:
    """The target index of each source pile under the cheapest map, or None if no map gives the target.

    An empty pile maps to itself. The problem contains subset sum, so it is solved as an integer program.
    """
    from scipy.optimize import LinearConstraint, milp

    heights, count = np.array(piles.source), len(piles.source)
    identity, target_heights = np.eye(count), np.array(piles.target)
    result = milp(
        (heights[:, None] * piles.compute_cost_matrix(p)).ravel(),
        integrality=np.ones(count**2),
        constraints=[
            LinearConstraint(np.kron(identity, np.ones(count)), 1, 1),
            LinearConstraint(np.kron(heights, identity), target_heights, target_heights),
        ],
        options={"mip_rel_gap": 0},
    )
    if not result.success:
        return None
    return np.where(heights > 0, result.x.reshape(count, count).argmax(axis=1), np.arange(count))
