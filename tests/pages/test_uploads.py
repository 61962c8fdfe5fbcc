"""Uploads, questions and the Change panel, without a browser."""

import io
import re
from html import unescape
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from otviz.io.reading import OPTION_SPECS
from otviz.ui.features.decks import registry

TRIAL = "treated,score,age\n0,1,20\n0,3,30\n1,11,25\n1,13,35\n"
DATES = "day\n01/02/1970\n"


def create_input(text, name="table.csv", **options):
    return {"upload": {"name": name, "data": text.encode(), "options": options}}


def get_text(page):
    return unescape("\n".join(element.proto.body for element in page.get("html")))


def get_distance(page):
    assert not page.exception
    return float(re.search(r"= <output>(.*?)</output>", get_text(page))[1].replace(",", ""))


def get_options(page, side):
    return page.session_state["snapshot"][side]["upload"]["options"]


def find_widget(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "") == label)


def upload_file(page, side, data, name="table.csv"):
    uploader = find_widget(page.file_uploader, f"Upload a file as the {side}")
    uploader.set_value((name, data.encode() if isinstance(data, str) else data, "text/csv")).run()
    assert not page.exception


def run_with_panel(page, key="1d-source"):
    page.session_state[f"{key}-choices"] = True
    page.run()
    assert not page.exception


def select_option(page, label, value, key="1d-source"):
    find_widget(page.selectbox, label).set_value(value)
    run_with_panel(page, key)


def click_button(page, label, key="1d-source"):
    find_widget(page.button, label).click()
    run_with_panel(page, key)


@pytest.mark.parametrize(("labels", "expected"), [("ababab", 10), ("abcdef", 0)])
def test_only_measured_column_is_split_by_a_column_of_groups(run_page, labels, expected):
    rows = (f"{label},{value}\n" for label, value in zip(labels, (1, 11, 4, 14, 6, 16), strict=True))
    page = run_page("line.py", "1d", source=create_input("kind,score\n" + "".join(rows), columns=["score"]))
    run_with_panel(page)
    click_button(page, "Take the target from this file too")
    assert get_distance(page) == expected


def test_column_change_applies_to_both_groups_of_one_table(run_page):
    page = run_page("line.py", "1d", source=create_input(TRIAL, columns=["treated"]))
    run_with_panel(page)
    select_option(page, "Group by", "treated")
    assert find_widget(page.selectbox, "Column").options == ["score", "age"]
    click_button(page, "Take the target from this file too")
    assert get_distance(page) == 10

    run_with_panel(page)
    select_option(page, "Column", "age")
    assert get_distance(page) == 5
    assert "Changed with the source." in get_text(page)
    click_button(page, "Keep the target as it was")
    assert [get_options(page, side)["columns"] for side in ("source", "target")] == [["age"], ["score"]]
    assert "The target uses other columns" in get_text(page)
    click_button(page, "Use these columns for the target too")
    assert get_distance(page) == 5

    select_option(page, "Group", "1")
    assert "The same data as the source." in get_text(page)


@pytest.mark.parametrize("name", ["weight", "mass"])
def test_cloud_upload_takes_weights_from_named_column(run_page, name):
    page = run_page("points.py", "points", target=create_input("x,y\n0,0\n", columns=["x", "y"]))
    upload_file(page, "source", f"{name},x,y\n3,0,0\n1,4,0\n")
    assert get_distance(page) == pytest.approx(np.sqrt(16 / 4))


def test_questions_appear_in_sequence_with_answer_previews(run_page):
    page = run_page("line.py", "1d", target=create_input("x\n0\n", columns=["x"]))
    before = get_distance(page)
    upload_file(page, "source", "day\n01/02/65\n")
    answers = []
    while "is not in use yet" in get_text(page):
        assert get_distance(page) == before
        answers.append(re.findall(r'"otviz-figures">(.*?)<', get_text(page)))
        next(button for button in page.button if button.key and button.key.endswith("-button")).click().run()
    assert [len(set(figures)) for figures in answers] == [2, 2]
    assert "1965-02-01" in answers[1][0]
    assert get_distance(page) == -np.datetime64("1965-02-01").astype(int)


