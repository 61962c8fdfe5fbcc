import pytest
from playwright.sync_api import expect

from otviz import from_histogram
from otviz.render.animation.line_animation import create_line_animation
from otviz.render.bundler import SHARED_WEB_DIRECTORY, bundle_script
from otviz.render.palette import PALETTE, SCHEMES
from otviz.render.payload import pack_payload

PATHS = ["/", "/1d", "/points"]
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("path", PATHS)
def test_page_autoplays_and_fits_laptop_viewport(open_app, path):
    app = open_app(path)
    assert app.get_distance() > 0
    app.wait_for_motion()
    for element in (
        app.get_editor("Source"),
        app.get_editor("Target"),
        app.player,
        app.page.locator(".otviz-readout"),
    ):
        expect(element).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("path", PATHS)
def test_editor_accepts_touch_on_phone(open_app, path):
    app = open_app(path, **PHONE)
    app.wait_for_exact_result()
    app.drag_touch(
        app.get_editor("Source").locator("canvas"), (0.5, 0.5)
    )  # The first tap activates the editor.
    with app.expect_new_result():
        app.drag_touch(app.get_editor("Source").locator("canvas"), (0.8, 0.2), (0.85, 0.4), (0.9, 0.6))
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


@pytest.mark.parametrize("path", PATHS)
def test_player_stays_above_target_editor_on_phone(open_app, path):
    app = open_app(path, **PHONE)
    app.wait_for_exact_result()
    canvas = app.get_editor("Target").locator("canvas")
    canvas.evaluate("canvas => canvas.scrollIntoView()")
    for element in (app.get_panel(0), app.get_panel(1), canvas):
        expect(element).to_be_in_viewport(ratio=1)
    player_box = app.player.bounding_box()
    assert player_box["y"] + player_box["height"] <= canvas.bounding_box()["y"]


@pytest.mark.parametrize(("index", "name"), [(0, "geodesic"), (1, "mixture")])
def test_either_panel_enlarges_alone_on_phone(open_app, index, name):
    app = open_app("/points", reduced_motion="reduce", **PHONE)
    app.wait_for_exact_result()
    app.click_button(f"Enlarge the {name}")
    expect(app.get_panel(1 - index)).to_be_hidden()
    assert app.get_panel(index).bounding_box()["width"] > 360
    app.click_button(f"Enlarge the {name}")
    expect(app.get_panel(1 - index)).to_be_visible()


def test_editor_and_time_slider_accept_keyboard(open_app):
    app = open_app()
    with app.expect_new_result():
        app.get_editor("Source").locator("canvas").focus()
        for key in ["Enter", *["ArrowLeft"] * 8, "Enter"]:
            app.page.keyboard.press(key)
    app.set_time(0.5)
    app.page.keyboard.press("ArrowRight")
    expect(app.player).to_contain_text("t = 0.51")


def test_deep_link_opens_as_first_request(open_app, fresh_server_url):
    app = open_app("/1d", base_url=fresh_server_url)
    expect(app.page.get_by_role("heading", name="On a line")).to_be_visible()
    expect(app.page.get_by_role("link", name="Points")).to_be_visible()


def test_inputs_and_settings_persist_across_navigation(open_app):
    app = open_app()
    app.wait_for_exact_result()
    app.click_button("Arrows")
    with app.expect_new_result():
        app.page.get_by_role("radio", name="64").click()
    with app.expect_new_result():
        app.draw_stroke("Source", (0.1, 0.1), (0.1, 0.9))
    edited_distance = app.get_distance()
    for link_name, title in (("Points", "Every point"), ("Images", "How one picture")):
        app.page.get_by_role("link", name=link_name).click()
        expect(app.page.get_by_role("heading", name=title)).to_be_visible()
    expect(app.page.get_by_role("button", name="Arrows")).to_have_attribute("aria-pressed", "true")
    app.wait_until(lambda: app.get_distance() == edited_distance)
    background = list(SCHEMES["light"]["background"])
    app.wait_until(
        lambda: app.get_pixel_color(app.get_editor("Source").locator("canvas"), 0.1, 0.5) != background
    )


def test_player_respects_reduced_motion_and_dark_scheme(open_app):
    app = open_app(reduced_motion="reduce", color_scheme="dark")
    app.wait_for_exact_result()
    expect(app.player).to_contain_text("t = 0.50")
    assert app.get_pixel_color(app.get_panel(), 0.02, 0.5) == list(SCHEMES["dark"]["background"])
    app.click_button("Play")
    app.wait_for_motion()


def test_player_runs_without_server(browser):
    clip = create_line_animation(from_histogram([1, 2, 0, 0]), from_histogram([0, 0, 2, 1]))
    page = browser.new_page()
    page.evaluate(
        f"""async (bytes) => {{
            const {{ clip, palette }} =
                {bundle_script(SHARED_WEB_DIRECTORY / "payload.js")}
                .unpackPayload(Uint8Array.from(bytes));
            await {bundle_script(SHARED_WEB_DIRECTORY / "player" / "player.js")}
                .createPlayer(document.body, palette).showAnimation(clip);
        }}""",
        list(pack_payload({"clip": clip, "palette": PALETTE})),
    )
    expect(page.locator(".time")).not_to_have_text("t = 0.00")
    page.close()
