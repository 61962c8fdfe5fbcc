"""What is read when the options name no columns: the only ordinary reading, or else a question."""

import re
from contextlib import suppress

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.errors import InputError
from otviz.io.arrays import find_flattened_side, may_be_points
from otviz.io.reading import AmbiguityError, Layout, Options, format_names
from otviz.io.tabular import bins
from otviz.io.tabular.cells import take_rows
from otviz.io.tabular.columns import Column, fold_name
from otviz.io.tabular.selection import Selection, list_names
from otviz.io.tabular.table import Table

# Whole names, never words inside one. The first can only be weights; the second are also measurements.
_COUNT_NAMES = ("count", "counts", "frequency", "freq", "probability", "weights")
_WEIGHT_NAMES = ("weight", "mass", "intensity", "density")
_LONGITUDE_NAMES, _LATITUDE_NAMES = ("lng", "lon", "long", "longitude"), ("lat", "latitude")
_POSITION_NAMES = ("x", "position", "location", "value", "bin", "age", "year", "time", "score", "size")
_IDENTIFIER_NAME = r"(^|[ _])(id|code|index|number)$"

_MIN_GRID_SIDE = 8
_TOTAL_TOLERANCE = 0.02  # Relative. Rounded percentages sum to about 100.
_MIN_SORTED_LENGTH = 6  # Six values are in order by chance once in 360 times.


def choose_default_options(table: Table, dimensions: int, options: Options | None = None) -> Options:
    """Options that select `dimensions` columns, inferred or else the first. With 0, the cells as a grid."""
    options = options or {}
    if dimensions == 1 and table.may_have_decimal_commas:
        raise _build_comma_question(table)
    selection = _select_without_totals(table, options)
    if dimensions == 0:
        if not _is_matrix(selection):
            return {}
        _check_single_image(selection, {})
        return {"layout": "grid"}
    if dimensions == 1 and _has_bin_header(table):
        return {"layout": "rows", "where": options.get("where") or choose_first_row(table)}
    if dimensions == 1 and (binned := find_bin_edges(selection)):
        return {"weights": binned[1].name}  # With no `columns`, the positions are the bin centers.
    columns, weights = _rank_candidates(selection), None
    if name := options.get("weights"):
        weights = table.column(name)
        columns = [column for column in columns if column is not weights]
    else:
        positions, inferred_weights = _split_off_weights(selection, list_candidates(selection))
        if inferred_weights and (len(positions) == dimensions or [c.name for c in positions] == ["x"]):
            columns, weights = positions, inferred_weights
        elif dimensions == 2:
            columns, weights = _split_off_point_weights(selection, columns)
        elif len(columns) > 1:
            return _choose_univariate_options(selection, columns)
    chosen = (_find_axes(columns) if dimensions == 2 else None) or columns[:dimensions]
    return {"columns": [column.name for column in chosen], "weights": weights.name if weights else None}


def _select_without_totals(table: Table, options: Options) -> Selection:
    """Rows of totals are skipped, unless `options` decide on them."""
    return Selection(table, {**options, "totals": options.get("totals") or "skip"})


def _choose_univariate_options(selection: Selection, columns: list[Column]) -> Options:
    """The first options for 1D from two or more columns, none of which is evidently the weights."""
    table, first, second = selection.table, columns[0], columns[1]
    is_curve = not _is_date_or_identifier(second) and _could_be_curve(selection, columns)
    if selection.options.get("weights") == "":
        return {"columns": [second.name if is_curve or first.kind == "bins" else first.name]}
    if first.kind == "bins":
        # Bins that repeat belong to several groups, which must not be summed unasked.
        needs_group = table.groupable_names[:1] != (first.name,) and _has_repeats(selection, first)
        where = selection.where or (choose_first_row(table) if needs_group else {})
        return {"columns": [first.name], "weights": second.name, "where": where}
    if is_curve:
        raise _build_heights_question(first, second)
    return {"columns": [first.name]}


def choose_first_row(table: Table) -> dict[str, str]:
    """A value for `where` that picks the first of a table's histograms."""
    label = (*table.groupable_names, *table.names)[0]
    return {label: groups[0]} if table.rows > 1 and (groups := table.groups(label)) else {}


