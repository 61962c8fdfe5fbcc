"""The app in a stock Firefox, driven through Marionette since Playwright needs a build of its own."""

import socket
from contextlib import contextmanager

import pytest

from tests.prerequisites import require_module, require_program

marionette_driver = require_module("marionette_driver")

TIMEOUT_SECONDS = 180
# With no DNS and no proxy, Firefox reaches only the server's loopback address.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "dom.push.connection.enabled": False}
# Components live in shadow roots, which a selector does not enter.
FIND_ALL = """
const findAll = (selector, root = document) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")]
        .flatMap(({ shadowRoot }) => (shadowRoot ? findAll(selector, shadowRoot) : [])),
];
"""


class FirefoxDriver:
    def __init__(self, client, url):
        self.client, self.url = client, url

    def evaluate(self, expression, *arguments):
        return self.client.execute_script(f"{FIND_ALL} return {expression};", arguments, sandbox=None)

    def wait_until(self, expression, *arguments):
        wait = marionette_driver.Wait(self.client, timeout=TIMEOUT_SECONDS, interval=0.2)
        return wait.until(lambda _: self.evaluate(expression, *arguments), message=expression)

    def find_element(self, selector):
        return self.wait_until("findAll(arguments[0])[0]", selector)

    def get_exact_distance(self):
        self.find_element(".player[data-clip]:not([data-clip*=preview])")
        return float(self.wait_until("findAll('.otviz-readout.exact output')[0]?.textContent"))

    def click_editor(self, label, x, y):
        """Click at (`x`, `y`), in fractions of the size of the editor named `label`."""
        canvas = self.find_element(f"[role=group][aria-label={label}] canvas")
        offset = round((x - 0.5) * canvas.rect["width"]), round((y - 0.5) * canvas.rect["height"])
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*offset, origin=canvas).click().perform()


@contextmanager
def start_firefox(log_directory):
    executable = require_program("firefox-esr", "firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log_path = str(log_directory / "gecko.log")
    client = marionette_driver.marionette.Marionette(
        port=port, app="fxdesktop", bin=executable, headless=True, prefs=PREFERENCES, gecko_log=log_path
    )
    try:
        client.start_session()
        client.set_window_rect(width=1366, height=900)
        yield client
    finally:
        client.cleanup()


@pytest.fixture(scope="module")
def firefox(server_url, tmp_path_factory):
    with start_firefox(tmp_path_factory.mktemp("firefox")) as client:
        yield FirefoxDriver(client, f"{server_url}/")


@pytest.mark.parametrize("path", ["barycenter", "earth-mover", "divergences", "crps", "sinkhorn", "room"])
def test_page_draws_figure(firefox, path):
    firefox.client.navigate(firefox.url + path)
    firefox.wait_until("""findAll("canvas").some((canvas) =>
        new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 20)""")
    assert firefox.client.find_elements("css selector", "[data-testid=stException]") == []


@pytest.mark.parametrize(("path", "editor_width"), [("", 128), ("1d", 10), ("points", 10)])
def test_drawing_is_solved_animated_and_restored_after_reload(firefox, path, editor_width):
    firefox.client.navigate(firefox.url + path)
    firefox.get_exact_distance()
    for label in ("Source", "Target"):
        firefox.find_element(f"[role=group][aria-label={label}] [aria-label=Clear]").click()
        firefox.find_element(f"[role=group][aria-label={label}] .hint:not([hidden])")
    firefox.wait_until("!findAll('.otviz-readout.exact').length")
    firefox.click_editor("Source", 0.25, 0.5)
    firefox.click_editor("Target", 0.75, 0.5)
    distance = firefox.get_exact_distance()
    assert distance == pytest.approx(editor_width / 2, rel=0.02)

    frame_expression = "findAll('.player canvas')[0].toDataURL()"
    for _ in range(3):
        firefox.wait_until(f"{frame_expression} !== arguments[0]", firefox.evaluate(frame_expression))

    firefox.client.refresh()
    firefox.wait_until(
        "Number(findAll('.otviz-readout.exact output')[0]?.textContent) === arguments[0]", distance
    )
