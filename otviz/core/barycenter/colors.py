"""The colors of a barycenter of images. As in a geodesic, backgrounds cross-fade and mass carries color."""

from collections.abc import Callable, Sequence

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.projection import project_grids
from otviz.core.distributions import Grid, GridColors

_MIN_CHANNEL_DIFFERENCE = 0.1
_MIN_COLORED_FRACTION = 0.01
_MIN_RELATIVE_MASS = 1e-6  # Where a projection finds less mass, it takes the input's mean color.


def is_colored(grid: Grid) -> bool:
    """Whether `grid` has a `picture` that is not gray."""
    if grid.picture is None:
        return False
    differences = np.abs(np.diff(grid.picture.colors, axis=2)).max(axis=2)
    return bool(np.mean(differences > _MIN_CHANNEL_DIFFERENCE) > _MIN_COLORED_FRACTION)


def has_colored_barycenter(inputs: Sequence[Grid]) -> bool:
    return all(grid.picture for grid in inputs) and any(map(is_colored, inputs))


def compute_barycenter_colors(
    barycenter: Grid, inputs: Sequence[Grid], weights: Floats, heartbeat: Callable[[], object]
) -> GridColors:
    """Give each pixel the weighted mean of the colors that it is transported to.

    All grids share a canvas and have no scale, and `inputs` have pictures. `heartbeat` may raise to cancel.
    """
    support, projections = project_grids(barycenter, inputs, weights)
    pictures = [grid.picture for grid in inputs if grid.picture]
    colors, foreground = np.zeros((*barycenter.shape, 3)), np.zeros((len(support), 3))
    for grid, picture, weight, points in zip(inputs, pictures, weights, projections, strict=True):
        heartbeat()
        background = np.where(grid.grid[..., None] > 0, picture.background, picture.colors)
        colors += weight * background
        foreground += weight * _sample_color_per_mass(
            _compute_relative_masses(grid), picture.colors - background, (points - grid.origin)[:, ::-1].T
        )
    colors.reshape(-1, 3)[support] += (
        foreground * _compute_relative_masses(barycenter).reshape(-1, 1)[support]
    )
    red, green, blue = (weights @ [picture.background for picture in pictures]).clip(0, 1).tolist()
    return GridColors(colors.clip(0, 1), (red, green, blue), pictures[int(weights.argmax())].mass_from)


def _compute_relative_masses(grid: Grid) -> Floats:
    """Masses (h, w) over their mass-weighted mean, so that a solid shape has 1 whatever its area."""
    relative_masses: Floats = grid.grid / (grid.weights @ grid.weights)
    return relative_masses


def _sample_color_per_mass(masses: Floats, foreground: Floats, coordinates: Floats) -> Floats:
    """`foreground` (h, w, 3) over `masses` (h, w), each interpolated at `coordinates` (2, n)."""
    from scipy.ndimage import map_coordinates

    planes = np.moveaxis(np.dstack([masses, foreground]), 2, 0)
    samples = np.column_stack(
        [map_coordinates(plane, coordinates, order=1, mode="nearest") for plane in planes]
    )
    samples += _MIN_RELATIVE_MASS * planes.sum(axis=(1, 2)) / masses.sum()
    ratios: Floats = samples[:, 1:] / samples[:, :1]
    return ratios
