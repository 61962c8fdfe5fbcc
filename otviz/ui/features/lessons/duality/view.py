"""The editors of the lesson on duality."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz.core.blocks import round_to_piles
from otviz.render.palette import MIDDLE, SOURCE, TARGET
from otviz.ui.components import layout
from otviz.ui.features.lessons.duality.figure_data import DENSITY_SIZE, MAP_SIZE
from otviz.ui.features.lessons.duality.model import DualityModel, PricePreset
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair
from otviz.ui.inputs.picker import pick_input, pick_pair, replace_input
from otviz.ui.inputs.uploads.inbox import InputSlot
from otviz.ui.inputs.uploads.sources import receive_uploads
from otviz.ui.state.store import ModelState

_STYLE = f"<style>{(Path(__file__).parent / 'web' / 'page.css').read_text(encoding='utf-8')}</style>"
_PILE_COUNT, _BLOCK_COUNT = 6, 18


def show_style() -> None:
    st.html(_STYLE)


def create_editor_columns(name: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """An editor column and a figure column. `layout.create_two_columns` can occur only once on a page."""
    columns = st.container(key=f"editor-columns-{name}")
    return columns.container(gap="xxsmall"), columns.container(gap="xsmall")


def show_image_editors(state: ModelState[DualityModel]) -> None:
    pick_pair(state, GridInput(MAP_SIZE))


def show_density_editor(state: ModelState[DualityModel]) -> None:
    pick_input(state, "density", GridInput(DENSITY_SIZE), "Density", MIDDLE)


def show_line_editors(state: ModelState[DualityModel]) -> None:
    source = InputSlot(state, "line_source", "First curve")
    target = InputSlot(state, "line_target", "Second curve")
    sides = ((source, target, SOURCE), (target, source, TARGET))
    for slot, other, _ in sides:  # Each side adapts to the other, so both are committed first.
        receive_uploads(slot, LineInput(), partial(replace_input, state, slot.name), other)
    for slot, other, color in sides:
        pick_input(state, slot.name, LineInput().adapt_to(state[other.name]), slot.label, color, other=other)


def show_block_button(state: ModelState[DualityModel]) -> None:
    """A button that loads the user's 1D pair into the first two sections, rounded to blocks."""
    pair = load_pair(LineInput(), state.model.line_source, state.model.line_target)
    if pair is None:
        return

    def load_piles() -> None:
        state["piles"] = state["map_piles"] = asdict(
            round_to_piles(pair.source, pair.target, _PILE_COUNT, _BLOCK_COUNT)[0]
        )
        state["pile_map"], state["prices"] = None, PricePreset.ZERO

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Set the prices yourself", icon=":material/arrow_upward:", on_click=load_piles)
        layout.show_note(f"The first two figures get these as {_BLOCK_COUNT} blocks on {_PILE_COUNT} piles.")
