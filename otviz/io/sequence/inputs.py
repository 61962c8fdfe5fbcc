"""The inputs of a sequence: files, the pages of one image, or the groups or columns of one table."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from otviz.core.errors import InputError
from otviz.io.images import ImageFile
from otviz.io.reading import Options, format_names, prefix_errors
from otviz.io.sequence.hyperstacks import select_hyperstack_pages
from otviz.io.sequence.order import sort_groups
from otviz.io.tables import TableFile

if TYPE_CHECKING:
    from otviz.io.tabular.table import Table

MIN_INPUT_COUNT, MAX_INPUT_COUNT = 2, 200
_TIME_COLUMN_NAME = re.compile(r"(?i)years?|yr|date|time|month|week|day|quarter|period|frame|step|t")
_YEAR_HEADING = re.compile(r"\D{0,5}(1[5-9]|2[01])[0-9]{2}(\D.*)?")


@dataclass(frozen=True)
class SequenceInput:
    """One input. Its file is opened on demand, so that only a few decoded images are in memory."""

    file_name: str
    open_file: Callable[[], ImageFile | TableFile]
    """Inputs from one file share this object, and are then decoded in one pass."""
    options: Options


def check_input_count(count: int) -> None:
    if not MIN_INPUT_COUNT <= count <= MAX_INPUT_COUNT:
        raise InputError(
            f"A sequence takes {MIN_INPUT_COUNT} to {MAX_INPUT_COUNT} inputs, and this one has {count:,}."
        )


def split_file(file: ImageFile | TableFile, options: Options, group: str | None = None) -> list[Options]:
    """The options of each input in `file`: its pages or arrays, or the result of `split_table`."""
    with prefix_errors(file.name):
        if isinstance(file, TableFile):
            table = file.select_table(options)
            if (group := group or choose_group_column(table, options)) is None:
                _check_one_group(table, options)
            return split_table(table, options, group)
        if group:
            raise InputError(f"`group` is {group!r}, but a picture has no columns.")
        if file.sheets and options.get("sheet") is None:
            return [options | {"sheet": name} for name in sort_groups(file.sheets)]
        if pages := select_hyperstack_pages(file, options.get("page")):
            check_input_count(len(pages))
            return [options | {"page": page} for page in pages]
        page_count = file.page_count
        if file.sheets and (image := file.decode(options)):
            page_count = image.pixels.page_count
        if page_count == 1 or options.get("page") is not None:
            return [options]
        check_input_count(page_count)
        return [options | {"page": index + 1} for index in range(page_count)]


def split_table(table: Table, options: Options, group: str | None) -> list[Options]:
    """The options for each value of the column `group`. Without it, for each column of weights or samples."""
    where = dict(options.get("where") or {})
    if group is not None:
        where.pop(group := table.column(group).name, None)
        return [
            options | {"where": where | {group: value}} for value in sort_groups(table.groups(group, where))
        ]
    if years := list_year_columns(table):
        return [_select_column(table, options, name) for name in years]
    if options.get("weights"):
        fixed = {*where, *(table.column(name).name for name in _list_columns(options))}
        return [options | {"weights": name} for name in table.numeric_names if name not in fixed]
    return [options | {"columns": [name]} for name in table.numeric_names if name not in where]


def choose_group_column(table: Table, options: Options) -> str | None:
    """The column that holds a time, or None if each column is one. Raises InputError if neither is so."""
    if list_year_columns(table):
        return None
    used = {*(options.get("where") or ()), *map(str, _list_columns(options)), options.get("weights")}
    candidates = [name for name in table.names if name not in used]
    for name in candidates:
        is_time = _TIME_COLUMN_NAME.fullmatch(name) or table.column(name).kind == "dates"
        if is_time and 2 * len(table.groups(name)) <= table.rows:
            return name
    raise InputError(
        f"Set the option group to the column that tells the inputs apart: {format_names(candidates)}."
    )


def list_year_columns(table: Table) -> list[str]:
    """The numeric columns that are named for a year, if there are several."""
    names = [name for name in table.numeric_names if _YEAR_HEADING.fullmatch(name)]
    return sort_groups(names) if len(names) >= MIN_INPUT_COUNT else []


def create_labels(inputs: Sequence[SequenceInput]) -> list[str]:
    """Name each input by what distinguishes it from the others."""
    parts = [_list_label_parts(item) for item in inputs]
    common = set.intersection(*map(set, parts)) if parts else set()
    return [
        ", ".join(text for role, text in item_parts if (role, text) not in common) or item_parts[0][1]
        for item_parts in parts
    ]


def _check_one_group(table: Table, options: Options) -> None:
    """Rows whose bins repeat belong to several groups, such as countries, and must not be summed unasked."""
    from otviz.io.tabular.defaults import choose_default_options

    if options.get("where") or not any(column.kind == "bins" for column in table.columns):
        return
    for name in choose_default_options(table, 1, options).get("where") or ():
        raise InputError(
            f"The rows belong to several groups. Set the option where to one value of {name!r}: "
            f"{format_names(table.groups(name), 5)}."
        )


def _select_column(table: Table, options: Options, name: str) -> Options:
    """A column holds weights if another one holds positions, and otherwise samples."""
    has_bins = any(column.kind == "bins" for column in table.columns)
    years = list_year_columns(table)
    has_positions = any(column not in years for column in _list_columns(options))
    if has_bins or has_positions:
        return options | {"weights": name}
    return options | {"columns": [name], "weights": None}


def _list_columns(options: Options) -> Sequence[str | int]:
    columns = options.get("columns") or ()
    return [columns] if isinstance(columns, str) else columns


def _list_label_parts(item: SequenceInput) -> list[tuple[str, str]]:
    options = item.options
    parts = [
        ("file", PurePath(item.file_name).stem),
        ("sheet", options.get("sheet")),
        ("page", options.get("page") and f"page {options['page']}"),
        *((f"where {name}", value) for name, value in (options.get("where") or {}).items()),
        *(("column", name) for name in _list_columns(options)),
        ("weights", options.get("weights") or None),
    ]
    return [(role, str(value)) for role, value in parts if value is not None]
