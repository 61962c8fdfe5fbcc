import datetime as dt
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import otviz
from otviz.io import AmbiguityError, load_pasted_text
from tests.io.table_files import encode_workbook, load_table, read_points

CLEAN_CSV = "name,mass,age\nann,1234.5,3\nbob,2.25,4\nzoé,-30,5\n"
MASSES = [1234.5, 2.25, -30]


FILE_VARIANTS = {
    "clean": CLEAN_CSV,
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "spaces": CLEAN_CSV.replace(",", "   "),
    "semicolons": CLEAN_CSV.replace(",", ";"),
    "decimal commas": CLEAN_CSV.replace(",", ";").replace(".", ","),
    "thousands points": "name;mass\nann;1.234,5\nbob;2,25\nzoé;-30\n",
    "thousands spaces": "name;mass\nann;1\u00a0234,5\nbob;2,25\nzoé;−30\n",
    "thousands commas": CLEAN_CSV.replace("1234.5", '"1,234.5"'),
    "currency": 'mass\n"$1,234.50"\n$2.25\n-$30\n',
    "one column with decimal commas": "mass\n1234,5\n2,25\n-30\n",
    "CRLF": CLEAN_CSV.replace("\n", "\r\n"),
    "CR": CLEAN_CSV.replace("\n", "\r"),
    "byte-order mark": CLEAN_CSV.encode("utf-8-sig"),
    "UTF-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN_CSV.encode("cp1252"),
    "title": "Birds of 2024\n\n" + CLEAN_CSV,
    "a year for a title": "2024\n" + CLEAN_CSV,
    "a title above spaces": "Birds of the year 2024\n" + CLEAN_CSV.replace(",", " "),
    "row names": '"","mass"\n"1",1234.5\n"2",2.25\n"3",-30\n',
    "words in the first row": "mass,y,z\n1234.5,a,b\n2.25,3,4\n-30,6,7\n",
    "padded title": "Birds,,\n,,\n" + CLEAN_CSV,
    "export details": "Exported,2024-01-02\nRows,3\n\n" + CLEAN_CSV,
    "comments": "# Made in 2024, by hand\n# 3 rows\n" + CLEAN_CSV,
    "names in a comment": "# mass age\n1234.5 3\n2.25 4\n-30 5\n",
    "separator hint": "sep=;\n" + CLEAN_CSV.replace(",", ";"),
    "units": CLEAN_CSV.replace("age\n", "age\n,g,years\n"),
    "group headings": "who,measures,\n" + CLEAN_CSV,
    "empty rows": CLEAN_CSV.replace("\n", "\n\n,,\n  \n"),
    "other case and spaces": CLEAN_CSV.replace("mass", " MASS "),
    "spaces before quotes": 'name, mass\n"a, b", "1234.5"\nbob, 2.25\nzoé, -30',
    "trailing separators": CLEAN_CSV.replace("\n", ",\n"),
    "total": CLEAN_CSV + "Total,1206.75,12\n",
    "total and note": CLEAN_CSV + "Total,1206.75,12\n\nSource: survey 3\n",
    "short rows": CLEAN_CSV.replace(",4", ""),
    "missing values": CLEAN_CSV + "dan,NA,1\neve,,2\nfay,#DIV/0!,3\n",
    "missing first": CLEAN_CSV.replace("age\n", "age\ndan,NA,NA\n"),
    "workbook": encode_workbook(notes=[["Read me"]], birds=[["Birds"], [], ["mass"], *([m] for m in MASSES)]),
}


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_read_gives_equal_values_for_each_file_variant(variant):
    assert read_points(FILE_VARIANTS[variant], columns=["mass"]) == MASSES


