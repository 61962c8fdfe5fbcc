"""The barycenter of point clouds: a linear program for small inputs, otherwise a fixed-point iteration.

References
----------
Cuturi and Doucet, "Fast computation of Wasserstein barycenters", ICML, 2014.
"""

from collections.abc import Sequence

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.linear_program import solve_barycenter_program
from otviz.core.barycenter.projection import project_points
from otviz.core.distributions import Distribution, from_samples
from otviz.core.mixture import merge_duplicate_points
from otviz.core.progress import Progress, ProgressCallback

# Input count times total point count, up to which the linear program takes a few seconds. The limit
# for three large clouds is lower, since the faster fixed-point iteration is within 1% there too.
_MAX_PROGRAM_SIZE, _MAX_PIXEL_PROGRAM_SIZE = 3000, 10_000
_MAX_PROGRAM_POINTS = 500
_INITIAL_POINT_COUNT = 600
_MAX_ITERATIONS = 50
_RELATIVE_TOLERANCE = 2e-4


def compute_cloud_barycenter(
    clouds: Sequence[Distribution], weights: Floats, callback: ProgressCallback, *, on_pixels: bool = False
) -> Distribution:
    """`on_pixels` restricts the support to integer positions, which also speeds up the linear program."""
    if fits_linear_program(clouds, on_pixels=on_pixels):
        points, masses, converged = solve_barycenter_program(clouds, weights, callback, on_pixels=on_pixels)
    else:
        points, masses, converged = _iterate_fixed_point(clouds, weights, callback)
    return merge_duplicate_points(np.rint(points) if on_pixels else points, masses).replace_unchecked(
        converged=converged
    )


def fits_linear_program(clouds: Sequence[Distribution], *, on_pixels: bool) -> bool:
    point_count = sum(np.count_nonzero(cloud.weights) for cloud in clouds)
    max_size = (
        _MAX_PIXEL_PROGRAM_SIZE if on_pixels else min(_MAX_PROGRAM_SIZE, _MAX_PROGRAM_POINTS * len(clouds))
    )
    return bool(len(clouds) * point_count <= max_size)


def _iterate_fixed_point(
    clouds: Sequence[Distribution], weights: Floats, callback: ProgressCallback
) -> tuple[Floats, Floats, bool]:
    """Move each point to the weighted mean of its barycentric projections until convergence."""
    means = np.array([cloud.weights @ cloud.points for cloud in clouds])
    centered = [
        from_samples(cloud.points - mean, cloud.weights) for cloud, mean in zip(clouds, means, strict=True)
    ]
    variance = float(weights @ [cloud.weights @ (cloud.points**2).sum(axis=1) for cloud in centered])
    current, converged = _create_initial_cloud(centered), False
    for iteration in range(_MAX_ITERATIONS):
        masses, projections = current.weights, project_points(current, centered).means
        points = np.zeros_like(current.points)
        for index, (weight, projection) in enumerate(zip(weights, projections, strict=True)):
            points += weight * projection
            callback(Progress(1 - 0.7 ** (iteration + index / len(weights))))
        decrease = masses @ ((points - current.points) ** 2).sum(axis=1)
        objective = variance - masses @ (points**2).sum(axis=1)
        current = from_samples(points, masses)
        if converged := bool(decrease <= _RELATIVE_TOLERANCE * objective + 1e-12 * variance):
            break
    return current.points + weights @ means, current.weights, converged


def _create_initial_cloud(clouds: Sequence[Distribution]) -> Distribution:
    """The largest cloud, with points duplicated so that mass can split, and jitter to break symmetry."""
    largest = max(clouds, key=lambda cloud: np.count_nonzero(cloud.weights))
    points, masses = largest.points[largest.weights > 0], largest.weights[largest.weights > 0]
    copy_counts = np.maximum(1, np.rint(masses * _INITIAL_POINT_COUNT)).astype(int)
    if copy_counts.max() == 1:  # The plan to itself then needs no solve.
        return from_samples(points, masses)
    points, masses = np.repeat(points, copy_counts, axis=0), np.repeat(masses / copy_counts, copy_counts)
    jitter = 1e-6 * (np.abs(points).max() or 1)
    return from_samples(points + np.random.default_rng(0).normal(0, jitter, points.shape), masses)
