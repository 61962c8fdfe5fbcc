"""TIFF at any depth. tifffile gives gray and RGB values as stored, and Pillow converts other color spaces."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.decoders import bitmap, color
from otviz.io.decoders.tiff_calibration import read_calibration
from otviz.io.pixels import Pixels, Region, SourceKind, check_page, reduce_array
from otviz.io.reading import format_count

if TYPE_CHECKING:
    from tifffile import TiffFile, TiffPage

# Values of TIFF tags.
_MIN_IS_WHITE, _MIN_IS_BLACK, _RGB, _PALETTE = range(4)
_ASSOCIATED_ALPHA, _UNASSOCIATED_ALPHA = 1, 2
_JPEG_COMPRESSIONS = (6, 7)
_INCH = 2
_SEPARATE_PLANES = 2

_SCIENTIFIC_FORMATS = (
    "shaped", "imagej", "ome", "lsm", "stk", "metaseries", "micromanager", "scanimage", "fluoview", "andor",
    "fei", "sem", "tvips", "sis", "geotiff", "gdal",
)  # fmt: skip

_SCAN_DPI = (100, 4800)  # Screen defaults are 72 and 96, and a microscope's scale is far finer.
_MAX_LOOKUP_STEP = 1 / 16  # Mean change between adjacent colors, of full scale. A palette's is larger.


def decode_tiff(data: bytes, regions: Iterable[Region]) -> Iterator[Pixels]:
    """Each channel and slice of a gray image is a page. Thumbnails and transparency masks are not."""
    import tifffile

    with tifffile.TiffFile(io.BytesIO(data)) as file:
        if (file.is_imagej or file.is_shaped) and len(file.pages) == 1 and file.series[0].is_truncated:
            pages = _decode_contiguous_stack(file, regions)
        else:
            pages = _decode_directories(data, file, regions)
        calibration = read_calibration(file)
        yield from (replace(pixels, calibration=calibration) for pixels in pages)


def _decode_directories(data: bytes, file: TiffFile, regions: Iterable[Region]) -> Iterator[Pixels]:
    pages = [page.aspage() for page in file.pages]
    pages = [page for page in pages if not (page.is_reduced or page.is_mask)] or pages[:1]
    ends = np.cumsum([_count_planes(page) for page in pages])
    page_count = int(ends[-1])
    for region in regions:
        check_page(region.page_index, page_count)
        index = int(np.searchsorted(ends, region.page_index, side="right"))
        plane_index = region.page_index - int(ends[index]) + _count_planes(pages[index])
        yield replace(_decode_plane(data, pages[index], plane_index, region), page_count=page_count)


def _decode_plane(data: bytes, page: TiffPage, plane_index: int, region: Region) -> Pixels:
    import tifffile

    limits.check_image_size(page.imagewidth, page.imagelength * _count_planes(page))
    limits.check_decoded_size(page.nbytes)
    if _has_plain_values(page) and page.compression in tifffile.TIFF.DECOMPRESSORS:
        pixels = _reduce_values(page, _read_plane(page, plane_index), region)
    else:
        with bitmap.open_bitmap(data, "TIFF") as image:
            image.seek(page.index)
            pixels = bitmap.reduce_image(image, region)
    if pixels.source_kind != "measurement":
        pixels = color.convert_to_srgb(pixels, page.iccprofile)
    return replace(pixels, is_lossy=page.compression in _JPEG_COMPRESSIONS)


def _decode_contiguous_stack(file: TiffFile, regions: Iterable[Region]) -> Iterator[Pixels]:
    """Decode a stack that has one directory for all its pages, as ImageJ may write."""
    page, series = file.pages.first, file.series[0]
    limits.check_decoded_size(series.nbytes)
    stack = series.asarray().reshape(-1, *page.shape)
    for region in regions:
        check_page(region.page_index, len(stack))
        pixels = _reduce_values(page, np.atleast_3d(stack[region.page_index]), region)
        yield replace(pixels, page_count=len(stack))


def _has_plain_values(page: TiffPage) -> bool:
    """Pillow takes 1 bit, whose fax compressions it knows, and palettes that color 8 bits or fewer."""
    if page.photometric == _PALETTE:
        return page.bitspersample > 8 or _has_lookup_table(page)
    is_plain = page.photometric in (_MIN_IS_WHITE, _MIN_IS_BLACK, _RGB)
    return is_plain and page.bitspersample != 1 and not isinstance(page.bitspersample, tuple)


def _has_lookup_table(page: TiffPage) -> bool:
    """Return whether the palette only colors measured values for display, as ImageJ's Green or Fire does."""
    colors = page.colormap
    if colors is None or page.bitspersample != 8 or not _is_scientific(page.parent):
        return False
    return bool(np.abs(np.diff(colors.astype(float))).mean() <= _MAX_LOOKUP_STEP * colors.max())


