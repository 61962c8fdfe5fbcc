"""Bin labels as positions. A label is a range or a bound, with any words around its numbers.

No language is assumed: "5岁以下" is the lowest bin because 5 is where the lowest range begins.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from otviz.core.arrays import Floats
from otviz.io.reading import DecimalMark
from otviz.io.tabular import numbers
from otviz.io.tabular.cells import Mask

MAX_LABEL_LENGTH = 80  # Longer text is prose. The limit also bounds the time of every pattern here.

_DIGITS = r"(?:\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*|(?<!\w)\.\d+)(?:e[-+]\d+)?"
_TOKEN = re.compile(rf"((?<![\w.])-[$€£¥]?)?({_DIGITS})")
_INTERVAL = re.compile(rf"[\[(\]] ?(-?(?:{_DIGITS}|inf)) ?(?:, |; ?|,) ?(-?(?:{_DIGITS}|inf)) ?[\])\[]")
_CONNECTOR = re.compile(r"[-–—~〜_<≤]|\.\.|[^\W\dx]")
_BELOW = re.compile(r"[<≤≦]\D*\d.*")
_ABOVE = re.compile(r"[>≥≧]\D*\d.*|.*\d\D*\+\D*")
_BARE_RANGE = re.compile(rf"-?{_DIGITS} ?(?:[-–—~〜]|to|\.\.) ?-?{_DIGITS}\D*|[\[(].*[\])]")
_YEAR_RANGE = re.compile(r"(\D*)(\d\d)(\d\d) ?[-–/] ?(\d\d)(\D*)")
_TIME_RANGE = re.compile(r"(\d\d?):(\d\d)[^\d:]{1,6}(\d\d?):(\d\d)")  # Converted to hours.
_UNIT_EXPONENT = re.compile(r"(?<=[\d /ck]m)[23]\b")  # As in "m2", which holds no edge.
_MULTIPLIERS = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
_MULTIPLIERS |= dict.fromkeys("万萬만", 1e4) | dict.fromkeys("億亿억", 1e8)
_MULTIPLIER = re.compile(r" ?([万萬만億亿억]|(?:k|[mb]n?)\b)")


@dataclass(frozen=True)
class Label:
    """A label's one or two numbers. `direction` is -1 or 1 if a sign such as < or + marks an open bin."""

    edges: tuple[float, ...]
    words: str = ""
    direction: int = 0


@dataclass(frozen=True)
class Bins:
    """For each label its center, or NaN, and whether it spans other bins as "0-14" spans "0-4"."""

    centers: Floats
    is_aggregate: Mask


def _normalize_label(text: str) -> str:
    return _UNIT_EXPONENT.sub(lambda digit: "²³"[int(digit[0]) - 2], numbers.normalize_text(text).lower())


def _parse_labels(texts: Sequence[str], mark: DecimalMark) -> dict[int, Label]:
    """The labels of one series, by their index in `texts`.

    A suffix such as k or M may be a unit. It multiplies only beside a currency sign, or where the series
    changes scale, as in "500k-1M" or "500-1k".
    """
    labels = {index: label for index, text in enumerate(texts) if (label := parse_label(text, mark))}
    if not any(_MULTIPLIER.search(label.words) for label in labels.values()) and all(
        index in labels or not _MULTIPLIER.search(text.lower()) for index, text in enumerate(texts)
    ):
        return labels
    scaled = {
        index: label
        for index, text in enumerate(texts)
        if (label := parse_label(text, mark, applies_multipliers=True))
    }
    has_currency = any(re.search("[$€£¥₹]", text) for text in texts)
    is_more_contiguous = _count_adjacent(_list_ranges(scaled.values())) > _count_adjacent(
        _list_ranges(labels.values())
    )
    suffixes = {
        match[1] for text in texts for match in re.finditer(rf"\d{_MULTIPLIER.pattern}", text.lower())
    }
    return scaled if has_currency or is_more_contiguous or len(suffixes) > 1 else labels


def parse_label(text: str, mark: DecimalMark, *, applies_multipliers: bool = False) -> Label | None:
    text = _normalize_label(text)
    if len(text) > MAX_LABEL_LENGTH:
        return None
    if interval := _INTERVAL.fullmatch(text):
        low, high = interval.groups()
        if "inf" in text:
            edge, direction = (high, -1) if "inf" in low else (low, 1)
            return _validate_label(Label((_parse_signed(edge, mark),), "inf", direction))
        return _validate_label(Label((_parse_signed(low, mark), _parse_signed(high, mark))))
    if (years := _YEAR_RANGE.fullmatch(text)) and "15" <= years[2] <= "21":
        start = int(years[2] + years[3])
        return Label((start, start + (int(years[4]) - start) % 100), (years[1] + years[5]).strip())
    if times := _TIME_RANGE.fullmatch(text):
        start_time, end_time = (int(times[index]) + int(times[index + 1]) / 60 for index in (1, 3))
        return _validate_label(Label((start_time, end_time or 24)))
    return _parse_numbers_in(text, mark, applies_multipliers)


