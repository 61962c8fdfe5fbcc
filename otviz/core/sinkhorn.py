"""Log-domain Sinkhorn iteration in 1D, by half steps. The regularized plan's cost is not a distance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats, coerce_number, make_read_only
from otviz.core.distributions import Line
from otviz.core.errors import InputError
from otviz.core.sinkhorn_newton import compute_marginal_error, iterate_newton

MAX_PLAN_SIZE = 1_000_000
# Below this fraction of the data's extent, round-off in the exponents would show in the plan.
_MIN_RELATIVE_BLUR = 1e-5
_STEP_GROWTH = 1.35


@dataclass(frozen=True, eq=False)
class SinkhornStep:
    """The state after `half_steps` scalings: odd steps scale the rows, and even steps the columns.

    `error` is the L1 error of the marginals. `cost` is the sum of `plan` times |x - y|**2, which can be below
    the optimum while the marginals are wrong. `newton_steps` counts the Newton steps that followed them.
    """

    half_steps: int
    plan: Floats
    error: float
    cost: float
    converged: bool
    newton_steps: int = 0


def iterate_sinkhorn(
    a: Line,
    b: Line,
    blur: float,
    *,
    tolerance: float = 1e-9,
    single_step_count: int = 0,
    max_step_count: int = 100_000,
    finish_with_newton: bool = False,
) -> Iterator[SinkhornStep]:
    """Yield snapshots of Sinkhorn's algorithm for the cost |x - y|**2.

    Parameters
    ----------
    a, b : Line
    blur : float
        The standard deviation of the Gaussian kernel. The entropic regularization is 2 * blur**2.
    tolerance : float
        The marginal error at which the iteration stops.
    single_step_count : int
        The number of initial half steps that are each yielded. Later snapshots are geometrically spaced.
    max_step_count : int
        The limit on the number of half steps.
    finish_with_newton : bool
        Whether Newton's method continues from `max_step_count` to the iteration's limit.

    Yields
    ------
    SinkhornStep
        The first is the initial plan.

    References
    ----------
    Cuturi, "Sinkhorn distances: lightspeed computation of optimal transport", NIPS, 2013.

    Examples
    --------
    >>> from otviz import from_histogram
    >>> a, b = from_histogram([1, 1], [0, 10]), from_histogram([1, 1], [30, 40])
    >>> *_, last = iterate_sinkhorn(a, b, blur=0.2)
    >>> round(last.cost, 6), last.converged
    (900.0, True)
    """
    from otviz.core.sinkhorn_kernel import run_half_steps

    rows, columns = np.flatnonzero(a.weights), np.flatnonzero(b.weights)
    log_kernel = _compute_log_kernel(a, b, blur)[np.ix_(rows, columns)]
    with np.errstate(over="ignore"):
        costs = (a.points[:, None] - b.points) ** 2
    if not np.isfinite(costs).all():
        raise InputError("The positions are too far apart to be squared. Give them in a larger unit.")

    def create_snapshot(log_plan: Floats, half_steps: int, newton_steps: int = 0) -> SinkhornStep:
        plan = np.zeros_like(costs)
        plan[np.ix_(rows, columns)] = np.exp(log_plan)
        error = compute_marginal_error(plan, a.weights, b.weights)
        cost = float((plan * costs).sum())
        return SinkhornStep(half_steps, make_read_only(plan), error, cost, error <= tolerance, newton_steps)

    # The initial plan has mass 1, like every later plan.
    f, g = np.full(len(rows), -np.logaddexp.reduce(log_kernel, axis=None)), np.zeros(len(columns))
    step = 0
    while True:
        log_plan = log_kernel + f[:, None] + g
        snapshot = create_snapshot(log_plan, step)
        if finish_with_newton and step >= max_step_count and not snapshot.converged:
            newton_steps = iterate_newton(log_plan, a.weights[rows], b.weights[columns], tolerance / 2)
            snapshot = create_snapshot(log_plan, step, sum(1 for _ in newton_steps))
        yield snapshot
        if snapshot.converged or step >= max_step_count:
            return
        stop_step = step + 1 if step < single_step_count else 2 * int(step * _STEP_GROWTH / 2 + 1)
        step = run_half_steps(
            log_kernel,
            a.weights[rows],
            b.weights[columns],
            f,
            g,
            step,
            min(stop_step, max_step_count),
            tolerance,
        )


def _compute_log_kernel(a: Line, b: Line, blur: float) -> Floats:
    """Both inputs are centered, which keeps the limit and makes the step count independent of a shift."""
    if len(a.points) * len(b.points) > MAX_PLAN_SIZE:
        raise InputError(f"Sinkhorn’s plan would have over {MAX_PLAN_SIZE:,} entries. Use fewer bins.")
    x, y = (line.points - line.points[0] for line in (a, b))
    min_blur = max(_MIN_RELATIVE_BLUR * max(np.ptp(x), np.ptp(y)), float(np.finfo(float).tiny))
    blur = coerce_number(blur, "The blur", min_blur, np.inf, f"Give a length of at least {min_blur:.2g}.")
    log_kernel: Floats = -0.5 * (((x - x @ a.weights)[:, None] - (y - y @ b.weights)) / blur) ** 2
    return log_kernel
