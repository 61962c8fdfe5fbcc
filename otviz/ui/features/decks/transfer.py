"""HTTP routes that carry a session's files to and from its browser (`web/transfer.js`).

Streamlit drops the connection on a large message, so files go here, and in chunks that any proxy accepts.
"""

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from otviz import InputError
from otviz.ui.features.decks import registry
from otviz.ui.features.decks.session import DeckSession
from otviz.ui.features.room.access import get_base_path

CHUNK_BYTES = 8 * 2**20
_TOKEN_HEADER = "X-Otviz-Session"
_MAX_PENDING_FILES = 20_000


def create_routes() -> list[Route]:
    path = f"{get_base_path()}/session-files/{{name}}"
    return [Route(path, _send_file, methods=["GET"]), Route(path, _receive_chunk, methods=["PUT"])]


def _send_file(request: Request) -> Response:
    session = registry.find_session(request.headers.get(_TOKEN_HEADER, ""))
    data = session.autosave.get_files().get(request.path_params["name"]) if session else None
    if data is None:
        return PlainTextResponse("This session has no such file.", 404)
    return Response(data, headers={"Cache-Control": "no-store"}, media_type="application/octet-stream")


async def _receive_chunk(request: Request) -> Response:
    """`?offset=N&size=M` gives the position of the body in a file of M bytes."""
    session = registry.find_session(request.headers.get(_TOKEN_HEADER, ""))
    if session is None:
        return PlainTextResponse("This session has ended.", 404)
    try:
        offset, size = (int(request.query_params[name]) for name in ("offset", "size"))
        if int(request.headers["Content-Length"]) > CHUNK_BYTES:
            return PlainTextResponse(f"A chunk has at most {CHUNK_BYTES} bytes.", 413)
        chunk = await request.body()
        await run_in_threadpool(_append_chunk, session, request.path_params["name"], chunk, offset, size)
    except InputError as error:
        return PlainTextResponse(str(error), 507)
    except (KeyError, ValueError, ClientDisconnect):
        return PlainTextResponse("Expected Content-Length, size, and an offset that continues the file.", 400)
    return Response(status_code=204)


def _append_chunk(session: DeckSession, name: str, chunk: bytes, offset: int, size: int) -> None:
    buffer = session.partial_files.pop(name, bytearray())
    del buffer[offset:]
    file_count = len(session.received_files) + len(session.partial_files)
    if len(buffer) != offset or offset + len(chunk) > size or file_count >= _MAX_PENDING_FILES:
        raise ValueError(f"A chunk at offset {offset} does not continue {name!r}.")
    registry.reserve_memory(size)
    buffer += chunk
    if len(buffer) < size:
        session.partial_files[name] = buffer
    else:
        session.received_files[name] = registry.intern_file(name, bytes(buffer))
