"""Spaces and commas separate cells in rows, and belong to the cell in bin labels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import otviz
from tests.io.table_files import encode_csv, read_points

# Small signed integers most resemble adjacent bins.
NUMBER_CELLS = [
    st.integers(-4, 4),
    st.integers(-8, 8).map(lambda number: number / 2),
    st.integers(-2, 2).map("{:.1e}".format),
]
TEXT_CELLS = [st.sampled_from(["north", "south", "east"]), st.integers(0, 5).map("s{}".format)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x y\n0.0 -0.0\n0.0 -1.0", [[0, 0], [0, -1]]),
        ("x y\n0.0 -0.0\n0.0 0.0\n0.0 -1.0", [[0, 0], [0, 0], [0, -1]]),
        ("x y\n0 -1\n1 -2\n2 -3", [[0, -1], [1, -2], [2, -3]]),
        ("2 -2\n3 -3\n4 -4", [[2, -2], [3, -3], [4, -4]]),
        ("Trajectory\n0 -5\n1 -3\n2 -9", [[0, -5], [1, -3], [2, -9]]),
        ("name y\ns1 -2\ns2 -3\ns3 -4", [-2, -3, -4]),
        ("x name\n-1 s1\n0 s2\n1 s3", [-1, 0, 1]),
        ("x group y\n1 a 2\n2 b 3\n3 a 4", [[1, 2], [2, 3], [3, 4]]),
        ("x y group\n0 -1 a\n1 -2 b\n2 -3 b", [[0, -1], [1, -2], [2, -3]]),
        ("north -1\nsouth 0\neast 1", [-1, 0, 1]),
    ],
)
def test_rows_that_resemble_bins_are_split(text, expected):
    assert read_points(text, totals="keep") == expected


def test_commas_around_a_bin_are_separators():
    assert read_points("id,bin,n\n1,5-10,3\n2,10-15,4", totals="keep", columns="bin") == [7.5, 12.5]


@pytest.mark.parametrize("header", ["", "age\n", "Age group\n", "Age in years\n"])
@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["0 to 9", "10 to 19"], [4.5, 14.5]),
        (["0 - 9", "10 - 19", "20 +"], [4.5, 14.5, 24.5]),
        (["0 -9 years", "10 -19 years", "20 -29 years"], [4.5, 14.5, 24.5]),
        (["de 0 à 9 ans", "de 10 à 19 ans", "20 ans ou plus"], [4.5, 14.5, 24.5]),
        (["Under 5", "5-9", "10 and over"], [3, 7, 11]),
        (["1 - 4 staff", "5 - 9 staff", "10 to 19 staff"], [2.5, 7, 14.5]),
        (["0 to 500k", "500k to 1M", "1M to 2M"], [250e3, 750e3, 1500e3]),
        (["0,5 bis 1,0", "1,0 bis 1,5"], [0.75, 1.25]),
        (["0-0,5", "0,5-1,0", "1,0-1,5"], [0.25, 0.75, 1.25]),
    ],
)
def test_one_column_of_bins_is_not_split(header, labels, expected):
    assert read_points(header + "\n".join(labels)) == expected


def test_single_heading_makes_signed_numbers_upper_edges():
    assert read_points("age\n0 -9\n10 -19\n20 -29") == [4.5, 14.5, 24.5]


def read_points_or_error_type(content):
    try:
        return read_points(content)
    except otviz.InputError as error:
        return type(error)


@given(st.data(), st.booleans())
def test_spaces_and_tabs_give_equal_points(data, has_header):
    cells = [data.draw(st.sampled_from(choices)) for choices in (NUMBER_CELLS, NUMBER_CELLS + TEXT_CELLS)]
    rows = data.draw(st.lists(st.tuples(*data.draw(st.permutations(cells))), min_size=2, max_size=6))
    rows = [("x", "y")] * has_header + rows
    assert read_points_or_error_type(encode_csv(rows, " ")) == read_points_or_error_type(
        encode_csv(rows, "\t")
    )
