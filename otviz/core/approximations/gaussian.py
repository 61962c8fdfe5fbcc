"""The Gaussian approximation: closed-form W2 transport between the inputs' means and covariances."""

import math
from dataclasses import dataclass, field

import numpy as np

from otviz.core.approximations.centering import center_pair, require_finite
from otviz.core.arrays import Floats, coerce_number, make_read_only
from otviz.core.distributions import Distribution
from otviz.core.errors import InputError
from otviz.core.immutable import Immutable

MAX_DIMENSION = 2048
_MAX_AXIS_RATIO = 100.0
"""POT inverts a covariance and takes roots of products. Thinner ellipses lose digits or give NaN."""
_RANK_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class GaussianResult(Immutable):
    """The W2 geodesic between the Gaussians that have the means and covariances of two distributions.

    Attributes
    ----------
    distance : float
        W2 between the Gaussians, which is a lower bound on W2 between the distributions.
    means : ndarray, shape (2, d)
        The source's and the target's.
    factors : ndarray, shape (2, d, d)
        For a standard normal z, the plan moves means[0] + factors[0] @ z to means[1] + factors[1] @ z.
    """

    distance: float
    means: Floats = field(repr=False)
    factors: Floats = field(repr=False)

    def compute_moments(self, t: float) -> tuple[Floats, Floats]:
        """The mean, shape (d,), and the covariance, shape (d, d), at time `t` from 0 (source) to 1."""
        t = coerce_number(t, "t", 0, 1, "Give a time from 0 to 1.")
        mean, factor = ((1 - t) * start + t * end for start, end in (self.means, self.factors))
        with np.errstate(over="ignore", invalid="ignore"):
            covariance = factor @ factor.T
        require_finite(float(np.abs(covariance).max()))
        return mean, covariance


def solve_gaussian(a: Distribution, b: Distribution) -> GaussianResult:
    """Replace each input by the Gaussian with its mean and covariance, and solve in closed form (Bures).

    Parameters
    ----------
    a, b : Distribution
        Of one kind and dimension, which is at most 2,048. A covariance may be singular.

    Returns
    -------
    GaussianResult

    Examples
    --------
    >>> from otviz import from_samples
    >>> result = solve_gaussian(from_samples([-1, 1]), from_samples([-1, 7]))
    >>> round(result.distance**2, 6), result.compute_moments(0.5)
    (18.0, (array([1.5]), array([[6.25]])))
    """
    pair = center_pair(a, b)
    source, target = pair.source, pair.target
    factors = np.stack(compute_coupled_factors(source.points, source.weights, target.points, target.weights))
    distance = math.hypot(pair.unit * float(np.linalg.norm(factors[1] - factors[0])), *pair.shift)
    means = np.stack([source.mean, target.mean])
    return GaussianResult(
        require_finite(distance), make_read_only(means), make_read_only(pair.unit * factors)
    )


def compute_coupled_factors(x: Floats, a: Floats, y: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Matrices F and G such that (F z, G z), for a standard normal z, is the optimal Gaussian coupling.

    `x` (n, d) and `y` (m, d) are centered. F is the symmetric square root of the covariance of `x`.
    """
    import ot

    dimension = x.shape[1]
    if dimension > MAX_DIMENSION:
        raise InputError(
            f"The points have {dimension:,} coordinates, and the limit for a covariance is {MAX_DIMENSION:,}."
        )
    roots = _compute_covariance_root(x, a), _compute_covariance_root(y, b)
    source_axes, target_axes = (np.linalg.eigvalsh(root) for root in roots)
    if all(axes[0] * _MAX_AXIS_RATIO > axes[-1] for axes in (source_axes, target_axes)):
        source_root, target_root = roots[0] / source_axes[-1], roots[1] / target_axes[-1]
        origin = np.zeros(dimension)
        linear_map, _ = ot.gaussian.bures_wasserstein_mapping(
            origin, origin, source_root @ source_root, target_root @ target_root
        )
        return roots[0], target_axes[-1] * linear_map @ source_root
    # The same coupling without an inverse: the rotation of G that is closest to F (orthogonal Procrustes).
    left, _, right = np.linalg.svd(roots[1] @ roots[0])
    return roots[0], roots[1] @ left @ right


def compute_gaussian_displacements(x: Floats, a: Floats, y: Floats, b: Floats) -> Floats:
    """The displacement of each of the centered points `x` (n, d) under the optimal Gaussian coupling."""
    source_factor, target_factor = compute_coupled_factors(x, a, y, b)
    displacements: Floats = x @ np.linalg.pinv(source_factor, _RANK_TOLERANCE) @ target_factor.T - x
    return displacements


def _compute_covariance_root(points: Floats, weights: Floats) -> Floats:
    """From the points' singular values, since forming the covariance would square the round-off."""
    _, lengths, axes = np.linalg.svd(np.sqrt(weights)[:, None] * points, full_matrices=False)
    root: Floats = axes.T * lengths @ axes
    return root
