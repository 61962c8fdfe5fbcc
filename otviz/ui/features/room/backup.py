"""Backs up the room, which is in the server's memory, in the presenter's browser to survive a restart.

There is one backup for each room and prompt kind, without guests' names. It belongs to no page, so no link
or scene can contain it. It is restored only on request, because it may come from an unrelated event.
"""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from otviz import InputError
from otviz.ui.features.decks.session import DeckSession, get_deck_session
from otviz.ui.features.room import access, errors
from otviz.ui.features.room.access import ROOM
from otviz.ui.features.room.definition import Backup, RoomModel
from otviz.ui.features.room.drawings import normalize_drawing
from otviz.ui.features.room.model import MAX_DRAWING_COUNT, Prompt
from otviz.ui.features.room.polling import poll_for_change
from otviz.ui.state.store import ModelState

_BACKUP_SCHEMA = TypeAdapter(Backup)
_MAX_BACKUP_COUNT = 6
_POLL_SECONDS = 1.0


def track_room(session: DeckSession, *, is_on_room_page: bool) -> None:
    """Keep the presenter's backup up to date, whichever page is open."""
    if not (session.is_resumed and access.get_room_url() and access.is_presenter()):
        return
    version, prompt, entries_by_kind = ROOM.list_all_entries(access.get_credentials())
    backups = _list_earlier_backups(session)
    for kind in sorted(entries_by_kind, key=lambda kind: kind == prompt.kind):  # The current kind is last.
        if drawings := [{"sender": entry.sender, **entry.drawing} for entry in entries_by_kind[kind]]:
            backups.append({"room": ROOM.id, **asdict(replace(prompt, kind=kind)), "sent": drawings})
    session.room_backups = backups[-_MAX_BACKUP_COUNT:]
    if not is_on_room_page:  # which polls the room itself
        poll_for_change(lambda: ROOM.version, version, _POLL_SECONDS)


def offer_restore(state: ModelState[RoomModel]) -> None:
    """Show buttons that restore or discard the backups of the latest earlier room."""
    session = get_deck_session()
    _migrate_version_1(session, state)
    if not (earlier := _list_earlier_backups(session)):
        return
    offered = [backup for backup in earlier if backup["room"] == earlier[-1]["room"]]

    def discard_backups() -> None:
        session.room_backups = [backup for backup in session.room_backups if backup not in offered]

    def restore_backups() -> None:
        if all(errors.try_action(_restore_backup, backup) for backup in offered):
            discard_backups()

    with st.container(key="room-offer", horizontal=True, gap="xsmall"):
        drawing_count = sum(len(backup["sent"]) for backup in offered)
        st.button(f"Bring back {drawing_count} from before", on_click=restore_backups)
        st.button("Discard", type="tertiary", on_click=discard_backups)


def _list_earlier_backups(session: DeckSession) -> list[dict[str, Any]]:
    return [backup for backup in session.room_backups if backup["room"] != ROOM.id]


def _migrate_version_1(session: DeckSession, state: ModelState[RoomModel]) -> None:
    if stored_backups := state.model.drawing:
        known_keys = [(backup["room"], backup["kind"]) for backup in session.room_backups]
        new_backups = [
            dict(backup) for backup in stored_backups if (backup["room"], backup["kind"]) not in known_keys
        ]
        session.room_backups = new_backups + session.room_backups
        state["drawing"] = []


def _restore_backup(stored_backup: dict[str, Any]) -> None:
    try:
        backup = _BACKUP_SCHEMA.validate_python(stored_backup)
        prompt = Prompt(backup["kind"], backup["question"], backup["low"], backup["high"])
        drawings = [
            (entry["sender"], normalize_drawing(prompt, {"drawing": entry["drawing"]}))
            for entry in backup["sent"][:MAX_DRAWING_COUNT]
        ]
    except (ValidationError, InputError) as error:
        raise InputError("This copy of the room is damaged. Discard it.") from error
    credentials = access.get_credentials()
    changes = asdict(prompt) if prompt.kind == "guess" else {"kind": "shape", "question": prompt.question}
    ROOM.update_prompt(credentials, **changes)
    ROOM.restore_drawings(credentials, drawings)
