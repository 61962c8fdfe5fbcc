"""Scenes' figures as one HTML file that plays offline."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from otviz.io.decks import Deck, Scene
from otviz.io.markdown import render_markdown
from otviz.render.bundler import bundle_styles
from otviz.render.palette import PALETTE
from otviz.render.payload import pack_payload
from otviz.render.standalone_html import create_standalone_html
from otviz.ui.components.component import COMPONENT_WEB_DIRECTORY, Component
from otviz.ui.components.distance_label import remove_badge_link
from otviz.ui.components.figures import (
    CodeFigure,
    ComponentFigure,
    Figure,
    FigureGroup,
    HtmlFigure,
    ProgressFigure,
)
from otviz.ui.features.decks.redaction import redact_scene
from otviz.ui.features.decks.scene_text import create_text_figure, render_presenter_texts
from otviz.ui.mathematics import read_mathematics

_WEB = Path(__file__).parent / "web"
_STYLE_SHEETS = [
    COMPONENT_WEB_DIRECTORY / "page.css",
    *(_WEB / name for name in ("scene.css", "markdown.css", "talk.css", "offline.css")),
]
_HANDOUT_STYLE_SHEETS = [COMPONENT_WEB_DIRECTORY / "page.css", _WEB / "markdown.css", _WEB / "handout.css"]


def prepare_scenes(deck: Deck, *, include_notes: bool) -> list[Scene]:
    """The scenes of `deck`, reduced to what an exported file may hold."""
    return [replace(redact_scene(scene), notes=scene.notes if include_notes else "") for scene in deck.scenes]


def export_deck(title: str, scenes: Sequence[Scene], figures_by_scene: Sequence[Sequence[Figure]]) -> bytes:
    components: dict[str, Component] = {}

    def serialize_figure(figure: Figure) -> dict[str, Any]:
        match figure:
            case ComponentFigure(_, component, data):
                components[component.name] = component
                return {"component": component.name, "data": pack_payload({**data, "palette": PALETTE})}
            case HtmlFigure(html):
                return {"html": remove_badge_link(html)}
            case CodeFigure(python_code):
                return {"html": f"<pre>{escape(python_code)}</pre>"}
            case ProgressFigure(format_html):
                return {"html": format_html()}
            case FigureGroup(key, children):
                return {"key": key, "children": [serialize_figure(child) for child in children]}

    slides = [
        {
            "page": scene.page,
            "nodes": [serialize_figure(figure) for figure in (create_text_figure(scene), *figures)],
            **render_presenter_texts(scene),
        }
        for scene, figures in zip(scenes, figures_by_scene, strict=True)
    ]
    styles = {name: bundle_styles(*component.sheets) for name, component in components.items()}
    scripts = {name: component.script for name, component in components.items()}
    data = {
        "title": title,
        "scenes": slides,
        "styles": styles,
        "handoutStyles": bundle_styles(*_HANDOUT_STYLE_SHEETS),
        "mathematics": {
            page: render_markdown(read_mathematics(page), keep_line_breaks=False)
            for page in sorted({scene.page for scene in scenes})
        },
    }
    return create_standalone_html(title or "otviz deck", _WEB / "offline.js", data, _STYLE_SHEETS, scripts)
