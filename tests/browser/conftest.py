"""Fixtures that share one server and one Chromium among the browser tests."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from otviz.core import warm_up_grids
from tests.prerequisites import ROOT, require_chromium

TIMEOUT_MS = 120_000  # the initial solve may have to compile the kernels
expect.set_options(timeout=TIMEOUT_MS)


@contextmanager
def run_server(port=None, **environment):
    """Run `streamlit run app.py` on `port` with extra `environment` variables, and yield its base URL."""
    if port is None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}"]
    process = subprocess.Popen([*command, "--server.headless=true"], cwd=ROOT, env=os.environ | environment)
    url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            assert process.poll() is None, f"the server exited with code {process.returncode}"
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health"):
                break
            time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()


class AppDriver:
    """Drives the app in the Playwright `page`, and records its script errors and requested hosts."""

    def __init__(self, page):
        self.page = page
        self.player = page.locator(".player")
        self.errors = []
        self.hosts = set()
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))

    def get_editor(self, label):
        return self.page.get_by_role("group", name=label, exact=True)

    def click_button(self, name, parent=None):
        (parent or self.page).get_by_role("button", name=name, exact=True).click()

    def wait_for_exact_result(self):
        """Wait until the exact result is on screen."""
        expect(self.page.locator(".otviz-readout.exact")).to_be_visible()
        expect(
            self.page.locator(".player[data-clip]:not([data-clip*=preview], [data-detail=pending])")
        ).to_be_visible()

    def get_distance(self):
        self.wait_for_exact_result()
        return float(self.page.locator(".otviz-readout output").inner_text().replace(",", ""))

    @contextmanager
    def expect_new_result(self):
        """On exit, wait until the actions in the `with` block have produced a different exact result."""
        self.wait_for_exact_result()
        previous = self.player.get_attribute("data-clip")
        yield
        expect(self.player).not_to_have_attribute("data-clip", previous)
        self.wait_for_exact_result()

    def drag_mouse(self, canvas, *points):
        """Drag the mouse through `points`, given as (x, y) fractions of the size of `canvas`."""
        canvas.scroll_into_view_if_needed()
        start, *waypoints = self.compute_viewport_points(canvas, points)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for point in waypoints:
            self.page.mouse.move(*point, steps=5)
        self.page.mouse.up()

    def drag_touch(self, canvas, *points):
        """Drag a touch point through `points`, given as (x, y) fractions of the size of `canvas`."""
        canvas.scroll_into_view_if_needed()
        session = self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate(self.compute_viewport_points(canvas, points)):
            event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            session.send("Input.dispatchTouchEvent", event)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    @staticmethod
    def compute_viewport_points(canvas, points):
        box = canvas.bounding_box()
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]

    def draw_stroke(self, label, *points):
        self.drag_mouse(self.get_editor(label).locator("canvas"), *points)

    def upload_file(self, label, path):
        uploader = self.page.get_by_label(f"Upload a file as the {label.lower()}")
        uploader.locator("input[type=file]").set_input_files(path)

    def set_time(self, t):
        self.page.get_by_role("slider", name="Time").fill(str(t))

    def get_panel(self, index=0):
        """The player's canvas at `index`: 0 for the geodesic, 1 for the mixture."""
        return self.player.locator("canvas").nth(index)

    def get_data_url(self, canvas):
        return canvas.evaluate("canvas => canvas.toDataURL()")

    def get_pixel_color(self, canvas, x, y):
        script = """(canvas, [x, y]) =>
            [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data]"""
        return canvas.evaluate(script, [x, y])[:3]

    def wait_until(self, condition):
        """Poll `condition` until it is true. For checks that `expect` lacks, such as canvas pixels."""
        for _ in range(TIMEOUT_MS // 400):
            if condition():
                return
            self.page.wait_for_timeout(100)
        pytest.fail("Timed out waiting for `condition`.")

    def wait_for_motion(self):
        previous = self.get_data_url(self.get_panel())
        self.wait_until(lambda: self.get_data_url(self.get_panel()) != previous)


# Not session-scoped: Playwright keeps an event loop running, which breaks `asyncio.run` in later tests.
@pytest.fixture(scope="package")
def browser():
    chromium = require_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package", autouse=True)
def compile_grid_kernels():
    """Otherwise the first tests would see the previews of a first start, which tests/packaging runs."""
    warm_up_grids()


@pytest.fixture(scope="package")
def server_url():
    with run_server() as url:
        yield url


@pytest.fixture
def start_server():
    """`with start_server(port=None, **environment) as url` runs a separate server for one test."""
    return run_server


@pytest.fixture
def fresh_server_url():
    with run_server() as url:
        yield url


@pytest.fixture
def open_app(browser, server_url):
    """A function that opens `path` in a new browser context with Playwright's context `options`.

    The teardown fails on a script error, a Python exception or a request to a non-loopback host.
    """
    drivers = []

    def open_page(path="/", *, base_url=server_url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        drivers.append(AppDriver(context.new_page()))
        drivers[-1].page.goto(base_url + path)
        return drivers[-1]

    yield open_page
    for driver in drivers:
        exception_count = driver.page.get_by_test_id("stException").count()
        driver.page.context.close()
        assert (driver.errors, exception_count) == ([], 0)
        assert driver.hosts <= {"127.0.0.1", None}
