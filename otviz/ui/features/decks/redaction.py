"""Reduces what leaves the browser, in a link, a deck file or exported HTML, to what its view shows."""

from dataclasses import replace

from otviz import InputError
from otviz.io.decks import Deck, Scene, serialize_deck
from otviz.ui.page_definition import SharingOptions
from otviz.ui.page_registry import PAGES
from otviz.ui.state.store import State, has_user_data


def redact_deck(deck: Deck) -> Deck:
    """Images keep every resolution that their page offers, unless the file would then be too large."""
    redacted = _redact_scenes(deck, keep_resolutions=True)
    try:
        serialize_deck(redacted, lambda data: str(hash(data)))
    except InputError:
        return _redact_scenes(deck, keep_resolutions=False)
    return redacted


def redact_scene(scene: Scene, *, keep_resolutions: bool = False) -> Scene:
    options = SharingOptions(scene.section, keep_resolutions)
    return replace(scene, values=redact_values(scene.page, scene.values, options))


def redact_values(page: str, values: State, options: SharingOptions | None = None) -> State:
    """The valid `values` of `page`, with no drawing or upload but those that its definition selects."""
    definition = PAGES[page]
    model, invalid_names = definition.model_type.parse_values(values)
    replacements = definition.redact_inputs(model, options or SharingOptions())
    redacted = {
        name: replacements.get(name, value)
        for name, value in values.items()
        if name in definition.model_type.model_fields
        and name not in invalid_names
        and (name in replacements or not has_user_data(value))
    }
    return {name: value for name, value in redacted.items() if name not in replacements or value is not None}


def _redact_scenes(deck: Deck, *, keep_resolutions: bool) -> Deck:
    scenes = (redact_scene(scene, keep_resolutions=keep_resolutions) for scene in deck.scenes)
    return replace(deck, scenes=tuple(scenes))
