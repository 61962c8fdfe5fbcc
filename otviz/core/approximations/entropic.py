"""Entropy-regularized transport in any dimension, and the debiased Sinkhorn divergence."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from otviz.core.approximations.centering import CenteredPair, center_pair
from otviz.core.arrays import Floats, coerce_number, make_read_only
from otviz.core.distributions import Distribution
from otviz.core.errors import InputError
from otviz.core.immutable import Immutable
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.sinkhorn_newton import (
    MIN_EXPONENT,
    MIN_WEIGHT,
    compute_log_sums,
    compute_marginal_error,
    iterate_newton,
)

MAX_PLAN_SIZE = 4096 * 4096
TOLERANCE = 1e-9
# Relative to the inputs' radius. Below the minimum, round-off in the costs would show in the plan. Above
# the maximum, results are within 1e-8 of their limit, and round-off in the entropy would exceed that.
_MIN_RELATIVE_BLUR, _MAX_RELATIVE_BLUR = 1e-5, 1e4
_INITIAL_BLUR = 0.25
# Mass that a coarse stage leaves unmatched takes ever more steps to move as the blur shrinks.
_COARSE_STAGE_COUNT, _COARSE_TOLERANCE = 4, 1e-3
_MAX_PRESCALED_SIZE, _PRESCALING_ITERATION_COUNT = 250 * 250, 600
_BATCH_ITERATION_COUNT = 100
_MIN_BATCH_GAIN = 4.0
"""A batch that divides the marginal error by less than this has stalled."""


@dataclass(frozen=True, eq=False)
class SinkhornResult(Immutable):
    """The entropy-regularized plan from a source of n points to a target of m points. It approximates W2.

    Attributes
    ----------
    plan : ndarray, shape (n, m)
    cost : float
        The sum of `plan` times |x - y|**2. It is at least W2 squared.
    regularized_cost : float
        `cost` plus 2 * blur**2 times the KL divergence of `plan` from the product of its marginals.
        `plan` minimizes it.
    marginal_error : float
        The L1 error of the row sums plus that of the column sums.
    converged : bool
        Whether `marginal_error` is at most 1e-9.
    """

    plan: Floats = field(repr=False)
    cost: float
    regularized_cost: float
    marginal_error: float
    converged: bool


def solve_sinkhorn(
    a: Distribution, b: Distribution, blur: float, *, progress: ProgressCallback | None = None
) -> SinkhornResult:
    """Compute the entropy-regularized plan for the cost |x - y|**2, with POT's Sinkhorn iteration.

    Parameters
    ----------
    a, b : Distribution
        The source and the target, of one kind and dimension. Their point counts multiply to at most 4096**2.
    blur : float
        The standard deviation of the Gaussian kernel, in the unit of the inputs' `points`. POT's `reg` is
        2 * blur**2.
    progress : callable, optional
        Called with a `Progress` between batches of iterations; it may raise to cancel.

    Returns
    -------
    SinkhornResult

    Examples
    --------
    >>> from otviz import from_samples
    >>> round(solve_sinkhorn(from_samples([0, 10]), from_samples([30, 40]), blur=0.2).cost, 6)
    900.0
    """
    pair = center_pair(a, b)
    source, target = pair.source, pair.target
    shape = len(source.distribution.weights), len(target.distribution.weights)
    require_plan_size(*shape)
    blur = convert_blur(blur, pair)
    support_plan, cost, regularized_cost = solve_entropic(
        source.points, source.weights, target.points, target.weights, blur, progress
    )
    error = compute_marginal_error(support_plan, source.weights, target.weights)
    plan = np.zeros(shape)
    plan[np.ix_(source.indices, target.indices)] = support_plan
    costs = pair.restore_cost(cost), pair.restore_cost(regularized_cost)
    return SinkhornResult(make_read_only(plan), *costs, error, error <= TOLERANCE)


def compute_sinkhorn_divergence(
    a: Distribution, b: Distribution, blur: float, *, progress: ProgressCallback | None = None
) -> float:
    """Compute the debiased Sinkhorn divergence, which approximates W2 squared.

    With R for `SinkhornResult.regularized_cost`, it is R(a, b) - R(a, a) / 2 - R(b, b) / 2. That is 0 from a
    distribution to itself, and |d|**2 for a translation by d, at every blur.

    Parameters
    ----------
    a, b : Distribution
        Of one kind and dimension, each with at most 4096 points of positive mass.
    blur : float
        As for `solve_sinkhorn`.
    progress : callable, optional
        Called with a `Progress` between batches of iterations; it may raise to cancel.

    Returns
    -------
    float
        In the squared unit of the inputs' `points`.

    Examples
    --------
    >>> from otviz import from_samples
    >>> round(compute_sinkhorn_divergence(from_samples([0, 1]), from_samples([3, 4]), blur=2), 6)
    9.0
    """
    pair = center_pair(a, b)
    source, target = pair.source, pair.target
    max_count = max(len(source.weights), len(target.weights))
    require_plan_size(max_count, max_count)
    blur = convert_blur(blur, pair)

    def compute_term(index: int) -> float:
        first, second = ((source, target), (source, source), (target, target))[index]
        callback = progress and (lambda update: progress(Progress((index + update.fraction) / 3)))
        return solve_entropic(first.points, first.weights, second.points, second.weights, blur, callback)[2]

    return pair.restore_cost(debias_cost(*map(compute_term, range(3))))


def debias_cost(cross_cost: float, source_cost: float, target_cost: float) -> float:
    """The Sinkhorn divergence, from the regularized costs of the pair and of each side with itself."""
    return max(0.0, cross_cost - (source_cost + target_cost) / 2)


def require_plan_size(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_PLAN_SIZE:
        raise InputError(
            f"Sinkhorn’s plan would have {row_count:,} by {column_count:,} entries, and the limit is "
            f"{MAX_PLAN_SIZE:,} in all. Use fewer points, or otviz.transport, whose plan is sparse."
        )


def convert_blur(blur: object, pair: CenteredPair) -> float:
    """Validate `blur`, and return it in multiples of `pair.unit`."""
    has_extent = pair.source.points.any() or pair.target.points.any()
    min_blur = max(_MIN_RELATIVE_BLUR * pair.unit * has_extent, float(np.finfo(float).tiny))
    length = coerce_number(blur, "blur", min_blur, np.inf, f"Give a length of at least {min_blur:.2g}.")
    return min(max(length / pair.unit, _MIN_RELATIVE_BLUR), _MAX_RELATIVE_BLUR)


def solve_entropic(
    x: Floats, a: Floats, y: Floats, b: Floats, blur: float, progress: ProgressCallback | None = None
) -> tuple[Floats, float, float]:
    """The plan, its cost and its regularized cost, for centered points `x` (n, d) and `y` (m, d).

    The blur is halved in stages, each of which starts from the potentials of the last. The potentials are
    absorbed in `log_plan`, so the kernel that POT receives is close to a plan and cannot underflow.
    """
    from scipy.spatial.distance import cdist

    a, b = np.maximum(a, MIN_WEIGHT), np.maximum(b, MIN_WEIGHT)
    log_a, log_b = np.log(a)[:, None], np.log(b)
    halving_count = max(0, int(np.ceil(np.log2(_INITIAL_BLUR / blur))))
    log_plan: Floats = cdist(x, y, "sqeuclidean") / (-2 * (blur * 2**halving_count) ** 2) + log_a + log_b
    for stage in range(halving_count + 1):
        if stage:
            log_plan *= 4
            log_plan -= 3 * log_a
            log_plan -= 3 * log_b
        update = Progress(stage / (halving_count + 1))
        is_coarse = stage < min(halving_count, _COARSE_STAGE_COUNT)
        tolerance = _COARSE_TOLERANCE if is_coarse else TOLERANCE / 2
        _match_marginals(log_plan, a, b, tolerance, partial(progress or _ignore_progress, update))
    plan = np.exp(log_plan)
    cost = float(np.vdot(plan, cdist(x, y, "sqeuclidean")))
    log_plan -= log_a
    log_plan -= log_b
    # The mass term makes the divergence insensitive, to first order, to the round-off in the total.
    divergence = float(np.vdot(plan, log_plan) - plan.sum() + a.sum() * b.sum())
    return plan, cost, cost + 2 * blur**2 * max(0.0, divergence)


def _match_marginals(
    log_plan: Floats, a: Floats, b: Floats, tolerance: float, report_progress: Callable[[], object]
) -> None:
    """Scale exp(`log_plan`) in place: by Sinkhorn's iteration, then by Newton steps if that stalls."""
    import ot

    log_plan += (np.log(a) - compute_log_sums(log_plan, 1))[:, None]
    log_plan += np.log(b) - compute_log_sums(log_plan, 0)
    previous_error, error = np.inf, 2.0
    while tolerance < error < previous_error / _MIN_BATCH_GAIN:
        report_progress()
        threshold = tolerance / np.sqrt(len(b))  # POT's error is an L2 norm.
        if log_plan.size <= _MAX_PRESCALED_SIZE:
            _prescale_plan(log_plan, a, b, threshold)
        log = ot.sinkhorn(
            a,
            b,
            np.minimum(-log_plan, -MIN_EXPONENT),
            reg=1.0,
            numItermax=_BATCH_ITERATION_COUNT,
            stopThr=threshold,
            warmstart=(np.zeros(len(a)), np.zeros(len(b))),
            log=True,
            warn=False,
        )[1]
        log_plan += np.log(log["u"])[:, None]
        log_plan += np.log(log["v"])
        previous_error = error
        error = compute_marginal_error(np.exp(np.maximum(log_plan, MIN_EXPONENT)), a, b)
    if error > tolerance:
        for _ in iterate_newton(log_plan, a, b, tolerance):
            report_progress()


def _prescale_plan(log_plan: Floats, a: Floats, b: Floats, tolerance: float) -> None:
    from otviz.core.approximations.scalings import iterate_scalings  # Loads Numba.

    u, v, kernel = np.ones(len(a)), np.ones(len(b)), np.exp(np.maximum(log_plan, MIN_EXPONENT))
    iterate_scalings(kernel, a, b, u, v, np.empty(len(b)), _PRESCALING_ITERATION_COUNT, tolerance)
    log_plan += np.log(u)[:, None]
    log_plan += np.log(v)


def _ignore_progress(_progress: Progress) -> None:
    pass
