"""The editors send no edit for an unchanged input, and an edit changes only what it covers."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.stats import wasserstein_distance

PHONE_CONTEXT = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
COUNT_EDITS_SCRIPT = """() => {
    window.editCount = 0;
    const editIds = new Set(); // An event is repeated until it is acknowledged.
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        const text = new TextDecoder().decode(message);
        for (const [, id] of text.matchAll(/"id":"([a-z0-9]+)","drawing"/g)) editIds.add(id);
        window.editCount = editIds.size;
        return send.call(this, message);
    };
}"""


def upload_files(app, *paths):
    for label, path in zip(("Source", "Target"), paths, strict=False):
        with app.expect_new_result():
            app.upload_file(label, path)


def save_table(path, header, rows):
    np.savetxt(path, rows, "%.10g", ",", header=header, comments="")
    return path


def save_square(path, left):
    pixels = np.zeros((40, 60), np.uint8)
    pixels[10:20, left : left + 10] = 255
    Image.fromarray(pixels).save(path)
    return path


def download_plan(app):
    app.page.get_by_role("button", name="Download").click()
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Plan CSV").click()
    return np.genfromtxt(download.value.path(), delimiter=",", names=True)


def test_line_editor_keeps_untouched_samples_exact(open_app, tmp_path):
    random = np.random.default_rng(0)
    source = np.concatenate([random.uniform(0, 300, 80), random.uniform(700, 1000, 60)]).round(2)
    target = random.normal(1500, 200, 90).round(2)
    app = open_app("/1d?v=1&p=1")
    upload_files(
        app, save_table(tmp_path / "a.csv", "mass", source), save_table(tmp_path / "b.csv", "mass", target)
    )
    app.page.evaluate(COUNT_EDITS_SCRIPT)
    for tool in ("Sketch a curve", "Drag bars", "Sketch a curve"):
        app.click_button(tool, app.get_editor("Source"))
        app.draw_stroke("Source", (0.45, 0.9), (0.55, 0.9))
    assert app.get_distance() == pytest.approx(wasserstein_distance(source, target), rel=1e-5)
    with app.expect_new_result():
        app.draw_stroke("Source", (0.5, 0.9), (1, 0.9))
    assert app.get_distance() == pytest.approx(wasserstein_distance(source[:80], target), rel=1e-5)
    assert app.page.evaluate("editCount") == 1
    expect(app.get_editor("Source")).to_contain_text("a.csv, edited")
    plan = download_plan(app)
    for side, samples in (("source", source), ("target", target)):  # Row 1 is the header.
        assert np.array_equal(samples[plan[f"{side}_row"].astype(int) - 2], plan[f"{side}_x"])


def test_cloud_editor_shows_weights_and_keeps_row_numbers(open_app, tmp_path):
    app = open_app("/points")
    towns = save_table(tmp_path / "towns.csv", "x,y,weight", [[0, 0, 1600], [10, 10, 400], [5, 5, 500]])
    upload_files(app, towns, save_table(tmp_path / "depots.csv", "x,y", [[0, 0], [0, 10], [10, 0]]))
    source = app.get_editor("Source")
    canvas, margin = source.locator("canvas"), 0.08 / 1.16
    areas = canvas.evaluate("""canvas => [0, 2].map((third) => {
        const side = Math.floor(canvas.width / 3);
        const { data } = canvas.getContext("2d").getImageData(third * side, (2 - third) * side, side, side);
        const isBlue = (index) => data[index + 3] > 110 && data[index + 2] - data[index] > 60;
        return data.filter((_, index) => index % 4 === 0 && isBlue(index)).length;
    })""")
    assert areas[0] / areas[1] == pytest.approx(4, rel=0.2)
    app.page.mouse.move(*app.compute_viewport_points(canvas, [(margin, 1 - margin)])[0])
    expect(source.get_by_role("status")).to_have_text("Weight 1,600 (64%) Row 2 at 0; 0")
    canvas.press("ArrowUp")
    expect(source.get_by_role("status")).to_contain_text("Row 2")

    app.page.evaluate(COUNT_EDITS_SCRIPT)
    app.click_button("Eraser", source)
    app.draw_stroke("Source", (0.2, 0.2))
    with app.expect_new_result():
        app.draw_stroke("Source", (1 - margin, margin))
    assert app.page.evaluate("editCount") == 1
    expect(source).to_contain_text("towns.csv, edited")
    plan = download_plan(app)
    assert set(zip(plan["source_row"], plan["source_x"], strict=True)) == {(2, 0), (4, 5)}
    assert set(zip(plan["target_row"], plan["target_y"], strict=True)) == {(2, 0), (3, 10), (4, 0)}


def test_image_strokes_keep_pixel_grid_and_follow_crop(open_app, tmp_path):
    app = open_app()
    upload_files(app, save_square(tmp_path / "a.png", 10), save_square(tmp_path / "b.png", 40))
    source = app.get_editor("Source")
    canvas = source.locator("canvas")
    background = app.get_pixel_color(canvas, 0.5, 0.05)
    app.page.evaluate(COUNT_EDITS_SCRIPT)
    app.click_button("Eraser", source)
    app.draw_stroke("Source", (0.5, 0.05), (0.7, 0.5))
    assert app.get_distance() == 30
    with app.expect_new_result():
        app.draw_stroke("Source", (10 / 60, 0.2), (10 / 60, 0.6))
    assert app.page.evaluate("editCount") == 1
    assert 28 < app.get_distance() < 29.5

    app.click_button("Move and zoom", source)
    with app.expect_new_result():
        source.get_by_role("slider", name="Zoom").fill("0.06")
    with app.expect_new_result():
        app.draw_stroke("Source", (0.8, 0.5), (0.2, 0.5))
    app.click_button("Brush", source)
    # 7 of 60 columns are cut off, so column 11 of the file is at 4.5 / 53 and column 15 at 8.5 / 53.
    app.wait_until(lambda: app.get_pixel_color(canvas, 4.5 / 53, 0.4) == background)
    assert app.get_pixel_color(canvas, 8.5 / 53, 0.4) != background
    assert app.get_pixel_color(canvas, 4.5 / 53, 0.4) == background


@pytest.mark.parametrize("path", ["/", "/1d", "/points"])
def test_touch_scrolls_over_editor_until_activated(open_app, path):
    app = open_app(path, **PHONE_CONTEXT)
    initial_distance = app.get_distance()
    source, main = app.get_editor("Source"), app.page.get_by_test_id("stMain")
    canvas = source.locator("canvas")
    vertical_swipe = [(0.8, y) for y in (0.8, 0.7, 0.55, 0.4, 0.3)]
    app.page.evaluate(COUNT_EDITS_SCRIPT)

    canvas.scroll_into_view_if_needed()
    scroll_top = main.evaluate("main => main.scrollTop")
    app.drag_touch(canvas, *vertical_swipe)
    app.wait_until(lambda: main.evaluate("main => main.scrollTop") > scroll_top)
    canvas.tap()
    expect(source.get_by_role("button", name="Done")).to_be_visible()
    assert app.get_distance() == initial_distance
    with app.expect_new_result():
        app.drag_touch(canvas, *vertical_swipe)
    assert app.page.evaluate("editCount") == 1

    source.get_by_role("button", name="Done").tap()
    expect(source.get_by_text("Tap to draw")).to_be_visible()
    with app.expect_new_result():
        app.drag_touch(canvas, (0.1, 0.3), (0.2, 0.3), (0.3, 0.3), (0.3, 0.6))
    assert app.page.evaluate("editCount") == 2
