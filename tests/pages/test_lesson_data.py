"""The lessons' numbers and stored positions belong to the data that the user chose."""

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import wasserstein_distance

from otviz.ui.components.component import Component
from otviz.ui.inputs import load_input
from otviz.ui.inputs.line import LineInput
from otviz.ui.state.store import PageState

RNG = np.random.default_rng(0)
SAMPLE_COUNT = 201
NORMAL = RNG.normal(size=(2, SAMPLE_COUNT))
SAMPLE_PAIRS = {
    "skewed": np.exp(NORMAL) * [[1], [1.5]],
    "zero-inflated": (np.exp(2 * NORMAL) * (RNG.random(NORMAL.shape) < 0.4)).round(1),
    "large offset": 1.7e9 + NORMAL + [[0], [0.5]],
    "tiny scale": 1e-9 * NORMAL * [[1], [2]],
    "dated": 18_262 + RNG.integers(0, 900, NORMAL.shape),
}


def create_upload(values):
    """Integer `values` are written as dates."""
    cells = values.astype("datetime64[D]") if values.dtype.kind == "i" else values
    data = ("value\n" + "".join(f"{cell}\n" for cell in cells)).encode()
    return {"upload": {"name": "values.csv", "data": data, "options": {}}}


def create_pair(name):
    return dict(zip(("source", "target"), map(create_upload, SAMPLE_PAIRS[name]), strict=True))


def compute_crps(samples, observed):
    return np.abs(samples - observed).mean() - np.abs(samples - samples[:, None]).mean() / 2


def get_scores(data, index):
    return {score["name"]: score["values"][0][index] for score in data["scores"]}


class LessonDriver:
    """Runs a page, records each figure's data, and sends the browser's events."""

    def __init__(self, run_page, monkeypatch):
        self.figures, self._handlers, self._pending_actions = {}, {}, []
        self._run_page = run_page

        def record_call(_component, key, data, **handlers):
            while self._pending_actions:  # in the script's thread, which has the session
                self._pending_actions.pop()()
            name = key.removeprefix(f"{self._page}-")
            self.figures[name], self._handlers[name] = data, handlers
            return {}

        monkeypatch.setattr(Component, "__call__", record_call)

    def open_page(self, page, **values):
        self._page = page
        self.app = self._run_page(f"{page}.py", page, **values)

    def get_value(self, name):
        return self.app.session_state["snapshot"][name]

    def set_value(self, name, value):
        self._run_action(lambda: PageState(self._page, {}).__setitem__(name, value))

    def send_move(self, figure, value, data_id=None):
        message = {"value": value, "dataId": data_id or self.figures[figure]["dataId"]}
        self._run_action(lambda: self._handlers[figure]["moved"](message))

    def get_observed_scores(self):
        return [term["values"][0] for term in self.figures["observed"]["observation"]["terms"]]

    def _run_action(self, action):
        self._pending_actions.append(action)
        self.app.run()
        self.app.run()
        assert not self.app.exception


@pytest.fixture
def lesson(run_page, monkeypatch):
    return LessonDriver(run_page, monkeypatch)


def test_new_data_resets_the_positions_of_every_view_and_undo_restores_them(lesson):
    positions = {"own_gap": 1.5, "own_centre": 2.0, "own_spread": 1.0, "own_start": 3.0}
    pair = create_pair("skewed")
    lesson.open_page("divergences", **pair, **positions, view="KL by bin")
    lesson.set_value("view", "Slide")
    assert {name: lesson.get_value(name) for name in positions} == positions

    old_data_id = lesson.figures["own_gap"]["dataId"]
    source, target = SAMPLE_PAIRS["skewed"]
    lesson.set_value("target", create_upload(target + 4))
    lesson.send_move("own_gap", [0, 0], old_data_id)  # a drag that was still in flight
    assert {lesson.get_value(name) for name in positions} == {None}
    data = lesson.figures["own_gap"]
    assert get_scores(data, data["selection"][0])["W₁"] == pytest.approx(
        wasserstein_distance(source, target + 4)
    )

    lesson.set_value("target", pair["target"])
    assert {name: lesson.get_value(name) for name in positions} == positions


