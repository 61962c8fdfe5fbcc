"""The figures, stored values and redaction of the lesson on duality."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from otviz.jobs.client import JobClient
from otviz.render.payload import pack_payload
from otviz.ui.features.lessons.duality.definition import DUALITY_PAGE
from otviz.ui.features.lessons.duality.figure_data import MAP_SIZE, SAMPLE_COUNT
from otviz.ui.features.lessons.duality.model import MAP_EXAMPLES, DualityModel
from otviz.ui.mathematics import read_mathematics
from otviz.ui.page_definition import SharingOptions

INPUT_NAMES = ("source", "target", "density", "line_source", "line_target")


def build_data(section, **values):
    (figure,) = DUALITY_PAGE.build_final_figures(values, section, JobClient(lambda: False))
    assert pack_payload(dict(figure.data))
    return figure.data


def create_image_upload(masses):
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * np.asarray(masses))).save(file, "PNG")
    return {"upload": {"name": "a.png", "data": file.getvalue(), "options": {"mass_from": "light"}}}


@pytest.mark.parametrize(
    ("name", "plan_work", "map_work"), [("One to two", 8, None), ("Example A", 8, 24), ("Equal piles", 6, 6)]
)
def test_examples_have_no_map_a_dearer_map_and_an_optimal_map(name, plan_work, map_work):
    solution = build_data(0, map_piles=MAP_EXAMPLES[name])["solution"]
    targets = solution["optimalMap"]
    work = targets and np.abs(np.arange(5) - targets) @ MAP_EXAMPLES[name]["source"]
    assert (solution["minWork"], work) == (plan_work, map_work)


def test_map_of_a_shifted_wide_image_is_the_shift_and_its_level_sets_are_circles():
    masses = np.zeros((32, 64))
    masses[6:26, 4:24] = 1
    source, target = create_image_upload(masses), create_image_upload(np.roll(masses, 32, axis=1))
    solution = build_data(2, source=source, target=target)["solution"]
    size = np.array(solution["shape"][::-1])
    shifts = solution["pixelMap"] * size - np.dstack(np.indices(solution["shape"])[::-1]) - 0.5
    assert np.nanmedian(np.abs(shifts - (64, 0))) < 0.5
    assert solution["center"] * size == pytest.approx([92, 32])
    radii = np.linalg.norm(solution["levelSets"][6] * size - (28, 32), axis=1)
    assert np.ptp(radii) < 0.1 * radii.mean()


def test_samples_of_a_wide_density_are_centered_in_the_unit_square():
    data = build_data(3, density=create_image_upload(np.ones((8, 16))), sites=[[0.5, 0.1], [0.5, 0.3]])
    assert data["density"]["box"] == [0, 0.25, 1, 0.5]
    assert data["density"]["samples"].mean(axis=0) == pytest.approx([0.5, 0.5], abs=1e-3)
    assert data["optimalPrices"] == pytest.approx([0.12, 0], abs=1e-3)


def test_critic_figure_shows_two_means_that_differ_by_the_distance():
    lines = [{"drawing": {"heights": heights, "range": [0, 3]}} for heights in ([1, 0, 0], [0, 0, 1])]
    solution = build_data(4, line_source=lines[0], line_target=lines[1])["solution"]
    first, second = (float(side["meanText"]) for side in solution["sides"].values())
    assert first - second == float(solution["distanceText"].split()[0]) == 2


@pytest.mark.parametrize("section", [2, 3, 4])
def test_empty_input_gives_a_hint(section):
    assert "Draw something" in build_data(section, **{name: {} for name in INPUT_NAMES})["problem"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"pile_map": [0, 0, 4, 3, 3], "prices": "optimal", "site_prices": [0, 1, 0, 0]}, set()),
        ({"pile_map": [0, 1, 2, 3, 5], "prices": {"source": [0] * 5}}, {"pile_map", "prices"}),
        ({"piles": {}, "prices": {"source": [0] * 5, "target": [0] * 4}}, {"piles", "prices"}),
        ({"sites": [[0, 0], [1, 2]], "site_prices": [0, 0], "p": 3}, {"sites", "site_prices", "p"}),
    ],
)
def test_model_rejects_only_the_invalid_values(values, expected):
    model, invalid_names = DualityModel.parse_values(values)
    assert invalid_names == expected
    assert json.dumps(dict(model))


@pytest.mark.parametrize(
    ("section", "expected"),
    [(None, INPUT_NAMES), (1, ()), (2, INPUT_NAMES[:2]), (3, INPUT_NAMES[2:3]), (4, INPUT_NAMES[3:])],
)
def test_scene_shares_only_the_inputs_of_its_section(section, expected):
    assert tuple(DUALITY_PAGE.redact_inputs(DualityModel(), SharingOptions(section))) == expected


def test_mathematics_states_the_sizes_in_use():
    text = " ".join(read_mathematics("duality").split())
    assert f"{MAP_SIZE} pixels a side" in text
    assert f"{SAMPLE_COUNT:,} grains" in text