def _parse_numbers_in(text: str, mark: DecimalMark, applies_multipliers: bool) -> Label | None:
    tokens = list(_TOKEN.finditer(text))
    if len(tokens) not in (1, 2):
        return None
    edges = [numbers.parse_number(token[2], mark) * (-1 if token[1] else 1) for token in tokens]
    end = tokens[-1].end()
    if applies_multipliers:
        suffixes = [_MULTIPLIER.match(text, token.end()) for token in tokens]
        if not suffixes[0] and abs(edges[0]) <= abs(
            edges[-1]
        ):  # "10-20k" starts at 10k, but "500-1k" at 500.
            suffixes[0] = suffixes[-1]
        edges = [
            edge * (_MULTIPLIERS[suffix[1]] if suffix else 1)
            for edge, suffix in zip(edges, suffixes, strict=True)
        ]
        end = suffixes[-1].end() if suffixes[-1] else end
    words = " ".join(f"{text[: tokens[0].start()]} {text[end:]}".split())
    if len(tokens) == 1:
        direction = -1 if _BELOW.fullmatch(text) else 1 if _ABOVE.fullmatch(text) else 0
        return _validate_label(Label((edges[0],), words, direction))
    if not _CONNECTOR.search(text[tokens[0].end() : tokens[1].start()]):
        if not tokens[1][1]:
            return None
        edges[1] = -edges[1]  # The dash joins the numbers, as in "10%-20%".
    return _validate_label(Label(tuple(edges), words))


def _parse_signed(text: str, mark: DecimalMark) -> float:
    return numbers.parse_number(text.lstrip("-"), mark) * (-1 if text.startswith("-") else 1)


def _validate_label(label: Label) -> Label | None:
    return label if label.edges[0] <= label.edges[-1] else None  # NaN fails too.


def _parse_with_any_mark(text: str) -> Label | None:
    return parse_label(text, ".") or parse_label(text, ",")


def is_unambiguous_label(text: str) -> bool:
    """Whether `text` is a bin without support from its neighbors: "10-19", "(0, 5]", "<10" or "80+"."""
    label = None if text[:1].isalpha() else _parse_with_any_mark(text)
    if label is None:
        return False
    is_bare_range = bool(_BARE_RANGE.fullmatch(numbers.normalize_text(text)))
    return label.direction != 0 or (len(label.edges) == 2 and is_bare_range)


def infer_mark(texts: Sequence[str]) -> DecimalMark | None:
    """The decimal mark that the labels imply. "500-999" shows that the point in "1.000-1.999" is none."""
    labels = [_normalize_label(text) for text in texts if len(text) <= MAX_LABEL_LENGTH]
    tokens: list[str] = []
    for label in labels:
        interval = _INTERVAL.fullmatch(label)
        tokens += interval.groups() if interval else [match[2] for match in _TOKEN.finditer(label)]
    if mark := numbers.infer_mark(tokens):
        return mark
    marks = set(re.findall("[.,]", "".join(tokens)))
    if not marks:
        return "."
    if len(marks) == 1 and any(token.isdecimal() and int(token) > 0 for token in tokens):
        decimal: DecimalMark = "." if "." in marks else ","
        other: DecimalMark = "," if decimal == "." else "."
        return max((other, decimal), key=lambda mark: _count_ordered(texts, mark))
    return None


def _count_ordered(texts: Sequence[str], mark: DecimalMark) -> int:
    labels = [label for text in texts if (label := parse_label(text, mark))]
    return len(labels) + _count_adjacent(_list_ranges(labels))


def _list_ranges(labels: Iterable[Label | None]) -> list[tuple[float, ...]]:
    return sorted({label.edges for label in labels if label and len(label.edges) == 2})


def _count_adjacent(ranges: list[tuple[float, ...]]) -> int:
    """How many ranges begin where another ends, or at the next integer."""
    ends = np.sort([high for low, high in ranges if low < high])
    starts = np.array([low for low, _ in ranges])
    return int((np.searchsorted(ends, starts, "right") > np.searchsorted(ends, starts - 1)).sum())


