"""Shows the summary of an upload with its Change panel, or the reason that it was rejected."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz import InputError
from otviz.io import Reading
from otviz.io.reading import format_count
from otviz.ui.components import layout
from otviz.ui.inputs import Input, LoadedInput
from otviz.ui.inputs.files import get_reading, resolve_options
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.selection import list_sibling_inputs, split_into_two_groups
from otviz.ui.inputs.uploads.inbox import Inbox, InputSlot, OptionChange, create_option_change
from otviz.ui.inputs.uploads.pairing import is_same_selection, match_columns
from otviz.ui.inputs.uploads.question import show_question
from otviz.ui.inputs.uploads.validation import Rejection
from otviz.ui.inputs.uploads.widgets import OptionValues, SetOptions


@dataclass(frozen=True)
class OptionsPanel:
    """The content of the Change popover for one kind of input."""

    name: str
    """Part of its container's key, by which `web/upload.css` sets the width."""
    show_options: Callable[[str, Upload, SetOptions, LoadedInput[Any] | None], DeltaGenerator | None]
    """Takes a key prefix first. Returns a container for the buttons that act on the other side, if any."""
    has_options: Callable[[Upload], bool] = lambda _upload: True


def show_summary(
    slot: InputSlot, panel: OptionsPanel, loaded: LoadedInput[Any] | None, other: InputSlot | None = None
) -> None:
    """`loaded` is the slot's current input, and `other` the opposite side of a comparison."""
    key, inbox = slot.key, slot.get_inbox()
    rejection = inbox.rejection
    if rejection:
        _show_rejection(key, inbox, rejection)
    else:
        st.empty()  # The Change panel keeps its index, and so stays mounted.
    displayed = rejection.pending_input if rejection and rejection.pending_input else slot.value
    if "upload" not in displayed:
        return
    if displayed is not slot.value:
        loaded = None
    short_summary = full_summary = f"{displayed['upload']['name']} is not in use yet."
    if loaded:
        short_summary, full_summary = _describe_reading(
            loaded, displayed["upload"], _describe_pairing(slot, other)
        )
    row = st.container(
        key=f"upload-summary-{key}", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False
    )
    row.html(f'<p class="otviz-note" title="{escape(full_summary)}">{escape(short_summary)}</p>')
    if not panel.has_options(displayed["upload"]):
        return
    popover = row.popover("Change", type="tertiary", key=f"{key}-choices", on_change="rerun")
    if not popover.open:
        return
    with (
        popover,
        st.container(key=f"reading-panel-{panel.name}-{key}", gap="xsmall"),
    ):
        layout.show_note(rejection.message if rejection and not loaded else full_summary, is_error=not loaded)
        try:
            _show_panel(slot, panel, displayed, loaded, other)
        except InputError as error:
            layout.show_note(str(error), is_error=True)


def _describe_reading(loaded: LoadedInput[Any], upload: Upload, alerts: list[str]) -> tuple[str, str]:
    """A short summary that starts with `alerts` and other warnings, and the full summary."""
    reading, assumptions = loaded.reading, []
    with suppress(InputError):  # An edited input can load although its upload does not.
        assumptions = [f"Assumed: {next(iter(question.answers))}." for question in get_reading(upload)[1]]
    skipped, remarks, details = (
        (_describe_skipped(reading), reading.remarks, reading.details) if reading else ([], (), ())
    )
    return (
        " ".join([*alerts, *assumptions, *skipped, loaded.summary, *remarks]),
        " ".join([*alerts, loaded.summary, *loaded.notes, *details]),
    )


def _describe_skipped(reading: Reading) -> list[str]:
    """A short sentence on the unexpected skips. The full summary gives their reasons."""
    counts: Counter[str] = Counter()
    for entry in reading.skipped:
        counts[entry.kind] += 0 if entry.is_expected else entry.count
    parts = [format_count(count, kind) for kind, count in counts.items() if count]
    return [f"{' and '.join(parts)} left out."] if parts else []


def _describe_pairing(slot: InputSlot, other: InputSlot | None) -> list[str]:
    if other is None or "upload" not in other.value:
        return []
    is_unedited = slot.value.keys() == other.value.keys() == {"upload"}
    if is_unedited and is_same_selection(slot.value["upload"], other.value["upload"]):
        return [f"The same data as the {other.label.lower()}."]
    if slot.get_inbox().before_paired_change is not None:
        return [f"Changed with the {other.label.lower()}."]
    return []


def _show_rejection(key: str, inbox: Inbox, rejection: Rejection) -> None:
    if (displayed := rejection.pending_input) is None:
        layout.show_note(rejection.message, is_error=True)
        return
    with st.container(key=f"question-{key}", gap="xxsmall"):
        show_question(key, rejection, lambda changes: inbox.requests.append(OptionChange(displayed, changes)))
        st.button("Cancel", key=f"{key}-cancel", type="tertiary", on_click=inbox.dismiss_rejection)


def _show_panel(
    slot: InputSlot,
    panel: OptionsPanel,
    displayed: Input,
    loaded: LoadedInput[Any] | None,
    other: InputSlot | None,
) -> None:
    key, inbox, upload = slot.key, slot.get_inbox(), displayed["upload"]
    options = resolve_options(upload) if loaded else upload["options"]

    def set_options(new_options: OptionValues) -> None:
        inbox.requests.append(create_option_change(displayed, new_options))

    footer = panel.show_options(key, upload | {"options": options}, set_options, loaded)
    if footer is not None and other and loaded:
        with footer:
            _show_other_side(slot, other)


def _show_other_side(slot: InputSlot, other: InputSlot) -> None:
    """The buttons that act on the opposite side, which the open panel may cover."""
    value, name, requests = slot.value, other.label.lower(), other.get_inbox().requests

    def copy_file() -> None:
        siblings = list_sibling_inputs(value)
        if not siblings and (groups := split_into_two_groups(value["upload"])):
            slot.get_inbox().requests.append(groups[0])
            siblings = groups[1:]
        requests.append(next(iter(siblings), {"upload": value["upload"]}))
        st.session_state[f"{slot.key}-choices"] = False

    if (previous := other.get_inbox().before_paired_change) is not None:
        layout.show_note(f"The {name} changed too: {_get_summary(other.value)}")
        st.button(f"Keep the {name} as it was", on_click=requests.append, args=(previous,), width="stretch")
    elif "upload" in other.value and (matched := match_columns(value["upload"], other.value["upload"])):
        layout.show_note(f"The {name} uses other columns: {_get_summary(other.value)}")
        request = create_option_change(other.value, matched["options"], is_paired=True)
        label = f"Use these columns for the {name} too"
        st.button(label, on_click=requests.append, args=(request,), width="stretch")
    st.button(f"Take the {name} from this file too", on_click=copy_file, width="stretch")


def _get_summary(value: Input) -> str:
    with suppress(InputError):
        return get_reading(value["upload"])[0].summary
    return str(value["upload"]["name"])
