"""Where the data begins and ends: titles and the header lie above it, and notes below."""

import re
from functools import cache

import numpy as np

from otviz.core.errors import InputError
from otviz.io.reading import AmbiguityError
from otviz.io.tabular import bins, numbers
from otviz.io.tabular.cells import Indices, Mask, Texts, take_rows
from otviz.io.tabular.columns import CellType, classify_cell
from otviz.io.tabular.totals import is_sum_label

_MAX_WINDOW_ROWS, _MIN_WINDOW_ROWS, _MAX_WINDOW_CELLS = 200, 12, 20_000
_MAX_HEADER_ROWS = 3  # Such as a group, a name and a unit.
_MAX_PREAMBLE_ROWS = 50  # Lines such as "Exported, 2024-01-02" above the header.
_MAX_LABEL_COLUMNS = 50
_YEAR = r"(?:18|19|20|21)\d\d"


def compute_window_length(column_count: int) -> int:
    return min(_MAX_WINDOW_ROWS, max(_MIN_WINDOW_ROWS, _MAX_WINDOW_CELLS // column_count))


class RowWindow:
    """A few non-empty `rows` of a sheet, with a mask of shape (rows, columns) for each type of cell."""

    def __init__(self, columns: list[Texts], rows: Indices) -> None:
        self.rows = rows
        self.texts = np.array([take_rows(column, rows).to_pylist() for column in columns], dtype=object).T
        types = np.fromiter(map(cache(classify_cell), self.texts.flat), dtype=int).reshape(self.texts.shape)
        for index in range(len(columns)):
            _retype_by_column(self.texts[:, index], types[:, index], may_hold_bins=index < _MAX_LABEL_COLUMNS)
        _retype_short_negatives(self.texts, types)
        self.dates = types == CellType.DATE
        self.filled = self.texts != ""
        self.numbers = types == CellType.NUMBER
        self.words = types == CellType.WORD
        self.values = ~self.words & (types != CellType.MISSING)
        self.widths = self.filled.sum(axis=1)
        # In a double-spaced file, an empty line sets nothing apart.
        gaps = np.diff(rows) > 1
        self.follows_empty_row = np.append(False, gaps & (len(gaps) < 3 or not gaps.all()))


def _is_column_numbering(cells: np.ndarray) -> bool:
    """Whether a row numbers the columns, as "(1)", "(2)" and so on."""
    filled = [text for text in cells if text]
    return len(filled) > 1 and filled == [f"({number})" for number in range(1, len(filled) + 1)]


def _retype_short_negatives(texts: np.ndarray, types: np.ndarray) -> None:
    """In a column with "(49.2)", "(5)" is a number too."""
    for row, column in np.argwhere(types == CellType.WORD):
        if texts[row, column].endswith(")") and re.fullmatch(
            numbers.SHORT_ACCOUNTING_NEGATIVE, texts[row, column]
        ):
            has_negative = any(re.fullmatch(numbers.ACCOUNTING_NEGATIVE, text) for text in texts[:, column])
            if has_negative and not _is_column_numbering(texts[row]):
                types[row, column] = CellType.NUMBER


def _retype_by_column(texts: np.ndarray, types: np.ndarray, *, may_hold_bins: bool) -> None:
    """Alone, "Under 5" is a word and "2 missing" is no quantity. Their neighbors decide."""
    is_unclassified = (types == CellType.WORD) | (types == CellType.QUANTITY)
    if not is_unclassified.any():
        return
    labels = [text for text in dict.fromkeys(texts) if re.search(r"\d", text)]
    may_hold_bins &= any(text in labels for text in texts[is_unclassified])
    if may_hold_bins and bins.are_bins(labels):
        located = bins.locate_bins(labels, bins.infer_mark(labels) or ".")
        series = {text for text, center in zip(labels, located.centers, strict=True) if not np.isnan(center)}
        types[is_unclassified & [text in series for text in texts]] = CellType.BIN
    quantities = np.flatnonzero(types == CellType.QUANTITY)
    if len(quantities) < 2 or 3 * len(quantities) < (types == CellType.NUMBER).sum():
        types[[row for row in quantities if not re.search(r"\d ?\D{0,4}$", texts[row])]] = CellType.WORD
    elif len(quantities) < 2 * (types == CellType.WORD).sum() - 2:
        types[quantities] = CellType.WORD


def find_numeric_columns(top: RowWindow) -> Mask:
    """Judged from the full rows that hold a value, so that titles have no vote."""
    has_value = top.values.any(axis=1)
    if not has_value.any():
        raise InputError("The table holds no numbers. Check that the rows of data were saved with it.")
    is_data = has_value & (top.values.sum(axis=1) >= top.words.sum(axis=1))
    full = has_value & (2 * top.widths > top.widths[is_data if is_data.any() else has_value].max())
    values, words = top.values[full].sum(axis=0), top.words[full].sum(axis=0)
    is_numeric = (values > 0) & (values >= words)
    return np.asarray(is_numeric if is_numeric.any() else values > 0)


def find_header(top: RowWindow, is_numeric: Mask, header: bool | None) -> tuple[int, int]:
    """The indices in `top` of the first header row and of the first row after the header."""
    values, words = top.values[:, is_numeric].sum(axis=1), top.words[:, is_numeric].sum(axis=1)
    start = int(np.argmax((values > words) | _is_total(top) if (values > words).any() else values > 0))
    start = _skip_preamble(top, is_numeric, start) if header is not False else start
    while start > 0 and (
        _is_malformed_data(top, start - 1, is_numeric) or not (top.words | top.values)[start - 1].any()
    ):
        start -= 1
    if header is False:
        return start, start
    body_width = np.median(top.widths[start:])
    has_words_above = start > 0 and 2 * top.widths[:start].max() > body_width
    if not has_words_above and start + 1 < len(values):
        is_data = _is_malformed_data(top, start, is_numeric) or _is_total(top)[start]
        if header or (_are_labels(top, start) and not is_data):
            return start, start + 1
        if not is_data and _could_be_years(top, start):
            raise build_header_question({top.rows[start] + 1: top.texts[start], 0: top.texts[start]})
    widths = top.widths[:start]
    is_header_row = (2 * widths > body_width) | ((words[:start] > 0) & (widths > 1))
    is_header_row |= (words[:start] > 0) & ~top.filled[:start, 0]  # Row names have no heading.
    header_indices = np.flatnonzero(is_header_row)
    if len(header_indices) == 0:
        return start, start
    first = last = int(header_indices[-1])
    while first > max(0, last + 1 - _MAX_HEADER_ROWS) and is_header_row[first - 1]:
        if top.rows[first - 1] + 1 != top.rows[first]:
            break
        first -= 1
    return first, last + 1


def check_rows_above(top: RowWindow, is_numeric: Mask, start: int, data_row_count: int) -> None:
    """Ask for `header_row` if the rows taken for titles are shaped like the data rows, and outnumber them."""
    first = start
    while first > 0 and top.words[first - 1, is_numeric].all() and top.filled[first - 1].all():
        if first < len(top.rows) and top.rows[first - 1] + 1 != top.rows[first]:
            break
        first -= 1
    max_header_rows = 1 if len(is_numeric) == 1 else _MAX_HEADER_ROWS
    if start - first > max(max_header_rows, data_row_count + 1):
        raise build_header_question({top.rows[row] + 1: top.texts[row] for row in (start - 1, first)})


def _could_be_years(top: RowWindow, row: int) -> bool:
    """Whether each number in a row is a year, above numbers that are nothing like one."""
    labels = top.texts[row, top.numbers[row]]
    if len(labels) == 0 or not all(re.fullmatch(_YEAR, label) for label in labels):
        return False
    below = top.texts[row + 1 :, top.numbers[row]]
    return len(set(labels)) == len(labels) and not any(
        re.fullmatch(r"[12]\d{3}", text) for text in below.flat
    )


def _is_total(top: RowWindow) -> Mask:
    """A row such as "Total, 17" is no header, but "Total, 2019, 2020" is one."""
    is_total = np.zeros(len(top.rows), dtype=bool)
    for row, label in enumerate(top.texts[:_MAX_PREAMBLE_ROWS, 0]):
        cells = top.texts[row, top.numbers[row]]
        if len(cells) and is_sum_label(label):
            is_total[row] = len(cells) == 1 or not all(re.fullmatch(_YEAR, cell) for cell in cells)
    return is_total


def _skip_preamble(top: RowWindow, is_numeric: Mask, start: int) -> int:
    """Lines such as "Rows, 344" hold values too. Then a header follows that is wider, or set apart."""
    values, words = top.values[:, is_numeric].sum(axis=1), top.words[:, is_numeric].sum(axis=1)
    for row in range(start + 1, min(len(values) - 1, _MAX_PREAMBLE_ROWS)):
        if values[row] or not values[row + 1] or words[row] < is_numeric.sum():
            continue
        above = top.texts[:row]
        if top.widths[row] > top.widths[:row].max():
            return row + 1
        are_pairs = top.words[:row, 0].all() and top.widths[:row].max() <= 2
        if not (top.follows_empty_row[row] and are_pairs) or (above[:start] == top.texts[row])[:, 0].any():
            continue
        is_one_series = top.numbers[start:row][:, is_numeric].any(axis=1).all()
        if not is_one_series or all(key.endswith((":", "=")) for key in above[start:, 0]):
            return row + 1
        has_header = start > 0 and top.widths[start - 1] == 2
        if not (has_header and row - start > 1):
            raise build_header_question(
                {
                    top.rows[row] + 1: top.texts[row],
                    top.rows[start - 1] + 1 if has_header else 0: above[start - 1],
                }
            )
    return start


def build_header_question(candidates: dict[int, np.ndarray]) -> AmbiguityError:
    """`candidates` maps row numbers to their cells. Row 0 stands for no header."""
    return AmbiguityError(
        "It is not clear which row names the columns.",
        f"Set the option header_row to {' or '.join(map(str, candidates))}, the row that names the columns.",
        "header_row",
        {
            f"Row {number}: {', '.join(filter(None, cells))[:40]}" if number else "No header": int(number)
            for number, cells in candidates.items()
        },
    )


def _is_malformed_data(top: RowWindow, row: int, is_numeric: Mask) -> bool:
    """Whether a row right above the clean data is data too, with numbers that are missing or malformed."""
    if _is_column_numbering(top.texts[row]):
        return False
    labels = top.texts[row, is_numeric & top.filled[row] & top.numbers[row + 1 :].any(axis=0)]
    if not top.numbers[row].any() and bins.are_bins(labels.tolist()) and len(labels) > 1:
        return False  # A header of bin labels.
    words = top.texts[row, top.words[row] & is_numeric]
    are_malformed = all(re.fullmatch(r"\D*(?<![\w^/])\d[\d.,]*\D*", word) for word in words)
    has_values = bool(top.values[row, is_numeric].any())
    if not (top.words[:row, is_numeric].sum(axis=1) == is_numeric.sum()).any():  # No headings above it.
        return has_values and are_malformed and len(words) > 0
    is_narrower = bool(top.filled[row].sum() <= top.filled[row - 1].sum())
    return has_values or (are_malformed and (len(words) == 0 or is_narrower))


def _are_labels(top: RowWindow, row: int) -> bool:
    """Whether a row of values is the heading of the next: bin labels, years or a count over numbers."""
    below = top.numbers[row + 1 :].mean(axis=0) > 0.5
    if (below & top.filled[row] & ~top.numbers[row] & (top.words[row] | top.values[row])).any():
        return True
    labels = top.texts[row, top.numbers[row]]
    if not all(re.fullmatch(r"[0-9]{1,9}", label) for label in labels):
        return False
    are_years = len(labels) >= 2 and all(1800 <= int(label) <= 2200 for label in labels)
    names_value_column = (top.words[row] & top.values[row + 1 :].all(axis=0)).any()  # "age" over "0-4"
    if are_years and names_value_column and len(set(labels)) == len(labels):
        return True
    steps = np.diff(labels.astype(int))
    if len(set(steps)) > 1 or (steps <= 0).any():
        return False
    if not top.filled[row, 0] and top.filled[row + 1 :, 0].all() and labels[:1].tolist() == ["0"]:
        return True  # As pandas writes an unnamed frame.
    return bool(top.words[row, 0]) and (are_years or len(labels) >= 5)


def _is_sum_labeled(window: RowWindow) -> Mask:
    return np.array([is_sum_label(label) for label in window.texts[:, 0]])


def count_footer_rows(bottom: RowWindow, is_numeric: Mask, *, is_split_at_spaces: bool) -> int:
    """How many of the last rows are notes. A note may hold a number, as "Baseline is 900 units" does."""
    values, words = bottom.values[:, is_numeric].sum(axis=1), bottom.words[:, is_numeric].sum(axis=1)
    usual_width = np.bincount(bottom.widths[values > words], minlength=1).argmax()
    is_sparse = bottom.widths < np.median(bottom.widths)
    is_detached = np.cumsum(bottom.follows_empty_row) > 0
    is_note = (values == 0) & (is_sparse | (words > 0))
    is_number_column = bottom.numbers.sum(axis=0) > bottom.dates.sum(axis=0)
    has_stray_date = bottom.dates[:, is_number_column].any(axis=1) & ~bottom.numbers.any(axis=1)
    is_note |= has_stray_date & bottom.words[:, 0]  # Such as "Extracted on, 2024-01-05".
    if is_numeric[0]:
        is_note |= [label.endswith(":") and not is_sum_label(label) for label in bottom.texts[:, 0]]
    if is_split_at_spaces:
        is_note |= (words > values) | ((words > 0) & (bottom.widths != usual_width))
        has_stray_label = is_numeric[0] & bottom.words[:, 0] & ~_is_sum_labeled(bottom)
        is_note |= (is_detached | has_stray_label) & (words >= values) & (words > 0)
    else:
        is_note |= is_detached & (words > values)
        is_note |= is_detached & bottom.words[:, 0] & (is_numeric[0] | (2 * bottom.widths <= usual_width))
    return min(int(np.argmin(np.append(is_note[::-1], False))), len(is_note) - 1)
