"""Uploads many files at once, one input a file. Files that raise a question wait for its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from otviz import InputError
from otviz.io.reading import format_count
from otviz.ui import streamlit_compat
from otviz.ui.components import layout
from otviz.ui.inputs import Input, InputKind
from otviz.ui.inputs.files import update_options
from otviz.ui.inputs.uploads import uploader
from otviz.ui.inputs.uploads.question import show_question
from otviz.ui.inputs.uploads.validation import Rejection, check_memory_budget, validate_input
from otviz.ui.inputs.uploads.widgets import include_style
from otviz.ui.state.store import PageState

MAX_LISTED_ERRORS = 3


@dataclass(eq=False)
class _Batch:
    queue: list[Input] = field(default_factory=list)
    questions: list[Rejection] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def select_questions(self, include_similar: bool) -> list[Rejection]:
        """The first question, and with `include_similar` all that offer the same answers."""
        if not include_similar:
            return self.questions[:1]
        choices = [[answer.changes for answer in question.answers] for question in self.questions]
        return [
            question
            for question, answers in zip(self.questions, choices, strict=True)
            if answers == choices[0]
        ]

    def close_questions(self, questions: list[Rejection], changes: dict[str, Any] | None) -> None:
        """Queue their files again with `changes`, or with None discard them."""
        for question in [entry for entry in self.questions if any(entry is closed for closed in questions)]:
            self.questions.remove(question)
            if changes is not None and question.pending_input:
                self.queue.append({"upload": update_options(question.pending_input["upload"], changes)})


def receive_batch(
    state: PageState, kind: InputKind[Any], add_inputs: Callable[[Sequence[Input]], None]
) -> None:
    """Pass the files that read as `kind` to `add_inputs`, which may raise InputError."""
    batch = _get_batch(state)
    uploader.receive_files(_get_uploader_key(state), state, "batch", batch.queue, multiple=True)
    if not (queued := batch.queue.copy()):
        return
    budget_rejection = check_memory_budget()
    results = [budget_rejection] if budget_rejection else [validate_input(kind, value) for value in queued]
    rejections = [result for result in results if isinstance(result, Rejection)]
    with streamlit_compat.run_atomically():
        del batch.queue[: len(queued)]
        batch.questions += [rejection for rejection in rejections if rejection.answers]
        batch.errors += [rejection.message for rejection in rejections if not rejection.answers]
        if values := [result for result in results if not isinstance(result, Rejection)]:
            try:
                add_inputs(values)
            except InputError as error:
                batch.errors.insert(0, str(error))


def show_batch_uploader(state: PageState) -> None:
    """A button for a toolbar. In a popover, closing it would cancel the uploads."""
    include_style()
    with st.container(key="batch-uploader", width="content", gap=None):
        uploader.show_uploader(_get_uploader_key(state), "Upload many files", multiple=True)


def show_batch_question(state: PageState) -> None:
    """The first open question, and the errors of the files that were skipped."""
    batch, key = _get_batch(state), state.format_key("batch")
    with st.container(key="batch-messages", gap="xxsmall"):
        if batch.errors:
            unlisted_count = len(batch.errors) - MAX_LISTED_ERRORS
            remainder = [f"Also left out: {unlisted_count:,} more."] if unlisted_count > 0 else []
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                layout.show_note(" ".join([*batch.errors[:MAX_LISTED_ERRORS], *remainder]), is_error=True)
                st.button("Dismiss", key=f"{key}-dismiss", type="tertiary", on_click=batch.errors.clear)
        if batch.questions:
            with st.container(key=f"question-{key}", gap="xxsmall"):
                _show_first_question(key, batch)


def _show_first_question(key: str, batch: _Batch) -> None:
    first, similar = batch.select_questions(False), batch.select_questions(True)

    def close_selected(changes: dict[str, Any] | None = None) -> None:
        batch.close_questions(similar if st.session_state.get(f"{key}-all") else first, changes)

    show_question(key, first[0], close_selected)
    if len(similar) > 1:
        st.checkbox(f"Same for {format_count(len(similar) - 1, 'other file')}", value=True, key=f"{key}-all")
    st.button("Leave out", key=f"{key}-cancel", type="tertiary", on_click=close_selected)


def _get_uploader_key(state: PageState) -> str:
    """One for the page, so that an upload continues while another tab is shown."""
    return f"{state.page}-batch-upload"


def _get_batch(state: PageState) -> _Batch:
    batch: _Batch = state.transient.setdefault(state.format_key("batch"), _Batch())
    return batch
