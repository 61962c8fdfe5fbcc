from fractions import Fraction
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance

from otviz import InputError, from_histogram, from_samples
from otviz.core.blocks import Piles, round_to_piles
from tests.core.oracles import compute_lp_cost

A = Piles([3, 5, 2, 1, 3], [2, 3, 4, 5, 0])
B = Piles([1, 2, 1, 0, 0, 0], [0, 0, 0, 1, 2, 1])


@st.composite
def random_piles(draw, max_block_count):
    count = draw(st.integers(2, 6))
    pile_indices = st.integers(0, count - 1)
    entries = draw(st.lists(st.tuples(pile_indices, pile_indices), min_size=1, max_size=max_block_count))
    return Piles(*(np.bincount(side, minlength=count).tolist() for side in zip(*entries, strict=True)))


@pytest.mark.parametrize(
    ("piles", "p", "count", "work"), [(A, 1, 5, 8), (A, 2, 1, 8), (B, 1, 7, 12), (B, 2, 1, 36)]
)
def test_optimal_plans_of_examples_have_expected_count_and_cost(piles, p, count, work):
    assert [piles.compute_cost(plan, p) for plan in piles.iterate_optimal_plans(p)] == [work] * count


def test_cumulative_sums_of_examples_give_w1():
    a, b = A.compute_cumulative_sums(), B.compute_cumulative_sums()
    assert (a.gaps.tolist(), a.work, a.distance) == ([1, 3, 1, -3, 0], 8, Fraction(4, 7))
    assert (b.gaps.tolist(), b.work, b.distance) == ([1, 3, 4, 3, 1, 0], 12, 3)


@given(random_piles(6), st.sampled_from([1, 2, 3]))
def test_optimal_plans_match_brute_force(piles, p):
    starts = [pile for pile, height in enumerate(piles.source) for _ in range(height)]
    ends = [pile for pile, height in enumerate(piles.target) for _ in range(height)]
    works = {
        tuple(sorted(zip(starts, order, strict=True))): np.sum(np.abs(np.subtract(starts, order)) ** p)
        for order in set(permutations(ends))
    }
    actual = [
        tuple((i, j) for i, j in np.argwhere(plan).tolist() for _ in range(plan[i, j]))
        for plan in piles.iterate_optimal_plans(p)
    ]
    assert sorted(actual) == sorted(entries for entries, work in works.items() if work == min(works.values()))


@given(random_piles(40))
def test_monotone_plan_and_cumulative_sums_match_oracles(piles):
    a, b = from_histogram(piles.source), from_histogram(piles.target)
    first = next(piles.iterate_optimal_plans(1))
    for p in (1, 2):
        assert piles.compute_cost(first, p) / sum(piles.source) == pytest.approx(
            compute_lp_cost(a, b, p), abs=1e-9
        )
    expected = wasserstein_distance(a.points, b.points, piles.source, piles.target)
    assert float(piles.compute_cumulative_sums().distance) == pytest.approx(expected, abs=1e-12)


@given(random_piles(30))
def test_list_moves_executes_plan_from_pile_tops(piles):
    for plan in islice(piles.iterate_optimal_plans(1), 10):
        moves = piles.list_moves(plan)
        assert np.array_equal(piles.compute_plan_after(moves), plan)
        stacks = [np.flatnonzero(piles.origins == pile).tolist() for pile in range(len(plan))]
        for block, pile in moves:
            assert stacks[piles.origins[block]].pop() == block
            stacks[pile].append(block)
        assert [len(stack) for stack in stacks] == piles.target


def test_plan_cost_depends_only_on_final_pile():
    piles = Piles([1, 0, 0], [0, 0, 1])
    assert piles.compute_cost(piles.compute_plan_after([(0, 1), (0, 2)]), 2) == 4


def test_round_to_piles_uses_one_scale():
    piles, step = round_to_piles(from_samples([100, 110, 110, 120]), from_samples([130, 140, 140, 150]), 6, 4)
    assert (piles, step) == (B, 10)
    assert round_to_piles(from_samples([7]), from_samples([7]), 2, 3)[0] == Piles([3, 0], [3, 0])


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ([1, 2], [1, 1], "same number of blocks"),
        ([0, 0], [0, 0], "from 1 to 60"),
        ([10**9, 0], [0, 10**9], "from 1 to 60"),
        ([1, 2], [1, 1, 1], "same number of piles"),
        ([1.5, 0.5], [1, 1], "whole numbers"),
        ([-1, 3], [1, 1], "whole numbers"),
        ("11", [1, 1], "whole numbers"),
    ],
)
def test_piles_reject_invalid_heights(source, target, cause):
    with pytest.raises(InputError, match=cause):
        Piles(source, target)


@pytest.mark.parametrize("move", [(14, 0), (0, 5), (-1, 0), (0, "1")])
def test_compute_plan_after_rejects_invalid_move(move):
    with pytest.raises(InputError, match="not there"):
        A.compute_plan_after([move])
