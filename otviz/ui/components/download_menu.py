"""The "Download" menu. A file is made only when its button is pressed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import streamlit as st

from otviz.io.script import Script
from otviz.ui.components import layout
from otviz.ui.components.component import COMPONENT_WEB_DIRECTORY

_STYLE = f"<style>{(COMPONENT_WEB_DIRECTORY / 'download_menu.css').read_text(encoding='utf-8')}</style>"
_OPEN_KEY = "downloads-open"
_EXPORT_SEMAPHORE = threading.Semaphore(2)  # An animation's frames take much memory.


@dataclass(frozen=True)
class Download:
    """`create_file` runs in another thread, where it cannot use Streamlit or the store."""

    label: str
    file_name: str
    create_file: Callable[[], bytes]
    unavailable_reason: str = ""
    """Why it cannot be made, if so."""


@contextmanager
def show_menu(*, is_ready: bool = True, track_open: bool = False) -> Iterator[None]:
    """One to a page. In the result column it is at the top right, and takes no space.

    With `track_open`, opening or closing it reruns the page and updates `is_menu_open`.
    """
    st.html(_STYLE)
    container = st.container(key="downloads", width="content")
    popover = container.popover(
        "Download",
        icon=":material/download:",
        type="tertiary",
        disabled=not is_ready,
        key=_OPEN_KEY,
        on_change="rerun" if track_open else "ignore",
    )
    with popover, st.container(key="downloads-menu", gap="xsmall"):
        yield


def is_menu_open() -> bool:
    """Valid from the start of a run, before `show_menu` is called."""
    return bool(st.session_state.get(_OPEN_KEY))


def show_row(title: str, *downloads: Download) -> None:
    """A few files under one short title."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width=76):
            layout.show_note(title)
        for download in downloads:
            st.download_button(
                download.label,
                partial(_create_file, download.create_file),
                download.file_name,
                key=f"downloads-{download.file_name}",
                on_click="ignore",
                disabled=bool(download.unavailable_reason),
            )
    for download in downloads:
        if download.unavailable_reason:
            layout.show_note(download.unavailable_reason)


def show_code(script: Script) -> None:
    """The script that reproduces the numbers, to read and to save with its inputs."""
    with st.expander("Show the code", type="compact"):
        show_row("Code", Download("Script and inputs", "otviz-code.zip", script.archive))
        st.code(script.code, wrap_lines=True)


def _create_file(create_file: Callable[[], bytes]) -> bytes:
    with _EXPORT_SEMAPHORE:
        return create_file()
