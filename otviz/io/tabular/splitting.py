"""Split UTF-8 text into cells: with Arrow where it can, and otherwise with the csv module."""

import csv
import io
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.tabular.cells import PADDING, Texts, transpose_rows, trim_texts

_EDGE_BYTES = 4096  # Titles and footnotes are looked for this near the ends.
_BLOCK_BYTES = 2**20


def count_bytes(data: bytes, byte: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    array = np.frombuffer(data, dtype=np.uint8)
    blocks = (array[start : start + _BLOCK_BYTES] for start in range(0, len(array), _BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == ord(byte))) for block in blocks)


def split_cells(data: bytes, separator: str, width: int) -> list[Texts]:
    """Columns of trimmed text. `width` is the usual number of cells in a row."""
    quote_count = count_bytes(data, b'"') if b'"' in data else 0
    # Arrow takes a space before a quotation mark, and each space of a run, literally.
    is_regular = quote_count % 2 == 0 and not (quote_count and f'{separator} "'.encode() in data)
    if separator == " ":
        is_regular = quote_count == 0 and b"\t" not in data and not _has_space_padding(data)
    if is_regular and (columns := _split_equal_rows(data, separator, width, has_quotes=quote_count > 0)):
        return columns
    if quote_count == 0:
        return _split_unquoted(data, separator)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(
        (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
        strict=quote_count % 2 == 1,
    )
    try:
        return transpose_rows(reader, width)
    except csv.Error as error:
        raise InputError(
            f"A quotation mark is not closed by line {reader.line_num}. Close it, or export the file again."
        ) from error


def _has_space_padding(data: bytes) -> bool:
    """Whether a space starts a line or follows another space."""
    array = np.frombuffer(data, dtype=np.uint8)
    blocks = (array[start : start + _BLOCK_BYTES + 1] for start in range(0, len(array), _BLOCK_BYTES))
    space = ord(" ")
    return data.startswith(b" ") or any(
        ((block[1:] == space) & (block[:-1] <= space)).any() for block in blocks
    )


def _split_equal_rows(data: bytes, separator: str, width: int, *, has_quotes: bool) -> list[Texts] | None:
    """The fast path, or None. Titles and footnotes are padded to whole rows, which keeps a file on it."""
    delimiter = separator.encode()

    def pad_lines(lines: bytes) -> bytes:
        if width == 1:
            return lines
        return re.sub(
            rb"[^\r\n]+", lambda line: line[0] + delimiter * (width - 1 - line[0].count(delimiter)), lines
        )

    # Only whole lines outside all quotation marks are padded. The rest is not even copied.
    head = data.rfind(b"\n", 0, len(data[:_EDGE_BYTES].partition(b'"')[0])) + 1
    last_quote = data.rfind(b'"') if has_quotes else 0
    tail = data.find(b"\n", max(head, len(data) - _EDGE_BYTES, last_quote)) + 1 or len(data)
    names = [str(index) for index in range(width)]
    options = (
        pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    parts = (pad_lines(data[:head]), memoryview(data)[head:tail], pad_lines(data[tail:]))
    try:
        table = pa.concat_tables(
            [pyarrow.csv.read_csv(pa.BufferReader(part), *options) for part in parts if len(part)]
        )
    except pa.ArrowInvalid:
        return None
    padding = (character.encode()[:1] for character in set(PADDING) - {separator, "\r", "\n"})
    is_padded = has_quotes or any(byte in data for byte in set(padding))
    return [trim_texts(column) if is_padded else column for column in table.columns]


def _split_unquoted(data: bytes, separator: str) -> list[Texts]:
    """Split rows of any length, and pad the short ones."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = pc.split_pattern(pa.array([data], pa.string()), "\n").flatten()
    rows = (
        pc.ascii_split_whitespace(trim_texts(lines))
        if separator == " "
        else pc.split_pattern(lines, separator)
    )
    offsets = np.asarray(rows.offsets)
    lengths, items = np.diff(offsets), trim_texts(rows.flatten())
    limits.check_table_size(len(lengths), int(lengths.max()))
    indices = (pa.array(offsets[:-1] + index, mask=lengths <= index) for index in range(lengths.max()))
    return [pa.chunked_array([pc.fill_null(items.take(index), "")]) for index in indices]
