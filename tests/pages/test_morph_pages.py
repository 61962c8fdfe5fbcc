import json
import re

import pytest

import otviz

PAGES = [("images.py", "images"), ("line.py", "1d"), ("points.py", "points")]


def get_html(app):
    return "\n".join(element.proto.body for element in app.get("html"))


def get_distance(app):
    return float(re.search(r"= <output>(.*?)</output>", get_html(app))[1])


def create_bars(*heights):
    return {"drawing": {"heights": list(heights), "range": [-0.5, len(heights) - 0.5]}}


@pytest.mark.parametrize(("file", "page"), PAGES)
def test_snapshot_is_plain_data_and_restores_the_page(run_page, file, page):
    first = run_page(file, page)
    first.button[0].click().run()
    values = json.loads(json.dumps(first.session_state["snapshot"]))
    second = run_page(file, page, **values)
    assert second.session_state["snapshot"] == values
    assert get_distance(second) == get_distance(first) == get_distance(run_page(file, page)) > 0


@pytest.mark.parametrize(("file", "page"), PAGES)
def test_empty_or_unreadable_input_shows_a_message(run_page, file, page):
    assert "need some mass" in get_html(run_page(file, page, source={}))
    upload = {"name": "<b>.png", "data": b"\x89PNG", "options": {}}
    assert "&lt;b&gt;.png" in get_html(run_page(file, page, target={"upload": upload}))


@pytest.mark.parametrize(("p", "expected"), [(1, 4 / 7), (2, 0.7559289)])
def test_line_page_gives_the_closed_form_distance(run_page, p, expected):
    app = run_page("line.py", "1d", source=create_bars(3, 5, 2, 1, 3), target=create_bars(2, 3, 4, 5, 0), p=p)
    assert get_distance(app) == pytest.approx(expected, rel=1e-5)
    assert len(app.get("plotly_chart")) == 5


def test_changing_the_view_reuses_the_result(run_page, monkeypatch):
    inputs = {"source": {"preset": "Star"}, "target": {"preset": "Ring"}, "size": 64}
    before = get_distance(run_page("images.py", "images", **inputs))
    monkeypatch.setattr(otviz, "geodesic", None)
    assert get_distance(run_page("images.py", "images", **inputs, player={"view": "arrows"})) == before


@pytest.mark.parametrize(
    "values",
    [
        [7],
        [3, 3, 3],
        [1e-9, 2e-9, 4e-9],
        [1.7e9, 1.7e9 + 1, 1.7e9 + 3],
        [1.7e18, 1.7e18 + 256],
        [-5, 0, 1e12],
    ],
    ids=["one", "constant", "tiny", "seconds", "nanoseconds", "outlier"],
)
@pytest.mark.parametrize(
    ("file", "page", "columns"), [("line.py", "1d", ["x"]), ("points.py", "points", ["x", "y"])]
)
def test_degenerate_and_extreme_columns_are_solved(run_page, file, page, columns, values):
    data = "x,y\n" + "".join(f"{value!r},{value!r}\n" for value in values)
    table = {"upload": {"name": "table.csv", "data": data.encode(), "options": {"columns": columns}}}
    assert get_distance(run_page(file, page, source=table, target=table)) == 0
    assert "<mark>exact</mark>" in get_html(run_page(file, page, source=table))
