"""Authenticates a session as the presenter, a guest of the room, or neither.

Behind a proxy all clients have one IP address, so a secret identifies them. It arrives once, in a URL whose
response stores it in an HttpOnly cookie and redirects. It therefore survives a reload and never appears in
the address bar, in a shared link or in scripts.
"""

import os
import secrets

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from otviz.ui import streamlit_compat
from otviz.ui.features.room.model import Credentials, Room

ROOM = Room(os.environ.get("OTVIZ_PRESENTER_KEY", ""))

_COOKIE_SECONDS = 7 * 24 * 3600

streamlit_compat.disable_external_ip_lookup()


def get_room_url() -> str:
    """Return the guests' base URL, "network" after `otviz --share`, or "" when there is no room."""
    return os.environ.get("OTVIZ_ROOM", "")


def get_credentials() -> Credentials:
    cookies = st.context.cookies
    return Credentials(*(str(cookies.get(_get_cookie_name(name), "")) for name in ("key", "code", "guest")))


def is_presenter() -> bool:
    return ROOM.is_presenter(get_credentials())


def is_guest() -> bool:
    return ROOM.is_guest(get_credentials())


def get_base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def create_routes() -> list[Route]:
    base = get_base_path()
    return [
        Route(f"{base}/presenter/{{key}}", _admit_presenter),
        Route(f"{base}/join/{{code}}", _admit_guest),
    ]


def _admit_presenter(request: Request) -> Response:
    key = request.path_params["key"]
    if not ROOM.is_presenter(Credentials(key=key)):
        return _create_redirect("room", request)
    return _create_redirect(
        "room" if get_room_url() and not os.environ.get("OTVIZ_DECK") else "", request, key=key
    )


def _admit_guest(request: Request) -> Response:
    """A browser that joins again keeps its guest token."""
    guest = request.cookies.get(_get_cookie_name("guest")) or secrets.token_urlsafe(16)
    code = request.path_params["code"]
    if not get_room_url() or not ROOM.is_guest(Credentials(code=code, guest=guest)):
        return _create_redirect("room", request)
    return _create_redirect("room", request, code=ROOM.code, guest=guest)


def _create_redirect(page: str, request: Request, **cookies: str) -> Response:
    response = RedirectResponse(f"../{page}", 303, {"Cache-Control": "no-store"})
    for name, value in cookies.items():
        secure = request.url.scheme == "https"
        response.set_cookie(_get_cookie_name(name), value, _COOKIE_SECONDS, secure=secure, httponly=True)
    return response


def _get_cookie_name(name: str) -> str:
    """Include the port, because browsers share cookies between the ports of one host."""
    return f"otviz-{st.get_option('server.port')}-{name}"
