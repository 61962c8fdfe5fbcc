"""Dates as positions, in days since 1970."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.arrays import Floats
from otviz.core.errors import InputError
from otviz.io.reading import FIXED_ANSWERS, AmbiguityError, DateFormat
from otviz.io.tabular.cells import Texts, match_pattern

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?:[ t,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|\d{{4}}-(?:0[1-9]|1[0-2])"
_YEAR_LAST = rf"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}}){_TIME}"
_NAMED = rf"(?:\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|{_MONTH}[- ]\d{{4}}){_TIME}"
_EAST_ASIAN = r"(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]"
DATE = f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}|{_EAST_ASIAN}"
_SHORT_YEAR = rf"(?i)^(?P<head>\d\d?[-/.]\d\d?[-/.]|\d\d?[- ]{_MONTH}[- ])(?P<year>\d\d)(?P<time>{_TIME})$"
_QUARTER_YEAR_FIRST = r"(?i)^(\d{4})[-/_: ]?q([1-4])$"
_QUARTER_YEAR_LAST = r"(?i)^q([1-4])[-/_, ]{0,2}(\d{4})$"
_QUARTER = re.compile(f"{_QUARTER_YEAR_FIRST}|{_QUARTER_YEAR_LAST.removeprefix('(?i)')}")

SERIAL = r"[2-5]\d{4}(?:\.\d+)?"  # A spreadsheet's day count, for the years 1954 to 2064.
_SERIAL_OF_1970 = 25569
_MICROSECONDS_PER_DAY = 86_400_000_000
# Excel starts two-digit years at 1930 and POSIX at 1969. The years between are asked about.
_EXCEL_FIRST_YEAR, _POSIX_FIRST_YEAR = 1930, 1969


def is_quarter(text: str) -> bool:
    return bool(_QUARTER.match(text))


def _rewrite_quarters(texts: Texts) -> Texts:
    """Replace each quarter with the ISO date of its first day."""
    if not pc.any(pc.match_substring(texts, "q", ignore_case=True)).as_py():
        return texts
    texts = pc.replace_substring_regex(texts, _QUARTER_YEAR_FIRST, r"\1Q\2")
    texts = pc.replace_substring_regex(texts, _QUARTER_YEAR_LAST, r"\2Q\1")
    for quarter in range(1, 5):
        texts = pc.replace_substring_regex(texts, rf"^(\d{{4}})Q{quarter}$", rf"\1-{3 * quarter - 2:02}-01")
    return texts


def parse_dates(texts: Texts, name: str, date_format: DateFormat | None, first_year: int | None) -> Floats:
    """NaN where a cell is not a date. Times with a zone are taken in UTC."""
    try:
        return _convert_to_days(np.asarray(pc.cast(texts, pa.timestamp("us"))))
    except pa.ArrowInvalid:
        pass  # Arrow is fast, but takes only ISO dates without a zone.
    texts = _rewrite_quarters(texts)
    days = np.full(len(texts), np.nan)
    is_serial = match_pattern(texts, r"\d{1,5}(?:\.\d+)?" if date_format == "serial" else SERIAL)
    serials = np.asarray(texts.filter(is_serial).cast("float64"))
    # A serial number is precise to a millisecond, and must equal the date that it stands for.
    days[is_serial] = np.rint((serials - _SERIAL_OF_1970) * 86_400_000) / 86_400_000
    texts = _expand_years(
        pc.replace_substring_regex(texts, f"^{_EAST_ASIAN}$", r"\1-\2-\3"), name, first_year
    )
    for pattern in (_YEAR_FIRST, _NAMED, _YEAR_LAST):
        found = match_pattern(texts, pattern)
        if found.any():
            dates = texts.filter(found)
            is_day_first = pattern == _YEAR_LAST and _is_day_first(dates, name, date_format)
            days[found] = _parse_with_pandas(dates, is_day_first)
    return days


def format_days(days: Floats) -> list[str]:
    """ISO dates that `parse` reads back to the same floats."""
    seconds = np.rint(days * 86_400)
    # Scaling only the fraction of the day keeps the rounding error below half a microsecond.
    fractions, whole_days = np.modf(days)
    microseconds = whole_days * _MICROSECONDS_PER_DAY + np.rint(fractions * _MICROSECONDS_PER_DAY)
    microseconds = np.where(seconds / 86_400 == days, seconds * 1e6, microseconds)
    texts = np.datetime_as_string(microseconds.astype(np.int64).astype("datetime64[us]"))
    return [re.sub(r"T00:00:00\.0+$|\.0+$", "", text) for text in texts]


def _expand_years(texts: Texts, name: str, first_year: int | None) -> Texts:
    parts = pc.extract_regex(texts, _SHORT_YEAR)
    if parts.null_count == len(texts):
        return texts
    head, year, time = (pc.struct_field(parts, index) for index in range(3))
    years = np.asarray(pc.fill_null(pc.cast(year, pa.int64()), 0))
    if first_year is None:
        is_disputed = (years >= _EXCEL_FIRST_YEAR % 100) & (years < _POSIX_FIRST_YEAR % 100)
        if is_disputed.any():
            distinct = np.asarray(pc.cast(year.drop_null().unique(), pa.int64()))
            raise _build_century_question(name, texts[int(is_disputed.argmax())].as_py(), distinct)
        first_year = _POSIX_FIRST_YEAR
    if not isinstance(first_year, int) or not 1000 <= first_year <= 9900:
        raise InputError(f"first_year is {first_year!r}; expected a year of four digits, such as 1930.")
    full_years = pc.cast(pa.array(first_year + (years - first_year) % 100), pa.string())
    return pc.coalesce(pc.binary_join_element_wise(head, full_years, time, ""), texts)


def _build_century_question(name: str, example: str, years: Floats) -> AmbiguityError:
    # Dates up to 2049 are plausible, and later ones are more often birthdays.
    likeliest = _EXCEL_FIRST_YEAR if years[years < _POSIX_FIRST_YEAR % 100].max() >= 50 else _POSIX_FIRST_YEAR
    answers: dict[str, object] = {}
    for first_year in (likeliest, _EXCEL_FIRST_YEAR, 1900, 2000):
        full_years = first_year + (years - first_year) % 100
        answers.setdefault(f"Years {full_years.min()} to {full_years.max()}", first_year)
    return AmbiguityError(
        f"In column {name!r}, dates such as {example!r} do not give the century.",
        "Set the option first_year to the earliest year that they can mean, such as 1930.",
        "first_year",
        answers,
    )


def _is_day_first(dates: Texts, name: str, date_format: DateFormat | None) -> bool:
    if date_format in FIXED_ANSWERS["dates"].values():
        return date_format == "day-first"
    past_twelve = r"(?:1[3-9]|[23]\d)"
    day_first = match_pattern(dates, rf"{past_twelve}\D.*|\d+\.\d+\..*").any()
    month_first = match_pattern(dates, rf"\d+\D{past_twelve}\D.*").any()
    if day_first == month_first:
        raise AmbiguityError(
            f"In column {name!r}, dates such as {dates[0].as_py()!r} could have the day or the month first.",
            "Set the option dates to 'day-first' or 'month-first'.",
            "dates",
            FIXED_ANSWERS["dates"],
        )
    return bool(day_first)


def _parse_with_pandas(dates: Texts, is_day_first: bool) -> Floats:
    import pandas as pd

    if match_pattern(dates[:1], _YEAR_LAST).all():
        # With the year first, pandas cannot swap the day and the month of a date that is invalid.
        replacement = r"\3-\2-\1" if is_day_first else r"\3-\1-\2"
        dates = pc.replace_substring_regex(dates, r"^(\d+)\D(\d+)\D(\d+)", replacement)
    dates = pc.replace_substring_regex(dates, r"^(\d{4})[/.](\d+)[/.]", r"\1-\2-")
    is_invalid = match_pattern(dates, r"\d{4}-(?:1[3-9]|[2-9]\d)-.*")
    texts = dates.to_pandas()
    days = np.full(len(texts), np.nan)
    for date_format in ("ISO8601", "mixed"):  # The second parses cell by cell, which is slow.
        pending = np.isnan(days) & ~is_invalid
        times = pd.to_datetime(texts[pending], utc=True, errors="coerce", format=date_format)
        days[pending] = _convert_to_days(times.dt.tz_localize(None).to_numpy().astype("datetime64[us]"))
    return days


def _convert_to_days(times: Texts) -> Floats:
    return np.array((times - np.datetime64(0, "s")) / np.timedelta64(1, "D"), dtype=np.float64)