def are_bins(texts: Sequence[str], min_range_count: int = 1) -> bool:
    """Whether distinct `texts` are a series of bins: mostly adjacent ranges, or integers with an open end."""
    patterns = {re.sub(r"\d+", "0", text) for text in texts}
    if len(patterns) == 1 and patterns.pop().count("0") < 2:  # Identifiers, such as "id17".
        return False
    labels = list(_parse_labels(texts, infer_mark(texts) or ".").values())
    ranges = _list_ranges(labels)
    if 2 * len(labels) < len(texts) or not labels:
        return False
    if not ranges:
        return _has_open_end(labels)
    if len(ranges) < min_range_count:
        return False
    if len(ranges) > 1 and 2 * _count_adjacent(ranges) >= len(ranges) - 1 and 4 * len(ranges) >= len(labels):
        return True
    # Empty bins may have been omitted from a series of equal ones.
    are_disjoint = all(before[0] < before[1] <= after[0] for before, after in pairwise(ranges))
    if 2 * len(ranges) > len(labels) > 1 and are_disjoint and len({round(b - a, 9) for a, b in ranges}) == 1:
        return True
    # A few ranges among single values, as in "0", "1", "2", "3-5", must continue them.
    spans = [(label.edges[0], label.edges[-1]) for label in labels]
    spans.sort()
    return len(spans) > 1 and all(0 <= after[0] - before[1] <= 1 for before, after in pairwise(spans))


def count_labels(texts: Sequence[str]) -> int:
    """How many of `texts` are a bound or an ordered range."""
    return len(_parse_labels(texts, infer_mark(texts) or "."))


def find_connector(text: str) -> str | None:
    """The text between exactly two numbers, or None. A sign, a suffix and the "s" of "s2" are left out."""
    text = _normalize_label(text)
    tokens = list(_TOKEN.finditer(text))
    if len(tokens) != 2:
        return None
    return re.sub(r"^\w+(?= )|(?<= )\w+$", "", text[tokens[0].end() : tokens[1].start()]).strip()


def _has_open_end(labels: list[Label]) -> bool:
    """As in "0", "1", "2+". A ">5" among measurements continues no count, so it is no bin."""
    unit = _find_common_words(labels)
    points = sorted(label.edges[0] for label in labels if _is_point(label, unit))
    bounds = [label for label in labels if not _is_point(label, unit)]
    if not points or not 0 < len(bounds) <= 2 or any(point % 1 for point in points):
        return False
    is_consecutive = points[-1] - points[0] == len(points) - 1
    for bound in bounds:
        has_words = bound.words[:1].isalpha() and not numbers.is_flag(bound.words)
        is_above = bound.direction >= 0 and 0 <= bound.edges[0] - points[-1] <= 1
        is_below = bound.direction <= 0 and 0 <= points[0] - bound.edges[0] <= 1 and is_consecutive
        if not ((is_above or is_below) and (bound.direction or (has_words and is_consecutive))):
            return False
    return True


def _find_common_words(labels: Sequence[Label]) -> str:
    """The words around the numbers of closed bins, such as "years"."""
    closed = [label for label in labels if len(label.edges) == 2] or [
        label for label in labels if not label.direction
    ]
    counts = Counter(label.words for label in closed)
    return max(counts, key=lambda words: (counts[words], -len(words)), default="")


def _is_point(label: Label, unit: str) -> bool:
    return len(label.edges) == 1 and not label.direction and label.words in unit


def _is_same_unit(words: str, unit: str) -> bool:
    """Whether one contains the other, as "years" does "year". The prefix of "km" makes it differ from "m"."""
    shorter, longer = sorted((words, unit), key=len)
    return re.search(rf"(?<![a-zµμ]){re.escape(shorter)}", longer) is not None


