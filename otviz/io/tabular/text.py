"""Delimited text: decode it, remove comments and find the separator."""

import codecs
import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import chardet
import pyarrow as pa

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.reading import AmbiguityError, DecimalMark, Options, Separator, Skipped
from otviz.io.tabular import bin_lines, bins, dates
from otviz.io.tabular.cells import Cells
from otviz.io.tabular.columns import COMPOUND_QUANTITY
from otviz.io.tabular.splitting import count_bytes, split_cells

_HEAD_BYTES = 200_000
_HEAD_LINES = 300
_MAX_GRID_ROWS = 20_000  # Only grids need to tell an empty line from a row of empty cells.
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_NO_SEPARATOR = "\x1f"
_SEPARATORS: dict[Separator, str] = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": " ",
    "none": _NO_SEPARATOR,
}
# Not "#N/A", "#ff0000" or "#1". A line with an unpaired quotation mark may be inside a cell.
_COMMENT = re.compile(rb"(?m)\n(?:#(?:[ \t!#]|[A-Za-z]\w* ?[=:]|$)|```).*")
_LEADING_COMMENTS = re.compile(rb"(?:(?:#[ \t!#].*|#[A-Za-z]\w* ?[=:].*|#?\r?|```.*|sep=.\r?)\n)*+")
_NOT_A_TABLE_MESSAGE = (
    "This is neither a picture nor a table. Use PNG, JPEG, CSV, Excel or another listed format."
)


def read_cells(data: bytes, options: Options) -> Cells:
    data, encoding = _convert_to_utf8(data, options.get("encoding"))
    if data.startswith((b"%PDF", b"<", b"{")) and not re.match(rb"<=? ?\W{0,3}\d", data):
        raise InputError(f"{_NOT_A_TABLE_MESSAGE} If it is a table, save it as CSV UTF-8.")
    data, skipped, last_comment = _remove_comments(data)
    # Runs of spaces must not push every line out of the head.
    compact = data if data.count(b"\n", 0, _HEAD_BYTES) > 2 else re.sub(b"  +", b" ", data)
    text = compact[:_HEAD_BYTES].decode(errors="ignore")
    head, decimal = _list_head_lines(text, is_whole=len(compact) <= _HEAD_BYTES), options.get("decimal")
    if name := options.get("separator"):
        separator = _SEPARATORS[name]
        width = max(map(len, _split_lines(head, separator)), default=1)
    elif _is_list(text, head):
        comma_separates = not (decimal == "," or b";" in data or _has_only_decimal_commas(head))
        items = re.split(r"[\s;,]+" if comma_separates else r"[\s;]+", data.decode().strip())
        limits.check_table_size(len(items), 1)
        return Cells([pa.chunked_array([items], pa.string())], _NO_SEPARATOR, skipped, encoding=encoding)
    else:
        separator, width = _detect_separator(head, decimal, options.get("header"))
    if last_comment and _is_header(last_comment[1], head, separator, width):
        index, header = last_comment
        data = b"".join([data[:index], header.encode(), data[index:]])
        skipped = (replace(skipped[0], count=skipped[0].count - 1), *skipped[1:])
    line_count = count_bytes(data, b"\n" if b"\n" in data else b"\r")
    limits.check_table_size(line_count, width)
    lines = [*data.splitlines(), b""] if width > 1 and line_count <= _MAX_GRID_ROWS else []
    return Cells(
        split_cells(data, separator, width),
        separator,
        skipped,
        frozenset(index for index, line in enumerate(lines) if not line.strip(b" ")),
        encoding,
        separator == "," and decimal is None and all(re.fullmatch(r"-?\d+,\d+", line) for line in head),
    )


