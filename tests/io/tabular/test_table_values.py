"""Bin labels, units, flags, dates, codes and group labels."""

import datetime as dt

import pytest

import otviz
from tests.io.table_files import encode_csv, encode_workbook, load_table, read_each_answer, read_points

BIN_LABELS = {
    "$0 to $9,999|$10,000 to $19,999|$20,000 or more": [4999.5, 14999.5, 24999.5],
    "0-9岁|10-19岁|20岁及以上": [4.5, 14.5, 24.5],
    "0岁|1-4岁|5-9岁": [0, 2.5, 7],
    "\uff10\uff5e\uff14歳|\uff15\uff5e\uff19歳|\uff11\uff10歳以上": [2, 7, 12],
    "만 0~9세|만 10~19세|만 20세 이상": [4.5, 14.5, 24.5],
    "\u0660-\u0669|\u0661\u0660-\u0661\u0669|\u0662\u0660+": [4.5, 14.5, 24.5],
    "до 15 лет|15-19 лет|20-24 года|25 и старше": [12, 17, 22, 27],
    "500-999|1.000-1.999|2.000-2.999": [749.5, 1499.5, 2499.5],
    "unter 500|500 bis unter 1.000|1.000 und mehr": [250, 750, 1250],
    "Moins de 10 000 €|De 10 000 à 19 999 €|De 20 000 à 29 999 €": [4999.5, 14999.5, 24999.5],
    "0,5-1,0|1,0-1,5|1,5-2,0": [0.75, 1.25, 1.75],
    "Y_LT5|Y5-9|Y10-14|Y_GE15": [2, 7, 12, 17],
    "(-inf, 0]|(0, 1.5]|(1.5, inf)": [-0.75, 0.75, 2.25],
    "-10 to -5|-5 to 0|0 to 5": [-7.5, -2.5, 2.5],
    "0%-10%|10%-20%|20%-30%": [5, 15, 25],
    "10 ≤ x < 20|20 ≤ x < 30": [15, 25],
    "2013-14|2014-15|2015-16": [2013.5, 2014.5, 2015.5],
    "2010-11|2011-12": [2010.5, 2011.5],
    "1998/99|1999/00": [1998.5, 1999.5],
    "08:00-09:00|09:00-09:30": [8.5, 9.25],
    "0 years|1 year|2 years|3 years and over": [0, 1, 2, 3],
    "$10 to $19|$30 to $39|$70 to $79": [14.5, 34.5, 74.5],
    "0|1|2|3-5": [0, 1, 2, 4],
}
COUNTS = [70, 120, 310, 40]


def count_days(*date):
    return (dt.date(*date) - dt.date(1970, 1, 1)).days


@pytest.mark.parametrize("labels", BIN_LABELS)
@pytest.mark.parametrize("is_transposed", [False, True])
def test_bin_labels_in_any_language_give_their_centers(labels, is_transposed):
    rows = [("key", "n"), *zip(labels.split("|"), COUNTS, strict=False)]
    layout = "rows" if is_transposed else "auto"
    data = encode_csv(zip(*rows, strict=True) if is_transposed else rows, "\t")
    line = load_table(data).read(layout=layout).distribution
    counts = COUNTS[: len(rows) - 1]
    assert line.points.tolist() == BIN_LABELS[labels]
    assert line.weights.tolist() == pytest.approx([count / sum(counts) for count in counts])


@pytest.mark.parametrize("labels", ["Item 1|Item 2|Item 3", "A1|B2|C3", "1st|2nd|3rd", "CD4+|CD8+|CD19+"])
def test_names_with_digits_are_not_bins(labels):
    assert (
        read_points(encode_csv([("key", "n"), *zip(labels.split("|"), COUNTS, strict=False)])) == COUNTS[:3]
    )


def test_open_bin_may_precede_a_row_without_a_label():
    reading = load_table("Age,M,F\n0,6,4\n1,3,3\n2+,1,3\nNot stated,5,5\n").read(columns="Age", weights="M")
    assert reading.distribution.points.tolist() == [0, 1, 2]
    assert reading.left_out == {"no number in 'Age'": 1}


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["9.5 g", "11 g"], [9.5, 11], "g"),
        (["5 °C", "-3 °C"], [5, -3], "°C"),
        (["5元", "7元"], [5, 7], "元"),
        (["5,5 kg", "7 kg*"], [5.5, 7], "kg"),
        (["₹1,00,000", "₹5,000.5"], [100_000, 5000.5], "₹"),
        (["1 year", "5 years"], [1, 5], "years"),
        (["10%", "0.7 %"], [0.1, 0.007], None),
    ],
)
def test_unit_in_cells_is_separated_from_the_numbers(cells, expected, unit):
    rows = [("name", "size"), *zip("ab", cells, strict=True)]
    reading = load_table(encode_csv(rows, "\t")).read(columns="size")
    assert reading.distribution.points.tolist() == expected
    assert (reading.physical_unit, reading.unit, reading.columns) == (unit, unit or "size", ("size",))


@pytest.mark.parametrize("cell", ["21 p", "21*", "21 (e)", "21[1]", "21 bep"])
@pytest.mark.parametrize("index", [0, 1, 2])
def test_flagged_number_is_used_and_noted(cell, index):
    cells, expected = ["11", "35"], [11, 35]
    cells.insert(index, cell)
    expected.insert(index, 21)
    reading = load_table(encode_csv([("geo", "2020"), *zip("abc", cells, strict=True)], "\t")).read(
        columns="2020"
    )
    assert reading.distribution.points.tolist() == expected
    assert cell[2:].strip() in reading.notes[0]