def locate_bins(texts: Sequence[str], mark: DecimalMark) -> Bins:
    """Locate distinct labels. An open bin is as wide as the closed bin next to it."""
    labels = _parse_labels(texts, mark)
    unit = _find_common_words(list(labels.values()))
    # "100未満" has the words of "100~200未満", but a bin that ends where the ranges begin is open.
    first_edge = min((low for low, _ in _list_ranges(labels.values())), default=0)
    for index, label in labels.items():
        if (
            len(label.edges) == 1 and 0 <= first_edge + label.edges[0] <= 1 < first_edge
        ):  # "-14", then "15-24".
            labels[index] = Label((-label.edges[0],), label.words, -1)
    closed = {
        index: (label.edges[0], label.edges[-1])
        for index, label in labels.items()
        if len(label.edges) == 2
        or (_is_point(label, unit) and not (label.words and label.edges[0] == first_edge > 0))
    }
    bins = Bins(np.full(len(texts), np.nan), np.zeros(len(texts), dtype=bool))
    if not closed:
        return bins
    aggregates = _find_aggregates(set(closed.values()))
    ordered = sorted(set(closed.values()) - aggregates)
    edges = {edge for span in ordered for edge in span}
    has_one_scale = all(edges.issuperset(span) for span in aggregates) and all(
        0 <= after[0] - before[1] <= 1 for before, after in pairwise(ordered)
    )
    # A closed bin in another unit, such as months among years, has no position.
    comparable = {
        index: span
        for index, span in closed.items()
        if has_one_scale or _is_same_unit(labels[index].words, unit)
    }
    aggregates &= _find_aggregates(set(comparable.values()))
    for index, label in labels.items():
        if index not in closed:
            bins.centers[index], bins.is_aggregate[index] = _locate_open_bin(label, ordered)
        elif index in comparable:
            bins.centers[index], bins.is_aggregate[index] = (
                sum(closed[index]) / 2,
                closed[index] in aggregates,
            )
    return bins


def _find_aggregates(spans: set[tuple[float, float]]) -> set[tuple[float, float]]:
    """The spans that contain another. A single value on the edge of a range, as 0 on 0-5, is not in it."""
    ordered = sorted(spans, key=lambda span: (span[0], -span[1]))
    return {
        outer
        for outer, inner in pairwise(ordered)
        if inner[1] <= outer[1] and (inner[0] < inner[1] or outer[0] < inner[0] < outer[1])
    }


def _locate_open_bin(label: Label, ordered: list[tuple[float, float]]) -> tuple[float, bool]:
    """The center of an open bin, and whether it overlaps closed bins."""
    edge, lowest, highest = label.edges[0], ordered[0][0], ordered[-1][1]
    direction = label.direction
    if not direction:
        distances = {-1: lowest - edge, 1: edge - highest}
        direction = next((side for side, distance in distances.items() if 0 <= distance <= 1), 0)
    if not direction:
        is_on_edge = any(edge in span for span in ordered)
        return (edge, lowest < edge < highest) if is_on_edge else (np.nan, False)
    if direction < 0:
        return _extend_downward(ordered, edge, stops_at_zero=lowest > 0), edge >= ordered[0][1] > lowest
    mirrored = [(-high, -low) for low, high in ordered[::-1]]
    if edge < lowest:  # As in "1M+" after "500k-999k".
        return np.nan, False
    return -_extend_downward(mirrored, -edge), edge <= ordered[-1][0] < highest


def _extend_downward(
    ordered: list[tuple[float, float]], edge: float, *, stops_at_zero: bool = False
) -> float:
    """The center of a bin below `edge`, with the width of the first bin and the usual gap, as 19 to 20.

    With `stops_at_zero`, "Under 5" before "5-17" spans 0 to 4.
    """
    low, high = ordered[0]
    width = high - low
    gap = ordered[1][0] - high if len(ordered) > 1 else float(width == 0)
    if gap > 1 and gap >= width > 0:  # Empty bins were omitted. Only a width such as 10-19's implies a gap.
        gap = float(width % 5 == 4)
    upper_edge = edge if low - edge > max(gap, 1) else low - gap
    center = upper_edge - width / 2
    return max(center, upper_edge / 2, 0) if stops_at_zero and edge > 0 else center


def are_edges(lower: Floats, upper: Floats) -> bool:
    """Whether two columns bound a series of three or more bins: each begins where the previous one ends."""
    widths, gaps = upper - lower, lower[1:] - upper[:-1]
    if len(lower) < 3 or not (widths > 0).all():
        return False
    return bool((np.abs(gaps) <= 1e-6 * widths[1:]).all() or ((gaps == 1) & (widths[1:] > 1)).all())


def are_year_ranges(texts: Sequence[str]) -> bool:
    """Whether distinct labels such as "2010-11" and "2011-12" are seasons, and not months."""
    if len(texts) < 2 or not all(_YEAR_RANGE.fullmatch(text) for text in texts):
        return False
    ranges = _list_ranges(parse_label(text, ".") for text in texts)
    widths = {high - low for low, high in ranges}
    return widths == {1} or (len(widths) == 1 and _count_adjacent(ranges) == len(texts) - 1)
