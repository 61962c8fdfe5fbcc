"""Divergences that compare masses pointwise and ignore the distances between points."""

import math

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, require_one_kind
from otviz.core.kinds import get_operations
from otviz.core.mixture import group_equal_points
from otviz.core.quantiles import MASS_TOLERANCE


def kl(a: Distribution, b: Distribution) -> float:
    """Compute the Kullback-Leibler divergence, the sum of a ln(a / b).

    Parameters
    ----------
    a, b : Distribution
        Of one kind. Positions that are equal up to round-off are matched.

    Returns
    -------
    float
        In nats; infinite if `b` has no mass at a position where `a` has some.

    Examples
    --------
    >>> from otviz import from_histogram
    >>> point, coin = from_histogram([1, 0]), from_histogram([1, 1])
    >>> round(kl(point, coin), 4), kl(coin, point)
    (0.6931, inf)
    """
    return _compute_kl(*align_weights(a, b))


def js(a: Distribution, b: Distribution) -> float:
    """Compute the Jensen-Shannon divergence: the mean KL divergence from each input to their mixture.

    Parameters
    ----------
    a, b : Distribution
        Of one kind. Positions that are equal up to round-off are matched.

    Returns
    -------
    float
        In nats, from 0 to ln 2. SciPy's `jensenshannon` is its square root.

    Examples
    --------
    >>> from otviz import from_histogram
    >>> js(from_histogram([1, 2, 1]), from_histogram([0.1, 0.2, 0.1]))
    0.0
    """
    p, q = align_weights(a, b)
    if _are_disjoint(p, q):
        return math.log(2)
    # Doubled, because half of the smallest float is zero.
    return min((_compute_kl(2 * p, p + q) + _compute_kl(2 * q, p + q)) / 4, math.log(2))


def tv(a: Distribution, b: Distribution) -> float:
    """Compute the total variation distance, half the sum of |a - b|.

    Parameters
    ----------
    a, b : Distribution
        Of one kind. Positions that are equal up to round-off are matched.

    Returns
    -------
    float
        From 0 to 1: the fraction of the mass that must move.

    Examples
    --------
    >>> from otviz import from_histogram
    >>> tv(from_histogram([3, 1]), from_histogram([1, 1]))
    0.25
    """
    p, q = align_weights(a, b)
    return 1.0 if _are_disjoint(p, q) else min(float(np.abs(p - q).sum() / 2), 1.0)


def align_weights(a: Distribution, b: Distribution) -> tuple[Floats, Floats]:
    """The weights of `a` and of `b` on the sorted union of their points, each of shape (k,).

    Positions that differ only by round-off are merged.
    """
    require_one_kind([a, b])
    operations = get_operations(a)
    a, b = operations.align([a, b])
    points = np.concatenate([a.points, b.points])
    order, starts = group_equal_points(operations.snap_positions(points))
    masses, is_source = np.r_[a.weights, b.weights][order], order < len(a.weights)
    p, q = (np.add.reduceat(masses * side, starts) for side in (is_source, ~is_source))
    # Normalizing a rescaled copy changes the last bits; such weights count as equal.
    return p, np.where(np.abs(p - q) <= MASS_TOLERANCE * p, p, q)


def compute_kl_terms(p: Floats, q: Floats) -> Floats:
    """p ln(p / q) elementwise: zero where p is, and otherwise infinite where q is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log_ratios = np.where(np.abs(p - q) < q / 2, np.log1p((p - q) / q), np.log(p) - np.log(q))
        return np.where(p > 0, p * log_ratios, 0.0)


def _compute_kl(p: Floats, q: Floats) -> float:
    # The terms q - p sum to zero and make every term non-negative, which avoids cancellation.
    return float(np.maximum(compute_kl_terms(p, q) + (q - p), 0.0).sum())


def _are_disjoint(p: Floats, q: Floats) -> bool:
    return not np.minimum(p, q).any()
