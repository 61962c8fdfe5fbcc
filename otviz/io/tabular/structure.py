"""Cut the table out of the cells, name its columns, and count the rows that lie outside it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.errors import InputError
from otviz.io.reading import HEADER_REASON, AmbiguityError, Options, Skipped, format_count
from otviz.io.tabular import edges, numbers
from otviz.io.tabular.cells import Cells, Indices, Mask, Texts, is_filled, match_pattern, take_rows
from otviz.io.tabular.columns import Column
from otviz.io.tabular.edges import RowWindow
from otviz.io.tabular.table import Table

_MAX_BLOCK_COUNT = 50  # Blocks between empty rows that are searched for a header of their own.
_MAX_TITLE_ROWS = 2  # Above the header of such a block.
_COMPARED_ROW_COUNT = 20  # On each side of a possible header.
_MIN_RELATIVE_BLOCK_GAP = 3  # Between the values of two tables, in multiples of the smaller range.
# A familiar word in place of a number is supporting evidence for a data row.
_STATUS = re.compile(r"(?:absent|unknown|refused|pending|sick|error|not?)\b", re.IGNORECASE)


class EmptyTableError(InputError):
    """No cell holds anything."""


def find_table(cells: Cells, options: Options, sheet: str | None) -> Table:
    indices, is_used = [], np.zeros(len(cells.columns[0]) if cells.columns else 0, dtype=bool)
    for index, column in enumerate(cells.columns):
        if (filled := is_filled(column)).any():
            indices.append(index)
            is_used |= filled
    if not indices:
        raise EmptyTableError("The table is empty. Save or export it again.")
    columns, rows = [cells.columns[index] for index in indices], np.flatnonzero(is_used)
    window_length, is_spaced = edges.compute_window_length(len(columns)), cells.separator == " "

    header_row = options.get("header_row")
    offset = 0 if header_row is None else _find_header_index(rows, header_row)
    top = RowWindow(columns, rows[offset : offset + window_length])
    is_blank = header_row is not None and not top.values.any()  # The numbers begin further down.
    is_numeric = np.ones(len(columns), dtype=bool) if is_blank else edges.find_numeric_columns(top)
    if header_row is None:
        first, start = edges.find_header(top, is_numeric, options.get("header"))
    else:
        start = int(header_row > 0)
        first = start if options.get("header") is False else 0
    if is_spaced:
        first = max(first, start - 1)  # A title splits into words too.
        _check_spaced_header(top, first, start)
    header_cells, body = top.texts[first:start], rows[offset + start :]
    skipped = [*cells.skipped, *_count_rows_above(top, is_numeric, first, start, offset)]

    if len(header_cells):
        header_index = first + int(top.widths[first:start].argmax())
        body, others = _separate_blocks(columns, body, top, header_index, is_numeric, header_row is not None)
        skipped += others
    if len(body) == 0:
        raise InputError("The table holds no numbers. Check that the rows of data were saved with it.")
    note_count = edges.count_footer_rows(
        RowWindow(columns, body[-window_length:]), is_numeric, is_split_at_spaces=is_spaced
    )
    body = body[: len(body) - note_count]
    if header_row is None and options.get("header") is None:
        edges.check_rows_above(top, is_numeric, start, len(body))
    skipped.append(Skipped("row", note_count, "a note under the table"))

    names = name_columns(header_cells.tolist(), len(columns))
    named = [
        Column(name, tuple(filter(None, above)), take_rows(column, body), index)
        for name, above, column, index in zip(names, header_cells.T, columns, indices, strict=True)
    ]
    named = [column for column in named if column.header_cells or is_filled(column.texts).any()]
    row_numbers = body + 1
    _check_overflow(named, row_numbers, cells.separator)
    return Table(
        tuple(named),
        row_numbers,
        has_header=len(header_cells) > 0,
        separator=cells.separator,
        sheet=sheet,
        skipped=tuple(skipped),
        remarks=_check_spaced_rows(named, row_numbers) if is_spaced else (),
        encoding=cells.encoding,
        empty_row_numbers=_list_empty_rows(cells, is_used, rows, body) + 1,
        file_column_count=len(cells.columns),
        may_have_decimal_commas=cells.may_have_decimal_commas,
    )


def _find_header_index(rows: Indices, header_row: object) -> int:
    if not isinstance(header_row, int) or not (header_row == 0 or header_row - 1 in rows[:-1]):
        raise InputError(f"header_row is {header_row!r}; expected the number of a row above the data, or 0.")
    return int(np.searchsorted(rows, header_row - 1))


def _count_rows_above(top: RowWindow, is_numeric: Mask, first: int, start: int, offset: int) -> list[Skipped]:
    resembles_data = top.values[:first, is_numeric].all(axis=1) & (
        top.widths[:first] >= np.median(top.widths)
    )
    data_count = int(resembles_data.sum())
    return [
        Skipped("row", offset + first - data_count, "above the table", is_expected=True),
        Skipped("row", data_count, "values above the header"),
        Skipped("row", min(1, start - first), HEADER_REASON, is_expected=True),
        Skipped("row", max(0, start - first - 1), "a further header row", is_expected=True),
    ]


def _separate_blocks(
    columns: list[Texts], body: Indices, top: RowWindow, header_index: int, is_numeric: Mask, is_chosen: bool
) -> tuple[Indices, list[Skipped]]:
    """Remove repeats of the header from `body`, and end it at a different header."""
    header = top.texts[header_index]
    is_repeat = np.zeros(len(body), dtype=bool)
    block_starts = np.flatnonzero(_measure_gaps(body) > 1)[:_MAX_BLOCK_COUNT] + 1
    candidates = (block_starts[:, None] + np.arange(_MAX_TITLE_ROWS + 1)).ravel()
    if top.words[header_index].any():
        key = int(top.words[header_index].argmax())
        key_matches = np.flatnonzero(
            np.asarray(pc.equal(take_rows(columns[key], body), header[key]), dtype=bool)
        )
        if len(key_matches):
            is_repeat[key_matches] = np.all(
                [
                    pc.equal(column.take(body[key_matches]), text)
                    for column, text in zip(columns, header, strict=True)
                ],
                axis=0,
            )
            candidates = np.append(candidates, key_matches[~is_repeat[key_matches]][:_MAX_BLOCK_COUNT])
    candidates = np.unique(candidates[(candidates > 0) & (candidates < len(body) - 1)])
    candidates = candidates[~is_repeat[candidates]]
    end = len(body)
    if len(candidates):
        edge, following = RowWindow(columns, body[candidates]), RowWindow(columns, body[candidates + 1])
        shares_name = ((edge.texts == header) & edge.words).any(axis=1)
        # "c, absent, sick" is a row of data. A header shares a name with the first, or needs other evidence.
        has_new_names = np.array([len(set(filter(None, row))) > 1 for row in edge.texts])
        if not is_numeric.all():
            for index in np.flatnonzero(has_new_names & edge.words[:, is_numeric].all(axis=1) & ~shares_name):
                has_new_names[index] = _starts_other_table(columns, body, candidates[index], is_numeric)
        has_names = edge.words[:, is_numeric].all(axis=1) & (shares_name | has_new_names)
        has_labels = shares_name & top.values[header_index].any() & (edge.widths == top.widths[header_index])
        is_header = (has_names | has_labels) & following.values[:, is_numeric].any(axis=1)
        is_header &= following.values.sum(axis=1) >= following.words[:, is_numeric].sum(axis=1)
        if is_header.any() and not is_chosen:
            others = dict(zip(edge.rows[is_header] + 1, edge.texts[is_header], strict=True))
            raise edges.build_header_question({top.rows[header_index] + 1: header} | others)
        end = int(candidates[is_header].min(initial=end))
    repeat_count = int(is_repeat[:end].sum())
    return body[:end][~is_repeat[:end]] if repeat_count else body[:end], [
        Skipped("row", repeat_count, "a repeat of the header"),
        Skipped("row", len(body) - end, "another table"),
    ]


def _starts_other_table(columns: list[Texts], body: Indices, index: int, is_numeric: Mask) -> bool:
    """Whether the row of words `body[index]` is a header, and not a data row with words for its numbers.

    It is if a title precedes it, if its words occur nowhere else and are capitalized, if it has a new
    lowercase label and follows the only empty row, if its label differs in case from all the others, or if
    the rows after it differ in width or scale from those before it.
    """
    start = max(0, index - _COMPARED_ROW_COUNT)
    window = RowWindow(columns, body[start : index + 1 + _COMPARED_ROW_COUNT])
    row = index - start
    has_numbers = window.numbers[:, is_numeric].any(axis=1)
    before, after = np.flatnonzero(has_numbers[:row]), np.flatnonzero(has_numbers[row:]) + row
    if len(before) == 0 or len(after) == 0:
        return False
    if body[index] - body[index - 1] == 1:
        return bool(window.widths[row - 1] == 1 and not has_numbers[row - 1])
    if window.widths[row] == window.widths[after].max() != window.widths[before].max():
        return True
    names = window.texts[row, is_numeric]
    are_unique = all((window.texts == name).sum() == 1 for name in names)
    if are_unique and not any(map(_STATUS.match, names)):
        # Empty rows between groups of data rows, or a label that data rows have too, are no such evidence.
        is_only_break = not (window.follows_empty_row & has_numbers).any()
        label = window.texts[row, 0]
        has_new_label = label.islower() and (window.texts[:, 0] == label).sum() == 1
        if all(name[0].isupper() for name in names) or (is_only_break and has_new_label):
            return True
    is_lowercase = np.array([text[:1].islower() for text in window.texts[:, 0]])
    if window.words[has_numbers, 0].all() and (is_lowercase[has_numbers] != is_lowercase[row]).all():
        return True
    for texts in window.texts.T[is_numeric]:
        cells = pa.array([numbers.normalize_text(text) for text in texts], pa.string())
        values = numbers.parse_numbers(cells, numbers.infer_mark(texts) or ".").values
        lows, highs = ([f.reduce(values[rows]) for rows in (before, after)] for f in (np.fmin, np.fmax))
        if max(lows) - min(highs) > _MIN_RELATIVE_BLOCK_GAP * min(np.subtract(highs, lows)) > 0:
            return True
    return False


def _measure_gaps(rows: Indices) -> Indices:
    """The differences between `rows`, or none if they are contiguous."""
    return np.diff(rows) if len(rows) and rows[-1] - rows[0] >= len(rows) else rows[:0]


def _list_empty_rows(cells: Cells, is_used: Mask, rows: Indices, body: Indices) -> Indices:
    """The rows of empty cells within `body`, and those around it if it is all that the file holds."""
    gaps = _measure_gaps(body)
    empty = np.flatnonzero(~is_used)
    if len(gaps) > 1 and (gaps == 2).all():  # Double spacing.
        return empty[:0]
    if len(body) < len(rows):
        empty = empty[(empty > body[0]) & (empty < body[-1])]
    return np.setdiff1d(empty, list(cells.empty_lines)).astype(np.intp)


def name_columns(header_cells: Sequence[Sequence[str]], column_count: int) -> list[str]:
    """The fullest header row if it tells the columns apart, or else all the header rows joined."""
    rows = [[" ".join(text.split()) for text in row] for row in header_cells]
    if column_count == 1:  # Above a lone column, a title is as wide as the heading.
        rows = rows[-1:]
    names = max(rows, key=_score_header_row, default=[""] * column_count)
    if len(rows) > 1 and len(set(filter(None, names))) < sum(map(bool, names)):
        for column in range(1, len(names)):  # A merged cell names the columns to its right too.
            rows[0][column] = rows[0][column] or rows[0][column - 1]
        names = [" ".join(filter(None, parts)) for parts in zip(*rows, strict=True)]
    counts = Counter(names)
    return [
        f"column {number}" if not name else f"{name} ({number})" if counts[name] > 1 else name
        for number, name in enumerate(names, 1)
    ]


def _score_header_row(row: list[str]) -> tuple[int, int]:
    return len(set(filter(None, row))), sum(not text.isdigit() for text in row)


def _check_spaced_header(top: RowWindow, first: int, start: int) -> None:
    """With spaces as the separator, a space inside a name moves every heading after it."""
    if first < start < len(top.rows) and top.widths[first] != top.widths[start]:
        raise AmbiguityError(
            "The headings do not match the columns one to one, and spaces separate both.",
            "Separate them with commas or tabs, or turn the option header off.",
            "header",
            {"Ignore the headings": False},
        )


def _check_spaced_rows(columns: list[Column], row_numbers: Indices) -> tuple[str, ...]:
    """With spaces as the separator, an extra word or an empty cell shifts the rest of its row."""
    if is_filled(columns[-1].texts).all():
        return ()
    widths = np.sum([is_filled(column.texts) for column in columns], axis=0)
    usual_width = int(np.bincount(widths).argmax())
    long_rows = np.flatnonzero(widths > usual_width)
    for column in columns[:usual_width] if len(long_rows) else ():
        is_word = ~match_pattern(column.texts.take(long_rows), f"{numbers.QUANTITY}|{numbers.MISSING}")
        if column.kind == "numbers" and is_word.any():
            raise InputError(
                f"Row {row_numbers[long_rows[is_word.argmax()]]} has more cells than the others, and spaces "
                "separate them. Put text with spaces in quotation marks, or separate with commas or tabs."
            )
    short_count = int((widths < usual_width).sum())
    remark = (
        f"{format_count(short_count, 'row')} with fewer cells: the last cells were taken as the empty ones."
    )
    return (remark,) if short_count else ()


def _check_overflow(columns: list[Column], row_numbers: Indices, separator: str) -> None:
    """A few rows longer than the headings hold a stray separator, which has shifted their cells."""
    if separator != "," or len(columns) < 2 or columns[-1].header_cells or not columns[-2].header_cells:
        return
    overflows = is_filled(columns[-1].texts)
    if match_pattern(columns[-1].texts, numbers.NUMBER).any() or not overflows.all():
        raise InputError(
            f"Row {row_numbers[overflows.argmax()]} has more cells than there are headings, so a comma "
            "stands inside a value. Put such values in quotation marks, or separate with semicolons."
        )
