"""Every use of Streamlit's private modules. `pyproject.toml` allows only the versions that were tested."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
from weakref import WeakValueDictionary

from streamlit import delta_generator, net_util, runtime
from streamlit.components.v2 import manifest_scanner
from streamlit.runtime import forward_msg_queue
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx, script_runner
from streamlit.runtime.state import SafeSessionState, SessionState

_RESPONSE_TYPES = frozenset({"file_urls_response", "backend_operation_response"})
_SESSION_LOCKS: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By `id` of the SessionState, which is unhashable. Whatever holds a lock also holds its state."""
_event_loop: asyncio.AbstractEventLoop | None = None


class SerializedSessionState(SafeSessionState):
    """A script runner's view of a session, with one lock for all runners of that session.

    A rerun request starts a new runner while the stopped one is still executing. With a lock each, the
    stopped runner can overwrite newer widget values, and a callback is aborted at any state access.
    """

    _atomic_blocks: list[None]

    def __init__(self, state: SessionState, yield_callback: Callable[[], None]) -> None:
        atomic_blocks: list[None] = []
        super().__init__(state, lambda: None if atomic_blocks else yield_callback())
        # The base class stores ordinary attributes in the session state.
        object.__setattr__(self, "_atomic_blocks", atomic_blocks)
        object.__setattr__(self, "_lock", _SESSION_LOCKS.setdefault(id(state), threading.RLock()))

    @contextmanager
    def run_atomically(self) -> Iterator[None]:
        with self._lock:
            self._yield_callback()  # raises if a newer runner has replaced this one
            self._atomic_blocks.append(None)
            try:
                yield
            finally:
                self._atomic_blocks.pop()

    def on_script_will_rerun(self, *args: Any, **kwargs: Any) -> None:
        with self.run_atomically():
            super().on_script_will_rerun(*args, **kwargs)


def run_atomically() -> AbstractContextManager[None]:
    """A block of state changes that a rerun request cannot split. Keep it short: the next run waits."""
    context = get_script_run_ctx(suppress_warning=True)
    if context and isinstance(context.session_state, SerializedSessionState):
        return context.session_state.run_atomically()
    return nullcontext()


def release_uploaded_file(file_id: str) -> None:
    """Drop Streamlit's reference to an uploaded file, which it would hold until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def get_session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_session_connected(session_id: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session_id)


def set_event_loop(event_loop: asyncio.AbstractEventLoop) -> None:
    """Streamlit closes sessions only on the thread of the server's event loop."""
    global _event_loop  # noqa: PLW0603
    _event_loop = event_loop


def close_disconnected_session(session_id: str) -> None:
    """Streamlit would hold its widget values and uploads for `server.disconnectedSessionTTL` or longer."""

    def close_session() -> None:
        if not is_session_connected(session_id):
            runtime.get_instance().close_session(session_id)

    if _event_loop is not None:
        _event_loop.call_soon_threadsafe(close_session)


def disable_external_ip_lookup() -> None:
    """Streamlit asks an outside service for this machine's address on a cross-origin connection."""
    vars(net_util)["get_external_ip"] = lambda: None


def disable_component_scan() -> None:
    """A new server would read the metadata of every installed package, in search of components."""
    vars(manifest_scanner)["scan_component_manifests"] = list


def install_patches() -> None:
    """Fix two races that lose user input, and skip a slow check. Idempotent."""
    # The first element would search every loaded module, to learn whether this is an interactive prompt.
    vars(delta_generator)["_use_warning_has_been_displayed"] = True
    # Each run starts by dropping the unsent messages of all other types. The browser never repeats a
    # request, so an upload whose URL is dropped never starts.
    if retained_types := getattr(forward_msg_queue, "_LIFECYCLE_MSG_TYPES", None):
        vars(forward_msg_queue)["_LIFECYCLE_MSG_TYPES"] = retained_types | _RESPONSE_TYPES
    vars(script_runner)["SafeSessionState"] = SerializedSessionState
