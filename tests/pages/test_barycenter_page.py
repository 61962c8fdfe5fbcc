import io
from functools import partial

import numpy as np
import pytest
import streamlit as st
from PIL import Image

from otviz.presets.random_shapes import create_random_shapes
from otviz.ui.features.barycenter import barycenter_figure
from otviz.ui.features.barycenter.entries import create_entries
from otviz.ui.features.barycenter.model import BarycenterModel
from otviz.ui.features.barycenter.weighted_inputs import WeightedInputs
from otviz.ui.inputs import picker
from otviz.ui.state.store import ModelState

BIRDS = b"kind,mass,wing\na,1,10\na,3,30\nb,5,20\nb,7,40\nc,9,30\nc,11,50\n"
TABLE = {"upload": {"name": "birds.csv", "data": BIRDS, "options": {"columns": ["mass"]}}}


SURVEY = b"year,kind,site,mass,wing\n" + b"".join(
    f"{year},{kind},{site},{base + offset + shift},{2 * offset}\n".encode()
    for year, base, kinds in (("old", 100, "abc"), ("new", 0, "ab"))
    for kind, offset in zip(kinds, (0, 4, 20), strict=False)
    for site, shift in (("north", 0), ("south", 2))
)


def make_survey_input(**where):
    return {
        "upload": {"name": "survey.csv", "data": SURVEY, "options": {"columns": ["mass"], "where": where}}
    }


def mock_editor(shown, _key, data, **handlers):
    """Records the editor's data in `shown`, and offers two of its events as buttons."""
    shown.update(data)
    st.button("Editor undo", on_click=handlers["undo"], args=(True,))
    st.button("Editor preset", on_click=handlers["preset"], args=("Block",))


@pytest.fixture
def run_barycenter(run_page, monkeypatch):
    """Return a function that runs the page. The result's `figure` is the figure's last payload."""
    figure, editor = {}, {}
    monkeypatch.setattr(
        barycenter_figure, "_COMPONENT", lambda _key, data, **_: (figure.clear(), figure.update(data))
    )
    monkeypatch.setitem(picker._EDITORS, "line", partial(mock_editor, editor))

    def run(**values):
        app = run_page("barycenter.py", "barycenter", **{"example": "1D"} | values)
        app.figure, app.editor = figure, editor
        return app

    return run


def create_point_masses(*positions):
    return create_entries([{"drawing": {"heights": [1], "range": [x - 0.5, x + 0.5]}} for x in positions])


def get_objectives(app):
    return [float(text.replace(",", "")) for text in app.figure["solution"]["objectives"]]


def get_stored_field(app, field):
    return [entry[field] for entry in app.session_state["snapshot"]["lines"]]


def click_button(app, label):
    next(button for button in app.button if button.label == label).click().run()


def test_objectives_of_point_masses_are_variance_and_twice_variance(run_barycenter):
    assert get_objectives(run_barycenter(lines=create_point_masses(0, 3, 6))) == [6, 12]


@pytest.mark.parametrize("text", ["3,1", "3, 1", " 75% 25% ", "0,75; 0,25", "3:1", "1,5 0,5"])
def test_weights_field_accepts_common_separators(run_barycenter, text):
    app = run_barycenter(lines=create_point_masses(0, 4))
    app.text_input[0].set_value(text).run()
    assert get_objectives(app) == [3, 6]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("1, -2", "Input 2 has a negative weight (-2)"),
        ("nan, 1", "The weight of Input 1 is"),
        ("0, 0", "Every weight is 0"),
        ("1, 2, 3", "There are 2 inputs, and you gave 3"),
    ],
)
def test_invalid_weights_show_error_and_keep_stored_weights(run_barycenter, text, expected_message):
    app = run_barycenter(lines=create_point_masses(0, 4))
    app.text_input[0].set_value(text).run()
    assert any(expected_message in item.proto.body for item in app.get("html"))
    assert (app.text_input[0].value, get_stored_field(app, "weight")) == (text, [1, 1])


def test_blank_input_shows_error_and_keeps_stored_inputs(run_barycenter):
    inputs = [{"preset": "Bell"}, {}, {"preset": "Block"}]
    app = run_barycenter(lines=create_entries(inputs))
    assert app.figure["error"].startswith("Input 2 is blank")
    assert get_stored_field(app, "input") == inputs


