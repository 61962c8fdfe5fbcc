"""Run a page on stored values, without a browser, and describe what it shows.

This module and the observers use undocumented names: modules, component keys and payload fields.
Adapt them when those change. The names of the observations are recorded in
`released/all-keys-v1.json` and must stay.
"""

import html
import json
import os
import re
import struct
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import numpy as np
from streamlit.testing.v1 import AppTest

import otviz
from otviz.io.links import read_link
from otviz.ui.features.room import access
from otviz.ui.features.room.model import Credentials, Prompt, Room
from tests.compatibility import barycenter_observers, lesson_observers
from tests.compatibility.editor_observers import describe_editor, is_editor_key

PAGE_DIRECTORY = Path(otviz.__file__).parents[1] / "pages"
SCRIPT_NAMES = {"1d": "line.py", "earth-mover": "earth_mover.py"}


def parse_link(url):
    """Return the page and the stored values of `url`."""
    parts = urlsplit(url)
    return parts.path.strip("/") or "images", read_link(parts.query, parts.fragment)


def _run_script(path, page, values):
    import runpy
    from unittest.mock import patch

    import streamlit as st

    from otviz.ui.state import store, waiting

    if "restored" not in st.session_state:
        store.restore_values(page, values)
        st.session_state["restored"] = True
    # A page that runs without navigation cannot link to other pages.
    with waiting.wait_after_run(), patch("streamlit.page_link"):
        runpy.run_path(path)
    st.session_state["snapshot"] = store.get_snapshot(page)


def run_page(page, values):
    """Return the AppTest of `page` on `values`, after its results are final."""
    path = PAGE_DIRECTORY / SCRIPT_NAMES.get(page, f"{page}.py")
    app = AppTest.from_function(_run_script, args=(str(path), page, values), default_timeout=180).run()
    assert not app.exception
    return app


def observe_page(page, values):
    """Return the observations of `page` on `values` by name, as JSON data."""
    if page != "room":
        return _describe_app(run_page(page, values), page)
    is_presenter = "name" not in values
    with _open_room(is_presenter, "guess" if values.get("guess") else "shape"):
        app = run_page(page, values)
        for button in app.button:
            if button.label.startswith("Bring back"):
                assert not button.click().run().exception
        observations = _describe_app(app, page)
        observations["text fields"] = [field.value for field in app.text_input]
        observations["number fields"] = [field.value for field in app.number_input]
        return observations


@contextmanager
def _open_room(is_presenter, prompt_kind):
    room = Room("test-key")
    room.prompt = Prompt(prompt_kind)
    visitor = Credentials(key="test-key") if is_presenter else Credentials(code=room.code, guest="test-guest")
    with (
        patch.dict(os.environ, OTVIZ_ROOM="http://127.0.0.1:8501"),
        patch.dict(vars(access.ROOM), vars(room)),
        patch.object(access, "get_credentials", lambda: visitor),
    ):
        yield


def _describe_app(app, page):
    markup = "\n".join(element.proto.body for element in app.get("html"))
    problem_pattern = r'<[^<>]*(?:class="[^"]*\b(?:problem|message)\b[^"]*"|role="alert")[^<>]*>(.*?)</[pd]'
    problems = [html.unescape(text) for text in re.findall(problem_pattern, markup)]
    problems += [element.value for element in (*app.error, *app.warning)]
    problems += [block.proto.id for block in app.get("flex_container") if "-question-" in block.proto.id]
    observations = {"problems": problems}
    if match := re.search(r"<sub>([\d.]+)</sub> = <output>(.*?)</output>([^<]*)", markup):
        observations["p"], observations["distance"] = float(match[1]), _parse_number(match[2])
        observations["is in days"] = match[3].strip() == "days"
    for element in app.get("bidi_component"):
        key = element.proto.id.split("-", 2)[2].removeprefix(f"{page}-")
        payload = _unpack_payload(element.proto.bytes) | {"script": element.proto.js_content}
        if message := payload.get("problem") or payload.get("error"):
            problems.append(message)
        elif describe := describe_editor if is_editor_key(key) else _OBSERVERS.get(key):
            observations |= {f"{key}: {name}": value for name, value in describe(payload).items()}
    return json.loads(json.dumps(observations, default=lambda array: array.tolist()))


def _parse_number(text):
    return float(text.replace(",", ""))


def _unpack_payload(data):
    body_start = 4 + struct.unpack_from("<I", data)[0]

    def decode_array(value):
        if "$array" not in value:
            return value
        return np.frombuffer(data[body_start + value["start"] : body_start + value["stop"]], value["$array"])

    return json.loads(data[4:body_start], object_hook=decode_array)


def _describe_player(payload):
    # Only JavaScript interprets these keys, and none runs here, so look for them in its source.
    settings = payload["settings"]
    keys_in_script = [
        key for key in sorted(settings) if re.search(rf"\bsettings\.{key}\b", payload["script"])
    ]
    return {"settings": settings, "keys in script": keys_in_script}


_OBSERVERS = {"player": _describe_player} | barycenter_observers.OBSERVERS | lesson_observers.OBSERVERS
