"""One picture takes the palette of another."""

from otviz.ui.components import layout
from otviz.ui.features.colors.definition import COLORS_PAGE
from otviz.ui.features.colors.inputs import PaletteInput
from otviz.ui.features.colors.view import show_recoloring
from otviz.ui.inputs.picker import pick_pair

state = COLORS_PAGE.open_state()

layout.show_heading(
    "Give one picture the colors of another",
    "Transport carries each of the source's colors to the target's palette, and the picture follows. "
    "A mixture only fades one palette into the other.",
)
input_column, result_column = layout.create_two_columns()
with input_column:
    pick_pair(state, PaletteInput())
with result_column:
    show_recoloring(state)

layout.show_mathematics(COLORS_PAGE.name)