@given(
    st.lists(st.tuples(*[st.floats(-1e15, 1e15)] * 2), min_size=1, max_size=8),
    st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", ","), ("\t", ",")]),
)
def test_read_round_trips_floats_exactly(rows, marks):
    separator, decimal = marks
    lines = [separator.join(repr(value).replace(".", decimal) for value in row) for row in rows]
    text = "\n".join([f"x{separator}y", *lines])
    assert read_points(text, decimal=decimal, missing=[]) == [list(row) for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2 3.5", [1, 2, 3.5]),
        ("1, 2, 3.5", [1, 2, 3.5]),
        ("1,2,3", [1, 2, 3]),
        ("1,5; 2; 3", [1.5, 2, 3]),
        ("1,5 2,5 3", [1.5, 2.5, 3]),
        ("1,5\n2\n3,25", [1.5, 2, 3.25]),
        ("1 2 3\n4 5", [1, 2, 3, 4, 5]),
        ("1,2,3,\n4,5", [1, 2, 3, 4, 5]),
        ("[1, 2,\n 3]", [1, 2, 3]),
        ("7", [7]),
        ("\uff11\uff0e\uff15,1\n2,3\n", [[1.5, 1], [2, 3]]),
        ("2024\nx,y\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("Mass in g\n1 234,5\n2 000,5\n", [1234.5, 2000.5]),
        ("children\n0\n1\n2+\n", [0, 1, 2]),
        ("0,0\n1,2\n", [[0, 0], [1, 2]]),
        ("0\t0\n1\t2\n", [[0, 0], [1, 2]]),
        ("1,5;2,5\n3;4\n", [[1.5, 2.5], [3, 4]]),
        ("[(0, 0), (1, 2)]", [[0, 0], [1, 2]]),
        (",0\n0,7.5\n1,8.5\n", [7.5, 8.5]),
    ],
)
def test_load_pasted_text_parses_numbers(text, expected):
    assert load_pasted_text(text).read().distribution.points.tolist() == expected


def test_read_counts_skipped_rows_by_reason(tmp_path):
    text = "name,x,y\na,1,2\nb,NA,3\nc,,4\nd,5,unknown\nTotal,6,9\n"
    assert load_table(text).read().left_out == {
        "a total under the table": 1,
        "no number in 'x'": 2,
        "no number in 'y'": 1,
    }
    (tmp_path / "a.csv").write_text("x\n1\nNA\n")
    with pytest.warns(UserWarning, match="a.csv: 1 row left out"):
        otviz.read(tmp_path / "a.csv")


def test_layout_selects_samples_or_heights():
    file = load_table("n\n3\nNA\n1\n")
    samples, bars = file.read(layout="samples").distribution, file.read(layout="heights").distribution
    assert (samples.points.tolist(), samples.weights.tolist()) == ([3, 1], [0.5, 0.5])
    assert (bars.points.tolist(), bars.weights.tolist()) == ([0, 2], [0.75, 0.25])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("age,people\n<10,1\n10-19,2\n20–29,4\n30+,1\n", {}),
        ("age,people\n<10,1\n10-19,2\n20–29,4\n30+,1\nTotal,8\n", {"columns": "age", "weights": "people"}),
        ("value,count\n4.5,1\n14.5,2\n24.5,4\n34.5,1\n", {}),
        ("name,<10,10-19,20-29,≥30,all\nAL,9,9,9,9,36\nAK,1,2,4,1,8\n", {"where": {"Name": "ak"}}),
        ("0-9,10-19,20-29,30-39\n1,2,4,1\n", {}),
        ("age,1950,1955\n0-9,5,1\n10-19,5,2\n20-29,5,4\n30+,5,1\n", {"columns": ["age"], "weights": 1955}),
    ],
)
def test_read_parses_histograms_by_row_or_column(text, options):
    bars = load_table(text).read(**options).distribution
    assert bars.points.tolist() == [4.5, 14.5, 24.5, 34.5]
    assert bars.weights.tolist() == [1 / 8, 2 / 8, 4 / 8, 1 / 8]


