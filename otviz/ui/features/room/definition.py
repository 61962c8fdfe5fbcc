"""The room page's stored state, and the figure of its scenes. The live room is in `model.py`."""

from typing import Any, Literal

from typing_extensions import TypedDict

from otviz.jobs.client import JobClient
from otviz.ui.components.figures import Figure, FigureGroup, HtmlFigure
from otviz.ui.features.barycenter.barycenter_figure import build_barycenter_figure
from otviz.ui.features.barycenter.problem import create_random_problem
from otviz.ui.inputs.schema import ImageInputValue, LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel, PlayerSettings
from otviz.ui.state.store import State


class BackupEntry(TypedDict):
    sender: str
    drawing: Any
    """`normalize_drawing` validates it."""


class Backup(TypedDict):
    """The prompt and the drawings of one kind in one room."""

    room: str
    kind: Literal["shape", "guess"]
    question: str
    low: float
    high: float
    sent: list[BackupEntry]


class RoomModel(PageModel):
    shape: ImageInputValue = {}
    """A guest's drawing for the prompt kind `shape`."""
    guess: LineInputValue = {}
    """A guest's drawing for the prompt kind `guess`."""
    name: str = ""
    """A guest's name."""
    player: PlayerSettings = {}
    drawing: list[Backup] = []
    """The presenter's backups, where format version 1 stored them. `backup.py` moves them to the session."""


def _build_example_figures(_model: RoomModel, _section: int, client: JobClient) -> list[Figure]:
    """Scenes and the public view show random shapes, and never the guests' drawings."""
    client.has_only_presets = True
    note = HtmlFigure('<p class="otviz-note">Nine made-up hearts stand in for the room.</p>')
    problem = create_random_problem("Heart", count=9, seed=1, size=128)
    return [FigureGroup("room-example", [note, build_barycenter_figure(problem, client)])]


def _redact_inputs(_model: RoomModel, _options: SharingOptions) -> State:
    return dict.fromkeys(("shape", "guess", "name", "drawing"))


ROOM_PAGE = PageDefinition(
    "room", "Room", "room.py", RoomModel, _build_example_figures, _redact_inputs, is_live=True
)
