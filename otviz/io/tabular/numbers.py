"""Numbers as people write them: in any script, with decimal commas, thousands marks, units and flags.

The patterns are valid both in Python's `re` and in Arrow's RE2.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.arrays import Floats
from otviz.io.reading import FIXED_ANSWERS, AmbiguityError, DecimalMark
from otviz.io.tabular.cells import Texts, contains_bytes, match_pattern, replace_byte

MISSING = r"|n/?a|n\.a\.|nan|nat|null|none|<na>|missing|[-–—.?:…]+|#[a-z/0]+[!?]?|[-+]?(?:inf|infinity|∞)"
_MAX_VOTE_COUNT = 25  # Numbers that decide a decimal mark. A later one with the other mark is an error.
_FREQUENT_MISSING = pa.array(["", "NA"])


def _build_grammar(mark: str, thousands: str) -> str:
    indian = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+" + (f"|{indian}" if mark == "." else "")
    return rf"(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


_GRAMMARS: dict[DecimalMark, str] = {".": _build_grammar(".", ","), ",": _build_grammar(",", ".")}
_DIGITS = "|".join(_GRAMMARS.values())
# Any one non-ASCII character but a comparison counts as a currency sign: a wrong code page turns £ into Ł.
_CURRENCY = "[A-Z]{0,3}[$€£¥]|[A-Z]{3} |[^\\x00-\\x7f≤≥≦≧≈±–—〜▲△▼▽]"  # A triangle may be a sign.
_ANNOTATION = r"\(\d[\d.,]* ?%?\)|(?:±|\+/-) ?\d[\d.,]*|[¹²³⁴-⁹]⁾"  # A percentage, an error or a footnote.
_SUFFIX = (
    r"[^-⁰¹²³⁴-⁹¼-¾⅐-⅞–—〜~+<>≤≥=±.,:;/\d ][^\d,;]{0,14}(?:\^-?\d)?|[a-z/]*m[23]|[a-z]+/[a-z]+[23]|\[\d\d?\]"
    f"|{_ANNOTATION}"
)
NUMBER = rf"[-+]?(?:[$€£¥] ?)?-?(?:{_DIGITS})(?: ?[%$€£¥])?"
QUANTITY = rf"[-+]?(?:(?:{_CURRENCY}) ?)?-?(?:{_DIGITS})(?: ?(?:{_SUFFIX}))?"
_QUANTITY_PARTS = (
    rf"^(?P<sign>[-+]?)(?:(?P<prefix>{_CURRENCY}) ?)?(?P<inner_sign>-?)(?P<digits>{_DIGITS})"
    rf"(?: ?(?P<suffix>{_SUFFIX}))?$"
)
_FOOTNOTE_MARK = re.compile(rf" ?(?:[*†‡§#?!]+|\(\w{{1,3}}\)|\[\w{{1,3}}\]|{_ANNOTATION})$")
# One digit in parentheses is also a footnote or the number of a column, so it needs a longer one beside it.
ACCOUNTING_NEGATIVE = r"([$€£¥]?) ?\(([$€£¥]?) ?(\d[\d., ]*\d ?[%€]?|\d ?[%€])\)"
SHORT_ACCOUNTING_NEGATIVE = r"([$€£¥]?) ?\(([$€£¥]?)(\d)\)"
# Patterns of whole cells, and their replacements in the notation of `NUMBER`.
_NOTATIONS = {
    ACCOUNTING_NEGATIVE: r"-\1\2\3",
    r"–(\d[\d.,]*%?)": r"-\1",  # An en dash.
    r"(\d[\d.,]*[.,]\d\d+)-": r"-\1",  # A trailing minus sign. Without decimals, "85-" is an open bin.
    r"(\d[\d.' ]*)[.,][-–]": r"\1",  # A whole price.
    r"(-?)%(\d[\d.,]*)": r"\1\2%",  # Turkish.
    r"([-+]?\d*\.\d+)[dD]([-+]\d+)": r"\1e\2",  # Fortran.
    r"([-+]?\d[\d.,]*) ?[×x*·] ?10\^([-+]?\d+)": r"\1e\2",
}
_ANY_NOTATION = re.compile("|".join(_NOTATIONS), re.ASCII)
# The observation flags of Eurostat and SDMX, such as p for provisional.
_FLAG = re.compile(r"[abcdefnprsuz]{1,3}|[AEFPRU]")
# These change a value, so they cannot be dropped from some cells of a column.
_MULTIPLIER = re.compile(
    r"[kKmMBGT千万萬億亿만억]|(?i:bn|mn|[mbt]r?[il].*|mrd.*|thous.*|tsd.*|тыс.*|мл.*|lakh.*|cr.*)"
)


@dataclass(frozen=True)
class ParsedNumbers:
    """`values` is NaN where a cell holds no number. `affixes` has each cell's unit or flag."""

    values: Floats
    affixes: Texts | None = None


