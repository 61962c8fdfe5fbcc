"""Upper bounds on a grid's barycenter objective, from optimal plans between downsampled grids."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Grid
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.parallel import map_in_parallel
from otviz.core.solvers.grid.multiscale import CroppedGrid
from otviz.core.solvers.grid.solve import extract_plan, solve_masses

_BLOCK_SIZES = (4, 2)
_EXCESS_PER_BLOCK_AREA = 0.55  # A bound typically exceeds the cost by this times block_size**2.
_ROUND_OFF = 1e-5  # In square pixels: covers cancellation and the quantization of masses.


def is_objective_certified_below(
    threshold: float,
    candidate: Grid,
    inputs: Sequence[Grid],
    weights: Floats,
    heartbeat: Callable[[], object],
) -> bool:
    """Whether a cheap bound shows that the objective of `candidate` is at most `threshold`."""
    estimate = 0.0
    for block_size in _BLOCK_SIZES:
        excess = _EXCESS_PER_BLOCK_AREA * block_size**2
        if estimate + excess / 2 > threshold:
            continue
        bound = 0.0
        costs = map_in_parallel(partial(compute_cost_upper_bound, block_size, candidate), inputs)
        for weight, cost in zip(weights, costs, strict=True):
            heartbeat()
            bound += weight * cost
        if bound <= threshold:
            return True
        estimate = bound - excess
    return False


def compute_cost_upper_bound(block_size: int, a: Grid, b: Grid) -> float:
    """The cost of a feasible plan: optimal between square blocks, and a product within each pair."""
    (source_masses, x, source_variance), (target_masses, y, target_variance) = (
        _aggregate_blocks(CroppedGrid.from_grid(grid), block_size) for grid in (a, b)
    )
    rows, columns, masses = extract_plan(solve_masses(source_masses, target_masses, lambda _: None)[1])
    return (
        float(masses @ ((x[rows] - y[columns]) ** 2).sum(axis=1))
        + source_variance
        + target_variance
        + _ROUND_OFF
    )


def _aggregate_blocks(grid: CroppedGrid, block_size: int) -> tuple[Ints, Floats, float]:
    """The blocks' integer masses, the centroids (n, 2) of the occupied ones, and the variance within them."""
    row_starts, column_starts = (np.arange(0, length, block_size) for length in grid.masses.shape)

    def sum_blocks(values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(np.add.reduceat(values, row_starts, axis=-2), column_starts, axis=-1)

    masses, coordinates = sum_blocks(grid.masses), np.indices(grid.masses.shape, dtype=float)
    centroids = (sum_blocks(grid.masses * coordinates)[:, masses > 0] / masses[masses > 0]).T
    variance = (grid.masses * coordinates**2).sum() - masses[masses > 0] @ (centroids**2).sum(axis=1)
    return masses, centroids + grid.origin[::-1], float(variance) / INTEGER_MASS_TOTAL
