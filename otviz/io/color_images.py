"""Reads and writes images at their full size and depth, with their transparency."""

import copy
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from otviz.core.errors import InputError
from otviz.core.recoloring.transfer import ColorImage
from otviz.io import formats, limits
from otviz.io.decoders import bitmap, color
from otviz.io.images import ImageFile
from otviz.io.photographs import read_photograph
from otviz.io.pixels import Pixels, find_full_scale
from otviz.io.reading import Options, check_options, prefix_errors
from otviz.io.tables import TableFile

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
_CAMERA_FORMATS = ("JPEG", "HEIF", "AVIF", "WEBP")
_STRIP_PIXEL_COUNT = 2**20
_JPEG_QUALITY, _MAX_JPEG_SIDE = 95, 65_500


def read_color_image(file: ImageFile | TableFile, options: Options | None = None) -> ColorImage:
    """The upright sRGB image that `options` select. It has alpha only if some pixel is not opaque."""
    options = options or {}
    with prefix_errors(file.name):
        check_options(options)
        if isinstance(file, TableFile):
            raise InputError("This is a table, and only pictures have colors. Choose a picture.")
        if _has_plain_levels(file) and not options:
            image = _read_levels(file.data)
        # The copy keeps the full-size pixels out of the cache of `file`.
        elif decoded := copy.copy(file).decode(options | {"size": (max(file.shape) + 1) // 2}):
            image = _quantize_pixels(decoded.pixels)
        else:
            image = None
    if image is None:
        return read_photograph(file, options)
    is_opaque = image.shape[2] == 3 or image[..., 3].min() == np.iinfo(image.dtype).max
    return np.ascontiguousarray(image[..., :3] if is_opaque else image)


def coerce_color_image(image: ArrayLike | Image.Image, name: str) -> ColorImage:
    """Gray becomes RGB. `name` is the parameter's, for the error message."""
    if isinstance(image, Image.Image) and not image.mode.startswith(("I", "F")):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    array = np.asarray(image)
    has_image_shape = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if array.dtype not in (np.uint8, np.uint16) or not has_image_shape or not array.size:
        raise InputError(
            f"`{name}` has dtype {array.dtype} and shape {array.shape}; expected a path, or uint8 or uint16 "
            "of shape (h, w, 3), (h, w, 4) or (h, w)."
        )
    limits.check_image_size(array.shape[1], array.shape[0])
    return _expand_gray(array)


def reduce_to_8_bits(image: ColorImage) -> NDArray[np.uint8]:
    return image if image.dtype == np.uint8 else ((image.astype(np.uint32) + 128) // 257).astype(np.uint8)


def get_unavailable_reason(suffix: str, shape: tuple[int, ...]) -> str:
    """Why an image of `shape` (h, w, channels) cannot be a `suffix` file, or an empty string."""
    if suffix == ".png":
        return ""
    if shape[2] == 4:
        return "JPEG would lose the picture's transparency. Save it as PNG."
    return (
        f"JPEG holds {_MAX_JPEG_SIDE:,} pixels a side. Save it as PNG." if max(shape) > _MAX_JPEG_SIDE else ""
    )


def encode_color_image(image: ColorImage, suffix: str) -> bytes:
    """`suffix` is one of `IMAGE_SUFFIXES`. A PNG keeps 16 bits."""
    if reason := get_unavailable_reason(suffix, image.shape):
        raise InputError(reason)
    if suffix == ".png":
        import imagecodecs

        return bytes(imagecodecs.png_encode(image, level=1))
    file = io.BytesIO()
    Image.fromarray(reduce_to_8_bits(image)).save(file, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4")
    return file.getvalue()


def _has_plain_levels(file: ImageFile) -> bool:
    """Whether `_read_levels` applies, which needs a fraction of the memory of a floating-point copy."""
    format_name = formats.detect_image_format(file.data)
    is_plain_png = format_name == "PNG" and bitmap.get_png_bit_depth(file.data) >= 8
    return (
        (is_plain_png or format_name in _CAMERA_FORMATS) and file.page_count == 1 and file.saved_grid is None
    )


def _read_levels(data: bytes) -> ColorImage:
    format_name = str(formats.detect_image_format(data))
    with bitmap.open_bitmap(data, format_name) as image:
        if format_name == "PNG" and bitmap.get_png_bit_depth(data) == 16:
            import imagecodecs

            levels = imagecodecs.png_decode(data)
        else:
            levels = np.array(
                color.build_converter(image, "RGBA" if image.has_transparency_data else "RGB")(image)
            )
        levels = bitmap.apply_orientation(_expand_gray(levels), bitmap.get_orientation(image))
        profile, gamma = image.info.get("icc_profile"), bitmap.get_gamma(image)
    probe = Pixels(np.zeros((1, 1, 3), np.float32), None, (1, 1))
    if color.convert_to_srgb(probe, profile, gamma) is not probe:
        white = np.float32(np.iinfo(levels.dtype).max)
        for rows in _iterate_strips(levels):
            strip = Pixels(levels[rows, :, :3] / white, None, levels.shape[:2])
            levels[rows, :, :3] = np.rint(white * color.convert_to_srgb(strip, profile, gamma).colors)
    return levels


def _quantize_pixels(pixels: Pixels) -> ColorImage:
    """Arrays are decoded relative to their maximum. This restores the scale that a viewer shows."""
    white = find_full_scale(pixels.value_scale)
    dtype = np.uint16 if white > 255 else np.uint8
    height, width, channel_count = pixels.colors.shape
    levels = np.empty((height, width, channel_count + (pixels.opacity is not None)), dtype)
    for rows in _iterate_strips(levels):
        values = pixels.colors[rows] * (pixels.value_scale / white)
        if pixels.opacity is not None:
            opacity = pixels.opacity[rows, :, None]
            values = np.dstack([values / np.where(opacity > 0, opacity, 1), opacity])
        levels[rows] = np.rint(np.iinfo(dtype).max * values.clip(0, 1))
    return _expand_gray(levels)


def _iterate_strips(image: NDArray[Any]) -> Iterator[slice]:
    row_count = max(1, _STRIP_PIXEL_COUNT // image.shape[1])
    return (slice(start, start + row_count) for start in range(0, len(image), row_count))


def _expand_gray(levels: NDArray[Any]) -> ColorImage:
    levels = np.atleast_3d(levels)
    return levels if levels.shape[2] > 2 else levels.take([0, 0, *range(levels.shape[2])], axis=2)
