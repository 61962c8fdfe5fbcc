"""The room's data, permissions and rate limits. This module does not import Streamlit."""

import hashlib
import math
import secrets
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from otviz import InputError

KINDS = ("shape", "guess")
MAX_DRAWING_COUNT = 60
MAX_NAME_LENGTH = 24
MAX_QUESTION_LENGTH = 120
MIN_SEND_INTERVAL_SECONDS = 2.0
MAX_SENDS_PER_MINUTE = 300
"""For the whole room, because one person can obtain many guest tokens."""

_CODE_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # without easily confused characters
_CODE_LENGTH = 12  # 59 bits


@dataclass(frozen=True)
class Credentials:
    """A browser's cookies: the presenter's `key`, or the room's `code` and a random `guest` token."""

    key: str = ""
    code: str = ""
    guest: str = ""

    @property
    def sender(self) -> str:
        """A public id of the guest, from which the `guest` token cannot be recovered."""
        return hashlib.sha256(ascii(self.guest).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Prompt:
    """What the room is asked to draw. A guess lies between `low` and `high`."""

    kind: str = "shape"
    question: str = ""
    low: float = 0.0
    high: float = 10.0


@dataclass(frozen=True)
class Entry:
    id: int
    """Unchanged when the guest replaces the drawing."""
    sender: str
    name: str
    drawing: Any

    @property
    def label(self) -> str:
        return self.name or f"Drawing {self.id}"


class Room:
    """One per server and thread-safe. A rejected call raises InputError and changes nothing."""

    def __init__(self, key: str, clock: Callable[[], float] = time.monotonic) -> None:
        characters = "".join(secrets.choice(_CODE_ALPHABET) for _ in range(_CODE_LENGTH))
        self.code = "-".join(characters[start : start + 4] for start in range(0, _CODE_LENGTH, 4))
        self.id = secrets.token_hex(4)
        """Distinguishes this room from one before a restart. It is not secret."""
        self.prompt = Prompt()
        self.locked = False
        self.version = 0
        """Incremented by every change."""
        self._key, self._clock = key, clock
        # Entries are stored by prompt kind, so that changing the kind discards none.
        self._entries: dict[str, dict[str, Entry]] = {kind: {} for kind in KINDS}
        self._cleared: dict[str, dict[str, Entry]] = {}
        self._recent_sends: deque[tuple[float, str]] = deque()
        self._last_id = 0
        self._lock = threading.RLock()

    def is_presenter(self, credentials: Credentials) -> bool:
        return bool(self._key) and _matches_secret(credentials.key, self._key)

    def is_guest(self, credentials: Credentials) -> bool:
        return bool(credentials.guest) and _matches_secret(
            credentials.code.lower().replace("-", ""), self.code.replace("-", "")
        )

    def submit_drawing(
        self, credentials: Credentials, prompt: Prompt, name: str, create_drawing: Callable[[], Any]
    ) -> None:
        """Add or replace the guest's drawing for `prompt`. `create_drawing` runs only if permitted."""
        with self._lock:
            self._require_can_submit(credentials, prompt)
            self._enforce_rate_limit(credentials.sender)
        drawing = create_drawing()
        with self._lock:
            self._require_can_submit(credentials, prompt)
            self._set_entry(credentials.sender, name, drawing)

    def restore_drawings(self, credentials: Credentials, drawings: Sequence[tuple[str, Any]]) -> None:
        """Add (sender, drawing) pairs from a backup, except for senders who already have an entry."""
        with self._lock:
            self._require_presenter(credentials)
            entries = self._entries[self.prompt.kind]
            for sender, drawing in drawings:
                if sender not in entries and len(entries) < MAX_DRAWING_COUNT:
                    self._set_entry(sender, "", drawing)

    def _set_entry(self, sender: str, name: str, drawing: Any) -> None:
        entries = self._entries[self.prompt.kind]
        if sender not in entries:
            self._last_id += 1
        entry_id = entries[sender].id if sender in entries else self._last_id
        entries[sender] = Entry(entry_id, sender, sanitize_text(name, MAX_NAME_LENGTH), drawing)
        self._cleared.pop(self.prompt.kind, None)
        self.version += 1

    def get_guest_entry(self, credentials: Credentials) -> Entry | None:
        """Return the guest's own entry, the only one that a guest may read."""
        return self._entries[self.prompt.kind].get(credentials.sender) if self.is_guest(credentials) else None

    def get_snapshot(self, credentials: Credentials) -> tuple[int, Prompt, list[Entry]]:
        """Return a consistent snapshot of the version, the prompt and its entries in order of arrival."""
        with self._lock:
            self._require_presenter(credentials)
            return self.version, self.prompt, list(self._entries[self.prompt.kind].values())

    def list_all_entries(self, credentials: Credentials) -> tuple[int, Prompt, dict[str, list[Entry]]]:
        """Return a consistent snapshot of the version, the prompt and the entries of every kind."""
        with self._lock:
            self._require_presenter(credentials)
            return self.version, self.prompt, {kind: list(self._entries[kind].values()) for kind in KINDS}

    def remove_entry(self, credentials: Credentials, entry_id: int) -> None:
        with self._lock:
            self._require_presenter(credentials)
            for kind, entries in self._entries.items():
                self._entries[kind] = {
                    sender: entry for sender, entry in entries.items() if entry.id != entry_id
                }
            self.version += 1

    def clear_entries(self, credentials: Credentials) -> None:
        """Remove the entries of the current kind. This can be undone until the next drawing arrives."""
        with self._lock:
            self._require_presenter(credentials)
            kind = self.prompt.kind
            if self._entries[kind]:
                self._cleared[kind], self._entries[kind] = self._entries[kind], {}
                self.version += 1

    @property
    def can_undo_clear(self) -> bool:
        return self.prompt.kind in self._cleared

    def undo_clear(self, credentials: Credentials) -> None:
        with self._lock:
            self._require_presenter(credentials)
            if self.can_undo_clear:
                self._entries[self.prompt.kind] = self._cleared.pop(self.prompt.kind)
                self.version += 1

    def set_locked(self, credentials: Credentials, locked: bool) -> None:
        with self._lock:
            self._require_presenter(credentials)
            self.locked = locked
            self.version += 1

    def update_prompt(self, credentials: Credentials, **changes: Any) -> None:
        """Change fields of the prompt."""
        with self._lock:
            self._require_presenter(credentials)
            prompt = replace(self.prompt, **changes)
            if prompt.kind not in KINDS:
                raise InputError(f"The room draws a shape or a guess, not {prompt.kind!r}.")
            if not 0 < prompt.high - prompt.low < math.inf:
                raise InputError("The range must end above its start.")
            if (prompt.low, prompt.high) != (self.prompt.low, self.prompt.high):
                if self._entries["guess"]:
                    raise InputError("The guesses were drawn on this range. Clear them to change it.")
                self._cleared.pop("guess", None)
            self.prompt = replace(prompt, question=sanitize_text(prompt.question, MAX_QUESTION_LENGTH))
            self.version += 1

    def _require_presenter(self, credentials: Credentials) -> None:
        if not self.is_presenter(credentials):
            raise InputError("Only the presenter can do that.")

    def _require_can_submit(self, credentials: Credentials, prompt: Prompt) -> None:
        if not self.is_guest(credentials):
            raise InputError("Scan the code on the presenter’s screen to join the room.")
        if self.locked:
            raise InputError("The room is locked. Your drawing stays here until it opens.")
        if replace(prompt, question=self.prompt.question) != self.prompt:
            raise InputError("The presenter has just asked for something else. Look, then send again.")
        entries = self._entries[prompt.kind]
        if credentials.sender not in entries and len(entries) >= MAX_DRAWING_COUNT:
            raise InputError(f"The room is full, with {MAX_DRAWING_COUNT} drawings.")

    def _enforce_rate_limit(self, sender: str) -> None:
        now = self._clock()
        while self._recent_sends and now - self._recent_sends[0][0] >= 60:
            self._recent_sends.popleft()
        if any(
            other == sender and now - sent_at < MIN_SEND_INTERVAL_SECONDS
            for sent_at, other in self._recent_sends
        ):
            raise InputError("That was quick. Wait a moment, then send again.")
        if len(self._recent_sends) >= MAX_SENDS_PER_MINUTE:
            raise InputError("The room is busy. Wait a moment, then send again.")
        self._recent_sends.append((now, sender))


def sanitize_text(text: str, max_length: int) -> str:
    """Return `text` as one line of at most `max_length` characters, without control codes or surrogates."""
    line = " ".join(text.split())
    return "".join(character for character in line if unicodedata.category(character) not in ("Cc", "Cs"))[
        :max_length
    ]


def _matches_secret(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given.encode(), secret.encode())
