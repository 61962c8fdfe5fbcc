"""Tables that resemble another kind of table give the right numbers, a question or an error."""

import pytest

import otviz
from tests.io.table_files import load_table, read_each_answer, read_points

QUARTER_START_DAYS = [19358, 19448, 19539]  # 1 January, 1 April and 1 July 2023.


@pytest.mark.parametrize(
    "text",
    [
        "1h 30m\n2h 15m\n45m\n",
        "time\n1h 30m\n2h 15m\n45m\n",
        "time\n45m\n1h 30m\n2h 15m\n",
        "key,time\na,1h30m\nb,2h15m\nc,45m\n",
        "height\n5 ft 3 in\n5 ft 11 in\n6 ft\n",
    ],
)
def test_compound_quantity_is_refused_with_its_cell(text):
    with pytest.raises(otviz.InputError, match=r"Row \d of column .* holds '(1h ?30m|5 ft 3 in)'"):
        read_points(text)


@pytest.mark.parametrize("text", ["v\nlow\nhigh\nmid\n4\n", "k,v\na,low\nb,high\nc,mid\nd,4\n"])
def test_titles_that_outnumber_data_rows_raise_header_question(text):
    with pytest.raises(otviz.io.AmbiguityError) as question:
        read_points(text)
    assert (question.value.option, list(question.value.answers.values())) == ("header_row", [4, 1])


@pytest.mark.parametrize("label", ["2023 Q{}", "Q{} 2023", "2023-Q{}", "2023Q{}"])
@pytest.mark.parametrize("footer", ["", "Total,20\n"])
def test_quarters_are_positions_of_counts(label, footer):
    rows = "".join(f"{label.format(quarter)},{count}\n" for quarter, count in enumerate((5, 8, 7), 1))
    line = load_table(f"quarter,n\n{rows}{footer}").read().distribution
    assert line.points.tolist() == QUARTER_START_DAYS
    assert line.weights == pytest.approx([0.25, 0.4, 0.35])


@pytest.mark.parametrize("header", ["", "quarter,n\n"])
def test_quarter_that_sums_others_is_data(header):
    assert read_points(f"{header}2023 Q1,5\n2023 Q2,8\n2023 Q3,13\n") == QUARTER_START_DAYS


def test_quarters_are_labels_if_repeated_or_beside_points():
    assert read_points("quarter,price\n2023 Q1,5\n2023 Q1,9\n2023 Q2,7\n") == [5, 9, 7]
    assert read_points("quarter,a,b\n2023 Q1,5,1\n2023 Q2,9,8\n2023 Q3,7,3\n") == [[5, 1], [9, 8], [7, 3]]


def test_percentage_bins_keep_their_values_as_written():
    assert read_points("share,count\n0-10%,1\n10-20%,2\n20%+,4\n") == [5, 15, 25]


def test_percent_sign_that_describes_counts_does_not_scale_bins():
    assert read_points("0-10 (%),10-20 (%),20-30 (%)\n20,50,30\n", layout="rows") == [5, 15, 25]


def test_second_table_with_lowercase_names_raises_header_question():
    text = "name,score\na,1\nb,2\nc,4\n\ncity,rain\nd,2\ne,3\n"
    assert read_each_answer(text, "header_row") == [[1, 2, 4], [2, 3]]
    assert read_points(text, columns="rain") == [2, 3]


def test_unsorted_counts_beside_weights_raise_columns_question():
    rows = "5,3\n9,8\n2,7\n4,1\n"
    assert read_each_answer(f"before,after\n{rows}", "columns", weights="after") == [
        [5, 9, 2, 4],
        [0, 1, 2, 3],
    ]
    assert read_points(f"age,people\n{rows}", weights="people") == [5, 9, 2, 4]
