"""The section of the earth mover's lesson for the user's own pair."""

from dataclasses import asdict

import streamlit as st

from otviz.core.blocks import round_to_piles
from otviz.core.distributions import Line
from otviz.ui.components import layout
from otviz.ui.features.lessons.earth_mover.definition import EARTH_MOVER_PAGE, EarthMoverModel
from otviz.ui.features.morph.morph_view import show_morph
from otviz.ui.inputs.pair import Pair
from otviz.ui.state.store import ModelState

_PILE_COUNT, _BLOCK_COUNT = 8, 24


def show_pair_result(state: ModelState[EarthMoverModel], pair: Pair[Line] | None, section: int) -> None:
    """The morph and the CDFs of `pair`, and a button that loads it into the game as blocks."""
    show_morph(state, EARTH_MOVER_PAGE.build_live_figures(state, section))
    if pair is None:
        return
    layout.show_charts(*EARTH_MOVER_PAGE.build_charts(state.model, section, ()))
    piles, spacing = round_to_piles(pair.source, pair.target, _PILE_COUNT, _BLOCK_COUNT)

    def load_piles() -> None:
        state["piles"], state["moves"], state["shown"] = asdict(piles), [], None

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Play with these as blocks", icon=":material/arrow_upward:", on_click=load_piles)
        layout.show_note(
            f"Rounded to {_BLOCK_COUNT} blocks on {_PILE_COUNT} piles, {spacing:.3g} {pair.unit} apart."
        )
