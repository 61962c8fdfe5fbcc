"""For a source x, the targets of least |x - y|**2 + price(y).

Targets are ordered by a k-d tree, in leaves and in blocks of leaves. Each has a bounding box and a plane
below its prices, which give a lower bound in closed form. Prices only rise, so old planes stay valid.
"""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import fastmath_kernel, inline_kernel
from otviz.core.parallel import map_in_parallel

LEAF_SIZE = 16
"""Points in a leaf, and leaves in a block."""
CANDIDATE_COUNT = 32
LARGE_VALUE = 1e30
MIN_PARALLEL_SEARCHES = 800
_BUFFER_SIZE = 3 * CANDIDATE_COUNT + 2 * LEAF_SIZE
_MAX_BISECTION_STEPS = 40


class TargetTree(NamedTuple):
    """`points` (leaves, d, LEAF_SIZE) are padded to whole blocks, at a price of `LARGE_VALUE`.

    The `*_planes` have shape (groups, 3 d + 1, nodes in a group). Their rows are each axis's center, half
    side and slope, then the plane's height at the center.
    """

    points: Floats
    prices: Floats
    leaf_planes: Floats
    block_planes: Floats


class Candidates(NamedTuple):
    """Each source's cheapest `targets` and their `costs`. No other target's value is below its threshold."""

    targets: Ints
    costs: Floats
    thresholds: Floats


def create_tree(points: Floats, prices: Floats) -> TargetTree:
    """`points` (n, d) are in the order of `sort_into_binary_cells`."""
    (count, dimension), block_size = points.shape, LEAF_SIZE**2
    padding = -count % block_size
    leaves = np.pad(points, ((0, padding), (0, 0))).reshape(-1, LEAF_SIZE, dimension)
    block_count, row_count = len(leaves) // LEAF_SIZE, 3 * dimension + 1
    tree = TargetTree(
        np.ascontiguousarray(leaves.transpose(0, 2, 1)),
        np.pad(prices, (0, padding), constant_values=LARGE_VALUE),
        np.zeros((block_count, row_count, LEAF_SIZE)),
        np.zeros((1, row_count, block_count)),
    )
    update_planes(tree)
    return tree


def create_candidates(sources: Floats, tree: TargetTree) -> Candidates:
    shape = (len(sources), CANDIDATE_COUNT)
    candidates = Candidates(np.zeros(shape, np.uint32), np.zeros(shape), np.full(len(sources), -LARGE_VALUE))
    update_candidates_in_parallel(sources, np.arange(len(sources), dtype=np.int32), tree, candidates)
    return candidates


def update_planes(tree: TargetTree) -> None:
    _fit_planes(tree.points, tree.prices, tree.leaf_planes, 1)
    _fit_planes(tree.points, tree.prices, tree.block_planes, LEAF_SIZE)


def update_candidates_in_parallel(
    sources: Floats, indices: Ints, tree: TargetTree, candidates: Candidates
) -> None:
    if len(indices) < MIN_PARALLEL_SEARCHES:
        update_candidates(sources, indices, tree, candidates)
    else:
        list(
            map_in_parallel(
                lambda batch: update_candidates(sources, batch, tree, candidates), np.array_split(indices, 4)
            )
        )


