"""The barycenter of grids, by a fixed-point iteration that resamples to pixels at each step.

References
----------
Álvarez-Esteban, del Barrio, Cuesta-Albertos and Matrán, "A fixed-point approach to barycenters in
Wasserstein space", Journal of Mathematical Analysis and Applications, 2016.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.bregman import refine_on_pixels
from otviz.core.barycenter.cloud import compute_cloud_barycenter, fits_linear_program
from otviz.core.barycenter.projection import project_cropped_grids
from otviz.core.barycenter.verification import compute_objective, solve_targets
from otviz.core.distributions import Grid, from_grid
from otviz.core.grid_alignment import is_scattered, splat_bilinear
from otviz.core.interpolation.composition import TextureView, compose_frame
from otviz.core.interpolation.displacement_field import compute_displacement_field
from otviz.core.interpolation.settings import BARYCENTER_SETTINGS
from otviz.core.interpolation.splat import blur_plane, splat_points
from otviz.core.interpolation.subpixels import Texture, create_texture, sample_texture, subdivide_pixels
from otviz.core.parallel import map_in_parallel_if_large
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.solvers.grid.multiscale import CroppedGrid

# Up to these sizes individual pixels matter, and are averaged as points.
_MAX_POINT_CANVAS_PIXELS, _MAX_POINT_SUPPORT_SIZE = 10 * 10, 100
_MAX_SMALL_CANVAS_PIXELS, _SUBDIVIDED_SIDE, _MAX_SUBDIVISION = 32 * 32, 64, 4
_MAX_FAST_PROGRAM_SIZE = 1000  # The input count times the total support size.
_MAX_UNSMOOTHED_CANVAS_PIXELS = 20 * 20
_MAX_SMOOTHING_COST = 0.05  # In square pixels.
_MARGIN = 1  # Zero padding of a texture, which makes its outermost pixels count as edges.
_BLUR_SIGMA = 0.75
_MAX_COARSEST_PIXELS = 48 * 48  # The weighted mean of the occupied pixel counts.
_COARSE_TIME_FRACTION = 0.3
_MAX_ITERATIONS = 12
_RELATIVE_TOLERANCE = 1e-3
# In square pixels: discretization and regularization move a true barycenter this much.
_ABSOLUTE_TOLERANCE = 0.12


def compute_grid_barycenter(grids: Sequence[Grid], weights: Floats, callback: ProgressCallback) -> Grid:
    """The barycenter of `grids`, which share a canvas and have no scale."""
    pixel_count, support_size = grids[0].weights.size, sum(np.count_nonzero(grid.weights) for grid in grids)
    is_refinable = pixel_count <= _MAX_SMALL_CANVAS_PIXELS and fits_linear_program(grids, on_pixels=True)
    has_slow_program = is_refinable and len(grids) * support_size > _MAX_FAST_PROGRAM_SIZE
    if (
        (pixel_count <= _MAX_POINT_CANVAS_PIXELS and not has_slow_program)
        or support_size <= _MAX_POINT_SUPPORT_SIZE
        or is_scattered(grids)
    ):
        return _average_as_points(grids, weights, callback)
    return (_average_on_pixels if is_refinable else _average_as_density)(grids, weights, callback)


def _average_on_pixels(grids: Sequence[Grid], weights: Floats, callback: ProgressCallback) -> Grid:
    """Refine the smooth barycenter to the optimum among distributions on whole pixels."""
    prefers_smooth = grids[0].weights.size > _MAX_UNSMOOTHED_CANVAS_PIXELS
    smooth = _average_as_density(
        grids, weights, _map_progress(callback, 0, 0.5), is_subdivided=prefers_smooth
    )
    heartbeat = partial(callback, Progress(0.5))
    results = solve_targets(smooth, grids, heartbeat)
    optimum = refine_on_pixels(results, weights, heartbeat).replace_unchecked(converged=smooth.converged)
    excess = compute_objective(results, weights) - compute_objective(
        solve_targets(optimum, grids, heartbeat), weights
    )
    # The optimum on whole pixels is speckled, so a smooth candidate that is nearly as good replaces it.
    max_excess = _MAX_SMOOTHING_COST if prefers_smooth else 0
    return smooth if excess <= max_excess else optimum


def _average_as_points(grids: Sequence[Grid], weights: Floats, callback: ProgressCallback) -> Grid:
    cloud = compute_cloud_barycenter(grids, weights, callback, on_pixels=True)
    masses = splat_bilinear(cloud.points, cloud.weights, grids[0])
    return from_grid(masses, origin=grids[0].origin).replace_unchecked(converged=cloud.converged)


def _average_as_density(
    grids: Sequence[Grid], weights: Floats, callback: ProgressCallback, *, is_subdivided: bool = True
) -> Grid:
    """Resampling blurs by about a pixel, so the pixels of a small canvas are subdivided meanwhile."""
    (height, width), factor = grids[0].shape, 1
    if is_subdivided and height * width <= _MAX_SMALL_CANVAS_PIXELS:
        factor = int(np.clip(_SUBDIVIDED_SIDE // max(height, width), 2, _MAX_SUBDIVISION))
    inputs = [_subdivide_masses(grid.grid, factor) for grid in grids]
    masses, converged = _iterate_from_coarse_to_fine(inputs, weights, callback)
    return from_grid(_sum_blocks(masses, factor), origin=grids[0].origin).replace_unchecked(
        converged=converged
    )


def _subdivide_masses(masses: Floats, factor: int) -> Floats:
    return (
        masses if factor == 1 else np.maximum(subdivide_pixels(masses[..., None].copy(), factor)[..., 0], 0)
    )


def _iterate_from_coarse_to_fine(
    inputs: Sequence[Floats], weights: Floats, callback: ProgressCallback
) -> tuple[Floats, bool]:
    """Start from the barycenter at half the resolution, after which one step is usually enough."""
    height, width = inputs[0].shape
    cropped = [CroppedGrid.from_masses(masses, (0, 0)) for masses in inputs]
    if weights @ [len(grid.weights) for grid in cropped] <= _MAX_COARSEST_PIXELS:
        return _iterate_fixed_point(
            cropped, weights, _compute_aligned_mixture(cropped, weights, (height, width)), callback
        )
    padding = (0, height % 2), (0, width % 2)
    coarse, _ = _iterate_from_coarse_to_fine(
        [_sum_blocks(np.pad(masses, padding), 2) for masses in inputs],
        weights,
        _map_progress(callback, 0, _COARSE_TIME_FRACTION),
    )
    initial_masses = _subdivide_masses(coarse, 2)[:height, :width]
    return _iterate_fixed_point(
        cropped, weights, initial_masses, _map_progress(callback, _COARSE_TIME_FRACTION, 1)
    )


def _sum_blocks(masses: Floats, side: int) -> Floats:
    sums: Floats = masses.reshape(-1, side, masses.shape[1] // side, side).sum(axis=(1, 3))
    return sums


def _map_progress(callback: ProgressCallback, start: float, end: float) -> ProgressCallback:
    return lambda update: callback(Progress(start + (end - start) * update.fraction))


def _iterate_fixed_point(
    inputs: Sequence[CroppedGrid], weights: Floats, masses: Floats, callback: ProgressCallback
) -> tuple[Floats, bool]:
    """Move each pixel to the weighted mean of its barycentric projections, resample, and repeat."""
    shape, last_decrease = (masses.shape[0], masses.shape[1]), np.inf
    for iteration in range(_MAX_ITERATIONS):
        current, projections = CroppedGrid.from_masses(masses, (0, 0)), []
        for projection in project_cropped_grids(current, inputs, weights):
            projections.append(projection[:, ::-1])
            callback(Progress(1 - 0.6 ** (iteration + len(projections) / len(inputs))))
        mean_points = np.tensordot(weights, projections, axes=1)
        masses = _resample_inputs(inputs, weights, current.weights, mean_points, projections, shape)
        decrease = current.weights @ ((mean_points - current.pixels) ** 2).sum(axis=1)
        objective = weights @ [
            _compute_variance(points - mean_points, current.weights) for points in projections
        ]
        is_stalled = decrease > 0.7 * last_decrease
        if decrease <= (10 if is_stalled else 1) * (_RELATIVE_TOLERANCE * objective + _ABSOLUTE_TOLERANCE):
            return masses, True
        last_decrease = decrease
    return masses, False


def _compute_aligned_mixture(
    inputs: Sequence[CroppedGrid], weights: Floats, shape: tuple[int, int]
) -> Floats:
    """The mixture of `inputs` moved to their mean center and scale; exact for copies of one shape."""
    centers = np.array([grid.moments[0] + grid.origin[::-1] for grid in inputs])
    sizes = np.sqrt([grid.moments[1] + 1e-3 for grid in inputs])
    offsets = np.indices(shape) - (weights @ centers)[:, None, None]
    mixture, mask = np.zeros(shape), np.ones(shape, np.float32)
    for grid, weight, size in zip(inputs, weights, sizes, strict=True):
        scale = np.clip(size / (weights @ sizes), 1 / 8, 6)
        coordinates = (offsets * scale + grid.moments[0][:, None, None] + _MARGIN).astype(np.float32)
        sampled = np.maximum(sample_texture(_create_padded_texture(grid), coordinates, mask)[0], 0)
        mixture += weight * sampled / (sampled.sum() or 1)
    return np.where(mixture > 1e-6 * mixture.max(), mixture, 0)


def _resample_inputs(
    inputs: Sequence[CroppedGrid],
    weights: Floats,
    masses: Floats,
    mean_points: Floats,
    projections: Sequence[Floats],
    shape: tuple[int, int],
) -> Floats:
    """Splat `masses` at `mean_points`, with each input's detail sampled at its `projections`."""
    pixels = np.indices(shape, dtype=np.float32)

    def create_view(index: int) -> TextureView:
        grid = inputs[index]
        planes = splat_points(mean_points, masses, projections[index] - mean_points, *shape)
        displacements = compute_displacement_field(planes, BARYCENTER_SETTINGS.displacement_sigma)
        corner = np.array(grid.origin[::-1], np.float32)[:, None, None] - _MARGIN
        return TextureView(weights[index], _create_padded_texture(grid), pixels + displacements - corner)

    # Projection under a regularized plan contracts the boundary; this blur compensates.
    splatted = blur_plane(splat_points(mean_points, masses, mean_points, *shape)[0], _BLUR_SIGMA)
    views = map_in_parallel_if_large(len(masses), create_view, range(len(inputs)))
    frame: Floats = compose_frame(splatted, views, BARYCENTER_SETTINGS)[0].astype(np.float64)
    return np.where(frame > 1e-3 * (frame**2).sum(), frame, 0)


def _create_padded_texture(grid: CroppedGrid) -> Texture:
    channels = np.pad(grid.masses / grid.masses.sum(), _MARGIN)[..., None]
    return create_texture(channels, BARYCENTER_SETTINGS.max_subpixel_count)


def _compute_variance(points: Floats, masses: Floats) -> float:
    return float(masses @ ((points - masses @ points) ** 2).sum(axis=1))
