"""The room page without credentials: instructions for joining, and an example figure."""

import streamlit as st

from otviz.ui.components import layout
from otviz.ui.components.figures import show_figures
from otviz.ui.features.room.definition import ROOM_PAGE, RoomModel
from otviz.ui.state.store import ModelState


def show_sharing_instructions(state: ModelState[RoomModel]) -> None:
    _show_instructions(
        state,
        ("1. One network", "Put your computer and the phones on the same Wi-Fi. It needs no internet."),
        ("2. Open a room", "Start the app with <code>otviz --share</code>. Only that lets the phones in."),
        ("3. Scan and draw", "This page then shows a QR code. Everyone scans it, draws and sends."),
    )


def show_joining_instructions(state: ModelState[RoomModel]) -> None:
    _show_instructions(
        state,
        (
            "Join the room",
            "Scan the QR code that is on the presenter’s screen now, or type the whole address under it.",
        ),
        ("Presenting?", "Open the presenter’s link, which <code>otviz</code> printed when it started."),
    )


def _show_instructions(state: ModelState[RoomModel], *steps: tuple[str, str]) -> None:
    layout.show_heading(
        "What does a whole room draw?",
        "Everyone sketches on their phone, and the projector averages the drawings as they arrive.",
    )
    cards = "".join(f"<div><h2>{title}</h2><p>{text}</p></div>" for title, text in steps)
    st.container(key="room-steps").html(f'<div class="otviz-steps">{cards}</div>')
    show_figures(state, ROOM_PAGE.build_live_figures(state))
