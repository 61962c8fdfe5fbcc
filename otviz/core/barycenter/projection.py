"""Barycentric projections: the mean target of each point under an optimal plan."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Distribution, Grid
from otviz.core.interpolation.settings import BARYCENTER_SETTINGS
from otviz.core.parallel import map_in_parallel
from otviz.core.transport import transport

if TYPE_CHECKING:
    from otviz.core.solvers.grid.multiscale import CroppedGrid


class Projections(NamedTuple):
    """The indices `support` (n,) of a reference's points, and their `means` (n, d) in each input in turn.

    A weighted mean of the projections is one fixed-point step toward the barycenter with those weights. It is
    accurate if the reference is the barycenter for similar weights.
    """

    support: Ints
    means: Iterator[Floats]


def project_grids(reference: Grid, inputs: Sequence[Grid], weights: Floats | None = None) -> Projections:
    """Project under the regularized plan. Pixels whose integer mass is zero are omitted.

    Give the `weights` of which `reference` is the barycenter to align its finest detail with the inputs.
    """
    from otviz.core.solvers.grid.multiscale import CroppedGrid

    cropped, *targets = map(CroppedGrid.from_grid, [reference, *inputs])
    means = project_cropped_grids(cropped, targets, np.zeros(len(inputs)) if weights is None else weights)
    return Projections(cropped.compute_flat_indices(reference), means)


def project_cropped_grids(
    reference: "CroppedGrid", inputs: Sequence["CroppedGrid"], weights: Floats
) -> Iterator[Floats]:
    from otviz.core.interpolation.smoothed_plan import compute_smoothed_projection

    def compute_mean_targets(index: int) -> Floats:
        return compute_smoothed_projection(reference, inputs[index], weights[index], BARYCENTER_SETTINGS)

    return map_in_parallel(compute_mean_targets, range(len(inputs)))


def project_points(reference: Distribution, inputs: Sequence[Distribution]) -> Projections:
    """Project under the exact plan."""
    support = np.flatnonzero(reference.weights)

    def compute_mean_targets(target: Distribution) -> Floats:
        plan = transport(reference, target).plan
        row_sums = plan.sum(axis=1)
        means: Floats = ((plan @ target.points).T / np.where(row_sums > 0, row_sums, 1)).T
        means[row_sums == 0] = reference.points[row_sums == 0]
        return means[support]

    return Projections(support, map_in_parallel(compute_mean_targets, inputs))
