"""The input picker: an editor with presets, undo and upload, for one value of the store."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz.render.palette import SOURCE, TARGET, Color
from otviz.ui.components import layout
from otviz.ui.components.component import Component
from otviz.ui.inputs import D, Input, InputKind, LoadedInput
from otviz.ui.inputs.edits import transfer_edits
from otviz.ui.inputs.pair import Pair, format_title, load_pair, try_load_input
from otviz.ui.inputs.uploads.image_options import has_several_pages, show_image_options, show_page_options
from otviz.ui.inputs.uploads.inbox import InputSlot
from otviz.ui.inputs.uploads.sources import (
    create_camera_source,
    create_paste_source,
    receive_uploads,
    show_sources,
)
from otviz.ui.inputs.uploads.summary import OptionsPanel, show_summary
from otviz.ui.inputs.uploads.table_options import show_cloud_options, show_line_options
from otviz.ui.state import acknowledgements
from otviz.ui.state.store import PageState, compute_digest

_WEB_DIRECTORY = Path(__file__).parent / "web"

MAX_UNDO_STEPS = 30
_MAX_UNDO_UPLOAD_COUNT = 3

_UPLOAD_CONTROLS = {
    "grid": (create_camera_source(), OptionsPanel("image", show_image_options)),
    "palette": (create_camera_source(), OptionsPanel("palette", show_page_options, has_several_pages)),
    "line": (create_paste_source("3, 5, 2, 1, 3"), OptionsPanel("table", show_line_options)),
    "cloud": (create_paste_source("x, y\n1, 2\n3, 5"), OptionsPanel("table", show_cloud_options)),
}
"""The widgets that differ between kinds, by `InputKind.name`."""
_EDITORS = {
    name: Component(_WEB_DIRECTORY / f"{name}.js", _WEB_DIRECTORY / "editor.css") for name in _UPLOAD_CONTROLS
}


def pick_pair(
    state: PageState,
    kind: InputKind[D] | Callable[[], InputKind[D]],
    names: tuple[str, str] = ("source", "target"),
) -> tuple[Pair[D] | None, DeltaGenerator]:
    """Pickers for the source and target `names` of `state`, with a swap button between them.

    Returns the result of `load_pair`, and the container of that button, for the page's settings.
    Pass a function for a `kind` that depends on the inputs, which may change during this call.
    """
    source_name, target_name = names

    def swap_inputs() -> None:
        source, target = state[source_name], state[target_name]
        _set_input(state, source_name, target)
        _set_input(state, target_name, source)

    source_slot, target_slot = (
        InputSlot(state, source_name, "Source"),
        InputSlot(state, target_name, "Target"),
    )
    get_kind = kind if callable(kind) else lambda: kind
    # Both sides are committed first: each adapts to the other, and an option change may apply to both.
    receive_uploads(source_slot, get_kind(), partial(replace_input, state, source_name), target_slot)
    receive_uploads(target_slot, get_kind(), partial(replace_input, state, target_name), source_slot)
    current_kind = get_kind()
    pick_input(
        state,
        source_name,
        current_kind.adapt_to(state[target_name]),
        "Source",
        SOURCE,
        other=target_slot,
        peers=[state[target_name]],
    )
    row = st.container(key="settings", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
    row.button("Swap", icon=":material/swap_vert:", type="tertiary", on_click=swap_inputs)
    pick_input(
        state,
        target_name,
        current_kind.adapt_to(state[source_name]),
        "Target",
        TARGET,
        other=source_slot,
        peers=[state[source_name]],
    )
    return load_pair(current_kind, state[source_name], state[target_name]), row


def pick_input(
    state: PageState,
    name: str,
    kind: InputKind[D],
    label: str,
    color: Color,
    *,
    other: InputSlot | None = None,
    peers: Sequence[Input] = (),
    shared_key: str = "",
) -> LoadedInput[D] | None:
    """A picker for the input `state[name]`. Returns None while that is empty or unreadable.

    `peers` are the other inputs of the comparison, which decide how a borderline image is read.
    `other` is the opposite side of a pair. For `shared_key`, see `InputSlot`.
    """
    key, store_input = state.format_key(name), partial(replace_input, state, name)
    slot = InputSlot(state, name, label, shared_key)
    receive_uploads(slot, kind, store_input, other)
    value, history = state[name], _get_history(state, name)

    def handle_edit(message: dict[str, Any]) -> None:
        # An input that cannot be loaded is shown as an empty editor, so that is what was edited.
        displayed = {} if try_load_input(kind, state[name])[1] else state[name]
        store_input(kind.apply_edit(displayed, message["drawing"]))
        acknowledgements.record_edit(key, state[name], message["id"])

    def handle_undo(_: object) -> None:
        if history:
            state[name] = history.pop()

    aligned = kind.align_values([value, *peers])[0]
    loaded, error_message = try_load_input(kind, aligned)
    payload = {
        "label": label,
        "color": color,
        "title": format_title(value) if "upload" in value else "",
        "presets": kind.get_thumbnails(),
        "preset": None if "drawing" in value else value.get("preset"),
        "canUndo": bool(history),
        "isEmpty": loaded is None,
        "revision": compute_digest([repr(kind), value]),
        "editId": acknowledgements.get_edit_id(key, value),
        "content": kind.get_editor_content({} if error_message else aligned),
    }
    with st.container(key=f"picker-{slot.mount_key}", gap="xxsmall"):
        _EDITORS[kind.name](
            f"{key}-pad",
            payload,
            edit=handle_edit,
            undo=handle_undo,
            preset=lambda preset: store_input({"preset": preset}),
            clear=lambda _: store_input({}),
        )
        alternative_source, options_panel = _UPLOAD_CONTROLS[kind.name]
        show_sources(slot, alternative_source)
        show_summary(slot, options_panel, loaded, other)
        if error_message:
            layout.show_note(error_message, is_error=True)
    return loaded


def replace_input(state: PageState, name: str, value: Input) -> None:
    """Set `state[name]` to `value`, and record the previous input in its undo history."""
    _set_input(state, name, transfer_edits(state[name], value))


def _set_input(state: PageState, name: str, value: Input) -> None:
    if value == state[name]:
        return
    history = _get_history(state, name)
    history.append(state[name])
    state[name] = value
    del history[:-MAX_UNDO_STEPS]
    while (
        len({id(entry["upload"]["data"]) for entry in history if "upload" in entry}) > _MAX_UNDO_UPLOAD_COUNT
    ):
        del history[0]


def _get_history(state: PageState, name: str) -> list[Input]:
    history: list[Input] = state.transient.setdefault(f"{state.format_key(name)}-history", [])
    return history
