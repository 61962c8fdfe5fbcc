"""Totals, blocks, notes, sheets, and the choice of columns."""

import io

import numpy as np
import pytest

import otviz
from otviz.io import AmbiguityError, load, load_pasted_text
from otviz.io.tabular.defaults import choose_default_options
from tests.io.table_files import encode_csv, encode_workbook, load_table, read_each_answer, read_points


@pytest.mark.parametrize("label", ["合计", "Σύνολο", "계", "Yhteensä", "World", ""])
@pytest.mark.parametrize("is_first", [False, True])
def test_total_is_found_by_its_sum(label, is_first):
    rows = [("a", 123, 4.5), ("b", 456, 5.5), ("c", 17, 3.1)]
    rows.insert(0 if is_first else 3, (label, 596, 4.4))
    file = load_table(encode_csv([("name", "n", "mean"), *rows]))
    reading = file.read(columns="n")
    assert reading.distribution.points.tolist() == [123, 456, 17]
    assert reading.left_out == {f"a total {'above' if is_first else 'under'} the table": 1}
    assert file.table().groups("name") == ("a", "b", "c")
    assert len(file.read(columns="n", totals="keep").distribution.points) == 4
    assert file.read(columns="n", where={"name": label}).distribution.points.tolist() == [596]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,10.1|b,20.2|c,30.4|Razem,60.6", [10.1, 20.2, 30.4]),
        ("a,123|b,300|c,27|Summa,450|Medel,150|Total,450", [123, 300, 27]),
        ("a,12|b,30|Alle,42|c,7|d,11|Alle,18|Zusammen,60", [12, 30, 7, 11]),
        ("Nord,42|a,12|b,30|Sud,18|c,7|d,11", [12, 30, 7, 11]),
        ("2001,5|2002,6|Razem,11", [5, 6]),
    ],
)
def test_rounded_totals_subtotals_and_means_are_skipped(rows, expected):
    assert read_points("key,n\n" + rows.replace("|", "\n"), columns="n", totals="skip") == expected


def test_total_of_a_long_table_is_skipped():
    rows = [(f"id{index}", 3) for index in range(60_000)]
    assert len(read_points(encode_csv([("key", "n"), *rows, ("Yhteensä", 180_000)]))) == 60_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("key,n\na,10\nb,20\nc,30\n", [[10, 20, 30], [10, 20]]),
        ("company,n\nShell,5\nBP,7\nTotal,4\n", [[5, 7], [5, 7, 4]]),
        ("age,n\n0-9,8\n0-4,3\n5-9,5\n10-14,1\n", [[2, 7, 12], [4.5, 2, 7, 12]]),
    ],
)
def test_uncertain_total_raises_ambiguity_error(text, expected):
    assert read_each_answer(text, "totals") == expected


def test_unlabeled_sum_is_data():
    assert read_points("x\n123\n456\n579\n") == [123, 456, 579]


def test_total_column_is_no_bar():
    text = "item,no,maybe,yes,Kaikki\nA,11,32,57,100\nB,25,13,45,83\n"
    assert read_points(text, layout="rows", where={"item": "A"}) == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "expected", "skipped_count"),
    [
        ("name,score\na,5\nb,6\n\nc,absent\nd,7\ne,8\n", [5, 6, 7, 8], 1),
        ("name,score\na,5\nb,6\nc,9\n\nname,score\nd,7\ne,8\n", [5, 6, 9, 7, 8], 1),
        ("name,score,b\na,5,1\nb,6,8\n\nc,absent,sick\nd,7,3\n", [5, 6, 7], 1),
        ("Year score ref\n2001 10 20\n2002 12 22\nBaseline: 1990 1991\n", [10, 12], 1),
        ("Men\nname,score\na,5\nb,6\n\nWomen\nname,score\nd,7\ne,8\n", [5, 6, 7, 8], 2),
        ("Year score ref\n2001 10 20\n2002 12 22\n\nBaseline 900 units\n", [10, 12], 1),
        ("ref score\n1 2\n7 4\nEvery value above was scaled by 1000 and then rounded\n", [2, 4], 1),
        ("Year,score,ref\n2001,1,2\n2002,5,9\n\nBaseline,900\n", [1, 5], 1),
        ("##NAME=a\n##PLACE=b, c\nx, score\n100, 9\n# paused\n101, 30\n##END=\n", [9, 30], 2),
    ],
)
def test_blocks_and_notes_lose_no_data_and_add_none(text, expected, skipped_count):
    reading = load_table(text).read(columns="score")
    assert (reading.distribution.points.tolist(), sum(reading.left_out.values())) == (expected, skipped_count)


def test_second_table_raises_ambiguity_error_unless_a_column_names_it():
    text = "name,score\na,5\nb,6\n\nname,height\nc,170\nd,180\n"
    assert read_each_answer(text, "header_row") == [[5, 6], [170, 180]]
    assert read_points(text, columns="height") == [170, 180]


def test_extra_word_between_spaces_is_refused():
    with pytest.raises(otviz.InputError, match="Row 3 has more cells"):
        read_points("name a b\nRome 5 1\nNew York 6 2\nOslo 7 9\nBern 9 4\n", columns="b")


