"""Tables in memory, in each container."""

import csv
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from otviz.io import AmbiguityError, load


def load_table(content, name="table.csv"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return load(file)


def read_points(content, **options):
    return load_table(content).read(**options).distribution.points.tolist()


def read_each_answer(content, option, **options):
    """Expect a question about `option`, and return the points under each of its answers."""
    with pytest.raises(AmbiguityError) as question:
        load_table(content).read(**options)
    assert question.value.option == option
    return [read_points(content, **options | {option: value}) for value in question.value.answers.values()]


def encode_csv(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue().encode()


def encode_workbook(**sheets):
    """Each sheet is a list of rows, or a dict from cell references to values."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for reference, value in content.items():
                sheet[reference] = value
        else:
            for row in content:
                sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def encode_parquet(columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), file)
    return file.getvalue()
