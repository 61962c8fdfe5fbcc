"""The W2 barycenter: the distribution with the least weighted sum of squared W2 to the inputs."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.distributions import Distribution, require_one_kind
from otviz.core.kinds import get_operations
from otviz.core.mixture import validate_weighted_inputs
from otviz.core.parallel import map_in_parallel
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport


def barycenter(
    distributions: Iterable[Distribution],
    weights: ArrayLike | None = None,
    *,
    progress: ProgressCallback | None = None,
) -> Distribution:
    """Compute the W2 barycenter: the distribution that minimizes `objective`.

    Parameters
    ----------
    distributions : iterable of Distribution
        k distributions of one kind and dimension.
    weights : array_like, shape (k,), optional
        Non-negative, and normalized to sum to 1; equal by default.
    progress : callable, optional
        Called with a `Progress` during the iteration; it may raise to cancel.

    Returns
    -------
    Distribution
        Of the inputs' kind. It is exact in 1D and for two clouds, and otherwise approximate, but its
        objective never exceeds that of an input. `converged` is False if an iteration limit was reached.
        The barycenter of color images has their transported colors in `picture`.

    References
    ----------
    Agueh and Carlier, "Barycenters in the Wasserstein space", SIAM Journal on Mathematical Analysis, 2011.

    Examples
    --------
    >>> from otviz import from_samples
    >>> barycenter([from_samples([0]), from_samples([1]), from_samples([5])]).points
    array([2.])
    """
    inputs, input_weights = validate_weighted_inputs(distributions, weights)
    callback = progress or (lambda _: None)
    return get_operations(inputs[0]).compute_barycenter(inputs, input_weights, callback, True)


def objective(
    candidate: Distribution,
    distributions: Iterable[Distribution],
    weights: ArrayLike | None = None,
    *,
    progress: ProgressCallback | None = None,
) -> float:
    """Compute the weighted sum of exact squared W2 distances from `candidate` to `distributions`.

    Parameters
    ----------
    candidate : Distribution
    distributions : iterable of Distribution
        k distributions of the kind and dimension of `candidate`.
    weights : array_like, shape (k,), optional
        Non-negative, and normalized to sum to 1; equal by default.
    progress : callable, optional
        Called with a `Progress` after each distance; it may raise to cancel.

    Returns
    -------
    float
    """
    inputs, input_weights = validate_weighted_inputs(distributions, weights)
    require_one_kind([candidate, *inputs])
    candidate, *inputs = get_operations(candidate).align([candidate, *inputs])
    indices, total = np.flatnonzero(input_weights), 0.0
    for position, cost in enumerate(
        map_in_parallel(lambda index: transport(candidate, inputs[index]).cost, indices)
    ):
        total += float(input_weights[indices[position]]) * cost
        if progress:
            progress(Progress((position + 1) / len(indices)))
    return total
