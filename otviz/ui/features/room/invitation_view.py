"""Shows the invitation, with a choice of network if the host has several."""

from functools import partial

import streamlit as st

from otviz.ui.components import layout
from otviz.ui.features.room import access, invitation
from otviz.ui.features.room.access import ROOM
from otviz.ui.state import bindings

_URL_KEY = "otviz-room-url"


def show_invitation() -> None:
    urls = [access.get_room_url().rstrip("/")]
    if urls == ["network"]:
        urls = [f"http://{host}:{st.get_option('server.port')}" for host in invitation.list_host_addresses()]
    if not urls:
        layout.show_note(
            "This computer is on no network. Join the hall’s, or a hotspot, and reload.", is_error=True
        )
        return
    url = st.session_state.get(_URL_KEY)
    url = url if url in urls else urls[0]
    st.html(invitation.format_invitation(url, ROOM.code, locked=ROOM.locked))
    if len(urls) > 1:
        set_url = partial(st.session_state.__setitem__, _URL_KEY)
        st.selectbox(
            "The network that the phones are on",
            urls,
            format_func=lambda option: f"Network: {option.removeprefix('http://')}",
            label_visibility="collapsed",
            **bindings.bind_value("room-address", url, set_url),
        )
