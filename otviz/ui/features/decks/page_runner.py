"""A page's run, between the browser's commands before it and the server state sent after it."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from otviz.io.decks import MAX_DECK_MB, MAX_TEXT_LENGTHS, TEXT_PAGE_NAME, Scene
from otviz.render.bundler import bundle_styles
from otviz.ui.components.component import Component
from otviz.ui.features.decks import introduction, resume
from otviz.ui.features.decks.commands import report_errors, run_commands
from otviz.ui.features.decks.export import export_deck
from otviz.ui.features.decks.scene_builder import SceneBuilder
from otviz.ui.features.decks.scene_text import create_text_figure
from otviz.ui.features.decks.server_state import create_server_state
from otviz.ui.features.decks.session import DeckSession, get_deck_session
from otviz.ui.features.decks.transfer import CHUNK_BYTES
from otviz.ui.features.room import access, backup
from otviz.ui.state import waiting

_WEB = Path(__file__).parent / "web"
# The large one never changes, so Streamlit sends it once. The small one carries each run's server state.
_CONTROLS = Component(_WEB / "controls.js")
_SERVER_STATE = Component(_WEB / "server_state.js")
_SETUP = {
    "styles": bundle_styles(_WEB / "deck.css", _WEB / "markdown.css", _WEB / "talk.css"),
    "limits": MAX_TEXT_LENGTHS | {"deckMegabytes": MAX_DECK_MB, "chunkBytes": CHUNK_BYTES},
    "introductionSceneCount": len(introduction.SCENES),
}
SCENE_STYLE_SHEET = _WEB / "scene.css"
_PREFETCH_COUNT = 2
_EXPORT_POLL_SECONDS = 0.2


def run_page(page: str, streamlit_pages: Mapping[str, Page]) -> None:
    """Run the page named `page` on the values that its URL, the browser's storage or a scene gives it."""
    session, is_presenter = get_deck_session(), access.is_presenter()
    hidden_container = st.container(key="deck-controls")
    with hidden_container:
        # A restarted server knows no callbacks yet, so the commands are read from the result.
        commands = _CONTROLS("deck-commands", _SETUP)
    if not session.has_read_url:
        with report_errors(session):
            resume.read_url(session, page, st.query_params.to_dict(), is_reconnect=bool(commands))
    run_commands(session, page, commands, is_presenter)
    if session.next_page is not None and session.next_page != page:
        st.switch_page(streamlit_pages[session.next_page])
    session.next_page = None
    # A slow browser can still request the previous scene's page. Its Back button sends a command instead.
    if session.talk and page not in session.workspace.presented:
        st.switch_page(streamlit_pages[session.get_presented_scenes()[session.talk.index].page])

    with st.container(key="scene-title", gap=None):
        if session.talk:
            scene = session.get_presented_scenes()[session.talk.index]
            _show_scene_text(scene)
            st.html(_format_section_style(scene.section))
        elif page == TEXT_PAGE_NAME and session.previewed_index < len(session.editor.deck.scenes):
            _show_scene_text(session.editor.deck.scenes[session.previewed_index])
    if not session.is_waiting_for_browser:
        _run_script(session, page, streamlit_pages[page])
    _prefetch_scenes(session)
    with hidden_container:
        backup.track_room(session, is_on_room_page=page == "room")
        state = create_server_state(session, page, _advance_export(session), is_presenter=is_presenter)
        _SERVER_STATE("deck-server-state", state | {"isGuest": not is_presenter and _is_guest(page)})


def _is_guest(page: str) -> bool:
    """A phone whose code has expired is still on the room's page."""
    return bool(access.get_room_url()) and (page == "room" or access.is_guest())


def _show_scene_text(scene: Scene) -> None:
    figure = create_text_figure(scene)
    figure.component(figure.name, dict(figure.data))


def _format_section_style(shown_section: int) -> str:
    """A CSS rule that hides all of a lesson but `shown_section`."""
    element = ".stMainBlockContainer>.stVerticalBlock>:not(:has(.st-key-scene-title))"

    def select_from(section: int) -> str:
        return f"{element}:where(:nth-child({section} of :has(.otviz-section)) ~ *)" if section else element

    visible = (
        f":where({select_from(shown_section)}):not({select_from(shown_section + 1)}, :has(.otviz-section))"
    )
    # Streamlit moves a lone style element out of its container.
    return f"<div></div><style>{element}:not({visible}) {{ display: none; }}</style>"


def _run_script(session: DeckSession, page: str, streamlit_page: Page) -> None:
    document = session.workspace.get_document(page)
    streamlit_page.run()
    document.has_run = True
    if document.invalid_names:
        names = ", ".join(sorted(document.invalid_names))
        session.set_reply(
            problem=f"This page cannot show some values of that link or scene, and has reset: {names}."
        )
        document.invalid_names = set()


def _prefetch_scenes(session: DeckSession) -> None:
    """The whole deck when a talk starts, and the neighbors again, since results may have been evicted."""
    talk = session.talk
    if talk is None or (talk.prefetcher and not talk.prefetcher.wait(0)):
        return
    scenes = session.get_presented_scenes()
    following, preceding = scenes[talk.index + 1 :], scenes[: talk.index][::-1]
    if talk.prefetcher is None:
        talk.prefetcher = SceneBuilder(following + preceding, session.streamlit_session_id)
    elif (neighbors := following[:_PREFETCH_COUNT] + preceding[:1]) != talk.prefetcher.scenes:
        talk.prefetcher = SceneBuilder(neighbors, session.streamlit_session_id)


def _advance_export(session: DeckSession) -> str:
    """Returns the progress text, and replies with the HTML file once every scene is built."""
    if (builder := session.export) is None:
        return ""
    finished_count, scene_count = len(builder.figures), len(builder.scenes)
    if not builder.wait(0):
        waiting.rerun_when(
            lambda: builder.wait(_EXPORT_POLL_SECONDS) or len(builder.figures) > finished_count
        )
        return f"Exporting scene {min(finished_count + 1, scene_count)} of {scene_count}…"
    session.export = None
    with report_errors(session):
        html = export_deck(session.editor.deck.title, builder.scenes, builder.get_figures())
        session.set_reply(file=html, suffix=".html")
    return ""
