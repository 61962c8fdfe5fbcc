"""Codes such as -999 that stand for a missing value."""

import re
from collections.abc import Sequence

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.errors import InputError
from otviz.io.reading import AmbiguityError, Options
from otviz.io.tabular.numbers import normalize_text

# Repeated digits, the limits of integer types, and the null of well logs.
_CODE = re.compile(
    r"-?(?:9+[789](?:\.9+)?|9\.9{2,}|8{3,}|7{3,}|3276[78]|65535|214748364[78])|-(?:[19]|88|77|999\.25)"
)
# Round, repeated or nearly round negative numbers, which are also ordinary amounts.
_UNUSUAL_CODE = re.compile(r"-(?:10{3,}|(\d)\1{3,}|\d9{3,})")
_MIN_FILL_VALUE = 1e20  # netCDF and GIS formats fill with values near the limit of float32.
# A code is far outside its column if the gap to the other values is this many times their range.
_MIN_RELATIVE_GAP = 1.5
_MIN_RELATIVE_GAP_OF_SHORT_CODE = 4  # 98 and 99 are also ordinary values.
_MIN_RELATIVE_GAP_OF_UNUSUAL_CODE = 20
_MAX_CHECKED_LENGTH = 10_000  # A longer column is first checked in part, which is faster.
_MAX_CODE_COUNT = 3  # At each end of a column, such as 997, 998 and 999.


def list_codes(options: Options) -> list[str]:
    """The option `missing` as texts."""
    codes = options.get("missing")
    if codes is None:
        return []
    if isinstance(codes, str | int | float):
        codes = [codes]
    if not isinstance(codes, Sequence):
        raise InputError(f"missing is {codes!r}; expected a code or a list of codes, such as [-999].")
    return [text for code in codes if (text := str(code).strip())]


def parse_codes(codes: Sequence[str]) -> list[float]:
    texts = (normalize_text(code).replace(",", ".") for code in codes)
    return [float(text) for text in texts if re.fullmatch(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?", text)]


def format_code(code: float) -> str:
    return repr(code).removesuffix(".0")


def find_suspect_codes(values: Floats, *, are_weights: bool) -> list[float]:
    """The extreme `values` that look like codes and lie far outside the others. Any count can be 999."""
    if len(values) > _MAX_CHECKED_LENGTH:
        # A value that is not far from a part of the column is not far from the whole.
        part = np.append(values[: _MAX_CHECKED_LENGTH - 2], [np.fmin.reduce(values), np.fmax.reduce(values)])
        if len(np.unique(part)) > 4 * _MAX_CODE_COUNT and not find_suspect_codes(
            part, are_weights=are_weights
        ):
            return []
    suspects: list[float] = []
    low_codes = _list_extreme_codes(values, np.fmin)
    high_codes = _list_extreme_codes(values, np.fmax)
    if not low_codes and not high_codes:
        return suspects
    for sign, codes, opposite in ((-1, low_codes, high_codes), (1, high_codes, low_codes)):
        for count in range(len(codes), 0, -1):
            innermost = codes[count - 1]
            excluded = codes[:count] + [code for code in opposite[:1] if sign * code < 0]
            others = values[~np.isnan(values) & ~np.isin(values, excluded)]
            if len(others) < 2 or sign * innermost < 0 or (are_weights and 0 < innermost < _MIN_FILL_VALUE):
                continue
            low, high = float(others.min()), float(others.max())
            gap = low - innermost if sign < 0 else innermost - high
            factor = _MIN_RELATIVE_GAP_OF_SHORT_CODE if 0 < innermost < 100 else _MIN_RELATIVE_GAP
            is_unusual = not _is_usual_code(innermost)
            factor = _MIN_RELATIVE_GAP_OF_UNUSUAL_CODE if is_unusual else factor
            is_far = gap > factor * (high - low or abs(high)) and gap >= 9
            is_only_negative = low >= 0 and (
                innermost < -1 if are_weights else innermost <= -99 and not is_unusual
            )
            if is_far or is_only_negative:
                suspects += codes[:count]
                break
    return suspects


def _is_usual_code(value: float) -> bool:
    # Seven digits recognize a code that was stored as float32.
    return abs(value) >= _MIN_FILL_VALUE or bool(_CODE.fullmatch(f"{value:.{7 if value % 1 else 15}g}"))


def _list_extreme_codes(values: Floats, extreme: np.ufunc) -> list[float]:
    codes: list[float] = []
    while len(values) and len(codes) < _MAX_CODE_COUNT:
        value = float(extreme.reduce(values))
        if not (_is_usual_code(value) or _UNUSUAL_CODE.fullmatch(format_code(value))):
            break
        codes.append(value)
        values = values[values != value]
        if abs(value) >= _MIN_FILL_VALUE and (np.abs(values) > _MIN_FILL_VALUE / 1e6).any():
            return codes[:-1]  # The column itself is astronomical.
    return codes


def build_question(name: str, codes: Sequence[float]) -> AmbiguityError:
    texts = [format_code(code) for code in codes]
    listed = ", ".join(texts)
    answers: list[tuple[str, object]] = [
        (f"Keep {listed} as a value", []),
        (f"{listed} means missing", texts),
    ]
    return AmbiguityError(
        f"In column {name!r}, {listed} could mark a missing value, being far outside the others.",
        f"Set the option missing to {listed} to leave it out, or to '' to keep it.",
        "missing",
        dict(answers[::-1] if min(codes) < 0 else answers),  # A negative code is hardly ever a value.
    )
