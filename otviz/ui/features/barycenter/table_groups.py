"""Keeps the read options equal among entries that are groups of one table."""

from typing import Any

from otviz.ui.features.barycenter.entries import Entry, get_row_filter
from otviz.ui.inputs import Input


def copy_group_options(entry: Entry, before: Entry, after: Entry) -> Entry:
    """Apply the option changes from `before` to `after` to `entry`, if it is another group of that table.

    A group with strokes keeps its options, because the strokes belong to them.
    """
    if "drawing" in entry["input"] or not (have_same_file(entry, before) and have_same_file(entry, after)):
        return entry
    entry_filter, old_filter, new_filter = map(get_row_filter, (entry, before, after))
    group = {name: value for name, value in entry_filter.items() if value != old_filter.get(name)}
    upload = entry["input"]["upload"]
    had_same_options = _replace_row_filter(before["input"]["upload"], old_filter | group)["upload"] == upload
    if not (group and had_same_options and group.keys() <= old_filter.keys() & new_filter.keys()):
        return entry
    updated = _replace_row_filter(after["input"]["upload"], new_filter | group)
    return entry if updated["upload"] == upload else entry | {"input": updated}


def have_same_file(first: Entry, second: Entry) -> bool:
    first_data, second_data = (entry["input"].get("upload", {}).get("data") for entry in (first, second))
    return first_data is not None and first_data == second_data


def _replace_row_filter(upload: dict[str, Any], row_filter: dict[str, Any]) -> Input:
    return {"upload": upload | {"options": upload["options"] | {"where": row_filter}}}
