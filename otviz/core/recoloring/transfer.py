"""The optimal transport of one image's colors to another's, as a lookup table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats, coerce_number
from otviz.core.distributions import Distribution, from_samples
from otviz.core.errors import InputError
from otviz.core.oklab import convert_to_oklab, convert_to_srgb
from otviz.core.parallel import map_in_parallel_if_large
from otviz.core.progress import ProgressCallback
from otviz.core.recoloring.table import create_identity_table, interpolate_table, iterate_tables
from otviz.core.transport import transport
from otviz.core.transport_result import Transport

ColorImage = NDArray[Any]
"""sRGB of shape (h, w, 3), or (h, w, 4) with straight alpha; uint8 or uint16."""
Palette = NDArray[np.uint8]
"""Shape (SAMPLE_COUNT, 3): sRGB colors of equal mass."""

SAMPLE_COUNT = 4096
_RELATIVE_TOLERANCE = 0.15
"""The smoothest table is used whose RMS error against the plan is below this fraction of W2."""
_SHARP_RELATIVE_TOLERANCE = 0.22
"""For blurs of one lattice step or less, which can put visible edges in a gradient."""
_BLOCKS_PER_SIDE, _MIN_BLOCK_SIDE = 64, 8
_STRIP_PIXEL_COUNT = 2**19


@dataclass(frozen=True, eq=False)
class ColorTransfer:
    transport: Transport
    """Between the two palettes, in Oklab."""
    table: Floats
    """The smooth map that follows the plan."""

    def create_table(self, strength: float) -> Floats:
        """The table that moves each color the fraction `strength` of its way."""
        return interpolate_table(self.table, coerce_strength(strength))

    def recolor_image(self, image: ColorImage, strength: float) -> ColorImage:
        """A copy of `image` with the colors of `create_table(strength)`, and its own alpha."""
        output = image.copy()
        if coerce_strength(strength) and self.transport.distance:
            _map_colors(image, self.create_table(strength), output)
        return output


def coerce_strength(strength: float) -> float:
    advice = "Give a number from 0 (unchanged) to 1 (the reference's colors)."
    return coerce_number(strength, "strength", 0, 1, advice)


def sample_palette(image: ColorImage) -> Palette:
    """A stratified sample that depends on the proportions of the colors, and not on their positions."""
    from otviz.core.recoloring.kernels import sample_colors  # Loads Numba.

    palette = sample_colors(_create_read_only_view(image), 8 * (image.itemsize - 1), SAMPLE_COUNT)
    if not len(palette):
        raise InputError("Every pixel is transparent, so the picture has no colors. Choose another.")
    return palette


def create_color_cloud(palette: Palette) -> Distribution:
    """`palette` as points in Oklab. Equal colors are merged, which spares the solver their ties."""
    colors, counts = np.unique(palette, axis=0, return_counts=True)
    return from_samples(convert_to_oklab(colors / 255), counts)


def solve_color_transfer(
    palette: Palette, reference_palette: Palette, progress: ProgressCallback | None = None
) -> ColorTransfer:
    result = transport(create_color_cloud(palette), create_color_cloud(reference_palette), progress=progress)
    return ColorTransfer(result, _fit_table(result) if result.distance else create_identity_table())


def _fit_table(result: Transport) -> Floats:
    weights = result.source.weights
    destinations = result.plan @ result.target.points / weights[:, None]
    for table, fitted, blur_width in iterate_tables(  # noqa: B007 - the last table is the result.
        convert_to_srgb(result.source.points), convert_to_srgb(destinations), weights
    ):
        squared_error = weights @ ((convert_to_oklab(fitted) - destinations) ** 2).sum(axis=1)
        tolerance = _RELATIVE_TOLERANCE if blur_width > 1 else _SHARP_RELATIVE_TOLERANCE
        if squared_error <= (tolerance * result.distance) ** 2:
            break
    return table


def _map_colors(image: ColorImage, table: Floats, output: ColorImage) -> None:
    from otviz.core.recoloring.kernels import compute_block_means, map_rows  # Loads Numba.

    image, (height, width) = _create_read_only_view(image), image.shape[:2]
    white, block_side = (
        np.iinfo(image.dtype).max,
        max(_MIN_BLOCK_SIDE, max(height, width) // _BLOCKS_PER_SIDE),
    )
    levels, block_means = (
        (white * table).astype(np.float32, order="C"),
        compute_block_means(image, block_side),
    )
    row_count = max(1, _STRIP_PIXEL_COUNT // width)

    def map_strip(start: int) -> None:
        map_rows(
            image, levels, white, block_means, block_side, (start, min(start + row_count, height)), output
        )

    list(map_in_parallel_if_large(height * width, map_strip, range(0, height, row_count)))


def _create_read_only_view(image: ColorImage) -> ColorImage:
    """Numba would compile each kernel again for every combination of layout and writability."""
    view = np.ascontiguousarray(image).view()
    view.flags.writeable = False
    return view
