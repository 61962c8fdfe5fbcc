"""Load a path or a binary stream, and tell images from tables by their content."""

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO, Any, Unpack

from numpy.typing import NDArray

from otviz.core.distributions import Distribution
from otviz.core.errors import InputError
from otviz.io import arrays, formats, limits
from otviz.io.comparison import align_options
from otviz.io.grid_file import is_grid_file
from otviz.io.images import ImageFile
from otviz.io.reading import Options, Reading, Skipped, prefix_errors
from otviz.io.tables import TableFile

Source = str | os.PathLike[str] | IO[bytes]

_IMAGE_FORMAT_EXTENSIONS = (
    "png",
    "jpg",
    "jpeg",
    "jfif",
    "webp",
    "gif",
    "bmp",
    "tif",
    "tiff",
    "heic",
    "heif",
    "avif",
    "svg",
)
IMAGE_EXTENSIONS = (*_IMAGE_FORMAT_EXTENSIONS, "npy", "npz")
TABLE_EXTENSIONS = ("csv", "tsv", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "parquet", "npy", "npz")


def read(source: Source, **options: Unpack[Options]) -> Distribution:
    """Read an image as a grid, or a table as a 1D distribution or a point cloud.

    Parameters
    ----------
    source : str, path or binary file
        The format is detected from the content.
    **options
        The keys of `otviz.io.Options`. Images take `size` (the maximum of the longer side; 128),
        `mass_from`, `background`, `threshold`, `crop`, `negative`, `page` and `pixel_size`. Tables take
        `columns`, `weights`, `where`, `sheet`, `layout`, `missing`, `encoding` and the other keys.

    Returns
    -------
    Line, Cloud or Grid
        With `points` of shape (n,), (n, d) or (height * width, 2).

    Raises
    ------
    otviz.io.AmbiguityError
        If the file has several ordinary readings. Its `option` names the keyword that selects one.
    InputError
        If the file or an option is invalid.

    Warns
    -----
    UserWarning
        For data that was skipped unexpectedly. `otviz.io.load` reports everything that was skipped.
    """
    return _read_and_warn(load(source), options)


def read_all(sources: Iterable[Source], **options: Unpack[Options]) -> list[Distribution]:
    """Read the inputs of one comparison, interpreting ambiguous images consistently.

    Parameters
    ----------
    sources : iterable of str, path or binary file
    **options
        As for `read`; they apply to every source.

    Returns
    -------
    list of Distribution
        In the order of `sources`.
    """
    if isinstance(sources, str | os.PathLike) or hasattr(sources, "read"):
        raise InputError("sources is one file; expected a list of files. For one file, use read.")
    files = [load(source) for source in sources]
    distributions = []
    for file, aligned in zip(files, align_options([(file, options) for file in files]), strict=True):
        distributions.append(_read_and_warn(file, aligned))  # A comprehension adds a frame in Python 3.11.
    return distributions


def load(source: Source) -> ImageFile | TableFile:
    """Decode a file once, for any number of calls to its `read(**options)` method.

    Parameters
    ----------
    source : str, path or binary file

    Returns
    -------
    ImageFile or TableFile
        Its `read` takes the options of `otviz.read`, and returns the distribution with a summary and
        the parts of the file that were skipped.
    """
    is_path = isinstance(source, str | os.PathLike)
    name = PurePath(str(source if is_path else getattr(source, "name", "file"))).name
    with prefix_errors(name):
        data = _read_path(Path(source)) if isinstance(source, str | os.PathLike) else _read_stream(source)
        limits.check_file_size(len(data))
        formats.check_supported(name, data)
        if arrays.list_members(data) or name.lower().endswith(".npz"):
            return _load_archive(name, data)
        return ImageFile(name, data) if _is_image_file(name, data) else TableFile(name, data)


def load_pasted_text(text: str) -> TableFile:
    """Load `text` as a table: a list of numbers, or cells copied from a spreadsheet."""
    if not text.strip():
        raise InputError("There are no numbers yet. Paste a list, or cells from a spreadsheet.")
    if text.lstrip().startswith(("[", "(")):
        text = re.sub(r"[\[\]()]", "", re.sub(r"[\])]\s*,?\s*[\[(]", "\n", " ".join(text.split())))
    data = text.encode("utf-8-sig", errors="replace")
    limits.check_file_size(len(data))
    return TableFile("pasted numbers", data)


def _read_path(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            if size := os.fstat(file.fileno()).st_size:  # A pipe has no size until it is read.
                limits.check_file_size(size)
            return _read_stream(file)
    except OSError as error:
        raise InputError(f"Cannot open {str(path)!r}: {error.strerror}. Check the path.") from error


def _read_stream(file: IO[bytes]) -> bytes:
    if file.seekable():
        file.seek(0)
    data = file.read(limits.MAX_FILE_MB * 2**20 + 1)
    return data.encode() if isinstance(data, str) else data


def _read_and_warn(file: ImageFile | TableFile, options: Options) -> Distribution:
    reading = file.read(**options)
    for note in reading.notes:
        warnings.warn(f"{file.name}: {note}", stacklevel=3)
    return reading.distribution


class _ArchiveTableFile(TableFile):
    """An .npz file with no image. 1D arrays of one length are columns, and any others are sheets."""

    def __init__(
        self, name: str, data: bytes, members: dict[str, NDArray[Any]], skipped: tuple[Skipped, ...]
    ) -> None:
        shapes = {array.shape if not array.dtype.names else () for array in members.values()}
        is_table = len(shapes) == 1 and len(shapes.pop()) == 1
        sheets = (
            {"": members} if is_table else {key: arrays.get_columns(array) for key, array in members.items()}
        )
        super().__init__(name, data, sheets)
        self._skipped = skipped

    def read(self, **options: Unpack[Options]) -> Reading:
        reading = super().read(**options)
        return replace(reading, skipped=(*reading.skipped, *self._skipped))


def _load_archive(name: str, data: bytes) -> ImageFile | TableFile:
    if not is_grid_file(data):
        members, skipped = arrays.parse_archive(data)
        if not any(map(arrays.is_image_array, members.values())):
            return _ArchiveTableFile(name, data, members, skipped)
    return ImageFile(name, data)


def _is_image_file(name: str, data: bytes) -> bool:
    if arrays.is_array(data):
        return arrays.is_image_array(arrays.parse_array(data))
    suffix = PurePath(name).suffix.lower().lstrip(".")
    return suffix in _IMAGE_FORMAT_EXTENSIONS or formats.detect_image_format(data) is not None
