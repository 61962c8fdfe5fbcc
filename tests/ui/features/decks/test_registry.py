"""The bound on the files that all sessions hold, and the routes that carry them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

import pytest
from starlette.applications import Starlette

from otviz import InputError
from otviz.io.decks import Scene
from otviz.ui.features.decks import registry, transfer
from otviz.ui.features.decks.session import DeckSession
from otviz.ui.state.store import Workspace

MEGABYTE = 2**20


@pytest.fixture
def create_session(monkeypatch):
    """Sessions under a budget of 10 MB. One named "closed" is disconnected."""
    monkeypatch.setenv("OTVIZ_UPLOAD_BUDGET_MB", "10")
    monkeypatch.setattr(registry, "_sessions", WeakValueDictionary())
    monkeypatch.setattr(registry, "is_connected", lambda session: session.streamlit_session_id != "closed")

    def create(name, data=b""):
        session = DeckSession(Workspace(), name)
        registry.add_session(session)
        session.open_view("1d", {"source": {"upload": {"name": "a.csv", "data": data, "options": {}}}})
        session.workspace.work["1d"].has_run = True
        session.update_autosave()
        return session

    return create


def send_request(method, target, token, body=b""):
    path, _, query = target.partition("?")
    headers = [(b"x-otviz-session", token.encode()), (b"content-length", str(len(body)).encode())]
    scope = {"type": "http", "method": method, "path": f"/session-files/{path}", "headers": headers}
    messages = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        messages.append(message)

    app = Starlette(routes=transfer.create_routes())
    with ThreadPoolExecutor() as executor:  # Playwright may be running an event loop in this thread.
        executor.submit(asyncio.run, app(scope | {"query_string": query.encode()}, receive, send)).result()
    return messages[0]["status"], messages[1]["body"]


def test_file_is_counted_once_wherever_it_is_held(create_session):
    data = bytes(3 * MEGABYTE)
    session = create_session("open", data)
    session.editor.add_scene(Scene("1d", dict(session.workspace.work["1d"].values)))
    session.workspace.work["1d"].transient["history"] = [{"upload": {"data": b"1" * MEGABYTE}}]
    assert registry.count_file_bytes([session, create_session("open", data)]) == 4 * MEGABYTE


def test_disconnected_sessions_are_released_before_an_upload_is_refused(create_session):
    connected, disconnected = (
        create_session("open", b"a" * 4 * MEGABYTE),
        create_session("closed", b"b" * 4 * MEGABYTE),
    )
    registry.reserve_memory(2 * MEGABYTE)
    assert not disconnected.is_released
    registry.reserve_memory(5 * MEGABYTE)
    assert registry.count_file_bytes([connected, disconnected]) == 4 * MEGABYTE
    with pytest.raises(InputError, match="at most 10 MB"):
        registry.reserve_memory(7 * MEGABYTE)
    assert not connected.is_released


def test_file_goes_only_to_its_session_and_returns_without_a_copy(create_session):
    data = b"0123456789"
    first, second = create_session("open", data), create_session("open")
    (name,) = (name for name, file in first.autosave.get_files().items() if file is data)
    assert send_request("GET", name, first.token) == (200, data)
    assert send_request("GET", name, second.token)[0] == send_request("GET", name, "")[0] == 404
    assert send_request("PUT", f"{name}?offset=0&size=10", second.token, data[:6])[0] == 204
    assert send_request("PUT", f"{name}?offset=6&size=10", second.token, data[6:])[0] == 204
    assert second.received_files[name] is data


@pytest.mark.parametrize(
    ("query", "status"),
    [("offset=4&size=10", 400), ("offset=0&size=1", 400), ("offset=x", 400), (f"offset=0&size={2**30}", 507)],
)
def test_invalid_chunk_is_refused(create_session, query, status):
    session = create_session("open")
    assert send_request("PUT", f"name?{query}", session.token, b"abc")[0] == status
    assert session.partial_files == session.received_files == {}
