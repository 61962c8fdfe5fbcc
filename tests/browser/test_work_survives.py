"""Persistence of drawings, uploads and decks across talks, reloads, restarts and second tabs."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene, deck_bytes, read_deck

from .actions import (
    EXAMPLE_DECK,
    REDUCED_MOTION,
    SMALL_GRID_PATH,
    download_file,
    draw_and_autosave,
    get_scene_titles,
    open_deck,
    open_second_tab,
    reload_into_new_session,
    wait_for_distance,
    wait_until_stored,
)

# While `window.isDroppingRequests` is set, nothing that the page sends reaches the server.
DROP_REQUESTS = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) { window.isDroppingRequests || send.call(this, data); };
"""
RECORD_CONNECTIONS = """
    const transaction = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...args) {
        window.database = this;
        return transaction.apply(this, args);
    };
"""


parametrize_reload = pytest.mark.parametrize(
    "reload", [lambda app: app.page.reload(), reload_into_new_session]
)


def encode_noise(size):
    file = io.BytesIO()
    pixels = np.random.default_rng(0).integers(0, 256, (size, size, 3), np.uint8)
    Image.fromarray(pixels).save(file, "BMP")
    return file.getvalue()


@parametrize_reload
def test_talk_edits_are_stored_separately_from_work(open_app, reload):
    app = open_app(SMALL_GRID_PATH, **REDUCED_MOTION)
    work_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck((EXAMPLE_DECK.scenes[0], Scene("images", {"size": 64}, "Again")))))
    app.wait_until(lambda: len(get_scene_titles(app)) == 2)
    app.click_button("Present")
    expect(app.page).to_have_url(re.compile("scene=1"))
    scene_distance = draw_and_autosave(app, (0.9, 0.1), (0.9, 0.9))
    app.page.keyboard.press("PageDown")
    expect(app.page).to_have_url(re.compile("scene=2"))
    expect(app.get_editor("Source").get_by_role("button", name="Undo")).to_be_disabled()
    reload(app)
    expect(app.page.get_by_role("heading", name="Again")).to_be_visible()
    app.page.keyboard.press("PageUp")
    wait_for_distance(app, scene_distance)
    app.page.keyboard.press("Escape")
    wait_for_distance(app, work_distance)
    app.page.get_by_role("link", name="1D").click()
    expect(app.page).to_have_url(re.compile("1d.*v=1"))
    reload(app)
    app.page.get_by_role("link", name="Images").click()
    expect(app.page).to_have_url(re.compile("size=64"))
    wait_for_distance(app, work_distance)


@parametrize_reload
def test_undelivered_stroke_is_replayed_after_reload(open_app, reload):
    app = open_app(SMALL_GRID_PATH, **REDUCED_MOTION)
    expected = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    with app.expect_new_result():
        app.click_button("Undo", app.get_editor("Source"))
    wait_until_stored(app)
    app.page.evaluate(f"() => {{ {DROP_REQUESTS}; window.isDroppingRequests = true; }}")
    app.draw_stroke("Source", (0.1, 0.1), (0.2, 0.9))
    expect(app.page.get_by_text("exact", exact=True)).to_be_hidden()
    reload(app)
    wait_for_distance(app, expected)
    expect(app.page.get_by_text("exact", exact=True)).to_be_visible()


def test_dropped_event_is_retried_and_applied_once(open_app):
    app = open_app(SMALL_GRID_PATH, **REDUCED_MOTION)
    first_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    draw_and_autosave(app, (0.9, 0.1), (0.9, 0.9))
    app.page.evaluate(f"() => {{ {DROP_REQUESTS}; window.isDroppingRequests = true; }}")
    app.click_button("Undo", app.get_editor("Source"))
    app.page.wait_for_timeout(200)
    app.page.evaluate("window.isDroppingRequests = false")
    wait_until_stored(app)
    assert app.get_distance() == first_distance


def test_storage_reconnects_and_bookmark_opens_earlier_drawing(open_app, server_url):
    app = open_app(SMALL_GRID_PATH, **REDUCED_MOTION)
    app.page.evaluate(f"() => {{ {RECORD_CONNECTIONS} }}")
    first_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    bookmark = app.page.url
    app.page.evaluate("database.close()")
    second_distance = draw_and_autosave(app, (0.9, 0.1), (0.9, 0.9))
    tab = open_second_tab(app, bookmark)
    assert tab.get_distance() == first_distance
    expect(tab.page.get_by_text("another browser")).to_be_hidden()
    tab.page.goto("about:blank")
    wait_for_distance(open_second_tab(app, server_url), second_distance)


