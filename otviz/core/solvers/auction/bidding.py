"""Bertsekas's forward auction on cached candidates."""

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import fastmath_kernel
from otviz.core.solvers.auction.search import (
    CANDIDATE_COUNT,
    LARGE_VALUE,
    Candidates,
    TargetTree,
    update_candidates,
)

_MAX_CHAINED_BIDS = 100
"""A longer chain of displaced bidders waits for a search, so the limit on searches bounds the bids too."""


@fastmath_kernel
def place_bids(bidders: Ints, candidates: Candidates, prices: Floats, owners: Ints, epsilon: float) -> int:
    """Assign `bidders`, and the sources that they displace, to targets within `epsilon` of their cheapest.

    A source whose candidates have become too expensive waits. Those are written to the start of `bidders`,
    and their count is returned. `owners` holds each target's source, or -1.
    """
    targets, costs, thresholds = candidates
    waiting_count = 0
    for position in range(len(bidders)):
        i, bid_count = np.int64(bidders[position]), 0
        while i >= 0:
            row, best, second, best_target = np.uint64(i), LARGE_VALUE, LARGE_VALUE, np.uint32(0)
            for k in range(CANDIDATE_COUNT):
                target = targets[row, k]
                value = costs[row, k] + prices[target]
                second = min(second, max(best, value))
                best_target = target if value < best else best_target
                best = min(best, value)
            increment = min(second, thresholds[row]) - best + epsilon
            bid_count += 1
            if increment < epsilon / 2 or bid_count > _MAX_CHAINED_BIDS:
                bidders[waiting_count] = i
                waiting_count += 1
                break
            prices[best_target] += increment
            i, owners[best_target] = np.int64(owners[best_target]), i
    return waiting_count


@fastmath_kernel
def run_rounds(
    sources: Floats, bidders: Ints, tree: TargetTree, candidates: Candidates, owners: Ints, epsilon: float
) -> tuple[int, int]:
    """Alternate searches and `place_bids` for a while. Returns the counts of waiting bids and searches."""
    waiting_count, search_count = len(bidders), 0
    while waiting_count and search_count < len(sources) // 4:
        update_candidates(sources, bidders[:waiting_count], tree, candidates)
        search_count += waiting_count
        waiting_count = place_bids(bidders[:waiting_count], candidates, tree.prices, owners, epsilon)
    return waiting_count, search_count
