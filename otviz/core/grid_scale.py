"""The scale of a grid: how its pixels relate to those of the file that it was resampled from."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats, coerce_number
from otviz.core.errors import InputError

# Squared distances must neither overflow nor underflow.
_MIN_PIXEL_SIZE, _MAX_PIXEL_SIZE = 1e-100, 1e100


@dataclass(frozen=True)
class GridScale:
    """One grid pixel spans `reduction` pixels of a file of `file_shape` (height, width).

    `pixel_size` is the physical side length of a file pixel, or None if lengths are in file pixels.
    """

    file_shape: tuple[int, int]
    reduction: float
    pixel_size: float | None = None

    @property
    def spacing(self) -> float:
        """The distance between adjacent grid pixels."""
        return self.reduction * (self.pixel_size or 1.0)

    @property
    def extent(self) -> tuple[float, float]:
        """The file's height and width, in the unit of `spacing`."""
        height, width = self.file_shape
        return height * (self.pixel_size or 1.0), width * (self.pixel_size or 1.0)

    def convert_coordinates(self, grid_coordinates: Floats) -> Floats:
        """Pixel centers in the unit of `spacing`, with the center of the first file pixel at 0."""
        return (grid_coordinates * self.reduction + (self.reduction - 1) / 2) * (self.pixel_size or 1.0)


def create_scale(
    grid_shape: Sequence[int], file_shape: Sequence[int] | None, pixel_size: float | None
) -> GridScale | None:
    """The scale of a grid whose longer side spans the longer side of `file_shape`."""
    if file_shape is None and pixel_size is None:
        return None
    try:
        height, width = map(operator.index, grid_shape if file_shape is None else file_shape)
    except (TypeError, ValueError):
        height = width = 0
    if min(height, width) < 1:
        raise InputError(f"file_shape is {file_shape!r}; expected (height, width) as positive integers.")
    if pixel_size is not None:
        advice = "Give the side length of one pixel as a positive number, such as 0.65."
        pixel_size = coerce_number(pixel_size, "pixel_size", _MIN_PIXEL_SIZE, _MAX_PIXEL_SIZE, advice)
    return GridScale((height, width), max(height, width) / max(grid_shape), pixel_size)


def unify_scales(scales: Sequence[GridScale | None]) -> list[GridScale | None]:
    """The scales under which grids are compared. All are None where the files share no unit of length."""
    known = [scale for scale in scales if scale]
    physical_count = sum(scale.pixel_size is not None for scale in known)
    if not physical_count and (len(known) < len(scales) or len({scale.file_shape for scale in known}) > 1):
        return [None] * len(scales)
    if 0 < physical_count < len(scales):
        raise InputError(
            f"Only {physical_count} of {len(scales)} inputs have a pixel_size. Give it for all or for none."
        )
    finest = min(known, key=lambda scale: (scale.pixel_size or 1.0, scale.file_shape, scale.reduction))
    if all(math.isclose(scale.spacing, finest.spacing) for scale in known):
        return [finest] * len(scales)
    for scale in known:
        if not np.allclose(scale.extent, finest.extent, rtol=1e-9, atol=0):
            first, second = ("{1:g} × {0:g}".format(*item.extent) for item in (finest, scale))
            raise InputError(
                f"With pixel_size, the images cover different areas ({first} and {second}), so a pixel "
                "of their common grid has no single length. Crop them to one size, or omit pixel_size."
            )
    return [
        GridScale(finest.file_shape, scale.spacing / (finest.pixel_size or 1.0), finest.pixel_size)
        for scale in known
    ]
