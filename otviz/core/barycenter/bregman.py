"""The barycenter of grids on whole pixels, by Bregman projections on the nearly tight arcs.

References
----------
Benamou, Carlier, Cuturi, Nenna and Peyré, "Iterative Bregman projections for regularized transportation
problems", SIAM Journal on Scientific Computing, 2015.
Schmitzer, "Stabilized sparse scaling algorithms for entropy regularized transport problems", SIAM Journal on
Scientific Computing, 2019.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Grid, from_grid
from otviz.core.parallel import map_in_parallel_if_large
from otviz.core.transport_result import Transport

_REGULARIZATIONS = np.geomspace(0.4, 0.04, 6)  # In square pixels.
_ITERATION_COUNT = 80
_MAX_RELATIVE_SLACK = 12.0  # Over the regularization.
_MAX_BAND_SIZE = 2**16  # Bounds the temporary arrays of the search for arcs.
_RELAXATION, _MOMENTUM = 1.5, 0.88  # Together they save nine in ten iterations.
_MAX_LOG_SCALE = 100.0  # Prevents overflow.
# These two are relative to the mean mass of an occupied pixel.
_MIN_MARGINAL = 1e-6  # Stands for the arcs that are not listed.
_MIN_MASS = 1e-4  # Less is left by the regularization on pixels that should be empty.


def refine_on_pixels(results: Sequence[Transport], weights: Floats, heartbeat: Callable[[], object]) -> Grid:
    """The barycenter of the targets of `results`, whose common source approximates it.

    All grids share a canvas and have no scale. `heartbeat` may raise to cancel.
    """
    canvas = results[0].source
    assert isinstance(canvas, Grid)
    inputs = [result.target.weights.reshape(canvas.shape) for result in results]
    target_masses = np.concatenate([masses[masses > 0] for masses in inputs])
    typical_mass = target_masses.mean()
    potentials = np.array([result.potentials[0].reshape(canvas.shape) for result in results])
    potentials -= np.tensordot(weights, potentials, axes=1)
    for regularization in _REGULARIZATIONS:
        kernel = _create_kernel(inputs, potentials, regularization)
        transposed, log_scales = kernel.T.tocsr(), np.zeros((len(inputs), inputs[0].size))
        step = np.zeros_like(log_scales)
        for _ in range(_ITERATION_COUNT):
            sums = transposed @ (target_masses / (kernel @ np.exp(log_scales).ravel()))
            log_sums = np.log(sums + _MIN_MARGINAL * typical_mass).reshape(log_scales.shape)
            log_masses = weights @ log_sums
            step = _MOMENTUM * step + _RELAXATION * (log_masses - log_sums - log_scales)
            log_scales = (log_scales + step).clip(-_MAX_LOG_SCALE, _MAX_LOG_SCALE)
        potentials += regularization * log_scales.reshape(potentials.shape)
        heartbeat()
    masses = np.exp(log_masses).reshape(canvas.shape)
    return from_grid(np.where(masses > _MIN_MASS * typical_mass, masses, 0), origin=canvas.origin)


def _create_kernel(inputs: Sequence[Floats], potentials: Floats, regularization: float) -> csr_array:
    """Block-diagonal by input, with a row for each occupied target and a column for each source pixel."""
    (height, width), max_slack = inputs[0].shape, _MAX_RELATIVE_SLACK * regularization
    band_height = max(1, _MAX_BAND_SIZE // (width * max(height, width)))

    def list_band_arcs(band: tuple[int, int]) -> tuple[Ints, Ints, Floats]:
        index, top = band
        counts, sources, slacks = _list_arcs(
            inputs[index][top : top + band_height], top, potentials[index], max_slack
        )
        return counts, sources + index * height * width, np.exp(-slacks / regularization)

    bands = product(range(len(inputs)), range(0, height, band_height))
    arcs = map_in_parallel_if_large(potentials.size, list_band_arcs, bands)
    counts, columns, values = map(np.concatenate, zip(*arcs, strict=True))
    return csr_array((values, columns, np.r_[0, counts.cumsum()]), shape=(len(counts), potentials.size))


def _list_arcs(masses: Floats, top: int, potential: Floats, max_slack: float) -> tuple[Ints, Ints, Floats]:
    """For the occupied targets in the rows `masses`, which start at `top`: the arcs up to `max_slack`.

    Returns the number of arcs of each target, and their source pixels and slacks.
    """
    height, width = potential.shape
    target_rows, target_columns = np.nonzero(masses)
    row_costs = (top + np.arange(len(masses))[:, None] - np.arange(height)) ** 2
    partial_costs = row_costs[:, None] - potential.T  # By target row, source column and source row.
    column_costs = (target_columns[:, None] - np.arange(width)) ** 2
    column_minima = column_costs + partial_costs.min(axis=2)[target_rows]
    minima = column_minima.min(axis=1)
    targets, columns = np.nonzero(column_minima <= minima[:, None] + max_slack)
    offsets = column_costs[targets, columns] - minima[targets]
    slacks = partial_costs[target_rows[targets], columns] + offsets[:, None]
    pairs, rows = np.nonzero(slacks <= max_slack)
    return (
        np.bincount(targets[pairs], minlength=len(minima)),
        rows * width + columns[pairs],
        slacks[pairs, rows],
    )
