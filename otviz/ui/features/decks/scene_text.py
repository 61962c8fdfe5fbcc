"""A scene's title, caption and notes as HTML, for the live app and the exported file."""

from pathlib import Path

from otviz.io.decks import TEXT_PAGE_NAME, Scene
from otviz.io.markdown import render_inline_markdown, render_markdown
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure
from otviz.ui.page_registry import PAGES

_WEB = Path(__file__).parent / "web"
_SCENE_TEXT = Component(_WEB / "scene_text.js", _WEB / "markdown.css", _WEB / "scene_text.css")


def create_text_figure(scene: Scene) -> ComponentFigure:
    """What the audience reads. A figure's scene with no title takes its page's."""
    is_text_only = scene.page == TEXT_PAGE_NAME
    title = scene.title or ("" if is_text_only else PAGES[scene.page].title)
    data = {
        "titleHtml": render_inline_markdown(title),
        "captionHtml": render_markdown(scene.caption),
        "isTextOnly": is_text_only,
    }
    return ComponentFigure("scene-text", _SCENE_TEXT, data)


def render_presenter_texts(scene: Scene) -> dict[str, str]:
    """What `web/talk.js` shows to the presenter."""
    return {"titleHtml": render_inline_markdown(scene.title), "notesHtml": render_markdown(scene.notes)}
