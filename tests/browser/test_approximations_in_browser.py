import re
import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene, deck_bytes
from tests.browser.actions import REDUCED_MOTION, download_file, open_deck

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def locate_output(app, figure_name, label):
    return app.page.locator(f".otviz.{figure_name}").get_by_role("status", name=label, exact=True)


def test_lesson_works_by_keyboard_and_follows_uploads_after_a_reload(open_app, tmp_path):
    app = open_app("/approximations", **REDUCED_MOTION)
    expect(locate_output(app, "entropic", "W₂²")).to_have_text("18.44")
    app.page.get_by_role("slider", name="Blur").first.press("Home")
    expect(locate_output(app, "entropic", "Cost")).to_have_text("18.44")
    expect(locate_output(app, "debiasing", "Blur value")).to_have_text("0.076")
    app.page.get_by_role("application", name="One direction").press("ArrowLeft")
    expect(locate_output(app, "sliced", "Direction value")).to_have_text("32°")
    app.page.get_by_role("button", name="A case that misleads").press("Enter")
    expect(locate_output(app, "gaussian", "Gaussian")).to_have_text("0")
    expect(locate_output(app, "descent", "W₂² left, Exact W₂")).to_have_text("0")
    expect(app.page.locator(".estimate:has(mark:text-is('exact')) .equation")).to_contain_text(["W₂² ="] * 4)
    expect(app.page.locator("a[href='duality#exact'] mark")).to_have_count(4)

    for label, rows in (("Source", "0,0\n1,0\n0,2"), ("Target", "3,4\n4,4\n3,6")):
        (tmp_path / f"{label}.csv").write_text(f"x,y\n{rows}\n")
        app.upload_file(label, tmp_path / f"{label}.csv")
        expect(app.get_editor(label)).to_contain_text(f"{label}.csv")
    expect(locate_output(app, "debiasing", "Debiased")).to_have_text("25")
    expect(app.page).to_have_url(re.compile("gaussian_case=misleading"))
    app.page.reload()
    expect(app.page.get_by_role("row", name="Sliced mean, doubled")).to_contain_text("25")
    expect(locate_output(app, "sliced", "Direction value")).to_have_text("32°")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Save as SVG").nth(2).press("Enter")
    document = ET.parse(download.value.path())
    assert "90°" in ["".join(text.itertext()) for text in document.iterfind(".//{*}text")]
    assert document.find(".//{*}image") is None

    app.page.get_by_role("radio", name="Drawings").click()
    expect(app.page.locator(".entropic .footnote")).to_contain_text("reduced to 200 and 200 points")
    assert app.page.get_by_label("Upload a file as the source").count() == 1


def test_exported_lesson_works_offline_by_touch(open_app, tmp_path):
    app = open_app("/approximations", **REDUCED_MOTION)
    scenes = tuple(Scene("approximations", {"angle": 0}, "Title", section=index) for index in (2, 4))
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck(scenes)))
    path = download_file(app, "Export HTML", tmp_path / "talk.html")
    app.page.goto("about:blank")

    talk = open_app(path.as_uri(), base_url="", offline=True, **PHONE)
    direction = locate_output(talk, "sliced", "Direction value")
    expect(direction).to_have_text("0°")
    talk.drag_touch(talk.page.get_by_role("application"), (0.9, 0.2), (0.7, 0.2), (0.5, 0.2))
    talk.wait_until(lambda: int(direction.inner_text()[:-1]) == pytest.approx(90, abs=2))
    talk.page.keyboard.press("ArrowRight")
    canvas = talk.page.locator(".descent canvas").first
    previous_image = talk.get_data_url(canvas)
    talk.wait_until(lambda: talk.get_data_url(canvas) != previous_image)
    talk.page.get_by_role("button", name="More blur").tap()
    expect(locate_output(talk, "descent", "Blur value")).to_have_text("1.5")
    assert talk.page.evaluate("document.documentElement.scrollWidth") <= 390
