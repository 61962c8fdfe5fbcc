"""A presentation in progress. It changes neither the deck nor the user's work on any page."""

import secrets
from dataclasses import dataclass, field

from otviz.io.decks import Deck, Scene
from otviz.ui.features.decks import introduction
from otviz.ui.features.decks.scene_builder import SceneBuilder
from otviz.ui.state.store import Document


def create_introduction_deck() -> Deck:
    return Deck(tuple(Scene(**scene) for scene in introduction.SCENES), introduction.TITLE)


@dataclass
class Talk:
    substitute_deck: Deck | None = None
    """The introduction, if it is presented in place of an empty deck."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    """Kept across a reload, so that edits of an earlier talk are never applied to this one."""
    index: int = 0
    documents: dict[int, Document] = field(default_factory=dict)
    """The scenes shown so far, by index, with what was drawn on them."""
    prefetcher: SceneBuilder | None = None

    def format_document_id(self, index: int) -> str:
        return f"scene-{self.id}-{index}"
