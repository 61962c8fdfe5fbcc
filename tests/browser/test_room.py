"""The room on loopback: a presenter, guests, and a session without credentials."""

import socket

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
MARKUP = "<b>*x*</b> :red[y]"
DELAY_MESSAGES_SCRIPT = """
    const listen = WebSocket.prototype.addEventListener;
    WebSocket.prototype.addEventListener = function (type, listener) {
        listen.call(this, type, type === "message" ? (event) => setTimeout(listener, 800, event) : listener);
    };
"""


@pytest.fixture
def open_room(start_server):
    """Starts a server with a room, on the same port each time."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return lambda key: start_server(port, OTVIZ_PRESENTER_KEY=key, OTVIZ_ROOM=f"http://127.0.0.1:{port}")


def get_join_path(presenter):
    return "/join/" + presenter.page.locator(".otviz-invitation b").inner_text()


def locate_gallery_names(presenter):
    return presenter.page.locator(".gallery li bdi")


def send_drawing(guest, name):
    guest.page.get_by_label("Your name").fill(name)
    guest.page.get_by_role("button", name="Send").click()
    expect(guest.page.locator(".otviz-send-status")).to_contain_text("Sent.")


def click_control(presenter, label):
    presenter.page.locator(".st-key-inputs").get_by_role("button", name=label).click()


def test_room_page_explains_share_flag_when_room_is_closed(open_app):
    expect(open_app("/room").page.locator(".otviz-steps")).to_contain_text("otviz --share")


def test_guests_send_drawings_and_presenter_manages_them(open_app, open_room):
    with open_room("top-secret") as address:
        presenter = open_app("/presenter/top-secret", base_url=address)
        join_path = get_join_path(presenter)
        assert "top-secret" not in presenter.page.url + presenter.page.evaluate("document.cookie")

        second_guest = open_app("/join/aaaa-aaaa-aaaa", base_url=address, **PHONE)
        expect(second_guest.page.get_by_text("Join the room")).to_be_visible()
        second_guest.page.goto(f"{address}/presenter/wrong")
        expect(second_guest.page.get_by_text("Join the room")).to_be_visible()
        assert join_path[6:] not in second_guest.page.content()

        first_guest = open_app(join_path, base_url=address, **PHONE)
        first_guest.drag_touch(
            first_guest.get_editor("Your shape").locator("canvas"), (0.2, 0.2), (0.5, 0.8), (0.8, 0.2)
        )
        send_drawing(first_guest, MARKUP)
        second_guest.page.goto(address + join_path)
        second_guest.click_button("Star")
        send_drawing(second_guest, "Star")
        expect(locate_gallery_names(presenter)).to_have_text([MARKUP, "Star"])
        expect(presenter.page.get_by_text("lies on the geodesic")).to_be_visible()
        expect(second_guest.page.get_by_role("button", name="Lock")).to_have_count(0)

        first_guest.page.reload()
        expect(first_guest.page.locator(".otviz-send-status")).to_contain_text("Sent.")
        presenter.page.reload()
        first_guest.page.wait_for_timeout(2000)  # MIN_SEND_INTERVAL_SECONDS
        first_guest.click_button("Star")
        send_drawing(first_guest, "Twin")
        expect(locate_gallery_names(presenter)).to_have_text(["Twin", "Star"])
        presenter.click_button("Twin")
        presenter.click_button("Star")
        assert presenter.get_distance() == 0

        click_control(presenter, "Save as scene")
        expect(presenter.page.get_by_text("now a scene")).to_be_visible()
        click_control(presenter, "Lock")
        expect(first_guest.page.get_by_role("button", name="Send")).to_be_disabled()
        presenter.click_button("Remove Twin")
        expect(locate_gallery_names(presenter)).to_have_text(["Star"])
        click_control(presenter, "Clear")
        expect(locate_gallery_names(presenter)).to_have_count(0)
        expect(presenter.page.locator("canvas")).to_have_count(0)
        click_control(presenter, "Undo clear")
        expect(locate_gallery_names(presenter)).to_have_text(["Star"])
        # The Barycenter page opens no fewer than two inputs.
        expect(presenter.page.get_by_role("button", name="Save as scene")).to_be_disabled()


def test_backup_restores_guesses_with_their_senders_after_restart(open_app, open_room):
    with open_room("one") as address:
        presenter = open_app("/presenter/one", base_url=address)
        guest = open_app(get_join_path(presenter), base_url=address, **PHONE)
        presenter.page.get_by_role("radio", name="guess").click()
        for label, text in (("Guesses run from", "1900"), ("Guesses run to", "2000")):
            presenter.page.get_by_label(label).fill(text)
            presenter.page.get_by_label(label).press("Enter")
            expect(presenter.page.get_by_text("Enter an end above 1900")).to_have_count(int(text == "1900"))
        expect(presenter.page.get_by_label("Guesses run from")).to_have_value("1900")
        presenter.page.get_by_role("link", name="Earth mover").click()
        guest.page.wait_for_timeout(2500)  # one poll, for the new range
        guest.click_button("Bell")
        send_drawing(guest, "Before")
        presenter.page.wait_for_function("sessionStorage['otviz-slots']?.includes('room-backup')")
        presenter.page.get_by_role("link", name="Room").click()
        expect(locate_gallery_names(presenter)).to_have_text(["Before"])
        presenter.click_button("Share")
        expect(presenter.page.get_by_label("Link", exact=True)).to_have_value(f"{address}/room?v=1")

    with open_room("two"):
        expect(guest.page.get_by_text("Join the room")).to_be_visible()
        # The page then polls while its segmented control still has the value "shape".
        presenter.page.add_init_script(DELAY_MESSAGES_SCRIPT)
        presenter.page.goto(f"{address}/presenter/two")
        click_control(presenter, "Bring back 1")
        expect(locate_gallery_names(presenter)).to_have_text(["Drawing 1"])
        expect(presenter.page.get_by_label("Guesses run to")).to_have_value("2000")
        guest.page.goto(address + get_join_path(presenter))
        guest.click_button("Block")
        send_drawing(guest, "After")
        expect(locate_gallery_names(presenter)).to_have_text(["After"])
