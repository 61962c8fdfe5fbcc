"""The display names and colors of entries."""

from collections.abc import Sequence

from otviz.render.palette import INPUTS
from otviz.ui.features.barycenter.entries import Entry, get_row_filter


def get_color(entry: Entry) -> tuple[int, int, int]:
    entry_id: int = entry["id"]
    return INPUTS[(entry_id - 1) % len(INPUTS)]


def format_label(entry: Entry) -> str:
    return f"Input {entry['id']}"


def format_name(entry: Entry) -> str:
    """Return the label, followed by the group and the file of an upload."""
    upload = entry["input"].get("upload")
    if upload is None:
        return format_label(entry)
    group = ", ".join(map(str, get_row_filter(entry).values()))
    return f"{format_label(entry)} ({f'{group} in ' if group else ''}{upload['name']})"


def format_short_names(entries: Sequence[Entry]) -> list[str]:
    """Return a name for each entry. An upload is named by what distinguishes it from the other uploads."""
    parts = [_list_name_parts(entry) for entry in entries]
    upload_parts = [set(entry_parts) for entry_parts in parts if entry_parts]
    common_parts = set.intersection(*upload_parts) if upload_parts else set()
    names = []
    for entry, entry_parts in zip(entries, parts, strict=True):
        if entry_parts:
            distinct = [text for role, text in entry_parts if (role, text) not in common_parts]
            names.append(", ".join(distinct) or entry_parts[0][1])
        elif "drawing" in entry["input"] or "preset" not in entry["input"]:
            names.append(format_label(entry))
        else:
            names.append(str(entry["input"]["preset"]))
    return names


def _list_name_parts(entry: Entry) -> list[tuple[str, str]]:
    """Return the (role, text) pairs that identify an upload, the most specific first."""
    upload = entry["input"].get("upload")
    if upload is None:
        return []
    options = upload["options"]
    columns = options.get("columns") or []
    parts = [
        *((f"where {column}", value) for column, value in get_row_filter(entry).items()),
        ("file", upload["name"]),
        ("sheet", options.get("sheet")),
        *(("column", column) for column in (columns if isinstance(columns, list) else [columns])),
        ("weights", options.get("weights") or None),
    ]
    return [(role, str(value)) for role, value in parts if value is not None]
