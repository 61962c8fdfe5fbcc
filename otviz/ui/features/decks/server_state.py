"""The state that each run sends to the browser (`web/session.js`)."""

from collections.abc import Sequence
from typing import Any

from otviz.io.decks import TEXT_PAGE_NAME, Scene
from otviz.ui.components.component import qualify_document_id
from otviz.ui.features.decks import resume
from otviz.ui.features.decks.commands import report_errors
from otviz.ui.features.decks.scene_text import render_presenter_texts
from otviz.ui.features.decks.session import DeckSession
from otviz.ui.page_registry import PAGES

_NEARBY_SCENE_COUNT = 2


def create_server_state(
    session: DeckSession, page: str, progress: str, *, is_presenter: bool
) -> dict[str, Any]:
    """Also brings the autosave records up to date. `progress` describes an export that is under way."""
    launch = resume.describe_launch() if is_presenter else None
    with session.lock:
        with report_errors(session):
            session.update_autosave()
        state = {"token": session.token, "page": page, "path": PAGES[page].url_path, "launch": launch}
        if not session.is_resumed:
            return state | {"isResumed": False, "hasTakeoverFailed": session.has_takeover_failed}
        for name in PAGES:  # The browser drops the events of documents that are not listed.
            session.workspace.get_work(name)
        deck, talk = session.editor.deck, session.talk
        return state | {
            "isResumed": True,
            "lastCommandId": session.last_command_id,
            "appliedEventIds": {
                qualify_document_id(name, document): dict(document.applied_event_ids)
                for _, name, document in session.list_documents()
            },
            "query": session.format_url_query(page),
            "deck": {
                "title": deck.title,
                "scenes": _describe_scenes(deck.scenes),
                "undoLabel": session.editor.get_undo_label(),
            },
            "talk": talk
            and {
                "id": talk.id,
                "index": talk.index,
                "isIntroduction": talk.substitute_deck is not None,
                "scenes": _render_nearby_scenes(session.get_presented_scenes(), talk.index),
            },
            "progress": progress,
            "reply": session.reply,
            **session.autosave.create_payload(),
        }


def _render_nearby_scenes(scenes: Sequence[Scene], current_index: int) -> list[dict[str, str]]:
    """One entry for each scene. Every run sends them, so those far from `current_index` are empty."""
    return [
        render_presenter_texts(scene) if abs(index - current_index) <= _NEARBY_SCENE_COUNT else {}
        for index, scene in enumerate(scenes)
    ]


def _describe_scenes(scenes: Sequence[Scene]) -> list[dict[str, Any]]:
    return [
        {
            "page": PAGES[scene.page].title,
            "isTextOnly": scene.page == TEXT_PAGE_NAME,
            "title": scene.title,
            "caption": scene.caption,
            "notes": scene.notes,
        }
        for scene in scenes
    ]
