"""The figure types of the lessons. Building them calls nothing in Streamlit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from otviz import InputError
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure, HtmlFigure
from otviz.ui.components.layout import format_note
from otviz.ui.state.store import State

M = TypeVar("M")

WEB_DIRECTORY = Path(__file__).parent / "web"

Reducer = Callable[[Any], State]
"""From the value of a browser event to the stored values that it sets."""


@dataclass(frozen=True)
class InteractiveFigure(ComponentFigure):
    reducers: Mapping[str, Reducer]
    """By event name."""


@dataclass(frozen=True)
class SettingsFigure(ComponentFigure):
    """A figure that edits `data["settings"]` without waiting for the server. See `web/settings.js`."""

    stored_names: Mapping[str, str]
    """The stored name of each setting."""


def create_component(script: Path, *style_sheets: Path) -> Component:
    """A component with the lessons' shared styles before `style_sheets`. Call it at import."""
    return Component(script, WEB_DIRECTORY / "figure.css", *style_sheets, saves_as_svg=True)


def create_note(text: str) -> HtmlFigure:
    return HtmlFigure(format_note(text))


def build_section(builders: Sequence[Callable[[M], list[Figure]]], model: M, section: int) -> list[Figure]:
    """The figures of `builders[section]`. A deck may name a `section` that does not exist."""
    try:
        return builders[section](model) if section < len(builders) else []
    except InputError as error:
        return [create_note(str(error))]