def _rank_candidates(selection: Selection) -> list[Column]:
    """The candidates, with measurements before dates, identifiers and row numbers."""
    columns = list_candidates(selection)
    has_row_numbers = columns and _holds_row_numbers(selection, columns[0])
    return sorted([*columns[1:], columns[0]] if has_row_numbers else columns, key=_is_date_or_identifier)


def list_identifier_names(table: Table, options: Options) -> list[str]:
    """The numeric columns that identify or count the rows, and measure nothing."""
    selection = _select_without_totals(table, options)
    return [
        column.name
        for column in list_candidates(selection)
        if _holds_row_numbers(selection, column) or _has_identifier_name(column)
    ]


def _holds_row_numbers(selection: Selection, column: Column) -> bool:
    # In a pair, consecutive numbers may be the positions of bars.
    return _has_further_columns(selection) and _is_consecutive(selection, column)


def _is_consecutive(selection: Selection, column: Column) -> bool:
    """Whether `column` counts the table's rows, whatever the language of its name."""
    if column.kind != "numbers":
        return False
    values = _drop_missing(selection.table.estimate_numbers(column, selection.options.get("decimal")))
    return len(values) >= _MIN_SORTED_LENGTH and bool((np.diff(values) == 1).all())


def _is_date_or_identifier(column: Column) -> bool:
    return column.kind == "dates" or _has_identifier_name(column)


def _has_identifier_name(column: Column) -> bool:
    return bool(re.search(_IDENTIFIER_NAME, fold_name(column.name)))


def list_candidates(selection: Selection) -> list[Column]:
    """The columns that could be meant, without the unnamed row numbers that pandas and R write."""
    table = selection.table
    excluded = {*selection.where}
    for name in list_names(selection.options.get("exclude")):
        with suppress(InputError):  # It may be a column of another input.
            excluded.add(table.column(name).name)
    columns = [c for c in table.columns if c.kind != "text" and c.name not in excluded]
    columns = [column for column in columns if column.header_cells or not table.has_header] or columns
    measured = [column for column in columns if not column.is_categorical]
    quarters = [column for column in columns if column.has_quarters]
    # Distinct quarters locate a lone column of numbers. Otherwise they label rows or groups.
    if len(measured) == len(quarters) == 1 and not _has_repeats(selection, quarters[0]):
        return [*quarters, *measured]
    return measured if any(not _has_name(column, _COUNT_NAMES) for column in measured) else columns


def choose_layout(selection: Selection) -> Layout:
    table = selection.table
    if table.may_have_decimal_commas and _resembles_decimals(table):
        raise _build_comma_question(table)
    point_answer: dict[str, object] = {
        f"Each row is a point with {len(table.columns)} coordinates": "samples"
    }
    if _is_matrix(selection):
        _check_single_image(selection, point_answer)
        return "grid"
    if _is_headerless_numeric(table) and may_be_points(matrix := _estimate_matrix(selection)):
        raise _build_matrix_question(matrix, point_answer)
    return "rows" if _has_bin_header(table) else "auto"


def _has_bin_header(table: Table) -> bool:
    labels = [name for name in table.numeric_names if re.search(r"\d", name)] if table.has_header else []
    return sum(map(bins.is_unambiguous_label, labels)) > 1 or (len(labels) > 2 and bins.are_bins(labels, 2))


def _resembles_decimals(table: Table) -> bool:
    """Lines such as 0,15 and 0,25 mostly share their integer part, and their fractions do not end in 0."""
    integers, fractions = (column.sample for column in table.columns)
    has_common_integer = 2 * max(map(integers.count, set(integers))) > len(integers) > 2
    return has_common_integer and not any(text.endswith("0") for text in fractions)


def _build_comma_question(table: Table) -> AmbiguityError:
    example = ",".join(column.texts[0].as_py() for column in table.columns)
    return AmbiguityError(
        f"Lines such as {example!r} could be two columns, or one number with a decimal comma.",
        "Set the option decimal to ',' for one number, or to '.' for two columns.",
        "decimal",
        {"Two columns": ".", "One number with a decimal comma": ","},
    )


