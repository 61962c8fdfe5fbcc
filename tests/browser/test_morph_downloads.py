import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect


def test_downloads_use_player_region_and_speed(open_app, tmp_path):
    app = open_app("/?v=1&size=64&source.preset=Star&target.preset=Heart")
    page = app.page
    app.wait_for_exact_result()
    app.drag_mouse(app.get_panel(), (0.5, 0.3), (0.5, 0.5))
    app.click_button("Speed 1×")
    # The URL changes once the server has the settings.
    page.wait_for_url("**speed=2*")
    region_note = app.player.locator(".note").inner_text()
    assert region_note.startswith("Following about")

    page.get_by_role("button", name="Download").click()
    for label, name in (("GIF", "morph.gif"), ("Offline player", "morph.html")):
        with page.expect_download() as download:
            app.click_button(label)
        download.value.save_as(tmp_path / name)
    with Image.open(tmp_path / "morph.gif") as animation:
        duration_ms = sum(frame.info["duration"] for frame in ImageSequence.Iterator(animation))
    assert duration_ms == pytest.approx(6500 / 2, rel=0.03)

    page.goto((tmp_path / "morph.html").as_uri())
    expect(page.locator(".note")).to_have_text(region_note)
    expect(page.get_by_role("button", name="Speed 2×")).to_be_visible()
