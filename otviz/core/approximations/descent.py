"""Gradient descent of a distribution's points on W2 squared or on one of its approximations."""

from collections.abc import Callable
from functools import partial
from typing import Literal, get_args

import numpy as np

from otviz.core.approximations.centering import CenteredPair, center_pair, coerce_count
from otviz.core.approximations.entropic import convert_blur, require_plan_size, solve_entropic
from otviz.core.approximations.gaussian import compute_gaussian_displacements
from otviz.core.approximations.sliced import compute_sliced_displacements
from otviz.core.arrays import Floats, coerce_number
from otviz.core.distributions import Distribution, from_samples
from otviz.core.errors import InputError
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport

Loss = Literal["wasserstein", "sinkhorn", "debiased", "sliced", "gaussian"]
MAX_COORDINATE_COUNT = 2**25
_Gradient = Callable[[Floats, Floats, Floats, Floats], Floats]
"""From centered points and weights (x, a, y, b) to -1/2 times the loss's gradient in x, per unit mass."""


def descend_particles(
    a: Distribution,
    b: Distribution,
    loss: Loss = "wasserstein",
    *,
    blur: float | None = None,
    step_count: int = 30,
    step_size: float = 0.3,
    progress: ProgressCallback | None = None,
) -> Floats:
    """Move the points of `a` toward `b` by gradient descent. Their weights stay fixed, so they never split.

    Parameters
    ----------
    a, b : Distribution
        The initial particles and the target, of one kind and dimension.
    loss : {"wasserstein", "sinkhorn", "debiased", "sliced", "gaussian"}
        In that order: W2 squared, `SinkhornResult.regularized_cost`, `compute_sinkhorn_divergence`, the
        dimension times `compute_sliced_distance` squared, or `GaussianResult.distance` squared.
    blur : float, optional
        Required for "sinkhorn" and "debiased", as for `solve_sinkhorn`.
    step_count : int
    step_size : float
        From 0 to 1. A particle of weight w moves by -`step_size` / (2 w) times its gradient, so under every
        loss the mean covers this fraction of its remaining distance in each step.
    progress : callable, optional
        Called with a `Progress` before each step; it may raise to cancel.

    Returns
    -------
    ndarray, shape (step_count + 1, n) or (step_count + 1, n, d)
        The positions, starting with `a.points`. Points of zero mass stay where they are.

    Examples
    --------
    >>> from otviz import from_samples
    >>> descend_particles(from_samples([0, 2]), from_samples([8, 14]), step_count=2, step_size=0.5)
    array([[ 0.,  2.],
           [ 4.,  8.],
           [ 6., 11.]])
    """
    pair = center_pair(a, b)
    source, target = pair.source, pair.target
    start = source.distribution.points
    step_count = coerce_count(step_count, "step_count", 0, MAX_COORDINATE_COUNT // start.size)
    step_size = coerce_number(step_size, "step_size", 0, 1, "Give a fraction from 0 to 1.")
    compute_displacements = _select_gradient(loss, blur, pair)
    positions = np.repeat(start.reshape(1, len(start), -1), step_count + 1, axis=0)
    points = source.points
    for step in range(1, step_count + 1):
        if progress:
            progress(Progress((step - 1) / step_count))
        points = points + step_size * compute_displacements(
            points, source.weights, target.points, target.weights
        )
        # Each loss is that of the centered points plus |shift|**2, so the mean descends on its own.
        shift = (1 - (1 - step_size) ** step) * pair.shift
        positions[step, source.indices] += pair.unit * (points - source.points) + shift
    return positions.reshape(step_count + 1, *start.shape)


def _select_gradient(loss: str, blur: float | None, pair: CenteredPair) -> _Gradient:
    counts = len(pair.source.weights), len(pair.target.weights)
    match loss:
        case "wasserstein":
            return _compute_wasserstein_displacements
        case "sinkhorn":
            require_plan_size(*counts)
            return partial(_compute_entropic_displacements, convert_blur(blur, pair))
        case "debiased":
            require_plan_size(counts[0], max(counts))
            compute = partial(_compute_entropic_displacements, convert_blur(blur, pair))
            return lambda x, a, y, b: compute(x, a, y, b) - compute(x, a, x, a)
        case "sliced":
            return compute_sliced_displacements
        case "gaussian":
            return compute_gaussian_displacements
    raise InputError(f"loss is {loss!r}; expected one of {', '.join(map(repr, get_args(Loss)))}.")


def _compute_wasserstein_displacements(x: Floats, a: Floats, y: Floats, b: Floats) -> Floats:
    plan = transport(from_samples(x, a), from_samples(y, b)).plan.tocsr()
    return compute_mean_displacements(plan, x, y)


def _compute_entropic_displacements(blur: float, x: Floats, a: Floats, y: Floats, b: Floats) -> Floats:
    return compute_mean_displacements(solve_entropic(x, a, y, b, blur)[0], x, y)


def compute_mean_displacements(plan: Floats, x: Floats, y: Floats) -> Floats:
    """The barycentric projection of the dense or sparse `plan`, minus `x`. It is 0 for an empty row."""
    row_sums = plan.sum(axis=1)[:, None]
    displacements: Floats = (plan @ y - row_sums * x) / np.where(row_sums > 0, row_sums, 1)
    return displacements
