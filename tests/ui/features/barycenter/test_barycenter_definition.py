"""The figures of the barycenter page and the room, built without a Streamlit session."""

import pytest
import streamlit as st

from otviz.jobs.client import JobClient
from otviz.ui.features.barycenter.definition import BARYCENTER_PAGE
from otviz.ui.features.barycenter.entries import create_entries
from otviz.ui.features.room.definition import ROOM_PAGE


@pytest.fixture
def build_figure(monkeypatch):
    monkeypatch.setattr(st, "session_state", None)
    return lambda page, **values: page.build_final_figures(values, 0, JobClient(lambda: False))[0]


def create_point_entries(*positions):
    frame = [[-10, 10], [-10, 10]]
    return create_entries([{"drawing": {"points": [[x, 0, 1]], "frame": frame}} for x in positions])


def test_final_figure_has_solution_and_final_preview(build_figure):
    figure = build_figure(
        BARYCENTER_PAGE, example="Points", points=create_point_entries(0, 3, 6), view="sheet"
    )
    _style, component = figure.figures
    assert figure.solution.objectives == pytest.approx([6, 12])
    assert component.data["preview"]["isFinal"]
    assert len(component.data["preview"]["references"]) == 1 + len(component.data["lattice"])


@pytest.mark.parametrize(
    ("entries", "expected_error"),
    [
        (create_entries([{}, {}]), "Input 1 is blank"),
        (create_entries([{"preset": "Blob"}, {"preset": "Absent"}]), "Input 2: There is no example"),
        ([entry | {"weight": -1} for entry in create_point_entries(0, 1)], "Input 1 has a negative weight"),
    ],
)
def test_unusable_entries_give_error_figure(build_figure, entries, expected_error):
    figure = build_figure(BARYCENTER_PAGE, example="Points", points=entries)
    assert figure.solution is None
    assert figure.figures[1].data["error"].startswith(expected_error)


def test_room_scene_shows_random_shapes_and_no_guest_data(build_figure):
    _note, figure = build_figure(ROOM_PAGE, shape={"preset": "Star"}, name="Ada").figures
    assert figure.solution.problem.names == [f"Heart {number}" for number in range(1, 10)]
