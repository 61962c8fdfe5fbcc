"""Image files to working copies. Each decoder's library is imported when a file first needs it."""

import logging
import struct
import zlib
from collections.abc import Iterable, Iterator

from PIL import Image

from otviz.core.errors import InputError
from otviz.io import formats, limits
from otviz.io.decoders import bitmap, svg, tiff
from otviz.io.pixels import Pixels, Region

_DECODER_ERRORS = (
    OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, ArithmeticError,
    struct.error, zlib.error,
)  # fmt: skip

# With no handler, their log messages on interlacing and private tags would be printed to standard error.
for _library in ("imagecodecs", "PIL", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def decode_image(data: bytes, region: Region) -> Pixels:
    (pixels,) = decode_pages(data, [region])
    return pixels


def decode_pages(data: bytes, regions: Iterable[Region]) -> Iterator[Pixels]:
    """Yield each region's working copy. The file is parsed once, so ascending pages take linear time."""
    format_name = formats.detect_image_format(data)
    if format_name is None:
        raise InputError(
            f"This is not a picture, whatever its name says. Use {formats.IMAGE_FORMAT_NAMES}, "
            "or give the file its true extension."
        )
    try:
        if format_name == "TIFF":
            yield from tiff.decode_tiff(data, regions)
        elif format_name == "SVG":
            yield from (svg.decode_svg(data, region) for region in regions)
        else:
            yield from bitmap.decode_bitmap(data, format_name, regions)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise limits.create_pixel_limit_error() from error
    except _DECODER_ERRORS as error:
        raise InputError("The picture is damaged or cut short. Save or copy it again.") from error
