"""Links, autosave, decks and presenting, for every page alike. All of it works on the store."""

from otviz.io.decks import Scene, escape_scene_texts
from otviz.ui.features.decks.session import get_deck_session
from otviz.ui.state.store import State


def add_scene(page: str, values: State, title: str, notes: str = "") -> None:
    """Append a scene with plain texts to this session's deck. Raises InputError if the deck is full."""
    get_deck_session().editor.add_scene(escape_scene_texts(Scene(page, dict(values), title, notes=notes)))
