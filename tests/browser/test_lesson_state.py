"""The lessons in a browser: positions follow their data, and looking stores nothing."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
FIGURE_CONTROLS = "canvas:is(.draggable, .editable, .scrub), .blur input"
SCROLL_TO_CENTER = "node => node.scrollIntoView({ block: 'center' })"  # clear of the fixed header
# A slow machine can delay a swipe's first move, which would make it a long press.
DISABLE_LONG_PRESS = """() => {
    const { setTimeout } = window;
    addEventListener("pointerdown", () => (window.setTimeout = () => 0), { capture: true });
    addEventListener("pointerdown", () => (window.setTimeout = setTimeout));
}"""
IS_AT_REST = """async (node) => {
    const { y } = node.getBoundingClientRect();
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    return y === node.getBoundingClientRect().y;
}"""


def locate_score(app, name):
    return app.page.locator(f'[data-score^="{name}"] output')


def get_query(app):
    return parse_qs(urlsplit(app.page.url).query)


def upload_samples(app, label, path, values):
    path.write_text("value\n" + "\n".join(map(str, values)))
    app.upload_file(label, path)


def scroll_from(app, control):
    """Swipe up with a finger that lands on `control`, and wait until the page has scrolled and stopped."""
    control.evaluate(SCROLL_TO_CENTER)
    box = control.bounding_box()
    app.drag_touch(control, *((0.3, 0.5 - distance / box["height"]) for distance in (0, 25, 50)))
    app.wait_until(lambda: control.bounding_box()["y"] < box["y"] and control.evaluate(IS_AT_REST))


def test_new_data_is_scored_unshifted_and_a_typed_observation_exactly(open_app, tmp_path):
    app = open_app("/divergences", reduced_motion="reduce")
    w1 = locate_score(app, "W₁").last
    upload_samples(app, "Source", tmp_path / "source.csv", np.arange(100))
    expect(app.get_editor("Source")).to_contain_text("source.csv")
    upload_samples(app, "Target", tmp_path / "target.csv", np.arange(100) + 20)
    expect(w1).to_have_text("20.00")
    app.drag_mouse(app.page.locator('canvas[aria-label*="P, and Q to drag"]').last, (0.3, 0.5), (0.5, 0.5))
    app.wait_until(lambda: "own_gap" in get_query(app))
    upload_samples(app, "Target", tmp_path / "other.csv", np.arange(100) + 77)
    expect(w1).to_have_text("77.00")

    app.page.get_by_role("link", name="Next: scoring").click()
    field, crps = app.page.get_by_label("Observed value", exact=True), locate_score(app, "CRPS").first
    figure = app.page.locator(".otviz:has(.terms)")
    field.fill("41.37")
    field.press("Enter")
    expect(crps).to_have_text(f"{41.37 - 12 / 7 - 11 / 14:.2f}")  # less the mean and half the spread
    app.click_button("Play", figure)
    expect(crps).not_to_have_text("38.87")
    app.click_button("Pause", figure)
    expect(crps).to_have_text("38.87")
    expect(field).to_have_value("41.37")


def test_scrolling_from_a_figure_stores_nothing(open_app):
    for path, control_count in (("/sinkhorn", 4), ("/earth-mover", 1), ("/crps", 6), ("/divergences", 20)):
        app = open_app(path, reduced_motion="reduce", **PHONE)
        controls = app.page.locator(FIGURE_CONTROLS)
        expect(controls.nth(control_count - 1)).to_be_visible()
        expect(app.page.locator(".st-key-next-link")).to_be_attached()
        app.page.evaluate(DISABLE_LONG_PRESS)
        edits = []
        app.page.expose_function("recordEdit", edits.append)
        app.page.evaluate("""() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (data) {
                const event = new TextDecoder().decode(data).match(/"name":"(moved|edit|blur|truth|p|q)"/);
                if (event) recordEdit(event[1]);
                send.call(this, data);
            };
        }""")
        labels = controls.evaluate_all("nodes => nodes.map((node) => node.getAttribute('aria-label'))")
        for label in dict.fromkeys(labels):
            scroll_from(app, controls.nth(labels.index(label)))
        assert edits == []
        controls.first.evaluate(SCROLL_TO_CENTER)
        app.drag_touch(controls.first, (0.3, 0.6), (0.4, 0.6), (0.5, 0.6), (0.7, 0.6))
        app.wait_until(edits.copy)
        app.page.goto("about:blank")


def test_leaving_the_pile_editor_keeps_the_moves(open_app):
    app = open_app("/earth-mover?moves=[[2,2]]&v=1", reduced_motion="reduce")
    work = app.page.get_by_label("Work", exact=True).first
    expect(work).to_have_text("2")
    app.click_button("Build your own")
    expect(work).to_be_hidden()
    app.click_button("Example A")
    expect(work).to_be_visible()
    expect(work).to_have_text("2")
