import pytest
from starlette.requests import Request
from streamlit import net_util
from streamlit.web.server import server_util

from otviz.ui.features.room import access
from otviz.ui.features.room.model import Room


@pytest.fixture
def request_path(monkeypatch):
    """Return a function that requests a path and returns the redirect location and the cookies set."""
    monkeypatch.setattr(access, "ROOM", Room("secret"))
    monkeypatch.setenv("OTVIZ_ROOM", "network")

    def send_request(path, cookies=""):
        scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"cookie", cookies.encode())]}
        (route,) = (route for route in access.create_routes() if route.path_regex.match(path))
        response = route.endpoint(Request(scope | route.matches(scope)[1]))
        return response.headers["location"], response.headers.getlist("set-cookie")

    return send_request


def test_presenter_route_sets_http_only_cookie_for_correct_key(request_path):
    location, (cookie,) = request_path("/presenter/secret")
    assert location == "../room"
    assert "HttpOnly" in cookie
    assert request_path("/presenter/wrong")[1] == request_path(f"/presenter/{access.ROOM.code}")[1] == []


def test_join_route_keeps_guest_token_and_requires_open_room(request_path, monkeypatch):
    join_path = f"/join/{access.ROOM.code}"
    first = [cookie.split(";")[0] for cookie in request_path(join_path)[1]]
    assert [cookie.split(";")[0] for cookie in request_path(join_path, "; ".join(first))[1]] == first
    assert [cookie.split(";")[0] for cookie in request_path(join_path)[1]] != first
    assert request_path("/join/wrong")[1] == []
    monkeypatch.setenv("OTVIZ_ROOM", "")
    assert request_path(join_path)[1] == []


def test_origin_check_makes_no_external_request(monkeypatch):
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *_, **__: pytest.fail("a request"))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")
