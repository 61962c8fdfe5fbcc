"""Lays out the sequence page, with its mode controls and downloads."""

from functools import partial

import streamlit as st

from otviz import InputError
from otviz.io.sequence import writers
from otviz.ui.components import download_menu, layout
from otviz.ui.components.animation_downloads import show_animation_downloads
from otviz.ui.components.download_menu import Download
from otviz.ui.components.figures import show_figures
from otviz.ui.features.decks.registry import reserve_memory
from otviz.ui.features.sequence import input_controls
from otviz.ui.features.sequence.definition import SEQUENCE_PAGE
from otviz.ui.features.sequence.editing import SequenceState
from otviz.ui.features.sequence.figures import WEB_DIRECTORY, ErrorFigure, SequenceFigure, build_error_figures
from otviz.ui.state.store import PLAYER_KEY
from otviz.ui.state.waiting import get_job_client

_STYLE = f"<style>{(WEB_DIRECTORY / 'page.css').read_text(encoding='utf-8')}</style>"
_STREAM_KEY, _PAUSED_TIME_KEY = "sequence-stream", "sequence-paused-time"


def show_sequence_view(state: SequenceState) -> None:
    st.html(_STYLE)
    input_controls.receive_uploads(state)
    figures = SEQUENCE_PAGE.build_live_figures(state)
    player = next((figure for figure in figures if isinstance(figure, SequenceFigure)), None)
    try:
        _retain_stream(state, player)
    except InputError as budget_error:
        figures, player = build_error_figures(state.model, budget_error), None
    error = next((figure.error for figure in figures if isinstance(figure, ErrorFigure)), None)
    input_column, result_column = layout.create_two_columns()
    with input_column:
        input_controls.show_inputs(state, player.loaded if player else None, error)
    with result_column:
        handlers = {
            "settings": partial(state.__setitem__, PLAYER_KEY),
            "time": partial(state.transient.__setitem__, _PAUSED_TIME_KEY),
        }
        show_figures(state, figures, {PLAYER_KEY: handlers})
        with download_menu.show_menu(is_ready=player is not None):
            if player:
                _show_downloads(state, player)


def _retain_stream(state: SequenceState, player: SequenceFigure | None) -> None:
    """A stream is served while a document holds it. Its inputs then count toward the upload budget.

    Raises InputError, and holds nothing, if they do not fit.
    """
    if player is None or state.transient.get(_STREAM_KEY, (None,))[0] is player.stream:
        return
    state.transient[_STREAM_KEY] = player.stream, player.loaded
    if player.stream.is_preset:  # All sessions share it.
        return
    try:
        reserve_memory(0)
    except InputError:
        del state.transient[_STREAM_KEY]
        get_job_client().open_scope(PLAYER_KEY)  # This drops the job that holds the inputs too.
        raise


def _show_downloads(state: SequenceState, player: SequenceFigure) -> None:
    animator = player.stream.animator
    show_animation_downloads(
        animator.create_playlist,
        state.model.player,
        title=f"From {animator.labels[0]} to {animator.labels[-1]}",
        caption="",
        paused_time=state.transient.get(_PAUSED_TIME_KEY),
        file_stem="sequence",
    )
    download_menu.show_row(
        "Data",
        Download(
            "Steps CSV",
            "steps.csv",
            partial(writers.encode_steps, animator.sequence, animator.labels, player.unit),
        ),
        Download(
            "Displacements .npy",
            "displacements.npy",
            partial(writers.encode_displacements, animator.sequence),
        ),
    )
