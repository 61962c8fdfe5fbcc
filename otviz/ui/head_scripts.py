"""Puts `web/polyfills.js` and `web/history.js` into Streamlit's page, which has no setting for that."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from otviz.ui.components.component import COMPONENT_WEB_DIRECTORY

_ENTRY_SCRIPT = b'<script type="module"'
_HEAD_SCRIPTS = b"".join(
    b"<script>{\n" + (COMPONENT_WEB_DIRECTORY / name).read_bytes() + b"}</script>\n"
    for name in ("polyfills.js", "history.js")
)
# With these the response could be compressed, partial or empty.
_REMOVED_HEADERS = (b"accept-encoding", b"if-modified-since", b"if-none-match", b"range")


class HeadScriptMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_page_request(scope):
            await self._app(scope, receive, send)
            return
        start: Message = {}
        body = bytearray()

        async def send_with_scripts(message: Message) -> None:
            if message["type"] == "http.response.start" and _is_page_response(message):
                start.update(message)
            elif not start:
                await send(message)
            else:
                body.extend(message.get("body", b""))
                if not message.get("more_body"):
                    page = bytes(body).replace(_ENTRY_SCRIPT, _HEAD_SCRIPTS + _ENTRY_SCRIPT, 1)
                    MutableHeaders(scope=start)["content-length"] = str(len(page))
                    await send(start)
                    await send({"type": "http.response.body", "body": page})

        headers = [header for header in scope["headers"] if header[0] not in _REMOVED_HEADERS]
        await self._app({**scope, "headers": headers}, receive, send_with_scripts)


def _is_page_request(scope: Scope) -> bool:
    is_get = scope["type"] == "http" and scope["method"] == "GET"
    return is_get and "text/html" in Headers(scope=scope).get("accept", "")


def _is_page_response(start: Message) -> bool:
    headers = Headers(raw=start.get("headers", []))
    return headers.get("content-type", "").startswith("text/html") and "content-disposition" not in headers
