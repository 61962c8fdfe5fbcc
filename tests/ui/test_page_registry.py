import json
from pathlib import Path

import pytest

import otviz
from otviz.io.decks import TEXT_PAGE_NAME, Scene
from otviz.jobs.client import JobClient
from otviz.ui.features.decks.export import export_deck
from otviz.ui.features.decks.scene_builder import build_scene_figures
from otviz.ui.features.decks.talk import create_introduction_deck
from otviz.ui.page_registry import PAGES

PACKAGE = Path(otviz.__file__).parent


def test_registry_matches_the_scripts_and_the_deck_schema():
    schema = json.loads((PACKAGE / "io" / "deck.schema.json").read_bytes())
    assert set(schema["$defs"]["scene"]["properties"]["page"]["enum"]) == PAGES.keys()
    scripts = {path.name for path in (PACKAGE.parent / "pages").glob("*.py")}
    assert {page.script for page in PAGES.values()} == scripts


@pytest.mark.parametrize("name", [name for name in PAGES if name != TEXT_PAGE_NAME])
@pytest.mark.parametrize("value", [None, "text", -1e300, [[]], {"upload": 1}, b"bytes"])
def test_any_stored_value_gives_figures(name, value):
    values = dict.fromkeys(PAGES[name].model_type.model_fields, value)
    assert build_scene_figures(Scene(name, values), JobClient(lambda: False))


def test_introduction_exports_without_a_streamlit_session():
    deck, client = create_introduction_deck(), JobClient(lambda: False)
    figures = [build_scene_figures(scene, client) for scene in deck.scenes]
    assert all(figures)
    assert f"<title>{deck.title}</title>".encode() in export_deck(deck.title, deck.scenes, figures)