@pytest.mark.parametrize(
    "dates",
    [
        ("1970-01-02", "1970-02-13"),
        ("1970/1/2", "1970/2/13"),
        ("02/01/1970", "13/02/1970"),
        ("1/2/1970", "2/13/1970"),
        ("02.01.1970", "13.02.1970"),
        ("25570", "25612"),
        ("2 Jan 1970", "13 February 1970"),
        ("1970-01-02T01:00:00+01:00", "1970-02-13"),
    ],
)
def test_read_converts_dates_to_days(dates):
    reading = load_table("\n".join(["day", *dates])).read()
    assert (reading.distribution.points.tolist(), reading.unit) == ([1, 43], "days")


def test_workbook_exposes_sheets_groups_and_dates():
    rows = [
        ["kind", "year", "day"],
        ["a", 1, dt.date(1970, 1, 2)],
        ["B", 2, dt.datetime(1970, 1, 3, 12)],
    ]
    file = load_table(encode_workbook(first=[["x"], [1], [2]], Second=rows), "book.xlsx")
    assert file.sheets == ("first", "Second")
    assert file.table("second").numeric_names == ("year", "day")
    assert file.table("second").groups("kind") == ("a", "B")
    assert file.read(sheet="second", columns=["day"], where={"year": 2}).distribution.points.tolist() == [2.5]


def test_two_header_rows_disambiguate_duplicate_names():
    assert load_table("a,a,b,b\nx,y,x,y\n1,2,3,4\n").table().names == ("a x", "a y", "b x", "b y")


def test_column_lookup_ignores_case_and_punctuation():
    assert read_points("Mass (g),n\n1,2\n", columns="mass_g") == [1]


def test_read_orders_longitude_before_latitude():
    assert read_points("latitude,longitude\n50,8\n") == [[8, 50]]


def test_read_decodes_cp1252_column_names():
    assert load_table("durée;Größe\n1;2\n".encode("cp1252")).table().names == ("durée", "Größe")


