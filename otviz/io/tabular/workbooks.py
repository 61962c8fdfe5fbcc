"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.tabular.cells import Cells, transpose_rows
from otviz.io.tabular.stray_cells import remove_stray_cells

_ZIP_SIGNATURE, _XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def list_sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets of cells, visible ones first."""
    with _open_workbook(data) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not sheets:
        raise InputError("The workbook has no sheet of cells. Save the data as CSV.")
    return tuple(sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible))


def read_cells(data: bytes, name: str) -> Cells:
    with _translate_parser_errors():
        data, skipped = remove_stray_cells(data, name) if data.startswith(_ZIP_SIGNATURE) else (data, ())
    with _open_workbook(data) as workbook:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return Cells([], "")
        limits.check_table_size(sheet.height, sheet.width)
        margin = [""] * sheet.start[1]
        rows = ([*margin, *map(_format_cell, row)] for row in sheet.iter_rows(preserve_errors=True))
        return Cells(transpose_rows(rows, sheet.width), "", skipped)


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        text = str(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being read as 1234 beside text with decimal commas.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return cell.value if isinstance(cell, CellError) else str(cell)


@contextmanager
def _open_workbook(data: bytes) -> Iterator[CalamineWorkbook]:
    with _translate_parser_errors():
        if data.startswith(_ZIP_SIGNATURE):
            _check_unpacked_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook


@contextmanager
def _translate_parser_errors() -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, OSError) as error:
        raise InputError(
            "The workbook cannot be opened: it is cut short, has a password, has a stray cell very far from "
            "the table, or is another kind of file. Save the table again as .xlsx or CSV."
        ) from error


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > limits.MAX_UNPACKED_WORKBOOK_MB * 2**20:
        raise InputError(
            f"The workbook unpacks to more than {limits.MAX_UNPACKED_WORKBOOK_MB} MB. Save the sheet as CSV."
        )
