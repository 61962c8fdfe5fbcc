"""End-to-end tests of links, autosave, decks and presenting."""

import random
import re

import pytest
from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene, deck_bytes, read_deck

from .actions import (
    EXAMPLE_DECK,
    SMALL_GRID_PATH,
    download_file,
    draw_and_autosave,
    get_scene_titles,
    open_deck,
    open_second_tab,
    wait_for_distance,
)


def test_share_link_contains_drawing_and_page_url_does_not(open_app, server_url):
    app = open_app("/?target.preset=Ring&size=64&v=1")
    edited_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    app.click_button("Share")
    field = app.page.get_by_label("Link", exact=True)
    expect(field).to_be_visible()
    assert len(field.input_value()) < 3000
    link_recipient = open_app(field.input_value().removeprefix(server_url))
    assert link_recipient.get_distance() == edited_distance
    expect(link_recipient.page).to_have_url(re.compile("mine="))
    link_recipient.page.reload()
    assert link_recipient.get_distance() == edited_distance
    url_recipient = open_app(app.page.url.removeprefix(server_url))
    expect(url_recipient.page.get_by_text("kept in another browser")).to_be_visible()
    assert url_recipient.get_distance() != edited_distance


@pytest.mark.parametrize("path", ["barycenter", "earth-mover", "divergences", "crps", "sinkhorn"])
def test_unedited_page_state_fits_in_url(open_app, path):
    app = open_app(f"/{path}")
    expect(app.page).to_have_url(re.compile(r"&v=1$"))
    assert "mine=" not in app.page.url


def test_link_and_second_tab_keep_stored_work(open_app, server_url):
    app = open_app(SMALL_GRID_PATH)
    first_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    tab = open_second_tab(app, server_url + "/?source.preset=Star&size=64&v=1")
    assert tab.get_distance() != first_distance
    expect(tab.page).to_have_url(re.compile("target"))
    tab.page.goto(server_url)
    wait_for_distance(tab, first_distance)
    second_distance = draw_and_autosave(tab, (0.9, 0.1), (0.9, 0.9))
    tab.page.close()
    app.page.reload()
    assert app.get_distance() == first_distance
    app.click_button("Deck")
    app.page.get_by_text("Earlier work in this browser").click()
    app.page.get_by_role("button", name=re.compile(r"^Images.*\d")).first.click()
    wait_for_distance(app, second_distance)


def test_drawing_upload_and_deck_persist_across_server_restart(open_app, start_server, tmp_path):
    (table := tmp_path / "values.csv").write_text("x\n1\n2\n6\n")
    with start_server() as base_url:
        app = open_app("/1d", base_url=base_url)
        with app.expect_new_result():
            app.upload_file("Source", table)
        uploaded_distance = app.get_distance()
        app.click_button("Deck")
        app.click_button("Add this view")
        app.page.get_by_label("Title", exact=True).fill("Unsaved")
        app.page.get_by_role("link", name="Images").click()
        expect(app.page).to_have_url(re.compile("size=128"))
        app.page.get_by_role("radio", name="64").click()
        expect(app.page).to_have_url(re.compile("size=64"))
        edited_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
    expect(app.page.locator("html")).to_have_attribute("data-server", "away")
    app.draw_stroke("Target", (0.9, 0.9), (0.6, 0.95))
    with start_server(port=int(base_url.rpartition(":")[2])):
        app.wait_until(
            lambda: (
                app.get_distance() != edited_distance and app.page.evaluate("!sessionStorage['otviz-outbox']")
            )
        )
        with app.expect_new_result():
            app.click_button("Undo", app.get_editor("Target"))
        wait_for_distance(app, edited_distance)
        app.page.reload()
        assert app.get_distance() == edited_distance
        app.page.get_by_role("link", name="1D").click()
        wait_for_distance(app, uploaded_distance)
        app.click_button("Deck")
        (scene,) = read_deck(download_file(app, "Save", tmp_path / "deck.otviz")).scenes
        assert (scene.title, scene.values["source"]["upload"]["data"]) == ("Unsaved", table.read_bytes())


@pytest.mark.parametrize(
    ("path", "expected_message"),
    [
        ("/1d?source.drawing=5&v=1", "cannot show"),
        ("/1d?p=2&v=9", "newer otviz"),
        ("/?drawn=1&v=1#UEsD", "cut short"),
        ("/?size=99999&source=5&player.speed=x&player.region=[1]&v=1", "At 128 × 128"),
    ],
)
def test_invalid_link_shows_message(open_app, path, expected_message):
    app = open_app(path)
    expect(app.page.locator(".otviz-readout")).to_be_visible()
    expect(app.page.get_by_text(expected_message).first).to_be_attached()
    expect(app.page).to_have_url(re.compile("target"))


def test_deck_panel_reorders_deletes_and_saves_scenes(open_app, tmp_path):
    app = open_app("/1d")
    app.click_button("Deck")
    open_deck(app, deck_bytes(EXAMPLE_DECK))
    app.wait_until(lambda: get_scene_titles(app) == ["First <b>", "Second", "Third"])
    app.click_button("Move down")
    app.wait_until(lambda: get_scene_titles(app) == ["Second", "First <b>", "Third"])
    app.page.get_by_role("textbox", name="Speaker notes").fill("New notes")
    app.click_button("Delete")
    app.wait_until(lambda: get_scene_titles(app) == ["Second", "Third"])
    app.click_button("Undo", app.page.get_by_role("region", name="Deck"))
    open_deck(app, deck_bytes(EXAMPLE_DECK)[:-40])
    expect(app.page.get_by_text("This file is damaged")).to_be_visible()
    saved = read_deck(download_file(app, "Save", tmp_path / "deck.otviz"))
    assert [scene.title for scene in saved.scenes] == ["Second", "First <b>", "Third"]
    assert saved.scenes[1].notes == "New notes"


