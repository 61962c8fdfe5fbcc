"""Records of a session's work for its own browser to store (`web/storage.js`).

A record is a serialized deck; a page's values are a deck of one scene. Its `kind` is a page's name, a
presented scene's document id, `DECK` or `ROOM_BACKUP`. Whatever is opened gets a new slot, so that it never
overwrites earlier work.
"""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from otviz import InputError
from otviz.io.decks import Deck, compute_file_name, deserialize_deck, serialize_deck
from otviz.ui.state.store import PLAYER_KEY

DECK = "deck"
ROOM_BACKUP = "room-backup"
_MAX_INLINE_BYTES = 2**20  # The browser fetches larger files over HTTP, which has no message size limit.

Record = dict[str, Any]


@dataclass
class AutosaveEntry:
    is_own: bool = False
    """Made or changed by this user, and not merely opened."""
    base_digest: str | None = None
    """The digest of the stored record that it continues."""
    launch_digest: str | None = None
    """For a deck, the digest of the file given to `otviz` that it is an edited copy of."""
    slot: str = field(default_factory=lambda: secrets.token_hex(8))
    content: Deck | None = None
    record: Record | None = None
    files: dict[str, bytes] = field(default_factory=dict)


class Autosave:
    def __init__(self) -> None:
        self.entries: dict[str, AutosaveEntry] = {}
        self._sent_file_names: set[str] = set()

    def update_entry(
        self, kind: str, content: Deck, label: str, *, is_work: bool, is_default: bool = False
    ) -> None:
        """Bring the record of `kind` up to date.

        `is_work` says that `content` holds more than a URL can. With `is_default`, it is what a new session
        starts with, and gets no record until the user has changed it.
        """
        entry = self.entries.setdefault(kind, AutosaveEntry())
        if content == entry.content:
            return
        if entry.content is not None and _remove_playback(entry.content) != _remove_playback(content):
            entry.is_own = True
        if entry.record and entry.record["isWork"] and not is_work:
            # A preset or an empty deck does not overwrite the work.
            entry.slot, entry.base_digest = secrets.token_hex(8), entry.record["digest"]
        entry.content, entry.record = content, None
        if is_default and not entry.is_own:
            return
        # Bytes cache their hash, so an upload is named once and not at every stroke over it.
        names = {data: name for name, data in self.get_files().items()}
        try:
            text, files = serialize_deck(
                content, lambda data: names.get(data) or compute_file_name(data), math.inf
            )
        except InputError as error:
            raise InputError(f"This view is too large to outlive a reload. {error}") from error
        digest = compute_file_name(text)[:20]
        entry.files = files | {digest: text}
        entry.record = {
            "slot": entry.slot,
            "kind": kind,
            "digest": digest,
            "base": entry.base_digest,
            "launchDigest": entry.launch_digest,
            "files": list(entry.files),
            "sizes": [len(data) for data in entry.files.values()],
            "label": label,
            "own": entry.is_own,
            "isWork": is_work,
        }

    def get_digest(self, kind: str) -> str | None:
        record = self.entries.get(kind, AutosaveEntry()).record
        return record["digest"] if record else None

    def get_files(self) -> dict[str, bytes]:
        entries = list(self.entries.values())  # The HTTP routes call this from another thread.
        return {name: data for entry in entries for name, data in entry.files.items()}

    def create_payload(self) -> dict[str, Any]:
        """Every record, and the small files that no earlier payload held."""
        files, inline_files, remaining_bytes = self.get_files(), {}, _MAX_INLINE_BYTES
        for name in files.keys() - self._sent_file_names:
            if len(files[name]) <= remaining_bytes:
                inline_files[name] = files[name]
                remaining_bytes -= len(files[name])
        self._sent_file_names = set(files)
        records = [entry.record for entry in self.entries.values() if entry.record]
        return {"records": records, "files": inline_files}


def _remove_playback(deck: Deck) -> Deck:
    """Pausing somebody's link does not make it the user's latest work."""
    scenes = (replace(scene, values=scene.values | {PLAYER_KEY: None}) for scene in deck.scenes)
    return replace(deck, scenes=tuple(scenes))


def deserialize_record(record: Record, received_files: Mapping[str, bytes]) -> Deck:
    """The content of a record whose files the browser has sent back."""
    if not all(name in received_files for name in record["files"]):
        raise InputError("A file of it did not reach the server. Try again.")
    files = {name: received_files[name] for name in record["files"]}
    return deserialize_deck(files[record["digest"]], files, math.inf)
