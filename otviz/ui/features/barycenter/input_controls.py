"""The widgets that add and remove a barycenter's inputs and set their weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from otviz import InputError
from otviz.ui.components import layout
from otviz.ui.features.barycenter.entries import MAX_INPUT_COUNT, MIN_INPUT_COUNT
from otviz.ui.features.barycenter.model import IMAGE_SIZES, BarycenterModel, Example
from otviz.ui.features.barycenter.weighted_inputs import WeightedInputs
from otviz.ui.features.barycenter.weights import parse_weights
from otviz.ui.inputs import InputKind
from otviz.ui.inputs.files import may_hold_table, open_upload, resolve_options
from otviz.ui.inputs.selection import list_group_columns
from otviz.ui.inputs.uploads import batch
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState, compute_digest


def show_toolbar(
    state: ModelState[BarycenterModel], weighted_inputs: WeightedInputs, kind: InputKind[Any]
) -> None:
    batch.receive_batch(weighted_inputs, kind, weighted_inputs.add_user_inputs)
    count = len(weighted_inputs.entries)
    with st.container(key="settings", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        show_button = partial(st.button, type="tertiary")
        show_button(
            "Add",
            icon=":material/add:",
            on_click=partial(_add_preset, weighted_inputs, kind),
            disabled=count >= MAX_INPUT_COUNT,
        )
        if weighted_inputs.can_undo and count <= MIN_INPUT_COUNT:
            show_button("Undo", icon=":material/undo:", on_click=weighted_inputs.undo)
        else:
            show_button(
                "Remove",
                icon=":material/remove:",
                on_click=weighted_inputs.remove_selected,
                disabled=count <= MIN_INPUT_COUNT,
            )
        batch.show_batch_uploader(weighted_inputs)
        with st.popover("More", type="tertiary"):
            _show_weights_field(weighted_inputs)
            if state.model.example is Example.IMAGES:
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    bindings.show_choice(state, "size", "Resolution in pixels", IMAGE_SIZES, prefix="pixels")
            show_button(
                "Undo adding or removing",
                on_click=weighted_inputs.undo,
                disabled=not weighted_inputs.can_undo,
            )
    batch.show_batch_question(weighted_inputs)
    errors_by_digest = weighted_inputs.transient.get(weighted_inputs.format_key("error"), {})
    if error_message := errors_by_digest.get(compute_digest(weighted_inputs.entries)):
        layout.show_note(error_message, is_error=True)
    if notice := weighted_inputs.get_undo_notice():
        with st.container(key="barycenter-notice", horizontal=True, vertical_alignment="center", wrap=False):
            layout.show_note(notice)
            st.button(
                "Undo",
                key=weighted_inputs.format_key("undo-replacing"),
                type="tertiary",
                on_click=weighted_inputs.undo,
            )


def show_grouping_controls(weighted_inputs: WeightedInputs, kind: InputKind[Any]) -> None:
    """If the selected input is a table, offer its other groups and columns as inputs."""
    upload = weighted_inputs.selected["input"].get("upload")
    if not upload or not kind.column_count:
        return
    try:
        file = open_upload(upload)
        if not may_hold_table(file):
            return
        options: Any = resolve_options(upload)
        columns = list_group_columns(file.select_table(options), options)
        siblings = weighted_inputs.list_siblings()
    except InputError:
        return  # the picker shows the error
    if columns:
        st.selectbox(
            "Make an input of each group in a column",
            columns,
            index=None,
            placeholder="Make an input of each group in…",
            label_visibility="collapsed",
            **bindings.bind_value(
                weighted_inputs.format_key("groups"),
                None,
                partial(_run_action, weighted_inputs, weighted_inputs.split_by_column),
            ),
        )
    if siblings:
        add_siblings = partial(_run_action, weighted_inputs, weighted_inputs.add_siblings, siblings)
        st.button(
            "Add its other groups or columns", icon=":material/add:", type="tertiary", on_click=add_siblings
        )


def _show_weights_field(weighted_inputs: WeightedInputs) -> None:
    """Show the weights as text. Invalid text stays in the field, so that it can be corrected."""
    key = weighted_inputs.format_key("weights")
    weights = ", ".join(f"{entry['weight']:g}" for entry in weighted_inputs.entries)

    def apply_text(text: str) -> None:
        try:
            weighted_inputs.set_weights(parse_weights(text, weighted_inputs.entries))
            weighted_inputs.transient[f"{key}-invalid"] = {}
        except InputError as error:
            weighted_inputs.transient[f"{key}-invalid"] = {weights: (text, str(error))}

    text, error_message = weighted_inputs.transient.get(f"{key}-invalid", {}).get(weights, (weights, ""))
    st.text_input("Weights", **bindings.bind_value(key, text, apply_text))
    if error_message:
        layout.show_note(error_message, is_error=True)


def _add_preset(weighted_inputs: WeightedInputs, kind: InputKind[Any]) -> None:
    used_presets = [entry["input"].get("preset") for entry in weighted_inputs.entries]
    _run_action(
        weighted_inputs,
        weighted_inputs.add_input,
        {"preset": min(kind.get_thumbnails(), key=used_presets.count)},
    )


def _run_action(weighted_inputs: WeightedInputs, action: Callable[[Any], None], value: Any) -> None:
    try:
        action(value)
        _set_error(weighted_inputs, "")
    except InputError as error:
        _set_error(weighted_inputs, str(error))


def _set_error(weighted_inputs: WeightedInputs, message: str) -> None:
    """Store `message`, which is shown until the entries change."""
    weighted_inputs.transient[weighted_inputs.format_key("error")] = {
        compute_digest(weighted_inputs.entries): message
    }
