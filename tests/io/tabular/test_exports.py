"""Tables as statistical offices, accounting programs and spreadsheets export them."""

import pytest

import otviz
from otviz.io.tabular.defaults import choose_default_options
from tests.io.table_files import encode_csv, encode_workbook, load_table, read_each_answer, read_points


def encode_column(cells):
    """A table with a label column, and the `|`-separated `cells` in the column "value"."""
    return encode_csv([("key", "value"), *zip("abcdef", cells.split("|"), strict=False)], "\t")


def encode_histogram(labels):
    return encode_csv([("bin", "n"), *zip(labels.split("|"), (70, 120, 310, 40), strict=False)], "\t")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Under 5|5-17|18-24", [2, 11, 21]),
        ("<1|1-4|5-14", [0, 2.5, 9.5]),
        ("<0|0-10|10-20", [-5, 5, 15]),
        ("-14|15-24|25-34|35-", [9.5, 19.5, 29.5, 39.5]),
        ("<10|10-19|40-49|50-59", [4.5, 14.5, 44.5, 54.5]),
        ("10-19|20-29|50+", [14.5, 24.5, 54.5]),
        ("100万円未満|100万円以上200万円未満|200万円以上300万円未満", [50, 150, 250]),
        ("$0-$10k|$10-20k|$20k+", [5e3, 15e3, 25e3]),
        ("250k-500k|500k-750k|750k-1M", [375e3, 625e3, 875e3]),
        ("0-500|500-1k|1k-2k", [250, 750, 1500]),
        ("0-10 m|10-20 m|20-30 m", [5, 15, 25]),
        ("200-300 K|300-400 K", [250, 350]),
        ("40-60 m2|60-80 m2", [50, 70]),
        ("(100,200)|(200,300)|(300,400)", [150, 250, 350]),
    ],
)
def test_bin_labels_give_their_centers(labels, expected):
    assert read_points(encode_histogram(labels)) == expected


@pytest.mark.parametrize("labels", ["0-30 min|30-60 min|1-2 h", "0-250 m|250-500 m|1-2 km"])
def test_bins_in_mixed_units_are_refused(labels):
    with pytest.raises(otviz.InputError, match="Row 4 of column 'bin' holds '1-2"):
        read_points(encode_histogram(labels))


@pytest.mark.parametrize("options", [{}, {"weights": "Anzahl"}, {"weights": "Anzahl", "exclude": ["Anzahl"]}])
def test_edge_columns_give_bin_centers(options):
    file = load_table("von;bis;Anzahl\n0;10;1\n10;20;2\n20;40;1\n")
    data, explicit = file.extract_selection(options)
    for reading in (file.read(**options), load_table(data).read(**explicit)):
        assert reading.distribution.points.tolist() == [5, 15, 30]
        assert reading.distribution.weights.tolist() == [0.25, 0.5, 0.25]
    page_options = options | choose_default_options(file.table(), 1, options)
    assert file.read(**page_options).distribution.points.tolist() == [5, 15, 30]


def test_columns_named_x_and_y_are_not_bin_edges():
    assert read_points("x,y,weight\n0,1,1\n1,2,2\n2,3,1\n") == [[0, 1], [1, 2], [2, 3]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("120.5|(49.2)|33", [120.5, -49.2, 33]),
        ("$1,200.50|($49.20)|$ (1,033.00)", [1200.5, -49.2, -1033]),
        ("(120)|(49)|(5)", [-120, -49, -5]),
        ("12%|(3%)|7%", [0.12, -0.03, 0.07]),
        ("120,50|49,20-|33,-", [120.5, -49.2, 33]),
        ("2.5|1|\u20133.5", [2.5, 1, -3.5]),
        ("%12,5|%30|%9", [0.125, 0.3, 0.09]),
        ("1.5D+02|3.0D-01", [150, 0.3]),
        ("1.2×10^3|5×10^-1", [1200, 0.5]),
        ("12.5 ± 0.3|13.0 ± 0.2", [12.5, 13]),
        ("20 (25.0)|45 (56.3%)|14²⁾", [20, 45, 14]),
        ("5 m/s2|7 m/s2", [5, 7]),
    ],
)
def test_number_notations_give_their_values(cells, expected):
    assert read_points(encode_column(cells)) == expected


def test_accounting_negative_is_reported():
    notes = load_table(encode_column("120.5|(49.2)|33")).read().notes
    assert notes == ("In 'value', parentheses around 1 number mean minus.",)


@pytest.mark.parametrize("cells", ["-12.5|(49.2)|33", "120|▲49|33"])
def test_number_with_an_uncertain_sign_is_refused(cells):
    with pytest.raises(otviz.InputError, match="Row 3 of column 'value'"):
        read_points(encode_column(cells))


