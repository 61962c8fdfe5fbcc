"""The input column: the examples, the uploader, the strip of inputs and the reading options."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from otviz import InputError
from otviz.io import AmbiguityError, TableFile
from otviz.io.sequence.reader import MassReading
from otviz.presets.sequences import SEQUENCES
from otviz.ui.components import layout
from otviz.ui.components.component import Component
from otviz.ui.features.morph.image_controls import show_mode_choice, show_pixel_controls
from otviz.ui.features.morph.max_distance import show_max_distance_controls
from otviz.ui.features.sequence import editing
from otviz.ui.features.sequence.editing import SequenceState
from otviz.ui.features.sequence.figures import WEB_DIRECTORY
from otviz.ui.features.sequence.loading import LoadedSequence, get_size, list_labels, list_sizes, list_values
from otviz.ui.features.sequence.model import MAX_UNIT_LENGTH, USER_FILES
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.uploads import batch
from otviz.ui.inputs.uploads.image_options import show_image_options
from otviz.ui.inputs.uploads.question import show_question
from otviz.ui.inputs.uploads.table_options import show_cloud_options, show_line_options
from otviz.ui.inputs.uploads.validation import Answer, Rejection
from otviz.ui.inputs.uploads.widgets import show_selectbox
from otviz.ui.state import bindings
from otviz.ui.state.store import compute_digest

_STRIP = Component(WEB_DIRECTORY / "strip.js", WEB_DIRECTORY / "strip.css")
_ERROR_KEY = "sequence-options-error"


def receive_uploads(state: SequenceState) -> None:
    batch.receive_batch(state, editing.UploadKind(), partial(editing.add_uploads, state))


def show_inputs(state: SequenceState, loaded: LoadedSequence | None, error: InputError | None) -> None:
    """`loaded` is None while the inputs are read, and if reading them raised `error`."""
    model = state.model
    names = [*SEQUENCES, *([USER_FILES] if model.inputs or model.example == USER_FILES else [])]
    with st.container(key="sequence-source", horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Example",
            names,
            label_visibility="collapsed",
            **bindings.bind_value(
                state.format_key("example"), model.example, partial(editing.select_example, state)
            ),
        )
        batch.show_batch_uploader(state)
    batch.show_batch_question(state)
    with st.container(gap="xxsmall"):
        if isinstance(error, AmbiguityError):
            _show_question(state, error)
        elif model.example == USER_FILES and model.split_by is not None and model.inputs:
            with suppress(InputError):  # The figure reports it.
                _show_row_filters(state)
        if message := state.transient.pop(_ERROR_KEY, None):
            layout.show_note(message, is_error=True)
    _show_strip(state, loaded)
    with st.container(key="settings", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.toggle("Loop", **bindings.bind_state(state, "loop"))
        if loaded is None or loaded.has_images:
            sizes = list_sizes(len(model.get_order()))
            bindings.show_choice(
                state, "size", "Resolution in pixels", sizes, prefix="pixels", value=get_size(model)
            )
    with st.container(key="sequence-controls", gap="xxsmall"):
        _show_mode_controls(state, loaded)
    with st.container(key="sequence-actions", horizontal=True, vertical_alignment="center", gap="small"):
        _show_actions(state)
    if model.example == USER_FILES and loaded and isinstance(loaded.reading, MassReading):
        layout.show_note(" ".join([loaded.reading.summary, *loaded.reading.notes]))


def _show_mode_controls(state: SequenceState, loaded: LoadedSequence | None) -> None:
    if loaded is None:
        if state.model.mode != "auto":  # The mode may be why the inputs cannot be read.
            show_mode_choice(state, state.model.mode, "")
        return
    if loaded.has_images:
        show_mode_choice(state, loaded.mode, loaded.automatic_mode)
    if loaded.mode == "pixels":
        show_pixel_controls(state)
    else:
        show_max_distance_controls(state, loaded.create_bounding_pair())


def _show_question(state: SequenceState, question: AmbiguityError) -> None:
    answers = tuple(Answer(label, {question.option: value}) for label, value in question.answers.items())
    with st.container(key="question-sequence", gap="xxsmall"):
        rejection = Rejection(question.description, answers=answers)
        show_question(state.format_key("question"), rejection, partial(editing.change_options, state))


def _show_row_filters(state: SequenceState) -> None:
    """The rows that every input is taken from, such as a country."""
    upload = editing.get_template(state.model)
    options = upload["options"]
    table, where = open_upload(upload).select_table(options), options.get("where") or {}

    def set_group(name: str, group: str) -> None:
        changed = options | {"where": where | {name: group}}
        _run_edit(state, editing.set_table_options, changed, state.model.split_by)

    for index, (name, value) in enumerate(where.items()):
        groups = {group: group for group in table.groups(name)}
        show_selectbox(state.format_key(f"rows-{index}"), "Rows", groups, value, partial(set_group, name))


def _run_edit(state: SequenceState, edit: Callable[..., None], *arguments: Any) -> None:
    try:
        edit(state, *arguments)
    except InputError as error:
        state.transient[_ERROR_KEY] = str(error)


def _show_strip(state: SequenceState, loaded: LoadedSequence | None) -> None:
    model = state.model
    values = list_values(model)
    inputs_id = compute_digest([model.example, len(values)])

    def handle_edit(message: dict[str, Any]) -> None:
        if message["inputsId"] == compute_digest([state.model.example, state.model.count_inputs()]):
            editing.set_order(state, message["order"])

    thumbnails = dict(zip(loaded.indices, loaded.thumbnails, strict=True)) if loaded else {}
    data = {
        "inputsId": inputs_id,
        "labels": list_labels(values),
        "order": model.get_order(),
        "thumbnails": loaded and [thumbnails.get(index) for index in range(len(values))],
    }
    _STRIP(state.format_key("strip"), data, edit=handle_edit)


def _show_actions(state: SequenceState) -> None:
    model, show_button = state.model, partial(st.button, type="tertiary")
    if model.example == USER_FILES and model.inputs:
        popover = st.popover("Reading", type="tertiary", key=state.format_key("reading"), on_change="rerun")
        if popover.open:
            with popover:
                try:
                    _show_reading_options(state)
                except InputError as error:
                    layout.show_note(str(error), is_error=True)
        show_button("Clear", on_click=editing.clear_inputs, args=(state,))
    if model.example in model.orders:
        show_button("Restore all", on_click=editing.set_order, args=(state, range(model.count_inputs())))
    if editing.can_undo(state):
        show_button("Undo", icon=":material/undo:", on_click=editing.undo_replacement, args=(state,))


def _show_reading_options(state: SequenceState) -> None:
    key, upload = state.format_key("options"), editing.get_template(state.model)
    if isinstance(open_upload(upload), TableFile):
        with st.container(key="reading-panel-table-sequence", gap="xsmall"):
            _show_table_options(state, key, upload)
        return

    def set_options(options: dict[str, Any]) -> None:
        changes = {name: value for name, value in options.items() if value != upload["options"].get(name)}
        editing.change_options(state, changes)

    def show_unit_input() -> None:
        binding = bindings.bind_state(state, "unit")
        st.text_input("Unit", max_chars=MAX_UNIT_LENGTH, placeholder="µm, km, …", **binding)

    with st.container(key="reading-panel-image-sequence", gap="xsmall"):
        layout.show_note("These apply to every picture.")
        show_image_options(
            key, upload, set_options, None, has_page_choice=False, show_unit_input=show_unit_input
        )


def _show_table_options(state: SequenceState, key: str, upload: Upload) -> None:
    model, options = state.model, upload["options"]

    run_edit = partial(_run_edit, state)
    dimension = min(2, len(options.get("columns") or ()) or 1)
    with st.container(horizontal=True):
        if model.split_by is not None or len(model.inputs) == 1:
            table = open_upload(upload).select_table(options)
            choices = {"Column": ""} | {
                f"Value of {name}": name for name in table.names if name not in (options.get("where") or ())
            }
            show_selectbox(
                f"{key}-split",
                "One input for each",
                choices,
                model.split_by,
                partial(run_edit, editing.set_table_options, options),
            )
        show_selectbox(
            f"{key}-dimension",
            "Read as",
            {"1D": 1, "Points": 2},
            dimension,
            partial(run_edit, editing.set_table_dimension),
        )
    show_options = show_line_options if dimension == 1 else show_cloud_options
    show_options(
        key, upload, lambda changed: run_edit(editing.set_table_options, changed, model.split_by), None
    )
