"""The selected rows of a table as numbers, with a count of everything that is skipped."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.arrays import Floats
from otviz.core.errors import InputError
from otviz.io.reading import AmbiguityError, DecimalMark, Options, Skipped, format_count, format_names
from otviz.io.tabular import bins, dates, missing, numbers
from otviz.io.tabular.cells import Indices, Mask, Texts, contains_bytes, is_filled, match_pattern, take_rows
from otviz.io.tabular.columns import Column, Kind
from otviz.io.tabular.table import Table
from otviz.io.tabular.totals import Verdict

Role = Literal["coordinate", "weight", "cell"]


def list_names(names: Sequence[str | int] | str | int | None) -> list[str | int]:
    """The value of an option that takes one column or several."""
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


class Selection:
    """`rows` indexes the table's rows that are still selected. Only `drop_rows` shortens it, and counts."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        if not isinstance(options.get("where") or {}, Mapping):
            raise InputError(
                f"where is {options['where']!r}; expected a dict such as {{'species': 'Gentoo'}}."
            )
        self.where = {table.column(name).name: value for name, value in (options.get("where") or {}).items()}
        self.rows: Indices = np.arange(table.rows)
        self.units: dict[Column, str | None] = {}
        self.remarks = dict.fromkeys(table.remarks)
        self._skipped: Counter[tuple[Literal["row", "cell", "column"], str, bool]] = Counter()
        self._codes = missing.list_codes(options)
        self._suspect_codes: dict[Column, list[float]] = {}
        if self.where:
            self.drop_rows(~table.match_rows(self.where), "another group", is_expected=True)
        self._drop_totals()

    def count_skipped(
        self, kind: Literal["row", "cell", "column"], count: int, reason: str, *, is_expected: bool = False
    ) -> None:
        self._skipped[kind, reason, is_expected] += count

    def list_skipped(self) -> tuple[Skipped, ...]:
        selected = (
            Skipped(kind, count, reason, flag) for (kind, reason, flag), count in self._skipped.items()
        )
        return tuple(entry for entry in (*self.table.skipped, *selected) if entry.count)

    def drop_rows(self, is_dropped: Mask, reason: str, *, is_expected: bool = False) -> None:
        if is_dropped.any():
            self.count_skipped("row", int(is_dropped.sum()), reason, is_expected=is_expected)
            self.rows = self.rows[~is_dropped]

    def should_skip_total(self, verdict: Verdict, description: str, *, is_note: bool = False) -> bool:
        """Follow the option `totals`, and ask for it unless the verdict is certain."""
        choice = self.options.get("totals")
        if choice is None and Verdict.DATA < verdict < Verdict.TOTAL:
            answers = [
                ("It is data", "keep"),
                (f"It is a {'note' if is_note else 'total'}: leave it out", "skip"),
            ]
            raise AmbiguityError(
                f"{description} could be {'a note under the table' if is_note else 'a total of the others'}.",
                "Set the option totals to 'skip' or 'keep'.",
                "totals",
                dict(answers[::-1] if verdict == Verdict.LIKELY_TOTAL else answers),
            )
        return verdict != Verdict.DATA and choice != "keep"

    def _drop_totals(self) -> None:
        if self.options.get("totals") == "keep" or not self.table.total_rows.verdicts.any():
            return
        totals = self.table.total_rows
        verdicts = totals.verdicts[self.rows]
        if verdicts.all():  # `where` asks for the totals.
            return
        verdict = Verdict(verdicts[verdicts > 0].min(initial=Verdict.TOTAL))
        row = self.rows[np.argmax(verdicts == verdict)]
        cells = ", ".join(column.texts[row].as_py()[:20] for column in self.table.columns[:3])
        description = f"Row {self.table.row_numbers[row]} ({cells})"
        if self.should_skip_total(verdict, description, is_note=bool(totals.is_note[row])):
            self.drop_rows(totals.is_note[self.rows], "a note under the table")
            self.drop_rows(totals.is_subtotal[self.rows], "a subtotal")
            self.drop_rows(totals.is_interior[self.rows], "a total inside the table")
            is_total = totals.verdicts[self.rows] > 0
            self.drop_rows(is_total & (2 * self.rows < self.table.rows - 1), "a total above the table")
            self.drop_rows(totals.verdicts[self.rows] > 0, "a total under the table")

    def drop_aggregate_bins(self, column: Column) -> None:
        """A count for "0-14" repeats those for "0-4", "5-9" and "10-14"."""
        is_aggregate = self._locate_bins(column).is_aggregate
        if is_aggregate.any():
            label = column.texts[self.rows[is_aggregate.argmax()]].as_py()
            if self.should_skip_total(Verdict.LIKELY_TOTAL, f"The bin {label!r} overlaps other bins, and"):
                self.drop_rows(is_aggregate, "a bin that spans other bins")

    def get_kind(self, column: Column) -> Kind:
        is_serial = self.options.get("dates") == "serial" and column.has_only_serials_and_dates
        return "dates" if is_serial else column.kind

    def parse_column(self, column: Column, role: Role) -> Floats:
        """A value for each selected row, NaN if missing. A cell with digits but no number is an error."""
        kind = self.get_kind(column) if role == "coordinate" else column.kind
        if kind == "text" and (column.sample or role != "cell"):
            raise InputError(
                f"Column {column.name!r} holds no numbers. "
                f"Choose from {format_names(self.table.numeric_names)}."
            )
        if kind == "bins":
            values = self._locate_bins(column).centers
        elif kind == "dates":
            texts = numbers.normalize_texts(column.texts)
            days = dates.parse_dates(
                texts, column.name, self.options.get("dates"), self.options.get("first_year")
            )
            values = days[self.rows]
        else:
            values = self._parse_numbers(column)
        is_failed = np.isnan(values)
        if self._codes:
            is_code = np.isin(values, missing.parse_codes(self._codes))
            is_code |= np.asarray(pc.is_in(self._take_texts(column), pa.array(self._codes)), dtype=bool)
            values, is_failed = np.where(is_code, np.nan, values), is_failed & ~is_code
        if is_failed.any():
            failed = self.rows[is_failed]
            texts = column.texts.take(failed)
            malformed = failed[match_pattern(texts, r"(?s).*\pN.*") & ~match_pattern(texts, numbers.MISSING)]
            if len(malformed):
                raise self._build_cell_error(
                    column, malformed[0], f"cannot be read like the {kind} around it"
                )
        if kind == "numbers" and role != "cell" and (self._codes or self.options.get("missing") is None):
            self._suspect_codes[column] = missing.find_suspect_codes(values, are_weights=role == "weight")
        return values

    def _take_texts(self, column: Column) -> Texts:
        return take_rows(column.texts, self.rows)

    def _build_cell_error(self, column: Column, row: int, problem: str) -> InputError:
        return InputError(
            f"Row {self.table.row_numbers[row]} of column {column.name!r} holds "
            f"{column.texts[row].as_py()[:60]!r}, which {problem}. Correct or empty the cell."
        )

    def _parse_numbers(self, column: Column) -> Floats:
        parsed = self.table.parse_numbers(column, self.options.get("decimal"))
        values = take_rows(parsed.values, self.rows)
        if parsed.affixes is not None:
            has_number = ~np.isnan(values) & ~np.isin(values, missing.parse_codes(self._codes))
            self._check_affixes(column, self.rows[has_number], parsed)
        if not column.is_typed and contains_bytes(column.texts, b"("):
            is_enclosed = match_pattern(self._take_texts(column), r"\D*\(.*\)") & (values < 0)
            if count := int(is_enclosed.sum()):
                remark = f"In {column.name!r}, parentheses around {format_count(count, 'number')} mean minus."
                self.remarks[remark] = None
        return np.asarray(values)

    def _check_affixes(self, column: Column, rows: Indices, parsed: numbers.ParsedNumbers) -> None:
        """Note the unit or the flags beside the numbers, and refuse numbers on different scales."""
        assert parsed.affixes is not None
        affixes = parsed.affixes.take(rows)
        distinct = affixes.unique().to_pylist()
        if not any(distinct):
            return
        if conflict := numbers.find_conflicting_affix(distinct):
            row = rows[pc.index(affixes, conflict).as_py()]
            raise self._build_cell_error(column, row, "has another unit than the numbers around it")
        has_affix = is_filled(affixes)
        is_percent = np.asarray(pc.starts_with(affixes, "%"), dtype=bool)
        if is_percent.any():
            is_unscaled = ~is_percent & (np.abs(parsed.values[rows]) > 1)
            if is_unscaled.any():
                raise self._build_cell_error(column, rows[is_unscaled.argmax()], "lacks the % of the others")
            return
        unit = self.units[column] = numbers.find_unit(distinct)
        if unit is None or len(distinct) > 1:
            remark = f"In {column.name!r}, {format_names(filter(None, distinct), 5)} beside"
            self.remarks[
                f"{remark} {format_count(int(has_affix.sum()), 'number')} did not change the values."
            ] = None

    def choose_bin_mark(self, labels: Sequence[str], name: str) -> DecimalMark:
        mark = self.options.get("decimal") or bins.infer_mark(labels) or self.table.decimal_mark
        if mark is None and self.table.separator == ";":
            raise numbers.build_mark_question(name, next(text for text in labels if set(text) & set(".,")))
        return mark or "."

    def _locate_bins(self, column: Column) -> bins.Bins:
        """Groups may have different bins, so the other rows only locate what the selected ones cannot."""
        texts, all_labels = self._take_texts(column), column.texts.unique()
        labels = texts.unique()
        mark = self.choose_bin_mark(all_labels.to_pylist(), column.name)
        located = bins.locate_bins(labels.to_pylist(), mark)
        centers = located.centers
        if np.isnan(centers).any() and len(labels) < len(all_labels):
            others = bins.locate_bins(all_labels.to_pylist(), mark).centers
            centers = np.where(
                np.isnan(centers), others[np.asarray(pc.index_in(labels, all_labels))], centers
            )
        indices = np.asarray(pc.index_in(texts, labels))
        return bins.Bins(centers[indices], located.is_aggregate[indices])

    def parse_complete_rows(self, coordinates: list[Column], weights: Column | None) -> list[Floats]:
        """Drop the rows that lack a value in one of the columns, and return each column's values."""
        columns = [*coordinates, *([weights] if weights else [])]
        values = [self.parse_column(c, "weight" if c is weights else "coordinate") for c in columns]
        self._check_codes()
        for index, column in enumerate(columns):
            if (is_missing := np.isnan(values[index])).any():
                self.drop_rows(is_missing, f"no number in {column.name!r}")
                values = [array[~is_missing] for array in values]
        if len(self.rows) == 0:
            raise InputError(
                f"No row has numbers in {format_names(column.name for column in columns)}. "
                "Choose other rows or columns."
            )
        return values

    def _check_codes(self) -> None:
        suspects = {column.name: codes for column, codes in self._suspect_codes.items() if codes}
        if suspects:
            codes = list(dict.fromkeys(code for codes in suspects.values() for code in codes))
            question = missing.build_question(next(iter(suspects)), codes)
            if not self._codes:
                raise question
            self.remarks[f"{question.description} It was kept."] = None

    def parse_matrix(self, columns: list[Column]) -> Floats:
        """All the selected rows. A cell without a number holds no mass."""
        if not columns or len(self.rows) == 0:
            raise InputError("There are no numbers to read. Choose other rows or columns.")
        matrix = np.column_stack([self.parse_column(column, "cell") for column in columns])
        for column, is_missing in zip(columns, np.isnan(matrix).T, strict=True):
            if is_missing.any():
                count = int((is_missing & is_filled(self._take_texts(column))).sum())
                self.count_skipped("cell", count, "no number, so no mass")
        return np.nan_to_num(matrix)
