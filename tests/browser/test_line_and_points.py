import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.stats import wasserstein_distance


def test_two_table_columns_give_scipy_distance(open_app, tmp_path):
    values = np.random.default_rng(0).normal((40, 55), (3, 6), (200, 2)).round(1)
    path = tmp_path / "birds.csv"
    path.write_text("name,beak,wing\n" + "".join(f"bird,{a},{b}\n" for a, b in values))
    app = open_app("/1d")
    for label in ("Source", "Target"):
        with app.expect_new_result():
            app.upload_file(label, path)
    app.page.get_by_role("button", name="Change").last.click()
    with app.expect_new_result():
        app.page.get_by_role("combobox", name="Column").first.click()
        app.page.get_by_role("option", name="wing").click()
    app.page.keyboard.press("Escape")
    with app.expect_new_result():
        app.page.get_by_role("radio", name="1", exact=True).click()
    assert app.get_distance() == pytest.approx(wasserstein_distance(*values.T), rel=1e-5)


def test_line_editor_draws_curve_and_drags_bar(open_app):
    app = open_app("/1d")
    app.wait_for_exact_result()
    for label in ("Source", "Target"):
        app.click_button("Clear", app.get_editor(label))
        expect(app.get_editor(label).get_by_text("Sketch here")).to_be_visible()
    app.draw_stroke("Source", (0.1, 0.3), (0.3, 0.3))
    app.draw_stroke("Target", (0.6, 0.5), (0.8, 0.5))
    assert app.get_distance() == pytest.approx(5, abs=0.06)
    app.click_button("Drag bars", app.get_editor("Target"))
    with app.expect_new_result():
        app.draw_stroke("Target", (0.97, 0.8), (0.97, 0.1))
    assert app.get_distance() > 5.5


def test_plan_tooltip_shows_transported_mass(open_app):
    app = open_app("/1d")
    heat_map = app.page.locator(".js-plotly-plot .hm image")
    expect(heat_map).to_be_visible()
    app.page.mouse.move(*app.compute_viewport_points(heat_map, [(0.25, 0.3)])[0], steps=3)
    expect(app.page.locator(".hovertext")).to_contain_text("of the mass moves")


def test_cloud_editor_adds_moves_weights_and_sprays_points(open_app):
    app = open_app("/points")
    app.wait_for_exact_result()
    for label in ("Source", "Target"):
        app.click_button("Clear", app.get_editor(label))
        expect(app.get_editor(label).get_by_text("Click here")).to_be_visible()
    app.draw_stroke("Source", (0.2, 0.2))
    app.draw_stroke("Target", (0.5, 0.6))
    assert app.get_distance() == pytest.approx(5, abs=0.1)
    with app.expect_new_result():
        app.draw_stroke("Target", (0.5, 0.6), (0.8, 0.2))
    assert app.get_distance() == pytest.approx(6, abs=0.1)
    for _ in range(2):  # The first click adds a point; the second doubles its weight.
        with app.expect_new_result():
            app.draw_stroke("Target", (0.2, 0.2))
    assert app.get_distance() == pytest.approx(np.sqrt(36 / 3), abs=0.1)
    with app.expect_new_result():
        app.click_button("Spray", app.get_editor("Source"))
        app.draw_stroke("Source", (0.5, 0.5))
    expect(app.page.get_by_text("Source points: 6.")).to_be_visible()
