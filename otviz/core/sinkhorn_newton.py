"""Damped Newton steps on the dual of entropic transport, for problems on which Sinkhorn's iteration stalls.

Where two groups of points exchange a mass m, Sinkhorn moves their potentials by about m per iteration. At a
small blur that takes billions of iterations. Newton's method reaches the same plan in tens of steps.
"""

from collections.abc import Iterator

import numpy as np

from otviz.core.arrays import Floats

MAX_NEWTON_STEP_COUNT = 500
MIN_WEIGHT = 1e-30
"""Smaller weights are raised to this, which changes no sum and keeps their reciprocals finite."""
MIN_EXPONENT = -200.0
"""Smaller exponents are raised to this, because arithmetic on subnormal numbers is slow."""
_MIN_DAMPING, _MAX_DAMPING = 1e-14, 1e6


def compute_log_sums(exponents: Floats, axis: int) -> Floats:
    """log(sum(exp(`exponents`))) along `axis`, with one temporary matrix where SciPy's needs several."""
    largest = exponents.max(axis=axis, keepdims=True)
    terms = exponents - largest
    np.exp(np.maximum(terms, MIN_EXPONENT, out=terms), out=terms)
    log_sums: Floats = np.log(terms.sum(axis=axis)) + largest.squeeze(axis)
    return log_sums


def compute_marginal_error(plan: Floats, a: Floats, b: Floats) -> float:
    """The L1 distance of the row sums from `a`, plus that of the column sums from `b`."""
    return float(np.abs(plan.sum(axis=1) - a).sum() + np.abs(plan.sum(axis=0) - b).sum())


def iterate_newton(log_plan: Floats, a: Floats, b: Floats, tolerance: float) -> Iterator[None]:
    """Scale the rows and columns of exp(`log_plan`), shape (n, m), in place to the sums `a` and `b`.

    Yields after each step, until the L1 error of the marginals is at most `tolerance`.
    """
    if len(a) < len(b):  # The linear system has one unknown for each column.
        yield from iterate_newton(log_plan.T, b, a, tolerance)
        return
    a, b = np.maximum(a, MIN_WEIGHT), np.maximum(b, MIN_WEIGHT)
    log_a = np.log(a)
    damping = 1e-3
    for _ in range(MAX_NEWTON_STEP_COUNT):
        # A Sinkhorn iteration corrects the columns of small mass, which the objective barely weighs.
        log_plan += np.log(b) - compute_log_sums(log_plan, 0)
        log_plan += (log_a - compute_log_sums(log_plan, 1))[:, None]
        plan = np.exp(np.maximum(log_plan, MIN_EXPONENT))
        column_sums = plan.sum(axis=0)
        gradient = b - column_sums
        yield
        if np.abs(gradient).sum() <= tolerance:
            return
        # Damping in proportion to the error moves every column about equally far, whatever its mass.
        scales = np.sqrt(np.abs(gradient) + 1e-6 * b)
        plan /= np.sqrt(a)[:, None]
        plan /= scales
        hessian = -(plan.T @ plan)
        del plan
        # The Hessian is singular, and the last factor keeps it positive definite despite round-off.
        diagonal = hessian.diagonal() + column_sums / scales**2 * (1 + 1e-13)
        while damping < _MAX_DAMPING:
            np.fill_diagonal(hessian, diagonal + damping)
            step = np.linalg.solve(hessian, gradient / scales) / scales
            step -= b @ step
            row_changes = compute_log_sums(log_plan + step, 1) - log_a
            # The dual objective rises by -a @ row_changes. Near the optimum that is below its round-off.
            if -a @ row_changes >= 0.1 * (gradient @ step) - 1e-14:
                log_plan += step
                log_plan -= row_changes[:, None]
                damping = max(damping / 8, _MIN_DAMPING)
                break
            damping *= 4
        else:
            damping = 1.0
