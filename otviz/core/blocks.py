"""Transport of unit blocks between piles at 0, 1, 2, ..., in exact integer arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.distributions import Line
from otviz.core.errors import InputError
from otviz.core.quantiles import compute_quantiles

MAX_PILE_COUNT = 10
MAX_BLOCK_COUNT = 60

Move = tuple[int, int]
"""(block index, target pile). Blocks are indexed pile by pile from the left, and from the bottom up."""


class CumulativeSums(NamedTuple):
    source: Ints
    target: Ints
    gaps: Ints
    """The net number of blocks that cross from each pile to the next; negative means leftward."""
    work: int
    distance: Fraction
    """W1."""


@dataclass(frozen=True)
class Piles:
    """The `source` and `target` pile heights. Entry (i, j) of a plan counts blocks from pile i to j."""

    source: Sequence[int]
    target: Sequence[int]

    def __post_init__(self) -> None:
        for heights in (self.source, self.target):
            if not isinstance(heights, list | tuple) or not all(_is_count(height) for height in heights):
                raise InputError("Piles are lists of whole numbers of blocks, such as [3, 5, 2].")
        if not 2 <= len(self.source) == len(self.target) <= MAX_PILE_COUNT:
            raise InputError(f"Both sides need the same number of piles, from 2 to {MAX_PILE_COUNT}.")
        if not 1 <= sum(self.source) == sum(self.target) <= MAX_BLOCK_COUNT:
            raise InputError(f"Both sides need the same number of blocks, from 1 to {MAX_BLOCK_COUNT}.")

    @property
    def origins(self) -> Ints:
        """The pile that each block starts on."""
        return np.repeat(np.arange(len(self.source)), self.source)

    def compute_cost_matrix(self, p: int) -> Ints:
        positions = np.arange(len(self.source))
        costs: Ints = np.abs(positions[:, None] - positions) ** p
        return costs

    def compute_cost(self, plan: Ints, p: int) -> int:
        return int((plan * self.compute_cost_matrix(p)).sum())

    def compute_plan_after(self, moves: Sequence[Move]) -> Ints:
        """The plan after `moves`. Only final piles count: for p > 1, short hops would beat the optimum."""
        positions = self.origins
        for block, pile in moves:
            if not (
                _is_count(block) and _is_count(pile) and block < len(positions) and pile < len(self.source)
            ):
                raise InputError("A move names a block or a pile that is not there.")
            positions[block] = pile
        plan = np.zeros_like(self.compute_cost_matrix(1))
        np.add.at(plan, (self.origins, positions), 1)
        return plan

    def list_moves(self, plan: Ints) -> list[Move]:
        """Moves that execute the optimal `plan`, each from the top of a pile that has received nothing."""
        top_indices = np.cumsum(self.source) - 1
        entries = [(int(start), int(end)) for start, end in np.argwhere(plan)]
        leftward = [(start, end) for start, end in entries if end < start]
        rightward = [(start, end) for start, end in reversed(entries) if end > start]
        moves = []
        for start, end in leftward + rightward:
            moves += [(int(top_indices[start]) - depth, end) for depth in range(plan[start, end])]
            top_indices[start] -= plan[start, end]
        return moves

    def iterate_optimal_plans(self, p: int) -> Iterator[Ints]:
        """Yield every optimal integer plan for the exponent `p`, starting with the monotone plan.

        Uncrossing two blocks never increases the cost, and leads from any plan to the monotone one. So every
        optimal plan is reached from that one by zero-cost swaps of two targets.
        """
        costs = self.compute_cost_matrix(p).tolist()
        plans = [self.compute_plan_after(list(enumerate(Piles(self.target, self.source).origins.tolist())))]
        seen = {plans[0].tobytes()}
        yield plans[0]
        for plan in plans:
            for (i, j), (k, m) in combinations(np.argwhere(plan).tolist(), 2):
                if i == k or j == m or costs[i][j] + costs[k][m] != costs[i][m] + costs[k][j]:
                    continue
                swapped = plan.copy()
                swapped[[i, k, i, k], [j, m, m, j]] += (-1, -1, 1, 1)
                if swapped.tobytes() not in seen:
                    seen.add(swapped.tobytes())
                    plans.append(swapped)
                    yield swapped

    def compute_cumulative_sums(self) -> CumulativeSums:
        """The optimal cost for p = 1, from the cumulative sums of the heights."""
        source, target = np.cumsum(self.source), np.cumsum(self.target)
        work = int(np.abs(source - target).sum())
        return CumulativeSums(source, target, source - target, work, Fraction(work, sum(self.source)))


def round_to_piles(a: Line, b: Line, piles: int, blocks: int) -> tuple[Piles, float]:
    """Round `a` and `b` to `blocks` blocks on `piles` piles. Also returns the spacing of the piles."""
    positions = (
        compute_quantiles(a, levels := (np.arange(blocks) + 0.5) / blocks),
        compute_quantiles(b, levels),
    )
    low = np.min(positions)
    step = float(np.ptp(positions)) / (piles - 1) or 1.0
    source, target = (
        np.bincount(np.rint((values - low) / step).astype(int), minlength=piles).tolist()
        for values in positions
    )
    return Piles(source, target), step


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0
