"""The sliced Wasserstein distance: 1D transport between projections, averaged over directions."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.approximations.centering import center_pair, coerce_count, require_finite
from otviz.core.arrays import Floats, coerce_floats
from otviz.core.distributions import Distribution, Line, require_one_kind
from otviz.core.errors import InputError

DEFAULT_DIRECTION_COUNT = 90
MAX_DIRECTION_COUNT = 10_000
_MAX_BATCH_SIZE = 2**18
"""The number of projected coordinates in one call to POT, which holds about a dozen copies of them."""


def compute_sliced_distance(
    a: Distribution, b: Distribution, direction_count: int = DEFAULT_DIRECTION_COUNT
) -> float:
    """Compute the sliced W2 distance: the root mean square over directions of W2 between the projections.

    In d dimensions it is at most W2 / sqrt(d), with equality for a translation. Above two dimensions that
    bound is guaranteed if `direction_count` is a multiple of d.

    Parameters
    ----------
    a, b : Distribution
        Of one kind and dimension.
    direction_count : int
        From 2 to 10,000. Directions are evenly spaced in the plane. In more dimensions they are random
        orthonormal bases, with a fixed seed.

    Returns
    -------
    float
        In the unit of the inputs' `points`.

    Examples
    --------
    >>> from otviz import from_samples
    >>> round(compute_sliced_distance(from_samples([[0, 0]]), from_samples([[3, 3]])), 6)
    3.0
    """
    import ot

    pair = center_pair(a, b)
    x, y = pair.source.points, pair.target.points
    count = coerce_count(direction_count, "direction_count", 2, MAX_DIRECTION_COUNT)
    directions = create_directions(a.dimension, count)
    total_cost = sum(
        ot.sliced_wasserstein_distance(x, y, pair.source.weights, pair.target.weights, projections=batch) ** 2
        * batch.shape[1]
        for batch in _split_directions(directions, len(x) + len(y))
    )
    # Over all directions, the mean of the shift's squared projection is its squared length over d.
    centered_distance = pair.unit * math.sqrt(total_cost / directions.shape[1])
    return require_finite(math.hypot(centered_distance, *(pair.shift / math.sqrt(a.dimension))))


def project_distribution(distribution: Distribution, direction: ArrayLike) -> Line:
    """Project a distribution onto a line through the origin. `transport` matches two such projections.

    Parameters
    ----------
    distribution : Distribution
        In d dimensions.
    direction : array_like, shape (d,)
        Any non-zero vector.

    Returns
    -------
    Line
        With the same weights, in the same order.

    Examples
    --------
    >>> from otviz import from_samples
    >>> project_distribution(from_samples([[1, 2], [3, 4]]), [0, 5]).points
    array([2., 4.])
    """
    require_one_kind([distribution])
    vector = coerce_floats(direction, "coordinates of direction")
    if vector.shape != (distribution.dimension,) or not vector.any():
        raise InputError(
            f"direction is {vector}; expected a non-zero vector of shape ({distribution.dimension},)."
        )
    points = distribution.points.reshape(-1, len(vector)) @ (vector / math.hypot(*vector))
    return Line(points, distribution.weights, total_mass=distribution.total_mass)


def create_directions(dimension: int, count: int) -> Floats:
    """Unit vectors as columns, shape (`dimension`, `count`). A line has only one."""
    if dimension == 1:
        return np.ones((1, 1))
    if dimension == 2:
        angles = np.arange(count) * np.pi / count
        return np.stack([np.cos(angles), np.sin(angles)])
    generator = np.random.default_rng(0)
    sizes = [min(dimension, count - start) for start in range(0, count, dimension)]
    return np.hstack([np.linalg.qr(generator.standard_normal((dimension, size)))[0] for size in sizes])


def compute_sliced_displacements(x: Floats, a: Floats, y: Floats, b: Floats) -> Floats:
    """For each of the points `x` (n, d), d times its mean displacement under the 1D plans to `y`."""
    import ot

    dimension = x.shape[1]
    directions = create_directions(dimension, dimension * math.ceil(DEFAULT_DIRECTION_COUNT / dimension))
    displacements = np.zeros_like(x)
    for batch in _split_directions(directions, len(x) + len(y)):
        source, target = batch.T @ x.T, batch.T @ y.T
        _, plans = ot.wasserstein_1d(source.T, target.T, a, b, p=2, return_plans="coo_tuple")
        for direction, starts, ends, (masses, rows, columns) in zip(
            batch.T, source, target, plans, strict=True
        ):
            moments = np.bincount(rows, masses * (ends[columns] - starts[rows]), len(x))
            # Cumulative sums round off a negligible weight, so the divisor is the mass in the plan.
            totals = np.bincount(rows, masses, len(x))
            displacements += np.outer(moments / np.where(totals > 0, totals, 1), direction)
    scaled_displacements: Floats = displacements * (dimension / directions.shape[1])
    return scaled_displacements


def _split_directions(directions: Floats, point_count: int) -> Iterator[Floats]:
    batch_size = max(1, _MAX_BATCH_SIZE // point_count)
    for start in range(0, directions.shape[1], batch_size):
        yield directions[:, start : start + batch_size]
