"""A sheet as columns of trimmed text, before anything is known about its meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from otviz.io import limits
from otviz.io.reading import Skipped

Texts = Any  # An Arrow array of strings.
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

PADDING = " \t\r\n\0\x1a\u00a0\u202f\u200b\u200e\u200f\ufeff\u3000"
_CELLS_PER_BATCH = 50_000


@dataclass(frozen=True)
class Cells:
    """`separator` is empty for a workbook. `skipped` counts what was removed before splitting."""

    columns: list[Texts]
    separator: str
    skipped: tuple[Skipped, ...] = ()
    empty_lines: frozenset[int] = frozenset()
    """The indices of the lines that have no cells at all, as opposed to empty cells."""
    encoding: str = "utf-8"
    may_have_decimal_commas: bool = False
    """Whether every line, such as 1,5, was split into two integers but could be one number."""


def trim_texts(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, PADDING)


def match_pattern(texts: Texts, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$", ignore_case=True), dtype=bool)


def is_filled(texts: Texts) -> Mask:
    return np.asarray(pc.binary_length(texts)) > 0


def take_rows(array: Any, rows: Indices) -> Any:
    """The entries at the increasing indices `rows`. Contiguous rows are not copied."""
    if len(rows) == 0:
        return array[:0]
    is_contiguous = rows[-1] - rows[0] + 1 == len(rows)
    return array[rows[0] : rows[-1] + 1] if is_contiguous else array.take(rows)


def contains_bytes(texts: Texts, needle: bytes) -> bool:
    """A fast test that is never falsely negative: it searches whole buffers, ignoring slices."""
    chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
    return any((data := chunk.buffers()[2]) is not None and needle in data.to_pybytes() for chunk in chunks)


def replace_byte(texts: Texts, old: bytes, new: bytes) -> Texts:
    """Replace one ASCII character with another, several times as fast as Arrow. `texts` has no nulls."""
    chunks = []
    for chunk in texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]:
        _, offsets, data = chunk.buffers()
        replaced = pa.py_buffer(data.to_pybytes().translate(bytes.maketrans(old, new)))
        chunks.append(pa.StringArray.from_buffers(len(chunk), offsets, replaced, offset=chunk.offset))
    return pa.chunked_array(chunks, pa.string())


def transpose_rows(rows: Iterable[Sequence[str]], width: int) -> list[Texts]:
    """Pad ragged rows, a batch at a time, so that only a few cells are ever Python objects."""
    rows = iter(rows)
    chunks: list[list[Texts]] = []
    height = 0
    while batch := list(islice(rows, max(100, _CELLS_PER_BATCH // width))):
        widest = max(len(chunks), *map(len, batch))
        limits.check_table_size(height + len(batch), widest)
        chunks += [[pa.repeat("", height)] for _ in range(widest - len(chunks))]
        blank = ("",) * len(batch)
        for chunk, texts in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            chunk.append(trim_texts(pa.array(texts or blank, pa.string())))
        height += len(batch)
    return [pa.chunked_array(chunk) for chunk in chunks]
