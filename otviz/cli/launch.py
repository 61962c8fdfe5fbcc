"""Start the app."""

import gc
import os
import secrets
import threading
import time
import webbrowser
from pathlib import Path

import click

import otviz
from otviz.core.precompilation import start_precompilation

INTRODUCTION = "intro"
BUILT_IN_DECK_NAMES = (INTRODUCTION, "course")
SHARED_UPLOAD_MB = 100
"""Admits any phone's photograph, and bounds the memory that concurrent uploads take."""


def find_app_script() -> Path:
    """Return the path of app.py: inside the package in a wheel, beside it in a checkout."""
    package = Path(otviz.__file__).parent
    packaged_script = package / "_app" / "app.py"
    return packaged_script if packaged_script.exists() else package.parent / "app.py"


def start_app(port: int | None, *, no_browser: bool, share: bool, deck: str | None = None) -> None:
    start_precompilation()
    gc.disable()  # Imports leave little garbage. `start_warm_up` enables it again.
    try:
        _run_server(port, no_browser=no_browser, share=share, deck=deck)
    finally:
        gc.enable()


def _run_server(port: int | None, *, no_browser: bool, share: bool, deck: str | None) -> None:
    """Streamlit takes its other settings from .streamlit/config.toml beside the script."""
    from streamlit.web import cli

    presenter_key = secrets.token_urlsafe(24)
    # All are set, so that no inherited variable can open a room or a deck.
    os.environ.update(
        OTVIZ_PRESENTER_KEY=presenter_key,
        OTVIZ_ROOM="network" if share else "",
        OTVIZ_DECK=_validate_deck(deck),
    )
    # Flags override inherited STREAMLIT_* variables.
    flags = [
        f"--server.address={'0.0.0.0' if share else '127.0.0.1'}",
        "--browser.serverAddress=localhost",  # or Streamlit asks an outside service for our address
        "--browser.gatherUsageStats=false",
        "--server.baseUrlPath=",
        "--server.fileWatcherType=none",
        "--server.headless=true",  # `_announce_server` opens the browser, on the presenter's link
        "--logger.hideWelcomeMessage=true",
    ]
    if share:
        flags.append(f"--server.maxUploadSize={SHARED_UPLOAD_MB}")
    if port is not None:
        flags.append(f"--server.port={port}")
    threading.Thread(
        target=_announce_server, args=(presenter_key, share, not no_browser), daemon=True
    ).start()
    cli.main(["run", str(find_app_script()), *flags], prog_name="streamlit")


def _validate_deck(deck: str | None) -> str:
    """Return the value of OTVIZ_DECK. Raise `InputError` before the server starts if `deck` is unreadable."""
    if deck is None or deck in BUILT_IN_DECK_NAMES:
        return deck or ""
    from otviz.io.decks import read_deck

    path = Path(deck).resolve()
    read_deck(path)
    return str(path)


def _announce_server(presenter_key: str, share: bool, open_browser: bool) -> None:
    from streamlit import get_option, runtime

    while not runtime.exists():  # The port is bound once the runtime exists.
        time.sleep(0.01)
    url = f"http://localhost:{get_option('server.port')}"
    presenter_url = f"{url}/presenter/{presenter_key}"
    audience = "the local network. Its Room page shows the code for phones" if share else "this computer only"
    click.echo(f"otviz is at {url}, for {audience}. Ctrl+C stops it.")
    click.echo(f"The presenter's link, which is for you alone: {presenter_url}")
    if open_browser:
        webbrowser.open(presenter_url)
