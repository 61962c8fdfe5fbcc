"""Barycenters of point clouds, encoded for `web/cloud.js`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats
from otviz.core.barycenter.previews import create_weight_lattice
from otviz.core.distributions import Cloud, require_drawable
from otviz.render.axes import compute_square_bounds, create_axes
from otviz.render.sampling import sample_by_mass
from otviz.ui.features.barycenter.kinds.base import LATTICE_STEPS, BarycenterKind, EncodedData, ReferenceSet

MAX_DRAWN_COUNT = 2000


class CloudKind(BarycenterKind[Cloud]):
    def encode_inputs(self, inputs: Sequence[Cloud], date_axes: Sequence[bool] = ()) -> EncodedData:
        for cloud in inputs:
            require_drawable(cloud)
        bounds = compute_square_bounds(np.vstack([cloud.points for cloud in inputs]))
        return {
            "kind": "cloud",
            "inputs": [self.encode_distribution(cloud) for cloud in inputs],
            "axes": create_axes(bounds, date_axes),
        }

    def encode_distribution(self, distribution: Cloud) -> EncodedData:
        indices, masses = _select_drawn_points(distribution)
        return {"points": np.column_stack([distribution.points[indices], masses])}

    def list_reference_sets(
        self, inputs: Sequence[Cloud], _fractions: Floats, is_lattice_view: bool
    ) -> list[ReferenceSet]:
        count = len(inputs)
        equal_fractions = np.full((1, count), 1 / count)
        reference_sets = [ReferenceSet(equal_fractions)]
        if is_lattice_view and count in LATTICE_STEPS:
            lattice = create_weight_lattice(count, LATTICE_STEPS[count])
            reference_sets.append(ReferenceSet(np.vstack([equal_fractions, lattice])))
        return reference_sets

    def encode_reference(self, distribution: Cloud, displacements: Floats) -> EncodedData:
        drawn_displacements = displacements[:, _select_drawn_points(distribution)[0]]
        return self.encode_distribution(distribution) | {"displacements": drawn_displacements}


def _select_drawn_points(cloud: Cloud) -> tuple[NDArray[np.intp], Floats]:
    """Return the indices and masses of at most MAX_DRAWN_COUNT points."""
    occupied = np.flatnonzero(cloud.weights)
    if len(occupied) <= MAX_DRAWN_COUNT:
        return occupied, cloud.weights[occupied]
    return sample_by_mass(cloud.weights, MAX_DRAWN_COUNT), np.full(MAX_DRAWN_COUNT, 1 / MAX_DRAWN_COUNT)