@cache
def _get_ascii_translation() -> dict[int, str]:
    digits = {
        code: str(unicodedata.decimal(chr(code))) for code in range(0x660, 0x2000) if chr(code).isdecimal()
    }
    full_width = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    signs = zip("−\u00a0\u202f\u2009\u3000\u066b\u066c\u066a￥", "-    .,%¥", strict=True)
    return digits | full_width | {ord(sign): replacement for sign, replacement in signs}


def normalize_text(text: str) -> str:
    """Replace the digits, signs and spaces of other scripts with ASCII."""
    return text if text.isascii() else text.translate(_get_ascii_translation())


def normalize_texts(texts: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(texts)).as_py() is not False:
        return texts
    distinct = texts.unique()
    normalized = pa.array(map(normalize_text, distinct.to_pylist()), pa.string())
    return normalized.take(pc.index_in(texts, distinct))


def rewrite_notation(text: str) -> str:
    """Rewrite a cell in one of `_NOTATIONS`, such as "(49.2)", as a `NUMBER`."""
    if _ANY_NOTATION.fullmatch(text):
        for pattern, replacement in _NOTATIONS.items():
            if match := re.fullmatch(pattern, text):
                return match.expand(replacement)
    return text


def rewrite_notations(texts: Texts) -> Texts:
    """`rewrite_notation` for a column. Beside minus signs, parentheses mean something else, and stay."""
    if not match_pattern(texts, _ANY_NOTATION.pattern).any():
        return texts
    notations = dict(_NOTATIONS)
    if match_pattern(texts, r"-\d.*").any():
        del notations[ACCOUNTING_NEGATIVE]
    elif match_pattern(texts, ACCOUNTING_NEGATIVE).any():
        notations[SHORT_ACCOUNTING_NEGATIVE] = notations[ACCOUNTING_NEGATIVE]
    for pattern, replacement in notations.items():
        texts = pc.replace_substring_regex(texts, f"^{pattern}$", replacement)
    return texts


def cast_plain(texts: Texts, mark: DecimalMark = ".") -> Floats | None:
    """The fast path: the values if every cell is a bare number or empty, and otherwise None."""
    if mark == ",":
        if contains_bytes(texts, b".") and pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = replace_byte(texts, b",", b".")
    try:
        values = pc.cast(texts, pa.float64())
    except pa.ArrowInvalid:
        try:
            values = pc.cast(pc.if_else(pc.is_in(texts, _FREQUENT_MISSING), None, texts), pa.float64())
        except pa.ArrowInvalid:
            return None
    return replace_infinite(np.asarray(values))


def replace_infinite(values: Floats) -> Floats:
    is_infinite = np.isinf(values)
    return np.where(is_infinite, np.nan, values) if is_infinite.any() else values


