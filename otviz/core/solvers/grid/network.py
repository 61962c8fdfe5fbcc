"""The tight arcs and the flow on them."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Bools, Ints
from otviz.core.jit import kernel


class Network(NamedTuple):
    """The tight arcs and their flow. Arcs are stored by target; `out_slots` finds them from a source."""

    out_starts: Ints
    out_targets: Ints
    out_slots: Ints
    in_starts: Ints
    in_sources: Ints
    flows: Ints


NetworkArrays = tuple[Ints, ...]
"""A `Network` as a plain tuple, which Numba dispatches on several times faster."""


def create_empty_network(source_count: int, target_count: int) -> Network:
    no_arcs = np.zeros(0, np.uint32)
    out_starts, in_starts = np.zeros(source_count + 1, np.uint32), np.zeros(target_count + 1, np.uint32)
    return Network(out_starts, no_arcs, no_arcs, in_starts, no_arcs, np.zeros(0, np.int64))


def create_tight_network(starts: Ints, targets: Ints, slacks: Ints, target_count: int) -> Network:
    """The arcs with no slack, with no flow yet."""
    count = len(slacks) - np.count_nonzero(slacks)
    out_targets, out_slots, in_sources = np.empty((3, count + 1), np.uint32)
    out_starts, offsets = np.zeros(len(starts), np.uint32), np.zeros(target_count + 2, np.uint32)
    _index_tight_arcs(starts, targets, slacks, out_starts, out_targets, out_slots, offsets, in_sources)
    flows = np.zeros(count, np.int64)
    return Network(out_starts, out_targets[:-1], out_slots[:-1], offsets[:-1], in_sources[:-1], flows)


@kernel
def _index_tight_arcs(
    starts: Ints,
    targets: Ints,
    slacks: Ints,
    out_starts: Ints,
    out_targets: Ints,
    out_slots: Ints,
    offsets: Ints,
    in_sources: Ints,
) -> None:
    """A counting sort by target, which leaves each target's start in `offsets`."""
    count = 0
    for i in range(len(starts) - 1):
        for arc in range(starts[i], starts[i + 1]):
            out_targets[np.uint32(count)] = targets[arc]
            count += slacks[arc] == 0
        out_starts[i + 1] = count
    for arc in range(count):
        offsets[out_targets[arc] + 2] += 1
    for j in range(2, len(offsets)):
        offsets[j] += offsets[j - 1]
    for i in range(len(starts) - 1):
        for arc in range(out_starts[i], out_starts[i + 1]):
            slot = offsets[out_targets[arc] + 1]
            offsets[out_targets[arc] + 1] = slot + 1
            out_slots[arc], in_sources[slot] = slot, i


def transfer_flow(old: Network, new: Network, excess: Ints, deficit: Ints) -> None:
    """Copy the flow of arcs in both `old` and `new`; return the rest to `excess` and `deficit`."""
    _transfer_flow(tuple(old), tuple(new), excess, deficit, np.zeros(len(deficit), np.int64))


@kernel
def _transfer_flow(
    old: NetworkArrays, new: NetworkArrays, excess: Ints, deficit: Ints, amounts: Ints
) -> None:
    old_starts, old_targets, old_slots, _, _, old_flows = old
    starts, targets, slots, _, _, flows = new
    for i in range(len(excess)):
        balance = 0
        for arc in range(old_starts[i], old_starts[i + 1]):
            amount = old_flows[old_slots[arc]]
            amounts[old_targets[arc]] = amount
            balance += amount
        for arc in range(starts[i], starts[i + 1]):
            j = targets[arc]
            flows[slots[arc]] = amounts[j]
            balance -= amounts[j]
            amounts[j] = 0
        if balance:
            excess[i] += balance
            for arc in range(old_starts[i], old_starts[i + 1]):
                j = old_targets[arc]
                deficit[j] += amounts[j]
                amounts[j] = 0


@kernel
def shift_slacks(starts: Ints, targets: Ints, slacks: Ints, is_raised: Bools, is_lowered: Bools) -> None:
    """Update `slacks` for phi + 1 at the sources `is_raised` and psi - 1 at the targets `is_lowered`."""
    for i in range(len(is_raised)):
        for arc in range(starts[i], starts[i + 1]):
            slacks[arc] += np.int32(is_raised[i]) - np.int32(is_lowered[targets[arc]])
