"""Size limits of files. Each is checked before the work that it bounds."""

from otviz.core.errors import InputError

MAX_FILE_MB = 400  # 50 megapixels in four channels of 16 bits, uncompressed.
MAX_MEGAPIXELS = 120
MAX_ROW_COUNT = 5_000_000
MAX_COLUMN_COUNT = 5_000
MAX_CELL_COUNT = 50_000_000
MAX_UNPACKED_WORKBOOK_MB = 600
MAX_DECODED_MB = 1_000  # One TIFF page, or the arrays of an .npz file: 120 megapixels of float64.
MAX_GRID_SIDE = 8_192
MAX_SVG_MB = 30
MAX_SVG_SECONDS = 20  # A few hundred bytes of filters or nested patterns can take hours to render.
MAX_SVG_DEPTH = 200  # Elements are serialized and rendered recursively.
MAX_GROUP_COUNT = 1_000


def check_file_size(size: int) -> None:
    if size == 0:
        raise InputError("The file is empty. Save or export it again.")
    if size > MAX_FILE_MB * 2**20:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_MB} MB. Save a smaller copy.")


def check_image_size(width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 10**6:
        raise create_pixel_limit_error()


def check_grid_size(width: int, height: int) -> None:
    if max(width, height) > MAX_GRID_SIDE:
        raise InputError(f"The grid is {width:,}×{height:,} pixels; the limit is {MAX_GRID_SIDE:,} a side.")


def check_decoded_size(byte_count: int) -> None:
    if byte_count > MAX_DECODED_MB * 2**20:
        raise InputError(f"The file unpacks to more than {MAX_DECODED_MB:,} MB. Save a part of it.")


def check_svg_size(byte_count: int) -> None:
    if byte_count > MAX_SVG_MB * 2**20:
        raise InputError(f"The SVG is larger than the limit of {MAX_SVG_MB} MB. Export it as PNG.")


def create_pixel_limit_error() -> InputError:
    return InputError(f"The picture has more than {MAX_MEGAPIXELS} megapixels. Save a smaller copy.")


def check_table_size(row_count: int, column_count: int) -> None:
    for count, limit, noun in (
        (row_count, MAX_ROW_COUNT, "rows"),
        (column_count, MAX_COLUMN_COUNT, "columns"),
        (row_count * column_count, MAX_CELL_COUNT, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has {count:,} {noun}; the limit is {limit:,}. Save a part of it.")
