"""The lessons' figures are built from stored values alone, with no Streamlit session."""

import numpy as np
import pytest

from otviz.jobs.client import JobClient
from otviz.presets.lines import PILES
from otviz.ui.components.figures import HtmlFigure
from otviz.ui.features.lessons.crps.definition import CRPS_PAGE
from otviz.ui.features.lessons.divergences.definition import DIVERGENCES_PAGE, PairView
from otviz.ui.features.lessons.earth_mover.definition import EARTH_MOVER_PAGE
from otviz.ui.features.lessons.sinkhorn.definition import SINKHORN_PAGE


def build_figures(page, section, **values):
    return page.build_final_figures(values, section, JobClient(lambda: False))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (EARTH_MOVER_PAGE, ["game", "matrices", "totals", None, "player"]),
        (DIVERGENCES_PAGE, ["gap", "ranking", "shares", "centre", "start", "own_gap"]),
        (CRPS_PAGE, ["observed", "miss", "training"]),
        (SINKHORN_PAGE, ["steps", "trade", "ladder"]),
    ],
)
def test_each_section_builds_its_figure_without_a_session(page, expected, monkeypatch):
    monkeypatch.delattr("streamlit.session_state")
    figures = [build_figures(page, section)[0] for section in range(len(expected))]
    assert [getattr(figure, "name", None) for figure in figures] == expected
    assert build_figures(page, len(expected)) == []


@pytest.mark.parametrize(
    ("page", "values", "expected"),
    [
        (EARTH_MOVER_PAGE, {"piles": PILES["Example B"], "moves": [[3, 5]], "shown": 0}, set()),
        (EARTH_MOVER_PAGE, {"piles": PILES["Example B"], "moves": [[4, 5]], "p": 2}, {"moves"}),
        (EARTH_MOVER_PAGE, {"moves": [[1]], "shown": -1}, {"moves", "shown"}),
        (EARTH_MOVER_PAGE, {"piles": {}, "moves": [[0, 1]], "shown": 0}, {"piles", "moves", "shown"}),
        (DIVERGENCES_PAGE, {"p": [0] * 10, "q": [1] * 9, "view": "Race", "near": 3}, {"p", "q"}),
        (CRPS_PAGE, {"truth": [21] * 20, "observed": 1e101, "miss_of": "Example"}, {"truth", "observed"}),
    ],
)
def test_model_rejects_only_the_invalid_values(page, values, expected):
    assert page.model_type.parse_values(values)[1] == expected


def test_displayed_gap_never_exceeds_w1_of_samples():
    def create_upload(values):
        data = "\n".join(["value", *map(str, values)]).encode()
        return {"upload": {"name": "values.csv", "data": data, "options": {}}}

    source, target = np.random.default_rng(0).lognormal([[0], [1]], size=(2, 100))
    data = build_figures(DIVERGENCES_PAGE, 5, source=create_upload(source), target=create_upload(target))[
        0
    ].data
    gaps = np.array([float(caption.split()[1].rstrip(".")) for caption in data["captions"]])
    w1 = np.array([float(f"{value:.4g}") for value in data["scores"][0]["values"][0]])
    assert (np.abs(gaps) <= w1).all()
    assert gaps[-1] == w1[-1]


@pytest.mark.parametrize(("high", "is_date"), [(1e-300, False), (1e12, True)])
def test_extreme_range_builds_figures(high, is_date):
    line = {"drawing": {"heights": [1, 2], "range": [0, high], "dates": is_date}}
    figures = [build_figures(CRPS_PAGE, 0, forecast=line, observed=1e100)[0]]
    figures += [
        build_figures(DIVERGENCES_PAGE, 5, source=line, target=line, view=view)[0] for view in PairView
    ]
    assert not any(isinstance(figure, HtmlFigure) for figure in figures)
