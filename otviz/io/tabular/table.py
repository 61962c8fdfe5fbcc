"""A table with named columns, whose cells are parsed when they are asked for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.errors import InputError
from otviz.io.limits import MAX_GROUP_COUNT
from otviz.io.reading import AmbiguityError, DecimalMark, Skipped, format_names
from otviz.io.tabular import numbers, totals
from otviz.io.tabular.cells import Indices, Mask
from otviz.io.tabular.columns import Column, fold_name

_MAX_CATEGORY_COUNT = 30  # A numeric column with more distinct values is not offered for grouping.
_MAX_COMPARED_COLUMNS = 50  # Columns that vote on the decimal mark and on totals.


def _split_words(name: object) -> list[str]:
    """So that "Mass (g)" answers to "mass_g"."""
    return re.split(r"[\s_()\[\]]+", fold_name(name).strip(")]# "))


@dataclass(frozen=True, eq=False)
class Table:
    """`row_numbers` are those of the file. `skipped` counts what lies outside the table's rows."""

    columns: tuple[Column, ...]
    row_numbers: Indices
    has_header: bool
    separator: str = ""
    sheet: str | None = None
    skipped: tuple[Skipped, ...] = ()
    remarks: tuple[str, ...] = ()
    encoding: str = "utf-8"
    empty_row_numbers: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """The rows of empty cells in and around the body, which a grid takes as rows of zeros."""
    file_column_count: int = 0
    may_have_decimal_commas: bool = False
    _parsed: dict[tuple[Column, DecimalMark | None], numbers.ParsedNumbers] = field(
        default_factory=dict, repr=False
    )

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def numeric_names(self) -> tuple[str, ...]:
        """The columns that can be positions: numbers, dates and bin labels."""
        return tuple(column.name for column in self.columns if column.kind != "text")

    @cached_property
    def groupable_names(self) -> tuple[str, ...]:
        """The columns of text, then those that repeat a few values."""
        labels = [c.name for c in self.columns if c.is_categorical and c.sample]
        limit = min(_MAX_CATEGORY_COUNT, self.rows // 2)
        return (
            *labels,
            *(c.name for c in self.columns if not c.is_categorical and len(set(c.sample)) <= limit),
        )

    def groups(self, name: str, where: Mapping[str, object] | None = None) -> tuple[str, ...]:
        """The exact texts in a column, in order of appearance, without the empty one and a grand total."""
        column = self.column(name)
        texts = column.texts.filter(self.match_rows(where or {}) & ~self.total_rows.is_grand_total)
        labels = texts.unique()[: MAX_GROUP_COUNT + 2].to_pylist()
        excluded = ("", "NA") if "NA" in labels and self._is_na_missing(column) else ("",)
        return tuple(label for label in labels if label not in excluded)[:MAX_GROUP_COUNT]

    def _is_na_missing(self, column: Column) -> bool:
        """NA is a label, such as North America, unless its rows have NA for numbers too."""
        if any(re.fullmatch("[A-Z]{2}", label) for label in column.sample):  # Country codes.
            return False
        is_na = pc.equal(column.texts, "NA")
        numeric = (other.texts.filter(is_na) for other in self.columns if other.kind != "text")
        return any(pc.index(texts, "NA").as_py() >= 0 for texts in numeric)

    def match_rows(self, where: Mapping[str, object]) -> Mask:
        selected = np.ones(self.rows, dtype=bool)
        for name, value in where.items():
            selected &= self._find_rows(self.column(name), value)
        return selected

    def _find_rows(self, column: Column, value: object) -> Mask:
        """Exact text. A value that no cell has may differ in spelling from one label."""
        is_text = isinstance(value, str)
        if is_text and (is_equal := np.asarray(pc.equal(column.texts, value), dtype=bool)).any():
            return is_equal
        labels = column.texts.unique().to_pylist()
        if (number := _parse_float(value)) is not None:
            found = [label for label in labels if _parse_float(label) == number]
        else:
            found = [label for label in labels if fold_name(label) == fold_name(value)]
            found = found or [label for label in labels if value in self._list_misdecodings(label)]
            if len(found) > 1:
                raise InputError(
                    f"{value!r} in column {column.name!r} could be any of {format_names(found)}."
                )
        if not found:
            raise InputError(
                f"No row has {value!r} in column {column.name!r}. "
                f"Choose from {format_names(self.groups(column.name))}."
            )
        return np.asarray(pc.is_in(column.texts, pa.array(found)), dtype=bool)

    def _list_misdecodings(self, text: str) -> list[str]:
        """`text` as version 0.1 showed it, which took every code page for a Western one.

        Stored options hold such names.
        """
        data = text.encode(self.encoding, errors="replace")
        return [data.decode(encoding, errors="replace") for encoding in ("cp1252", "latin-1")]

    def column(self, name: str | int) -> Column:
        """Find a column by its name, however spelled, or by its number, counted from 1."""
        folded, words = fold_name(name), _split_words(name)
        predicates: tuple[Callable[[int, Column], bool], ...] = (
            lambda _, column: column.name == name,
            lambda _, column: folded in map(fold_name, (column.name, *column.header_cells)),
            lambda _, column: _split_words(column.name) == words,
            lambda number, _: str(number) == folded,
            lambda _, column: folded in map(fold_name, self._list_misdecodings(column.name)),
        )
        for predicate in predicates:
            found = [column for number, column in enumerate(self.columns, 1) if predicate(number, column)]
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(
                    f"{name!r} could be any of {format_names(c.name for c in found)}. Choose one."
                )
        on_sheet = f" on sheet {self.sheet!r}" if self.sheet else ""
        raise InputError(f"There is no column {name!r}{on_sheet}. Choose from {format_names(self.names)}.")

    def parse_numbers(self, column: Column, mark: DecimalMark | None) -> numbers.ParsedNumbers:
        if (column, mark) not in self._parsed:
            self._parsed[column, mark] = self._parse_numbers(column, mark)
        return self._parsed[column, mark]

    def estimate_numbers(self, column: Column, mark: DecimalMark | None = None) -> Floats:
        """The values for recognizing structure. Where the decimal mark is ambiguous, 1,234 is an integer."""
        try:
            return self.parse_numbers(column, mark).values
        except AmbiguityError:
            return self.parse_numbers(column, "." if "," in "".join(column.sample) else ",").values

    def _parse_numbers(self, column: Column, mark: DecimalMark | None) -> numbers.ParsedNumbers:
        if column.is_typed:
            return numbers.ParsedNumbers(numbers.replace_infinite(np.asarray(column.data)))
        mark = mark or column.decimal_mark
        is_certain = mark or (self.separator != ";" and self.decimal_mark != ",")
        if is_certain and (values := numbers.cast_plain(column.texts, mark or ".")) is not None:
            return numbers.ParsedNumbers(values)
        texts = numbers.rewrite_notations(numbers.normalize_texts(column.texts))
        mark = mark or numbers.choose_mark(texts, column.name, self.decimal_mark, self.separator)
        parsed = numbers.parse_numbers(texts, mark)
        if self.separator or parsed.affixes is None:
            return parsed
        # A workbook's own numbers have a point, whatever its cells of text have.
        other = numbers.parse_numbers(texts, "," if mark == "." else ".")
        return numbers.ParsedNumbers(
            np.where(np.isnan(parsed.values), other.values, parsed.values), parsed.affixes
        )

    @cached_property
    def decimal_mark(self) -> DecimalMark | None:
        """The decimal mark of a text file, if its columns agree on one."""
        columns = self.columns[:_MAX_COMPARED_COLUMNS] if self.separator else ()
        marks = {column.decimal_mark for column in columns} - {None}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def total_rows(self) -> totals.TotalRows:
        columns = self.columns[:_MAX_COMPARED_COLUMNS]
        return totals.find_total_rows(columns, self.estimate_numbers, self.row_numbers)


def _parse_float(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if np.isfinite(number) else None
