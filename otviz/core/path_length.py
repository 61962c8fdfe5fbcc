"""The W2 length of paths of 1D distributions."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, from_samples
from otviz.core.geodesic import geodesic
from otviz.core.mixture import mixture
from otviz.core.quantiles import merge_atoms
from otviz.core.transport import transport

MAX_ATOM_COUNT = 4000


class PathSteps(NamedTuple):
    """The W2 distance covered in each of several equal time steps. A path's length is their sum."""

    geodesic: Floats
    mixture: Floats
    exact: bool
    """False if an input was reduced to `MAX_ATOM_COUNT` clusters."""


def measure_path_steps(a: Distribution, b: Distribution, step_count: int) -> PathSteps:
    """Measure the geodesic and the mixture from `a` to `b` in `step_count` steps, one solve each."""
    (a, is_a_exact), (b, is_b_exact) = _reduce_support(a), _reduce_support(b)
    times, path = np.linspace(0, 1, step_count + 1), geodesic(a, b)
    return PathSteps(
        _measure_steps(path(t) for t in times),
        _measure_steps(mixture([a, b], [1 - t, t]) for t in times),
        is_a_exact and is_b_exact,
    )


def _measure_steps(distributions: Iterable[Distribution]) -> Floats:
    return np.array([transport(start, end).distance for start, end in pairwise(distributions)])


def _reduce_support(line: Distribution) -> tuple[Distribution, bool]:
    """`line` on at most `MAX_ATOM_COUNT` points, and whether that is exact.

    Clusters are narrow in both mass and position, so neither a dense peak nor an outlier is blurred.
    """
    x, masses = merge_atoms(line)
    if len(x) <= MAX_ATOM_COUNT:
        return from_samples(x, masses), True
    sort_keys = (np.cumsum(masses) + (x - x[0]) / (x[-1] - x[0])) / 2
    starts = np.unique(np.floor(sort_keys * (MAX_ATOM_COUNT - 1)), return_index=True)[1]
    totals = np.add.reduceat(masses, starts)
    return from_samples(x[0] + np.add.reduceat(masses * (x - x[0]), starts) / totals, totals), False
