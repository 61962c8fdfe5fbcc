"""The guest's view of the room: an editor, a name field and a send button."""

from contextlib import suppress
from functools import partial

import streamlit as st

from otviz import InputError
from otviz.render.palette import SOURCE
from otviz.ui.components import layout
from otviz.ui.features.room import access, errors
from otviz.ui.features.room.access import ROOM
from otviz.ui.features.room.definition import RoomModel
from otviz.ui.features.room.drawings import create_input_kind, normalize_drawing
from otviz.ui.features.room.model import MAX_NAME_LENGTH, Prompt, sanitize_text
from otviz.ui.features.room.polling import poll_for_change
from otviz.ui.features.room.texts import PROMPT_TEXTS
from otviz.ui.inputs.picker import pick_input
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState, compute_digest

_POLL_SECONDS = 2
_LAST_SEND_KEY = "otviz-room-last-send"


def show_guest_view(state: ModelState[RoomModel]) -> None:
    credentials = access.get_credentials()

    def get_room_status() -> tuple[Prompt, bool, bool]:
        return ROOM.prompt, ROOM.locked, ROOM.get_guest_entry(credentials) is not None

    def send_drawing() -> None:
        create_drawing = partial(normalize_drawing, prompt, state[prompt.kind])
        errors.try_action(ROOM.submit_drawing, credentials, prompt, state.model.name, create_drawing)
        st.session_state[_LAST_SEND_KEY] = _compute_send_digest(state, prompt)

    prompt, locked, has_sent = shown_status = get_room_status()
    if drawing := state.model.guess.get("drawing"):  # the presenter sets the range
        state["guess"] = {"drawing": drawing | {"range": [prompt.low, prompt.high]}}
    if st.session_state.get(_LAST_SEND_KEY) != _compute_send_digest(state, prompt):
        errors.clear_error()

    with st.container(key="room-guest", gap="xsmall"):
        texts = PROMPT_TEXTS[prompt.kind]
        layout.show_heading(prompt.question or texts.guest_title, texts.guest_subtitle)
        loaded = pick_input(state, prompt.kind, create_input_kind(prompt), texts.editor_label, SOURCE)
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            st.text_input(
                "Your name",
                max_chars=MAX_NAME_LENGTH,
                placeholder="Your name (optional)",
                label_visibility="collapsed",
                **bindings.bind_state(state, "name"),
            )
            label = "Send again" if has_sent else "Send"
            st.button(label, key="room-send", type="primary", disabled=locked, on_click=send_drawing)
        if not errors.show_error():
            status = _format_send_status(state, prompt, loaded is not None)
            st.html(f'<p class="otviz-send-status" role="status">{status}</p>')
    poll_for_change(get_room_status, shown_status, _POLL_SECONDS)


def _compute_send_digest(state: ModelState[RoomModel], prompt: Prompt) -> str:
    """Return a digest of the drawing and the room's settings. An error is shown until it changes."""
    return compute_digest([state[prompt.kind], repr(ROOM.prompt), ROOM.locked])


def _format_send_status(state: ModelState[RoomModel], prompt: Prompt, has_drawn: bool) -> str:
    entry = ROOM.get_guest_entry(access.get_credentials())
    if ROOM.locked:
        return "The room is locked." + (" Your drawing is in it." if entry else "")
    if entry is None:
        return "Not sent yet." if has_drawn else ""
    has_same_name = entry.name == sanitize_text(state.model.name, MAX_NAME_LENGTH)
    with suppress(InputError):
        if has_same_name and entry.drawing == normalize_drawing(prompt, state[prompt.kind]):
            return "✓ Sent. Look up at the screen."
    return "Your earlier drawing is in the room. Sending again replaces it."
