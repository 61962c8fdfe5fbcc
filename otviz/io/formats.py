"""Recognize file formats by their signatures, including unsupported ones."""

import re
from pathlib import PurePath

from otviz.core.errors import InputError

IMAGE_FORMAT_NAMES = "PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF or SVG"

_HEADER_BYTES = 65_536  # An SVG may open with a long comment or many entities.
_IMAGE_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(avi|(mif|msf)1.{4,20}avi[fs])",
    "HEIF": rb"....ftyp(hei|hev|mif|msf)",
    "SVG": rb"(\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(\[.*?\]\s*)?>)*+<(\w+:)?svg[\s>]",
}

_IMAGE_ADVICE = "Export it as PNG or TIFF."
_DATA_ADVICE = "Export the numbers as CSV, Parquet or .npy."
_ARCHIVE_ADVICE = "Unpack it first."
_UNSUPPORTED_SIGNATURES = (
    (rb"%PDF-", "a PDF document", "Export the page as PNG, or the table as CSV."),
    (rb"%!PS|\xc5\xd0\xd3\xc6", "a PostScript file", _IMAGE_ADVICE),
    (rb"8BPS\0", "a Photoshop document", _IMAGE_ADVICE),
    (rb"gimp xcf ", "a GIMP document", _IMAGE_ADVICE),
    (rb"\xff\x0a|\0\0\0\x0cJXL ", "a JPEG XL image", _IMAGE_ADVICE),
    (rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ", "a JPEG 2000 image", _IMAGE_ADVICE),
    (rb"v/1\x01", "an OpenEXR image", _IMAGE_ADVICE),
    (rb"\0\0\x01\0[^\0]\0|icns\0", "an icon file", _IMAGE_ADVICE),
    (rb"P[1-6]\r?\n(#[^\n]*\n)*\d+ \d+\s|P[4-6] \d+ \d+\s", "a Netpbm image", _IMAGE_ADVICE),
    (rb".{128}DICM", "a DICOM image", _IMAGE_ADVICE),
    (rb".{344}n[+i]1\0", "a NIfTI volume", _IMAGE_ADVICE),
    (rb"SIMPLE  = {20}T", "a FITS file", _IMAGE_ADVICE),
    (rb"....ftyp(?!crx)|\x1aE\xdf\xa3|RIFF....AVI ", "a video", "Export a frame as PNG."),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _DATA_ADVICE),
    (rb"\x89HDF\r\n", "an HDF5 or NetCDF-4 file", _DATA_ADVICE),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _DATA_ADVICE),
    (rb"ARROW1\0", "an Arrow or Feather file", _DATA_ADVICE),
    (rb"SQLite format 3\0", "an SQLite database", _DATA_ADVICE),
    (rb"\$FL[23]@", "an SPSS file", _DATA_ADVICE),
    (rb"<stata_dta>", "a Stata file", _DATA_ADVICE),
    (rb"\x80[\x04\x05]\x95|\x80[\x02\x03][c\]}(]", "a Python pickle", _DATA_ADVICE),
    (rb"\x1f\x8b\x08", "a gzip archive", _ARCHIVE_ADVICE),
    (rb"BZh\d1AY&SY", "a bzip2 archive", _ARCHIVE_ADVICE),
    (rb"\xfd7zXZ\0", "an xz archive", _ARCHIVE_ADVICE),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _ARCHIVE_ADVICE),
    (rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", _ARCHIVE_ADVICE),
    (rb"Rar!\x1a\x07", "a RAR archive", _ARCHIVE_ADVICE),
)
# Most of these have a TIFF's signature, and would be read as their preview.
_CAMERA_RAW_SUFFIXES = (".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2")


def detect_image_format(data: bytes) -> str | None:
    header = data[:_HEADER_BYTES]
    return next(
        (name for name, pattern in _IMAGE_SIGNATURES.items() if re.match(pattern, header, re.DOTALL)), None
    )


def check_supported(name: str, data: bytes) -> None:
    """Raise an `InputError` that names the format, if it is a known one that is not read."""
    if PurePath(name).suffix.lower() in _CAMERA_RAW_SUFFIXES:
        raise InputError(f"This is a camera raw file, which otviz does not read. {_IMAGE_ADVICE}")
    if detect_image_format(data) is None:
        for pattern, description, advice in _UNSUPPORTED_SIGNATURES:
            if re.match(pattern, data[:_HEADER_BYTES], re.DOTALL):
                raise InputError(f"This is {description}, which otviz does not read. {advice}")
