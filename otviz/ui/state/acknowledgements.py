"""Tells a component which of its own edits a value came from. See `createEditTracker` in `mount.js`."""

from typing import Any

import streamlit as st

from otviz.ui.state.store import compute_digest


def record_edit(key: str, value: Any, edit_id: str) -> None:
    """Note that the edit `edit_id` of the component `key` has produced `value`."""
    st.session_state[f"{key}-edit"] = (compute_digest(value), edit_id)


def get_edit_id(key: str, value: Any) -> str | None:
    """The id of the edit that produced `value`, or None if something else has changed it since."""
    digest, edit_id = st.session_state.get(f"{key}-edit", (None, None))
    return edit_id if digest == compute_digest(value) else None
