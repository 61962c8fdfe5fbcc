"""Decks and links that cb67ade wrote show what cb67ade showed. Never change or remake `released/`.

Between them the scenes set every stored key of every page to a value with a visible effect, so a key that
is no longer read changes an observation.
"""

import json
from pathlib import Path

import pytest

from otviz.io.decks import read_deck
from tests.compatibility.expected_changes import EXPECTED_CHANGES
from tests.compatibility.observe import observe_page, parse_link

RELEASED = Path(__file__).parent / "released"
RECORDS = json.loads((RELEASED / "all-keys-v1.json").read_bytes())


@pytest.fixture(scope="module")
def deck():
    return read_deck(RELEASED / "all-keys-v1.otviz")


def approximate_numbers(value):
    """Return `value` with its floats compared to the six significant digits that pages show."""
    if isinstance(value, dict):
        return {key: approximate_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximate_numbers(item) for item in value]
    return pytest.approx(value, rel=1e-5, abs=1e-9) if isinstance(value, float) else value


def assert_page_shows(page, values, expected):
    observations = observe_page(page, values)
    assert observations["problems"] == []
    assert observations == approximate_numbers(expected)


def test_deck_keeps_its_scenes_and_their_text(deck):
    assert deck.title == "All stored keys"
    assert [
        (scene.title, scene.page, scene.section, scene.caption, scene.notes) for scene in deck.scenes
    ] == [
        (title, record["page"], record["section"], f"Caption of {title}", f"Notes on {title}")
        for title, record in RECORDS["scenes"].items()
    ]


@pytest.mark.parametrize("title", RECORDS["scenes"])
def test_scene_shows_recorded_observations(deck, title):
    (scene,) = (scene for scene in deck.scenes if scene.title == title)
    recorded = RECORDS["scenes"][title]["observations"]
    changes = EXPECTED_CHANGES[title](scene.values, recorded) if title in EXPECTED_CHANGES else {}
    assert_page_shows(scene.page, scene.values, recorded | changes)


@pytest.mark.parametrize("title", RECORDS["links"])
def test_link_shows_recorded_observations(title):
    record = RECORDS["links"][title]
    (page, values), recorded = parse_link(record["url"]), record["observations"]
    changes = EXPECTED_CHANGES[title](values, recorded) if title in EXPECTED_CHANGES else {}
    assert_page_shows(page, values, recorded | changes)


def test_unreadable_upload_is_observed_as_a_problem():
    upload = {"name": "words.csv", "data": b"word\nwren\n", "options": {"columns": ["absent"]}}
    assert observe_page("1d", {"source": {"upload": upload}})["problems"]