def test_reset_shortcut_stores_no_shift(lesson):
    lesson.open_page("divergences")
    lesson.send_move("own_gap", [3, 0])
    assert lesson.figures["own_gap"]["selection"] == [3, 0]
    lesson.send_move("own_gap", lesson.figures["own_gap"]["shortcut"]["selection"])
    assert lesson.get_value("own_gap") is None


@pytest.mark.parametrize("name", SAMPLE_PAIRS)
def test_sweep_shows_unbinned_w1_and_gap_at_every_shift(lesson, name):
    source, target = SAMPLE_PAIRS[name] - SAMPLE_PAIRS[name].min()
    lesson.open_page("divergences", **create_pair(name))
    data = lesson.figures["own_gap"]
    histograms = data["histograms"]
    bin_width = (histograms["axis"]["high"] - histograms["axis"]["low"]) / histograms["binCount"]
    for index in range(len(data["captions"])):
        shifted = target + (index - data["defaultIndex"]) * bin_width
        expected = wasserstein_distance(source, shifted)
        assert get_scores(data, index)["W₁"] == pytest.approx(expected, rel=1e-5, abs=0)
        gap = float(data["captions"][index].split()[1].rstrip(".").replace(",", ""))
        assert gap == pytest.approx(shifted.mean() - source.mean(), rel=1e-3, abs=0)
    assert ["binned" in score["unit"] for score in data["scores"]] == [False, True, True, True, True]


def test_bars_that_fit_the_bins_are_not_called_binned(lesson):
    heights = [3, 5, 2, 1, 3], [2, 3, 4, 5, 0]
    source, target = ({"drawing": {"heights": side, "range": [0, 0.5]}} for side in heights)
    lesson.open_page("divergences", source=source, target=target)
    data = lesson.figures["own_gap"]
    assert not any("binned" in score["unit"] for score in data["scores"])
    assert get_scores(data, data["defaultIndex"])["JS"] == pytest.approx(jensenshannon(*heights) ** 2)


def test_fit_uses_the_weights_themselves_and_opens_on_a_stored_spread(lesson):
    source = {"drawing": {"heights": [0, 0, 1, 4, 6, 4, 1, 0, 0, 0], "range": [-0.5, 9.5]}}
    lesson.open_page(
        "divergences", source=source, target=source, view="Fit", own_centre=3.0, own_spread=1.234
    )
    data = lesson.figures["own_centre"]
    for key, expected in (("bestSelection", (4, 1)), ("selection", (3, 1.234))):
        column, row = data[key]
        assert (data["positions"][column], data["spreads"][row]) == pytest.approx(expected)


@pytest.mark.parametrize("name", SAMPLE_PAIRS)
def test_sinkhorn_calls_only_the_unbinned_value_exact(lesson, name):
    source, target = np.sort(SAMPLE_PAIRS[name])
    lesson.open_page("sinkhorn", **create_pair(name))
    solver_data = lesson.figures["steps"]["solverData"]
    assert solver_data["exact"]["cost"] == pytest.approx(np.mean((source - target) ** 2), rel=1e-6, abs=0)
    assert solver_data["isBinned"]


@pytest.mark.parametrize(("step", "expected"), [(7, None), (20_000, 20_000)])
def test_new_data_restarts_sinkhorn_unless_it_shows_the_last_step(lesson, step, expected):
    lesson.open_page("sinkhorn", source={"preset": "Left bars"}, target={"preset": "Left bars"}, step=step)
    assert lesson.figures["steps"]["settings"]["step"] == step
    assert not lesson.figures["steps"]["solverData"]["isBinned"]
    lesson.set_value("target", {"preset": "Right bars"})
    assert lesson.get_value("step") == expected


