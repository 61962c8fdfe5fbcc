"""Shows a morph's figures with their download menu."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz.io import script, writers
from otviz.ui.components import download_menu
from otviz.ui.components.animation_downloads import show_animation_downloads
from otviz.ui.components.download_menu import Download
from otviz.ui.components.figures import Figure, show_figures
from otviz.ui.features.morph.morph_figures import ExactPlayerFigure, find_exact_player
from otviz.ui.state.store import PLAYER_KEY, PageState

_CONTROLS_STYLE = (
    f"<style>{(Path(__file__).parent / 'web' / 'controls.css').read_text(encoding='utf-8')}</style>"
)


def create_controls_row() -> DeltaGenerator:
    """A row for settings under the player."""
    st.html(_CONTROLS_STYLE)
    return st.container(key="morph-controls", horizontal=True, vertical_alignment="center", gap="xsmall")


def show_morph(state: PageState, figures: Sequence[Figure]) -> None:
    """`figures` come from `build_morph_figures`. The player stores its settings in `state["player"]`."""
    time_key = state.format_key("frame-time")
    handlers = {
        "settings": partial(state.__setitem__, PLAYER_KEY),
        "time": partial(state.transient.__setitem__, time_key),
    }
    show_figures(state, figures, {PLAYER_KEY: handlers})
    player = find_exact_player(figures)
    with download_menu.show_menu(is_ready=player is not None):
        if player:
            _show_downloads(player, state.transient.get(time_key))


def _show_downloads(player: ExactPlayerFigure, paused_time: float | None) -> None:
    result, pair = player.morph.transport, player.pair
    show_animation_downloads(
        player.morph.render_final_animation,
        player.data["settings"],
        title="From {} to {}".format(*pair.names),
        caption=writers.format_equation(result, player.unit),
        paused_time=paused_time,
    )
    download_menu.show_row(
        "Data",
        Download("Plan CSV", "plan.csv", partial(writers.plan_csv, result, pair.row_numbers)),
        Download("Plan .npz", "plan.npz", partial(writers.plan_npz, result, pair.row_numbers)),
        Download("Numbers", "numbers.json", partial(writers.numbers_json, result, pair.names, player.unit)),
    )
    download_menu.show_code(
        script.transport_script(result.source, result.target, result.p, result.max_distance, pair.normalize)
    )
