import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import otviz
from otviz.render.palette import SCHEMES

BACKGROUND = list(SCHEMES["light"]["background"])


def save_disc(path, x, color="black"):
    image = Image.new("RGB", (128, 128), "white")
    ImageDraw.Draw(image).circle((x, 64), 12, fill=color)
    image.save(path)
    return path


def upload_pair(app, source, target):
    for label, path in (("Source", source), ("Target", target)):
        with app.expect_new_result():
            app.upload_file(label, path)


def test_geodesic_translates_disc_and_mixture_fades_it(open_app, tmp_path):
    app = open_app()
    upload_pair(app, save_disc(tmp_path / "a.png", 24), save_disc(tmp_path / "b.png", 104))
    assert app.get_distance() == pytest.approx(80)
    app.wait_for_motion()
    app.set_time(0.5)
    assert app.get_pixel_color(app.get_panel(0), 0.5, 0.5) != BACKGROUND
    assert app.get_pixel_color(app.get_panel(0), 24 / 128, 0.5) == BACKGROUND
    assert app.get_pixel_color(app.get_panel(1), 0.5, 0.5) == BACKGROUND
    assert app.get_pixel_color(app.get_panel(1), 24 / 128, 0.5) != BACKGROUND


def test_uploaded_images_give_library_distance(open_app, tmp_path):
    rng = np.random.default_rng(0)
    paths = [tmp_path / "wide.png", tmp_path / "small.png"]
    for path, shape in zip(paths, [(150, 300), (50, 40)], strict=True):
        ramp = np.linspace(0.1, 1, shape[1]) * rng.uniform(20_000, 60_000, shape)
        Image.fromarray(ramp.astype(np.uint16)).save(path)
    app = open_app()
    upload_pair(app, *paths)
    expected = otviz.transport(*otviz.fit([otviz.read(path, size=128) for path in paths])).distance
    assert app.get_distance() == pytest.approx(expected, rel=1e-5)


def test_concurrent_uploads_are_both_applied(open_app, tmp_path):
    app = open_app()
    app.wait_for_exact_result()
    app.upload_file("Source", save_disc(tmp_path / "a.png", 30))
    app.upload_file("Target", save_disc(tmp_path / "b.png", 90))
    expect(app.page.locator(".otviz-readout.exact output")).to_have_text("60")


def test_geodesic_interpolates_color(open_app, tmp_path):
    app = open_app()
    upload_pair(app, save_disc(tmp_path / "a.png", 24, "red"), save_disc(tmp_path / "b.png", 104, "blue"))
    expect(app.page.get_by_text("What is transported is darkness")).to_be_visible()
    for t, x, color in [(0, 24, (255, 0, 0)), (0.5, 64, (128, 0, 128)), (1, 104, (0, 0, 255))]:
        app.set_time(t)
        assert app.get_pixel_color(app.get_panel(), x / 128, 0.5) == pytest.approx(color, abs=25)


def test_undo_restores_result_before_stroke(open_app):
    app = open_app()
    initial_distance = app.get_distance()
    with app.expect_new_result():
        app.draw_stroke("Source", (0.1, 0.1), (0.1, 0.9))
    assert app.get_distance() != initial_distance
    app.wait_for_motion()
    with app.expect_new_result():
        app.click_button("Undo", app.get_editor("Source"))
    assert app.get_distance() == initial_distance
    app.wait_until(
        lambda: app.get_pixel_color(app.get_editor("Source").locator("canvas"), 0.1, 0.5) == BACKGROUND
    )


def test_rapid_strokes_are_all_applied(open_app):
    app = open_app()
    app.wait_for_exact_result()
    x_positions = [0.1, 0.3, 0.5, 0.7, 0.9]
    for x in x_positions:
        app.draw_stroke("Source", (x, 0.93), (x, 0.95))
    app.click_button("Swap")
    target = app.get_editor("Target").locator("canvas")
    app.wait_until(lambda: all(app.get_pixel_color(target, x, 0.94) != BACKGROUND for x in x_positions))


def test_cleared_editors_show_hint_and_accept_dots(open_app):
    app = open_app()
    app.wait_for_exact_result()
    for label in ("Source", "Target"):
        app.click_button("Clear", app.get_editor(label))
        expect(app.get_editor(label).get_by_text("Draw here")).to_be_visible()
    expect(app.page.get_by_text("Both sides need some mass")).to_be_visible()
    app.draw_stroke("Source", (0.25, 0.5))
    app.draw_stroke("Target", (0.75, 0.5))
    assert app.get_distance() == pytest.approx(64, abs=1)


def test_eraser_and_text_tools_edit_grid(open_app):
    app = open_app()
    source = app.get_editor("Source")
    with app.expect_new_result():
        app.click_button("Eraser", source)
        app.draw_stroke("Source", (0.5, 0.4), (0.75, 0.4))
    assert app.get_pixel_color(source.locator("canvas"), 0.62, 0.4) == BACKGROUND
    for label in ("Source", "Target"):
        with app.expect_new_result():
            app.click_button("Type text", app.get_editor(label))
            app.page.keyboard.insert_text("Ω")
    assert app.get_distance() == 0


def test_invalid_upload_shows_error_and_keeps_input(open_app, tmp_path):
    app = open_app()
    with app.expect_new_result():
        app.draw_stroke("Source", (0.1, 0.1), (0.3, 0.3))
    edited_distance = app.get_distance()
    truncated_path = tmp_path / "**<i>broken.png"
    truncated_path.write_bytes(save_disc(tmp_path / "whole.png", 30).read_bytes()[:60])
    app.upload_file("Source", truncated_path)
    expect(app.page.get_by_role("alert")).to_contain_text(truncated_path.name)
    assert app.get_distance() == edited_distance


def test_view_and_region_changes_reuse_animation(open_app):
    app = open_app()
    app.wait_for_exact_result()
    animation_id = app.player.get_attribute("data-clip")
    app.set_time(0.5)
    data_urls = set()
    for view in ("Particles", "Arrows", "Density"):
        app.click_button(view)
        data_urls.add(app.get_data_url(app.get_panel()))
    assert len(data_urls) == 3
    app.drag_mouse(app.get_panel(), (0.46, 0.19), (0.62, 0.19))
    expect(app.player.get_by_role("status")).to_contain_text("% of the mass")
    app.wait_for_motion()
    assert app.player.get_attribute("data-clip") == animation_id


def test_large_problem_shows_preview_and_bound_and_can_be_replaced(open_app):
    app = open_app()
    for label, preset in (("Source", "Sunset"), ("Target", "Planet")):
        with app.expect_new_result():
            app.click_button(preset, app.get_editor(label))
    initial_distance = app.get_distance()
    app.page.get_by_role("radio", name="512").click()
    expect(app.page.locator(".player[data-clip*=preview]")).to_be_visible()
    expect(app.page.locator(".otviz-readout")).to_contain_text("lower bound")
    app.page.get_by_role("radio", name="128").click()
    assert app.get_distance() == initial_distance
