"""Reruns a page when another session changes the room."""

from collections.abc import Callable

import streamlit as st


def poll_for_change(get_value: Callable[[], object], shown_value: object, interval_seconds: float) -> None:
    """Call `get_value` every `interval_seconds`, and rerun the page when it differs from `shown_value`."""
    is_first = True

    @st.fragment(run_every=interval_seconds)
    def check_value() -> None:
        nonlocal is_first
        if not is_first and get_value() != shown_value:  # the first call is part of the full run
            st.rerun()
        is_first = False

    with st.container(key="room-poll"):
        check_value()
