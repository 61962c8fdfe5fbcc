import pytest

import otviz
from otviz.ui.features.barycenter import definition
from otviz.ui.features.barycenter.barycenter_figure import BarycenterFigure
from otviz.ui.features.room.drawings import normalize_drawing
from otviz.ui.features.room.model import MAX_DRAWING_COUNT, Entry, Prompt
from otviz.ui.features.room.presenter_controls import create_scene_values


@pytest.fixture
def shown_inputs(monkeypatch):
    """The distributions that the barycenter page passes to its figure."""
    inputs = []

    def record_inputs(problem, *_):
        inputs[:] = problem.inputs
        return BarycenterFigure("barycenter-result", [], None)

    monkeypatch.setattr(definition, "build_barycenter_figure", record_inputs)
    return inputs


def test_scene_values_of_full_room_open_on_barycenter_page(run_page, shown_inputs):
    prompt = Prompt("guess", low=100, high=500)
    bars = [[float(index == bar) for bar in range(MAX_DRAWING_COUNT)] for index in range(MAX_DRAWING_COUNT)]
    drawings = [normalize_drawing(prompt, {"drawing": {"heights": item, "range": [0, 1]}}) for item in bars]
    values = create_scene_values(prompt, [Entry(1, "sender", "A name", item) for item in drawings])
    assert "A name" not in repr(values)
    run_page("barycenter.py", "barycenter", **values)
    assert len(shown_inputs) == MAX_DRAWING_COUNT
    center = otviz.barycenter(shown_inputs)
    assert center.points @ center.weights == pytest.approx(300)


def test_scene_values_of_two_shapes_open_on_barycenter_page(run_page, shown_inputs):
    drawings = [normalize_drawing(Prompt(), {"preset": name}) for name in ("Star", "Star")]
    run_page(
        "barycenter.py",
        "barycenter",
        **create_scene_values(Prompt(), [Entry(1, "", "", item) for item in drawings]),
    )
    assert [item.shape for item in shown_inputs] == [(64, 64)] * 2
    assert shown_inputs[0].fingerprint == shown_inputs[1].fingerprint
