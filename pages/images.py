"""One image turns into another."""

from otviz.ui.components import layout
from otviz.ui.features.morph.definition import IMAGES_PAGE
from otviz.ui.features.morph.image_controls import create_image_input, show_mode_controls, show_size_choice
from otviz.ui.features.morph.morph_view import show_morph
from otviz.ui.inputs.picker import pick_pair

state = IMAGES_PAGE.open_state()

layout.show_heading(
    "How one picture becomes another",
    "Optimal transport carries every grain of the source to the target with the least effort. "
    "A mixture only fades. Draw on either picture, or upload two photographs.",
)
input_column, result_column = layout.create_two_columns()
with input_column:
    pair, settings_row = pick_pair(state, lambda: create_image_input(state.model))
    with settings_row:
        show_size_choice(state)
with result_column:
    show_morph(state, IMAGES_PAGE.build_live_figures(state))
    show_mode_controls(state, pair)

layout.show_mathematics(IMAGES_PAGE.name)
