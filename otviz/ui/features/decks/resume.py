"""The start of a session: from its URL, from the session before a reload, or from the browser's records."""

import os
import secrets
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from otviz import InputError
from otviz.io import links
from otviz.io.decks import Deck, compute_file_name, deck_bytes
from otviz.ui.features.decks import registry
from otviz.ui.features.decks.autosave import DECK, ROOM_BACKUP, AutosaveEntry, Record, deserialize_record
from otviz.ui.features.decks.built_in import BUILT_IN_DECKS, load_deck
from otviz.ui.features.decks.session import DeckSession
from otviz.ui.features.decks.talk import Talk, create_introduction_deck
from otviz.ui.state.store import State

_LAUNCH_ID = secrets.token_hex(8)
_MISSING_WORK = (
    "This address refers to a drawing or upload that is kept in another browser, or no longer in this one. "
    "Ask for the link from the Share button, which carries it."
)


def describe_launch() -> dict[str, str] | None:
    """What tells the browser's copies of the deck given to `otviz` from its other decks."""
    try:
        launched = _read_launched_deck()
    except InputError:  # `resume_from_records` reports it
        return None
    return {"id": _LAUNCH_ID, "digest": launched[1]} if launched else None


def read_url(session: DeckSession, page: str, parameters: dict[str, str], *, is_reconnect: bool) -> None:
    """Presets and settings are shown at once. Drawings have to wait for the browser.

    So does a reconnected tab, for which Streamlit reports the URL that it was loaded with.
    """
    session.has_read_url = True
    if is_reconnect or ("v" in parameters and parameters.keys() & {"mine", "drawn", "scene"}):
        session.is_waiting_for_browser = True
    elif (values := links.read_link(urlencode(parameters))) is not None:
        session.open_view(page, values)


def resume_previous_session(session: DeckSession, page: str, token: str) -> None:
    """It holds what the browser had no time to store, and spares it from sending its files again."""
    previous = registry.find_session(token)
    if previous is None or registry.is_connected(previous) or _is_edited(session, page):
        session.has_takeover_failed = True
        return
    session.take_over(previous)
    session.is_resumed, session.is_waiting_for_browser = True, False


def resume_from_records(
    session: DeckSession, page: str, handshake: dict[str, Any], is_presenter: bool
) -> None:
    """`handshake` holds the browser's URL and the records that `web/resume.js` has selected."""
    parameters = dict(parse_qsl(handshake["search"]))
    is_edited = _is_edited(session, page) and not handshake["isReconnect"]
    records = {
        record["kind"]: record for record in handshake["records"] if not is_edited or record["kind"] != page
    }
    try:
        if is_presenter:
            _open_launched_deck(session, records.get(DECK))
        scene_values = _restore_records(session, list(records.values()))
        if _resume_talk(session, parameters.get("scene", ""), handshake["talk"], scene_values):
            return
        is_stored = page in records and records[page]["digest"] == parameters.get("mine")
        if (session.is_waiting_for_browser or handshake["isReconnect"]) and not is_stored:
            if (values := links.read_link(handshake["search"], handshake["fragment"])) is not None:
                session.open_view(page, values)
            if "mine" in parameters:
                session.set_reply(problem=_MISSING_WORK)
    finally:
        if handshake["refusal"]:  # The cause of whatever else is missing.
            session.set_reply(problem=handshake["refusal"])
        session.is_resumed, session.is_waiting_for_browser = True, False
        session.received_files.clear()


def open_record(session: DeckSession, record: Record, content: Deck, base_digest: str | None) -> None:
    if record["kind"] == DECK:
        session.open_deck(content, base_digest, record.get("launchDigest"))
    else:
        scene = content.scenes[0]
        session.open_view(scene.page, scene.values, is_own=record["own"], base_digest=base_digest)


def _is_edited(session: DeckSession, page: str) -> bool:
    entry = session.autosave.entries.get(page)
    return bool(session.workspace.get_work(page).has_edit_events or (entry and entry.is_own))


def _restore_records(session: DeckSession, records: list[Record]) -> dict[int, State]:
    """Returns the values of the scenes that were edited in a talk, by index."""
    scene_values = {}
    for record in records:
        try:
            content = deserialize_record(record, session.received_files)
        except InputError as error:
            session.set_reply(problem=f"Work kept in this browser could not be opened. {error}")
            continue
        if record["kind"] == ROOM_BACKUP:
            session.room_backups = content.scenes[0].values["backups"]
            session.autosave.entries[ROOM_BACKUP] = AutosaveEntry(is_own=True)
        elif record["kind"].startswith("scene-"):
            scene_values[int(record["kind"].rpartition("-")[2])] = content.scenes[0].values
        else:
            open_record(session, record, content, record["digest"])
    return scene_values


def _resume_talk(
    session: DeckSession, scene_number: str, tab_talk: dict[str, Any] | None, scene_values: dict[int, State]
) -> bool:
    """Whether the URL names a scene that can be presented. `tab_talk` describes the talk of this tab."""
    talk = Talk(id=tab_talk["id"]) if tab_talk else Talk()
    if tab_talk and tab_talk["isIntroduction"]:
        talk.substitute_deck = create_introduction_deck()
    scene_count = len((talk.substitute_deck or session.editor.deck).scenes)
    if not (scene_number.isdecimal() and scene_count):
        return False
    edited_values = {index: values for index, values in scene_values.items() if index < scene_count}
    session.resume_talk(talk, int(scene_number[:3]) - 1, edited_values)
    return True


def _open_launched_deck(session: DeckSession, stored_deck: Record | None) -> None:
    """The browser's edited copy, if it has one, is opened over it, and Undo leads back to the file."""
    try:
        launched = _read_launched_deck()
    except InputError as error:
        session.set_reply(problem=str(error))
        return
    if launched is None or (stored_deck and stored_deck["isFromThisTab"]):
        return
    session.open_deck(launched[0], launch_digest=launched[1])
    session.set_reply(openPanel=True)


def _read_launched_deck() -> tuple[Deck, str] | None:
    name = os.environ.get("OTVIZ_DECK")
    if not name:
        return None
    path = Path(name)
    return _read_deck_version(
        name, path.stat().st_mtime_ns if name not in BUILT_IN_DECKS and path.exists() else 0
    )


@lru_cache(maxsize=1)
def _read_deck_version(name: str, _modification_time: int) -> tuple[Deck, str]:
    deck = load_deck(name)
    return deck, compute_file_name(deck_bytes(deck))
