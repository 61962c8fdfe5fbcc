"""Maximum flow on the tight arcs, by FIFO push-relabel with global relabeling.

A node's label is a lower bound on its distance to a target with a deficit. A source pushes its excess to its
lowest-labeled target; a saturated target returns the surplus to its lowest-labeled source.

Nodes have few arcs, so branch mispredictions would dominate the time. The loops therefore have fixed trip
counts and use comparisons as integers in place of branches.

References
----------
Goldberg and Tarjan, "A new approach to the maximum-flow problem", Journal of the ACM, 1988.
"""

from typing import Any

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.jit import inline_kernel, kernel
from otviz.core.solvers.grid.network import Network, NetworkArrays

UNREACHABLE = 2**30
_BLOCK_SIZE = 8
_TYPICAL_DEGREE = 5
_MAX_SCANNED_DEGREE = 24
_RELABEL_COST = 12
_SCANNED_ARCS_PER_WORK = 16
_WORK_PER_NODE = 1.5  # Between global relabelings, per node that the last one reached.
_DEAD_END = 2**29


def push_flow(network: Network, excess: Ints, deficit: Ints, tolerance: float) -> tuple[Ints, Ints]:
    """Push `excess` until the routable part is at most `tolerance` times the blocked part.

    Returns the source and target labels, which are `UNREACHABLE` where no path leads to a `deficit`.
    """
    # NumPy allocates for the kernels: it uses huge pages, and allocations are slow to compile.
    labels = np.empty(len(excess), np.int32), np.empty(len(deficit), np.int32)
    cursors = np.zeros(len(excess), np.uint32), np.zeros(len(deficit), np.uint32)
    nodes = np.empty(max(len(excess), len(deficit)) + 1, np.uint32)
    buffer = np.empty(max(len(network.flows), len(excess)) + _BLOCK_SIZE, np.uint32)
    flow_starts, flow_targets = (
        np.zeros(len(excess) + 1, np.uint32),
        np.empty(len(network.flows) + 1, np.uint32),
    )
    arrays, has_pushed = tuple(network), False
    while True:
        _list_flow_arcs(arrays, flow_starts, flow_targets, buffer)
        backward_arcs = network.in_starts, network.in_sources, flow_starts, flow_targets
        reached_count = relabel_globally(backward_arcs, deficit, *labels, nodes, buffer)
        size, routable, blocked = _list_active_sources(excess, labels[0], nodes)
        if routable <= has_pushed * tolerance * blocked:
            return labels
        budget = int(_WORK_PER_NODE * (reached_count + len(excess) // 8 + 128))
        _discharge(arrays, excess, deficit, *labels, *cursors, nodes, size, buffer, budget)
        has_pushed = True


@kernel
def _list_active_sources(excess: Ints, labels: Ints, active: Ints) -> tuple[int, int, int]:
    """Write the sources with routable excess to `active`. Returns their count and excess, and the rest."""
    size = routable = blocked = 0
    for i in range(len(excess)):
        is_reachable = labels[i] != UNREACHABLE
        active[np.uint32(size)] = i
        size += is_reachable & (excess[i] > 0)
        routable += excess[i] * is_reachable
        blocked += excess[i] * (not is_reachable)
    return size, routable, blocked


@kernel
def _list_flow_arcs(network: NetworkArrays, starts: Ints, targets: Ints, counts: Ints) -> None:
    """The arcs with flow, by source. One sequential pass halves what the search then reads at random."""
    out_starts, out_targets, out_slots, _, _, flows = network
    count = 0
    for arc in range(len(flows)):
        targets[np.uint32(count)], counts[arc] = out_targets[arc], count
        count += flows[out_slots[arc]] != 0
    counts[len(flows)] = count
    for i in range(len(starts)):
        starts[i] = counts[out_starts[i]]


@kernel
def relabel_globally(
    backward_arcs: tuple[Ints, ...],
    deficit: Ints,
    source_labels: Ints,
    target_labels: Ints,
    frontier: Ints,
    arcs: Ints,
) -> int:
    """Compute exact labels by backward breadth-first search from the targets with a `deficit`."""
    in_starts, in_sources, flow_starts, flow_targets = backward_arcs
    for i in range(len(source_labels)):
        source_labels[i] = UNREACHABLE
    size = reached_count = label = 0
    for j in range(len(deficit)):
        target_labels[j] = 0 if deficit[j] else UNREACHABLE
        frontier[np.uint32(size)] = j
        size += deficit[j] > 0
    while size:
        reached_count += size
        count, size = _gather_arcs(frontier, size, in_starts, arcs), 0
        for k in range(count):
            i = in_sources[arcs[k]]
            old_label = source_labels[i]
            source_labels[i], frontier[np.uint32(size)] = min(old_label, label + 1), i
            size += old_label == UNREACHABLE
        count, size = _gather_arcs(frontier, size, flow_starts, arcs), 0
        label += 2
        for k in range(count):
            j = flow_targets[arcs[k]]
            old_label = target_labels[j]
            target_labels[j], frontier[np.uint32(size)] = min(old_label, label), j
            size += old_label == UNREACHABLE
    return reached_count


@inline_kernel
def _gather_arcs(nodes: Ints, size: int, starts: Ints, arcs: Ints) -> Any:
    """List the arcs of the first `size` nodes. Whole blocks are written, and the excess overwritten."""
    count = np.int64(0)
    for k in range(size):
        first, last = starts[nodes[k]], starts[nodes[k] + 1]
        for step in range(_BLOCK_SIZE):
            arcs[np.uint64(count + step)] = first + step
        for step in range(_BLOCK_SIZE, np.int64(last) - np.int64(first)):
            arcs[np.uint64(count + step)] = first + step
        count += np.int64(last) - np.int64(first)
    return count


@kernel
def _discharge(
    network: NetworkArrays,
    excess: Ints,
    deficit: Ints,
    source_labels: Ints,
    target_labels: Ints,
    out_cursors: Ints,
    in_cursors: Ints,
    active: Ints,
    size: int,
    next_active: Ints,
    budget: Any,
) -> None:
    """Discharge the `active` sources in FIFO order until the work `budget` is spent."""
    out_starts, out_targets, out_slots, in_starts, in_sources, flows = network
    # No path passes a node with one arc. A heavy pixel has thousands, and would retry each at every label.
    for i in range(len(excess)):
        source_labels[i] |= _DEAD_END * (out_starts[i + 1] - out_starts[i] == 1)
    for j in range(len(deficit)):
        target_labels[j] |= _DEAD_END * ((in_starts[j + 1] - in_starts[j] == 1) & (deficit[j] == 0))
    while size and budget > 0:
        next_size = 0
        for k in range(size):
            i = active[k]
            first, last, node_label = np.int64(out_starts[i]), np.int64(out_starts[i + 1]), source_labels[i]
            if last - first <= _MAX_SCANNED_DEGREE:
                best = _find_lowest_by_scan(first, last, out_targets, target_labels, flows, False)
            else:
                best = _find_lowest_from_cursor(
                    first, last, out_targets, target_labels, flows, False, node_label, out_cursors[i]
                )
                out_cursors[i] = np.uint32(best)
                budget -= (best >> 32 >= node_label) * ((last - first) // _SCANNED_ARCS_PER_WORK)
            budget -= 1 + (best >> 32 >= node_label) * _RELABEL_COST
            source_labels[i], arc = (best >> 32) + 1, np.uint32(best)
            j = out_targets[arc]
            flows[out_slots[arc]] += excess[i]
            absorbed = min(excess[i], deficit[j])
            deficit[j] -= absorbed
            surplus, excess[i] = excess[i] - absorbed, 0
            while surplus:
                first, last, node_label = np.int64(in_starts[j]), np.int64(in_starts[j + 1]), target_labels[j]
                if last - first <= _MAX_SCANNED_DEGREE:
                    best = _find_lowest_by_scan(first, last, in_sources, source_labels, flows, True)
                else:
                    best = _find_lowest_from_cursor(
                        first, last, in_sources, source_labels, flows, True, node_label, in_cursors[j]
                    )
                    in_cursors[j] = np.uint32(best)
                    budget -= (best >> 32 >= node_label) * ((last - first) // _SCANNED_ARCS_PER_WORK)
                target_labels[j], slot = (best >> 32) + 1, np.uint32(best)
                other_source, returned = in_sources[slot], min(surplus, flows[slot])
                flows[slot] -= returned
                surplus -= returned
                next_active[np.uint32(next_size)] = other_source
                next_size += excess[other_source] == 0
                excess[other_source] += returned
        active, next_active, size = next_active, active, next_size


@inline_kernel
def _pack_label(arc: Any, neighbors: Ints, labels: Ints, flows: Ints, needs_flow: bool) -> Any:
    """Pack the neighbor's label and `arc` into one integer, so that `min` selects both."""
    index = np.uint32(arc)
    return (
        np.int64(labels[neighbors[index]] | UNREACHABLE * (needs_flow & (flows[index] == 0))) << 32
    ) + index


@inline_kernel
def _find_lowest_by_scan(
    first: Any, last: Any, neighbors: Ints, labels: Ints, flows: Ints, needs_flow: bool
) -> Any:
    best = 1 << 62
    for step in range(_TYPICAL_DEGREE):
        best = min(best, _pack_label(min(first + step, last - 1), neighbors, labels, flows, needs_flow))
    for arc in range(first + _TYPICAL_DEGREE, last):
        best = min(best, _pack_label(arc, neighbors, labels, flows, needs_flow))
    return best


@kernel
def _find_lowest_from_cursor(
    first: Any,
    last: Any,
    neighbors: Ints,
    labels: Ints,
    flows: Ints,
    needs_flow: bool,
    node_label: Any,
    cursor: Any,
) -> Any:
    """Search cyclically from `cursor`, the last chosen arc. Any label below `node_label` is minimal."""
    best, arc = 1 << 62, max(np.int64(cursor), first)
    for _ in range(last - first):
        best = min(best, _pack_label(arc, neighbors, labels, flows, needs_flow))
        if best >> 32 < node_label:
            break
        arc = arc + 1 if arc + 1 < last else first
    return best
