"""Runs the commands that `web/` sends. Each is `{"id", "type", ...}`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from otviz import InputError
from otviz.io import links
from otviz.io.decks import TEXT_PAGE_NAME, Deck, Scene, deck_bytes, read_deck
from otviz.io.markdown import escape_markdown
from otviz.ui.features.decks import resume
from otviz.ui.features.decks.autosave import DECK, AutosaveEntry, deserialize_record
from otviz.ui.features.decks.built_in import BUILT_IN_DECKS
from otviz.ui.features.decks.export import prepare_scenes
from otviz.ui.features.decks.redaction import redact_deck, redact_values
from otviz.ui.features.decks.scene_builder import SceneBuilder
from otviz.ui.features.decks.session import DeckSession
from otviz.ui.page_registry import PAGES

Command = dict[str, Any]


def run_commands(session: DeckSession, page: str, commands: list[Command], is_presenter: bool) -> None:
    """The browser repeats a command until it is acknowledged, so each is run once, in order."""
    with session.lock:
        for command in commands:  # The others act on the work that these bring.
            with report_errors(session):
                if not session.is_resumed and command["type"] == "takeOver":
                    resume.resume_previous_session(session, page, command["token"])
                elif not session.is_resumed and command["type"] == "resume":
                    resume.resume_from_records(session, page, command, is_presenter)
        for command in commands:
            if session.is_resumed and command["id"] > session.last_command_id:
                # An IndexError means that the scene has been deleted meanwhile.
                with report_errors(session), suppress(IndexError):
                    session.last_command_id = command["id"]
                    _edit_deck(session, page, command)
                    _open_content(session, command)
                    _show_scene(session, command)
                    _produce_output(session, page, command)


@contextmanager
def report_errors(session: DeckSession) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        session.set_reply(problem=str(error))


def _edit_deck(session: DeckSession, page: str, command: Command) -> None:
    editor = session.editor

    def capture_view(section: int) -> Scene:
        values = dict(session.workspace.get_document(page).values)
        return Scene(page, redact_values(page, values) if PAGES[page].is_live else values, section=section)

    match command:
        case {"type": "add", "title": str(title), "section": int(section)}:
            editor.add_scene(replace(capture_view(section), title=escape_markdown(title)))
        case {"type": "retake", "index": int(index), "section": int(section)}:
            session.stop_talk()
            editor.replace_view(index, capture_view(section))
        case {"type": "write", "index": None, "text": str(text)}:
            editor.set_title(text)
        case {"type": "write", "index": int(index), "name": str(field_name), "text": str(text)}:
            editor.set_scene_text(index, field_name, text)
            session.previewed_index = index
        case {"type": "move", "index": int(index), "newIndex": int(new_index)}:
            session.stop_talk()
            editor.move_scene(index, new_index)
        case {"type": "remove", "index": int(index)}:
            session.stop_talk()
            editor.remove_scene(index)
        case {"type": "undo"}:
            session.stop_talk()
            if editor.is_undo_replacing_deck():  # The deck that goes stays in the browser's earlier work.
                session.autosave.entries[DECK] = AutosaveEntry(is_own=True)
            editor.undo_edit()


def _open_content(session: DeckSession, command: Command) -> None:
    match command:
        case {"type": "new"}:
            session.open_deck(Deck())
        case {"type": "openBuiltIn", "name": str(name)} if name in BUILT_IN_DECKS:
            session.open_deck(BUILT_IN_DECKS[name]())
        case {"type": "open", "fileName": str(name)}:
            if name not in session.received_files:
                raise InputError("The deck did not reach the server. Open it again.")
            session.open_deck(read_deck(session.received_files.pop(name)))
        case {"type": "recall", "record": dict(record), "isContinued": bool(is_continued)}:
            content = deserialize_record(record, session.received_files)
            for name in record["files"]:
                session.received_files.pop(name, None)
            session.stop_talk()
            resume.open_record(
                session, record | {"own": True}, content, record["digest"] if is_continued else None
            )
            session.next_page = None if record["kind"] == DECK else content.scenes[0].page


def _show_scene(session: DeckSession, command: Command) -> None:
    match command:
        case {"type": "addText"}:
            session.editor.add_scene(Scene(TEXT_PAGE_NAME))
            session.stop_talk()
            session.next_page = TEXT_PAGE_NAME
            session.previewed_index = len(session.editor.deck.scenes) - 1
        case {"type": "show", "index": int(index)}:
            scene = session.editor.deck.scenes[index]
            session.stop_talk()
            session.open_view(scene.page, scene.values)
            session.next_page, session.previewed_index = scene.page, index
            session.set_reply(scrollTo=scene.section)
        case {"type": "present", "index": int(index)}:
            session.present_scene(index)
        case {"type": "present", "index": None}:
            session.stop_talk()


def _produce_output(session: DeckSession, page: str, command: Command) -> None:
    """Whatever leaves the browser is redacted here."""
    match command:
        case {"type": "share"}:
            values = session.get_stored_values(page, session.workspace.get_document(page))
            session.set_reply(link=links.create_share_link(page, redact_values(page, values)))
        case {"type": "save"}:
            session.set_reply(file=deck_bytes(redact_deck(session.editor.deck)), suffix=".otviz")
        case {"type": "export", "includeNotes": bool(include_notes)}:
            scenes = prepare_scenes(session.editor.deck, include_notes=include_notes)
            session.export = SceneBuilder(scenes, session.streamlit_session_id, keep_figures=True)
        case {"type": "acknowledgeReply", "replyId": reply_id} if reply_id == session.reply.get("id"):
            session.reply = {}
