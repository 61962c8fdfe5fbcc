"""Figures as data. A page shows them, and the exporter writes the same ones to HTML."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from otviz.ui.components.component import Component, EventHandlers
from otviz.ui.state import waiting
from otviz.ui.state.store import PageState


@dataclass(frozen=True)
class ComponentFigure:
    name: str
    """Unique on its page."""
    component: Component
    data: Mapping[str, Any]


@dataclass(frozen=True)
class HtmlFigure:
    html: str
    """Users' text in it must be escaped."""


@dataclass(frozen=True)
class CodeFigure:
    python_code: str


@dataclass(frozen=True)
class ProgressFigure:
    format_html: Callable[[], str]
    """Called repeatedly while the page waits for jobs."""


@dataclass(frozen=True)
class FigureGroup:
    key: str
    """Its container has the CSS class `st-key-KEY`."""
    figures: Sequence["Figure"]


Figure = ComponentFigure | HtmlFigure | CodeFigure | ProgressFigure | FigureGroup


def show_figures(
    state: PageState,
    figures: Sequence[Figure],
    handlers: Mapping[str, EventHandlers] | None = None,
    extra_data: Mapping[str, Mapping[str, Any]] | None = None,
) -> None:
    """`handlers` and `extra_data` are by figure name. `extra_data` is what only a live session has."""
    handlers, extra_data = handlers or {}, extra_data or {}
    for figure in figures:
        match figure:
            case ComponentFigure(name, component, data):
                component(
                    state.format_key(name), {**data, **extra_data.get(name, {})}, **handlers.get(name, {})
                )
            case HtmlFigure(html):
                st.html(html)
            case CodeFigure(python_code):
                st.code(python_code, language="python", wrap_lines=True)
            case ProgressFigure(format_html):
                waiting.show_progress(format_html)
            case FigureGroup(key, children):
                with st.container(key=key, gap=None):
                    show_figures(state, children, handlers, extra_data)
