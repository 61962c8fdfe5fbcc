"""Images as RGB pixels rather than as mass."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import coerce_number
from otviz.core.distributions import Grid
from otviz.core.errors import InputError
from otviz.core.grid_alignment import resample_array
from otviz.core.pixels.framing import RgbImage, compute_frame_ratio, crop_to_ratio, reduce_to_common_shape
from otviz.core.pixels.morph import DEFAULT_COLOR_WEIGHT, MAX_PIXEL_SIZE, PixelMorph, solve_pixel_morph
from otviz.core.progress import ProgressCallback
from otviz.io import limits
from otviz.io.files import Source, load
from otviz.io.images import ImageFile
from otviz.io.pixels import WORKING_SIDE_LENGTH, Floats
from otviz.io.reading import DEFAULT_SIZE, Options, check_options, prefix_errors
from otviz.io.tables import TableFile

PIXEL_DISTANCE_UNIT = "in position and color"
_MASS_OPTIONS = ("mass_from", "background", "threshold", "pixel_size")
_MIN_PHOTOGRAPH_SIDE = 48
_MIN_OPACITY = 0.9
_MIN_SHADED_FRACTION = 0.3
_FLAT_COLOR_COUNT = 4


def match_pixels(
    source_image: Source | ArrayLike,
    target_image: Source | ArrayLike,
    size: int = DEFAULT_SIZE,
    *,
    color_weight: float = DEFAULT_COLOR_WEIGHT,
    progress: ProgressCallback | None = None,
) -> PixelMorph:
    """Assign each pixel of one image to a pixel of another, at the least W2 in position and color.

    Parameters
    ----------
    source_image, target_image : path, binary file, or ndarray of uint8, shape (h, w, 3) or (h, w)
        Images of different shapes are cropped to one ratio.
    size : int
        The maximum of the longer side of the solve, in pixels; at most 256.
    color_weight : float
        The distance from black to white, over the longer side. At 0 no pixel moves.
    progress : callable, optional
        Called with a `Progress` between the solver's phases; it may raise to cancel.

    Returns
    -------
    PixelMorph

    Examples
    --------
    >>> image = np.array([[0, 255]], np.uint8)
    >>> match_pixels(image, image[:, ::-1]).permutation
    array([1, 0])
    """
    source, source_shape = _load_image(source_image, "source_image")
    target, target_shape = _load_image(target_image, "target_image")
    details = frame_photographs([source, target], [source_shape, target_shape])
    return solve_pixel_morph(reduce_for_solve(details, size), details, color_weight, progress)


def read_framed_photographs(requests: Sequence[tuple[ImageFile | TableFile, Options]]) -> list[RgbImage]:
    images = [read_photograph(file, options) for file, options in requests]
    file_shapes = [get_file_shape(file, image) for (file, _), image in zip(requests, images, strict=True)]
    return frame_photographs(images, file_shapes)


def frame_photographs(images: Sequence[RgbImage], file_shapes: Sequence[Sequence[int]]) -> list[RgbImage]:
    """Crop `images` to one ratio. It follows the uncropped `file_shapes`, so zooming changes no other."""
    ratio = compute_frame_ratio(file_shapes)
    return [crop_to_ratio(image, ratio) for image in images]


def reduce_for_solve(images: Sequence[RgbImage], size: int) -> list[RgbImage]:
    advice = (
        f"Pixels are matched at a size from 1 to {MAX_PIXEL_SIZE}; frames keep the images' detail at any."
    )
    return reduce_to_common_shape(images, int(coerce_number(size, "size", 1, MAX_PIXEL_SIZE, advice)))


def read_photograph(file: ImageFile | TableFile, options: Options) -> RgbImage:
    """The colors of the page and crop that `options` select, at most `WORKING_SIDE_LENGTH` pixels a side."""
    with prefix_errors(file.name):
        check_options(options)
        decoded = file.decode(options | {"size": DEFAULT_SIZE}) if isinstance(file, ImageFile) else None
    if decoded and decoded.pixels.opacity is None:
        return quantize_colors(decoded.pixels.colors)
    # The reading of mass chooses a background on which a cut-out is visible.
    grid = file.read(**options | {"size": WORKING_SIDE_LENGTH}).distribution
    if not isinstance(grid, Grid):
        raise InputError(f"{file.name} is a table, and only pictures have pixels to match.")
    return get_grid_colors(grid)


def get_grid_colors(grid: Grid) -> RgbImage:
    return quantize_colors(grid.picture.colors if grid.picture else grid.grid[..., None] / grid.grid.max())


def quantize_colors(colors: Floats) -> RgbImage:
    """`colors` has shape (h, w, 1) or (h, w, 3), and values in 0..1."""
    levels: RgbImage = (255 * colors.clip(0, 1) + 0.5).astype(np.uint8)
    return levels if levels.shape[2] == 3 else levels.repeat(3, axis=2)


def is_photograph(file: ImageFile | TableFile, options: Options) -> bool:
    """Whether `file` is a picture with tones all over, and not a drawing, a cut-out or a measurement.

    Options that say what is mass rule it out.
    """
    if not isinstance(file, ImageFile) or any(
        options.get(name) not in (None, "auto") for name in _MASS_OPTIONS
    ):
        return False
    decoded = file.decode(
        {"page": options.get("page"), "sheet": options.get("sheet"), "layout": options.get("layout", "auto")}
    )
    if decoded is None or min(decoded.pixels.original_shape) < _MIN_PHOTOGRAPH_SIDE:
        return False
    pixels = decoded.pixels
    is_cut_out = pixels.opacity is not None and pixels.opacity.mean() < _MIN_OPACITY
    return (
        not (is_cut_out or pixels.are_masses)
        and _measure_shaded_fraction(pixels.colors) > _MIN_SHADED_FRACTION
    )


def _measure_shaded_fraction(colors: Floats) -> float:
    """The fraction of the image that has none of its few commonest colors, at 32 levels a channel."""
    levels = quantize_colors(resample_array(colors, (_MIN_PHOTOGRAPH_SIDE,) * 2)) // 8
    counts = np.sort(np.bincount((levels @ (1, 32, 32**2)).ravel()))
    return float(counts[:-_FLAT_COLOR_COUNT].sum() / counts.sum())


def coerce_image(image: ArrayLike, name: str) -> RgbImage:
    array = np.asarray(image)
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,)) or not array.size:
        raise InputError(
            f"`{name}` has dtype {array.dtype} and shape {array.shape}; expected a path, or uint8 of shape "
            "(h, w, 3) or (h, w)."
        )
    limits.check_image_size(array.shape[1], array.shape[0])
    return np.array(np.broadcast_to(np.atleast_3d(array), (*array.shape[:2], 3)))


def get_file_shape(file: ImageFile | TableFile, image: RgbImage) -> Sequence[int]:
    """The uncropped shape of `file`, which was read as `image`."""
    return file.shape if isinstance(file, ImageFile) else image.shape


def _load_image(source: Any, name: str) -> tuple[RgbImage, Sequence[int]]:
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        image = read_photograph(file := load(source), {})
        return image, get_file_shape(file, image)
    image = coerce_image(source, name)
    return image, image.shape
