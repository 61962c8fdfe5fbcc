"""The files in `released/` stand for those that people have saved. Never change or remake them."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from otviz.io.decks import deck_bytes, read_deck
from otviz.io.links import read_link
from otviz.ui.features.decks.talk import create_introduction_deck

RELEASED = Path(__file__).parent / "released"
SCRIPTS = {"1d": "line.py", "earth-mover": "earth_mover.py"}


def shown(run_page, page, values):
    return run_page(SCRIPTS.get(page, f"{page}.py"), page, **values)


def distance(test):
    html = "\n".join(element.proto.body for element in test.get("html"))
    return float(re.search(r"= <output>(.*?)</output>", html)[1])


# A square moved by (24, 32); the mean of 1, 2 and 6; two points moved by (3, 4); 8 moves of 14 blocks.
@pytest.mark.parametrize(("index", "expected"), list(enumerate([40, 3, 5, 8 / 14])))
def test_a_deck_of_version_1_gives_its_numbers(run_page, index, expected):
    scene = read_deck(RELEASED / "deck-v1.otviz").scenes[index]
    assert distance(shown(run_page, scene.page, scene.values)) == pytest.approx(expected, rel=1e-5)


def test_a_link_of_version_1_gives_its_number(run_page):
    address = urlsplit((RELEASED / "link-v1.txt").read_text().strip())
    values = read_link(address.query, address.fragment)
    assert values["player"] == {"view": "arrows"}
    assert distance(shown(run_page, "images", values)) == pytest.approx(80, rel=1e-5)  # twice the pixels


def test_the_introduction_can_be_saved_and_its_pages_take_its_values(run_page):
    deck = create_introduction_deck()
    assert read_deck(deck_bytes(deck)) == deck
    for scene in deck.scenes:
        held = shown(run_page, scene.page, scene.values).session_state["snapshot"]
        assert {name: held[name] for name in scene.values} == scene.values