def _estimate_values(selection: Selection, column: Column) -> Floats:
    """The selected numbers, without questions or accounting."""
    values = selection.table.estimate_numbers(column, selection.options.get("decimal"))
    return np.asarray(take_rows(values, selection.rows))


def _estimate_matrix(selection: Selection) -> Floats:
    return np.nan_to_num(
        np.column_stack([_estimate_values(selection, column) for column in selection.table.columns])
    )


def _is_headerless_numeric(table: Table) -> bool:
    """Whether the table is three or more columns of numbers, with no header."""
    are_numbers = (column.kind == "numbers" or not column.sample for column in table.columns)
    return not table.has_header and len(table.columns) > 2 and all(are_numbers)


def _is_matrix(selection: Selection) -> bool:
    table = selection.table
    if not _is_headerless_numeric(table):
        return False
    row_count = table.rows + len(table.empty_row_numbers)
    return min(row_count, table.file_column_count) >= _MIN_GRID_SIDE or _sums_to_one(
        _estimate_matrix(selection)
    )


def _sums_to_one(matrix: Floats) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(abs(matrix.sum() - 1) < 1e-9)


def _check_single_image(selection: Selection, other_answers: dict[str, object]) -> None:
    matrix = _estimate_matrix(selection)
    if not _sums_to_one(matrix) and (
        find_flattened_side(matrix) or (other_answers and may_be_points(matrix))
    ):
        raise _build_matrix_question(matrix, other_answers)


def _build_matrix_question(matrix: Floats, other_answers: dict[str, object]) -> AmbiguityError:
    height, width = matrix.shape
    description = f"{height:,} rows of {width:,} numbers could be one image, or a list of points."
    if side := find_flattened_side(matrix):
        description = (
            f"Each row could be a flattened image of {side}×{side} pixels, which needs a file of its own."
        )
    answers = {f"The whole table is one image of {width}×{height}": "grid"} | other_answers
    return AmbiguityError(
        description, "Choose columns, or set the option layout to 'grid' or 'samples'.", "layout", answers
    )


def choose_columns(selection: Selection, layout: Layout) -> tuple[list[Column], Column | None]:
    """The coordinates and the weights, when the options name neither."""
    columns, weights = list_candidates(selection), None
    if not columns:
        raise InputError("No column holds numbers. Check the separator and the decimal mark.")
    if empty := [
        column.name for column in selection.table.columns if column.header_cells and not column.sample
    ]:
        selection.remarks[f"No cell of {format_names(empty, 5)} holds a value."] = None
    if layout == "samples":
        return _find_axes(columns) or columns if len(columns) == 2 else columns, None
    columns, weights = _split_off_weights(selection, columns)
    if weights is None and len(columns) == 3:
        columns, weights = _split_off_point_weights(selection, columns)
    if weights is None and len(columns) == 2 and layout == "auto":
        if selection.options.get("weights") == "":
            return [column for column in columns if column.kind != "bins"] or columns, None
        if _could_be_curve(selection, columns):
            x, y = (column.name for column in columns)
            raise AmbiguityError(
                f"{x!r} and {y!r} could be the coordinates of points, or positions and bar heights.",
                "Set the option layout to 'samples' for points, or to 'heights'.",
                "layout",
                {"Points in the plane": "samples", f"{y!r} holds bar heights": "heights"},
            )
    _check_dimension(columns)
    return _find_axes(columns) or columns, weights


def _check_dimension(columns: list[Column]) -> None:
    if len(columns) > 2:
        raise InputError(
            "Choose columns, one for 1D or two for a point cloud, "
            f"from {format_names(column.name for column in columns)}."
        )


def find_bin_edges(selection: Selection) -> tuple[list[Column], Column] | None:
    """The lower and upper edges of bins, and the weights, if a table such as "from, to, count" has them."""
    columns, name = list_candidates(selection), selection.options.get("weights")
    if len(columns) < 2 or name == "" or not selection.table.has_header or _find_axes(columns):
        return None
    if name is None and len(columns) != 3:
        return None
    weights = columns[2] if name is None else selection.table.column(name)
    edges = columns[:2]
    if weights in edges or any(column.kind != "numbers" for column in edges):
        return None
    are_edges = bins.are_edges(*(_estimate_values(selection, column) for column in edges))
    return (edges, weights) if are_edges and _is_nonnegative(selection, weights) else None


