"""Carries the message of a rejected action from a widget's callback to the next run of the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from otviz import InputError
from otviz.ui.components import layout

_ERROR_KEY = "otviz-room-error"


def try_action(action: Callable[..., object], *args: Any, **kwargs: Any) -> bool:
    """Call `action` and return whether it succeeded. An InputError is stored for `show_error`."""
    try:
        action(*args, **kwargs)
    except InputError as error:
        st.session_state[_ERROR_KEY] = str(error)
        return False
    clear_error()
    return True


def show_error() -> bool:
    if message := st.session_state.get(_ERROR_KEY):
        layout.show_note(message, is_error=True)
    return bool(message)


def clear_error() -> None:
    st.session_state.pop(_ERROR_KEY, None)
