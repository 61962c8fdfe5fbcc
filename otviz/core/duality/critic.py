"""The Kantorovich-Rubinstein potential of two 1D distributions: the critic of a Wasserstein GAN."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line
from otviz.core.transport import transport


class Critic(NamedTuple):
    """A 1-Lipschitz function with `values` (n,) at the sorted `positions` (n,), and linear between them.

    Its least value is 0, and `source_mean` - `target_mean` equals `distance`, which is W1.
    """

    positions: Floats
    values: Floats
    source_mean: float
    target_mean: float
    distance: float


def compute_critic(source: Line, target: Line) -> Critic:
    result = transport(source, target, 1)
    u, v = result.potentials
    positions, indices = np.unique(np.r_[source.points, target.points], return_index=True)
    values = np.r_[u, -v][indices]
    values -= values.min()
    source_mean, target_mean = (
        float(line.weights @ np.interp(line.points, positions, values)) for line in (source, target)
    )
    return Critic(positions, values, source_mean, target_mean, result.distance)