def test_read_parses_npy_samples_and_points():
    for array in (np.array([3, 1, 2]), np.array([[0.1, 1], [2, 3], [4, 5]])):
        file = io.BytesIO()
        np.save(file, array)
        assert otviz.read(file).points.tolist() == array.tolist()


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("x;y\n1.234;1\n2.500;2\n", {"decimal": ","}, [1234, 2500]),
        ('x,y\n"1,234",1\n"2,500",2\n', {"decimal": "."}, [1234, 2500]),
        ("x\n01/02/1970\n03/01/1970\n", {"dates": "day-first"}, [31, 2]),
    ],
)
def test_ambiguous_value_requires_an_option(text, option, expected):
    with pytest.raises(otviz.InputError, match=f"option {next(iter(option))}"):
        read_points(text, columns="x")
    assert read_points(text, columns="x", **option) == expected


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("\n\n", {}, "empty"),
        ("x,y\n", {}, "no numbers"),
        (CLEAN_CSV, {"columns": ["weight"]}, "no column 'weight'.*'mass'"),
        (CLEAN_CSV, {"columns": ["name"]}, "'name' holds no numbers"),
        (CLEAN_CSV, {"where": {"name": "dan"}}, "No row has 'dan'.*'ann'"),
        (CLEAN_CSV, {"columns": ["age"], "weights": "mass"}, "negative"),
        (CLEAN_CSV.replace("2.25", "about 2"), {}, "Row 3 of column 'mass' holds 'about 2'"),
        (CLEAN_CSV.replace("1234.5", "about 2"), {"columns": "mass"}, "Row 2 of column 'mass'"),
        ("x\nabout 2\n1\n2\n3\n", {}, "Row 2 of column 'x'"),
        (CLEAN_CSV.replace("2.25", "2,25"), {}, "Row 3 has more cells"),
        (CLEAN_CSV.replace("bob", '"bob'), {}, "quotation mark"),
        ("a,b,c\n1,2,3\n", {}, "Choose columns"),
        ("name,0-9,10-19\na,1,2\nb,3,4\n", {}, "name=a"),
        ("x\n1\n2\n3\n>5\n", {}, "holds '>5'"),
        ("x\n(5)\n3\n4\n", {}, "Row 2"),
        ("body mass age\n1 2\n3 4\n", {"columns": "mass"}, "headings do not match"),
        ("x y\na 1 2\nb 3 4\n", {"columns": "y"}, "headings do not match"),
        ("about 2,1\n3,4\n5,6\n", {}, "Row 1 of column 'column 1'"),
        ("<10,10 19,20-29\n1,2,3\n", {}, "'10 19' is no bin label"),
        (encode_workbook(a=[[1]])[:500], {}, "cut short"),
        (b"%PDF-1.7\n1 0 obj", {}, "PDF"),
        (bytes(range(256)) * 9, {}, "neither a picture nor a table"),
        ("1\n" * 5_000_002, {}, "limit is 5,000,000"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_invalid_table_error_names_file_and_cause(content, options, cause):
    with pytest.raises(otviz.InputError, match=f"^table.csv: .*{cause}"):
        load_table(content).read(**options)


@given(st.text('0123456789,;.\t \n\r"-e<#a', max_size=40))
def test_any_text_is_read_or_refused(text):
    try:
        total = load_pasted_text(text).read().distribution.weights.sum()
    except otviz.InputError:
        return
    assert total == pytest.approx(1)


@pytest.mark.parametrize("title", ["My points\n", "My points\n\n", "Survey\nKent\n"])
def test_integer_pairs_under_one_cell_raise_ambiguity_error(title):
    content = title + "1,5\n2,7\n30,4\n"
    with pytest.raises(AmbiguityError, match="'1,5' could be a pair") as error:
        read_points(content)
    answers = [read_points(content, **{error.value.option: value}) for value in error.value.answers.values()]
    assert answers == [[1.5, 2.7, 30.4], [[1, 5], [2, 7], [30, 4]]]
    assert read_points(content, columns=[1, 2]) == read_points(content, decimal=".") == answers[1]
    assert read_points(content, decimal=",") == answers[0]


def test_column_name_resolves_header_ambiguity():
    assert read_points("mass\n1,5\n2,7\n", columns=["Mass"]) == [1.5, 2.7]
    with pytest.raises(AmbiguityError):
        read_points("mass\n1,5\n2,7\n", columns=[1])


@pytest.mark.parametrize("header", ["key,n\n", "Census\n\nkey,n\n", ""])
@pytest.mark.parametrize("keys", [("a", "b", "c"), ("0-9", "10-19", "20-29"), ("2001", "2002", "2003")])
@pytest.mark.parametrize("label", ["Total", "GRAND TOTAL:", "All ages"])
def test_leading_total_is_skipped(header, keys, label):
    rows = "".join(f"{key},{n}\n" for key, n in zip(keys, (3, 5, 9), strict=True))
    reading = load_table(f"{header}{label},17\n{rows}").read(columns=[2])
    assert reading.distribution.points.tolist() == [3, 5, 9]
    assert reading.left_out == {"a total above the table": 1}


@pytest.mark.parametrize("labels", [("Total", "Men", "Total"), ("Average", "Good", "Poor")])
def test_category_with_a_total_label_is_kept(labels):
    assert read_points("kind,n\n{},3\n{},5\n{},9\n".format(*labels)) == [3, 5, 9]


def test_column_named_total_is_selectable():
    assert read_points("Total,2019,2020\n3,1,2\n9,4,5\n", columns=["Total"]) == [3, 9]
    assert read_points("name,2019,2020,Total\na,1,2,3\nb,4,5,9\n", columns=["Total"]) == [3, 9]


@pytest.mark.parametrize("content", ["count,age\n1,4.5\n3,14.5\n", "people,age\n1,0-9\n3,10-19\n"])
def test_weight_column_may_precede_position_column(content):
    line = load_table(content).read().distribution
    assert (line.points.tolist(), line.weights.tolist()) == ([4.5, 14.5], [0.25, 0.75])


def test_row_padding_preserves_quoted_newlines(tmp_path):
    path = tmp_path / "birds.csv"
    path.write_text('A title\n\nnote,mass\n"first\nsecond",3\nplain,5\n\nSource: a survey\n')
    assert otviz.io.load(path).read(columns=["mass"]).distribution.points.tolist() == [3, 5]
