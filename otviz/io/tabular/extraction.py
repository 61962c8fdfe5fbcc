"""The values of one reading as a CSV file that holds nothing else."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from otviz.core.arrays import Floats
from otviz.core.errors import InputError
from otviz.io.reading import OPTION_SPECS, Options
from otviz.io.tabular import dates
from otviz.io.tabular.cells import Mask
from otviz.io.tabular.columns import is_date_name
from otviz.io.tabular.layouts import TableReading


def write_selection(result: TableReading, options: Options, point_mask: Mask | None) -> tuple[bytes, Options]:
    """The file, and options that leave nothing in it to be detected or asked."""
    if point_mask is not None:
        result = _select_points(result, point_mask)
    reading = result.reading
    explicit: Options = {
        "encoding": "utf-8",
        "separator": "comma",
        "header_row": 0,
        "decimal": result.header_mark,
        "missing": [],
        "totals": "keep",
        "layout": reading.layout or "auto",
    }
    if reading.layout == "grid":
        image_options = {k: v for k, v in options.items() if OPTION_SPECS[k].applies_to == "images"}
        texts = [_format_numbers(values) for values in result.values]
        return _write_columns(texts), explicit | cast("Options", image_options)

    columns = {name: _format_column(result, index) for index, name in enumerate(result.names)}
    if reading.layout != "rows":
        explicit["columns"] = list(reading.columns or result.names)
    if reading.columns and reading.weight_column:
        explicit["weights"] = reading.weight_column
    # Pages name an input after its group, so each label stays as a constant column.
    if where := {name: label for name, label in result.labels.items() if name not in columns}:
        explicit["where"] = where
        columns |= {name: [label] * len(result.values[0]) for name, label in where.items()}
    names, body = list(columns), _write_columns(list(columns.values()))
    if names == [f"column {number}" for number in range(1, len(names) + 1)]:
        return body, explicit
    # Quotation marks keep a name from being taken for a comment or for markup.
    is_plain = names[0][0].isalnum() and not names[0].startswith("sep=")
    return _write_columns([[name] for name in names], is_quoted=not is_plain) + body, explicit | {
        "header_row": 1
    }


def _select_points(result: TableReading, point_mask: Mask) -> TableReading:
    reading, points = result.reading, result.reading.distribution.points
    if reading.layout == "grid" or point_mask.shape != (len(points),) or not point_mask.any():
        raise InputError(
            f"point_mask must have shape ({len(points)},) and select a point of a line or a cloud."
        )
    if reading.layout == "rows":  # An open bin has no position without its neighbor, so write the positions.
        names = ("column 1", "column 2")
        values = [points[point_mask], np.concatenate(result.values)[point_mask]]
        reading = replace(reading, layout="heights", columns=names[:1], weight_column=names[1])
        return TableReading(reading, names, values, labels=result.labels)
    if reading.columns:
        return replace(result, values=[values[point_mask] for values in result.values])
    positions = points[point_mask].astype(np.intp)
    heights = np.full(positions[-1] + 1, np.nan)
    heights[positions] = result.values[0][positions]
    return replace(result, values=[heights])


def _format_column(result: TableReading, index: int) -> list[str]:
    if any(result.reading.dated[index : index + 1]):
        return dates.format_days(result.values[index])
    texts = [text.replace(".", result.header_mark) for text in _format_numbers(result.values[index])]
    if index < len(result.units) and result.units[index]:
        return [f"{text} {result.units[index]}" for text in texts]
    if is_date_name(result.names[index]):  # The exponent keeps a number from being a serial date.
        return [f"{text}e0" if re.fullmatch(dates.SERIAL, text) else text for text in texts]
    return texts


def _format_numbers(values: Floats) -> list[str]:
    """The shortest text that reads back as each float."""
    texts = pc.fill_null(pc.cast(pa.array(values, mask=np.isnan(values)), pa.string()), "NA")
    return cast("list[str]", texts.to_pylist())


def _write_columns(columns: Sequence[Sequence[str]], *, is_quoted: bool = False) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL)
    writer.writerows(zip(*columns, strict=True))
    return file.getvalue().encode()
