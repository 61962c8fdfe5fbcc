"""Which mass moves on a line where lost or created mass costs `penalty`, by the shooting method.

An optimal plan consists of monotone blocks, between which sources or targets are skipped. A shot skips some
mass and then follows the monotone plan, with an upper bound on each potential. When the bounds become
infeasible, the one that reached the penalty earlier shows where the block ends, or that the skip was wrong.

References
----------
Condat, "A direct algorithm for 1D total variation denoising", IEEE Signal Processing Letters, 2013, uses this
scheme for the taut string.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import inline_kernel, kernel

_TOLERANCE = 1e-14
"""Of the potentials. Without it, round-off could make every skip of a tied problem infeasible."""
_SOURCES, _TARGETS = 1, -1
_SHORT_LENGTH, _UNLIMITED_LENGTH = 32, 2**62
_BLOCKS_PER_POLL = 1000


class _Lines(NamedTuple):
    """Sorted points, and their cumulative masses with a leading 0."""

    x: Floats
    y: Floats
    source_levels: Ints
    target_levels: Ints
    p: float
    penalty: float


def find_moved_masses(
    x: Floats, y: Floats, a: Ints, b: Ints, p: float, penalty: float, poll: Callable[[], None]
) -> tuple[Ints, Ints] | None:
    """The parts of the positive masses `a` and `b`, at sorted `x` and `y`, that an optimal plan moves.

    Returns None if round-off prevents a decision.
    """
    lines = _Lines(x, y, np.r_[0, np.cumsum(a)], np.r_[0, np.cumsum(b)], float(p), penalty)
    start, batches = np.zeros(4, np.int64), [np.zeros((1, 3), np.int64)]
    while start[0] < len(x) and start[1] < len(y):
        blocks = np.empty((_BLOCKS_PER_POLL, 3), np.int64)
        if (count := _find_blocks(lines, start, blocks)) < 0:
            return None
        batches.append(blocks[:count])
        poll()
    first_sources, first_targets, masses = np.concatenate(batches).T

    def sum_overlaps(levels: Ints, first_levels: Ints) -> Ints:
        indices = np.searchsorted(first_levels, levels, side="right") - 1
        remainders = (first_levels[indices] + masses[indices] - levels).clip(0)
        overlaps: Ints = np.diff(np.cumsum(masses)[indices] - remainders)
        return overlaps

    return sum_overlaps(lines.source_levels, first_sources), sum_overlaps(lines.target_levels, first_targets)


@inline_kernel
def _compute_cost(x: Floats, y: Floats, i: int, j: int, p: float) -> float:
    if i == len(x) or j == len(y):
        return np.inf
    length = abs(x[i] - y[j])
    return float(length * length if p == 2 else length if p == 1 else length**p)


@kernel
def _find_blocks(lines: _Lines, start: Ints, blocks: Ints) -> int:
    """Fill rows of `blocks` with (source level, target level, mass), and return their count; -1 on failure.

    `start` is (row, column, source level, target level), and is advanced past the blocks.
    """
    x, y, source_levels, target_levels, p, penalty = lines
    count, side = 0, _SOURCES
    while count < len(blocks) and start[0] < len(x) and start[1] < len(y):
        if _compute_cost(x, y, start[0], start[1], p) >= 2 * penalty:
            is_source_first = x[start[0]] < y[start[1]]
            start[2] = source_levels[start[0] + 1] if is_source_first else start[2]
            start[3] = start[3] if is_source_first else target_levels[start[1] + 1]
        else:
            # Short shots usually find the skip, which one whole shot then confirms.
            skip = _find_skip(lines, start, _SHORT_LENGTH, side)
            side, mass = _run_shot(lines, start, skip, _UNLIMITED_LENGTH, side)
            if not mass:
                skip = _find_skip(lines, start, _UNLIMITED_LENGTH, side)
                side, mass = _run_shot(lines, start, skip, _UNLIMITED_LENGTH, side)
            if not mass:
                return -1
            first_source, first_target = start[2] + max(skip, 0), start[3] - min(skip, 0)
            blocks[count, 0], blocks[count, 1], blocks[count, 2] = first_source, first_target, mass
            start[2], start[3], count = first_source + mass, first_target + mass, count + 1
        while start[0] < len(x) and source_levels[start[0] + 1] <= start[2]:
            start[0] += 1
        while start[1] < len(y) and target_levels[start[1] + 1] <= start[3]:
            start[1] += 1
    return count


@kernel
def _find_skip(lines: _Lines, start: Ints, max_length: int, default_side: int) -> int:
    """The skip whose shot ends a block, by doubling and then bisection."""
    direction, mass = _run_shot(lines, start, 0, max_length, default_side)
    low, high, skip = 0, 0, 0
    mean_mass = lines.source_levels[-1] // len(lines.x)
    while not mass and high - low != 1:
        skip = (low + high) // 2 if high else (2 * low or mean_mass)
        side, mass = _run_shot(lines, start, direction * skip, max_length, default_side)
        low, high = (skip, high) if side == direction else (low, skip)
    return direction * skip


@kernel
def _run_shot(lines: _Lines, start: Ints, skip: int, max_length: int, default_side: int) -> tuple[int, int]:
    """Follow the monotone plan from `start`, after a `skip` of sources, or of targets if it is negative.

    Returns the side to skip next, and the mass of the block until then, or 0 if `skip` must move toward that
    side. After `max_length` entries, the side is `default_side`.
    """
    x, y, source_levels, target_levels, p, penalty = lines
    i, j, first_source, first_target = start[0], start[1], start[2] + max(skip, 0), start[3] - min(skip, 0)
    max_u = max_v = penalty
    while skip > 0 and i < len(x) and source_levels[i] < first_source:
        max_v, i = min(max_v, _compute_cost(x, y, i, j, p) - penalty), i + 1
    while skip < 0 and j < len(y) and target_levels[j] < first_target:
        max_u, j = min(max_u, _compute_cost(x, y, i, j, p) - penalty), j + 1
    i -= skip > 0 and source_levels[i] > first_source
    j -= skip < 0 and target_levels[j] > first_target
    cost = _compute_cost(x, y, i, j, p)
    if max_u + max_v < cost - _TOLERANCE:
        return -np.sign(skip), 0
    # The block's mass when each bound last reached the penalty. A repeated point that approaches its partner
    # only inherits the bound, so it does not count.
    u_mass = v_mass = 0
    for _ in range(max_length):
        row_end, column_end = source_levels[i + 1] - first_source, target_levels[j + 1] - first_target
        next_cost, is_bounded = cost, False
        if row_end <= column_end:
            next_cost = _compute_cost(x, y, i + 1, j, p)
            max_u += next_cost - cost
            if max_u >= penalty - _TOLERANCE and (i + 1 == len(x) or x[i + 1] >= y[j]):
                max_u, u_mass, is_bounded = min(max_u, penalty), row_end, True
        if column_end <= row_end:
            next_cost = _compute_cost(x, y, i, j + 1, p)
            max_v += next_cost - cost
            if max_v >= penalty - _TOLERANCE and (j + 1 == len(y) or y[j + 1] >= x[i]):
                max_v, v_mass, is_bounded = min(max_v, penalty), column_end, True
        i, j = i + (row_end <= column_end), j + (column_end <= row_end)
        cost = _compute_cost(x, y, i, j, p) if row_end == column_end else next_cost
        if is_bounded and max_u + max_v < cost - _TOLERANCE:
            return (_SOURCES, u_mass) if u_mass < v_mass else (_TARGETS, v_mass)
    return default_side, u_mass if default_side == _SOURCES else v_mass
