"""One session's deck, talk and autosave, and the state of its exchange with the browser."""

import secrets
import threading
from collections.abc import Mapping
from typing import Any

import streamlit as st

from otviz.io import links
from otviz.io.decks import Deck, Scene
from otviz.ui.features.decks import registry
from otviz.ui.features.decks.autosave import DECK, ROOM_BACKUP, Autosave, AutosaveEntry
from otviz.ui.features.decks.editing import DeckEditor
from otviz.ui.features.decks.scene_builder import SceneBuilder
from otviz.ui.features.decks.talk import Talk, create_introduction_deck
from otviz.ui.page_registry import PAGES
from otviz.ui.state.store import INITIAL_DOCUMENT_ID, Document, State, Workspace, get_workspace
from otviz.ui.streamlit_compat import get_session_id

_KEY = "otviz-deck-session"


class DeckSession:
    """No method reads `st.session_state`, so Streamlit cannot stop a run halfway through one."""

    def __init__(self, workspace: Workspace, streamlit_session_id: str) -> None:
        self.token = secrets.token_hex(16)
        """The browser's secret for this session's files."""
        self.streamlit_session_id = streamlit_session_id
        self.lock = threading.RLock()
        """Held while commands run, since a stopped run can overlap the one that replaces it."""
        self.workspace = workspace
        self.editor = DeckEditor()
        self.autosave = Autosave()
        self.talk: Talk | None = None
        self.room_backups: list[dict[str, Any]] = []
        self.received_files: dict[str, bytes] = {}
        self.partial_files: dict[str, bytearray] = {}
        self.last_command_id = 0
        self.has_read_url = False
        self.is_waiting_for_browser = False
        """The URL names work that only the browser can supply."""
        self.has_takeover_failed = False
        self.is_resumed = False
        self.is_released = False
        self.reply: dict[str, Any] = {}
        self.next_page: str | None = None
        self.previewed_index = 0
        """The scene whose text the text page shows outside a talk: the last one opened or written in."""
        self.export: SceneBuilder | None = None

    def set_reply(self, **reply: Any) -> None:
        self.reply = {"id": secrets.token_hex(4), **reply}

    def get_presented_scenes(self) -> tuple[Scene, ...]:
        return ((self.talk and self.talk.substitute_deck) or self.editor.deck).scenes

    def open_view(
        self, page: str, values: State, *, is_own: bool = False, base_digest: str | None = None
    ) -> None:
        """Replace the work on `page`. `base_digest` names the stored record that `values` come from."""
        document_id = f"work-{secrets.token_hex(4)}" if self.is_resumed else INITIAL_DOCUMENT_ID
        self.workspace.work[page] = Document(dict(values), document_id)
        self.autosave.entries[page] = AutosaveEntry(is_own, base_digest)

    def open_deck(self, deck: Deck, base_digest: str | None = None, launch_digest: str | None = None) -> None:
        self.stop_talk()
        self.editor.replace_deck(deck)
        self.autosave.entries[DECK] = AutosaveEntry(True, base_digest, launch_digest)

    def present_scene(self, index: int) -> None:
        """Show a scene of the deck, or of the introduction if the deck is empty."""
        talk = self.talk = self.talk or Talk(None if self.editor.deck.scenes else create_introduction_deck())
        scenes = self.get_presented_scenes()
        talk.index = min(max(index, 0), len(scenes) - 1)
        scene = scenes[talk.index]
        if talk.index not in talk.documents:
            self._open_scene(talk, talk.index, scene.values)
        self.workspace.presented = {scene.page: talk.documents[talk.index]}
        self.next_page = scene.page

    def resume_talk(self, talk: Talk, index: int, edited_values: Mapping[int, State]) -> None:
        self.talk = talk
        for scene_index, values in edited_values.items():
            self._open_scene(talk, scene_index, values)
            self.autosave.entries[talk.format_document_id(scene_index)].is_own = True
        self.present_scene(index)

    def stop_talk(self) -> None:
        for document in self.talk.documents.values() if self.talk else ():
            self.autosave.entries.pop(document.id, None)
        self.talk, self.workspace.presented = None, {}

    def list_documents(self) -> list[tuple[str, str, Document]]:
        """The autosave kind, the page and the document, for each page's work and each presented scene."""
        scenes = self.get_presented_scenes()
        documents = [(page, page, document) for page, document in list(self.workspace.work.items())]
        for index, document in self.talk.documents.items() if self.talk else ():
            documents.append((document.id, scenes[index].page, document))
        return documents

    def update_autosave(self) -> None:
        """Every document is checked, since an edit can arrive together with a change of page."""
        deck = self.editor.deck
        label = f"Deck: {deck.title or 'untitled'} ({len(deck.scenes)})"
        self.autosave.update_entry(DECK, deck, label, is_work=deck != Deck(), is_default=deck == Deck())
        backup = Deck((Scene("room", {"backups": self.room_backups}),))
        self.autosave.update_entry(
            ROOM_BACKUP, backup, "Room", is_work=False, is_default=not self.room_backups
        )
        for kind, page, document in self.list_documents():
            if not (document.has_run or document.applied_event_ids):
                continue
            entry = self.autosave.entries.setdefault(kind, AutosaveEntry())
            entry.is_own |= entry.content is None and document.has_edit_events
            values, is_scene = self.get_stored_values(page, document), kind != page
            self.autosave.update_entry(
                kind,
                Deck((Scene(page, values),)),
                PAGES[page].title,
                is_work=not is_scene and links.select_query_values(values) != values,
                is_default=is_scene or document.values == self.workspace.defaults.get(page),
            )

    def get_stored_values(self, page: str, document: Document) -> State:
        """The values of `document` without its page's example drawings, which every session has already."""
        values, defaults = document.values, self.workspace.defaults.get(page, {})
        in_url = links.select_query_values(values)
        return {
            name: value
            for name, value in values.items()
            if (name, value) not in defaults.items()
            or (value not in (None, {}) and in_url.get(name) == value)
        }

    def format_url_query(self, page: str) -> str:
        values = self.get_stored_values(page, self.workspace.get_document(page))
        parameters: dict[str, object] = {}
        presented = self.workspace.presented.get(page)
        digest = self.autosave.get_digest(presented.id if presented else page)
        if digest and links.select_query_values(values) != values:
            parameters["mine"] = digest
        if self.talk:
            parameters["scene"] = self.talk.index + 1
        return links.format_query(values, **parameters)

    def take_over(self, previous: "DeckSession") -> None:
        """Continue the session that this tab had before a reload."""
        with previous.lock:
            vars(self.workspace).update(vars(previous.workspace))
            self.editor, self.autosave, self.talk = previous.editor, previous.autosave, previous.talk
            self.room_backups, self.last_command_id = previous.room_backups, previous.last_command_id
            previous.release_work()
        if self.talk:
            self.talk.prefetcher = None
            self.present_scene(self.talk.index)

    def release_work(self) -> None:
        """Drop all work. If the browser returns, it gets a new session and sends its stored copy."""
        self.is_released = True
        vars(self.workspace).update(vars(Workspace()))
        self.editor, self.autosave, self.talk, self.export = DeckEditor(), Autosave(), None, None
        self.room_backups, self.received_files, self.partial_files, self.reply = [], {}, {}, {}
        registry.close_session(self)

    def _open_scene(self, talk: Talk, index: int, values: State) -> None:
        document = talk.documents[index] = Document(dict(values), talk.format_document_id(index))
        self.autosave.entries[document.id] = AutosaveEntry()


def get_deck_session() -> DeckSession:
    session: DeckSession | None = st.session_state.get(_KEY)
    if session is None or session.is_released:
        session = st.session_state[_KEY] = DeckSession(get_workspace(), get_session_id())
        registry.add_session(session)
    return session
