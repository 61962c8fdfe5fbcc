"""The formats that Pillow decodes."""

import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from otviz.io import limits
from otviz.io.decoders import color
from otviz.io.pixels import MASSES_KEY, Pixels, Region, check_page, compute_crop_box, reduce_array

_LOSSY_FORMATS = ("JPEG", "HEIF", "AVIF")
_PNG_BIT_DEPTH_OFFSET = 24
_STRIP_ROWS = 32  # Of the working copy. Converting the whole image at once would double the memory.
_DEEP_OPAQUE = 2**16 - 1


def decode_bitmap(data: bytes, format_name: str, regions: Iterable[Region]) -> Iterator[Pixels]:
    with open_bitmap(data, format_name) as image:
        # The further frames of a JPEG are previews and gain maps.
        page_count = 1 if format_name == "JPEG" else getattr(image, "n_frames", 1)
        for index, region in enumerate(regions):
            check_page(region.page_index, page_count)
            if page_count > 1:
                image.seek(region.page_index)
                limits.check_image_size(*image.size)
                yield _decode_frame(data, format_name, image.copy(), region, page_count)
            elif index == 0:
                yield _decode_frame(data, format_name, image, region, page_count)
            else:
                yield from decode_bitmap(data, format_name, [region])


def _decode_frame(
    data: bytes, format_name: str, image: Image.Image, region: Region, page_count: int
) -> Pixels:
    """`image` is modified in place, so it can be decoded only once."""
    bit_depth = get_png_bit_depth(data) if format_name == "PNG" else 8
    if bit_depth < 8:
        _rescale_color_key(image, bit_depth)
    if bit_depth == 16 and (image.mode == "I;16" or page_count == 1):
        pixels = _decode_deep_png(data, image, region)
    else:
        pixels = reduce_image(image, region)
    if not pixels.are_masses:
        pixels = color.convert_to_srgb(pixels, image.info.get("icc_profile"), get_gamma(image))
    is_lossy = format_name in _LOSSY_FORMATS or data[8:16] == b"WEBPVP8 "
    return replace(pixels, is_lossy=is_lossy, page_count=page_count)


def get_png_bit_depth(data: bytes) -> int:
    return data[_PNG_BIT_DEPTH_OFFSET]


def open_bitmap(data: bytes, format_name: str) -> Image.Image:
    """Parse the header, and check the size.

    `Image.open` would warn above Pillow's own limit, and a warning cannot be silenced for one thread.
    """
    Image.init()
    if format_name == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener()
    image = Image.OPEN[format_name][0](io.BytesIO(data), "")
    limits.check_image_size(*image.size)
    return image


def reduce_image(image: Image.Image, region: Region) -> Pixels:
    """Return the working copy of the current frame of an image of at most 8 bits a channel."""
    width, height = image.size
    is_transposed = get_orientation(image) > 4
    # TIFF reports its size upright already.
    shape = (width, height) if is_transposed and image.format != "TIFF" else (height, width)
    crop = region.crop
    shrink = max(shape[1] * (crop[2] - crop[0]), shape[0] * (crop[3] - crop[1])) / region.max_side
    if shrink > 1:  # JPEG can decode straight to a half, a quarter or an eighth.
        image.draft(None, (math.ceil(width / shrink / 1.5), math.ceil(height / shrink / 1.5)))
    ImageOps.exif_transpose(image, in_place=True)

    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    convert = color.build_converter(image, mode)
    left, top, right, bottom = compute_crop_box(crop, *image.size)
    factor = math.ceil(max(right - left, bottom - top) / region.max_side)
    strips = [
        convert(image.crop((left, start, right, min(start + _STRIP_ROWS * factor, bottom)))).reduce(factor)
        for start in range(top, bottom, _STRIP_ROWS * factor)
    ]
    values = np.atleast_3d(np.vstack([np.asarray(strip) for strip in strips]) / np.float32(255))
    if mode == "RGBA":
        return Pixels(values[..., :3] * values[..., 3:], values[..., 3].copy(), shape)
    return Pixels(values, None, shape)


def apply_orientation(array: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Return an upright view of `array`, given its EXIF or TIFF orientation."""
    if 5 <= orientation <= 8:
        array = array.swapaxes(0, 1)
    return array[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def _decode_deep_png(data: bytes, image: Image.Image, region: Region) -> Pixels:
    """Pillow keeps only the high byte of 16-bit color, which is 4 bits of a 12-bit camera's."""
    if image.mode == "I;16":
        values = np.asarray(image)
        if (key := image.info.get("transparency")) is not None:
            values = np.dstack([values, np.uint16(_DEEP_OPAQUE) * (values != key)])
    else:
        import imagecodecs

        values = imagecodecs.png_decode(data)
    pixels = reduce_array(apply_orientation(values, get_orientation(image)), region, opaque=_DEEP_OPAQUE)
    return replace(pixels, source_kind="measurement" if MASSES_KEY in image.info else "display")


def get_orientation(image: Image.Image) -> int:
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) and 1 <= orientation <= 8 else 1


def get_gamma(image: Image.Image) -> float | None:
    """A PNG's sRGB chunk overrides its gamma."""
    return None if "srgb" in image.info else image.info.get("gamma")


def _rescale_color_key(image: Image.Image, bit_depth: int) -> None:
    """Pillow 12 scales gray PNG samples to eight bits, but leaves the transparent one on the file's scale."""
    image.load()
    if image.mode == "L" and 0 < image.info.get("transparency", 0) < 2**bit_depth:
        image.info["transparency"] *= 255 // (2**bit_depth - 1)
