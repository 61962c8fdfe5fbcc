"""The store of every page's inputs and settings.

Values are plain data: what JSON holds, and bytes. Replace a value; never change it in place.
Widgets and components are only bound to the store, so `restore_values` is enough to set up any page.
"""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

import streamlit as st

from otviz.ui.state.model import PageModel

State = dict[str, Any]
M = TypeVar("M", bound=PageModel)

_KEY = "otviz-store"
PLAYER_KEY = "player"
"""The value that holds a page's playback settings. Changing it is no edit."""
INITIAL_DOCUMENT_ID = "work-0"
"""The id of the document that a session starts with. `web/outbox.js` replays events on it after a reload."""


@dataclass(eq=False)
class Document:
    """What one page has open: the user's own work, a link or a scene."""

    values: State = field(default_factory=dict)
    id: str = INITIAL_DOCUMENT_ID
    transient: dict[str, Any] = field(default_factory=dict)
    """Undo history and other data that describes `values` and is never saved."""
    applied_event_ids: dict[str, int] = field(default_factory=dict)
    """The id of the last event applied, by component key."""
    invalid_names: set[str] = field(default_factory=set)
    """Values that the page's model has replaced by defaults, of which the user has not been told yet."""
    has_run: bool = False
    """Whether its page has completed a run on it, which fills in defaults and replaces invalid values."""

    @property
    def has_edit_events(self) -> bool:
        return any(not key.endswith(f"-{PLAYER_KEY}") for key in self.applied_event_ids)


@dataclass(eq=False)
class Workspace:
    """One session's documents, by page. A presented scene hides its page's work and never replaces it."""

    work: dict[str, Document] = field(default_factory=dict)
    presented: dict[str, Document] = field(default_factory=dict)
    defaults: dict[str, State] = field(default_factory=dict)
    current_page: str = ""

    def get_work(self, page: str) -> Document:
        return self.work.setdefault(page, Document())

    def get_document(self, page: str) -> Document:
        return self.presented.get(page) or self.get_work(page)


def get_workspace() -> Workspace:
    """Keep the result for a change of several steps: Streamlit can stop a run at each call of this."""
    workspace: Workspace = st.session_state.setdefault(_KEY, Workspace())
    return workspace


class PageState:
    """One page's values in this session, by name. They persist across reruns and changes of page."""

    def __init__(self, page: str, defaults: State) -> None:
        self.page = page
        self.defaults = defaults
        self._workspace = get_workspace()

    def __getitem__(self, name: str) -> Any:
        return self._workspace.get_document(self.page).values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._workspace.get_document(self.page).values[name] = value

    def __delitem__(self, name: str) -> None:
        del self._workspace.get_document(self.page).values[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self._workspace.get_document(self.page).values.get(name, default)

    @property
    def transient(self) -> dict[str, Any]:
        """Unsaved data of the open document. A link or a scene has its own, so undo cannot cross them."""
        return self._workspace.get_document(self.page).transient

    def format_key(self, name: str) -> str:
        """A key for the widget that shows `name`, unique across pages."""
        return f"{self.page}-{name}"


class ModelState(PageState, Generic[M]):
    """A page's state, read through its typed `model` and written by name."""

    def __init__(self, page: str, model_type: type[M]) -> None:
        super().__init__(page, _get_defaults(model_type))
        self._model_type = model_type
        self._workspace.defaults[page], self._workspace.current_page = self.defaults, page
        self._model = self._validate_values()

    @property
    def model(self) -> M:
        """The current values. Any that is invalid returns to its default, here and in the store."""
        values = self._workspace.get_document(self.page).values
        if any(values.get(name) is not value for name, value in self._model):
            self._model = self._validate_values()
        return self._model

    def _validate_values(self) -> M:
        document = self._workspace.get_document(self.page)
        model, invalid_names = self._model_type.parse_values(document.values)
        document.values = dict(model)
        document.invalid_names |= invalid_names
        return model


@cache
def _get_defaults(model_type: type[PageModel]) -> State:
    return dict(model_type())


def has_user_data(value: object) -> bool:
    """Whether `value` holds a drawing or an upload."""
    if isinstance(value, dict):
        return "drawing" in value or "upload" in value or any(map(has_user_data, value.values()))
    return isinstance(value, list) and any(map(has_user_data, value))


def get_snapshot(page: str) -> State:
    """A copy of the values of `page`."""
    return dict(get_workspace().get_document(page).values)


def restore_values(page: str, values: State) -> None:
    """Replace the state of `page`. Values left out return to their defaults on its next run."""
    get_workspace().work[page] = Document(dict(values))


def compute_digest(value: Any) -> str:
    """A digest of plain data, valid within this process. Bytes cache their hash, so it is quick."""
    text = json.dumps(value, sort_keys=True, default=lambda data: [hash(data), len(data)])
    return hashlib.sha256(text.encode()).hexdigest()[:24]
