"""The options, questions and result types that the image and table readers share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from otviz.core.distributions import Distribution
from otviz.core.errors import InputError

DEFAULT_SIZE = 128
DEFAULT_UNIT = "data units"
HEADER_REASON = "the header"

MassFrom = Literal["light", "dark", "opacity"]
Negative = Literal["refuse", "clip", "shift"]
Layout = Literal["auto", "samples", "heights", "rows", "grid"]
DecimalMark = Literal[".", ","]
DateFormat = Literal["day-first", "month-first", "serial"]
Separator = Literal["comma", "semicolon", "tab", "bar", "space", "none"]
Totals = Literal["skip", "keep"]
Crop = tuple[float, float, float, float]


class Options(TypedDict, total=False):
    """The keyword arguments of `otviz.read`. Images ignore those of tables, and the other way round."""

    size: int
    mass_from: MassFrom | Literal["auto"]
    threshold: float | None
    crop: Crop | None
    background: Literal["auto", "remove", "keep"]
    negative: Negative
    page: int | None
    pixel_size: float | None

    sheet: str | None
    columns: Sequence[str | int] | str | None
    weights: str | int | None
    exclude: Sequence[str | int] | str | None
    where: Mapping[str, object] | None
    layout: Layout
    decimal: DecimalMark | None
    dates: DateFormat | None
    first_year: int | None
    header: bool | None
    header_row: int | None
    totals: Totals | None
    missing: Sequence[str | float] | str | float | None
    separator: Separator | None
    encoding: str | None


@dataclass(frozen=True)
class OptionSpec:
    """How an interface presents one option. `value_type` is that of its JSON form."""

    applies_to: Literal["images", "tables"]
    value_type: type
    help: str
    choices: tuple[str, ...] = ()


OPTION_SPECS: dict[str, OptionSpec] = {
    "size": OptionSpec("images", int, "the longer side, at most."),
    "mass_from": OptionSpec("images", str, "what counts as mass.", ("auto", *get_args(MassFrom))),
    "background": OptionSpec(
        "images", str, "remove a plain one, as for a drawing, or keep it.", ("auto", "remove", "keep")
    ),
    "threshold": OptionSpec("images", float, "no mass below this fraction of the peak."),
    "crop": OptionSpec("images", list, "the part to keep: left, top, right and bottom, as fractions."),
    "negative": OptionSpec(
        "images", str, "refuse negative values, make them zero, or make the lowest zero.", get_args(Negative)
    ),
    "page": OptionSpec("images", int, "the page or frame, counted from 1."),
    "pixel_size": OptionSpec("images", float, "the side of one pixel of the file, in physical units."),
    "sheet": OptionSpec("tables", str, "the sheet of a workbook."),
    "columns": OptionSpec("tables", list, "one column for 1D, or one for each coordinate of points."),
    "weights": OptionSpec("tables", str, "the column of bar heights or weights; '' for equal weights."),
    "exclude": OptionSpec("tables", list, "columns that are never chosen by default."),
    "where": OptionSpec("tables", dict, "use only the rows with this value in this column."),
    "layout": OptionSpec(
        "tables", str, "rows are samples, bar heights or histograms; or cells are pixels.", get_args(Layout)
    ),
    "decimal": OptionSpec("tables", str, "the decimal mark.", get_args(DecimalMark)),
    "dates": OptionSpec(
        "tables", str, "how to read 01/02/2024; serial reads 45292 as a date.", get_args(DateFormat)
    ),
    "first_year": OptionSpec("tables", int, "the earliest year that a two-digit year can mean."),
    "header": OptionSpec("tables", bool, "whether the first row names the columns."),
    "header_row": OptionSpec("tables", int, "the row that names the columns, counted from 1; 0 for none."),
    "totals": OptionSpec("tables", str, "skip or keep rows and columns that sum others.", get_args(Totals)),
    "missing": OptionSpec("tables", list, "codes that mark a missing value, such as -999; '' for none."),
    "separator": OptionSpec("tables", str, "what separates the cells of a text file.", get_args(Separator)),
    "encoding": OptionSpec("tables", str, "the text encoding, such as utf-8, cp1252 or gbk."),
}
OPTION_CHOICES = {name: spec.choices for name, spec in OPTION_SPECS.items() if spec.choices}
FIXED_ANSWERS: dict[str, dict[str, object]] = {
    "negative": {"Negatives are zero": "clip", "The lowest is zero": "shift"},
    "decimal": {"Decimal point: 1,234.5": ".", "Decimal comma: 1.234,5": ","},
    "dates": {"Day first": "day-first", "Month first": "month-first"},
}
"""Labeled answers of the questions whose answers do not depend on the file."""


class AmbiguityError(InputError):
    """The file can be read in several ways. `answers` maps a label to a JSON value for `option`.

    Stored work that predates a question opens on its first answer.
    """

    def __init__(self, description: str, advice: str, option: str, answers: Mapping[str, object]) -> None:
        super().__init__(description, advice, option, answers)
        self.description, self.advice, self.option, self.answers = description, advice, option, answers

    def __str__(self) -> str:
        return f"{self.description} {self.advice}"


def check_options(options: Options) -> None:
    for name, value in options.items():
        if name not in OPTION_SPECS:
            raise InputError(f"There is no option {name!r}. Choose from {format_names(OPTION_SPECS)}.")
        if name in OPTION_CHOICES and value is not None and value not in OPTION_CHOICES[name]:
            raise InputError(f"{name} is {value!r}. Choose from {format_names(OPTION_CHOICES[name])}.")


@dataclass(frozen=True)
class Skipped:
    """A count of parts of a file that are not in the distribution, for one reason.

    `is_expected` marks what the options or the file's form exclude, such as a title or another column.
    """

    kind: Literal["row", "cell", "column", "sheet", "page"]
    count: int
    reason: str
    is_expected: bool = False

    def __str__(self) -> str:
        return f"{format_count(self.count, self.kind)} left out: {self.reason}."


@dataclass(frozen=True)
class Reading:
    """A distribution, with a summary of how the file was read and what was skipped."""

    distribution: Distribution
    summary: str
    unit: str
    """The label of a distance: "pixels", "days", "bins", `physical_unit`, or the names in `columns`."""
    skipped: tuple[Skipped, ...] = ()
    mass_from: MassFrom | None = None
    dated: tuple[bool, ...] = ()
    """For each axis, whether its positions are dates."""
    remarks: tuple[str, ...] = ()
    """Sentences about values that were used, such as flags after numbers."""
    layout: Layout | None = None
    """For a table, the layout that was read. Weighted samples are "heights"."""
    columns: tuple[str, ...] = ()
    """The names of the columns that hold the coordinates."""
    weight_column: str | None = None
    physical_unit: str | None = None
    """The unit in the cells of every coordinate, such as "g"."""
    row_numbers: NDArray[np.intp] | None = field(default=None, compare=False)
    """The row of the file that holds each point, counted from 1 as a spreadsheet does."""

    @property
    def left_out(self) -> dict[str, int]:
        """The number of rows that were skipped unexpectedly, by reason."""
        rows = (entry for entry in self.skipped if entry.kind == "row" and not entry.is_expected)
        return {entry.reason: entry.count for entry in rows}

    @property
    def notes(self) -> tuple[str, ...]:
        """The sentences that deserve a warning: unexpected skips, then `remarks`."""
        return (*(str(entry) for entry in self.skipped if not entry.is_expected), *self.remarks)

    @property
    def details(self) -> tuple[str, ...]:
        """A sentence that completes `notes` to a full account, unless only the header remains."""
        entries = [entry for entry in self.skipped if entry.is_expected and entry.reason != HEADER_REASON]
        listed = ", ".join(f"{format_count(entry.count, entry.kind)} ({entry.reason})" for entry in entries)
        return (f"Not used: {listed}.",) if entries else ()


def combine_units(units: Iterable[str]) -> str:
    """The label of a distance between inputs that have these `Reading.unit` values."""
    distinct = [unit for unit in dict.fromkeys(units) if unit != DEFAULT_UNIT]
    return " vs ".join(distinct) if 0 < len(distinct) <= 2 else DEFAULT_UNIT


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_names(names: Iterable[str], max_count: int = 20) -> str:
    """Quote the first `max_count` of `names` for an error message."""
    quoted = [repr(name[:60]) for name in names]
    return (", ".join(quoted[:max_count]) or "none") + (
        f" and {len(quoted) - max_count:,} more" if len(quoted) > max_count else ""
    )


@contextmanager
def prefix_errors(name: str) -> Iterator[None]:
    """Prefix the message of any `InputError` with the file `name`."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{name}: "):
            raise
        if isinstance(error, AmbiguityError):
            raise AmbiguityError(f"{name}: {error.description}", *error.args[1:]) from error
        raise InputError(f"{name}: {error}") from error
