"""An installation from a wheel or from git is complete, and connects to loopback addresses only."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.prerequisites import ROOT, require_chromium, require_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/net")

# Python runs this at start-up, so that the server logs every host that it looks up or connects to.
AUDIT_HOOK_SOURCE = """
import sys

def record_host(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[1][0] if event in ("socket.connect", "socket.sendto") else arguments[0]
        with open("hosts.txt", "a") as hosts:
            print(host, file=hosts)

open("hosts.txt", "a").close()
sys.addaudithook(record_host)
"""


def run_command(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    directory = tmp_path_factory.mktemp("venv")
    run_command(sys.executable, "-m", "venv", directory)
    return directory


@pytest.fixture(scope="module", params=["wheel", "git"])
def executable(request, venv, tmp_path_factory):
    pip = venv / "bin" / "pip"
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        wheel_directory = tmp_path_factory.mktemp("wheels")
        run_command(pip, "wheel", "--no-deps", "--wheel-dir", wheel_directory, ROOT)
        (source,) = wheel_directory.glob("otviz-*.whl")
    else:
        require_program("git")
    run_command(pip, "uninstall", "--yes", "otviz")
    run_command(pip, "install", "--no-compile", source)
    return venv / "bin" / "otviz"


@contextmanager
def run_server(executable, directory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (directory / "sitecustomize.py").write_text(AUDIT_HOOK_SOURCE)
    # With a new home and a browser to open, Streamlit's default is to ask for an e-mail address.
    environment = {**os.environ, "HOME": str(directory), "PYTHONPATH": str(directory), "BROWSER": "true"}
    with (directory / "log.txt").open("w") as log:
        server = subprocess.Popen(
            [executable, "--port", str(port)],
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
        )
    try:
        deadline = time.monotonic() + 120
        while not get_listening_addresses(port):
            assert server.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.2)
        yield port
    finally:
        server.kill()
        server.wait()


def get_listening_addresses(port):
    tables = [path.read_text() for path in Path("/proc/net").glob("tcp*")]
    sockets = [line.split() for table in tables for line in table.splitlines()]
    return {
        local[:-5] for _, local, _, state, *_ in sockets if state == "0A" and local.endswith(f":{port:04X}")
    }


def test_installation_has_every_package_file(executable):
    (package_directory,) = executable.parents[1].glob("lib/python*/site-packages/otviz")
    assert (package_directory / "py.typed").is_file()
    for pattern in ("*.js", "*.css", "*.json"):
        expected = {path.relative_to(ROOT / "otviz") for path in (ROOT / "otviz").rglob(pattern)}
        assert {path.relative_to(package_directory) for path in package_directory.rglob(pattern)} == expected


def test_distance_command_prints_result(executable, tmp_path):
    (tmp_path / "a.csv").write_text("x\n0\n1\n2\n")
    (tmp_path / "b.csv").write_text("x\n3\n4\n5\n")
    result = json.loads(run_command(executable, "distance", "a.csv", "b.csv", "--json", cwd=tmp_path))
    assert result["distance"] == pytest.approx(3)


def test_app_starts_and_connects_to_loopback_only(executable, tmp_path):
    chromium, hosts = require_chromium(), set()
    with run_server(executable, tmp_path) as port, sync_playwright() as playwright:
        assert get_listening_addresses(port) == {"0100007F"}
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.set_default_timeout(180_000)
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        for path in ("/1d", "/", "/points", "/barycenter"):  # A deep link comes first.
            page.goto(f"http://127.0.0.1:{port}{path}")
            page.wait_for_selector("canvas", state="attached")
            page.wait_for_selector('[data-test-script-state="notRunning"]')
            assert page.get_by_test_id("stException").count() == 0
            assert page.get_by_text("Page not found").count() == 0
    hosts.update((tmp_path / "hosts.txt").read_text().split())
    assert hosts <= {"127.0.0.1", "localhost", None}
    assert "email" not in (tmp_path / "log.txt").read_text().lower()
