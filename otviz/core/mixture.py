"""The mixture (Euclidean average) of distributions, and validation of weighted inputs."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, Ints, coerce_floats, find_run_starts
from otviz.core.distributions import Distribution, Grid, from_grid, from_samples, require_one_kind
from otviz.core.errors import InputError
from otviz.core.grid_alignment import pad_to_common_canvas
from otviz.core.kinds import get_operations
from otviz.core.masses import normalize_masses


def mixture(distributions: Iterable[Distribution], weights: ArrayLike | None = None) -> Distribution:
    """Compute the weighted sum of distributions. No mass moves.

    Parameters
    ----------
    distributions : iterable of Distribution
        k distributions of one kind and dimension.
    weights : array_like, shape (k,), optional
        Non-negative, and normalized to sum to 1; equal by default.

    Returns
    -------
    Distribution
        Of the inputs' kind. Lines and clouds have sorted, distinct points.

    Examples
    --------
    >>> from otviz import from_samples
    >>> mixture([from_samples([0]), from_samples([4])], [3, 1]).weights
    array([0.75, 0.25])
    """
    inputs, normalized_weights = validate_weighted_inputs(distributions, weights)
    return get_operations(inputs[0]).compute_mixture(inputs, normalized_weights)


def mix_grids(grids: Sequence[Grid], weights: Floats) -> Grid:
    grids = pad_to_common_canvas(grids)
    masses = sum(weight * grid.grid for weight, grid in zip(weights, grids, strict=True))
    return from_grid(masses, origin=grids[0].origin).replace_scale(grids[0].scale)


def mix_points(inputs: Sequence[Distribution], weights: Floats) -> Distribution:
    points = np.concatenate([distribution.points for distribution in inputs])
    masses = [weight * distribution.weights for weight, distribution in zip(weights, inputs, strict=True)]
    return merge_duplicate_points(points, np.concatenate(masses))


def merge_duplicate_points(points: Floats, masses: Floats) -> Distribution:
    """A line or cloud with sorted, distinct `points`. The `masses` of duplicates are summed."""
    order, starts = group_equal_points(points)
    return from_samples(points[order[starts]], np.add.reduceat(masses[order], starts))


def group_equal_points(points: Floats) -> tuple[Ints, Ints]:
    """The permutation that sorts `points`, and the index in it at which each distinct point starts."""
    if points.shape[1:] > (2,):
        order = np.lexsort(points.T[::-1])
        return order, np.flatnonzero(np.r_[True, (points[order[1:]] != points[order[:-1]]).any(axis=1)])
    # Complex numbers sort by x and then by y, many times faster than rows do.
    keys = points if points.ndim == 1 else points[:, 0] + 1j * points[:, 1]
    # The stable sort gains from a grid's order, but on real numbers the vectorized default is faster.
    order = np.argsort(keys, kind=None if points.ndim == 1 else "stable")
    return order, find_run_starts(keys[order])


def validate_weighted_inputs(
    distributions: Iterable[Distribution], weights: ArrayLike | None
) -> tuple[list[Distribution], Floats]:
    """The `distributions` as a list with grids aligned, and the `weights` normalized to sum to 1."""
    if not isinstance(distributions, Iterable):
        raise InputError("The inputs are not a list. Give them as one, such as [a, b].")
    inputs = list(distributions)
    require_one_kind(inputs)
    input_weights = np.ones(len(inputs)) if weights is None else coerce_floats(weights, "weights")
    if input_weights.shape != (len(inputs),):
        raise InputError(
            f"There are {len(inputs)} inputs but {input_weights.size} weights. Give one weight for each."
        )
    if input_weights.min() < -1e-14 * input_weights.max():
        raise InputError(
            f"The weight of input {input_weights.argmin() + 1} is negative ({input_weights.min():g}). "
            "Use weights of 0 or more."
        )
    return list(get_operations(inputs[0]).align(inputs)), normalize_masses(input_weights, "weights")