def test_deck_with_large_upload_persists_across_reload(open_app):
    upload = {"name": "noise.png", "data": random.Random(0).randbytes(30 * 2**20), "options": {}}
    app = open_app("/1d")
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck((Scene("images", {"source": {"upload": upload}}, "Large"),))))
    app.wait_until(lambda: app.page.evaluate("sessionStorage['otviz-slots']?.includes('deck')"))
    app.page.reload()
    app.wait_until(lambda: get_scene_titles(app) == ["Large"])


def test_launched_deck_is_presenter_only_and_interactive(open_app, start_server, tmp_path):
    (path := tmp_path / "talk.otviz").write_bytes(deck_bytes(EXAMPLE_DECK))
    with start_server(OTVIZ_DECK=str(path), OTVIZ_PRESENTER_KEY="key") as base_url:
        guest = open_app("/1d", base_url=base_url)
        expect(guest.page.get_by_role("button", name="Deck")).to_be_visible()
        assert get_scene_titles(guest) == []
        guest.page.goto("about:blank")

        app = open_app("/presenter/key", base_url=base_url)
        app.wait_until(lambda: len(get_scene_titles(app)) == 3)
        work_distance = draw_and_autosave(app, (0.1, 0.1), (0.2, 0.9))
        app.click_button("Present")
        expect(app.page.get_by_role("heading", name="First <b>")).to_be_visible()
        expect(app.page.get_by_role("link", name="Points")).to_be_hidden()
        assert app.page.evaluate("document.fullscreenElement !== null")
        expect(app.page.locator(".otviz-readout")).to_contain_text("64 × 64")
        scene_distance = draw_and_autosave(app, (0.9, 0.1), (0.9, 0.9))
        app.page.keyboard.press("Space")
        expect(app.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
        app.page.keyboard.press("n")
        expect(app.page.get_by_role("complementary")).to_contain_text("Say hello")
        for key, title in (("PageDown", "Second"), ("ArrowRight", "Third"), ("PageUp", "Second")):
            app.page.keyboard.press(key)
            expect(app.page.get_by_role("heading", name=title)).to_be_visible()
        app.page.keyboard.press("ArrowLeft")
        wait_for_distance(app, scene_distance)
        app.page.keyboard.press("Escape")
        wait_for_distance(app, work_distance)


def present_text_scene(open_app):
    app = open_app("/1d", reduced_motion="reduce")
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck((Scene("text", {}, "Only scene"),))))
    app.wait_until(lambda: get_scene_titles(app) == ["Only scene"])
    app.click_button("Present")
    expect(app.page).to_have_url(re.compile(r"/text\?.*scene=1"))
    return app


def test_page_heading_and_buttons_are_hidden_before_the_server_sends_a_scene_title(open_app):
    page = open_app("/1d").page
    expect(page.locator(".otviz-heading")).to_be_visible()
    assert page.get_by_role("button", name="Present", exact=True).evaluate(
        """button => {
            button.click();
            return [button, document.querySelector(".otviz-heading")].map((node) => node.checkVisibility());
        }"""
    ) == [False, False]
    expect(page).to_have_url(re.compile("scene=1"))
    page.keyboard.press("Escape")
    expect(page.locator(".otviz-heading")).to_be_visible()


def test_back_button_ends_the_talk(open_app):
    app = present_text_scene(open_app)
    app.page.go_back()
    expect(app.page.get_by_role("button", name="Present", exact=True)).to_be_visible()


def test_scene_returns_to_the_url_after_streamlit_drops_the_query(open_app):
    """A slow browser's late request for the previous page makes Streamlit push both pages again."""
    app = present_text_scene(open_app)
    assert "scene=1" in app.page.evaluate(
        "['/1d', '/text'].forEach((path) => history.pushState(null, '', path)), location.search"
    )


def test_exported_deck_plays_offline(open_app, tmp_path):
    app = open_app(SMALL_GRID_PATH)
    distance = app.get_distance()
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck((*EXAMPLE_DECK.scenes, Scene("room", {}, "Fourth")))))
    export_path = download_file(app, "Export HTML", tmp_path / "talk.html")
    app.page.get_by_label("Include speaker notes").check()
    notes_export_path = download_file(app, "Export HTML", tmp_path / "notes.html")
    app.page.goto("about:blank")
    talk = open_app(export_path.as_uri(), base_url="", offline=True)
    expect(talk.page.get_by_role("heading", name="First <b>")).to_be_visible()
    assert talk.get_distance() == distance
    talk.wait_for_motion()
    talk.page.keyboard.press("n")
    expect(talk.page.get_by_role("complementary")).to_contain_text("no notes")
    talk.page.keyboard.press("End")
    expect(talk.page.get_by_text("made-up hearts")).to_be_visible()
    expect(talk.page.get_by_text("otviz --share")).to_have_count(0)
    talk.page.keyboard.press("ArrowLeft")
    expect(talk.page.get_by_role("heading", name="Third")).to_be_visible()
    expect(talk.page.locator("canvas").first).to_be_visible()
    talk.page.goto(notes_export_path.as_uri())
    expect(talk.page.get_by_role("heading", name="First <b>")).to_be_visible()
    talk.page.keyboard.press("n")
    expect(talk.page.get_by_role("complementary")).to_contain_text("Say hello")