@pytest.mark.parametrize(
    ("cells", "invalid_cell"),
    [
        ("9.5 g|1.1 kg|3 g", "1.1 kg"),
        ("900|1.2k|800", "1.2k"),
        ("9000|1.2万|800", "1.2万"),
        ("2|1½|5", "1½"),
        ("$5|€7|$6", "€7"),
        ("10%|20|30%", "20"),
        ("0-6 months|1-2 years|3-4 years", "0-6 months"),
    ],
)
def test_values_on_different_scales_are_refused(cells, invalid_cell):
    with pytest.raises(otviz.InputError, match=f"holds '{invalid_cell}'"):
        read_points(encode_csv([("name", "x"), *zip("abc", cells.split("|"), strict=True)]))


@pytest.mark.parametrize("name", ["revenue_per_day", "Sales to date", "day rate"])
def test_word_inside_a_name_does_not_make_dates(name):
    assert read_points(f"{name}\n21000\n45292\n") == [21000, 45292]
    assert read_points(f"{name}\n45292\n", dates="serial") == [count_days(2024, 1, 1)]


@pytest.mark.parametrize("dates", ["15/03/65\n25/12/80", "15-Mar-65\n25-Dec-80"])
def test_disputed_century_raises_ambiguity_error(dates):
    assert read_each_answer(f"born\n{dates}\n", "first_year") == [
        [count_days(century + 65, 3, 15), count_days(century + 80, 12, 25)] for century in (1900, 2000)
    ]


def test_undisputed_century_is_not_ambiguous():
    assert read_points("d\n01/15/24\n02/20/72\n") == [count_days(2024, 1, 15), count_days(1972, 2, 20)]


def test_impossible_date_is_refused_rather_than_swapped():
    with pytest.raises(otviz.InputError, match="holds '01/13/2024'"):
        read_points("d\n02/01/2024\n01/13/2024\n05/01/2024\n", dates="day-first")


@pytest.mark.parametrize("code", [-99.99, -999, -9999, -1, -32768, 999, 9999.9, 9.96921e36])
def test_missing_value_code_raises_ambiguity_error(code):
    answers = read_each_answer(f"ppm\n370\n{code}\n372.5\n374\n", "missing")
    without, kept = [370, 372.5, 374], [370, code, 372.5, 374]
    assert answers == ([without, kept] if code < 0 else [kept, without])


@pytest.mark.parametrize(
    "text", ["x\n5\n50\n99\n", "x\n-1\n0\n1\n", "x\n1\n2\n5000\n", "x,count\n1,2\n2,999\n3,1\n"]
)
def test_ordinary_extreme_value_is_not_ambiguous(text):
    assert len(read_points(text)) == 3


def test_missing_takes_numbers_and_text():
    reading = load_table("x\n1\n-7.0\nn/d 2\n4\n5\n").read(missing=[-7, "n/d 2"])
    assert (reading.distribution.points.tolist(), sum(reading.left_out.values())) == ([1, 4, 5], 2)


def test_group_labels_are_exact_text():
    file = load_table("genotype,height\nAA,10\nAa,20\naa,35\nNA,41\nAA,11\n")
    assert file.table().groups("genotype") == ("AA", "Aa", "aa", "NA")
    assert file.read(where={"genotype": "aa"}).distribution.points.tolist() == [35]
    with pytest.raises(otviz.InputError, match="could be any of"):
        file.read(where={"genotype": "aA"})


def test_na_is_no_group_where_it_marks_missing_numbers():
    assert load_table("sex,x\nmale,1\nNA,NA\nfemale,5\n").table().groups("sex") == ("male", "female")


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("gbk", "地区,收入,支出"),
        ("cp932", "地域,収入,支出の合計"),
        ("cp1251", "Область,Доходы,Расходы"),
        ("utf-16", "ä,ö,ü"),
    ],
)
def test_encoding_is_detected_or_given(encoding, header):
    file = load_table(f"{header}\na,1,2\nb,5,4\n".encode(encoding))
    assert ",".join(file.table().names) == ",".join(file.select_table({"encoding": encoding}).names) == header


def test_name_stored_under_the_wrong_code_page_still_selects_its_column():
    data = "地区,收入,支出\n北京,10,12\n上海,25,22\n".encode("gbk")
    name, group, value = (text.encode("gbk").decode("cp1252") for text in ("收入", "地区", "上海"))
    assert read_points(data, columns=[name], where={group: value}) == [25]


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "not valid utf-8"), ("klingon", "expected a name")]
)
def test_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(otviz.InputError, match=cause):
        read_points("durée\n1\n".encode("cp1252"), encoding=encoding)


def test_non_ascii_text_may_come_late():
    text = "name,x\n" + "a,1\n" * 60_000 + "é,7\n"
    assert read_points(text, where={"name": "é"}) == [7]


def test_workbook_numbers_keep_their_point_beside_text_with_commas():
    assert read_points(encode_workbook(a=[["x"], [1.234], ["2,5"], ["3,5"], [4.5]])) == [1.234, 2.5, 3.5, 4.5]


def test_missing_value_code_is_found_late_in_a_long_column():
    text = "x\n" + "".join(f"{index % 50}\n" for index in range(30_000)) + "999\n7\n"
    assert [len(points) for points in read_each_answer(text, "missing")] == [30_002, 30_001]
