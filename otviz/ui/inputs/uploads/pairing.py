"""Keeps the two sides of a comparison comparable when the options of one side change."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from otviz import InputError
from otviz.ui.inputs.files import get_reading, update_options
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.selection import is_table_selection, list_sibling_inputs

COLUMN_OPTIONS = ("columns", "weights", "layout")


def derive_paired_upload(before: Upload, after: Upload, other: Upload) -> Upload | None:
    """`other` with the change from `before` to `after`, or None if it should stay as it is.

    Two parts of one table share every change, and two images share their pixel size. A change is repeated
    only if `other` agreed with `before` on it, so a difference that the user has set up is retained.
    """
    if before["data"] != after["data"]:
        return None
    old_size, new_size, other_size = (
        upload["options"].get("pixel_size") for upload in (before, after, other)
    )
    if new_size != old_size:
        return update_options(other, {"pixel_size": new_size}) if other_size == old_size else None
    if other["data"] != after["data"]:
        return None
    with suppress(InputError):
        if not is_table_selection(after):
            return None
        candidates = _generate_candidates(before, after, other)
        return next((candidate for candidate in candidates if _is_usable(candidate, after, other)), None)
    return None


def match_columns(upload: Upload, other: Upload) -> Upload | None:
    """`other` with the columns of `upload`, if that is a change and leaves two different selections."""
    if not upload["options"].get("columns"):
        return None
    matched = update_options(other, {name: upload["options"].get(name) for name in COLUMN_OPTIONS})
    with suppress(InputError):
        return matched if _is_usable(matched, upload, other) else None
    return None


def is_same_selection(first: Upload, second: Upload) -> bool:
    return first["data"] == second["data"] and _flatten_options(first) == _flatten_options(second)


def _is_usable(candidate: Upload, *existing: Upload) -> bool:
    """Whether `candidate` differs from `existing` and reads without a question. May raise InputError."""
    return (
        not any(is_same_selection(candidate, upload) for upload in existing) and not get_reading(candidate)[1]
    )


def _generate_candidates(before: Upload, after: Upload, other: Upload) -> Iterator[Upload]:
    old, new, other_options = map(_flatten_options, (before, after, other))
    changed = {name for name in old | new if old.get(name) != new.get(name)}
    agreed = {name for name in (*changed, *COLUMN_OPTIONS) if other_options.get(name) == old.get(name)}
    old_where, new_where, other_where = (
        upload["options"].get("where") or {} for upload in (before, after, other)
    )
    if changed and changed <= agreed:
        conditions = other_where | {name[1]: new.get(name) for name in changed if isinstance(name, tuple)}
        where = {column: value for column, value in conditions.items() if value is not None}
        options = {name: after["options"].get(name) for name in agreed if isinstance(name, str)}
        yield update_options(other, options | {"where": where or None})

    # A new grouping column: the other side takes the next group.
    if new_where.keys() - old_where.keys() and old_where.keys() == other_where.keys():
        ungrouped = [update_options(upload, {"where": None}) for upload in (before, after, other)]
        if any(is_same_selection(upload, ungrouped[2]) for upload in ungrouped[:2]):
            yield from (sibling["upload"] for sibling in list_sibling_inputs({"upload": after})[:1])


def _flatten_options(upload: Upload) -> dict[Any, Any]:
    """The options, with each condition under its own key, and without values that equal the default."""
    options = dict(upload["options"])
    conditions = {("where", column): value for column, value in (options.pop("where", None) or {}).items()}
    if options.get("columns"):
        if options.get("layout") == ("heights" if options.get("weights") else "samples"):
            del options["layout"]
        if options.get("weights") == "":
            del options["weights"]
    return options | conditions
