"""Derives reader options for an uploaded table: default columns, row filters and the table's other inputs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from otviz import InputError
from otviz.io import ImageFile, Options, TableFile
from otviz.ui.inputs.files import get_reading, may_hold_table, open_upload, resolve_options, update_options
from otviz.ui.inputs.schema import Input, Upload

if TYPE_CHECKING:
    from otviz.io.tabular.table import Table

_MAX_INFERRED_GROUP_COUNT = 12
"""A column with more values probably names the rows."""


def is_table_selection(upload: Upload) -> bool:
    """Whether `upload` is read as rows and columns of a table, rather than as pixels. Raises InputError."""
    return may_hold_table(open_upload(upload)) and get_reading(upload)[0].distribution.kind != "grid"


def apply_default_options(upload: Upload, column_count: int) -> Upload:
    """`upload` with `column_count` default columns, if it is a table whose options select none."""
    from otviz.io.tabular.defaults import choose_default_options

    file, options = open_upload(upload), upload["options"]
    is_table = may_hold_table(file) if column_count else isinstance(file, TableFile)
    if not is_table or "columns" in options or options.get("layout") in ("rows", "grid"):
        return upload
    defaults = choose_default_options(file.select_table(options), column_count, options)
    return update_options(
        upload, {name: value for name, value in defaults.items() if value not in (None, {})}
    )


def list_group_columns(table: "Table", options: dict[str, Any]) -> list[str]:
    """The columns that can group the rows and still leave another column for each coordinate."""
    has_replacement = bool(_list_unused_columns(table, options, options.get("where") or {}))
    return [
        name
        for name in table.groupable_names
        if has_replacement or name not in (options.get("columns") or ())
    ]


def _list_unused_columns(table: "Table", options: dict[str, Any], where: dict[str, Any]) -> list[str]:
    in_use = (*where, *(options.get("columns") or ()), options.get("weights"))
    return [name for name in table.numeric_names if name not in in_use]


def filter_rows(upload: Upload, table: "Table", where: dict[str, Any]) -> Upload:
    """`upload` restricted to the rows of `where`.

    A column of `where` is constant in those rows. As a coordinate it is replaced by the column that
    a new upload would open on, and as the weights it is dropped.
    """
    from otviz.io.tabular.defaults import choose_default_options

    options = upload["options"]
    changes: dict[str, Any] = {"where": where or None}
    if options.get("weights") in where:
        changes |= {"weights": "", "layout": "samples"}
    if options.get("layout") != "rows" and where.keys() & set(columns := (options.get("columns") or ())):
        unused = _list_unused_columns(table, options, where)
        with suppress(InputError):
            preferred = choose_default_options(table, len(columns), {"where": where}).get("columns") or ()
            unused.sort(key=lambda name: name not in preferred)
        changes["columns"] = [unused.pop(0) if name in where and unused else name for name in columns]
    return update_options(upload, changes)


def group_rows(upload: Upload, column: str, where: dict[str, Any]) -> list[Input]:
    """An input for each value of `column` among the rows of `where`."""
    file, options = open_upload(upload), resolve_options(upload)
    table, upload = file.select_table(cast("Options", options)), upload | {"options": options}
    groups = table.groups(column, where)
    first = filter_rows(upload, table, where | {column: groups[0]}) if groups else upload
    return [{"upload": update_options(first, {"where": where | {column: group}})} for group in groups]


def list_sibling_inputs(value: Input) -> list[Input]:
    """The other inputs in an uploaded table, next first: its groups, or else its columns or sheets."""
    from otviz.io.tabular.defaults import list_identifier_names

    upload = value["upload"]
    file = open_upload(upload)
    options = resolve_options(upload)
    if not is_table_selection(upload):
        return []
    table, columns = file.select_table(cast("Options", options)), options.get("columns") or []
    unused = [name for name in table.numeric_names if name not in columns]
    alternatives: list[dict[str, Any]]
    if where := options.get("where"):
        *fixed, (name, group) = where.items()
        groups = _list_following(group, table.groups(name, dict(fixed)))
        alternatives = [options | {"where": where | {name: other_group}} for other_group in groups]
    elif weights := options.get("weights"):
        alternatives = [options | {"weights": name} for name in _list_following(weights, unused)]
        if not columns:  # The reader chooses the positions, such as two bin edges, which are no weights.
            positions = _get_position_columns(file, options)
            alternatives = [
                other for other in alternatives if _get_position_columns(file, other) == positions
            ]
    else:
        following = _list_following(columns[-1], table.numeric_names) if columns else []
        identifiers = list_identifier_names(table, cast("Options", options))
        unused = [name for name in following if name in unused and name not in identifiers]
        alternatives = [
            options | {"columns": list(names)} for names in zip(*[iter(unused)] * len(columns), strict=False)
        ]
    sheet = table.sheet or options.get("sheet")
    alternatives = alternatives or [
        options | {"sheet": name} for name in _list_following(sheet, file.sheets) if sheet
    ]
    return [{"upload": upload | {"options": alternative}} for alternative in alternatives]


def split_into_two_groups(upload: Upload) -> list[Input]:
    """The first two groups of an unfiltered table of samples, or nothing if no other column has groups."""
    options = resolve_options(upload)
    if not is_table_selection(upload) or options.get("where") or not options.get("columns"):
        return []
    table = open_upload(upload).select_table(cast("Options", options))
    for name in table.groupable_names:
        is_unused = name not in (*options["columns"], options.get("weights"))
        if is_unused and 1 < len(table.groups(name)) <= min(_MAX_INFERRED_GROUP_COUNT, table.rows // 2):
            return group_rows(upload, name, {})[:2]
    return []


def _get_position_columns(file: ImageFile | TableFile, options: dict[str, Any]) -> tuple[str, ...] | None:
    with suppress(InputError):
        return file.read(**options).columns
    return None


def _list_following(current: object, names: Sequence[str]) -> list[str]:
    """The other `names` in cyclic order, starting after `current`."""
    start = names.index(current) + 1 if current in names else 0
    return [name for name in (*names[start:], *names[:start]) if name != current]
