"""Cells far from the table of an .xlsx sheet.

Calamine allocates the whole rectangle around a sheet's cells, so one note in row 1,048,576 costs gigabytes.
"""

import io
import re
import xml.etree.ElementTree as ET
import zipfile

import numpy as np

from otviz.core.errors import InputError
from otviz.io.reading import Skipped
from otviz.io.tabular.cells import Indices

_MAX_EMPTY_CELLS = 1_000_000  # About 32 MB in calamine.
_MAX_ROW_GAP, _MAX_COLUMN_GAP = 1000, 100  # Cells beyond a wider gap belong to no table.
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*? r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_CELL_END = re.compile(rb"</(?:\w+:)?c>")


def remove_stray_cells(data: bytes, sheet: str) -> tuple[bytes, tuple[Skipped, ...]]:
    """The workbook without the stray cells of `sheet`, and their count. Most workbooks return unchanged."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (path := _find_sheet_path(archive, sheet)) is None:
            return data, ()
        with archive.open(path) as stream:
            dimension = _DIMENSION.search(stream.read(4096))
        max_area = _MAX_EMPTY_CELLS + archive.getinfo(path).file_size
        if dimension and _parse_column(dimension[1]) * int(dimension[2]) <= max_area:
            return data, ()
        xml = archive.read(path)
        cells = np.fromiter(
            ((int(cell[2]), _parse_column(cell[1]), cell.start()) for cell in _FILLED_CELL.finditer(xml)),
            dtype=np.dtype((np.intp, 3)),
        )
        rows, columns, offsets = cells.T
        if _measure_area(rows, columns) <= max_area:
            return data, ()
        is_stray = (rows > _find_end(rows, _MAX_ROW_GAP)) | (columns > _find_end(columns, _MAX_COLUMN_GAP))
        if 2 * is_stray.sum() > len(cells) or _measure_area(rows[~is_stray], columns[~is_stray]) > max_area:
            raise InputError(
                f"The cells of sheet {sheet!r} are scattered over {rows.max():,} rows and "
                f"{columns.max():,} columns. Copy the table to a new sheet."
            )
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as copy:
            for name in set(archive.namelist()):
                copy.writestr(
                    name, _cut_cells(xml, offsets[is_stray]) if name == path else archive.read(name)
                )
    first = _FILLED_CELL.match(xml, offsets[is_stray][0])
    assert first
    reason = f"far from the table, as {(first[1] + first[2]).decode()} is"
    return output.getvalue(), (Skipped("cell", int(is_stray.sum()), reason),)


def _find_sheet_path(archive: zipfile.ZipFile, sheet: str) -> str | None:
    try:
        workbook = ET.fromstring(archive.read("xl/workbook.xml"))
        relationships = ET.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except KeyError:  # An OpenDocument file.
        return None
    targets = {relationship.get("Id"): relationship.get("Target", "") for relationship in relationships}
    for element in workbook.iterfind(".//{*}sheet"):
        if element.get("name") == sheet:
            target = next(
                (targets.get(value, "") for key, value in element.items() if key.endswith("}id")), ""
            )
            path = target[1:] if target.startswith("/") else f"xl/{target}"
            return path if path in archive.namelist() else None
    return None


def _parse_column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _measure_area(rows: Indices, columns: Indices) -> int:
    return int(rows.max(initial=0)) * int(columns.max(initial=0))


def _find_end(indices: Indices, max_gap: int) -> int:
    """The last index before the first gap that is wider than `max_gap`."""
    distinct = np.unique(indices)
    return int(distinct[np.append(np.diff(distinct) > max_gap, True).argmax()])


def _cut_cells(xml: bytes, offsets: Indices) -> bytes:
    parts, position = [], 0
    for offset in offsets.tolist():
        if offset >= position:
            parts.append(xml[position:offset])
            end = _CELL_END.search(xml, offset)
            position = end.end() if end else len(xml)
    return b"".join([*parts, xml[position:]])
