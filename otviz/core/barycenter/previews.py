"""Reference barycenters, from which those at nearby weights are extrapolated without solving."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution
from otviz.core.kinds import get_operations
from otviz.core.masses import normalize_masses
from otviz.core.progress import ProgressCallback


class Reference(NamedTuple):
    """The `barycenter` for `weights` (k,), and the `displacements` (k, n, d) of its points to each input.

    For other weights w, moving its points by (w - weights) @ displacements approximates their barycenter.
    Grids are in grid pixels, whatever the scale of the inputs.
    """

    weights: Floats
    barycenter: Distribution
    displacements: Floats


def compute_reference(
    inputs: Sequence[Distribution], weights: Floats, progress: ProgressCallback | None = None
) -> Reference:
    """The `Reference` at `weights`. Its barycenter is not verified against the inputs."""
    operations = get_operations(inputs[0])
    inputs, _ = operations.convert_to_solver_units(operations.align(inputs))
    normalized_weights = normalize_masses(weights, "weights")
    barycenter = operations.compute_barycenter(
        inputs, normalized_weights, progress or (lambda _: None), False
    )
    support, projections = operations.compute_projections(barycenter, inputs)
    displacements = np.zeros((len(inputs), *barycenter.points.shape))
    displacements[:, support] = np.array(list(projections)) - barycenter.points[support]
    return Reference(weights, barycenter, displacements)


def create_weight_lattice(corner_count: int, step_count: int) -> Floats:
    """Evenly spaced weights (k, `corner_count`) on a segment, triangle or square, in row-major order."""
    fractions = np.arange(step_count + 1) / step_count
    if corner_count == 2:
        return np.column_stack([1 - fractions, fractions])
    if corner_count == 3:
        rows, columns = np.tril_indices(step_count + 1)
        return np.column_stack([step_count - rows, rows - columns, columns]) / step_count
    return np.kron(create_weight_lattice(2, step_count), create_weight_lattice(2, step_count)).astype(float)
