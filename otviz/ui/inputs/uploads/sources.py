"""The ways to supply one input: a file, a camera shot or pasted numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from otviz import InputError
from otviz.io import load_pasted_text
from otviz.ui import streamlit_compat
from otviz.ui.inputs import InputKind
from otviz.ui.inputs.uploads import uploader
from otviz.ui.inputs.uploads.inbox import InputSlot, StoreInput, commit_requests
from otviz.ui.inputs.uploads.validation import Rejection
from otviz.ui.inputs.uploads.widgets import include_style


@dataclass
class _ReceivedValues:
    """The consumed values of the camera and the paste box, which every rerun request repeats."""

    photo_ids: set[str] = field(default_factory=set)
    text: str = ""
    is_submitted: bool = False


@dataclass(frozen=True)
class AlternativeSource:
    """A way to supply an input without a file, in a popover beside the upload button."""

    label: str
    icon: str
    show_widgets: Callable[[InputSlot], None]


def create_camera_source() -> AlternativeSource:
    return AlternativeSource("Camera", ":material/photo_camera:", _show_camera)


def create_paste_source(placeholder: str) -> AlternativeSource:
    return AlternativeSource(
        "Paste", ":material/content_paste:", partial(_show_paste_box, placeholder=placeholder)
    )


def receive_uploads(
    slot: InputSlot, kind: InputKind[Any], store_input: StoreInput, other: InputSlot | None = None
) -> None:
    """Pass each new input for `slot` to `store_input`. Call it before showing what depends on them."""
    with streamlit_compat.run_atomically():
        uploader.receive_files(_get_uploader_key(slot), slot.state, slot.name, slot.get_inbox().requests)
        _receive_photo(slot)
    _receive_text(slot)
    commit_requests(slot, kind, store_input, other)


def show_sources(slot: InputSlot, alternative: AlternativeSource) -> None:
    """The upload button, and beside it the popover of `alternative`."""
    include_style()
    key = slot.key
    uploader.show_uploader(_get_uploader_key(slot), f"Upload a file as the {slot.label.lower()}")
    popover = st.container(key=f"other-source-{key}", width="content").popover(
        alternative.label, icon=alternative.icon, type="tertiary", key=f"{key}-other", on_change="rerun"
    )
    if not popover.open:
        return
    with popover, st.container(key=f"reading-panel-other-{key}", gap="xsmall"):
        alternative.show_widgets(slot)


def _show_camera(slot: InputSlot) -> None:
    st.camera_input("Hold up a drawing, or yourself", key=f"{slot.key}-camera")


def _receive_photo(slot: InputSlot) -> None:
    for photo in uploader.take_files(f"{slot.key}-camera", _get_received(slot).photo_ids):
        slot.get_inbox().requests.append(uploader.create_input("camera.jpg", photo["upload"]["data"]))
        st.session_state[f"{slot.key}-other"] = False


def _receive_text(slot: InputSlot) -> None:
    """The form sends its text only on submit, so a new text counts even if the click itself was dropped."""
    received = _get_received(slot)
    text = st.session_state.get(f"{slot.key}-text", received.text)
    if text == received.text and not received.is_submitted:
        return
    value, rejection = None, None
    try:
        file = load_pasted_text(text)
        value = uploader.create_input(file.name, file.data)
    except InputError as error:
        rejection = Rejection(str(error))
    with streamlit_compat.run_atomically():
        received.text, received.is_submitted = text, False
        inbox = slot.get_inbox()
        inbox.rejection = rejection
        inbox.requests.extend([value] if value else [])
        st.session_state[f"{slot.key}-other"] = False


def _show_paste_box(slot: InputSlot, placeholder: str) -> None:
    received = _get_received(slot)
    st.session_state.setdefault(f"{slot.key}-text", received.text)
    with st.form(f"{slot.key}-paste", border=False):
        st.text_area("Numbers, or cells from a spreadsheet", key=f"{slot.key}-text", placeholder=placeholder)
        st.form_submit_button("Use these numbers", on_click=setattr, args=(received, "is_submitted", True))


def _get_uploader_key(slot: InputSlot) -> str:
    return f"{slot.mount_key}-upload"


def _get_received(slot: InputSlot) -> _ReceivedValues:
    received: _ReceivedValues = st.session_state.setdefault(f"{slot.key}-received", _ReceivedValues())
    return received
