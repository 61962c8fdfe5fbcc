"""An auction's phases of falling epsilon, in which the two sides bid alternately.

Bids only raise prices. To assign one overpriced target, such as an outlier, the last bidders would have to
raise every other price. When the sides swap roles, that target lowers its own price with a single bid.
"""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.costs import QUADRATIC_COST
from otviz.core.solvers.auction import search
from otviz.core.solvers.auction.bidding import place_bids, run_rounds

_FIRST_RELATIVE_EPSILON = 0.4
"""Over the typical spread of a source's candidates, which adapts to the dimension."""
_EPSILON_DIVISOR = 8
_LAST_RELATIVE_EPSILON = 2e-11
"""Over the mean cost. It bounds the relative duality gap."""
_ESCALATION_SEARCHES_PER_POINT = 4
_REVERSAL_SEARCHES_PER_POINT = 3
"""By the last few bidders. With fewer, distant clusters swap sides before their prices have adjusted."""


class PriceWarError(Exception):
    """The auction has exceeded its limit of searches, or would, since most values tie within round-off."""


class Auction:
    """`sources` bid for `targets`. Both are in the order of `sort_into_binary_cells`.

    `is_reversed` tells whether they currently hold the problem's targets and sources, in that order.
    """

    def __init__(
        self, sources: Floats, targets: Floats, prices: Floats, *, is_reversed: bool = False
    ) -> None:
        self._set_sides(sources, targets, prices)
        self.is_reversed = is_reversed
        self.epsilon = 0.0
        self._search_count = self._fitted_search_count = 0

    def _set_sides(self, sources: Floats, targets: Floats, prices: Floats) -> None:
        self.sources, self.targets = sources, targets
        self._tree = search.create_tree(targets, prices)
        self.candidates = search.create_candidates(sources, self._tree)
        self.prices = self._tree.prices[: len(targets)]
        self.owners: Ints = np.full(len(targets), -1, np.int32)

    def compute_values(self) -> Floats:
        """Cost plus price, for each source's candidates."""
        return np.asarray(self.candidates.costs + self.prices.take(self.candidates.targets))

    def compute_assigned_costs(self) -> Floats:
        """The cost from each target's owner. It is meaningless for a target that has none."""
        return QUADRATIC_COST.evaluate_pairs(self.sources.take(self.owners, axis=0), self.targets)

    def has_converged(self) -> bool:
        mean_cost = self.compute_assigned_costs().mean()
        return mean_cost == 0 or self.epsilon <= max(
            _LAST_RELATIVE_EPSILON * mean_cost, 2 * self._compute_min_epsilon()
        )

    def run_phase(self, poll: Callable[[], None], max_searches_per_point: int) -> None:
        """Assign every source anew, with a smaller epsilon. `poll` may raise to cancel."""
        count = len(self.sources)
        escalation_count = np.inf if self.epsilon else _ESCALATION_SEARCHES_PER_POINT * count
        epsilon = self.epsilon / _EPSILON_DIVISOR or self._compute_first_epsilon()
        self.epsilon = max(epsilon, self._compute_min_epsilon())
        self.owners[:] = -1
        bidders, serial_search_count = self._place_bids(np.arange(count, dtype=np.int32)), 0
        while len(bidders):
            poll()
            if self._search_count > max_searches_per_point * count:
                raise PriceWarError
            if self._search_count > escalation_count:  # The initial prices are far off.
                self.epsilon *= 3
                escalation_count += count
            if serial_search_count > _REVERSAL_SEARCHES_PER_POINT * count:
                bidders, serial_search_count = self._swap_sides(bidders), 0
            if self._search_count - self._fitted_search_count > count // 2:
                search.update_planes(self._tree)
                self._fitted_search_count = self._search_count
            if len(bidders) < search.MIN_PARALLEL_SEARCHES:
                waiting_count, search_count = run_rounds(
                    self.sources, bidders, self._tree, self.candidates, self.owners, self.epsilon
                )
                bidders = np.sort(bidders[:waiting_count])
                serial_search_count += search_count
            else:
                search.update_candidates_in_parallel(self.sources, bidders, self._tree, self.candidates)
                bidders, search_count = self._place_bids(bidders), len(bidders)
            self._search_count += search_count

    def _place_bids(self, bidders: Ints) -> Ints:
        """Returns the sources that wait for a search, in order."""
        waiting_count = place_bids(bidders, self.candidates, self._tree.prices, self.owners, self.epsilon)
        return np.sort(bidders[:waiting_count])

    def _swap_sides(self, bidders: Ints) -> Ints:
        """Keep the assignment, and price each source at minus its value. Returns the new side's bidders."""
        search.update_candidates(self.sources, bidders, self._tree, self.candidates)
        assigned_targets = np.flatnonzero(self.owners >= 0)
        owners = self.owners[assigned_targets]
        values = self.compute_values().min(axis=1)
        values[owners] = (self.compute_assigned_costs() + self.prices)[assigned_targets]
        unassigned_targets = np.flatnonzero(self.owners < 0).astype(np.int32)
        self._set_sides(self.targets, self.sources, -values)
        self.owners[owners] = assigned_targets
        self.is_reversed = not self.is_reversed
        return self._place_bids(unassigned_targets)

    def _compute_first_epsilon(self) -> float:
        spread = float(np.median(np.ptp(self.compute_values(), axis=1)))
        if spread <= self._compute_min_epsilon():  # All plans tie, or an outlier's costs hide the others.
            raise PriceWarError
        return _FIRST_RELATIVE_EPSILON * spread

    def _compute_min_epsilon(self) -> float:
        """A smaller bid would be lost to rounding."""
        return float(
            32 * np.finfo(float).eps * (np.abs(self.prices).max() + np.abs(self.candidates.thresholds).max())
        )
