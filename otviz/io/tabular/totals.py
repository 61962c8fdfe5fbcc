"""Totals: labeled rows or columns that sum the others. The arithmetic decides, in any language."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product, takewhile

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from otviz.core.arrays import Floats
from otviz.io.tabular.cells import Indices, Mask
from otviz.io.tabular.columns import CellType, Column, classify_cell

# A sum is no coincidence if the odds against one are this high. Below the lower odds, it needs every column.
_CERTAIN_ODDS, _NOTABLE_ODDS = 300, 30
_MAX_SUMMARY_ROWS = 3  # At either end of a table, such as a total, a mean and a count.
_MIN_RELATIVE_NOTE_GAP = 2  # From the number in a footnote to its column, in multiples of the range.
_MAX_GROUP_LENGTH = 1000  # Rows between two subtotals.
_MAX_REPORT_LENGTH = 50_000  # Longer tables are records: only their ends are searched for totals.

# A familiar label is supporting evidence. Alone, it only leads to a question.
_SUM_LABEL = r"(?:grand |sub)?(?:totals?|totale|sum|summe|(?:ins)?gesamt|all ages|合計|итого)(?: \(.*\))?:?"
_MEAN_LABEL = r"(?:average|mean)(?: \(.*\))?:?"


class Verdict(IntEnum):
    DATA = 0
    POSSIBLE_TOTAL = 1
    LIKELY_TOTAL = 2
    """Asked about like a possible one, with "skip" as the first answer."""
    TOTAL = 3


@dataclass(frozen=True)
class TotalRows:
    """A `Verdict` for each row. Subtotals repeat inside the table; a grand total is usually at an end."""

    verdicts: NDArray[np.int8]
    is_subtotal: Mask
    is_interior: Mask
    """Whether a row is a grand total between data rows, as sorting by label leaves it."""
    is_note: Mask
    """Whether a row is a suspected footnote, which is asked about like a total."""

    @property
    def is_grand_total(self) -> Mask:
        return np.asarray((self.verdicts == Verdict.TOTAL) & ~self.is_subtotal)


def is_sum_label(text: str) -> bool:
    return re.fullmatch(_SUM_LABEL, text, re.IGNORECASE) is not None


def find_total_rows(
    columns: Sequence[Column], parse_values: Callable[[Column], Floats], row_numbers: Indices
) -> TotalRows:
    count = len(columns[0].data)
    result = TotalRows(np.zeros(count, dtype=np.int8), *np.zeros((3, count), dtype=bool))
    numeric = [column for column in columns if column.kind == "numbers" and not column.is_categorical]
    if not numeric or count < 2:
        return result

    def get_matrix() -> Floats:
        return np.array([parse_values(column) for column in numeric]).T

    is_long = count > _MAX_REPORT_LENGTH
    if not is_long and len(numeric) < len(columns):
        _mark_subtotals(get_matrix(), columns, result)
        if result.is_subtotal.any():
            return result
    for rows in (range(count - 1, 0, -1), range(count - 1)):
        labeled = _list_labeled_rows(columns, rows, is_exhaustive=not is_long)
        if is_long:
            is_large_enough = _may_contain_total(labeled, map(parse_values, numeric))
            labeled = _list_labeled_rows(columns, rows, is_exhaustive=True) if is_large_enough else []
        if labeled:
            _mark_summary_rows(get_matrix(), labeled, result, is_last=rows.step < 0)
    if not is_long and len(numeric) < len(columns):
        _mark_interior_total(get_matrix(), columns, result)
        _mark_detached_notes(get_matrix(), columns, row_numbers, result)
    return result


def _mark_interior_total(matrix: Floats, columns: Sequence[Column], result: TotalRows) -> None:
    """A total has the largest value of a column. Away from the ends, one column alone never proves it."""
    if result.verdicts.any():
        return
    candidates = set(np.abs(np.nan_to_num(matrix)).argmax(axis=0).tolist()) - {0, len(matrix) - 1}
    for row in sorted(candidates):
        terms = np.delete(matrix, row, axis=0)
        odds = _measure_odds(matrix[row], terms) * (np.count_nonzero(np.nan_to_num(terms), axis=0) > 1)
        if not odds.any() or (label := _get_label(columns, row, is_exhaustive=True)) is None:
            continue
        verdict = classify_total(matrix[row], terms, label.text, is_last=False)
        if not is_sum_label(label.text):
            if _combine_odds(odds) < _NOTABLE_ODDS:
                continue
            verdict = verdict if np.count_nonzero(odds) > 1 else min(verdict, Verdict.POSSIBLE_TOTAL)
        if verdict:
            result.verdicts[row], result.is_interior[row] = verdict, True
            return


def _mark_detached_notes(
    matrix: Floats, columns: Sequence[Column], row_numbers: Indices, result: TotalRows
) -> None:
    """Mark a few labeled rows after the table's only empty row, if a value is far outside its column."""
    if result.verdicts[-1]:
        return
    starts = np.flatnonzero(np.diff(row_numbers) > 1) + 1
    if len(starts) != 1 or not len(matrix) - starts[0] <= min(_MAX_SUMMARY_ROWS, starts[0] // 2):
        return
    start = int(starts[0])
    body = matrix[:start][result.verdicts[:start] == Verdict.DATA]
    low, high = (extreme.reduce(body, initial=np.nan) for extreme in (np.fmin, np.fmax))
    gaps = np.maximum(low - matrix[start:], matrix[start:] - high)
    is_far = gaps > _MIN_RELATIVE_NOTE_GAP * (high - low)
    labels = (_get_label(columns, row, is_exhaustive=True) for row in range(start, len(matrix)))
    if is_far.any() and all(label and label.text and not label.is_outside_series for label in labels):
        result.verdicts[start:], result.is_note[start:] = Verdict.LIKELY_TOTAL, True


@dataclass(frozen=True)
class _RowLabel:
    text: str
    is_outside_series: bool
    """Whether it is a word in a column of bins, dates or numbers, such as years."""


def _may_contain_total(labeled: list[tuple[int, _RowLabel]], columns: Iterable[Floats]) -> bool:
    """A fast necessary test. A total is half of its column's sum, or less beside other summary rows."""
    if any(re.fullmatch(f"{_SUM_LABEL}|{_MEAN_LABEL}", label.text, re.IGNORECASE) for _, label in labeled):
        return True
    rows = [row for row, _ in labeled]
    with np.errstate(over="ignore", invalid="ignore"):
        for values in columns if rows else ():
            total = abs(np.nansum(values) if np.isnan(values).any() else values.sum())
            if total > 0 and ((_MAX_SUMMARY_ROWS + 1) * np.abs(values[rows]) >= total).any():
                return True
    return False


def _mark_summary_rows(
    matrix: Floats, labeled: list[tuple[int, _RowLabel]], result: TotalRows, *, is_last: bool
) -> None:
    """Judge the `labeled` rows, which run inward from one end, against the rows further in."""
    is_term = result.verdicts == Verdict.DATA
    for depth, (row, label) in enumerate(labeled):
        is_term[row] = False
        terms = matrix[is_term]
        verdict = classify_total(matrix[row], terms, label.text, label.is_outside_series, is_last=is_last)
        outer = labeled[:depth]
        are_means = [bool(_measure_odds(matrix[index], terms, is_mean=True).any()) for index, _ in outer]
        if verdict == Verdict.DATA or (verdict == Verdict.POSSIBLE_TOTAL and not all(are_means)):
            continue
        result.verdicts[row] = verdict
        # A row beyond a total, such as a mean or a count, is hardly data.
        for (index, outer_label), is_mean in zip(outer, are_means, strict=True):
            outer_verdict = classify_total(matrix[index], terms, outer_label.text, is_last=is_last)
            result.verdicts[index] = max(outer_verdict, verdict if is_mean else Verdict.POSSIBLE_TOTAL)


def _list_labeled_rows(
    columns: Sequence[Column], rows: range, *, is_exhaustive: bool
) -> list[tuple[int, _RowLabel]]:
    """The first of `rows`, as far as each has a label. Only an exhaustive search compares whole columns."""
    labels = takewhile(bool, (_get_label(columns, row, is_exhaustive) for row in rows[:_MAX_SUMMARY_ROWS]))
    return [(row, label) for row, label in zip(rows, labels, strict=False) if label]


def _get_label(columns: Sequence[Column], row: int, is_exhaustive: bool) -> _RowLabel | None:
    """A cell that no other row has. A label that repeats names a group."""
    labels = []
    for position, column in enumerate(columns):
        if column.is_typed:
            continue
        text = column.data[row].as_py()
        is_word = classify_cell(text) == CellType.WORD and not (
            (column.kind == "bins" or column.has_quarters) and re.search(r"\d", text)
        )
        is_label = column.kind == "text" or (is_word and (position == 0 or column.kind != "numbers"))
        is_label = is_label and column.sample.count(text) <= 1
        if is_label and (not is_exhaustive or pc.sum(pc.equal(column.data, text)).as_py() == 1):
            labels.append(_RowLabel(text, column.kind != "text"))
    return max(labels, key=lambda label: (is_sum_label(label.text), bool(label.text)), default=None)


def classify_total(
    values: Floats, terms: Floats, label: str, is_outside_series: bool = False, *, is_last: bool = True
) -> Verdict:
    """Whether `values`, of shape (k,), summarize `terms`, of shape (n, k)."""
    sum_odds = _measure_odds(values, terms)
    is_named_mean = is_last and re.fullmatch(_MEAN_LABEL, label, re.IGNORECASE)  # First, it may be a grade.
    if is_sum_label(label) or is_named_mean:
        is_confirmed = sum_odds.any() or _measure_odds(values, terms, is_mean=True).any()
        return Verdict.TOTAL if is_confirmed or np.isnan(values).all() else Verdict.LIKELY_TOTAL
    compared_count = int((np.nan_to_num(values) != 0).sum())
    if len(terms) < 2 or compared_count == 0:
        return Verdict.DATA
    if not sum_odds.any():
        mean_odds = _measure_odds(values, terms, is_mean=True)
        is_mean = np.count_nonzero(mean_odds) == compared_count and (is_last or compared_count > 1)
        is_mean = is_mean and _combine_odds(mean_odds) >= (
            _NOTABLE_ODDS if is_outside_series else _CERTAIN_ODDS
        )
        return Verdict.POSSIBLE_TOTAL if is_mean else Verdict.DATA
    odds, match_count = _combine_odds(sum_odds), np.count_nonzero(sum_odds)
    if 2 * match_count >= compared_count and (odds >= _CERTAIN_ODDS or is_outside_series):
        return Verdict.TOTAL
    is_notable = match_count == compared_count or odds >= _NOTABLE_ODDS * compared_count
    return Verdict.POSSIBLE_TOTAL if is_notable else Verdict.DATA


def _combine_odds(odds: Floats) -> float:
    """Equal odds come from equal columns, which are no independent evidence."""
    return float(np.prod(np.unique(odds[odds > 0])[-10:]))


def _measure_odds(values: Floats, terms: Floats, *, is_mean: bool = False) -> Floats:
    """For each column, the odds against a chance match of the value with the sum or mean; 0 for no match."""
    odds = np.zeros(len(values))
    for index, value in enumerate(values):
        column = terms[:, index][~np.isnan(terms[:, index])]
        if len(column) == 0 or not abs(value) > 0:
            continue
        with np.errstate(over="ignore", invalid="ignore"):
            error = abs(value - (column.mean() if is_mean else column.sum()))
        if not error <= 0.05 * abs(value):
            continue
        step = _find_resolution(np.append(column[:100], value))
        # Each term may be rounded by half a step, and such errors add in quadrature.
        tolerance = step * (0.5 if is_mean else np.sqrt(len(column) + 1) / 2)
        scale = min(np.ptp(column) if is_mean else abs(value), 1e12 * step)
        if error <= 1e-12 * abs(value):
            odds[index] = max(1, scale / step)
        elif error <= tolerance and (is_mean or scale >= _NOTABLE_ODDS * tolerance):
            odds[index] = max(1, scale / (2 * tolerance))
    return odds


def _find_resolution(values: Floats) -> float:
    """The largest power of ten that divides all `values`."""
    highest = int(np.floor(np.log10(np.abs(values).max())))
    for exponent in range(highest, max(highest - 12, -300), -1):
        scaled = values / 10.0**exponent
        if np.abs(scaled - np.rint(scaled)).max() < 1e-4:
            return 10.0**exponent
    return 10.0 ** max(highest - 12, -300)


def _mark_subtotals(matrix: Floats, columns: Sequence[Column], result: TotalRows) -> None:
    """Mark the rows that split the whole table into groups, each of which they sum."""
    for min_term_count, step in product((2, 1), (1, -1)):
        values = np.nan_to_num(matrix[::step])
        for column, start in product(values.T[:10], (0, 1)):  # A grand total may precede the groups.
            rows = _split_at_sums(column, start, min_term_count)
            if len(rows) < 2 or rows[-1] < len(column) - 2 + start:
                continue
            grand = [0] if start else list(range(rows[-1] + 1, len(column)))
            if grand and not _measure_odds(values[grand[0]], values[rows]).any():
                continue
            # The subtotal of a single row is a repeated value, which is no evidence.
            firsts = [start, *(row + 1 for row in rows[:-1])]
            groups = [(first, row) for first, row in zip(firsts, rows, strict=True) if row - first > 1]
            if len(groups) < 2:
                continue
            odds = np.array([_measure_odds(values[row], values[first:row]) for first, row in groups])
            is_certain = (odds > 0).mean() >= 0.5 and _combine_odds(odds.ravel()) >= _CERTAIN_ODDS
            if is_certain or odds.all():
                indices = np.arange(len(matrix))[::step][rows]
                is_certain = is_certain or any(
                    all(map(is_sum_label, other.texts.take(indices).to_pylist())) for other in columns
                )
                result.verdicts[::step][rows + grand] = (
                    Verdict.TOTAL if is_certain else Verdict.POSSIBLE_TOTAL
                )
                result.is_subtotal[indices] = True
                return


def _split_at_sums(column: Floats, start: int, min_term_count: int) -> list[int]:
    """From `start` on, each next row that is the sum of the `min_term_count` or more rows since the last."""
    rows: list[int] = []
    while len(window := column[start : start + _MAX_GROUP_LENGTH]) > min_term_count:
        with np.errstate(over="ignore", invalid="ignore"):
            sums, candidates = np.cumsum(window)[min_term_count - 1 : -1], window[min_term_count:]
            # The relative tolerance admits published figures that were rounded one by one.
            is_sum = np.abs(sums - candidates) < 2e-3 * np.abs(candidates)
        if not is_sum.any():
            break
        rows.append(start + min_term_count + int(is_sum.argmax()))
        start = rows[-1] + 1
    return rows
