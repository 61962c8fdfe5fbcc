"""Tables whose columns already have names and types: NumPy arrays and Parquet files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from otviz.core.errors import InputError
from otviz.io import limits
from otviz.io.reading import Skipped
from otviz.io.tabular.cells import trim_texts
from otviz.io.tabular.columns import Column
from otviz.io.tabular.structure import name_columns
from otviz.io.tabular.table import Table

_PARQUET_SIGNATURE = b"PAR1"


def is_parquet(data: bytes) -> bool:
    return data.startswith(_PARQUET_SIGNATURE) and b"\x15" in data[4:5]  # A Thrift header, not a column name.


def build_array_table(arrays: Mapping[str, NDArray[Any]], sheet: str | None) -> Table:
    limits.check_table_size(len(next(iter(arrays.values()))), len(arrays))
    return _build_table(pa.table({name: array.astype(np.float64) for name, array in arrays.items()}), sheet)


def read_parquet(data: bytes) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        limits.check_table_size(file.metadata.num_rows, file.metadata.num_columns)
        return _build_table(file.read(), None)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("The Parquet file is cut short or damaged. Export it again.") from error


def _build_table(source: Any, sheet: str | None) -> Table:
    # pandas stores an unnamed index under this name. Like that of a CSV file, it has no header.
    header_cells = ["" if name.startswith("__index_level_") else name for name in source.column_names]
    columns = [
        Column(name, (heading,) if heading else (), data, index)
        for index, (name, heading) in enumerate(
            zip(name_columns([header_cells], len(header_cells)), header_cells, strict=True)
        )
        if (data := _convert_column(source.column(index))) is not None
    ]
    if not columns or source.num_rows == 0:
        raise InputError("The table holds no numbers. Check that the rows of data were saved with it.")
    skipped = Skipped("column", len(header_cells) - len(columns), "lists or binary data", is_expected=True)
    return Table(
        tuple(columns), np.arange(1, source.num_rows + 1), has_header=True, sheet=sheet, skipped=(skipped,)
    )


def _convert_column(data: Any) -> Any:
    """Floats stay floats. Everything else becomes the text that a CSV file would hold, or None."""
    if pa.types.is_floating(data.type):
        return pc.cast(data, pa.float64())
    if pa.types.is_timestamp(data.type):
        data = pc.cast(data, pa.timestamp("us"), safe=False)  # In UTC.
    try:
        return trim_texts(pc.fill_null(pc.cast(data, pa.string()), ""))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
