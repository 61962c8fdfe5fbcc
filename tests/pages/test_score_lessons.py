"""The lessons on divergences and CRPS accept degenerate data and invalid stored values."""

import numpy as np
import pytest

VIEWS = ["Slide", "KL by bin", "Fit", "Race"]


def create_upload(values):
    text = "value\n" + "".join(f"{value}\n" for value in values)
    return {"upload": {"name": "values.csv", "data": text.encode(), "options": {}}}


def create_drawing(*heights):
    return {"drawing": {"heights": list(heights), "range": [0, len(heights)]}}


def get_page_html(page):
    return " ".join(element.proto.body for element in page.get("html"))


NORMAL = np.random.default_rng(0).normal(size=(2, 3000))
PAIRS = {
    "one point": (create_upload([5, 5, 5]), create_upload([5, 5, 5])),
    "two points": (create_drawing(1, 0, 0), create_drawing(0, 0, 1)),
    "timestamps": (create_upload(1.7e9 + NORMAL[0]), create_upload(1.7e9 + 3 + NORMAL[1])),
    "tiny": (create_upload(1e-9 * NORMAL[0]), create_upload(2e-9 * NORMAL[1])),
    "far apart": (create_upload(NORMAL[0]), create_upload(1e6 + NORMAL[1])),
    "dates": (
        create_upload(np.datetime64("2020-01-01") + np.arange(40)),
        create_upload(["2020-03-01", "2020-03-09"]),
    ),
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("pair", PAIRS)
def test_every_view_accepts_degenerate_pairs(run_page, pair, view):
    source, target = PAIRS[pair]
    assert "shared bins" in get_page_html(
        run_page("divergences.py", "divergences", source=source, target=target, view=view)
    )


@pytest.mark.parametrize("pair", PAIRS)
def test_degenerate_forecasts_are_scored_and_trained_on(run_page, pair):
    user_choices = {"miss_of": "Your forecast", "truth_from": "Your forecast"}
    page = run_page("crps.py", "crps", forecast=PAIRS[pair][0], **user_choices)
    assert "to score it" not in get_page_html(page)
    page.button[0].click().run()
    assert not page.exception
    assert np.count_nonzero(page.session_state["snapshot"]["forecast"]["drawing"]["heights"]) == 1


def test_user_pair_shows_exact_w1(run_page):
    page = run_page(
        "divergences.py",
        "divergences",
        source=create_drawing(3, 5, 2, 1, 3),
        target=create_drawing(2, 3, 4, 5, 0),
    )
    assert "exactly 0.571429" in get_page_html(page)


def test_empty_inputs_show_a_hint(run_page):
    assert "pick both" in get_page_html(run_page("divergences.py", "divergences", target={}))
    assert "to score it" in get_page_html(run_page("crps.py", "crps", forecast={}, miss_of="Your forecast"))


@pytest.mark.parametrize(
    "invalid_value", ["far", [0] * 10, [[1]] * 20, [-1] * 10, {"a": 1}, 10**400, float("nan")]
)
def test_invalid_values_reset_to_defaults(run_page, invalid_value):
    names = ["gap", "near", "p", "centre", "spread", "start", "shapes", "view", "own_gap"]
    stored = run_page("divergences.py", "divergences", **dict.fromkeys(names, invalid_value)).session_state[
        "snapshot"
    ]
    assert stored["shapes"] == "Narrow and wide"
    assert min(stored["p"]) > 0
    stored = run_page(
        "crps.py", "crps", observed=invalid_value, miss=invalid_value, truth=invalid_value
    ).session_state["snapshot"]
    assert min(stored["truth"]) > 0


def test_line_page_shows_path_lengths(run_page):
    page = run_page("line.py", "1d", source=create_drawing(1, 0, 0, 0), target=create_drawing(0, 0, 0, 1))
    assert "covers W₂ = 3 data units" in get_page_html(page)
    assert f"never shorter: {3 * 20**0.5:.6g}" in get_page_html(page)
