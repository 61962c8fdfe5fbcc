"""The discrete Legendre transform on a grid, and enumeration of the arcs of small slack.

References
----------
Lucet, "Faster than the fast Legendre transform, the linear-time Legendre transform", Numerical Algorithms,
1997.
"""

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.jit import kernel

# The potential of a pixel with no mass; it acts as infinity.
EMPTY = 2**29


@kernel
def transform_rows(values: Ints, width: int) -> tuple[Ints, Ints]:
    """For each row f, the negated maximum over x of x * y - f[x], for y in range(width), transposed.

    Also, for each x, the first y whose best point is x or later: x's slack is least there or just before.
    Negating and transposing makes the result the input of the second axis.
    """
    height, length = values.shape
    negated = np.full((width, height), EMPTY, np.int32)
    breakpoints = np.full((height, length), width, np.int32)
    hull_x, hull_f = np.empty(length, np.int64), np.empty(length, np.int64)
    for row in range(height):
        size = 0
        for x in range(length):
            f = values[row, x]
            if f == EMPTY:
                continue
            while size > 1 and (hull_f[size - 1] - hull_f[size - 2]) * (x - hull_x[size - 1]) >= (
                f - hull_f[size - 1]
            ) * (hull_x[size - 1] - hull_x[size - 2]):
                size -= 1
            hull_x[size], hull_f[size] = x, f
            size += 1
        best = next_x = 0
        for y in range(width if size else 0):
            while best + 1 < size and (hull_x[best + 1] - hull_x[best]) * y > hull_f[best + 1] - hull_f[best]:
                best += 1
            negated[y, row] = hull_f[best] - hull_x[best] * y
            while next_x <= hull_x[best]:
                breakpoints[row, next_x] = y
                next_x += 1
    return negated, breakpoints


def compute_legendre_transform(phi: Ints, shape: tuple[int, ...]) -> Ints:
    """psi(y) = max over x of x.y - `phi`(x) on a grid of `shape`: the least psi with no negative slack."""
    return -transform_rows(transform_rows(phi, shape[1])[0], shape[0])[0]


def list_near_tight_arcs(
    phi: Ints, target_indices: Ints, max_slack: int, capacity: int
) -> tuple[Ints, Ints, Ints]:
    """Every arc of slack at most `max_slack`, by source, where psi is the Legendre transform of `phi`.

    Sources are the pixels that are not EMPTY, in order; `target_indices` is -1 where the target has no mass.
    Returns where each source's arcs start, and each arc's target and slack.
    """
    partial_transform, column_breakpoints = transform_rows(phi, target_indices.shape[1])
    negated_psi, row_breakpoints = transform_rows(partial_transform, target_indices.shape[0])
    starts = np.zeros(np.count_nonzero(phi != EMPTY) + 1, np.uint32)
    by_column = np.ascontiguousarray(negated_psi.T), np.ascontiguousarray(target_indices.T)
    while True:
        targets, slacks = np.empty(capacity, np.uint32), np.empty(capacity, np.int32)
        if _list_arcs(
            phi,
            partial_transform,
            column_breakpoints,
            row_breakpoints,
            *by_column,
            max_slack,
            starts,
            targets,
            slacks,
        ):
            return starts, targets[: starts[-1]], slacks[: starts[-1]]
        capacity = 2 * capacity + len(target_indices)


@kernel
def _list_arcs(  # noqa: C901 - one walk along two axes, which helper calls would slow
    phi: Ints,
    partial_transform: Ints,
    column_breakpoints: Ints,
    row_breakpoints: Ints,
    negated_psi: Ints,
    target_indices: Ints,
    max_slack: int,
    starts: Ints,
    targets: Ints,
    slacks: Ints,
) -> bool:
    """Slack is convex along each axis, so walk outward from its minimum. False if the buffers fill up."""
    width, height = target_indices.shape
    source = count = 0
    for r in range(phi.shape[0]):
        for c in range(phi.shape[1]):
            source_phi = phi[r, c]
            if source_phi == EMPTY:
                continue
            column = column_breakpoints[r, c]
            while (
                column > 0
                and source_phi - c * (column - 1) - partial_transform[np.uint32(column - 1), r] <= max_slack
            ):
                column -= 1
            while column < width:
                column_index = np.uint32(column)
                base = source_phi - c * column
                if base - partial_transform[column_index, r] > max_slack:
                    break
                if count + height > len(targets):
                    return False
                row = row_breakpoints[column_index, r]
                while (
                    row > 0
                    and base - r * (row - 1) - negated_psi[column_index, np.uint32(row - 1)] <= max_slack
                ):
                    row -= 1
                while row < height:
                    slack = base - r * row - negated_psi[column_index, np.uint32(row)]
                    if slack > max_slack:
                        break
                    target = target_indices[column_index, np.uint32(row)]
                    targets[np.uint32(count)], slacks[np.uint32(count)] = target, slack
                    count += target >= 0
                    row += 1
                column += 1
            source += 1
            starts[source] = count
    return True