def _is_scientific(file: TiffFile) -> bool:
    """Return whether the tags are those of an array library, an instrument or a map."""
    return any(getattr(file, f"is_{name}") for name in _SCIENTIFIC_FORMATS)


def _is_scanned(page: TiffPage) -> bool:
    """Return whether the tags are those of a scanner or of a graphics program."""
    has_print_resolution = page.resolutionunit == _INCH and _SCAN_DPI[0] <= page.resolution[0] <= _SCAN_DPI[1]
    is_document = page.photometric == _MIN_IS_WHITE or page.compression in _JPEG_COMPRESSIONS
    return has_print_resolution or is_document or bool(page.iccprofile)


def _classify_source(page: TiffPage, pixels: Pixels) -> SourceKind:
    """Gray values are masses at any depth, unless the file may be a scan, which has 8 bits."""
    is_8_bit = page.dtype == np.uint8
    if pixels.colors.shape[2] > 1:
        return "array" if is_8_bit else pixels.source_kind
    if not is_8_bit or _is_scientific(page.parent):
        return "measurement"
    return "array" if _is_scanned(page) else "undeclared"


def _count_channels(page: TiffPage) -> int:
    """Return the number of samples of a pixel that make one image, alpha included."""
    # tifffile tags an array of three or four frames as planar RGB. Color for display has 8 bits.
    if page.parent.is_shaped and page.planarconfig == _SEPARATE_PLANES and page.dtype != np.uint8:
        return 1
    has_alpha = page.extrasamples[:1] in ((_ASSOCIATED_ALPHA,), (_UNASSOCIATED_ALPHA,))
    if page.photometric == _RGB:
        return 3 + has_alpha
    return 2 if has_alpha and page.samplesperpixel == 2 else 1


def _count_planes(page: TiffPage) -> int:
    has_gray_samples = _has_plain_values(page) and _count_channels(page) == 1
    return math.prod([page.imagedepth, page.samplesperpixel if has_gray_samples else 1])


def _read_plane(page: TiffPage, plane_index: int) -> NDArray[Any]:
    stored = page.asarray(squeeze=False, maxworkers=1)  # (separate samples, depth, h, w, interleaved samples)
    if stored.dtype.kind not in "biuf":
        raise InputError(f"The image holds {stored.dtype}, not real numbers. Convert it before saving.")
    sample_index, depth_index = divmod(plane_index, page.imagedepth)
    samples = (
        stored[0, depth_index] if len(stored) == 1 else np.moveaxis(stored[:, depth_index, ..., 0], 0, 2)
    )
    plane = samples[..., sample_index : sample_index + _count_channels(page)]
    return bitmap.apply_orientation(plane, int(page.tags.valueof("Orientation", 1)))


def _reduce_values(page: TiffPage, values: NDArray[Any], region: Region) -> Pixels:
    white = 2**page.bitspersample - 1 if values.dtype == np.uint8 else None
    remarks: tuple[str, ...] = ()
    if "GDAL_NODATA" in page.tags:
        is_missing = np.isnan(values) if np.isnan(page.nodata) else values == page.nodata
        if page.nodata and is_missing.any():
            values = np.where(is_missing, 0, values)
            remarks = (
                f"No mass in {format_count(int(is_missing.any(axis=2).sum()), 'pixel')} tagged as no data.",
            )
    # ImageJ writes this tag for an inverted lookup table, and keeps the values as measured.
    if white and page.photometric == _MIN_IS_WHITE and not page.parent.is_imagej:
        values = np.dstack([white - values[..., :1], values[..., 1:]])
    opaque = 2**page.bitspersample - 1 if values.dtype.kind == "u" else None
    if page.extrasamples[:1] == (_ASSOCIATED_ALPHA,) and values.shape[2] in (2, 4):
        opacity = reduce_array(values[..., -2:], region, opaque=opaque).opacity
        pixels = replace(reduce_array(values[..., :-1], region, white), opacity=opacity)
    else:
        pixels = reduce_array(values, region, white, opaque)
    return replace(pixels, source_kind=_classify_source(page, pixels), remarks=remarks)
