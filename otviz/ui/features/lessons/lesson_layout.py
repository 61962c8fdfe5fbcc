"""The layout of a lesson: a heading, sections with their figures, and a link to the next page."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz.ui.components import layout
from otviz.ui.components.component import EventHandlers
from otviz.ui.components.figures import show_figures
from otviz.ui.features.lessons.figures import WEB_DIRECTORY, InteractiveFigure, Reducer, SettingsFigure
from otviz.ui.page_definition import M, PageDefinition
from otviz.ui.state import acknowledgements
from otviz.ui.state.store import ModelState, PageState, State, compute_digest

_STYLE = f"<style>{(WEB_DIRECTORY / 'article.css').read_text(encoding='utf-8')}</style>"


def show_lesson_heading(title: str, subtitle: str) -> None:
    """The heading of section 0, with the lesson's style sheet."""
    st.html(_STYLE)
    layout.show_heading(title, subtitle)


def show_section_heading(title: str, text: str) -> None:
    """Start the next section. Scenes store a section's index, so the order of sections must stay."""
    st.html(f'<div class="otviz-section"><h2>{escape(title)}</h2><p>{escape(text)}</p></div>')


def create_user_data_section(text: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Start the section for the user's data. Returns its input column and its result column."""
    show_section_heading("With your own distributions", text)
    return layout.create_two_columns()


def show_next_link(script: str, label: str) -> None:
    """A link to the page whose file in `pages/` is `script`."""
    with st.container(key="next-link"):
        st.page_link(f"pages/{script}", label=label, icon=":material/arrow_forward:", icon_position="right")


def show_section_figures(page: PageDefinition[M], state: ModelState[M], section: int) -> None:
    """Show the figures of `section`, and store what their events change."""
    figures = page.build_live_figures(state, section)
    handlers: dict[str, EventHandlers] = {}
    extra_data: dict[str, State] = {}
    for figure in figures:
        if isinstance(figure, InteractiveFigure):
            handlers[figure.name] = {
                event: partial(_apply_event, state, reducer) for event, reducer in figure.reducers.items()
            }
        elif isinstance(figure, SettingsFigure):
            settings = figure.data["settings"]
            handlers[figure.name] = {"edit": partial(_apply_settings, state, figure)}
            extra_data[figure.name] = {
                "revision": compute_digest(settings),
                "editId": acknowledgements.get_edit_id(state.format_key(figure.name), settings),
            }
    show_figures(state, figures, handlers, extra_data)


def _apply_event(state: PageState, reducer: Reducer, event_value: object) -> None:
    for name, value in reducer(event_value).items():
        state[name] = value


def _apply_settings(state: PageState, figure: SettingsFigure, edit: State) -> None:
    for setting, name in figure.stored_names.items():
        state[name] = edit["settings"][setting]
    acknowledgements.record_edit(state.format_key(figure.name), edit["settings"], edit["id"])
