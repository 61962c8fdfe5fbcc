"""Stored options name columns by the header that an earlier release found, which may be a row of data."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from otviz import InputError
from otviz.io import AmbiguityError

if TYPE_CHECKING:
    from otviz.io.tabular.table import Table


def check_renamed_columns(table: Table, options: dict[str, Any]) -> None:
    """Raises AmbiguityError if an option names a cell of a column. Its one answer names that column."""
    for option in ("columns", "weights", "where"):
        value = options.get(option) or ()
        names = list(value) if isinstance(value, list | tuple | dict) else [value]
        renamed = {
            name: new for name in names if isinstance(name, str) and (new := _find_new_name(table, name))
        }
        if not renamed:
            continue
        new_names = [renamed.get(name, name) if isinstance(name, str) else name for name in names]
        answer: object = new_names if option == "columns" else new_names[0]
        if isinstance(value, dict):
            answer = dict(zip(new_names, value.values(), strict=True))
        label = ", ".join(f"{new!r} for {old!r}" for old, new in renamed.items())
        message = f"{next(iter(renamed))!r} is a cell of the table, and not the name of a column."
        raise AmbiguityError(message, f"Use {label}.", option, {label: answer})


def _find_new_name(table: Table, name: str) -> str | None:
    with suppress(InputError):
        table.column(name)
        return None
    matching_columns = [column.name for column in table.columns if column.texts.index(name).as_py() >= 0]
    return matching_columns[0] if len(matching_columns) == 1 else None
