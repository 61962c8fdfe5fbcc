"""The barycenter page: previews, autoplay, uploads and downloads."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import otviz

READ_PIXELS_SCRIPT = """canvas => {
    const small = new OffscreenCanvas(64, 64).getContext("2d");
    small.drawImage(canvas, 0, 0, 64, 64);
    return [...small.getImageData(0, 0, 64, 64).data];
}"""
TYPED_PERCENTAGES = ["60%", "30%", "10%"]


def download_file(app, label):
    with app.page.expect_download() as download:
        app.click_button(label)
    return Path(download.value.path())


def download_weights(app):
    """Return the weights in the JSON download, after checking them against the screen."""
    app.page.get_by_role("button", name="Download").click()
    weights = [entry["weight"] for entry in json.loads(download_file(app, "JSON").read_text())["inputs"]]
    shown = [int(text[:-1]) for text in app.page.locator(".barycenter .percentage").all_inner_texts()]
    assert shown == pytest.approx(100 * np.array(weights), abs=0.51)
    close_popover(app)
    return weights


def close_popover(app):
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_test_id("stPopoverBody")).to_have_count(0)


def type_weights(app, text):
    app.page.get_by_role("button", name="More").click()
    app.page.get_by_role("textbox", name="Weights").fill(text)
    app.page.keyboard.press("Enter")
    close_popover(app)


def expect_typed_weights(app, text):
    app.page.get_by_role("button", name="More").click()
    expect(app.page.get_by_role("textbox", name="Weights")).to_have_value(text)
    close_popover(app)


def test_autoplay_pause_and_lattice_keep_the_weights_and_downloads_match_the_screen(open_app):
    app = open_app("/barycenter?v=1&example=1D&tour=false")
    page, percentages = app.page, app.page.locator(".barycenter .percentage")
    type_weights(app, "6, 3, 1")
    expect(percentages).to_have_text(TYPED_PERCENTAGES)

    app.click_button("Tour the weights")
    expect(percentages).not_to_have_text(TYPED_PERCENTAGES)
    assert download_weights(app) == pytest.approx([0.6, 0.3, 0.1])

    app.click_button("Stop here")
    app.click_button("Tour the weights")
    # The autoplay passes the user's weights only once a cycle, so pause on the first frame that differs.
    percentages.first.evaluate("""label => new Promise(resolve => (function poll() {
        if (label.textContent === "60%") return requestAnimationFrame(poll);
        resolve(label.getRootNode().querySelector("[aria-label='Stop here']").click());
    })())""")
    expect(page.locator(".barycenter:not(.stale)")).to_be_visible()
    assert download_weights(app) != pytest.approx([0.6, 0.3, 0.1], abs=0.002)
    expect_typed_weights(app, "6, 3, 1")

    app.click_button("Sheet")
    app.drag_mouse(page.locator(".canvas-frame canvas").first, (0.1, 0.9))
    expect(page.locator(".detail")).to_contain_text("0%, 100%, 0%")
    assert download_weights(app) == [0, 1, 0]
    app.click_button("Back to your weights")
    expect(percentages).to_have_text(TYPED_PERCENTAGES)


def test_groups_have_named_sliders_no_undo_history_and_a_usable_change_panel(open_app, tmp_path):
    kinds = ["ash", "beech", "cedar", "elm", "fir"]
    rows = [f"{kind},{10 * index + offset}" for index, kind in enumerate(kinds) for offset in (1, 2, 4)]
    (tmp_path / "trees.csv").write_text("\n".join(["kind,height", *rows]))
    app = open_app("/barycenter?v=1&example=1D&tour=false", viewport={"width": 1280, "height": 800})
    page = app.page
    app.upload_file("Input 1", tmp_path / "trees.csv")
    page.get_by_role("combobox", name="Make an input of each group").click()
    page.get_by_role("option", name="kind").click()
    expect(page.locator(".sliders small")).to_have_text(kinds)
    expect(app.get_editor("Input 1").get_by_role("button", name="Undo")).to_be_disabled()

    type_weights(app, "30, 20, 10, 0.0001, 40")
    expect(page.locator(".barycenter .percentage").first).to_have_text("30%")
    page.get_by_role("slider", name="Weight of Input 1").fill("1.5")
    expect_typed_weights(app, "20, 20, 10, 0.0001, 40")

    for width, height in ((1280, 800), (1920, 1080), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        page.get_by_role("button", name="Change").click()
        expect(page.get_by_text("A row of the table is")).to_be_visible()
        expect(page.get_by_test_id("stPopoverBody")).to_be_in_viewport(ratio=0.99)
        assert page.get_by_test_id("stPopoverBody").bounding_box()["height"] > 280
        close_popover(app)


def test_an_upload_reaches_its_input_after_another_is_selected(open_app):
    app = open_app("/barycenter?v=1&example=1D&tour=false")
    page, delayed_routes = app.page, []
    page.route(
        "**/_stcore/upload_file/**",
        lambda route: delayed_routes.append(route) if route.request.method == "PUT" else route.continue_(),
    )
    app.upload_file("Input 1", {"name": "slow.csv", "mimeType": "text/csv", "buffer": b"x\n1\n2\n4\n"})
    app.wait_until(lambda: delayed_routes)
    app.click_button("Edit Input 2")
    expect(app.get_editor("Input 2")).to_be_visible()
    delayed_routes[0].continue_()
    expect(page.get_by_role("button", name="Edit Input 1 (slow.csv)")).to_be_visible()
    expect(page.get_by_role("button", name="Edit Input 2", exact=True)).to_be_visible()


def test_autoplay_animates_and_drag_preview_approximates_solution(open_app):
    app = open_app("/barycenter?v=1&size=64")
    page, panel = app.page, app.page.locator(".canvas-frame canvas").first
    expect(page.locator(".barycenter[data-preview=final]")).to_be_visible()
    first = app.get_data_url(panel)
    app.wait_until(lambda: app.get_data_url(panel) != first)

    def press_handle(*point):
        page.mouse.move(*app.compute_viewport_points(page.locator(".handle > canvas"), [point])[0])
        page.mouse.down()
        expect(page.locator(".barycenter .status")).to_have_text("Preview")

    def release_handle():
        page.mouse.up()
        expect(page.locator(".barycenter .status")).to_have_text("Solved")
        return np.array(panel.evaluate(READ_PIXELS_SCRIPT))

    app.click_button("Stop here")
    app.click_button("Equal weights")
    expect(page.locator(".barycenter:not(.stale) .detail")).to_contain_text("33%, 33%, 33%")
    center = np.array(panel.evaluate(READ_PIXELS_SCRIPT))
    press_handle(0.46, 0.5)
    preview = np.array(panel.evaluate(READ_PIXELS_SCRIPT))
    solved = release_handle()
    assert np.abs(preview - solved).mean() < 0.25 * np.abs(center - solved).mean()

    app.click_button("Sheet")
    expect(page.locator(".barycenter .status")).to_have_text("All solved")
    app.drag_mouse(panel, (0.1, 0.9))
    expect(page.locator(".detail")).to_contain_text("0%, 100%, 0%")


def test_batch_upload_creates_inputs_and_downloads_their_barycenter(open_app, tmp_path):
    for name, (left, top) in {"a": (4, 4), "b": (40, 4), "c": (22, 40)}.items():
        square = np.zeros((64, 64), np.uint8)
        square[top : top + 16, left : left + 16] = 255
        Image.fromarray(square).save(tmp_path / f"{name}.png")
    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    app = open_app("/barycenter?v=1&size=64", reduced_motion="reduce")
    page = app.page
    page.get_by_role("button", name="Files").click()
    zone = page.get_by_label("Upload many files")
    zone.locator("input[type=file]").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.locator(".otviz-note.problem")).to_contain_text("broken.png")
    page.keyboard.press("Escape")
    expect(page.locator(".objective output").first).to_contain_text("504")

    page.get_by_role("button", name="Download").click()
    numbers = json.loads(download_file(app, "JSON").read_text())
    assert [entry["name"] for entry in numbers["inputs"]] == [
        f"Input {n} ({c}.png)" for n, c in enumerate("abc", 1)
    ]
    assert numbers["objective"]["barycenter"] == pytest.approx(504, rel=1e-3)
    center = otviz.from_grid(np.load(download_file(app, "NPY")))
    np.testing.assert_allclose(center.weights @ center.points, (29.5, 23.5), atol=0.05)
