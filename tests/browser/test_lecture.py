"""Markdown, text scenes, the keyboard and the printed hand-out, from the panel to the PDF."""

import re

from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene, deck_bytes
from otviz.ui.page_registry import PAGE_GROUPS

from .actions import REDUCED_MOTION, download_file, get_scene_titles, open_deck

DECK = Deck((Scene("1d", {}, "A line", notes="Say $x^2$"), Scene("sinkhorn", {"blur": 0.07}, "Scaling")))
# The hand-out's shadow root is closed to scripts.
OPEN_SHADOW_ROOTS_SCRIPT = """
    const attachShadow = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function () { return attachShadow.call(this, { mode: "open" }); };
"""
COUNT_COLORS_SCRIPT = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""
HOLD_DECODING_SCRIPT = """
    const released = new Promise((resolve) => (window.releaseDecoding = resolve));
    const { arrayBuffer } = Response.prototype;
    Response.prototype.arrayBuffer = function () { return released.then(() => arrayBuffer.call(this)); };
    window.print = () => (window.wasReadyAtPrint = "ready" in document.querySelector(".handout").dataset);
"""


def count_pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_lecture_is_written_presented_by_keyboard_and_printed(open_app, tmp_path):
    app = open_app("/1d", **REDUCED_MOTION)
    page = app.page
    app.click_button("Deck")
    open_deck(app, deck_bytes(DECK))
    app.wait_until(lambda: len(get_scene_titles(app)) == 2)
    app.click_button("Add text")
    app.wait_until(lambda: len(get_scene_titles(app)) == 3)
    page.get_by_role("textbox", name="A sentence for the audience").fill("**$5** <i> $$\\frac12$$")
    expect(page.locator(".otviz-scene mfrac")).to_be_visible()
    expect(page.locator(".otviz-scene")).to_contain_text("$5 <i>")
    page.get_by_label("Include speaker notes").check()
    export_path = download_file(app, "Export HTML", tmp_path / "talk.html")

    app.click_button("Present")
    expect(page.get_by_role("heading", name="A line", exact=True)).to_be_visible()
    app.wait_for_exact_result()
    last_chart = page.get_by_role("heading", name="The length of the path")
    expect(last_chart).to_be_attached()
    expect(last_chart).not_to_be_in_viewport()
    page.keyboard.press("Shift+ArrowDown")
    expect(last_chart).to_be_in_viewport()
    page.keyboard.press("n")
    expect(page.get_by_role("complementary").locator("msup")).to_be_visible()
    slider = page.get_by_role("slider", name="Time")
    for _ in range(4):  # past two enlarge buttons and the play button, and none of the editors' controls
        page.keyboard.press("Tab")
    expect(slider).to_be_focused()
    previous_time = float(slider.input_value())
    page.keyboard.press("ArrowRight")
    assert float(slider.input_value()) > previous_time
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="Scaling")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"/text\?.*scene=3"))
    page.reload()
    expect(page.locator(".otviz-scene mfrac")).to_be_visible()
    expect(page.get_by_text("Writing in a deck")).to_be_hidden()

    page.add_init_script(OPEN_SHADOW_ROOTS_SCRIPT)
    page.context.set_offline(True)
    page.emulate_media(color_scheme="dark", reduced_motion="no-preference")
    page.goto(export_path.as_uri())
    expect(page.locator("main .st-key-charts svg")).to_have_count(5)
    page.locator("main summary").click()
    expect(page.locator("main details math[display=block]").first).to_be_visible()
    sheets = page.locator(".handout[data-ready] section")
    expect(sheets).to_have_count(3)
    expect(sheets.first.locator("input[aria-label=Time]")).to_have_value("0.5")
    for index in (0, 1):
        assert sheets.nth(index).locator("canvas").first.evaluate(COUNT_COLORS_SCRIPT) > 10
    for paper in ("A4", "Letter"):
        assert count_pages(page.pdf(format=paper)) == 3


def test_printing_waits_for_slow_figures_and_long_captions_fit(open_app, tmp_path):
    scene = Scene("images", {"size": 64}, "A morph", "One line\nA second line\nA third line")
    app = open_app("/1d", **REDUCED_MOTION)
    page = app.page
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck((scene, scene))))
    export_path = download_file(app, "Export HTML", tmp_path / "talk.html")
    app.click_button("Present")
    expect(page.get_by_text("A third line").first).to_be_attached()
    expect(page.locator(".otviz-readout.exact")).to_contain_text("64 × 64")
    page.wait_for_function("(main => main.scrollHeight <= innerHeight)(document.querySelector('.stMain'))")

    page.add_init_script(OPEN_SHADOW_ROOTS_SCRIPT + HOLD_DECODING_SCRIPT)
    page.goto(export_path.as_uri())
    assert count_pages(page.pdf()) == 2
    expect(page.get_by_text("still being drawn")).to_be_attached()
    page.evaluate("releaseDecoding()")
    app.wait_until(lambda: page.evaluate("window.wasReadyAtPrint"))
    for sheet in page.locator(".handout section").all():
        assert sheet.locator("canvas").first.evaluate(COUNT_COLORS_SCRIPT) > 10
    expect(page.get_by_text("still being drawn")).to_have_count(0)
    app.wait_until(lambda: page.evaluate("document.documentElement.scrollHeight <= innerHeight"))


def test_guest_has_no_presenter_controls(open_app, start_server):
    with start_server(OTVIZ_PRESENTER_KEY="key", OTVIZ_ROOM="http://127.0.0.1") as url:
        presenter = open_app("/presenter/key", base_url=url)
        expect(presenter.page.get_by_role("button", name="Present", exact=True)).to_be_visible()
        guest = open_app("/join/" + presenter.page.locator(".otviz-invitation b").inner_text(), base_url=url)
        guest.page.wait_for_function("window.otvizServerState?.isResumed")
        expect(guest.page.get_by_role("button", name=re.compile("^(Share|Deck|Present)$"))).to_have_count(0)
        guest.page.get_by_role("link", name="1D").click()
        expect(guest.page.get_by_role("button", name="Share")).to_be_visible()
        expect(guest.page.get_by_role("button", name=re.compile("^(Deck|Present)$"))).to_have_count(0)


def test_every_page_is_listed_on_a_laptop_and_on_a_phone(open_app):
    titles = [page.title for group in PAGE_GROUPS.values() for page in group]
    page = open_app("/earth-mover", **REDUCED_MOTION).page
    expect(page.get_by_role("button", name="Present", exact=True)).to_be_visible()
    for title in titles:
        page.get_by_test_id("stToolbar").get_by_role("link", name=title).click(trial=True)
    page.set_viewport_size({"width": 390, "height": 664})
    page.reload()
    page.get_by_test_id("stExpandSidebarButton").click()
    for title in titles:
        expect(page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)).to_be_in_viewport()
