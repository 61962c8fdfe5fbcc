"""Mounts a JavaScript module as a Streamlit component."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from otviz.core.caching import cached_property
from otviz.render.bundler import bundle_script, bundle_styles
from otviz.render.palette import PALETTE
from otviz.render.payload import pack_payload
from otviz.ui.state.store import Document, get_workspace

COMPONENT_WEB_DIRECTORY = Path(__file__).parent / "web"


EventHandlers = Mapping[str, Callable[[Any], object]]


class Component:
    """`script` exports `render`, made by `defineComponent` of `web/mount.js`. Create each at import.

    With `saves_as_svg`, a button under it saves its canvases and text as one SVG file.
    """

    def __init__(self, script: Path, *sheets: Path, saves_as_svg: bool = False) -> None:
        self._svg_file_name = (
            f"{script.parent.parent.name}-{script.stem}.svg".replace("_", "-") if saves_as_svg else None
        )
        self.name = f"otviz-{script.parent.parent.name}-{script.stem}"
        self.script, self.sheets = script, (COMPONENT_WEB_DIRECTORY / "host.css", *sheets)

    @cached_property
    def _mount_component(self) -> Callable[..., Any]:
        """Registered on first use, since bundling every page's scripts would delay the server's start."""
        script = f"export default {bundle_script(self.script)}.render;"
        return st.components.v2.component(self.name, js=script, css=bundle_styles(*self.sheets))

    def __call__(self, key: str, data: dict[str, Any], **handlers: Callable[[Any], object]) -> list[Any]:
        """Show it with `data`, which may hold arrays and bytes. Returns the events sent for this run.

        `send("name", value)` in the browser calls the handler `name` before the next run of the page.
        The browser repeats an event until it is acknowledged (`web/outbox.js`). Each is applied once, in
        order, and only to the document that it was made on.
        """
        workspace = get_workspace()
        page = workspace.current_page

        def apply_events() -> None:
            if not handlers or key not in st.session_state:  # Streamlit forgets keys at a change of page
                return
            document = workspace.get_document(page)
            for event in st.session_state[key]["events"] or ():
                is_new = event["id"] > document.applied_event_ids.get(key, 0)
                if is_new and event["documentId"] == qualify_document_id(page, document):
                    # Recorded first, so that an event whose handler raises is not repeated.
                    document.applied_event_ids[key] = event["id"]
                    if handler := handlers.get(event["name"]):
                        handler(event["value"])

        if handlers:
            document_id = qualify_document_id(page, workspace.get_document(page))
            data = {**data, "channel": {"key": key, "documentId": document_id}}
        result = self._mount_component(
            key=key,
            data=pack_payload({**data, "palette": PALETTE, "svgFileName": self._svg_file_name}),
            on_events_change=apply_events,
        )
        return list(result.get("events") or ())


def qualify_document_id(page: str, document: Document) -> str:
    """The id under which the browser knows `document`."""
    return f"{page}:{document.id}"