def test_groups_of_a_table_replace_the_examples_and_can_be_undone(run_barycenter):
    inputs = [TABLE, {"preset": "Bell"}]
    app = run_barycenter(lines=create_entries(inputs))
    app.selectbox(key="barycenter-lines-groups").select("kind").run()
    assert [entry["shortName"] for entry in app.figure["entries"]] == ["a", "b", "c"]
    assert get_objectives(app)[0] == pytest.approx(32 / 3, rel=1e-5)
    click_button(app, "Undo adding or removing")
    assert get_stored_field(app, "input") == inputs


def split_by_column(app, column):
    next(box for box in app.selectbox if box.label.startswith("Make an input")).select(column).run()


def get_row_filters(app):
    return [value["upload"]["options"]["where"] for value in get_stored_field(app, "input")]


def test_groups_keep_the_row_filter_and_regrouping_replaces_only_the_grouping(run_barycenter):
    app = run_barycenter(lines=create_entries([make_survey_input(year="new"), {"preset": "Bell"}]))
    split_by_column(app, "kind")
    assert get_row_filters(app) == [{"year": "new", "kind": kind} for kind in "ab"]
    assert get_objectives(app)[0] == pytest.approx(4)
    assert app.figure["entries"][1]["name"] == "Input 2 (new, b in survey.csv)"
    assert app.figure["unit"] == "mass"
    split_by_column(app, "site")
    assert get_row_filters(app) == [{"year": "new", "site": site} for site in ("north", "south")]
    assert get_objectives(app)[0] == pytest.approx(1)


def test_groups_replace_those_of_an_earlier_table_but_not_a_drawing(run_barycenter):
    drawing = create_point_masses(3)[0]["input"]
    inputs = [TABLE, make_survey_input(kind="b"), make_survey_input(kind="c"), drawing]
    app = run_barycenter(lines=create_entries(inputs))
    assert [entry["shortName"] for entry in app.figure["entries"]] == [
        "birds.csv",
        "b, survey.csv",
        "c, survey.csv",
        "Input 4",
    ]
    split_by_column(app, "kind")
    assert [entry["shortName"] for entry in app.figure["entries"]] == ["a", "b", "c", "Input 4"]
    assert any("replace the groups of survey.csv" in element.proto.body for element in app.get("html"))
    click_button(app, "Undo")
    assert get_stored_field(app, "input") == inputs


def test_editor_undo_history_is_removed_and_restored_with_its_input(run_barycenter):
    app = run_barycenter(lines=create_point_masses(0, 3, 6))
    click_button(app, "Editor preset")
    click_button(app, "Remove")
    click_button(app, "Undo")
    assert app.editor["canUndo"]
    click_button(app, "Remove")
    click_button(app, "Add")
    inputs = get_stored_field(app, "input")
    assert (app.editor["label"], app.editor["canUndo"]) == ("Input 1", False)
    click_button(app, "Editor undo")
    assert get_stored_field(app, "input") == inputs


def test_adding_and_removing_keep_the_other_weights(run_barycenter):
    app = run_barycenter(lines=create_point_masses(0, 3, 6))
    app.text_input[0].set_value("9, 2, 4").run()
    click_button(app, "Remove")
    assert get_stored_field(app, "weight") == [2, 4]
    click_button(app, "Add")
    assert get_stored_field(app, "weight") == [3, 2, 4]


def test_paused_weights_are_solved_for_until_the_user_sets_weights(run_barycenter):
    app = run_barycenter(lines=create_point_masses(0, 4), paused={"lines": [0.75, 0.25]})
    assert (get_objectives(app), get_stored_field(app, "weight")) == ([3, 6], [1, 1])
    app.text_input[0].set_value("2, 2").run()
    assert (get_objectives(app), app.figure["paused"]) == ([4, 8], None)