def _convert_to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding that it had."""
    is_ascii = data.isascii()
    # The first non-ASCII byte may be anywhere. Without one, the head is as good as the whole.
    window = _HEAD_BYTES if is_ascii else len(data)
    era = chardet.EncodingEra.MODERN_WEB
    encoding = encoding or chardet.detect(data, encoding_era=era, max_bytes=window)["encoding"]
    if encoding is None:
        raise InputError(_NOT_A_TABLE_MESSAGE)
    try:
        codec = codecs.lookup(encoding).name
        if re.search("escape|punycode|idna", codec):  # Python's own codecs are no file encodings.
            raise LookupError(encoding)
        if not (is_ascii and codec in ("ascii", "utf-8")):
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        raise InputError(f"The text is not valid {encoding}. Set the option encoding.") from error
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"encoding is {encoding!r}; expected a name such as utf-8, cp1252 or gbk."
        ) from error
    return data, encoding


def _remove_comments(data: bytes) -> tuple[bytes, tuple[Skipped, ...], tuple[int, str] | None]:
    """Empty the comment lines. Also return the index and the text of the last one above the table."""
    leading = _LEADING_COMMENTS.match(data)
    assert leading
    lines = leading[0].decode().split("\n")[:-1]
    comments = [(index, line.strip()) for index, line in enumerate(lines) if line.strip()]
    inner_count = 0

    def remove_comment(comment: re.Match[bytes]) -> bytes:
        nonlocal inner_count
        if comment[0].count(b'"') % 2 or b"\r" in comment[0][:-1]:
            return comment[0]
        inner_count += 1
        return b"\n"

    if lines:
        data = b"\n" * len(lines) + data[leading.end() :]
    if b"#" in data or b"`" in data:
        data = _COMMENT.sub(remove_comment, data)
    skipped = (
        Skipped("row", len(comments), "a comment above the table", is_expected=True),
        Skipped("row", inner_count, "a comment"),
    )
    if comments and re.match(r"#[ \t]", comments[-1][1]):
        return data, skipped, (comments[-1][0], comments[-1][1][1:].strip())
    return data, skipped, None


def _is_header(comment: str, head: list[str], separator: str, width: int) -> bool:
    """NumPy writes the column names as a comment right above the numbers."""
    rows = _split_lines([comment, *head[:1]], separator)
    if len(rows) < 2 or len(rows[0]) != width:
        return False
    return any(re.fullmatch(_NUMBER, cell.strip()) for cell in rows[1])


def _list_head_lines(text: str, *, is_whole: bool) -> list[str]:
    lines = (
        line[0]
        for line in re.finditer(r"[^\r\n]+", text)
        if is_whole or line.start() == 0 or line.end() < len(text)
    )
    return [line.strip(" ") for line in islice(filter(str.strip, lines), _HEAD_LINES)]


def _is_list(text: str, head: list[str]) -> bool:
    """Nothing but numbers, on one line or wrapped over lines of unequal length."""
    items = [re.split(r"[\s;,]+", line.strip(" ,;")) for line in head]
    if not head or not all(re.fullmatch(_NUMBER, item) for line in items for item in line[:1000] if item):
        return False
    if len(head) == 1:
        return True
    is_wrapped = all(line.endswith(",") for line in head[:-1]) and not head[-1].endswith(",")
    if not is_wrapped and re.search(r"\t|;|\d,\d|,\s*,|(?m:^,)", text):
        return False  # Cells of a spreadsheet, some of them empty.
    return max(map(len, items)) > 2 and len({len(line) for line in items}) > 1


def _has_only_decimal_commas(head: list[str]) -> bool:
    """As in "1,5 2,25 3", but not "1,5" or "1, 5, 2"."""
    items = " ".join(head).split()
    return len(items) > 1 and all(re.fullmatch(_NUMBER, item) and item[-1] != "," for item in items)


def _detect_separator(head: list[str], decimal: DecimalMark | None, header: bool | None) -> tuple[str, int]:
    """The separator that splits most lines into the same number of cells, and that number."""
    with_digits = [line for line in head if re.search(r"\d", line)]
    best, best_width, best_lines = _NO_SEPARATOR, 1, 0
    for separator in ("\t", ";", "|", " ", ","):
        rows = _split_lines(head, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or 2 * widths.total() <= len(with_digits):
            continue
        width, lines = max(widths.items(), key=lambda item: (item[1], item[0]))
        if separator == " " and not _is_space_separated(rows, width):
            continue
        if separator == "," and width == 2 and _is_one_column(head, decimal, header):
            continue
        if separator == "," and decimal != "." and bin_lines.contain_decimal_comma_bins(head):
            continue
        if lines > best_lines and not (separator == "," and _are_commas_in_numbers(head, best)):
            best, best_width, best_lines = separator, width, lines
    return best, best_width


def _split_lines(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _is_space_separated(rows: list[list[str]], width: int) -> bool:
    """Spaces separate only if they set numbers apart, and not the parts of a date or of one number."""
    full = [row for row in rows if len(row) == width]
    if any(re.search(r"[;|]|,(?!\d)|\D,|,.*,", cell) for row in full[-20:] for cell in row):
        return False
    has_numbers = any(re.fullmatch(_NUMBER, cell) for row in full[-20:] for cell in row)
    is_dated = all(re.fullmatch(r"\d\d? [A-Za-z]{3,9} \d{4}", " ".join(row)) for row in full[-2:])
    are_thousands = len(rows[0]) != width and all(
        re.fullmatch(r"-?\d{1,3}( \d{3})+(,\d+)?", " ".join(row)) for row in full[-20:]
    )
    return has_numbers and not is_dated and not are_thousands and not _is_one_cell_per_line(rows)


def _is_one_cell_per_line(rows: list[list[str]]) -> bool:
    """Whether each line is one cell, as "10 to 19" is, and as "9.5 g" is under a header of one word."""
    lines = [" ".join(row) for row in rows[1:][-20:]]
    if bin_lines.contain_spaced_bins([" ".join(row) for row in rows[-20:]]):
        return True
    if lines and all(dates.is_quarter(line.partition(",")[0]) for line in lines):
        return True
    if len(rows[0]) > 1:
        return False
    if all(map(bins.is_unambiguous_label, lines)) and bins.are_bins(list(dict.fromkeys(lines))):
        return True  # The single heading makes "10 -19" a range.
    quantity = rf"{_NUMBER}(?: (?!{_NUMBER}$)\D\S*)?"
    return all(re.fullmatch(quantity, line) or COMPOUND_QUANTITY.fullmatch(line) for line in lines)


def _is_one_column(head: list[str], decimal: DecimalMark | None, header: bool | None) -> bool:
    """Whether "12,5" is one number. It is, if some line could not be a pair of whole numbers."""
    numbers = [bool(re.fullmatch(r"[-+−]?\d[\d. \u00a0\u202f]*(,\d+)?(E[-+]\d+)?", line)) for line in head]
    if 2 * sum(numbers) < len(head):
        return False
    first = numbers.index(True)
    if any("," in head[row - 1] and not numbers[row - 1] for row in range(1, len(head)) if numbers[row]):
        return False
    body = [line for line, is_number in zip(head, numbers, strict=True) if is_number]
    if any(re.search(r"\.(?!\d{3}\b)", line) for line in body):
        return False
    if decimal == "," or any("," not in line or re.search(r",0\d", line) for line in body):
        return True
    if first == 0 or not all(re.fullmatch(r"\D?\d+,\d+", line) for line in body):
        return first > 0
    if header is not None:
        return header
    if decimal == ".":
        return all(re.fullmatch(r"\D?\d{1,3},\d{3}", line) for line in body)
    raise AmbiguityError(
        f"Under {head[first - 1][:60]!r}, {body[0]!r} could be a pair, or one number whose comma is a "
        "decimal or thousands mark.",
        "Turn the option header on for one column with that heading, or off for pairs under a title.",
        "header",
        {"One number a line": True, "A pair a line": False},
    )


def _are_commas_in_numbers(head: list[str], separator: str) -> bool:
    """Whether every comma in the last lines is part of a number between two other separators."""
    if separator == _NO_SEPARATOR:
        return False
    with_commas = [cell for row in _split_lines(head[-20:], separator) for cell in row if "," in cell]
    return all(re.fullmatch(_NUMBER, cell.strip()) for cell in with_commas)
