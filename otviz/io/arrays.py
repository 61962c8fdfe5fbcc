"""NumPy's .npy and .npz files. Nothing is unpickled, and no allocation is sized from an unchecked header."""

import io
import math
import zipfile
import zlib
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.reading import Skipped, format_names

_CHANNEL_COUNTS = (1, 3, 4)
_MAX_POINT_DIMENSION = 7  # An 8×8 icon is the smallest common image.
_MAX_IMAGE_ASPECT = 4  # Images are rarely more elongated, and samples of many features nearly always are.
_MAX_MATRIX_ASPECT = 10  # A longer matrix whose width is a square number is likelier a list of images.
_MAX_NEIGHBOR_RATIO = 0.95  # White noise has the ratio 1, up to sampling error.
_SAMPLE_ROW_COUNT = 256
_MIN_ROW_LENGTH = 16  # Shorter rows are as likely a small grid typed by hand.
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_array(data: bytes) -> bool:
    return data.startswith(npy.MAGIC_PREFIX) or bool(list_members(data))


def list_members(data: bytes) -> tuple[str, ...]:
    """Return the names of the arrays in an .npz file, and none for any other file."""
    if not data.startswith(b"PK\x03\x04"):
        return ()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except _ARCHIVE_ERRORS:
        return ()
    return tuple(name[:-4] for name in names) if all(name.endswith(".npy") for name in names) else ()


def unpack_members(data: bytes) -> dict[str, bytes]:
    """Return each array of an .npz file as an .npy file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_decoded_size(sum(member.file_size for member in archive.infolist()))
            members = {}
            for member in archive.infolist():
                with archive.open(member) as stream:
                    members[member.filename[:-4]] = stream.read(member.file_size)
            return members
    except InputError:
        raise
    except _ARCHIVE_ERRORS as error:
        raise InputError("The .npz file is damaged or cut short. Save it again with numpy.savez.") from error


def view_array(data: bytes) -> NDArray[Any]:
    """Return a view of an .npy file, whatever its shape and type."""
    stream = io.BytesIO(data)
    try:
        version, _ = npy.read_magic(stream)
        read_header = npy.read_array_header_1_0 if version == 1 else npy.read_array_header_2_0
        shape, is_fortran, dtype = read_header(stream)
        array = np.frombuffer(data, dtype, count=math.prod(shape), offset=stream.tell())
        return array.reshape(shape, order="F" if is_fortran else "C")
    except (ValueError, OverflowError, TokenError) as error:
        raise InputError(
            "The array is cut short, or holds Python objects. Save plain numbers with numpy.save."
        ) from error


def parse_array(data: bytes) -> NDArray[Any]:
    """Return a view of an .npy file that holds samples, points, an image or a stack of images."""
    array = view_array(data)
    dtype = array.dtype
    fields = [dtype[name] for name in dtype.names] if dtype.names else [dtype]
    if any(field.kind not in "biuf" for field in fields):
        raise InputError(f"The array holds {dtype}, not real numbers. Convert it before saving.")
    is_color_stack = array.ndim == 4 and array.shape[3] in _CHANNEL_COUNTS
    is_plain = not dtype.names and (array.ndim in (2, 3) or is_color_stack)
    if array.size == 0 or not (array.ndim == 1 or is_plain):
        raise InputError(
            f"The array has shape {array.shape}. Save (n,) samples, (n, d) points, (height, width) masses, "
            "(height, width, 3) colors or a stack of images."
        )
    return array


def parse_archive(data: bytes) -> tuple[dict[str, NDArray[Any]], tuple[Skipped, ...]]:
    """Return the readable arrays of an .npz file by name, and a count of the others, such as scalars."""
    readable, errors = {}, {}
    for name, member in unpack_members(data).items():
        try:
            readable[name] = parse_array(member)
        except InputError as error:
            errors[name] = error
    if not readable:
        raise InputError(
            f"None of the arrays {format_names(errors)} can be read. {next(iter(errors.values()))}"
        )
    skipped = Skipped("sheet", len(errors), f"no array of numbers in {format_names(errors)}")
    return readable, (skipped,) if errors else ()


def is_image_array(array: NDArray[Any]) -> bool:
    """Return whether `array` can be an image: it has more than two axes or more than two columns."""
    return array.ndim > 2 or (array.ndim == 2 and array.shape[1] > 2)


def may_be_points(array: NDArray[Any]) -> bool:
    """Return whether an array that `is_image_array` has a shape that is as usual for points."""
    if array.ndim != 2:
        return False
    row_count, column_count = array.shape
    if row_count <= 3 and column_count >= _MIN_ROW_LENGTH:
        return True
    is_narrow = column_count <= _MAX_POINT_DIMENSION and row_count > column_count
    return is_narrow or array.shape == (2, 3) or row_count > _MAX_IMAGE_ASPECT * column_count


def has_ambiguous_layout(array: NDArray[Any]) -> bool:
    """Return whether an image array could be points, a few long feature vectors, or flattened images."""
    if may_be_points(array):
        return True
    if array.ndim != 2:
        return False
    is_short = len(array) <= _MAX_POINT_DIMENSION and array.shape[1] >= _MIN_ROW_LENGTH
    return (is_short or bool(find_flattened_side(array))) and not math.isclose(array.sum(dtype=float), 1)


def find_flattened_side(matrix: NDArray[Any]) -> int | None:
    """Return the side of a square image that fills each row of `matrix`, perhaps beside a label."""
    height, width = matrix.shape
    side = math.isqrt(width)
    if side <= _MAX_POINT_DIMENSION or width - side**2 > 1 or height == width:
        return None
    if max(height, width) > _MAX_MATRIX_ASPECT * min(height, width):
        return side
    # In a flattened image, the pixel below is `side` cells to the right, and not in the next row.
    rows = matrix[:: max(1, height // _SAMPLE_ROW_COUNT)][:-1].astype(float)
    next_rows = matrix[1 :: max(1, height // _SAMPLE_ROW_COUNT)][: len(rows)]
    within, between = np.abs(rows[:, side:] - rows[:, :-side]).mean(), np.abs(rows - next_rows).mean()
    return side if within < _MAX_NEIGHBOR_RATIO * between else None


def orient_points(array: NDArray[Any]) -> NDArray[Any]:
    """Return `array` with one point a row. The long rows of `numpy.array([x, y])` are coordinates."""
    return array.T if len(array) <= 3 and array.shape[-1] >= _MIN_ROW_LENGTH else array


def list_pages(array: NDArray[Any]) -> NDArray[Any]:
    """Return an image or a stack as a stack."""
    is_image = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in _CHANNEL_COUNTS)
    return array[None] if is_image else array


def get_columns(array: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Return the columns of a structured, (n,) or (n, d) `array` by name."""
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    values = array.reshape(len(array), -1).T
    names = "xyz" if len(values) <= 3 else [f"x{number}" for number in range(1, len(values) + 1)]
    return dict(zip(names, values, strict=False))
