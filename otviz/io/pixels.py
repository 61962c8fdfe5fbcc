"""The working copy of an image: upright, cropped, of bounded size and in floating point."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.reading import Crop, Negative

Floats = NDArray[np.floating[Any]]
SourceKind = Literal["display", "array", "measurement", "undeclared"]

FULL_CROP: Crop = (0.0, 0.0, 1.0, 1.0)
WORKING_SIDE_LENGTH = 1024
# A PNG with this text chunk holds masses, so no background is looked for in it.
_MAX_BAND_SIZE = 2**16
MASSES_KEY = "otviz-masses"


@dataclass(frozen=True)
class Region:
    """What to decode: the `crop` of a page, reduced by an integer factor to at most `max_side` pixels."""

    max_side: int = WORKING_SIDE_LENGTH
    crop: Crop = FULL_CROP
    negative: Negative = "clip"
    page_index: int = 0


@dataclass(frozen=True)
class Calibration:
    """The side of one pixel, as a file records it."""

    pixel_size: float
    unit: str

    def __str__(self) -> str:
        return f"{self.pixel_size:g} {self.unit}"


@dataclass(frozen=True)
class Pixels:
    """`colors` is (h, w, 1) or (h, w, 3), from 0 to 1, already multiplied by `opacity`."""

    colors: Floats
    opacity: Floats | None
    original_shape: tuple[int, int]
    source_kind: SourceKind = "display"
    """Gray values of a "measurement" are masses. So are those of an "array", unless they show a scan.

    "undeclared" is an array whose file does not say whether it may be a scan.
    """
    value_scale: float = 1.0
    """The value in the file that an intensity of 1 stands for."""
    has_negatives: bool = False
    is_lossy: bool = False
    page_count: int = 1
    remarks: tuple[str, ...] = ()
    zero_level: float = 0.0
    """The value in the file that an intensity of 0 stands for. `value_scale` is measured from it."""
    calibration: Calibration | None = None

    @property
    def are_masses(self) -> bool:
        return self.source_kind == "measurement" and self.colors.shape[2] == 1


def find_full_scale(max_value: float) -> float:
    """Return the value of white, or of full opacity, in an array whose file does not state it."""
    return next((scale for scale in (1, 255, 65535) if max_value <= scale), max_value)


def _average_blocks(values: NDArray[Any], length: int, axis: int) -> NDArray[np.float64]:
    """The mean of each `length` consecutive `values` along `axis`. The last block may be shorter."""
    values = np.moveaxis(values, axis, 0)
    sums = values[::length].astype(np.float64)
    for offset in range(1, length):
        part = values[offset::length]
        sums[: len(part)] += part
    sums[:-1] /= length
    sums[-1] /= len(values) - length * (len(sums) - 1)
    return np.moveaxis(sums, 0, axis)


def reduce_array(
    array: NDArray[Any], region: Region, white: float | None = None, opaque: float | None = None
) -> Pixels:
    """Return the working copy of (h, w) values or (h, w, channels) colors, the last of 2 or 4 being alpha.

    `white` is the value of full intensity, by default the maximum. `opaque` is that of full opacity.
    """
    height, width = array.shape[:2]
    limits.check_image_size(width, height)
    channels = array.reshape(height, width, -1)
    has_alpha = channels.shape[2] in (2, 4)
    colors = channels[..., :-1] if has_alpha else channels
    min_value, max_value = float(colors.min()), float(colors.max())
    max_alpha = float(channels[..., -1].max()) if has_alpha else 1.0
    if not all(map(math.isfinite, (min_value, max_value, max_alpha))):
        raise InputError("Some pixels are NaN or infinite. Replace them, for example with numpy.nan_to_num.")
    alpha_scale = opaque or find_full_scale(max_alpha)
    zero = min(min_value, 0.0) if region.negative == "shift" else 0.0
    scale = white or (max_value - zero if max_value > zero else 1.0)
    left, top, right, bottom = compute_crop_box(region.crop, width, height)
    channels = channels[top:bottom, left:right]
    factor = math.ceil(max(channels.shape[:2]) / region.max_side)

    bands, band_height = [], factor * max(1, _MAX_BAND_SIZE // (factor * channels.shape[1]))
    for start in range(0, len(channels), band_height):  # Band by band, so that no full-size copy is made.
        band = channels[start : start + band_height]
        if has_alpha:
            opacity = band[..., -1:].clip(0) / alpha_scale
            band = np.dstack([(band[..., :-1] - zero).clip(0) * opacity, opacity * scale])
        elif min_value < 0:
            band = (band.astype(np.float64) - zero).clip(0)
        bands.append(_average_blocks(_average_blocks(band, factor, 0) / scale, factor, 1))
    values = np.concatenate(bands)
    # Color in 8 bits or in floating point is meant for display. Deeper integers come from instruments.
    is_measurement = colors.shape[2] == 1 or array.dtype.str[1:] in ("u2", "i2", "u4")
    reduced = values[..., :-1] if has_alpha else values
    if is_measurement and np.count_nonzero(is_used := reduced.any(axis=(0, 1))) == 1:
        reduced = reduced[..., is_used]  # One detector channel, stored in its display color.
    is_gray = bool((reduced == reduced[..., :1]).all())
    return Pixels(
        reduced[..., :1] if is_gray else reduced,
        values[..., -1] if has_alpha else None,
        (height, width),
        "measurement" if is_measurement else "array",
        scale,
        min_value < 0,
        zero_level=zero,
    )


def compute_crop_box(crop: Crop, width: int, height: int) -> tuple[int, int, int, int]:
    """Return (left, top, right, bottom) in pixels, at least one pixel a side."""
    left, top = min(round(crop[0] * width), width - 1), min(round(crop[1] * height), height - 1)
    return left, top, max(round(crop[2] * width), left + 1), max(round(crop[3] * height), top + 1)


def check_page(page_index: int, page_count: int) -> None:
    if page_index >= page_count:
        raise InputError(f"page is {page_index + 1}, but the last page is {page_count:,}.")