def infer_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark, if some of the numbers in `texts` can be read in only one way."""
    marked = (rewrite_notation(text) for text in texts if "." in text or "," in text)
    digits = (parts["digits"] for text in marked if (parts := re.match(_QUANTITY_PARTS, text, re.ASCII)))
    readings = ([mark for mark in _GRAMMARS if re.fullmatch(_GRAMMARS[mark], text)] for text in digits)
    votes = list(islice((marks[0] for marks in readings if len(marks) == 1), _MAX_VOTE_COUNT))
    return max(_GRAMMARS, key=votes.count) if votes else None


def choose_mark(texts: Texts, name: str, table_mark: DecimalMark | None, separator: str) -> DecimalMark:
    """Go by the column, then by the rest of the table, and ask what "1,234" means."""
    if separator != ";" and table_mark != "," and not pc.any(pc.match_substring(texts, ",")).as_py():
        return "."
    is_ambiguous = match_pattern(texts, r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
    decisive = texts.filter(~is_ambiguous & match_pattern(texts, r".*[.,].*"))
    if mark := infer_mark(decisive[:1000].to_pylist()) or table_mark:
        return mark
    ambiguous = texts.filter(is_ambiguous)
    if len(ambiguous := ambiguous.filter(match_pattern(ambiguous, QUANTITY))):
        raise build_mark_question(name, ambiguous[0].as_py())
    return "."


def build_mark_question(name: str, example: str) -> AmbiguityError:
    return AmbiguityError(
        f"In column {name!r}, {example!r} could have a decimal mark or a thousands mark.",
        "Set the option decimal to '.' or ','.",
        "decimal",
        FIXED_ANSWERS["decimal"],
    )


def parse_number(digits: str, mark: DecimalMark) -> float:
    """One unsigned number without affixes, or NaN."""
    if not re.fullmatch(_GRAMMARS[mark], digits):
        return np.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(mark, "."))


def parse_numbers(texts: Texts, mark: DecimalMark) -> ParsedNumbers:
    """Split each cell into a number and its affix. 10% is 0.1, as in a spreadsheet."""
    if (plain := cast_plain(texts, mark)) is not None:
        return ParsedNumbers(plain)
    parts = pc.extract_regex(texts, _QUANTITY_PARTS)
    sign, prefix, inner_sign, digits, suffix = (
        pc.fill_null(pc.struct_field(parts, index), "") for index in range(5)
    )
    is_number = match_pattern(digits, _GRAMMARS[mark])
    bare = pc.replace_substring_regex(digits.filter(is_number), rf"[^-+\deE{mark}]", "")
    bare = pc.replace_substring(bare, mark, ".")
    is_percent = np.asarray(pc.starts_with(suffix.filter(is_number), "%"), dtype=bool)
    has_exponent = match_pattern(bare, ".*e.*") if is_percent.any() else is_percent
    # Moving the decimal point in the text rounds once, so that 0.7% is exactly the float 0.007.
    exponents = pc.if_else(pa.array(is_percent & ~has_exponent), "e-2", "")
    magnitudes = np.asarray(pc.cast(pc.binary_join_element_wise(bare, exponents, ""), pa.float64()))
    values = np.full(len(texts), np.nan)
    values[is_number] = np.where(is_percent & has_exponent, magnitudes / 100, magnitudes)
    values[np.asarray(pc.or_(pc.equal(sign, "-"), pc.equal(inner_sign, "-")), dtype=bool)] *= -1
    affixes = pc.utf8_trim_whitespace(pc.binary_join_element_wise(prefix, suffix, " "))
    return ParsedNumbers(replace_infinite(values), affixes)


def is_flag(affix: str) -> bool:
    return bool(_FLAG.fullmatch(affix) or is_footnote_mark(affix))


def is_footnote_mark(affix: str) -> bool:
    return bool(_FOOTNOTE_MARK.fullmatch(affix))


def strip_flags(affix: str) -> str:
    """The unit in an affix such as "kg*" or "% p"."""
    unit = _FOOTNOTE_MARK.sub("", affix)
    head, _, tail = unit.rpartition(" ")
    return head if head and _FLAG.fullmatch(tail) else unit


def find_unit(affixes: Collection[str]) -> str | None:
    """The unit that all the distinct `affixes` of a column share, allowing for a plural."""
    units = sorted({strip_flags(affix) for affix in affixes}, key=len)
    is_plural = len(units) == 2 and len(units[0]) > 2 and units[1].startswith(units[0])
    return (units[-1] or None) if len(units) == 1 or is_plural else None


def find_conflicting_affix(affixes: Collection[str]) -> str | None:
    """An affix that makes its number incomparable with the others: a second unit, or a multiplier."""
    if find_unit(affixes):
        return None
    units = {affix: unit for affix in affixes if (unit := strip_flags(affix)) and not _FLAG.fullmatch(unit)}
    # Letters are flags only beside bare numbers: "5 s" beside "2 min" is a second unit.
    has_bare_number = any(not strip_flags(affix) for affix in affixes)
    if units and not (has_bare_number and find_unit(units)):
        return list(affixes)[-1] if len(units) == 1 else list(units)[1]
    return next((affix for affix, unit in units.items() if _MULTIPLIER.fullmatch(unit)), None)