def test_long_runs_of_spaces_are_separators():
    assert read_points("x y\n5" + " " * 1_000_000 + "2\n3 4\n") == [[5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Age,M,F\n0-9,6,4\n10-19,3,3\n", {"weights": "M"}, [4.5, 14.5]),
        ("answer,before,after\nNo,60,10\nMaybe,30,30\nYes,10,60\n", {"weights": "before"}, [0, 1, 2]),
        ("answer,a,b\nNo,6,1\nYes,1,60\n", {"weights": "a", "exclude": ["a", "b"]}, [0, 1]),
        ("answer,a,b\nNo,6,1\nYes,1,60\n", {"weights": "a", "columns": "answer"}, [0, 1]),
        ("age,M,F\n3,60,10\n5,40,90\n", {"weights": "M"}, [3, 5]),
        ("y,x,n\n3,60,10\n5,40,90\n", {"weights": "n"}, [[60, 3], [40, 5]]),
    ],
)
def test_other_weight_column_is_no_coordinate(text, options, expected):
    assert read_points(text, **options) == expected


def test_column_that_could_be_weights_or_positions_raises_ambiguity_error():
    assert read_each_answer("city,a,b\nX,6,1\nY,1,60\n", "columns", weights="a") == [[1, 60], [0, 1]]
    assert read_each_answer("a\n6\n1\n", "weights", columns="a", weights="a") == [[6, 1]]


@pytest.mark.parametrize("name", ["weight", "Mass"])
def test_point_weights_are_used_or_ambiguous(name):
    table = load_table(f"id,{name},x,y\n1,5,0,0\n2,1,3,4\n").table()
    assert choose_default_options(table, 2) == {"columns": ["x", "y"], "weights": name}
    table = load_table(f"{name},a,b\n5,0,0\n1,3,4\n").table()
    with pytest.raises(AmbiguityError) as question:
        choose_default_options(table, 2)
    choices = [
        choose_default_options(table, 2, {"weights": answer}) for answer in question.value.answers.values()
    ]
    assert choices == [{"columns": ["a", "b"], "weights": weights} for weights in (None, name)]


@pytest.mark.parametrize("header", ["mz,intensity", "波长,强度", "Wellenlänge,Absorption"])
def test_spectrum_raises_ambiguity_error(header):
    text = f"{header}\n400,1\n410,9\n420,3\n"
    assert read_each_answer(text, "layout") == [[[400, 1], [410, 9], [420, 3]], [400, 410, 420]]
    with pytest.raises(AmbiguityError, match="heights of bars"):
        choose_default_options(load_table(text).table(), 1)


@pytest.mark.parametrize("header", ["x,y", "PC1,PC2", "lon,lat", "x (mm),y (mm)"])
def test_named_coordinates_are_points_even_if_sorted(header):
    assert read_points(f"{header}\n400,1\n410,9\n420,3\n") == [[400, 1], [410, 9], [420, 3]]


def test_pairs_for_one_dimension_could_have_decimal_commas():
    file = load_pasted_text("3,15\n7,25\n1,2\n")
    with pytest.raises(AmbiguityError, match="decimal comma"):
        choose_default_options(file.table(), 1)
    assert choose_default_options(file.table(), 2)["columns"] == ["column 1", "column 2"]
    assert read_each_answer("0,15\n0,25\n1,2\n", "decimal") == [[[0, 15], [0, 25], [1, 2]], [0.15, 0.25, 1.2]]


@pytest.mark.parametrize("has_labels", [False, True])
@pytest.mark.parametrize("count", [8, 60])
def test_flattened_images_raise_ambiguity_error(has_labels, count):
    rows = np.random.default_rng(0).random((count, 1, 12)).repeat(12, axis=1).reshape(count, -1)
    rows = np.column_stack([np.arange(count), rows]) if has_labels else rows
    with pytest.raises(AmbiguityError, match="flattened image of 12×12"):
        load_table(encode_csv(rows.tolist())).read()


@pytest.mark.parametrize(
    "front", [[["Inhalt"], [1, "Pflanzen"], [2, "Notizen"]], [["sheet", "rows"], ["data", 3], ["notes", 9]]]
)
def test_table_of_contents_is_not_read_silently(front):
    data = encode_workbook(front=front, data=[["height"], [50], [60], [70]], empty=[])
    assert read_each_answer(data, "sheet")[0] == [50, 60, 70]
    assert load_table(data).read(columns="height").notes == ("1 sheet left out: 'front'.",)


def test_stray_cell_is_counted_without_loading_the_empty_area():
    reading = load_table(encode_workbook(a={"A1": "x", "A2": 3, "A3": 5, "XFD1048576": "note"})).read()
    assert reading.distribution.points.tolist() == [3, 5]
    assert reading.notes == ("1 cell left out: far from the table, as XFD1048576 is.",)


def test_row_numbers_are_those_of_the_file():
    rows = [["Title"], [], ["g", "x"], ["a", 1], ["b", 2], ["a", "NA"], [], ["a", 7]]
    for data in (encode_csv(rows), encode_workbook(a=rows), encode_workbook(a=[[], *rows[1:]])):
        assert load_table(data).read(where={"g": "a"}).row_numbers.tolist() == [4, 8]


def test_lone_year_above_other_numbers_raises_ambiguity_error():
    assert read_each_answer("geo,2020\na,11\nb,35\n", "header_row") == [[11, 35], [2020, 11, 35]]
    assert read_points("a,2020\nb,1995\n") == [2020, 1995]


@pytest.mark.parametrize("first_number", [1, 1001])
def test_row_numbers_are_not_the_default_column_in_any_language(first_number):
    rows = [
        f"{first_number + index},{'甲乙'[index % 2]},{160 + index * 7 % 11},{50 + index * 5 % 7}"
        for index in range(12)
    ]
    table = load(io.BytesIO("\n".join(["编号,组别,身高,体重", *rows]).encode())).table()

    assert choose_default_options(table, 1)["columns"] == ["身高"]
    assert choose_default_options(table, 2)["columns"] == ["身高", "体重"]
