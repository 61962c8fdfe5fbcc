"""Edits of a deck, with undo."""

import math
from dataclasses import dataclass, replace
from typing import Any

from otviz.io.decks import MAX_TEXT_LENGTHS, Deck, Scene, serialize_deck

_MAX_UNDO_STEPS = 30


@dataclass(frozen=True)
class _RemovedScene:
    index: int
    scene: Scene
    replacement: Scene | None


class DeckEditor:
    """Methods raise IndexError for an `index` that does not exist, and InputError for a full deck."""

    def __init__(self) -> None:
        self.deck = Deck()
        self._undo_stack: list[_RemovedScene | Deck] = []

    def get_undo_label(self) -> str:
        """What `undo` would restore, or "" if there is nothing."""
        match self._undo_stack[-1:]:
            case [Deck(title=title)]:
                return f"Go back to “{title}”" if title else "Go back to the previous deck"
            case [_RemovedScene()]:
                return "Bring back the last scene that was deleted or replaced"
        return ""

    def is_undo_replacing_deck(self) -> bool:
        return bool(self._undo_stack) and isinstance(self._undo_stack[-1], Deck)

    def replace_deck(self, deck: Deck) -> None:
        if self.deck not in (deck, Deck()):
            self._push_undo_step(self.deck)
        elif self.deck != deck:  # The index of a removed scene has no meaning in another deck.
            self._undo_stack = [step for step in self._undo_stack if isinstance(step, Deck)]
        self.deck = deck

    def add_scene(self, scene: Scene) -> None:
        texts = {name: getattr(scene, name)[:max_length] for name, max_length in MAX_TEXT_LENGTHS.items()}
        self._set_scenes([*self.deck.scenes, replace(scene, **texts)])

    def set_title(self, title: str) -> None:
        self.deck = replace(self.deck, title=title[: MAX_TEXT_LENGTHS["title"]])

    def set_scene_text(self, index: int, field_name: str, text: str) -> None:
        """`field_name` is "title", "caption" or "notes"."""
        scenes = list(self.deck.scenes)
        change: dict[str, Any] = {field_name: text[: MAX_TEXT_LENGTHS[field_name]]}
        scenes[index] = replace(scenes[index], **change)
        self._set_scenes(scenes)

    def move_scene(self, index: int, new_index: int) -> None:
        scenes = list(self.deck.scenes)
        scenes.insert(new_index, scenes.pop(index))
        self._set_scenes(scenes)

    def remove_scene(self, index: int) -> None:
        scenes = list(self.deck.scenes)
        step = _RemovedScene(index, scenes.pop(index), None)
        self._set_scenes(scenes)
        self._push_undo_step(step)

    def replace_view(self, index: int, view: Scene) -> None:
        """Give a scene the page, values and section of `view`. Its texts stay."""
        scenes = list(self.deck.scenes)
        step = _RemovedScene(index, scenes[index], view)
        scenes[index] = _copy_view(view, scenes[index])
        self._set_scenes(scenes)
        self._push_undo_step(step)

    def undo_edit(self) -> None:
        step = self._undo_stack[-1]
        if isinstance(step, Deck):
            self.deck = step
        else:
            scenes = list(self.deck.scenes)
            for index, scene in enumerate(scenes):  # It may have been moved or renamed since.
                if step.replacement and scene.values is step.replacement.values:
                    scenes[index] = _copy_view(step.scene, scene)
                    break
            else:
                scenes.insert(step.index, step.scene)
            self._set_scenes(scenes)
        self._undo_stack.pop()

    def _push_undo_step(self, step: _RemovedScene | Deck) -> None:
        self._undo_stack = [*self._undo_stack, step][-_MAX_UNDO_STEPS:]

    def _set_scenes(self, scenes: list[Scene]) -> None:
        deck = replace(self.deck, scenes=tuple(scenes))
        # Checks the scene count and the text size. Uploads are bounded by the server's memory budget.
        serialize_deck(deck, lambda data: str(hash(data)), math.inf)
        self.deck = deck


def _copy_view(source: Scene, target: Scene) -> Scene:
    return replace(target, page=source.page, values=source.values, section=source.section)
