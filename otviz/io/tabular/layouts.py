"""The ways in which a table can hold a distribution: as samples, bar heights, rows of bins or a grid."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, from_histogram, from_samples
from otviz.core.errors import InputError
from otviz.io.images import read_masses
from otviz.io.reading import DEFAULT_UNIT, AmbiguityError, DecimalMark, Layout, Options, Reading, format_count
from otviz.io.tabular import bins, defaults
from otviz.io.tabular.cells import take_rows
from otviz.io.tabular.columns import CellType, Column, classify_cell
from otviz.io.tabular.selection import Selection, list_names
from otviz.io.tabular.table import Table
from otviz.io.tabular.totals import Verdict, classify_total

__all__ = ["TableReading", "read_table"]


@dataclass(frozen=True)
class TableReading:
    """A reading, with the numbers that it was made from, before they were normalized.

    `values` has an array for each of `names`, which holds NaN where a bar is missing.
    """

    reading: Reading
    names: tuple[str, ...]
    values: list[Floats]
    units: tuple[str | None, ...] = ()
    header_mark: DecimalMark = "."
    """The decimal mark of bin labels in `names`."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """For each column in the option `where`, its text in the selected rows."""


@np.errstate(over="ignore", invalid="ignore")  # Sums that only test the structure may overflow.
def read_table(table: Table, options: Options) -> TableReading:
    selection = Selection(table, options)
    result = _read_selection(selection)
    labels = {name: table.column(name).texts[selection.rows[0]].as_py() for name in selection.where}
    return replace(result, labels=labels)


def _read_selection(selection: Selection) -> TableReading:
    table, options = selection.table, selection.options
    names = list_names(options.get("columns"))
    columns = [table.column(name) for name in names if name != ""]
    name = options.get("weights")
    weights = None if name is None or name == "" else table.column(name)
    layout = options.get("layout") or "auto"
    if layout == "auto" and not columns and weights is None:
        layout = defaults.choose_layout(selection)
    if layout == "grid":
        return _read_grid(selection, columns)
    if layout == "rows":
        return _read_rows(selection, columns)
    if (
        layout != "samples"
        and options.get("columns") is None
        and (binned := defaults.find_bin_edges(selection))
    ):
        return _read_bin_edges(selection, *binned)
    if not columns and weights is None:
        columns, weights = defaults.choose_columns(selection, layout)
    elif weights and options.get("columns") is None:
        columns = defaults.choose_positions(selection, weights)
    return _read_columns(selection, layout, columns, weights)


def _read_columns(
    selection: Selection, layout: Layout, columns: list[Column], weights: Column | None
) -> TableReading:
    if layout == "heights" and weights is None:
        if len(columns) > 2:
            raise InputError("Bar heights need one column, or a column of positions and then one of heights.")
        *columns, weights = columns
    if weights in columns:
        assert weights
        raise AmbiguityError(
            f"Column {weights.name!r} was chosen both as a position and as the weights.",
            "Choose another column for one of them, or set the option weights to ''.",
            "weights",
            {"Equal weights": ""},
        )
    if weights and (not columns or _is_ordinal(selection, columns)):
        return _read_heights(selection, weights)
    return _read_samples(selection, columns, weights)


def _is_ordinal(selection: Selection, columns: list[Column]) -> bool:
    """Whether the positions are distinct words, such as the answers of a Likert scale."""
    if len(columns) > 1 or columns[0].kind != "text":
        return False
    return len(columns[0].texts.take(selection.rows).unique()) == len(selection.rows)


def _build_reading(
    selection: Selection,
    used: list[Column],
    distribution: Distribution,
    summary: str,
    unit: str,
    layout: Layout,
) -> Reading:
    summary += "".join(f", where {name!r} is {value!r}" for name, value in selection.where.items())
    summary += f", on sheet {selection.table.sheet!r}." if selection.table.sheet else "."
    return _add_skipped_and_remarks(
        Reading(distribution, summary, unit, layout=layout), selection, len(set(used))
    )


def _add_skipped_and_remarks(reading: Reading, selection: Selection, counted_column_count: int) -> Reading:
    unused_count = len(selection.table.columns) - counted_column_count
    selection.count_skipped("column", unused_count, "not chosen", is_expected=True)
    return replace(
        reading,
        skipped=(*selection.list_skipped(), *reading.skipped),
        remarks=(*selection.remarks, *reading.remarks),
    )


def _read_samples(selection: Selection, columns: list[Column], weights: Column | None) -> TableReading:
    if weights and len(columns) == 1 and columns[0].kind == "bins":
        selection.drop_aggregate_bins(columns[0])
    values = selection.parse_complete_rows(columns, weights)
    count, names = len(selection.rows), tuple(column.name for column in columns)
    listed = " and ".join(map(repr, names)) if len(names) <= 3 else format_count(len(names), "column")
    if weights is None:
        summary = (
            f"{format_count(count, 'sample' if len(columns) == 1 else 'point')} of equal weight from {listed}"
        )
    elif len(columns) > 1:
        summary = f"{format_count(count, 'point')} from {listed}, with the weights in {weights.name!r}"
    else:
        summary = f"{format_count(count, 'position')} from {listed}, with the heights in {weights.name!r}"
    dated = tuple(selection.get_kind(column) == "dates" for column in columns)
    units = tuple(selection.units.get(column) for column in columns)
    physical_unit = units[0] if len(set(units)) == 1 else None
    is_named = len(names) <= 3 and not any(re.fullmatch(r"column \d+", name) for name in names)
    unit = (
        "days" if all(dated) else physical_unit or (_format_column_unit(names) if is_named else DEFAULT_UNIT)
    )
    summary += f", in {physical_unit!r}" if physical_unit else ""
    points = values[0] if len(columns) == 1 else np.column_stack(values[: len(columns)])
    distribution = from_samples(points, values[-1] if weights else None)
    used = [*columns, weights] if weights else columns
    reading = replace(
        _build_reading(selection, used, distribution, summary, unit, "heights" if weights else "samples"),
        dated=dated,
        columns=names,
        weight_column=weights.name if weights else None,
        physical_unit=physical_unit,
        row_numbers=take_rows(selection.table.row_numbers, selection.rows),
    )
    return TableReading(reading, tuple(column.name for column in used), values, units)


def _format_column_unit(names: tuple[str, ...]) -> str:
    """The label that follows a distance, as in "2.67 height" or "2.67 units of x, y"."""
    return names[0] if len(names) == 1 else f"units of {', '.join(names)}"


def _read_bin_edges(selection: Selection, edges: list[Column], weights: Column) -> TableReading:
    """Bars halfway between a column of lower edges and a column of upper edges."""
    lower, upper, heights = selection.parse_complete_rows(edges, weights)
    name, centers = " to ".join(column.name for column in edges), (lower + upper) / 2
    summary = f"{format_count(len(centers), 'bin')} from {name!r}, with the heights in {weights.name!r}"
    distribution = from_samples(centers, heights)
    reading = replace(
        _build_reading(selection, [*edges, weights], distribution, summary, DEFAULT_UNIT, "heights"),
        dated=(False,),
        columns=(name,),
        weight_column=weights.name,
        row_numbers=take_rows(selection.table.row_numbers, selection.rows),
    )
    return TableReading(reading, (name, weights.name), [centers, heights])


def _read_heights(selection: Selection, column: Column) -> TableReading:
    """Bars at 0, 1, 2 and so on. A missing bar does not move the bars after it."""
    table = selection.table
    bar_rows = table.row_numbers[selection.rows]
    if len(table.columns) == 1:  # An empty line is then an empty cell.
        empty = table.empty_row_numbers
        empty = empty[(empty > bar_rows[0]) & (empty < bar_rows[-1])]
        selection.count_skipped("cell", len(empty), "empty, so its bar is missing")
        bar_rows = np.union1d(bar_rows, empty) if len(empty) else bar_rows
    (heights,) = selection.parse_complete_rows([], column)
    row_numbers = table.row_numbers[selection.rows]
    positions = np.searchsorted(bar_rows, row_numbers)
    summary = f"{format_count(len(positions), 'bar height')} from {column.name!r}, at 0, 1, 2 and so on"
    reading = _build_reading(
        selection, [column], from_histogram(heights, positions), summary, "bins", "heights"
    )
    values = np.full(positions[-1] + 1, np.nan)
    values[positions] = heights
    return TableReading(
        replace(reading, weight_column=column.name, row_numbers=row_numbers), (column.name,), [values]
    )


def _drop_total_column(selection: Selection, columns: list[Column]) -> list[Column]:
    """Skip a named first or last column that sums the others."""
    if not selection.table.has_header or len(columns) < 3:
        return columns
    matrix = np.array(
        [selection.table.estimate_numbers(c, selection.options.get("decimal"))[:200] for c in columns]
    )
    for index in (-1, 0):
        name = columns[index].name
        verdict = Verdict.DATA
        if not re.fullmatch(r"[\d\W]+", name) and not bins.is_unambiguous_label(name):
            verdict = classify_total(matrix[index], np.delete(matrix, index, axis=0), name, is_last=index < 0)
        if selection.should_skip_total(verdict, f"Column {name!r}"):
            selection.count_skipped("column", 1, "a total")
            return [column for column in columns if column is not columns[index]]
    return columns


def _read_rows(selection: Selection, chosen: list[Column]) -> TableReading:
    table = selection.table
    candidates = chosen or defaults.list_candidates(selection)
    names = [column.name for column in candidates]
    # "Q1" and "Q2" are names, though each holds a number.
    if any(classify_cell(name) in (CellType.NUMBER, CellType.BIN) for name in names) or bins.are_bins(names):
        mark = selection.choose_bin_mark(names, "header")
        columns, positions = _locate_header_bins(selection, candidates, mark)
    else:
        columns = chosen or _drop_total_column(selection, candidates)
        mark, positions = ".", np.arange(len(columns), dtype=np.float64)
    heights = selection.parse_matrix(columns)
    if len(heights) > 1 and not selection.where:
        example = next(iter(table.groupable_names), table.names[0])
        raise InputError(
            f"Each of the {len(heights):,} rows is a histogram. Choose one with the option where, such as "
            f"{example}={next(iter(table.groups(example)), '')}."
        )
    if (heights < 0).any():
        raise InputError(
            f"A bar height is {heights.min():g}, and mass cannot be negative. If it marks a missing value, "
            "set the option missing to it."
        )
    summary = f"{format_count(len(columns), 'bar')}, from {columns[0].name!r} to {columns[-1].name!r}"
    summary += f", summed over {len(heights):,} rows" if len(heights) > 1 else ""
    sums = heights.sum(axis=0)
    reading = _build_reading(
        selection, candidates, from_histogram(sums, positions), summary, DEFAULT_UNIT, "rows"
    )
    return TableReading(
        reading, tuple(column.name for column in columns), list(sums[:, None]), header_mark=mark
    )


def _locate_header_bins(
    selection: Selection, columns: list[Column], mark: DecimalMark
) -> tuple[list[Column], Floats]:
    """The columns whose names are bin labels, and their centers."""
    names = [column.name for column in columns]
    located = bins.locate_bins(names, mark)
    is_bin = ~np.isnan(located.centers)
    if malformed := [
        name for name, found in zip(names, is_bin, strict=True) if not found and re.search(r"\d", name)
    ]:
        example = min(malformed, key=bins.is_unambiguous_label)
        raise InputError(
            f"The column name {example!r} is no bin label. Write it like '10-19', or choose columns."
        )
    selection.count_skipped("column", int((~is_bin).sum()), "the name is no bin label")
    if located.is_aggregate.any():
        description = f"The bin {names[located.is_aggregate.argmax()]!r} overlaps other bins, and"
        if selection.should_skip_total(Verdict.LIKELY_TOTAL, description):
            selection.count_skipped("column", int(located.is_aggregate.sum()), "a bin that spans other bins")
            is_bin &= ~located.is_aggregate
    return [column for column, found in zip(columns, is_bin, strict=True) if found], located.centers[is_bin]


def _read_grid(selection: Selection, chosen: list[Column]) -> TableReading:
    table = selection.table
    is_headerless_numeric = not (
        chosen
        or table.has_header
        or selection.where
        or any(c.kind == "text" and c.sample for c in table.columns)
    )
    candidates = chosen or (
        list(table.columns) if is_headerless_numeric else defaults.list_candidates(selection)
    )
    matrix = selection.parse_matrix(chosen or _drop_total_column(selection, candidates))
    if not selection.where:
        matrix = _insert_empty_cells(matrix, selection, is_headerless_numeric=is_headerless_numeric)
    reading = _add_skipped_and_remarks(
        read_masses(matrix, selection.options), selection, len(set(candidates))
    )
    return TableReading(replace(reading, layout="grid"), (), list(matrix.T))


def _insert_empty_cells(matrix: Floats, selection: Selection, *, is_headerless_numeric: bool) -> Floats:
    """Rows and columns of empty cells are pixels without mass, and keep the others in position."""
    table = selection.table
    filled_rows = table.row_numbers[selection.rows]
    rows = np.union1d(filled_rows, table.empty_row_numbers)
    columns = (
        np.array([column.index for column in table.columns])
        if is_headerless_numeric
        else np.arange(matrix.shape[1])
    )
    # One empty last column is only a trailing separator.
    width = (
        table.file_column_count
        if is_headerless_numeric and table.file_column_count > columns[-1] + 2
        else columns[-1] + 1
    )
    grid = np.zeros((len(rows), width))
    indices = np.searchsorted(rows, filled_rows)
    grid[np.ix_(indices, columns)] = matrix
    is_solid = grid[indices[0] :, columns[0] :].shape == matrix.shape and not any(
        "" in c.texts.to_pylist() for c in table.columns[:1]
    )
    is_offset = is_solid and (columns[0] > 0 or not table.separator)  # A table that starts at B3, say.
    return matrix if is_offset else grid
