"""The order of a sequence's inputs."""

import re
from collections.abc import Sequence

_DIGITS = re.compile(r"([0-9]{1,100})")
_DAY_OR_MONTH_FIRST = re.compile(r"[0-9]{1,2}[./-]([0-9]{1,2}[./-][0-9]{2}|[0-9]{4})")


def get_natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key under which "frame2" precedes "frame10", whatever the case."""
    parts = _DIGITS.split(name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_numbered_series(names: Sequence[str]) -> bool:
    """Whether `names` are distinct, and differ only in their numbers."""
    return len(set(names)) == len(names) and len({_DIGITS.sub("0", name) for name in names}) == 1


def is_unsorted_series(names: Sequence[str]) -> bool:
    """Whether `names` are a numbered series that neither ascends nor descends, as a wildcard may list it."""
    ascending = sorted(names, key=get_natural_key)
    return is_numbered_series(names) and list(names) not in (ascending, ascending[::-1])


def sort_groups(groups: Sequence[str]) -> list[str]:
    """Sort numbers, ISO dates and other numbered series. Names such as months keep the table's order."""
    try:
        return sorted(groups, key=float)
    except ValueError:
        has_trailing_years = any(map(_DAY_OR_MONTH_FIRST.match, groups))
        is_sortable = is_numbered_series(groups) and not has_trailing_years
        return sorted(groups, key=get_natural_key) if is_sortable else list(groups)
