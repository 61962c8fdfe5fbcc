"""The presenter's view of the room: the controls, the barycenter or a morph, and the gallery."""

from functools import partial
from pathlib import Path

import streamlit as st

from otviz.jobs.client import JobClient
from otviz.ui.components import layout
from otviz.ui.components.component import Component
from otviz.ui.components.figures import Figure, HtmlFigure, show_figures
from otviz.ui.features.barycenter.barycenter_figure import build_barycenter_figure
from otviz.ui.features.barycenter.problem import Problem
from otviz.ui.features.morph.morph_figures import build_morph_figures
from otviz.ui.features.morph.morph_view import show_morph
from otviz.ui.features.room import access, backup, errors
from otviz.ui.features.room.access import ROOM
from otviz.ui.features.room.definition import RoomModel
from otviz.ui.features.room.drawings import BARYCENTER_SIZE, create_input_kind, create_thumbnail, load_drawing
from otviz.ui.features.room.invitation_view import show_invitation
from otviz.ui.features.room.model import MAX_DRAWING_COUNT, Entry, Prompt
from otviz.ui.features.room.polling import poll_for_change
from otviz.ui.features.room.presenter_controls import show_controls
from otviz.ui.features.room.texts import get_presenter_title
from otviz.ui.inputs import load_input
from otviz.ui.inputs.pair import Pair
from otviz.ui.state import waiting
from otviz.ui.state.store import ModelState

_WEB = Path(__file__).parent / "web"
_GALLERY = Component(_WEB / "gallery.js", _WEB / "gallery.css")
_PLACEHOLDER = HtmlFigure(
    '<p class="otviz-waiting">Scan the code, draw and send.<br>The average will grow here.</p>'
)
_POLL_SECONDS = 0.5
_SELECTED_IDS_KEY, _BATCH_KEY = "otviz-room-selected-ids", "otviz-room-batch"


def show_presenter_view(state: ModelState[RoomModel]) -> None:
    version, prompt, entries = ROOM.get_snapshot(access.get_credentials())
    selected_entries = [
        entry
        for entry_id in st.session_state.get(_SELECTED_IDS_KEY, [])
        for entry in entries
        if entry.id == entry_id
    ]
    client = waiting.get_job_client()
    client.has_only_presets = False

    layout.show_heading(
        get_presenter_title(prompt),
        "The barycenter moves everyone’s mass to a common place. The mean only stacks the drawings.",
    )
    sidebar, main = layout.create_two_columns()
    with sidebar:
        show_invitation()
        show_controls(prompt, entries)
        backup.offer_restore(state)
    with main, st.container(key="room-presenter"):
        with st.container(key="room-figure", gap="xsmall"):
            if len(selected_entries) == 2:
                st.session_state[_BATCH_KEY], is_stale = [], False
                show_morph(state, _build_morph_figures(state.model, prompt, selected_entries, client))
            else:
                batch = _get_batch(entries)
                show_figures(state, [_build_room_figure(prompt, batch, client)])
                is_stale = batch != entries
                if not waiting.is_waiting():
                    st.session_state[_BATCH_KEY] = []
        _show_gallery(state, prompt, entries, selected_entries)
    if waiting.is_waiting():
        waiting.rerun_when(lambda: ROOM.version != version)
    poll_for_change(lambda: ROOM.version, None if is_stale else version, _POLL_SECONDS)


def _get_batch(entries: list[Entry]) -> list[Entry]:
    """Return the entries to average: those of the running computation, unless one of them was removed.

    Restarting the computation at each arrival would show nothing during a burst.
    """
    batch: list[Entry] = st.session_state.get(_BATCH_KEY, [])
    if not batch or not {entry.id for entry in batch} <= {entry.id for entry in entries}:
        batch = st.session_state[_BATCH_KEY] = entries
    return batch


def _build_room_figure(prompt: Prompt, entries: list[Entry], client: JobClient) -> Figure:
    kind = create_input_kind(prompt, BARYCENTER_SIZE)
    loaded_inputs = [loaded for entry in entries if (loaded := load_input(kind, entry.drawing))]
    if not loaded_inputs:
        return _PLACEHOLDER
    inputs = [loaded.distribution for loaded in loaded_inputs]
    key = " ".join(loaded.key for loaded in loaded_inputs)
    problem = Problem(inputs, key, [1] * len(inputs), loaded_inputs[0].unit)
    return build_barycenter_figure(problem, client, has_gallery=False)


def _build_morph_figures(
    model: RoomModel, prompt: Prompt, entries: list[Entry], client: JobClient
) -> list[Figure]:
    source, target = (load_drawing(prompt, entry.drawing) for entry in entries)
    pair = Pair(source.distribution, target.distribution, source.unit, f"{source.key} {target.key}")
    return build_morph_figures(pair.source.kind, pair, 2, model.player, client)


def _show_gallery(
    state: ModelState[RoomModel], prompt: Prompt, entries: list[Entry], selected_entries: list[Entry]
) -> None:
    cards = [
        {"id": entry.id, "label": entry.label, "maskUrl": create_thumbnail(prompt, entry.drawing)}
        for entry in entries
    ]
    selected_ids = [entry.id for entry in selected_entries]
    _GALLERY(
        state.format_key("gallery"),
        {"cards": cards, "selectedIds": selected_ids, "maxCount": MAX_DRAWING_COUNT},
        select=lambda ids: st.session_state.__setitem__(_SELECTED_IDS_KEY, ids[:2]),
        remove=partial(errors.try_action, ROOM.remove_entry, access.get_credentials()),
    )
