"""Scripts, styles and data as one HTML file that needs no server and no network."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from otviz.render.bundler import SHARED_WEB_DIRECTORY, bundle_script, bundle_styles
from otviz.render.palette import PALETTE, SCHEMES, format_css_color
from otviz.render.payload import pack_payload

_HTML_TEMPLATE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
  style-src 'unsafe-inline'; img-src data: blob:; font-src data:">
<title>{title}</title>
<style>
body {{ margin: 0; font-family: system-ui, sans-serif; {light} }}
@media (prefers-color-scheme: dark) {{ body {{ {dark} }} }}
{styles}
</style>
<noscript>This page needs JavaScript.</noscript>
<main></main>
<script type="module">
const bytes = Uint8Array.from(atob("{data}"), (character) => character.charCodeAt(0));
{script}
</script>
</html>
"""
# The ratio changes with the browser's zoom, so its default is read each time that it is used as a number.
_GLOBALS = """const {
  matchMedia = window.matchMedia,
  addEventListener = window.addEventListener,
  createImageBitmap = window.createImageBitmap,
  Response = window.Response,
  devicePixelRatio = { valueOf: () => window.devicePixelRatio },
} = globals;"""


def create_standalone_html(
    title: str,
    entry: Path,
    data: Mapping[str, Any],
    style_sheets: Sequence[Path] = (),
    modules: Mapping[str, Path] | None = None,
) -> bytes:
    """Return a page that calls `start(root, data, modules)`, which `entry` exports.

    `data` may hold arrays, bytes and users' text, and gains the `palette`. `modules` maps names to
    JavaScript files; `start` receives under each name a function that evaluates the file and returns its
    exports. Its argument may replace the globals `matchMedia`, `addEventListener`, `createImageBitmap`,
    `Response` and `devicePixelRatio`.
    """
    module_entries = ", ".join(
        f"{json.dumps(name)}: (globals) => {{ {_GLOBALS} return {bundle_script(path)}; }}"
        for name, path in (modules or {}).items()
    )
    data_expression = f"{bundle_script(SHARED_WEB_DIRECTORY / 'payload.js')}.unpackPayload(bytes)"
    arguments = f'document.querySelector("main"), {data_expression}, {{ {module_entries} }}'
    script = f"{bundle_script(entry)}.start({arguments});"
    return _HTML_TEMPLATE.format(
        title=escape(title),
        styles=bundle_styles(*style_sheets),
        data=base64.b64encode(pack_payload({**data, "palette": PALETTE})).decode(),
        script=re.sub(r"(?i)</(script)", r"<\\/\1", script),
        **{
            name: f"background: {format_css_color(scheme['page'])}; "
            f"color: {format_css_color(scheme['foreground'])};"
            for name, scheme in SCHEMES.items()
        },
    ).encode(errors="replace")
