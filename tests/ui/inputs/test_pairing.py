import pytest

from otviz.ui.inputs.files import update_options
from otviz.ui.inputs.selection import group_rows
from otviz.ui.inputs.uploads.pairing import derive_paired_upload, match_columns

TABLE = "sex,site,arm,a,b\n" + "".join(
    f"{sex},{site},{arm},{1 + index},{20 - index}\n"
    for index, (sex, site, arm) in enumerate((x, y, z) for x in "mf" for y in "NS" for z in (0, 1))
)


def create_upload(column="a", text=TABLE, **where):
    options = {"columns": [column]} | ({"where": where} if where else {})
    return {"name": "table.csv", "data": text.encode(), "options": options}


@pytest.mark.parametrize(
    ("before", "after", "other", "expected"),
    [
        pytest.param(
            {"sex": "m"}, {"column": "b", "sex": "m"}, {"sex": "f"}, {"column": "b", "sex": "f"}, id="column"
        ),
        pytest.param({"sex": "m"}, {"site": "N"}, {"sex": "f"}, {"site": "S"}, id="other grouping"),
        pytest.param({}, {"sex": "m"}, {}, {"sex": "f"}, id="first grouping of equal sides"),
        pytest.param(
            {}, {"sex": "m"}, {"column": "b"}, {"column": "b", "sex": "m"}, id="filter of two columns"
        ),
        pytest.param(
            {"sex": "m"},
            {"sex": "m", "site": "N"},
            {"sex": "f"},
            {"sex": "f", "site": "N"},
            id="added filter",
        ),
        pytest.param(
            {"column": "arm"}, {"arm": "0"}, {}, {"arm": "1"}, id="grouping by the column that was compared"
        ),
        pytest.param({"sex": "m"}, {"sex": "f"}, {"sex": "f"}, None, id="group"),
        pytest.param({}, {"column": "arm"}, {"column": "b"}, None, id="one of two columns"),
        pytest.param({}, {"column": "b"}, {}, None, id="column of equal sides"),
        pytest.param({}, {"column": "b"}, {"text": TABLE + "m,N,0,5,6\n"}, None, id="another file"),
    ],
)
def test_derive_paired_upload_repeats_change_that_keeps_sides_comparable(before, after, other, expected):
    paired = derive_paired_upload(*(create_upload(**arguments) for arguments in (before, after, other)))
    assert paired == (expected and create_upload(**expected))


def test_derive_paired_upload_repeats_all_options_of_layout_change():
    bars = {"layout": "heights", "weights": "b"}
    before, other = (update_options(create_upload(sex=sex), bars) for sex in "mf")
    after = update_options(create_upload("b", sex="m"), {"layout": "samples"})
    assert derive_paired_upload(before, after, other)["options"] == after["options"] | {"where": {"sex": "f"}}


def test_match_columns_requires_columns_in_other_file():
    assert match_columns(create_upload("b"), create_upload(text="a,b\n1,2\n"))["options"] == {
        "columns": ["b"]
    }
    assert match_columns(create_upload("b"), create_upload(text="a,c\n1,2\n")) is None


def test_group_rows_replaces_grouping_column_as_coordinate():
    """The column `a` holds the row numbers, so the first measured one is `b`."""
    groups = group_rows(create_upload("arm"), "arm", {"sex": "f"})
    assert groups == [{"upload": create_upload("b", sex="f", arm=arm)} for arm in "01"]
