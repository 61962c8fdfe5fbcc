"""Thumbnails of distributions, for preset pickers and upload previews."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.distributions import Cloud, Grid, Line
from otviz.render.animation.cloud_animation import sample_positions
from otviz.render.animation.grid_animation import has_color_content
from otviz.render.axes import compute_square_bounds
from otviz.render.histogram import compute_histogram
from otviz.render.payload import encode_image

THUMBNAIL_SIZE = 96
_MAX_POINT_COUNT = 300

Thumbnail = dict[str, Any]
"""`url` is a data URL. If `isMask` is true, the image is an alpha mask to be filled with a color."""


def create_grid_thumbnail(grid: Grid) -> Thumbnail:
    if grid.picture is not None and has_color_content(grid):
        return wrap_image(encode_image(grid.picture.colors, lossless=False), is_mask=False)
    return _create_mask_thumbnail(grid.grid / grid.grid.max())


def create_line_thumbnail(line: Line) -> Thumbnail:
    masses = compute_histogram(line).masses
    heights = (
        masses[np.arange(THUMBNAIL_SIZE) * len(masses) // THUMBNAIL_SIZE]
        / masses.max()
        * THUMBNAIL_SIZE
        * 0.7
    )
    row_heights = THUMBNAIL_SIZE * 0.85 - np.arange(THUMBNAIL_SIZE)[:, None]
    return _create_mask_thumbnail(np.clip(heights - row_heights, 0, 1) * (row_heights > 0))


def create_cloud_thumbnail(cloud: Cloud, side: float) -> Thumbnail:
    """Return the thumbnail of a `cloud` whose coordinates lie between 0 and `side`."""
    return _create_dot_thumbnail(cloud.points / side, cloud.weights)


def create_fitted_cloud_thumbnail(cloud: Cloud) -> Thumbnail:
    """Return the thumbnail of the first two coordinates of `cloud`, scaled to fit."""
    points = cloud.points[:, :2]
    masses, positions = sample_positions(compute_square_bounds(points), cloud.weights, points)
    indices = np.flatnonzero(masses)
    indices = indices[:: -(-len(indices) // _MAX_POINT_COUNT)]
    x, y = positions[indices].T
    return _create_dot_thumbnail(np.column_stack([x, 1 - y]), masses[indices] / masses[indices].sum())


def _create_dot_thumbnail(points: NDArray[Any], weights: NDArray[Any]) -> Thumbnail:
    """`points` has shape (n, 2) and lies in the unit square, with y pointing up."""
    x, y = (points * THUMBNAIL_SIZE).T
    radii = np.clip(32 * np.sqrt(weights), 2.5, 11)
    rows, columns = np.mgrid[THUMBNAIL_SIZE:0:-1, :THUMBNAIL_SIZE]
    signed_distances = radii - np.hypot(columns[..., None] - x, rows[..., None] - y)
    return _create_mask_thumbnail(signed_distances.max(axis=2))


def _create_mask_thumbnail(opacity: NDArray[Any]) -> Thumbnail:
    channels = np.dstack([np.zeros_like(opacity), opacity])
    return wrap_image(encode_image(channels), is_mask=True)


def wrap_image(data: bytes, *, is_mask: bool) -> Thumbnail:
    """`data` is a PNG if `is_mask`, and otherwise a JPEG."""
    url = f"data:image/{'png' if is_mask else 'jpeg'};base64,{base64.b64encode(data).decode()}"
    return {"url": url, "isMask": True} if is_mask else {"url": url}
