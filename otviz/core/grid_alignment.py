"""Alignment of grids with different shapes and origins, preserving their aspect ratios."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from otviz.core.arrays import Floats, coerce_number
from otviz.core.distributions import Cloud, Distribution, Grid, GridColors, from_grid, require_one_kind
from otviz.core.errors import InputError
from otviz.core.grid_scale import GridScale, unify_scales
from otviz.core.limits import require_canvas_size

_MAX_SCATTERED_ADJACENCY = 0.1  # Adjacent pairs per occupied pixel; a thin line has 1.
_MAX_SCATTERED_PIXELS = 3000  # More dots form a texture, and are too slow to average as points.


def compute_centered_origin(shape: Sequence[int]) -> tuple[int, int]:
    """The origin (x, y) that centers a grid of `shape` in the square of its longer side."""
    height, width = shape[:2]
    side = max(height, width)
    return (side - width) // 2, (side - height) // 2


def resample_array(array: Floats, shape: Sequence[int]) -> Floats:
    """Resample an (h, w) or (h, w, c) `array` to `shape` by area averaging."""
    resampled = np.asarray(array)
    for axis in (0, 1):
        factor, remainder = divmod(resampled.shape[axis], shape[axis])
        dtype = np.result_type(resampled.dtype, np.float32)
        if factor > 1 and not remainder:  # Linear time, unlike the matrix product.
            rows = np.moveaxis(resampled, axis, 0)
            parts = (np.divide(rows[offset::factor], factor, dtype=dtype) for offset in range(factor))
            resampled = np.moveaxis(np.asarray(sum(parts)), 0, axis)
        elif resampled.shape[axis] != shape[axis]:
            weights = _compute_area_weights(resampled.shape[axis], shape[axis]).astype(dtype)
            resampled = np.moveaxis(np.tensordot(weights, resampled, axes=(1, axis)), 0, axis)
    return np.ascontiguousarray(resampled)


def fit(grids: Sequence[Grid], size: int | None = None) -> list[Grid]:
    """Resample grids to one size, and center each in the square of that size.

    Parameters
    ----------
    grids : sequence of Grid
    size : int, optional
        The longer side of every result, in pixels; by default the longest side of all `grids`.

    Returns
    -------
    list of Grid
        Grids from files of the same dimensions keep their unit of length; otherwise it is the new pixel.
    """
    require_one_kind(grids)
    if grids[0].kind != "grid":
        raise InputError("Only grids (images) are fitted. Use 1D distributions and clouds as they are.")
    if size is None:
        size = max(max(grid.shape) for grid in grids)
    side = int(coerce_number(size, "size", 1, 8192, "Give a number of pixels from 1 to 8,192."))
    return unify_units([_resize_grid(grid, side) for grid in grids])


def unify_units(grids: Sequence[Grid]) -> list[Grid]:
    """`grids` with their `points` in one unit of length. No mass is resampled."""
    scales = unify_scales([grid.scale for grid in grids])
    return [grid.replace_scale(scale) for grid, scale in zip(grids, scales, strict=True)]


def align_grids(grids: Sequence[Grid]) -> list[Grid]:
    """`unify_units`, after which grids of one file size but different resolutions get the finest."""
    grids = unify_units(grids)
    return fit(grids) if len({grid.scale for grid in grids}) > 1 else grids


def convert_to_grid_pixels(grids: Sequence[Grid]) -> tuple[Sequence[Distribution], float]:
    """The result of `unify_units` in grid pixels, and their length. Different resolutions become clouds."""
    if len({grid.scale for grid in grids}) == 1:
        return [grid.replace_scale(None) for grid in grids], grids[0].spacing
    return [Cloud.create_unchecked(points=grid.points, weights=grid.weights) for grid in grids], 1.0


def describe_grid_unit(grids: Sequence[Grid]) -> str:
    """The unit of distances between `grids`, as a label. It names the grid's size if there is no scale."""
    grids = unify_units(grids)
    if grids[0].scale:
        return "pixels" if grids[0].pixel_size is None else "physical units"
    height, width = compute_common_box(grids)[1]
    return f"pixels of a {width}×{height} grid"


