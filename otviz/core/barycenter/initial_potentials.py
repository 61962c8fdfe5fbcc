"""Initial dual potentials for the barycenter's linear program, which save most of its iterations.

References
----------
Benamou, Carlier, Cuturi, Nenna and Peyré, "Iterative Bregman projections for regularized transportation
problems", SIAM Journal on Scientific Computing, 2015.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from otviz.core.arrays import Floats

_REGULARIZATIONS = np.geomspace(1, 0.003, 8)  # Relative to a typical cost.
_ITERATION_COUNT = 30
_MIN_KERNEL = 1e-100  # Keeps the kernels positive, which avoids division by zero.


def estimate_initial_potentials(
    support: Floats, points: Sequence[Floats], masses: Sequence[Floats], weights: Floats, typical_cost: float
) -> Floats:
    """The concatenated potentials of all `points`, from an annealed entropic barycenter on `support`."""
    costs = [cdist(support, input_points, "sqeuclidean") for input_points in points]
    potentials = np.zeros((len(points), len(support), 1))
    for regularization in _REGULARIZATIONS * (typical_cost or 1.0):
        slacks = [cost - potential for cost, potential in zip(costs, potentials, strict=True)]
        kernels = [np.exp((slack.min(axis=0) - slack) / regularization) + _MIN_KERNEL for slack in slacks]
        scales = np.ones(potentials.shape[:2])
        for _ in range(_ITERATION_COUNT):
            terms = zip(kernels, masses, scales, strict=True)
            marginals = np.array([kernel @ (mass / (scale @ kernel)) for kernel, mass, scale in terms])
            scales = np.exp(weights @ np.log(marginals)) / marginals
        potentials += regularization * np.log(scales)[..., None]
    terms = zip(costs, potentials, weights, strict=True)
    return np.concatenate([weight * (cost - potential).min(axis=0) for cost, potential, weight in terms])
