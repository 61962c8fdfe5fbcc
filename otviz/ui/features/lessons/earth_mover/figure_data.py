"""The figure data of the earth mover's lesson."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from otviz import from_histogram, transport
from otviz.core.arrays import Ints
from otviz.core.blocks import MAX_BLOCK_COUNT, MAX_PILE_COUNT, Move, Piles
from otviz.presets.lines import PILES

POWERS = (1, 2)
_MAX_PLAN_COUNT = 50


def list_optimal_plans(piles: Piles) -> tuple[list[Ints], bool]:
    """The first optimal plans for p = 1, and whether there are no more. Plan 0 is optimal for every p."""
    plans = list(islice(piles.iterate_optimal_plans(1), _MAX_PLAN_COUNT + 1))
    return plans[:_MAX_PLAN_COUNT], len(plans) <= _MAX_PLAN_COUNT


def create_game_data(piles: Piles) -> dict[str, Any]:
    """The blocks, the cost matrices and the optimal plans of `piles`."""
    plans, has_all_plans = list_optimal_plans(piles)
    return {
        "origins": piles.origins.tolist(),
        "costs": {p: piles.compute_cost_matrix(p).tolist() for p in POWERS},
        "optimalPlans": [
            {"moves": piles.list_moves(plan), "work": {p: piles.compute_cost(plan, p) for p in POWERS}}
            for plan in plans
        ],
        "hasAllPlans": has_all_plans,
        "examples": PILES,
        "limits": {"pileCount": MAX_PILE_COUNT, "blockCount": MAX_BLOCK_COUNT},
    }


def create_matrices_data(
    piles: Piles, p: int, moves: Sequence[Move], plan_index: int | None
) -> dict[str, Any]:
    """A plan beside the costs: the optimal one at `plan_index`, or else that of `moves`, or else plan 0."""
    plans, has_all_plans = list_optimal_plans(piles)
    if plan_index is None and not moves:
        plan_index = 0
    plan = piles.compute_plan_after(moves) if plan_index is None else plans[plan_index]
    return {
        "plan": plan.tolist(),
        "rowSums": plan.sum(axis=1).tolist(),
        "columnSums": plan.sum(axis=0).tolist(),
        "target": piles.target,
        "costs": piles.compute_cost_matrix(p).tolist(),
        "products": (plan * piles.compute_cost_matrix(p)).tolist(),
        "work": piles.compute_cost(plan, p),
        "minWork": piles.compute_cost(plans[0], p),
        "blockCount": sum(piles.source),
        "distance": transport(from_histogram(piles.source), from_histogram(piles.target), p).distance,
        "p": p,
        "planIndex": plan_index,
        "planCount": len(plans),
        "hasAllPlans": has_all_plans,
    }


def create_cumulative_sums_data(piles: Piles) -> dict[str, Any]:
    """W1 from the differences of the cumulative sums."""
    sums = piles.compute_cumulative_sums()
    return {
        "piles": asdict(piles),
        "cumulativeSums": {"source": sums.source.tolist(), "target": sums.target.tolist()},
        "differences": sums.gaps.tolist(),
        "work": sums.work,
        "blockCount": sum(piles.source),
        "fraction": str(sums.distance),
        "distance": float(sums.distance),
    }


def format_scipy_call(piles: Piles) -> str:
    positions = list(range(len(piles.source)))
    return (
        "from scipy.stats import wasserstein_distance\n\n"
        "wasserstein_distance(\n"
        f"    u_values={positions},\n"
        f"    v_values={positions},\n"
        f"    u_weights={list(piles.source)},\n"
        f"    v_weights={list(piles.target)},\n"
        f")  # {float(piles.compute_cumulative_sums().distance):.6g}"
    )
