"""Laws of the table reader: a full account, equal results in every container, and exact extraction."""

import datetime as dt
import io
import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import otviz
from otviz.io import AmbiguityError
from tests.io.table_files import encode_csv, encode_parquet, encode_workbook, load_table

NUMBERS = st.integers(-500, 500) | st.integers(-5000, 5000).map(lambda number: number / 8)
FLOATS = st.floats(-1e30, 1e30)


def read_with_first_answers(file, options):
    """Return the reading, and `options` with the first answer to each question."""
    while True:
        try:
            return file.read(**options), options
        except AmbiguityError as question:
            if options.get(question.option) is not None:
                pytest.fail(f"{question.option} was asked for although it was given")
            options = options | json.loads(
                json.dumps({question.option: next(iter(question.answers.values()))})
            )


@st.composite
def generate_sheet(draw):
    """Return untidy rows, and the number in column "a" of each row of data by its row number."""
    width = draw(st.integers(1, 3))
    header = ["name", *"abc"[:width]]
    rows = [*draw(st.sampled_from([[], [["Survey of 2024"]], [["Survey"], []]])), header]
    expected = {}
    cells = NUMBERS | st.sampled_from(["", "NA", "absent", "#DIV/0!"])
    for index in range(draw(st.integers(4, 10))):
        # Three complete rows come first, and show what the columns hold.
        values = draw(st.lists(NUMBERS if index < 3 or index % 2 else cells, min_size=width, max_size=width))
        rows.append([draw(st.sampled_from(["north", "south", "北"])), *values])
        if not isinstance(values[0], str):
            expected[len(rows)] = values[0]
        if index >= 2:
            rows += draw(
                st.lists(st.sampled_from([header, [], ["See the appendix"], ["# paused"]]), max_size=2)
            )
    if draw(st.booleans()):
        rows.append(["Total", sum(expected.values())])
    return rows + draw(st.sampled_from([[], [[], ["Source: table 3"]]])), expected


def count_skipped(reading, kind):
    return sum(entry.count for entry in reading.skipped if entry.kind == kind)


@given(generate_sheet(), st.sampled_from([",", ";", "\t", "workbook"]), st.booleans())
def test_every_row_column_and_sheet_is_used_or_counted(sheet, container, is_filtered):
    rows, expected = sheet
    is_workbook = container == "workbook"
    data = encode_workbook(main=rows, other=[["z"], [1]]) if is_workbook else encode_csv(rows, container)
    group = rows[min(expected) - 1][0]
    options = {
        "columns": ["a"],
        "missing": [],
        "decimal": ".",
        "where": {"name": group} if is_filtered else {},
    }
    reading, options = read_with_first_answers(load_table(data), options)

    used = dict(zip(reading.row_numbers.tolist(), reading.distribution.points.tolist(), strict=True))
    selected = {row: value for row, value in expected.items() if not is_filtered or rows[row - 1][0] == group}
    assert used == selected
    assert len(used) + count_skipped(reading, "row") == sum(map(bool, rows))
    assert 1 + count_skipped(reading, "column") == max(map(len, rows))
    assert count_skipped(reading, "sheet") == is_workbook
    assert all(entry.reason and entry.count > 0 for entry in reading.skipped)


@given(
    st.lists(
        st.lists(st.sampled_from(["1", "2.5", "-3", "x", "", "NA", "0-9", "5 g"]), max_size=4), max_size=8
    )
)
def test_any_rows_are_counted_or_refused(rows):
    try:
        reading, _ = read_with_first_answers(
            load_table(encode_csv(rows, "\t")), {"columns": [1], "separator": "tab"}
        )
    except otviz.InputError:
        return
    assert len(reading.distribution.points) + count_skipped(reading, "row") == sum(map(any, rows))


def test_every_cell_of_a_grid_is_used_or_counted():
    rows = np.arange(1, 82).reshape(9, 9).tolist()
    rows[2][3], rows[5][5], rows[7][1] = "NA", "#REF!", ""
    reading = load_table(encode_csv(rows)).read()
    assert (np.count_nonzero(reading.distribution.grid), count_skipped(reading, "cell")) == (78, 2)