@pytest.mark.parametrize("code", [-666666666, -1000, -6999, -1111])
def test_unusual_code_far_outside_its_column_is_ambiguous(code):
    answers = read_each_answer(encode_column(f"12.5|{code}|9|15"), "missing")
    assert answers == [[12.5, 9, 15], [12.5, code, 9, 15]]


@pytest.mark.parametrize("values", [[199, 299, 499, 999, 99], [500, 1200, -1000, 80]])
def test_amounts_that_resemble_codes_are_values(values):
    assert read_points(encode_column("|".join(map(str, values)))) == values


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,12,4|b,35,6|Totaal,77,27|u,9,8|z,21,9", [12, 35, 9, 21]),
        (
            "a,120,1|b,75,9|Summe,195,10|c,88,2|d,140,6|Summe,228,8|e,301,7|Summe,301,7",
            [120, 75, 88, 140, 301],
        ),
        ("a,5,1|b,7,1|Total,12,2|a,6,1|b,9,1|Total,15,2", [5, 7, 6, 9]),
        (",(1),(2)|a,12,5|b,(7.5),9|c,31,8", [12, -7.5, 31]),
        ("a,12,5|b,7,9|Source: a survey,,|Extracted on,2024-01-05,", [12, 7]),
        ("a,10,1|b,12,2|c,15,9||d,11,4", [10, 12, 15, 11]),
        ("a,5,1|b,12,9|c,7,3", [5, 12, 7]),
    ],
)
def test_only_data_rows_are_read(rows, expected):
    assert read_points("key,n,m\n" + rows.replace("|", "\n"), columns="n") == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,10|b,12|c,11|d,15||Baseline,900", [[10, 12, 11, 15], [10, 12, 11, 15, 900]]),
        ("a,12.3|b,7.1|c,3.9|d,8.5|Moyenne,7.95", [[12.3, 7.1, 3.9, 8.5, 7.95], [12.3, 7.1, 3.9, 8.5]]),
        ("a,12|b,35|World,77|y,9|z,21", [[12, 35, 77, 9, 21], [12, 35, 9, 21]]),
    ],
)
def test_possible_note_or_summary_row_is_ambiguous(rows, expected):
    assert read_each_answer("key,n\n" + rows.replace("|", "\n"), "totals") == expected


def test_labeled_number_under_space_separated_numbers_is_a_note():
    assert read_points("Jan Feb\n1 11\n2 12\n4 14\nStand 2024\n", columns="Feb") == [11, 12, 14]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("town,people|rome,2800|oslo,700", [2800, 700]),
        ("Pet,Weight|Rex,50|Tom,44", [50, 44]),
        ("pets|pet,weight|rex,50|tom,44", [50, 44]),
    ],
)
def test_second_table_with_other_names_is_not_merged(rows, expected):
    text = "name,age\nann,52\nbob,61\ncy,33\n\n" + rows.replace("|", "\n")
    assert read_each_answer(text, "header_row") == [[52, 61, 33], expected]
    assert read_points(text, columns="age") == [52, 61, 33]


@pytest.mark.parametrize("word", ["abwesend", "Absent", "欠席"])
def test_word_after_an_empty_row_is_a_missing_value(word):
    assert read_points(f"Name,Score\nAnn,52\nBob,61\n\nCy,{word}\nDi,70\nEd,48\n") == [52, 61, 70, 48]


def test_table_of_contents_with_page_numbers_is_ambiguous():
    contents = [["Nr", "Titel", "Seite"], [1, "Alter", 2], [2, "Lohn", 3]]
    data = encode_workbook(Inhalt=contents, Daten=[["v"], [50], [60], [70]])
    assert read_each_answer(data, "sheet")[0] == [50, 60, 70]


@pytest.mark.parametrize(("columns", "expected"), [(["x"], "x"), (["x", "y"], "units of x, y")])
def test_unit_names_the_coordinate_columns(columns, expected):
    assert load_table("x,y\n1,5\n3,2\n").read(columns=columns).unit == expected


def test_encoding_with_a_null_character_is_refused():
    with pytest.raises(otviz.InputError, match="expected a name such as utf-8"):
        read_points("x\n1\n", encoding="\0")


def test_extracted_times_keep_their_microseconds():
    times = ["2057-10-18 07:22:44.000853", "1948-11-13 15:57:07.399128", "2066-02-21 16:36:50.015865"]
    data, _ = load_table("\n".join(["time", *times])).extract_selection({})
    assert data.decode().replace("T", " ").splitlines()[1:] == times
