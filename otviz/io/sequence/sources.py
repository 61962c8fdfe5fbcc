"""Lists the inputs that paths, binary files or arrays hold."""

import glob
import io
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io.files import IMAGE_EXTENSIONS, TABLE_EXTENSIONS, Source, load
from otviz.io.reading import Options
from otviz.io.sequence.inputs import SequenceInput, check_input_count, split_file
from otviz.io.sequence.order import get_natural_key, is_unsorted_series

SequenceSource = Source | NDArray[Any] | Iterable[Source | NDArray[Any]]


def list_inputs(
    sources: SequenceSource, options: Options, group: str | None = None, sort: bool | None = None
) -> list[SequenceInput]:
    """The parameters are those of `read_sequence`."""
    items = _list_items(sources)
    names = [str(item if _is_path(item) else getattr(item, "name", "")) for item in items]
    if sort or (sort is None and is_unsorted_series(names)):
        items = [item for _, item in sorted(zip(names, items, strict=True), key=_get_name_key)]
    if len(items) == 1:
        file = load(_wrap_array(items[0], "stack"))

        def get_file() -> Any:
            return file

        inputs = [SequenceInput(file.name, get_file, part) for part in split_file(file, options, group)]
        check_input_count(len(inputs))
        return inputs
    if group is not None:
        raise InputError(f"`group` is {group!r}, which splits one table, but there are {len(items)} files.")
    check_input_count(len(items))
    files = [_wrap_array(item, f"array {index + 1}") for index, item in enumerate(items)]
    return [
        SequenceInput(
            PurePath(str(file if _is_path(file) else getattr(file, "name", f"file {index + 1}"))).name,
            partial(load, file),
            options,
        )
        for index, file in enumerate(files)
    ]


def expand_path(path: str | os.PathLike[str]) -> list[Path]:
    """The files in a directory or matching a wildcard, in natural order; otherwise `path` itself."""
    expanded = Path(path).expanduser()
    if expanded.is_dir():
        files = [file for file in expanded.iterdir() if file.is_file() and not file.name.startswith(".")]
        # Notes and tables often lie beside the pictures.
        matches = _filter_extensions(files, IMAGE_EXTENSIONS) or _filter_extensions(files, TABLE_EXTENSIONS)
        if not matches:
            raise InputError(f"The directory {str(path)!r} holds no pictures or tables.")
    else:
        matches = [] if expanded.exists() else list(map(Path, glob.glob(str(expanded))))  # noqa: PTH207
    return sorted(matches, key=lambda file: get_natural_key(str(file))) or [Path(path)]


def _filter_extensions(files: list[Path], extensions: tuple[str, ...]) -> list[Path]:
    return [file for file in files if file.suffix.lower().lstrip(".") in extensions]


def _list_items(sources: Any) -> list[Any]:
    if _is_path(sources):
        return expand_path(sources)
    if hasattr(sources, "read"):
        return [sources]
    if isinstance(sources, np.ndarray):
        if sources.ndim not in (3, 4):
            raise InputError(f"The stack has shape {sources.shape}; expected (n, h, w) or (n, h, w, 3).")
        return list(sources)
    if not isinstance(sources, Iterable) or isinstance(sources, bytes):
        raise InputError(f"`paths_or_stack` is a {type(sources).__name__}; expected files or an array.")
    return list(sources)


def _wrap_array(item: Any, name: str) -> Any:
    """An array as an .npy file, so that it is read exactly as that file is."""
    if _is_path(item) or hasattr(item, "read"):
        return item
    array = np.asarray(item)
    if array.dtype.kind not in "biuf" or array.ndim < 2:
        raise InputError(f"{name} is not a path, a binary file or a numeric array of 2 or more dimensions.")
    file = io.BytesIO()
    np.save(file, np.atleast_3d(array))  # With two axes it could be a table of points.
    file.name = f"{name}.npy"
    return file


def _is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def _get_name_key(named_item: tuple[str, Any]) -> tuple[list[str | int], str]:
    return get_natural_key(named_item[0])
