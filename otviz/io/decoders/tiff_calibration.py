"""The physical pixel size that OME, ImageJ or an instrument's resolution tags record in a TIFF."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError, fromstring

from otviz.io.pixels import Calibration

if TYPE_CHECKING:
    from tifffile import TiffFile

_CENTIMETER = 3  # A value of the tag ResolutionUnit.
_MICROMETERS_PER_CENTIMETER = 10_000
_MAX_MICROSCOPE_PIXEL_MICROMETERS = 5  # A scanner's pixels are larger, at up to 4,800 dpi.
_MICROMETER_NAME = re.compile(r"(?i)(u|µ|\\u00b5|\\u03bc)m|microns?")
_PHYSICAL_UNITS = ("pm", "Å", "nm", "µm", "mm", "cm", "m", "km")
_SIGNIFICANT_DIGITS = 6  # Resolutions are rounded fractions.


def read_calibration(file: TiffFile) -> Calibration | None:
    """Return None if `file` records no size, or pixels that are not square."""
    try:
        width, height, unit = _read_ome_size(file) if file.is_ome else _read_tagged_size(file)
    except (ArithmeticError, LookupError, ParseError, TypeError, ValueError):
        return None  # The pixels are readable without it.
    unit = "µm" if _MICROMETER_NAME.fullmatch(unit) else unit
    if (
        unit not in _PHYSICAL_UNITS
        or not 0 < width < math.inf
        or not math.isclose(width, height, rel_tol=1e-3)
    ):
        return None
    return Calibration(float(f"{width:.{_SIGNIFICANT_DIGITS}g}"), unit)


def _read_ome_size(file: TiffFile) -> tuple[float, float, str]:
    images = (element.attrib for element in fromstring(file.ome_metadata or "").iterfind(".//{*}Pixels"))
    sizes = {
        (float(image["PhysicalSizeX"]), float(image["PhysicalSizeY"]), image.get("PhysicalSizeXUnit", "µm"))
        for image in images
    }
    (size,) = sizes  # Images of different sizes have no common one.
    return size


def _read_tagged_size(file: TiffFile) -> tuple[float, float, str]:
    page = file.pages.first
    width, height = (1 / resolution for resolution in page.resolution)
    if file.is_imagej:
        return width, height, str((file.imagej_metadata or {}).get("unit", ""))
    width, height = width * _MICROMETERS_PER_CENTIMETER, height * _MICROMETERS_PER_CENTIMETER
    is_microscopic = page.resolutionunit == _CENTIMETER and width < _MAX_MICROSCOPE_PIXEL_MICROMETERS
    return width, height, "µm" if is_microscopic else ""
