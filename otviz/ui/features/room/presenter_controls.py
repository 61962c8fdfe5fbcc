"""The presenter's widgets: the prompt, locking, clearing and saving the room as a scene."""

from functools import partial
from typing import Any

import streamlit as st

from otviz.ui.components import layout
from otviz.ui.features.barycenter.entries import create_entries
from otviz.ui.features.barycenter.model import ENTRY_FIELDS, Example
from otviz.ui.features.decks import add_scene
from otviz.ui.features.room import access, errors
from otviz.ui.features.room.access import ROOM
from otviz.ui.features.room.drawings import BARYCENTER_SIZE
from otviz.ui.features.room.model import KINDS, MAX_QUESTION_LENGTH, Entry, Prompt
from otviz.ui.features.room.texts import PROMPT_TEXTS, get_presenter_title
from otviz.ui.state import bindings

_ROW_OPTIONS: dict[str, Any] = {"horizontal": True, "vertical_alignment": "center", "gap": "xsmall"}
_TYPED_RANGE_KEY = "otviz-room-typed-range"
_SCENE_VALUES: dict[str, dict[str, Any]] = {
    "shape": {"example": Example.IMAGES, "size": BARYCENTER_SIZE},
    "guess": {"example": Example.LINES},
}


def show_controls(prompt: Prompt, entries: list[Entry]) -> None:
    credentials = access.get_credentials()

    def bind_prompt_field(name: str) -> dict[str, Any]:
        return bindings.bind_value(
            f"room-{name}",
            getattr(prompt, name),
            lambda value: errors.try_action(ROOM.update_prompt, credentials, **{name: value}),
        )

    def show_action_button(label: str, icon: str, *action: Any, disabled: bool = False) -> None:
        def run_action() -> None:
            errors.try_action(*action)

        st.button(label, icon=f":material/{icon}:", type="tertiary", on_click=run_action, disabled=disabled)

    with st.container(key="room-controls", gap="xxsmall"):
        with st.container(**_ROW_OPTIONS, wrap=False):
            st.html('<span class="otviz-prefix" aria-hidden="true">Ask for a</span>', width="content")
            choice: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "size": "small"}
            st.segmented_control(
                "What the room draws",
                KINDS,
                format_func=lambda kind: PROMPT_TEXTS[kind].label,
                **choice,
                **bind_prompt_field("kind"),
            )
        st.text_input(
            "The question",
            max_chars=MAX_QUESTION_LENGTH,
            placeholder=PROMPT_TEXTS[prompt.kind].question_placeholder,
            label_visibility="collapsed",
            **bind_prompt_field("question"),
        )
        if prompt.kind == "guess":
            _show_range_fields(prompt)
        with st.container(**_ROW_OPTIONS, horizontal_alignment="distribute"):
            if ROOM.locked:
                show_action_button("Unlock", "lock_open", ROOM.set_locked, credentials, False)
            else:
                show_action_button("Lock", "lock", ROOM.set_locked, credentials, True)
            if ROOM.can_undo_clear:
                show_action_button("Undo clear", "undo", ROOM.undo_clear, credentials)
            else:
                show_action_button("Clear", "delete", ROOM.clear_entries, credentials, disabled=not entries)
            show_action_button(
                "Save as scene", "bookmark_add", _save_scene, prompt, entries, disabled=len(entries) < 2
            )
        errors.show_error()


def _show_range_fields(prompt: Prompt) -> None:
    """Show the range fields. The ends are entered one at a time, so the range can be temporarily invalid."""
    current_range = {"low": prompt.low, "high": prompt.high}
    base_range, typed_range = st.session_state.get(_TYPED_RANGE_KEY, (None, None))
    typed_range = dict(typed_range if base_range == current_range else current_range)

    def set_range_end(name: str, value: float) -> None:
        typed_range[name] = value
        st.session_state[_TYPED_RANGE_KEY] = (current_range, typed_range)
        if typed_range["low"] < typed_range["high"]:
            errors.try_action(ROOM.update_prompt, access.get_credentials(), **typed_range)
            del st.session_state[_TYPED_RANGE_KEY]

    with st.container(**_ROW_OPTIONS, wrap=False):
        for word, name in (("from", "low"), ("to", "high")):
            st.html(f'<span class="otviz-prefix" aria-hidden="true">{word}</span>', width="content")
            st.number_input(
                f"Guesses run {word}",
                step=1.0,
                format="%g",
                label_visibility="collapsed",
                **bindings.bind_value(f"room-{name}", typed_range[name], partial(set_range_end, name)),
            )
    if typed_range != current_range:
        layout.show_note(
            f"Enter an end above {typed_range['low']:g}. "
            f"Until then guesses run from {prompt.low:g} to {prompt.high:g}."
        )


def create_scene_values(prompt: Prompt, entries: list[Entry]) -> dict[str, Any]:
    """Return the barycenter page's stored values for `entries`, without the guests' names."""
    values = _SCENE_VALUES[prompt.kind]
    weighted_entries = create_entries([entry.drawing for entry in entries])
    return values | {ENTRY_FIELDS[values["example"]]: weighted_entries, "selected": 1, "tour": False}


def _save_scene(prompt: Prompt, entries: list[Entry]) -> None:
    add_scene("barycenter", create_scene_values(prompt, entries), get_presenter_title(prompt))
    st.toast("The room is now a scene in your deck.")
