"""Transport between point clouds."""

from otviz.ui.components import layout
from otviz.ui.features.morph.definition import POINTS_PAGE, POWERS
from otviz.ui.features.morph.max_distance import show_max_distance_controls
from otviz.ui.features.morph.morph_view import create_controls_row, show_morph
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.picker import pick_pair
from otviz.ui.state import bindings

state = POINTS_PAGE.open_state()

layout.show_heading(
    "Every point finds its place",
    "Each segment is a piece of the best plan. Where counts or weights differ, a point splits and "
    "serves several others. Click to add a point, click it again to make it heavier, or drag it.",
)
input_column, result_column = layout.create_two_columns()
with input_column:
    pair, settings_row = pick_pair(state, CloudInput())
    with settings_row:
        bindings.show_choice(state, "p", "The power p of the distance", POWERS, prefix="p")
with result_column:
    show_morph(state, POINTS_PAGE.build_live_figures(state))
    with create_controls_row():
        show_max_distance_controls(state, pair)

layout.show_mathematics(POINTS_PAGE.name)