def test_new_options_apply_only_to_other_groups_of_same_table():
    def change_options(value, **options):
        return {"upload": value["upload"] | {"options": value["upload"]["options"] | options}}

    first, second = (make_survey_input(year="new", kind=kind) for kind in "ab")
    unrelated = [change_options(second, columns=["wing"]), make_survey_input(site="north"), TABLE]
    state = ModelState("options-test", BarycenterModel)
    state["lines"] = create_entries([first, second, *unrelated])
    WeightedInputs(state, "lines")["1"] = change_options(
        first, weights="wing", where={"year": "old", "kind": "a"}
    )
    expected = change_options(second, weights="wing", where={"year": "old", "kind": "b"})
    assert [entry["input"] for entry in state["lines"][1:]] == [expected, *unrelated]


def test_columns_of_a_table_can_be_the_inputs(run_barycenter):
    app = run_barycenter(lines=create_entries([TABLE, {"preset": "Bell"}]))
    click_button(app, "Add its other groups or columns")
    assert [item["upload"]["options"]["columns"] for item in get_stored_field(app, "input")] == [
        ["mass"],
        ["wing"],
    ]


def test_inputs_keep_their_ids_when_another_is_removed(run_barycenter):
    app = run_barycenter(lines=create_point_masses(0, 3, 6), selected=2)
    click_button(app, "Remove")
    assert (get_stored_field(app, "id"), get_objectives(app)) == ([1, 3], [9, 18])
    click_button(app, "Add")
    assert get_stored_field(app, "id") == [1, 2, 3]


@pytest.mark.parametrize(
    "values",
    [
        {"lines": []},
        {"lines": [1, 2]},
        {"lines": [{"id": 1, "input": {}, "weight": 1}] * 2},
        {"lines": [entry | {"weight": "heavy"} for entry in create_point_masses(0, 1)]},
        {"selected": 99, "view": "sideways"},
        {"lines": [entry | {"weight": float("nan")} for entry in create_point_masses(0, 1)]},
        {"lines": create_entries([{"drawing": {"heights": "tall"}}, {"preset": "Bell"}])},
        {"paused": {"lines": [0, 0, 0]}},
        {"paused": {"lines": [1, 2]}},
        {"paused": {"lines": [1, -1, "heavy"]}},
    ],
)
def test_invalid_stored_values_fall_back_to_defaults(run_barycenter, values):
    expected = get_objectives(run_barycenter())
    assert get_objectives(run_barycenter(**values)) == expected


def make_image_input(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return {"upload": {"name": "image.png", "data": file.getvalue(), "options": {}}}


@pytest.mark.parametrize("size", [64, 128])
def test_objective_is_in_file_pixels_at_any_resolution(run_barycenter, size):
    square = np.zeros((256, 256), np.uint8)
    square[96:128, 32:64] = 255
    inputs = [make_image_input(np.roll(square, shift, axis=1)) for shift in (0, 96)]
    app = run_barycenter(example="Images", images=create_entries(inputs), size=size)
    assert (get_objectives(app)[0], app.figure["unit"]) == (pytest.approx(48**2, rel=1e-4), "pixels")


def test_images_that_share_a_mask_are_averaged_by_their_content(run_barycenter):
    """When each image is read separately, the choice between alpha and intensity is ambiguous."""
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[8:56, 8:56] = (0, 0, 0, 255)
    inputs = []
    for left in (12, 44):
        marked = pixels.copy()
        marked[30:33, left : left + 3, :3] = 255
        inputs.append(make_image_input(marked))
    app = run_barycenter(example="Images", images=create_entries(inputs), size=64)
    assert get_objectives(app)[0] == pytest.approx(16**2, rel=1e-4)
    assert [entry["input"] for entry in app.session_state["snapshot"]["images"]] == inputs


def test_objective_of_random_discs_matches_closed_form(run_barycenter):
    """Between discs, squared W2 is the squared shift plus half the squared change of radius."""
    discs = create_random_shapes("Disc", 5, 3, 96)
    centers = np.array([disc.weights @ disc.points for disc in discs])
    radii = np.sqrt([disc.grid.sum() / disc.grid.max() / np.pi for disc in discs])
    barycenter_objective, mean_objective = get_objectives(
        run_barycenter(example="Many shapes", count=5, seed=3)
    )
    assert barycenter_objective == pytest.approx(centers.var(axis=0).sum() + radii.var() / 2, rel=0.005)
    assert mean_objective > barycenter_objective
