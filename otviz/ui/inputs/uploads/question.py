"""A question from the reader, as a button with a preview for each answer."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

import streamlit as st

from otviz.ui.inputs.uploads.validation import Answer, Rejection


def show_question(key: str, rejection: Rejection, on_answer: Callable[[dict[str, Any]], None]) -> None:
    """`on_answer` receives the option changes of the answer that is clicked."""
    st.html(f'<p class="otviz-note" role="alert">{escape(rejection.message)}</p>')
    for answer in rejection.answers:
        # The key names the answer, so that a repeated click cannot answer the next question.
        answer_key = f"{key}-{answer.changes}"
        with st.container(key=f"reading-answer-{answer_key}", gap=None):
            st.button(
                _escape_markdown(answer.label),
                key=f"{answer_key}-button",
                type="tertiary",
                on_click=on_answer,
                args=(answer.changes,),
                disabled=bool(answer.error),
            )
            if answer.preview or answer.error:
                st.html(_render_preview(answer))


def _render_preview(answer: Answer) -> str:
    if answer.preview is None:
        return f'<p class="otviz-figures">{escape(answer.error)}</p>'
    thumbnail = answer.preview.thumbnail
    image = f"url({thumbnail['url']})"
    style = (
        f"background: currentColor; -webkit-mask-image: {image}; mask-image: {image}"
        if thumbnail.get("isMask")
        else f"background-image: {image}"
    )
    figures = escape(answer.preview.summary)
    return f'<span class="otviz-preview" style="{style}"></span><p class="otviz-figures">{figures}</p>'


def _escape_markdown(text: str) -> str:
    """Labels contain sheet and column names, and Streamlit renders a button's label as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
