"""The decks that come with otviz."""

from collections.abc import Callable
from pathlib import Path

from otviz.io.decks import Deck, read_deck
from otviz.ui.features.decks.course import create_course_deck
from otviz.ui.features.decks.talk import create_introduction_deck

BUILT_IN_DECKS: dict[str, Callable[[], Deck]] = {
    "intro": create_introduction_deck,
    "course": create_course_deck,
}
"""By their names on the command line, which `cli/launch.py` lists too."""


def load_deck(name: str) -> Deck:
    """The built-in deck called `name`, or else the file at that path."""
    return BUILT_IN_DECKS[name]() if name in BUILT_IN_DECKS else read_deck(Path(name))