def choose_positions(selection: Selection, weights: Column) -> list[Column]:
    """The coordinates that go with `weights`. None means 0, 1, 2 and so on.

    Another column of counts must not become a coordinate.
    """
    columns = [column for column in list_candidates(selection) if column is not weights]
    labeled = [column for column in columns if column.kind == "bins"]
    if len(labeled) == 1:
        return labeled
    if axes := _find_axes(columns):
        _check_dimension(columns)
        return axes
    is_named_weight = _has_name(weights, _COUNT_NAMES + _WEIGHT_NAMES)
    counts = (
        [] if is_named_weight else [c for c in columns if c.name != "x" and _is_nonnegative(selection, c)]
    )
    total = np.nansum(_estimate_values(selection, weights))
    # Distributions side by side have equal totals, up to the rounding of percentages.
    peers = [
        column
        for column in counts
        if abs(np.nansum(_estimate_values(selection, column)) - total) <= _TOTAL_TOLERANCE * total
    ]
    has_labels = any(c.is_categorical and not _has_repeats(selection, c) for c in selection.table.columns)
    if peers == (columns if has_labels and peers == columns else columns[1:]):
        columns = [column for column in columns if column not in peers]
    answers: dict[str, object] = {}
    if len(columns) > 1 and set(columns[1:]) <= set(counts) and _is_sorted(selection, columns[0]):
        answers[f"Positions from {columns[0].name!r}"] = [columns[0].name]
    is_second_histogram = len(columns) == 1 and _could_be_histograms(selection, columns[0], weights)
    if columns and set(columns) <= set(counts) and (has_labels or is_second_histogram):
        answers["Bars at 0, 1, 2 and so on"] = []
    if not answers:
        _check_dimension(columns)
        return columns
    names = [column.name for column in columns]
    raise AmbiguityError(
        f"Beside the weights in {weights.name!r}, {format_names(names, 3)} could be positions, "
        "or more weights.",
        "Set the option columns to the positions, or to '' for bars at 0, 1, 2 and so on.",
        "columns",
        ({f"Positions from {format_names(names)}": names} if len(names) <= 2 else {}) | answers,
    )


def _could_be_histograms(selection: Selection, column: Column, weights: Column) -> bool:
    """Whether `column` is counts like `weights`, with nothing in its name, unit or order of a position."""
    if _has_name(column, _POSITION_NAMES) or _has_name(weights, ("n", "w")) or column.has_affixes:
        return False
    values, heights = (_drop_missing(_estimate_values(selection, c)) for c in (column, weights))
    steps = np.diff(values)
    if (steps >= 0).all() or (steps <= 0).all():
        return False
    are_integers = not ((values % 1).any() or (heights % 1).any())
    return are_integers or bool(np.isclose(values.sum(), heights.sum(), rtol=_TOTAL_TOLERANCE, atol=0))


def _split_off_weights(selection: Selection, columns: list[Column]) -> tuple[list[Column], Column | None]:
    """Infer the weights from their name, or from the bins or dates beside them."""
    if len(columns) not in (2, 3) or selection.options.get("weights") == "":
        return columns, None
    ordered = sorted(columns, key=lambda column: (_has_name(column, _COUNT_NAMES), column.kind != "bins"))
    *positions, last = ordered
    names = [fold_name(column.name) for column in ordered]
    if _has_name(last, _COUNT_NAMES) or names in (["x", "weight"], ["x", "y", "weight"]):
        return positions, last
    if len(positions) == 1 and positions[0].kind in ("bins", "dates") and last.kind == "numbers":
        has_groups = any(column.is_categorical for column in selection.table.columns)
        if positions[0].kind == "bins" and not has_groups and _has_repeats(selection, positions[0]):
            raise _build_heights_question(positions[0], last)
        return positions, last
    return columns, None


