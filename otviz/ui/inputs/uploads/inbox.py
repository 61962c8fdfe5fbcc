"""Queues uploads and option changes for the store. An input changes only when a request is readable.

Callbacks only queue a request. The page's run reads it and removes it in the step that stores the result,
so a run that is interrupted leaves the request to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from otviz.ui import streamlit_compat
from otviz.ui.inputs import Input, InputKind
from otviz.ui.inputs.files import update_options
from otviz.ui.inputs.uploads.pairing import derive_paired_upload
from otviz.ui.inputs.uploads.validation import Rejection, check_memory_budget, validate_input
from otviz.ui.state.store import PageState, compute_digest

StoreInput = Callable[[Input], None]


@dataclass(frozen=True)
class OptionChange:
    """Only the changed options are sent, so that a second change does not revert one still queued."""

    displayed: Input
    """The stored or pending input whose options were on screen."""
    changes: dict[str, Any]
    is_paired: bool = False
    """Whether it repeats a change to the other side."""


def create_option_change(
    displayed: Input, options: dict[str, Any], *, is_paired: bool = False
) -> OptionChange:
    """The request that replaces the options of `displayed` with `options`."""
    old = displayed["upload"]["options"]
    changes = {name: options.get(name) for name in old | options if options.get(name) != old.get(name)}
    return OptionChange(displayed, changes, is_paired)


@dataclass(eq=False)
class Inbox:
    requests: list[Input | OptionChange] = field(default_factory=list)
    rejection: Rejection | None = None
    before_paired_change: Input | None = None
    """The previous input, if the last change came from the other side."""
    input_digest: str = ""
    """The input that the two fields above describe. They expire when it changes."""

    def dismiss_rejection(self) -> None:
        self.rejection = None


@dataclass(frozen=True)
class InputSlot:
    """The input `state[name]` of one picker."""

    state: PageState
    name: str
    label: str
    shared_key: str = ""
    """Set for inputs that are displayed in turn by one picker, whose uploader then stays mounted."""

    @property
    def mount_key(self) -> str:
        return self.shared_key or self.key

    @property
    def key(self) -> str:
        return self.state.format_key(self.name)

    @property
    def value(self) -> Input:
        value: Input = self.state[self.name]
        return value

    def get_inbox(self) -> Inbox:
        """The inbox in the open document. A callback should capture it when its widget is drawn."""
        with streamlit_compat.run_atomically():
            inbox: Inbox = self.state.transient.setdefault(f"{self.key}-inbox", Inbox())
            if inbox.input_digest != (current := compute_digest(self.value)):
                inbox.input_digest, inbox.rejection, inbox.before_paired_change = current, None, None
        return inbox


def commit_requests(
    slot: InputSlot, kind: InputKind[Any], store_input: StoreInput, other: InputSlot | None
) -> None:
    """Store each queued request in turn, or record why it cannot be."""
    inbox = slot.get_inbox()
    while request := next(iter(inbox.requests), None):
        before = slot.value
        is_paired, paired_change = False, None
        if isinstance(request, OptionChange):
            result, is_paired = (
                validate_input(kind, _apply_changes(request, inbox, before)),
                request.is_paired,
            )
            if other and not is_paired and not isinstance(result, Rejection):
                paired_change = _create_paired_change(before, result, other.value)
        else:
            result = check_memory_budget() or validate_input(kind, request)
        with streamlit_compat.run_atomically():
            del inbox.requests[0]
            if isinstance(result, Rejection):
                inbox.rejection = result
                continue
            store_input(result)
            inbox.input_digest, inbox.rejection = compute_digest(slot.value), None
            inbox.before_paired_change = before if is_paired else None
            if other and paired_change:
                other.get_inbox().requests.append(paired_change)


def _apply_changes(request: OptionChange, inbox: Inbox, current: Input) -> Input:
    latest = inbox.rejection.pending_input if inbox.rejection and inbox.rejection.pending_input else current
    is_same_file = latest.get("upload", {}).get("data") == request.displayed["upload"]["data"]
    value = latest if is_same_file else request.displayed
    return value | {"upload": update_options(value["upload"], request.changes)}


def _create_paired_change(before: Input, after: Input, other: Input) -> OptionChange | None:
    if "upload" not in before or "upload" not in other:
        return None
    paired = derive_paired_upload(before["upload"], after["upload"], other["upload"])
    return create_option_change(other, paired["options"], is_paired=True) if paired else None
