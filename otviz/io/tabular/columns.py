"""The type of a cell, and of a column."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.caching import cached_property
from otviz.io.reading import DecimalMark
from otviz.io.tabular import bins, dates, numbers
from otviz.io.tabular.cells import Texts, match_pattern

Kind = Literal["numbers", "dates", "bins", "text"]

_SAMPLE_SIZE = 500  # Cells that decide a column's kind. The others are checked when it is parsed.


class CellType(IntEnum):
    MISSING = 0
    NUMBER = 1
    DATE = 2
    BIN = 3
    QUANTITY = 4
    """A number with a unit or flag."""
    WORD = 5


_PATTERNS = {
    CellType.NUMBER: re.compile(numbers.NUMBER, re.ASCII),
    CellType.MISSING: re.compile(numbers.MISSING, re.ASCII | re.IGNORECASE),
    CellType.DATE: re.compile(dates.DATE, re.ASCII | re.IGNORECASE),
}
_QUANTITY = re.compile(numbers.QUANTITY, re.ASCII)
_OPEN_INTERVAL = re.compile(r"\(\d+,\d\d?\)")  # With three digits after the comma, it is a negative amount.
_IDENTIFIER = re.compile(r"[A-Za-z]\w*\d|[\da-f]{8}-[\da-f-]{27}", re.ASCII)  # Spares the slower patterns.
# Such as "1h 30m" or "5 ft 3 in". It is data that has no single number, and never a title or a heading.
COMPOUND_QUANTITY = re.compile(
    r"""(?:\d+ ?(?:[a-z]{1,7}\.?,? |[dhm'] ?)){1,3}\d[\d.]* ?(?:[a-z]{1,7}\.?|")""", re.ASCII
)
_MAX_VALUE_LENGTH = 400  # The longest float in positional notation.


def classify_cell(text: str) -> CellType:
    if len(text) > _MAX_VALUE_LENGTH or _IDENTIFIER.fullmatch(text):
        return CellType.WORD
    text = numbers.normalize_text(text)
    if not (_OPEN_INTERVAL.fullmatch(text) and bins.is_unambiguous_label(text)):
        text = numbers.rewrite_notation(text)
    for cell_type, pattern in _PATTERNS.items():
        if pattern.fullmatch(text):
            return cell_type
    if not re.search(r"\d", text):
        return CellType.WORD
    if bins.is_unambiguous_label(text):
        return CellType.BIN
    is_quantity = _QUANTITY.fullmatch(text) or COMPOUND_QUANTITY.fullmatch(text)
    return CellType.QUANTITY if is_quantity else CellType.WORD


def fold_name(name: object) -> str:
    """A name without differences of case, spacing and Unicode composition."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def is_date_name(name: str) -> bool:
    """Only under such a whole name is 45292 a date. A word inside a name, as in "sales per day", is not."""
    return fold_name(name) in ("date", "day")


@dataclass(frozen=True, eq=False)
class Column:
    """`data` is an Arrow array of trimmed text, or of floats. `index` counts the file's columns from 0.

    `header_cells` are all the cells above the column, any of which may be used to name it.
    """

    name: str
    header_cells: tuple[str, ...]
    data: Any
    index: int

    @property
    def is_typed(self) -> bool:
        return bool(pa.types.is_floating(self.data.type))

    @cached_property
    def texts(self) -> Texts:
        return pc.fill_null(pc.cast(self.data, pa.string()), "") if self.is_typed else self.data

    @cached_property
    def _sampled_cells(self) -> Texts:
        """Evenly spaced cells. The head and the tail are whole, since open bins are at the ends."""
        count = len(self.data)
        if count <= _SAMPLE_SIZE:
            return self.texts
        length = _SAMPLE_SIZE // 10
        starts = np.linspace(0, count - length, 10).astype(int)
        cells = pa.chunked_array(
            [chunk for start in starts for chunk in self.data[start : start + length].chunks]
        )
        return pc.fill_null(pc.cast(cells, pa.string()), "")

    @cached_property
    def sample(self) -> list[str]:
        """Cells from the whole length of the column, without the missing ones."""
        is_missing = _PATTERNS[CellType.MISSING].fullmatch
        sample = [text for text in self._sampled_cells.to_pylist() if not is_missing(text)]
        if not sample and len(self.data) > _SAMPLE_SIZE:
            sample = self.texts.filter(~match_pattern(self.texts, numbers.MISSING))[:_SAMPLE_SIZE].to_pylist()
        return [numbers.normalize_text(text) for text in sample]

    @cached_property
    def _is_plain(self) -> bool:
        cells = pa.array(self._sampled_cells.to_pylist(), pa.string())
        casts = (numbers.cast_plain(cells, mark) for mark in get_args(DecimalMark))
        return any(values is not None and not np.isnan(values).all() for values in casts)

    @cached_property
    def _type_counts(self) -> Counter[CellType]:
        counts: Counter[CellType] = Counter()
        for text, count in Counter(self.sample).items():
            counts[classify_cell(text)] += count
        return counts

    @cached_property
    def kind(self) -> Kind:
        if is_date_name(self.name) and self.has_only_serials_and_dates:
            return "dates"
        if self._is_plain:
            return "numbers"
        if self.has_quarters:
            return "dates"
        counts, distinct = self._type_counts, list(dict.fromkeys(self.sample))
        number_count = counts[CellType.NUMBER] + counts[CellType.QUANTITY]
        may_be_intervals = all(text.startswith("(") for text in distinct)
        if number_count and counts[CellType.NUMBER] == len(self.sample) and not may_be_intervals:
            return "numbers"
        with_digits = [text for text in distinct if re.search(r"\d", text)]
        if bins.are_year_ranges(with_digits):
            return "bins"
        is_mostly_values = 2 * counts[CellType.WORD] <= len(self.sample) > 0
        if counts[CellType.DATE] and (
            (is_mostly_values and counts[CellType.DATE] >= max(number_count, counts[CellType.BIN]))
            or self.has_only_serials_and_dates
        ):
            return "dates"
        is_series = 2 * len(with_digits) >= len(distinct) and bins.are_bins(with_digits)
        if is_series or (is_mostly_values and counts[CellType.BIN] > number_count):
            return "bins"
        return "numbers" if is_mostly_values else "text"

    @cached_property
    def has_quarters(self) -> bool:
        """Whether most cells are quarters such as "2023 Q1", which serve as dates and as group labels."""
        return not self._is_plain and 2 * sum(map(dates.is_quarter, self.sample)) > len(self.sample)

    @property
    def has_only_serials_and_dates(self) -> bool:
        pattern = re.compile(f"{dates.SERIAL}|{dates.DATE}", re.IGNORECASE)
        return bool(self.sample) and all(map(pattern.fullmatch, self.sample))

    @property
    def has_affixes(self) -> bool:
        """Whether the cells are mostly numbers with a unit or a flag."""
        if self.kind != "numbers" or self._is_plain:
            return False
        return self._type_counts[CellType.QUANTITY] > self._type_counts[CellType.NUMBER]

    @cached_property
    def is_categorical(self) -> bool:
        """Whether the cells name things: text, codes such as 4B, or a few repeated doses such as 5 mg."""
        if not self.has_affixes:
            return self.kind == "text" or self.has_quarters
        affixes = numbers.parse_numbers(pa.array(self.sample), self.decimal_mark or ".").affixes
        distinct = set() if affixes is None else set(affixes.to_pylist()) - {""}
        if distinct and all(map(numbers.is_footnote_mark, distinct)):
            return False
        return numbers.find_unit(distinct) is None or 2 * len(set(self.sample)) <= len(self.sample)

    @cached_property
    def decimal_mark(self) -> DecimalMark | None:
        """The decimal mark that the sample proves."""
        return numbers.infer_mark(self.sample) if self.kind == "numbers" else None
