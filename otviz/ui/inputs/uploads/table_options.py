"""The widgets for a table's sheet, layout, columns and row filters."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from otviz import InputError
from otviz.io import TableFile
from otviz.ui.inputs.files import may_hold_table, open_upload
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.selection import filter_rows, list_group_columns
from otviz.ui.inputs.uploads.parsing_options import show_parsing_options
from otviz.ui.inputs.uploads.widgets import OptionValues, SetOptions, create_option_setter, show_selectbox
from otviz.ui.state import bindings

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

    from otviz.io.tabular.table import Table

_LAYOUT_CAPTIONS = {
    "One sample": "3, 5, 2 are three observations.",
    "One bar, or a weighted sample": "3, 5, 2 are the heights of three bars.",
    "A whole histogram": "The headings are its bins.",
}
_SAMPLES, _BARS, _ROWS = _LAYOUT_CAPTIONS
_MAX_CONDITION_COUNT = 3


def show_line_options(
    key: str, upload: Upload, set_options: SetOptions, _loaded: object
) -> DeltaGenerator | None:
    return _show_table_options(key, upload, set_options, _show_line_columns)


def show_cloud_options(
    key: str, upload: Upload, set_options: SetOptions, _loaded: object
) -> DeltaGenerator | None:
    return _show_table_options(key, upload, set_options, _show_cloud_columns)


def _show_table_options(
    key: str,
    upload: Upload,
    set_options: SetOptions,
    show_columns: Callable[[str, OptionValues, SetOptions, Table], None],
) -> DeltaGenerator | None:
    """Returns a container for buttons, or None if `upload` holds no table."""
    file, options, table = open_upload(upload), upload["options"], None
    if not may_hold_table(file):
        return None
    with suppress(InputError):  # The picker shows the error.
        table = file.select_table(options)
    left, right = st.columns(2, gap="medium")
    with right:
        if len(file.sheets) > 1:
            sheet = (table and table.sheet) or options.get("sheet")
            show_selectbox(
                f"{key}-sheet",
                "Sheet",
                _create_choices(file.sheets),
                sheet,
                lambda name: set_options({"sheet": name}),
            )
    if table is not None and table.numeric_names:
        with left:
            show_columns(key, options, set_options, table)
        with right:
            _show_row_filters(key, upload, set_options, table)
    footer = right.container(gap="xsmall")
    if isinstance(file, TableFile):
        show_parsing_options(key, options, set_options, file)
    return footer


def _list_value_columns(table: Table, options: OptionValues) -> dict[str, Any]:
    """The numeric columns, without those that a condition holds constant, unless they are in use."""
    in_use = (*(options.get("columns") or ()), options.get("weights"))
    return _create_choices(
        name for name in table.numeric_names if name in in_use or name not in (options.get("where") or ())
    )


def _show_line_columns(key: str, options: OptionValues, set_options: SetOptions, table: Table) -> None:
    from otviz.io.tabular.defaults import choose_first_row

    names = _list_value_columns(table, options)
    column, weights = (options.get("columns") or table.numeric_names)[0], options.get("weights")
    positions, heights = (column, weights) if weights else (None, column)
    layout = options.get("layout")
    layout_label = _ROWS if layout == "rows" else _BARS if weights or layout == "heights" else _SAMPLES
    if layout_label == _ROWS:
        options = options | {"where": None}  # `where` selects one row, and the other layouts need many.

    def use_samples(name: str) -> None:
        set_options(options | {"layout": "samples", "columns": [name], "weights": None})

    def use_bars(position_column: str | None, masses: str) -> None:
        columns = (
            {"columns": [position_column], "weights": masses}
            if position_column
            else {"columns": [masses], "weights": None}
        )
        set_options(options | {"layout": "heights"} | columns)

    def set_layout(label: str) -> None:
        if label == _SAMPLES:
            use_samples(heights)
        elif label == _BARS:
            use_bars(None, heights)
        else:
            where = options.get("where") or choose_first_row(table)
            set_options(options | {"layout": "rows", "columns": None, "weights": None, "where": where})

    binding = bindings.bind_value(f"{key}-meaning", layout_label, set_layout)
    st.radio(
        "A row of the table is", list(_LAYOUT_CAPTIONS), captions=list(_LAYOUT_CAPTIONS.values()), **binding
    )
    with st.container(horizontal=True):
        if layout_label == _SAMPLES:
            show_selectbox(f"{key}-column", "Column", names, column, use_samples)
        elif layout_label == _BARS:
            position_choices = {"0, 1, 2, …": None} | names
            show_selectbox(
                f"{key}-positions",
                "Positions",
                position_choices,
                positions,
                partial(use_bars, masses=heights),
            )
            show_selectbox(f"{key}-heights", "Heights", names, heights, partial(use_bars, positions))


def _show_cloud_columns(key: str, options: OptionValues, set_options: SetOptions, table: Table) -> None:
    names = _list_value_columns(table, options)
    selected: list[str | None] = options.get("columns") or []
    x, y = [*selected, None, None][:2]

    def set_axis_column(index: int, name: str) -> None:
        columns = [x, y]
        if name in columns:  # Taking the other axis's column swaps the two.
            columns[columns.index(name)] = columns[index]
        columns[index] = name
        set_options(options | {"columns": [column or name for column in columns]})

    with st.container(horizontal=True):
        show_selectbox(f"{key}-x", "Column for x", names, x, partial(set_axis_column, 0))
        show_selectbox(f"{key}-y", "Column for y", names, y, partial(set_axis_column, 1))
    set_weights = create_option_setter(options, set_options, "weights")
    show_selectbox(
        f"{key}-weights", "Weights", {"All equal": ""} | names, options.get("weights") or "", set_weights
    )


def _show_row_filters(key: str, upload: Upload, set_options: SetOptions, table: Table) -> None:
    """A row of widgets for each condition in `where`, and one that adds a condition."""
    options = upload["options"]
    where = {name: value for name, value in (options.get("where") or {}).items() if name in table.names}
    conditions: list[tuple[Any, Any]] = list(where.items())
    unused = [name for name in list_group_columns(table, options) if name not in where]
    if unused and len(conditions) < _MAX_CONDITION_COUNT:
        conditions.append((None, None))

    def set_group_column(index: int, name: str | None) -> None:
        before = dict(conditions[:index])
        added = {name: groups[0]} if name and (groups := table.groups(name, before)) else {}
        set_options(filter_rows(upload, table, before | added)["options"])

    def set_group(name: str, value: str) -> None:
        set_options(options | {"where": where | {name: value}})

    for index, (name, value) in enumerate(conditions):
        columns = {"No further column" if index else "All rows": None} | _create_choices(
            [name, *unused] if name else unused
        )
        with st.container(horizontal=True):
            label = "Then by" if index else "Group by"
            show_selectbox(f"{key}-group-{index}", label, columns, name, partial(set_group_column, index))
            if name:
                values = _create_choices(table.groups(name))
                show_selectbox(f"{key}-value-{index}", "Group", values, value, partial(set_group, name))


def _create_choices(names: Any) -> dict[str, Any]:
    return {name: name for name in names}
