import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import otviz
from otviz.presets.photographs import create_photograph

from .actions import REDUCED_MOTION, download_file, reload_into_new_session, wait_until_stored


def test_upload_is_recolored_downloaded_shared_and_exported(open_app, tmp_path):
    path = tmp_path / "flower.png"
    Image.fromarray(create_photograph("Sunflower")).resize((1500, 1000)).save(path)
    app = open_app("/colors", **REDUCED_MOTION)
    app.wait_for_exact_result()
    with app.expect_new_result():
        app.upload_file("Source", path)
    distance = app.get_distance()
    for element in (app.get_editor("Target"), app.player, app.page.locator(".otviz-readout")):
        expect(element).to_be_in_viewport(ratio=1)
    app.page.get_by_role("slider", name="Strength").fill("60")
    expect(app.page).to_have_url(re.compile(r"strength=0\.6"))
    expected = otviz.transfer_colors(path, create_photograph("Mountain lake"), 0.6)
    sky_color = app.get_pixel_color(app.get_panel(), 0.95, 0.4)
    assert sky_color == pytest.approx(expected[400, 1425].tolist(), abs=8)

    app.page.get_by_role("button", name="Download").click()
    with Image.open(download_file(app, "PNG", tmp_path / "out.png")) as image:
        assert np.array_equal(image, expected)
    assert "LUT_3D_SIZE" in download_file(app, "3D LUT (.cube)", tmp_path / "out.cube").read_text()
    app.page.keyboard.press("Escape")

    wait_until_stored(app)
    reload_into_new_session(app)
    assert app.get_distance() == distance
    expect(app.page.get_by_text("1,500 × 1,000 pixels")).to_be_visible()
    app.click_button("Deck")
    app.click_button("Add this view")
    export_path = download_file(app, "Export HTML", tmp_path / "talk.html")
    app.click_button("Share")
    field = app.page.get_by_label("Link", exact=True)
    expect(field).to_be_visible()
    link = field.input_value()
    app.page.goto("about:blank")
    for url in (link, export_path.as_uri()):
        recipient = open_app(url, base_url="", **REDUCED_MOTION)
        assert recipient.get_distance() == distance
        expect(recipient.page.get_by_role("slider", name="Strength")).to_have_value("60")
        recipient.click_button("Play")
        recipient.wait_for_motion()
        recipient.page.goto("about:blank")
