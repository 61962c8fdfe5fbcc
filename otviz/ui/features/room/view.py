"""Chooses the view of the room page by the session's credentials."""

from pathlib import Path

import streamlit as st

from otviz.ui.features.room import access, guest_view, presenter_view, public_view
from otviz.ui.features.room.definition import RoomModel
from otviz.ui.state.store import ModelState

_STYLE = f"<style>{(Path(__file__).parent / 'web' / 'page.css').read_text(encoding='utf-8')}</style>"


def show_room_view(state: ModelState[RoomModel]) -> None:
    st.html(_STYLE)
    if not access.get_room_url():
        public_view.show_sharing_instructions(state)
    elif access.is_presenter():
        presenter_view.show_presenter_view(state)
    elif access.is_guest():
        guest_view.show_guest_view(state)
    else:
        public_view.show_joining_instructions(state)
