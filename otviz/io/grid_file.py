"""A grid as a small .npz file, which is read back with no question and no heuristic.

The file has these arrays and no metadata. It is a released format: add to it, but change nothing.

`otviz_grid`
    uint8, UTF-8 JSON: `version` (1), `origin` [x, y], `total_mass`, `scale` (null, or `file_shape`
    [height, width], `reduction` and `pixel_size`) and `picture` (null, or `background` RGB and `mass_from`).
`masses`
    uint8 of shape (height, width, 8): each mass as a little-endian float64. In Fortran order, bytes of equal
    significance are adjacent, which compresses better for photographs.
`colors`
    uint8, a PNG or JPEG file of the same height and width. Only with a `picture`.

A PNG of the colors may hold such a file in its first chunk after the header, and is then read as that grid.
"""

import io
import json
import zlib
from dataclasses import asdict, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from otviz.core.arrays import Floats, coerce_number
from otviz.core.distributions import Grid, GridColors, from_grid
from otviz.core.errors import InputError
from otviz.core.grid_scale import GridScale, create_scale
from otviz.io import arrays, limits
from otviz.io.decoders import decode_image
from otviz.io.pixels import Region
from otviz.io.reading import MassFrom

_HEADER_NAME = "otviz_grid"
_VERSION = 1
_MAX_EXACT_BYTES = 32_768  # Masses that compress to this are kept exactly. Drawings do.
_MANTISSA_BITS = 30  # Otherwise each is rounded by at most 5e-10 of itself, which halves a photograph.
_MAX_PNG_BYTES = 16_384  # Colors that need more are a photograph's, where JPEG's errors do not show.
_JPEG_QUALITY = 92
_PNG_CHUNK_TYPE = b"otVZ"  # By its letter case it is private, and a program that edits the image drops it.
_PNG_CHUNK_OFFSET = 33


def is_grid_file(data: bytes) -> bool:
    return _HEADER_NAME in arrays.list_members(_extract_archive(data))


def encode_grid_png(grid: Grid) -> bytes:
    """Return the `picture` of `grid` as a PNG file that also holds its masses."""
    assert grid.picture is not None
    chunks, file = PngImagePlugin.PngInfo(), io.BytesIO()
    chunks.add(_PNG_CHUNK_TYPE, encode_grid(grid))
    Image.fromarray(_quantize_colors(grid.picture.colors)).save(file, "PNG", pnginfo=chunks)
    return file.getvalue()


def encode_grid(grid: Grid) -> bytes:
    """Return `grid` as a file. Equal grids give equal bytes."""
    picture = grid.picture
    header = {
        "version": _VERSION,
        "origin": grid.origin,
        "total_mass": grid.total_mass,
        "scale": grid.scale and asdict(grid.scale),
        "picture": picture and {"background": picture.background, "mass_from": picture.mass_from},
    }
    members: dict[str, Any] = {
        _HEADER_NAME: np.frombuffer(json.dumps(header, default=np.generic.item).encode(), np.uint8),
        "masses": _encode_masses(grid.grid),
    }
    if picture:
        members["colors"] = np.frombuffer(_encode_colors(picture.colors), np.uint8)
    file = io.BytesIO()
    np.savez_compressed(file, **members)
    return file.getvalue()


def decode_grid(data: bytes) -> Grid:
    members = {
        name: arrays.view_array(member)
        for name, member in arrays.unpack_members(_extract_archive(data)).items()
    }
    try:
        header = json.loads(members[_HEADER_NAME].tobytes())
        if header["version"] != _VERSION:
            raise InputError("A newer otviz wrote this grid. Upgrade otviz to open it.")
        height, width, _ = members["masses"].shape
        limits.check_grid_size(width, height)
        masses = np.ascontiguousarray(members["masses"]).view("<f8").reshape(height, width)
        picture = header["picture"] and _decode_colors(header["picture"], members["colors"], (height, width))
        origin = tuple(int(coerce_number(value, "origin", -1e9, 1e9, "")) for value in header["origin"])
        grid = from_grid(masses, origin=(origin[0], origin[1]), picture=picture or None)
        grid = grid.replace_scale(_decode_scale(header["scale"]) if header["scale"] else None)
        return replace(grid, total_mass=header["total_mass"])
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError("The saved grid is damaged. Save it again.") from error


def _extract_archive(data: bytes) -> bytes:
    """The content of the chunk that `encode_grid_png` writes, or `data` if there is none."""
    start = _PNG_CHUNK_OFFSET + 8
    if not (data.startswith(b"\x89PNG") and data[start - 4 : start] == _PNG_CHUNK_TYPE):
        return data
    return data[start : start + int.from_bytes(data[_PNG_CHUNK_OFFSET : start - 4], "big")]


def _quantize_colors(colors: Floats) -> NDArray[np.uint8]:
    levels: NDArray[np.uint8] = np.rint(colors.clip(0, 1) * 255).astype(np.uint8)
    return levels


def _encode_masses(masses: Floats) -> NDArray[np.uint8]:
    bits = np.ascontiguousarray(masses, dtype="<f8").view("<u8")
    encoded, size = _choose_byte_order(bits)
    if size <= _MAX_EXACT_BYTES:
        return encoded
    dropped_bit_count = 52 - _MANTISSA_BITS
    return _choose_byte_order(
        (bits + 2 ** (dropped_bit_count - 1)) >> dropped_bit_count << dropped_bit_count
    )[0]


def _choose_byte_order(bits: NDArray[Any]) -> tuple[NDArray[np.uint8], int]:
    """Return the bytes in the memory order that compresses better, and their compressed size."""
    by_pixel = bits.astype("<u8").view(np.uint8).reshape(*bits.shape, 8)
    layouts = (by_pixel, np.asfortranarray(by_pixel))
    return min(
        ((layout, len(zlib.compress(layout.tobytes("A")))) for layout in layouts), key=lambda pair: pair[1]
    )


def _encode_colors(colors: Floats) -> bytes:
    levels = _quantize_colors(colors)
    image = Image.fromarray(levels[..., 0] if (levels == levels[..., :1]).all() else levels)
    lossless, lossy = io.BytesIO(), io.BytesIO()
    image.save(lossless, "PNG", optimize=True)
    if lossless.tell() <= _MAX_PNG_BYTES:
        return lossless.getvalue()
    image.save(lossy, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4", optimize=True)
    return min(lossless.getvalue(), lossy.getvalue(), key=len)


def _decode_colors(fields: dict[str, Any], file: NDArray[Any], shape: tuple[int, int]) -> GridColors:
    colors = decode_image(file.tobytes(), Region(max_side=max(shape))).colors
    red, green, blue = (coerce_number(value, "background", 0, 1, "") for value in fields["background"])
    if fields["mass_from"] not in get_args(MassFrom):
        raise ValueError(f"mass_from is {fields['mass_from']!r}.")
    return GridColors(np.broadcast_to(colors, (*shape, 3)), (red, green, blue), fields["mass_from"])


def _decode_scale(fields: dict[str, Any]) -> GridScale | None:
    scale = create_scale((1, 1), fields["file_shape"], fields["pixel_size"])
    return scale and replace(scale, reduction=coerce_number(fields["reduction"], "reduction", 1e-9, 1e9, ""))