def test_question_is_scoped_to_its_document(run_page):
    page = run_page("line.py", "1d")
    upload_file(page, "source", DATES)
    assert "the day or the month" in get_text(page)
    del page.session_state["restored"]  # The next run opens another document with equal values.
    assert "the day or the month" not in get_text(page.run())


def test_stored_upload_uses_first_answer_and_reports_assumption(run_page):
    """Version 1 stored these options, and asked nothing about the code."""
    source = create_input("ppm\n1\n2\n3\n-999\n", columns=["ppm"])
    page = run_page("line.py", "1d", source=source, target=create_input("x\n0\n", columns=["x"]), p=1)
    assert get_distance(page) == 2
    assert "Assumed: -999 means missing." in get_text(page)
    assert "is not in use yet" not in get_text(page)
    assert page.session_state["snapshot"]["source"] == source

    run_with_panel(page)
    find_widget(page.text_input, "Missing-value codes").set_value("none")
    run_with_panel(page)
    assert get_distance(page) == (1 + 2 + 3 + 999) / 4
    assert "Assumed" not in get_text(page)


def test_version_1_upload_with_data_row_as_header_loads(run_page):
    source = create_input(
        "name,score\na,5\nb,6\n\nc,absent\nd,7\ne,8\n", columns=["absent"], where={"c": "d"}
    )
    page = run_page("line.py", "1d", source=source, target=create_input("x\n0\n", columns=["x"]))
    assert get_distance(page) == 7
    assert "Assumed: 'score' for 'absent'." in get_text(page)


def test_three_column_array_is_read_as_table_on_points_page(run_page):
    file = io.BytesIO()
    np.save(file, np.tile([3.0, 4.0, 12.0], (5, 1)))
    page = run_page("points.py", "points", target=create_input("x,y\n0,0\n", columns=["x", "y"]))
    upload_file(page, "source", file.getvalue(), "xyz.npy")
    assert get_distance(page) == 5
    run_with_panel(page, "points-source")
    select_option(page, "Column for x", "z", "points-source")
    assert get_distance(page) == pytest.approx(np.hypot(12, 4), rel=1e-5)


def test_page_option_selects_frame_and_pixel_size_applies_to_both_sides(run_page):
    file = io.BytesIO()
    first, second = (Image.fromarray(np.outer(np.ones(8), np.arange(8) == x).astype("f4")) for x in (1, 5))
    first.save(file, "TIFF", save_all=True, append_images=[second])
    stack = {"upload": {"name": "stack.tif", "data": file.getvalue(), "options": {}}}
    page = run_page("images.py", "images", source=stack, target=stack)
    assert "1 page left out." in get_text(page)
    run_with_panel(page, "images-source")
    for label, value, expected in (("Page, of 2", 2, 4), ("Pixel size", 0.5, 2)):
        find_widget(page.number_input, label).set_value(value)
        run_with_panel(page, "images-source")
        assert get_distance(page) == expected


def test_panel_has_widget_for_each_parsing_option(run_page):
    page = run_page("line.py", "1d", source=create_input(TRIAL, columns=["score"]))
    run_with_panel(page)
    keys = {widget.key for widget in (*page.selectbox, *page.text_input, *page.number_input)}
    selection_options = {"sheet", "columns", "weights", "where", "layout", "exclude"}
    parsing_options = {name for name, spec in OPTION_SPECS.items() if spec.applies_to == "tables"}
    assert {f"1d-source-{name.replace('_', '-')}" for name in parsing_options - selection_options} <= keys


def test_upload_over_memory_budget_is_rejected_and_released(run_page, monkeypatch):
    page = run_page("line.py", "1d")
    before, workspace = get_distance(page), page.session_state["otviz-store"]
    session = Mock(workspace=workspace, editor=None, talk=None, received_files={}, partial_files={})
    monkeypatch.setattr(registry, "_list_sessions", lambda: [session])
    monkeypatch.setenv("OTVIZ_UPLOAD_BUDGET_MB", "0.01")
    upload_file(page, "source", "x\n" + "1\n" * 10_000)
    assert "has no room" in get_text(page)
    assert get_distance(page) == before
    assert registry.count_file_bytes([session]) == 0
