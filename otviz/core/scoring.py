"""Scores of a 1D forecast against observed values."""

from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, coerce_floats
from otviz.core.distributions import Distribution, Line, require_one_kind
from otviz.core.errors import InputError
from otviz.core.masses import compute_cumulative_sum
from otviz.core.quantiles import compute_quantiles, merge_atoms

_TIE_TOLERANCE = 1e-12


class CrpsTerms(NamedTuple):
    """CRPS = w1 - half_spread, for each observed value y."""

    crps: Floats
    w1: Floats
    """E|Y - y|, the W1 distance from the forecast to a point mass at y."""
    half_spread: float
    """E|Y - Y'| / 2, for two independent draws from the forecast."""


@overload
def crps(forecast: Distribution, observed: float) -> float: ...
@overload
def crps(forecast: Distribution, observed: ArrayLike) -> float | Floats: ...
def crps(forecast: Distribution, observed: ArrayLike) -> float | Floats:
    """Compute the continuous ranked probability score, the integral of (F(x) - 1{x >= observed})**2.

    Parameters
    ----------
    forecast : Line
        The distribution whose CDF is F.
    observed : float or array_like
        Each value is scored against the same `forecast`.

    Returns
    -------
    float or ndarray
        With the shape of `observed`, in the data's units. Lower is better.

    References
    ----------
    Gneiting and Raftery, "Strictly proper scoring rules, prediction, and estimation", JASA, 2007.

    Examples
    --------
    >>> from otviz import from_histogram
    >>> crps(from_histogram([1, 1]), 0), crps(from_histogram([1, 1]), [1, 5])
    (0.25, array([0.25, 4.25]))
    """
    scores = compute_crps_terms(forecast, observed).crps
    return scores if scores.ndim else float(scores)


def compute_crps_terms(forecast: Distribution, observed: ArrayLike) -> CrpsTerms:
    """The CRPS and its two terms. Each is a separate sum of positive areas, which avoids cancellation."""
    require_one_kind([forecast])
    if forecast.dimension != 1:
        raise InputError(
            f"CRPS scores a 1D forecast, and this one is a {forecast.dimension}D {forecast.kind}. "
            "Give a histogram or one column of samples."
        )
    y = coerce_floats(observed, "observed values")
    x, masses = merge_atoms(forecast)
    below, above = _compute_cdf_levels(masses), _compute_cdf_levels(masses[::-1])

    def integrate_power(power: int) -> Floats:
        return _integrate_step_function(y, x, below**power) + _integrate_step_function(
            -y, -x[::-1], above**power
        )

    return CrpsTerms(integrate_power(2), integrate_power(1), float(np.diff(x) @ (below[:-1] * above[-2::-1])))


def compute_median(forecast: Line) -> float:
    """The point forecast with the least expected CRPS. Where an interval ties, its midpoint, as in NumPy."""
    lower, upper = compute_quantiles(forecast, [0.5 - _TIE_TOLERANCE, 0.5 + _TIE_TOLERANCE])
    return float(lower + (upper - lower) / 2)


def _compute_cdf_levels(masses: Floats) -> Floats:
    cumulative = compute_cumulative_sum(masses)
    levels: Floats = cumulative / cumulative[-1]
    return levels


def _integrate_step_function(upper_limits: Floats, x: Floats, heights: Floats) -> Floats:
    """The integral, up to each of `upper_limits`, of the step function that rises to `heights` at `x`."""
    areas = np.r_[0.0, np.cumsum(np.diff(x) * heights[:-1])]
    indices = np.maximum(np.searchsorted(x, upper_limits, side="right") - 1, 0)
    total: Floats = areas[indices] + heights[indices] * np.maximum(upper_limits - x[indices], 0.0)
    return total
