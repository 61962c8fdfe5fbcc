import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import otviz
from otviz.presets.photographs import create_photograph
from tests.browser.test_every_page import PHONE


def test_photographs_are_framed_by_hand_and_saved_as_shown(open_app, tmp_path):
    images = {"Source": create_photograph("Sunflower"), "Target": create_photograph("Balloons")}
    app = open_app("/?v=1&size=64", reduced_motion="reduce")
    for label, image in images.items():
        Image.fromarray(image).save(tmp_path / f"{label}.png")
        with app.expect_new_result():
            app.upload_file(label, tmp_path / f"{label}.png")
    expect(app.page.locator(".otviz-readout")).to_contain_text("in position and color")

    with app.expect_new_result():
        app.get_editor("Source").get_by_role("slider", name="Zoom").fill("0.5")
    with app.expect_new_result():
        app.draw_stroke("Source", (0.02, 0.02), (0.98, 0.98))  # As far as the top left corner.
    side = round(640 / 8**0.5)
    morph = otviz.match_pixels(images["Source"][:side, :side], images["Target"], 64)
    assert app.get_distance() == pytest.approx(morph.transport.distance, rel=1e-5)
    app.page.reload()
    assert app.get_distance() == pytest.approx(morph.transport.distance, rel=1e-5)

    with app.expect_new_result():
        app.page.get_by_text("Keep colors").click()
    app.set_time(0.9)
    app.page.get_by_role("button", name="Download").click()
    with app.page.expect_download() as download:
        app.click_button("Frame at t = 0.90")
    panel = Image.open(io.BytesIO(download.value.path().read_bytes())).crop((40, 68, 624, 652))
    expected = morph.render_frames([0.9], keep_colors=True, size=584)[0]
    assert np.abs(np.asarray(panel) / 255 - expected).mean() < 0.01


def upload_photographs(app, directory, width, height):
    for label, name in (("Source", "Sunflower"), ("Target", "Balloons")):
        Image.fromarray(create_photograph(name)[:height, :width]).save(directory / f"{label}.png")
        app.get_editor(label).scroll_into_view_if_needed()
        with app.expect_new_result():
            app.upload_file(label, directory / f"{label}.png")
    expect(app.page.locator(".otviz-readout")).to_contain_text("in position and color")


@pytest.mark.parametrize(("width", "height"), [(480, 640), (640, 480)])
def test_photograph_morph_spans_phone_screen(open_app, tmp_path, width, height):
    app = open_app("/?v=1&size=64", reduced_motion="reduce", **PHONE)
    upload_photographs(app, tmp_path, width, height)
    figure = app.player.locator("figure").first
    expect(figure).to_be_in_viewport(ratio=0.99)
    box, caption_box = figure.bounding_box(), figure.locator("figcaption").bounding_box()
    assert (box["x"], box["width"]) == pytest.approx((0, 390), abs=0.5)
    assert box["height"] - caption_box["height"] == pytest.approx(390 * height / width, abs=1)
    # No ancestor clips the picture, and it has no empty bands.
    screen = np.asarray(Image.open(io.BytesIO(app.page.screenshot())).convert("RGB"))
    top = round(box["y"] + caption_box["height"]) + 2
    assert (screen[top, [1, 388]].min(axis=1) < 230).all()
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390


def test_pinch_zooms_about_its_center_and_survives_reload(open_app, tmp_path):
    app = open_app("/?v=1&size=64", reduced_motion="reduce", **PHONE)
    upload_photographs(app, tmp_path, 640, 640)
    canvas = app.get_editor("Source").locator("canvas")
    canvas.scroll_into_view_if_needed()
    session = app.page.context.new_cdp_session(app.page)
    for index, offset in enumerate((0.1, 0.15, 0.2)):
        points = app.compute_viewport_points(canvas, [(0.25 - offset, 0.5), (0.25 + offset, 0.5)])
        touches = [{"x": x, "y": y} for x, y in points]
        event_type = "touchMove" if index else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touches})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    # A zoom of 2 that keeps (160, 320) at a quarter of the width and half of the height.
    crop = create_photograph("Sunflower")[160:480, 80:400]
    expected = otviz.match_pixels(crop, create_photograph("Balloons"), 64).transport.distance
    app.wait_until(lambda: app.get_distance() == pytest.approx(expected, rel=1e-4))
    app.page.reload()
    assert app.get_distance() == pytest.approx(expected, rel=1e-4)