@fastmath_kernel
def _fit_planes(  # noqa: C901 - array expressions in place of these loops compile for seconds
    points: Floats, prices: Floats, planes: Floats, leaf_count: int
) -> None:
    """Fit the plane of each node of `leaf_count` leaves by least squares, and lower it below the prices."""
    dimension, size = points.shape[1], leaf_count * LEAF_SIZE
    offsets, residuals = np.empty((dimension, size)), np.empty(size)
    means, variances = np.empty(dimension), np.empty(dimension)
    for node in range(len(points) // leaf_count):
        group, column, count = node // planes.shape[2], node % planes.shape[2], 0
        for k in range(size):
            if prices[node * size + k] < LARGE_VALUE:
                residuals[count] = prices[node * size + k]
                for axis in range(dimension):
                    offsets[axis, count] = points[node * leaf_count + k // LEAF_SIZE, axis, k % LEAF_SIZE]
                count += 1
        for axis in range(dimension if count else 0):
            low, high, total, variance = LARGE_VALUE, -LARGE_VALUE, 0.0, 1e-300
            for k in range(count):
                low, high = min(low, offsets[axis, k]), max(high, offsets[axis, k])
                total += offsets[axis, k]
            for k in range(count):
                variance += (offsets[axis, k] - total / count) ** 2
                offsets[axis, k] -= (low + high) / 2
            means[axis], variances[axis] = total / count - (low + high) / 2, variance + 1e-20 * count
            planes[group, 3 * axis, column] = (low + high) / 2
            planes[group, 3 * axis + 1, column] = (high - low) / 2
            planes[group, 3 * axis + 2, column] = 0
        for step in range(4 * dimension if count else 0):  # Coordinate descent.
            axis, slope = step % dimension, 0.0
            for k in range(count):
                slope += (offsets[axis, k] - means[axis]) * (residuals[k] - residuals[0])
            slope /= variances[axis]
            planes[group, 3 * axis + 2, column] += slope
            for k in range(count):
                residuals[k] -= slope * offsets[axis, k]
        height = LARGE_VALUE
        for k in range(count):
            height = min(height, residuals[k])
        planes[group, 3 * dimension, column] = height


@inline_kernel
def _compute_bounds(sources: Floats, i: int, planes: Floats, group: int, bounds: Floats) -> None:
    dimension = sources.shape[1]
    for node in range(planes.shape[2]):
        bounds[node] = planes[group, 3 * dimension, node]
    for axis in range(dimension):
        coordinate = sources[i, axis]
        for node in range(planes.shape[2]):
            offset = coordinate - planes[group, 3 * axis, node]
            half_side, slope = planes[group, 3 * axis + 1, node], planes[group, 3 * axis + 2, node]
            nearest = min(max(offset - 0.5 * slope, -half_side), half_side)
            bounds[node] += (offset - nearest) ** 2 + slope * nearest


@fastmath_kernel
def _keep_smallest(values: Floats, indices: Ints, count: int, threshold: float) -> tuple[int, float]:
    """Compact to at most `CANDIDATE_COUNT` entries. Returns their count, and a bound below all others."""
    low, high = threshold, -LARGE_VALUE
    for k in range(count):
        low, high = min(low, values[k]), max(high, values[k])
    below_count = 0
    for _ in range(_MAX_BISECTION_STEPS):
        middle, middle_count = (low + high) / 2, 0
        for k in range(count):
            middle_count += values[k] < middle
        if middle_count > CANDIDATE_COUNT:
            high = middle
        else:
            low, below_count = middle, middle_count
            if below_count >= CANDIDATE_COUNT - 8:
                high = -LARGE_VALUE
                break
    kept_count, tie_count = 0, CANDIDATE_COUNT - below_count
    for k in range(count):
        value = values[k]
        is_tie = (value >= low) & (value <= high) & (tie_count > 0)
        values[kept_count], indices[kept_count] = value, indices[k]
        kept_count += (value < low) | is_tie
        tie_count -= is_tie
    return kept_count, low


@fastmath_kernel
def update_candidates(  # noqa: C901 - one tree walk, which helper calls would slow
    sources: Floats, indices: Ints, tree: TargetTree, candidates: Candidates
) -> None:
    """Search the tree for the sources at `indices`."""
    points, prices, leaf_planes, block_planes = tree
    targets, costs, thresholds = candidates
    block_bounds, leaf_bounds = np.empty(block_planes.shape[2]), np.empty(LEAF_SIZE)
    values, found = np.empty(_BUFFER_SIZE), np.empty(_BUFFER_SIZE, np.uint32)
    leaf_values = np.empty(points.shape[2])
    for i in indices:
        _compute_bounds(sources, i, block_planes, 0, block_bounds)
        first_block = 0
        for block in range(len(block_bounds)):
            if block_bounds[block] < block_bounds[first_block]:
                first_block = block
        threshold, count = LARGE_VALUE / 2, 0
        if thresholds[i] > -LARGE_VALUE:  # Most of the old candidates are still among the best.
            threshold, first_block = -LARGE_VALUE, targets[i, 0] // LEAF_SIZE**2
            mean_value = 0.0
            for k in range(CANDIDATE_COUNT):
                threshold = max(threshold, costs[i, k] + prices[targets[i, k]])
                mean_value += (costs[i, k] + prices[targets[i, k]]) / CANDIDATE_COUNT
            threshold -= 0.6 * max(threshold - mean_value, 0)
            threshold = min(threshold + 1e-14 * (1 + abs(threshold)), LARGE_VALUE / 2)
        for step in range(-1, len(block_bounds)):
            block = first_block if step < 0 else step
            if block_bounds[block] >= threshold:
                continue
            block_bounds[block] = LARGE_VALUE
            _compute_bounds(sources, i, leaf_planes, block, leaf_bounds)
            for node in range(LEAF_SIZE):
                if leaf_bounds[node] >= threshold:
                    continue
                leaf = np.uint64(block * LEAF_SIZE + node)
                for k in range(len(leaf_values)):
                    leaf_values[k] = prices[np.uint64(leaf * LEAF_SIZE + k)]
                for axis in range(sources.shape[1]):
                    coordinate = sources[i, axis]
                    for k in range(len(leaf_values)):
                        leaf_values[k] += (points[leaf, axis, k] - coordinate) ** 2
                below_count = 0
                for k in range(len(leaf_values)):
                    below_count += leaf_values[k] < threshold
                if below_count == 0:
                    continue
                for k in range(LEAF_SIZE):
                    values[np.uint32(count)], found[np.uint32(count)] = leaf_values[k], leaf * LEAF_SIZE + k
                    count += leaf_values[k] < threshold
                if count > 3 * CANDIDATE_COUNT:
                    count, threshold = _keep_smallest(values, found, count, threshold)
        if count > CANDIDATE_COUNT:
            count, threshold = _keep_smallest(values, found, count, threshold)
        thresholds[i] = threshold
        for k in range(count):
            targets[i, k], costs[i, k] = found[k], values[k] - prices[found[k]]
        for k in range(count, CANDIDATE_COUNT):  # Fillers, whose value is never below the threshold.
            targets[i, k], costs[i, k] = found[0], threshold - prices[found[0]]
