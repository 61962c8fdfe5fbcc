"""Tables as distributions. Arrow is imported only once a table is opened, so images do not wait for it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io.arrays import get_columns, is_array, parse_array
from otviz.io.reading import (
    AmbiguityError,
    DecimalMark,
    Options,
    Reading,
    Skipped,
    check_options,
    format_names,
    prefix_errors,
)

if TYPE_CHECKING:
    from otviz.io.tabular.layouts import TableReading
    from otviz.io.tabular.table import Table

_PARSING_OPTIONS = ("sheet", "header", "header_row", "decimal", "separator", "encoding")
_MAX_INSPECTED_BYTES = 2**20  # In a larger workbook, other sheets are reported without being opened.


class TableFile:
    """A text table, a workbook, a Parquet file or arrays. Each sheet is parsed when it is first needed.

    `arrays` maps sheet names to named columns that were decoded from `data`.
    """

    def __init__(
        self, name: str, data: bytes, arrays: Mapping[str, Mapping[str, NDArray[Any]]] | None = None
    ) -> None:
        from otviz.io.tabular import workbooks

        self.name = name
        self.data = data
        self._arrays = arrays or ({"": get_columns(parse_array(data))} if is_array(data) else {})
        self.sheets: tuple[str, ...] = tuple(self._arrays) if len(self._arrays) > 1 else ()
        if not self._arrays and workbooks.is_workbook(data):
            self.sheets = workbooks.list_sheet_names(data)
        self._tables: dict[str, Table] = {}

    def table(
        self, sheet: str | None = None, header: bool | None = None, decimal: DecimalMark | None = None
    ) -> Table:
        """The table on a sheet; by default on the first that holds numbers."""
        return self.select_table({"sheet": sheet, "header": header, "decimal": decimal})

    def select_table(self, options: Options) -> Table:
        """The table that `read` takes. Column names in `options` settle what only one answer allows."""
        with prefix_errors(self.name):
            if self.sheets:
                options = options | {"sheet": self._choose_sheet(options)}
            return self._parse_or_resolve(options)

    def read(self, **options: Unpack[Options]) -> Reading:
        return self._read_table(options).reading

    def extract_selection(
        self, options: Options, *, point_mask: NDArray[np.bool_] | None = None
    ) -> tuple[bytes, Options]:
        """A CSV file of only the values that `options` select, and the options that read it to the same bits.

        `point_mask`, along the distribution's points, narrows the selection. Raises what `read` raises.
        """
        from otviz.io.tabular.extraction import write_selection

        return write_selection(self._read_table(options), options, point_mask)

    def _read_table(self, options: Options) -> TableReading:
        from otviz.io.tabular.layouts import read_table

        with prefix_errors(self.name):
            check_options(options)
            table = self.select_table(options)
            result = read_table(table, options)
        others = [name for name in self.sheets if name != table.sheet] if table.sheet else []
        if others := [name for name in others if self._may_hold_data(name)]:
            entry = Skipped("sheet", len(others), format_names(others, 5), options.get("sheet") is not None)
            return replace(result, reading=replace(result.reading, skipped=(*result.reading.skipped, entry)))
        return result

    def _may_hold_data(self, sheet: str) -> bool:
        from otviz.io.tabular.structure import EmptyTableError

        try:
            if len(self.data) <= _MAX_INSPECTED_BYTES:
                self._parse_table({"sheet": sheet})
        except InputError as error:
            return not isinstance(error, EmptyTableError)
        return True

    def _parse_table(self, options: Options) -> Table:
        from otviz.io.tabular import structure, text, typed, workbooks

        key = repr([options.get(name) for name in _PARSING_OPTIONS])
        if (table := self._tables.get(key)) is not None:
            return table
        sheet = options.get("sheet") if self.sheets else None
        shown_sheet = sheet if len(self.sheets) > 1 else None
        if self._arrays:
            table = typed.build_array_table(self._arrays[sheet or next(iter(self._arrays))], shown_sheet)
        elif typed.is_parquet(self.data):
            table = typed.read_parquet(self.data)
        else:
            cells = (
                text.read_cells(self.data, options)
                if sheet is None
                else workbooks.read_cells(self.data, sheet)
            )
            table = structure.find_table(cells, options, shown_sheet)
        if len(self._tables) > len(self.sheets) + 2:  # Previews try many options, and tables are large.
            self._tables = {}
        self._tables[key] = table
        return table

    def _parse_or_resolve(self, options: Options) -> Table:
        from otviz.io.tabular.selection import list_names

        try:
            return self._parse_table(options)
        except AmbiguityError as question:
            if len(question.answers) == 1:
                raise
            if question.option == "header" and len(list_names(options.get("columns"))) == 2:
                return self._parse_table(options | {"header": False})
            tables = []
            for answer in question.answers.values():
                with suppress(InputError):
                    tables.append(self._parse_table(cast("Options", {**options, question.option: answer})))
            if len(found := [table for table in tables if _has_named_columns(table, options)]) == 1:
                return found[0]
            raise

    def _choose_sheet(self, options: Options) -> str:
        """The sheet that is named, or the first that has the named columns, or the first with numbers."""
        if (name := options.get("sheet")) is not None or len(self.sheets) == 1:
            return self.sheets[0] if name is None else self._find_sheet(name)
        tables: dict[str, Table | None] = {}
        for sheet in self.sheets:
            try:
                table = self._parse_or_resolve(options | {"sheet": sheet})
            except AmbiguityError:
                tables[sheet] = None
                continue
            except InputError:
                continue
            if _has_named_columns(table, options):
                return sheet
            if table.numeric_names and table.rows > 1:
                tables[sheet] = table
                if (
                    len(tables) == 1
                    and not self._could_be_front_matter(table)
                    and not _list_named_columns(options)
                ):
                    return sheet
        names = list(tables) or [sheet for sheet in self.sheets if self._is_readable(sheet)] or self.sheets
        first = tables.get(names[0])
        if len(names) > 1 and first and self._could_be_front_matter(first):
            advice = f"Set the option sheet to one of {format_names(names)}."
            answers = {f"Sheet {name!r}": name for name in (*names[1:], names[0])}
            raise AmbiguityError(
                f"The data could be on any of {len(names)} sheets.", advice, "sheet", answers
            )
        return names[0]

    def _is_readable(self, sheet: str) -> bool:
        try:
            return bool(self._parse_table({"sheet": sheet}).numeric_names)
        except InputError:
            return False

    def _find_sheet(self, name: object) -> str:
        from otviz.io.tabular.columns import fold_name

        for sheet in sorted(self.sheets, key=lambda sheet: sheet != name):
            if fold_name(sheet) == fold_name(name):
                return sheet
        raise InputError(f"There is no sheet {name!r}. Choose from {format_names(self.sheets)}.")

    def _could_be_front_matter(self, table: Table) -> bool:
        """Whether a sheet is a numbered list, names the other sheets, or has details without a header."""
        texts = [text for column in table.columns if column.kind == "text" for text in column.sample]
        if self._arrays or not texts:
            return bool(self._arrays)  # The arrays of an archive are in no order.
        others = set(self.sheets) - {table.sheet}
        numeric = [table.column(name) for name in table.numeric_names]
        is_numbered = all(_is_row_counter(c.sample) for c in numeric[:1]) and all(
            _could_be_page_numbers(c.sample) for c in numeric[1:]
        )
        return is_numbered or not table.has_header or 2 * len(others & set(texts)) >= len(others)


def _is_row_counter(texts: list[str]) -> bool:
    return texts == [str(number) for number in range(1, len(texts) + 1)]


def _could_be_page_numbers(texts: list[str]) -> bool:
    """Whether `texts` are ascending integers that start below 10."""
    pages = [int(text) for text in texts if text.isdecimal() and len(text) < 4]
    return 0 < len(pages) == len(texts) and pages[0] < 10 and pages == sorted(pages)


def _list_named_columns(options: Options) -> list[str]:
    """The columns that `options` give by name. A number could count the columns of any table."""
    from otviz.io.tabular.selection import list_names

    names = [*list_names(options.get("columns")), options.get("weights")]
    return [
        name for name in names if isinstance(name, str) and name and not (name.isdigit() and len(name) < 3)
    ]


def _has_named_columns(table: Table, options: Options) -> bool:
    try:
        return bool([table.column(name) for name in _list_named_columns(options)])
    except InputError:
        return False