@pytest.mark.parametrize("name", SAMPLE_PAIRS)
def test_crps_scores_a_typed_value_a_miss_and_the_median(lesson, name):
    samples = SAMPLE_PAIRS[name][0]
    median, observed = np.median(samples), samples.max() + 7 * np.ptp(samples)
    lesson.open_page(
        "crps", forecast=create_upload(samples), miss_of="Your forecast", truth_from="Your forecast"
    )
    if name == "dated":
        lesson.app.text_input[0].set_value(str(observed.astype("datetime64[D]"))).run()
    else:
        lesson.app.number_input[0].set_value(observed).run()
    assert lesson.get_observed_scores()[0] == pytest.approx(compute_crps(samples, observed), rel=1e-6, abs=0)
    assert lesson.figures["observed"]["axis"]["high"] > observed

    data = lesson.figures["miss"]
    for index, caption in enumerate(data["captions"]):
        label = caption.split()[1].rstrip(":")
        position = np.datetime64(label).astype(int) if name == "dated" else float(label)
        assert get_scores(data, index)["CRPS"] == pytest.approx(
            compute_crps(samples, position), rel=1e-6, abs=0
        )
        miss = 0 if "a hit" in caption else float(caption.split()[5].replace(",", ""))
        assert miss == pytest.approx(abs(position - median), rel=1e-3, abs=0)

    lesson.app.button[0].click().run()
    point = load_input(LineInput(), lesson.get_value("forecast")).distribution
    assert point.points[point.weights > 0] == pytest.approx([median], rel=1e-13, abs=0)
    assert lesson.get_observed_scores() == pytest.approx([observed - median] * 2 + [0], rel=1e-6, abs=0)


def test_point_forecast_of_an_even_sample_is_the_midpoint_and_can_be_hit(lesson):
    lesson.open_page("crps", forecast=create_upload(np.array([-7.3, 0.1, 0.2, 90.0])), observed=0.15)
    lesson.app.button[0].click().run()
    assert lesson.get_observed_scores() == [0, 0, 0]


def test_observed_value_survives_a_stroke_but_not_other_data(lesson):
    lesson.open_page("crps", observed=2.345)
    samples = np.repeat(np.arange(5), [3, 5, 2, 1, 3])
    assert lesson.get_observed_scores()[0] == pytest.approx(compute_crps(samples, 2.345))
    lesson.set_value("forecast", {"drawing": {"heights": [1] * 10, "range": [-2.5, 7.5]}})
    assert lesson.get_value("observed") == 2.345
    lesson.set_value("forecast", create_upload(SAMPLE_PAIRS["skewed"][0]))
    assert lesson.get_value("observed") is None


def test_dragging_to_the_end_widens_the_axis(lesson):
    lesson.open_page("crps")
    for end in (-1, 0):
        observed = float(lesson.figures["observed"]["positions"][end])
        lesson.send_move("observed", observed)
        axis = lesson.figures["observed"]["axis"]
        assert axis["low"] < lesson.get_value("observed") == observed < axis["high"]


def test_invalid_date_is_reported_and_keeps_the_observed_value(lesson):
    lesson.open_page("crps", forecast=create_upload(SAMPLE_PAIRS["dated"][0]), observed=18_300.5)
    assert lesson.app.text_input[0].value == "2020-02-08 12:00"
    lesson.app.text_input[0].set_value("soon").run()
    assert any("is not a date" in element.proto.body for element in lesson.app.get("html"))
    assert lesson.get_value("observed") == 18_300.5


def test_each_forecast_keeps_its_own_miss(lesson):
    lesson.open_page("crps", miss=3.0)
    lesson.set_value("miss_of", "Your forecast")
    assert lesson.figures["miss"]["selection"] is None
    lesson.send_move("miss", [8, 0])
    lesson.set_value("miss_of", "Example")
    assert lesson.figures["miss"]["selection"] == [3, 0]
    lesson.set_value("miss_of", "Your forecast")
    assert lesson.figures["miss"]["selection"] == [8, 0]


def test_empty_forecast_is_not_replaced_by_the_example(lesson):
    lesson.open_page("crps", forecast={}, miss_of="Your forecast", truth_from="Your forecast")
    assert not lesson.figures.keys() & {"miss", "training"}