def pad_to_common_canvas(grids: Sequence[Grid]) -> list[Grid]:
    """Pad the grids to the union of their boxes. No mass changes its position."""
    grids = align_grids(grids)
    origin, shape = compute_common_box(grids)
    if any(grid.shape != shape for grid in grids):
        require_canvas_size(shape)
    return [_pad_grid(grid, origin, shape) for grid in grids]


def compute_common_box(grids: Sequence[Grid]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The origin (x, y) and the shape (h, w) of the smallest grid that contains all `grids`."""
    left, top = (int(low) for low in np.min([grid.origin for grid in grids], axis=0))
    ends = [np.add(grid.origin, grid.shape[::-1]) for grid in grids]
    right, bottom = (int(high) for high in np.max(ends, axis=0))
    return (left, top), (bottom - top, right - left)


def splat_bilinear(points: Floats, masses: Floats, canvas: Grid) -> Floats:
    """Distribute `masses` (n,) at `points` (n, 2) over `canvas` bilinearly, which keeps their mean."""
    coordinates = np.clip(
        (points - canvas.points[0])[:, ::-1] / canvas.spacing, 0, np.subtract(canvas.shape, 1)
    )
    corners = np.floor(coordinates).astype(np.intp)
    pixels = np.zeros(np.add(canvas.shape, 1))
    for offset in ((0, 0), (0, 1), (1, 0), (1, 1)):
        weights = (1 - np.abs(coordinates - corners - offset)).prod(axis=1)
        np.add.at(pixels, tuple((corners + offset).T), masses * weights)
    return pixels[:-1, :-1]


def is_scattered(grids: Sequence[Grid]) -> bool:
    """Whether the grids hold a few isolated dots, between which smoothing would move mass."""
    masks = [grid.grid > 0 for grid in grids]
    before, after, full = slice(-1), slice(1, None), slice(None)
    neighbors = [
        ((before, full), (after, full)),
        ((full, before), (full, after)),
        ((before, before), (after, after)),
        ((before, after), (after, before)),
    ]
    adjacent_count = sum(
        np.count_nonzero(mask[first] & mask[second]) for mask in masks for first, second in neighbors
    )
    occupied_count = sum(np.count_nonzero(mask) for mask in masks)
    return bool(
        occupied_count <= _MAX_SCATTERED_PIXELS
        and adjacent_count <= _MAX_SCATTERED_ADJACENCY * occupied_count
    )


def _compute_area_weights(old_length: int, new_length: int) -> Floats:
    """Entry (i, j) is the fraction of new pixel i that old pixel j covers."""
    edges = np.union1d(np.arange(old_length + 1) * new_length, np.arange(new_length + 1) * old_length)
    weights = np.zeros((new_length, old_length))
    weights[edges[:-1] // old_length, edges[:-1] // new_length] = np.diff(edges) / old_length
    return weights


def _resize_grid(grid: Grid, side: int) -> Grid:
    shape = tuple(max(1, round(length * side / max(grid.shape))) for length in grid.shape)
    if shape == grid.shape and grid.origin == compute_centered_origin(shape):
        return grid
    picture = grid.picture and replace(grid.picture, colors=resample_array(grid.picture.colors, shape))
    scale = grid.scale and replace(grid.scale, reduction=grid.scale.reduction * max(grid.shape) / side)
    return _derive_grid(
        grid, resample_array(grid.grid, shape), compute_centered_origin(shape), picture, scale
    )


def _pad_grid(grid: Grid, origin: tuple[int, int], shape: tuple[int, int]) -> Grid:
    if grid.shape == shape:
        return grid
    left, top = grid.origin[0] - origin[0], grid.origin[1] - origin[1]
    box = np.s_[top : top + grid.shape[0], left : left + grid.shape[1]]
    masses = np.zeros(shape)
    masses[box] = grid.grid
    picture = grid.picture
    if picture:
        colors = np.full((*shape, 3), picture.background, dtype=np.float32)
        colors[box] = picture.colors
        picture = replace(picture, colors=colors)
    return _derive_grid(grid, masses, origin, picture, grid.scale)


def _derive_grid(
    original: Grid,
    masses: Floats,
    origin: tuple[int, int],
    picture: GridColors | None,
    scale: GridScale | None,
) -> Grid:
    grid = from_grid(masses, origin=origin, picture=picture).replace_scale(scale)
    return grid.replace_unchecked(total_mass=original.total_mass)
