"""Every session of this server, and the bound on the memory that their files take together."""

from __future__ import annotations

import gc
import os
import threading
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
import streamlit as st

from otviz import InputError
from otviz.ui import streamlit_compat

if TYPE_CHECKING:
    from otviz.ui.features.decks.session import DeckSession

_MIN_BUDGET_MB = 512
_BUDGET_IN_UPLOADS = 4  # a source and a target of the largest size, and one replacement of each

_sessions: WeakValueDictionary[str, DeckSession] = WeakValueDictionary()
_lock = threading.Lock()


def add_session(session: DeckSession) -> None:
    with _lock:
        _sessions[session.token] = session


def find_session(token: str) -> DeckSession | None:
    with _lock:
        return _sessions.get(token)


def is_connected(session: DeckSession) -> bool:
    return streamlit_compat.is_session_connected(session.streamlit_session_id)


def close_session(session: DeckSession) -> None:
    with _lock:
        _sessions.pop(session.token, None)
    streamlit_compat.close_disconnected_session(session.streamlit_session_id)


def intern_file(name: str, data: bytes) -> bytes:
    """An equal object that a session holds already, or else `data`. A second tab then adds no copy."""
    copies = (session.autosave.get_files().get(name) for session in _list_sessions())
    return next((copy for copy in copies if copy is not None and copy == data), data)


def get_budget_bytes() -> int:
    default_mb = max(_MIN_BUDGET_MB, _BUDGET_IN_UPLOADS * st.get_option("server.maxUploadSize"))
    return int(float(os.environ.get("OTVIZ_UPLOAD_BUDGET_MB", default_mb)) * 2**20)


def reserve_memory(byte_count: int) -> None:
    """Make room for `byte_count` more bytes of files, or raise InputError.

    Disconnected sessions are released, oldest first, since their browsers hold their work.
    """
    sessions, available = _list_sessions(), get_budget_bytes() - byte_count
    if count_file_bytes(sessions) <= available:
        return
    for session in sessions:
        if not is_connected(session):
            session.release_work()
            if count_file_bytes(sessions) <= available:
                gc.collect()
                return
    raise InputError(
        f"The server holds at most {get_budget_bytes() / 2**20:,.0f} MB of uploads, and has no room for "
        "this one. Close other tabs of otviz, use a smaller file, or try again later."
    )


def count_file_bytes(sessions: Iterable[DeckSession]) -> int:
    """The size of the distinct files and decoded arrays in documents, undo histories, decks and transfers."""
    pending: list[object] = [
        part
        for session in sessions
        for part in (
            session.workspace,
            session.editor,
            session.talk and session.talk.documents,
            session.received_files,
            session.partial_files,
        )
    ]
    byte_count, visited = 0, {}
    while pending:
        item = pending.pop()
        if id(item) in visited:
            continue
        visited[id(item)] = item
        if isinstance(item, bytes | bytearray):
            byte_count += len(item)
        elif isinstance(item, np.ndarray):
            byte_count += item.nbytes if item.base is None else 0
            pending.append(item.base)
        elif isinstance(item, dict):
            pending.extend(list(item.values()))
        elif isinstance(item, list | tuple | deque):
            if (items := list(item)) and not isinstance(items[0], float | list):  # Coordinates hold no files.
                pending.extend(items)
        elif type(item).__module__.startswith("otviz."):
            pending.append(getattr(item, "__dict__", None))
    return byte_count


def _list_sessions() -> list[DeckSession]:
    with _lock:
        return list(_sessions.values())