def test_upload_above_message_limit_persists_across_reload(open_app, tmp_path):
    (path := tmp_path / "noise.bmp").write_bytes(encode_noise(4600))  # 61 MB
    app = open_app(SMALL_GRID_PATH, **REDUCED_MOTION)
    with app.expect_new_result():
        app.upload_file("Source", path)
    uploaded_distance = app.get_distance()
    app.click_button("Deck")
    app.click_button("Add this view")
    app.wait_until(lambda: len(get_scene_titles(app)) == 1)
    wait_until_stored(app)
    reload_into_new_session(app)
    app.wait_until(lambda: len(get_scene_titles(app)) == 1)
    assert app.get_distance() == uploaded_distance


def test_deck_is_recoverable_after_present_and_new(open_app):
    app = open_app("/1d", **REDUCED_MOTION)
    app.click_button("Deck")
    title = app.page.get_by_label("Deck title")
    title.fill("My lecture")
    app.click_button("Present")
    expect(app.page).to_have_url(re.compile("scene=1"))
    reload_into_new_session(app)
    expect(app.page.locator(".otviz-scene")).to_be_visible()
    app.page.keyboard.press("Escape")
    app.click_button("Deck")
    expect(title).to_have_value("My lecture")
    assert get_scene_titles(app) == []
    app.click_button("Add this view")
    app.wait_until(lambda: len(get_scene_titles(app)) == 1)
    app.click_button("New")
    expect(title).to_have_value("")
    app.click_button("Undo", app.page.get_by_role("region", name="Deck"))
    expect(title).to_have_value("My lecture")
    assert len(get_scene_titles(app)) == 1


def test_launched_deck_syncs_tabs_and_save_waits_for_server(open_app, start_server, tmp_path):
    (path := tmp_path / "talk.otviz").write_bytes(deck_bytes(EXAMPLE_DECK))
    environment = {"OTVIZ_DECK": str(path), "OTVIZ_PRESENTER_KEY": "key"}
    with start_server(**environment) as base_url:
        app = open_app("/presenter/key", base_url=base_url, **REDUCED_MOTION)
        app.wait_until(lambda: len(get_scene_titles(app)) == 3)
        app.click_button("Add this view")
        app.wait_until(lambda: len(get_scene_titles(app)) == 4)
        wait_until_stored(app)
        tab = open_second_tab(app, base_url + "/1d")
        tab.wait_until(lambda: len(get_scene_titles(tab)) == 4)
        tab.click_button("Add this view")
        tab.wait_until(lambda: len(get_scene_titles(tab)) == 5)
        wait_until_stored(tab)
        tab.page.close()
        app.page.reload()
        app.wait_until(lambda: len(get_scene_titles(app)) == 5)
        app.click_button("Deck")
    expect(app.page.locator("html")).to_have_attribute("data-server", "away")
    with app.page.expect_download():
        app.click_button("Save")
        expect(app.page.get_by_text("The server is not answering")).to_be_visible()
        with start_server(port=int(base_url.rpartition(":")[2]), **environment):
            expect(app.page.locator("html")).to_have_attribute("data-server", "ready")
            wait_until_stored(app)
    assert len(get_scene_titles(app)) == 5


def test_deck_controls_respond_to_first_click(open_app, tmp_path):
    scenes = (
        Scene("barycenter", {"example": "Many shapes", "count": 2}, "Shapes", notes="Private remark"),
        Scene("1d", {}, "Line"),
        Scene("divergences", {}, "Race", section=4),
    )
    app = open_app("/1d", **REDUCED_MOTION)
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck(scenes)))
    panel = app.page.get_by_role("region", name="Deck")
    panel.get_by_role("button", name="Divergences").click(delay=100)
    expect(app.page).to_have_url(re.compile("divergences.*v=1"))
    app.click_button("Use current view")
    expect(panel.get_by_role("button", name="Undo")).to_be_visible()
    expect(app.page.get_by_role("heading", name="A learner needs a slope")).to_be_in_viewport()
    assert read_deck(download_file(app, "Save", tmp_path / "deck.otviz")).scenes[2].section == 4

    app.click_button("Present")
    app.page.get_by_role("combobox", name="Shape").click()
    app.page.get_by_role("option", name="Star").click()
    app.page.keyboard.press("ArrowRight")
    expect(app.page.get_by_role("heading", name="Line", exact=True)).to_be_visible()