def encode_array(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def encode_containers(columns):
    """The columns in every container. None is a missing value."""
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    commas = [[str(cell).replace(".", ",") if cell is not None else "" for cell in row] for row in rows]
    arrays = [np.array(values, dtype=float) for values in columns.values()]
    return [
        (encode_csv(rows), {}),
        (encode_csv(rows, "\t").decode().encode("utf-16"), {}),
        (encode_csv(commas, ";"), {"decimal": ","}),
        (encode_workbook(a=rows), {}),
        (encode_parquet(dict(zip(columns, arrays, strict=True))), {}),
        (encode_array(np.rec.fromarrays(arrays, names=list(columns))), {}),
    ]


@given(
    st.lists(st.tuples(NUMBERS, st.integers(1, 80) | st.none()), min_size=0, max_size=6),
    st.sampled_from([{"columns": "x"}, {"columns": ["x", "n"]}, {"columns": "x", "weights": "n"}, None]),
)
def test_equal_numbers_give_equal_distributions_in_every_container(rows, options):
    x, n = zip((0.5, 2), *rows, (1.234, 7), strict=True)
    is_double_spaced = len(n) > 3 and all(n[::2]) and not any(n[1::2])
    assume(options or not is_double_spaced)  # Double spacing has its own test.
    containers = encode_containers({"x": x, "n": n} if options else {"n": n})
    options = (options or {"layout": "heights"}) | {"missing": []}
    readings = [load_table(data).read(**options | extra) for data, extra in containers]
    assert len({(reading.distribution.fingerprint, reading.unit) for reading in readings}) == 1


def test_double_spacing_adds_no_missing_bars_except_in_typed_containers():
    containers = encode_containers({"n": [2, None, 1, None, 7]})
    lines = [load_table(data).read(layout="heights", **extra).distribution for data, extra in containers]
    assert [line.points.tolist() for line in lines] == [[0, 1, 2]] * 4 + [[0, 2, 4]] * 2


@pytest.mark.parametrize("empty_rows", [[], [4, 5], [0, 1], [9]])
@pytest.mark.parametrize("empty_column", [None, 3])
def test_equal_matrices_give_equal_grids_in_every_container(empty_rows, empty_column):
    matrix = np.random.default_rng(0).integers(1, 100, (10, 10))
    matrix[empty_rows] = 0
    matrix[:, empty_column or []] = 0
    rows = [[value or None for value in row] for row in matrix.tolist()]
    containers = [encode_csv(rows), encode_csv(matrix.tolist(), " "), encode_workbook(a=matrix.tolist())]
    if empty_rows in ([], [4, 5]):  # A workbook does not record empty margins.
        containers.append(encode_workbook(a=rows))
    expected = load_table(encode_array(matrix)).read().distribution.grid
    for data in containers:
        np.testing.assert_array_equal(load_table(data).read().distribution.grid, expected)


def test_percentages_errors_and_dates_are_equal_in_every_container():
    days = [dt.date(2024, 1, 15), dt.date(2024, 3, 1), dt.date(2025, 1, 1)]
    text = "day,rate\n2024-01-15,10%\n2024-03-01,#DIV/0!\n2025-01-01,0.7%\n"
    book = encode_workbook(a=[["day", "rate"], *zip(days, [0.1, "#DIV/0!", 0.007], strict=True)])
    parquet = encode_parquet({"day": days, "rate": [0.1, None, 0.007]})
    for options in ({}, {"columns": "rate", "layout": "heights"}):
        lines = [load_table(data).read(**options).distribution for data in (text, book, parquet)]
        assert len({line.fingerprint for line in lines}) == 1
        assert len(lines[0].points) == 2


def test_damaged_parquet_is_refused():
    with pytest.raises(otviz.InputError, match="cut short"):
        load_table(encode_parquet({"x": [1.0, 2.0]})[:-20]).read()


def assert_extracts_exactly(file, options):
    original, options = read_with_first_answers(file, options)
    data, explicit = file.extract_selection(options)
    copy = load_table(data).read(**json.loads(json.dumps(explicit)))
    for name in ("columns", "weight_column", "unit", "physical_unit", "dated", "layout"):
        assert getattr(copy, name) == getattr(original, name)
    assert explicit.get("where") == options.get("where")
    assert copy.distribution.fingerprint == original.distribution.fingerprint
    assert copy.distribution.total_mass == original.distribution.total_mass
    return data.decode()


NAMES = [
    "x",
    "2019",
    "10-19",
    "day",
    "# of a, b",
    'a "b"',
    "收入",
    "Total",
    "<b>",
    "sep=;",
    "NA",
    "1,5",
    "column 1",
]
POSITIONS = st.sampled_from(
    [
        FLOATS.map(repr),
        st.integers(20_000, 50_000).map(str),
        NUMBERS.map("{} kg".format),
        NUMBERS.map("{}%".format),
        st.integers(0, 9).map(lambda tens: f"{10 * tens}-{10 * tens + 9}"),
        st.datetimes(dt.datetime(1900, 1, 1), dt.datetime(2100, 1, 1)).map(str),
        st.dates(dt.date(1000, 1, 1)).map(str),
    ]
)


@given(st.data(), st.lists(st.sampled_from(NAMES), min_size=3, max_size=3, unique=True))
def test_extracted_selection_reads_back_exactly_and_holds_nothing_else(data, names):
    x, y, weights = names
    cells = (data.draw(POSITIONS), data.draw(POSITIONS), st.floats(1e-9, 1e9).map(repr))
    records = data.draw(st.lists(st.tuples(*cells), min_size=2, max_size=5))
    rows = [["secret title"], ["group", *names, "secret id"]]
    rows += [["shown", *record, "secret"] for record in records]
    rows.insert(3, ["shown", "", "", "", "secret"])
    rows.append(["secret", *records[0][:2], "987654321987", "secret"])
    choices = [{"columns": [x]}, {"columns": [x, y]}, {"columns": [x], "weights": weights}]
    choices += [{"columns": [x, y], "weights": weights}, {"columns": [weights], "layout": "heights"}]
    options = data.draw(st.sampled_from(choices)) | {"where": {"group": "shown"}, "header_row": 2}
    text = assert_extracts_exactly(load_table(encode_csv(rows, "\t")), options)
    assert not any(word in text for word in ("secret", "987654321987"))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x\n1\n2\n6\n", {}, "x\n1\n2\n6\n"),
        ("3 5 2", {}, "3\n5\n2\n"),
        ("v\nNA\n1.50\nNA\n3\nNA\n", {"layout": "heights"}, "v\nNA\n1.5\nNA\n3\n"),
        ("s,<10,10-19,all\nA,1,2,3\nB,5,9,14\n", {"where": {"s": "B"}}, '"<10","10-19","s"\n5,9,B\n'),
        ("s;0,5-1,0;1,0-1,5\nA;1,5;2\n", {}, '"0,5-1,0","1,0-1,5"\n"1,5",2\n'),
        ("s;1.000-1.999;2.000-2.999\nA;1,5;2\n", {}, '1.000-1.999,2.000-2.999\n"1,5",2\n'),
        ("s,no,yes\nA,1,2\n", {"layout": "rows"}, "no,yes\n1,2\n"),
        ("a,b\n0,1\n2,0\n", {"layout": "grid", "size": 2}, "0,1\n2,0\n"),
    ],
)
def test_extracted_selection_is_minimal(content, options, expected):
    assert assert_extracts_exactly(load_table(content), options) == expected


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("x\n1 g\n777 g\n6 g\n", {}),
        ("date,n\n2024-01-01,1\n2024-02-01,777\n2024-03-01,6\n", {}),
        ("n\n1\n777\n6\n", {"layout": "heights"}),
        ("s,<10,10-19,20+\nA,1,777,6\nB,2,2,2\n", {"where": {"s": "A"}}),
    ],
)
def test_point_mask_removes_points_from_the_extract(content, options):
    file, mask = load_table(content), np.array([True, False, True])
    original = file.read(**options, missing=[])
    data, explicit = file.extract_selection(options | {"missing": []}, point_mask=mask)
    copy = load_table(data).read(**explicit)
    weights = original.distribution.weights[mask]
    assert b"777" not in data
    assert copy.distribution.points.tolist() == original.distribution.points[mask].tolist()
    assert copy.distribution.weights == pytest.approx(weights / weights.sum())
    assert (copy.unit, any(copy.dated)) == (original.unit, any(original.dated))
