import pytest

from otviz.ui.inputs import load_input
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.selection import apply_default_options, list_sibling_inputs

AGES = (
    "area_code,name,age,1950,2020\n1,North,0-9,3,1\n1,North,10-19,1,3\n2,South,0-9,1,1\n2,South,10-19,1,1\n"
)


def create_upload(text, kind, **options):
    file = {"name": "table.csv", "data": text.encode(), "options": options}
    return {"upload": apply_default_options(file, kind.column_count)}


@pytest.mark.parametrize(
    ("text", "points", "weights"),
    [
        ("3\n5\n", [3, 5], [0.5, 0.5]),
        ("id,a,b\n1,3,7\n2,5,8\n", [3, 5], [0.5, 0.5]),
        ("score,count\n1,1\n2,3\n", [1, 2], [0.25, 0.75]),
        ("state,0-9,10-19\nAL,1,3\nAK,1,1\n", [4.5, 14.5], [0.25, 0.75]),
        (AGES, [4.5, 14.5], [0.75, 0.25]),
    ],
)
def test_default_options_infer_table_layout(text, points, weights):
    line = load_input(LineInput(), create_upload(text, LineInput())).distribution
    assert (line.points.tolist(), line.weights.tolist()) == (points, weights)


def test_default_options_read_matrix_as_grid_of_requested_size():
    kind = GridInput(4)
    assert load_input(kind, create_upload("1,2,3,4,5,6,7,8\n" * 8, kind)).distribution.shape == (4, 4)


@pytest.mark.parametrize(
    ("options", "name", "expected"),
    [
        ({"columns": ["age"], "weights": "1950", "where": {"name": "South"}}, "where", {"name": "North"}),
        ({"columns": ["age"], "weights": "1950"}, "weights", "2020"),
        ({"columns": ["1950"]}, "columns", ["2020"]),
    ],
)
def test_first_sibling_is_next_group_or_column(options, name, expected):
    assert list_sibling_inputs(create_upload(AGES, LineInput(), **options))[0]["upload"][
        "options"
    ] == options | {name: expected}


def test_date_axes_survive_adaptation_and_edits():
    dated = create_upload("day,n\n2024-01-01,1\n2024-03-01,2\n", LineInput())
    kind = LineInput().adapt_to(dated)
    edited = kind.apply_edit(dated, {"heights": [1, 1], "range": [19_723, 19_783]})
    for value in (dated, {"preset": "Bell"}, edited):
        assert load_input(kind, value).unit == "days"
        assert all(label.startswith("202") for _, label in kind.get_editor_content(value)["axis"]["ticks"])
    cloud = create_upload("day,n\n2024-01-01,1\n2024-03-01,2\n", CloudInput(), columns=["n", "day"])
    assert load_input(CloudInput().adapt_to(cloud), {"preset": "Ring"}).dated == (False, True)


def test_sibling_inputs_do_not_take_bin_edges_as_weights():
    data = b"lower,upper,men,women\n0,10,3,1\n10,20,5,7\n20,30,2,4\n"
    siblings = list_sibling_inputs({"upload": {"name": "a.csv", "data": data, "options": {"weights": "men"}}})
    assert [sibling["upload"]["options"] for sibling in siblings] == [{"weights": "women"}]


@pytest.mark.parametrize("name", ["序号", "patient id"])
@pytest.mark.parametrize("stride", [1, -1])
def test_sibling_inputs_skip_row_numbers_and_identifiers(name, stride):
    rows = "".join(
        f"{index},{'ab'[index % 2]},{170 + index % 7},{60 + index % 5}\n" for index in range(1, 21)
    )
    lines = f"{name},group,height,waist\n{rows}".splitlines()
    data = "\n".join(",".join(line.split(",")[::stride]) for line in lines).encode()
    siblings = list_sibling_inputs(
        {"upload": {"name": "a.csv", "data": data, "options": {"columns": ["height"]}}}
    )
    assert [sibling["upload"]["options"]["columns"] for sibling in siblings] == [["waist"]]
