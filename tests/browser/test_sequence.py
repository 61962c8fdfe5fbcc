import csv

import numpy as np
import pytest
import tifffile
from playwright.sync_api import expect

from tests.browser.actions import download_file, reload_into_new_session, wait_until_stored


def wait_for_steps(app, expected_labels):
    expect(app.page.locator(".strip .label")).to_have_text(expected_labels)
    expect(app.page.locator(".readout")).to_contain_text("exact")
    expect(app.page.locator(".player.buffering")).to_have_count(0)


def test_stack_plays_and_keeps_its_order_in_downloads_reloads_and_links(open_app, server_url, tmp_path):
    stack = np.zeros((5, 32, 32), np.uint16)
    for index, left in enumerate((0, 1, 3, 7, 15)):
        stack[index, 8:16, left : left + 8] = 1000 * (index + 1)
    tifffile.imwrite(tmp_path / "cells.tif", stack)
    app = open_app("/sequence")
    readout, timeline = app.page.locator(".readout"), app.page.locator(".timeline canvas")
    expect(readout).to_contain_text("From 4 h to 6 h")  # It has played across two joins.
    expect(timeline).to_be_in_viewport(ratio=1)

    app.page.get_by_label("Upload many files").locator("input").set_input_files(tmp_path / "cells.tif")
    expect(readout).to_contain_text("page")
    app.drag_mouse(timeline, (0.62, 0.5))
    expect(readout).to_contain_text("W₂ = 4 pixels")
    assert "Total mass" in download_file(app, "Save as SVG", tmp_path / "a.svg").read_text(encoding="utf-8")

    app.click_button("Remove page 2")
    app.page.get_by_role("button", name="page 5", exact=True).drag_to(app.page.locator(".strip li").first)
    labels = ["page 5", "page 1", "page 3", "page 4"]
    app.set_time(0.1)
    expect(readout).to_contain_text("From page 5 to page 1")
    wait_for_steps(app, labels)
    app.click_button("Download")
    with download_file(app, "Steps CSV", tmp_path / "steps.csv").open() as file:
        assert [float(row["distance"]) for row in csv.DictReader(file)] == pytest.approx([15, 3, 4])
    offline_path = download_file(app, "Offline player", tmp_path / "sequence.html")

    wait_until_stored(app)
    reload_into_new_session(app)
    wait_for_steps(app, labels)
    app.click_button("Share")
    expect(app.page.get_by_label("Link", exact=True)).to_be_visible()
    link = app.page.get_by_label("Link", exact=True).input_value()
    app.page.goto("about:blank")
    recipient = open_app(link.removeprefix(server_url), reduced_motion="reduce")
    wait_for_steps(recipient, labels)
    expect(recipient.page.locator(".readout")).to_contain_text("W₂ = 15 pixels")

    offline = open_app(offline_path.as_uri(), base_url="", offline=True)
    expect(offline.player).to_contain_text("page 3")