def _split_off_point_weights(
    selection: Selection, columns: list[Column]
) -> tuple[list[Column], Column | None]:
    """Beside two coordinates, a column called weight or mass is never a coordinate."""
    named = [column for column in columns if _has_name(column, (*_COUNT_NAMES, "weight", "mass"))]
    others = [column for column in columns if column not in named]
    if not named or len(others) < 2:
        return columns, None
    named = [column for column in named if _is_nonnegative(selection, column)]
    if not named or selection.options.get("weights") == "":
        return others, None
    if len(named) == 1 and _find_axes(others):
        return others, named[0]
    raise AmbiguityError(
        f"Column {format_names((column.name for column in named), 3)} could hold the weights of the points.",
        "Set the option weights to its name, or to '' for equal weights.",
        "weights",
        {"Equal weights": ""} | {f"Weights from {column.name!r}": column.name for column in named},
    )


def _build_heights_question(positions: Column, values: Column) -> AmbiguityError:
    return AmbiguityError(
        f"{values.name!r} could hold samples, or the heights of bars at {positions.name!r}.",
        f"Set the option weights to {values.name!r} for bar heights, or to '' for samples.",
        "weights",
        {f"Bar heights at {positions.name!r}": values.name, f"Samples of {values.name!r}": ""},
    )


def _could_be_curve(selection: Selection, columns: list[Column]) -> bool:
    """Whether two columns look like a spectrum: sorted positions, each with a height."""
    if len(columns) != 2 or _has_further_columns(selection):
        return False
    x, y = columns
    stems = {re.sub(r"\d+", "", column.name) for column in columns}
    if _find_axes(columns) or (selection.table.has_header and len(stems) == 1):  # Such as PC1 and PC2.
        return False
    if len(selection.rows) < 2 or not _is_nonnegative(selection, y):
        return False
    if _has_name(y, ("intensity", "density")) or (x.name == "x" and _has_name(y, _WEIGHT_NAMES)):
        return True
    if not _is_sorted(selection, x):
        return False
    if x.has_affixes and not y.has_affixes:  # Such as "5 years" beside a count.
        return True
    x_steps, y_steps = (np.diff(_drop_missing(_estimate_values(selection, column))) for column in columns)
    if len(selection.rows) < _MIN_SORTED_LENGTH:  # The order may be chance, so it needs support.
        is_named = selection.table.has_header and not (x.name.isascii() and len(x.name) == 1)
        is_scale = _is_regular(x_steps) or (x_steps[0] > 0 and _is_nonnegative(selection, x))
        if not (is_named and is_scale):
            return False
    # Two columns that rise together are samples in order, unless only the first is a regular scale.
    return bool((y_steps * x_steps[0] < 0).any()) or (_is_regular(x_steps) and not _is_regular(y_steps))


def _has_further_columns(selection: Selection) -> bool:
    """Whether more than two named columns remain beside those that filter the rows."""
    return len(selection.table.columns) - len(selection.where) > 2 + _count_unnamed(selection)


def _count_unnamed(selection: Selection) -> int:
    return (
        sum(not column.header_cells for column in selection.table.columns)
        if selection.table.has_header
        else 0
    )


def _drop_missing(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _is_regular(steps: Floats) -> bool:
    return bool(np.allclose(steps, steps[:1], rtol=0.01, atol=0))


def _is_sorted(selection: Selection, column: Column) -> bool:
    steps = np.diff(_drop_missing(_estimate_values(selection, column)))
    return column.kind == "dates" or (len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all()))


def _is_nonnegative(selection: Selection, column: Column) -> bool:
    return column.kind == "numbers" and not (_estimate_values(selection, column) < 0).any()


def _has_repeats(selection: Selection, column: Column) -> bool:
    return len(column.texts.take(selection.rows).unique()) < len(selection.rows)


def _has_name(column: Column, names: tuple[str, ...]) -> bool:
    return fold_name(column.name) in names


def _find_axes(columns: list[Column]) -> list[Column] | None:
    """The columns named longitude and latitude, or x and y, in that order."""
    longitudes = [column for column in columns if _has_name(column, _LONGITUDE_NAMES)]
    latitudes = [column for column in columns if _has_name(column, _LATITUDE_NAMES)]
    if len(longitudes) == len(latitudes) == 1:
        return longitudes + latitudes
    names = [fold_name(column.name) for column in columns]
    for name in names:
        if re.fullmatch(r"x([ _]\S+)?", name) and (partner := f"y{name[1:]}") in names:  # Such as "x (mm)".
            return [columns[names.index(name)], columns[names.index(partner)]]
    return None
