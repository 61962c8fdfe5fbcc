"""Transport on a line, where everything can be seen at once."""

from otviz.ui.components import layout
from otviz.ui.components.figures import ProgressFigure
from otviz.ui.features.morph.definition import LINE_PAGE, POWERS
from otviz.ui.features.morph.max_distance import show_max_distance_controls
from otviz.ui.features.morph.morph_view import create_controls_row, show_morph
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.picker import pick_pair
from otviz.ui.state import bindings

state = LINE_PAGE.open_state()

layout.show_heading(
    "On a line, mass keeps its order",
    "The leftmost tenth of the source goes to the leftmost tenth of the target, and so on. "
    "Sketch a curve or drag the bars, and every view follows.",
)
input_column, result_column = layout.create_two_columns()
with input_column:
    pair, settings_row = pick_pair(state, LineInput())
    with settings_row:
        bindings.show_choice(state, "p", "The power p of the distance", POWERS, prefix="p")
with result_column:
    figures = LINE_PAGE.build_live_figures(state)
    show_morph(state, figures)
    with create_controls_row():
        show_max_distance_controls(state, pair)
    if pair:
        # The previous charts stay while a plan with a maximum distance is being solved.
        key = state.format_key("charts")
        is_solving = any(isinstance(figure, ProgressFigure) for figure in figures)
        charts = LINE_PAGE.build_charts(state.model, 0, figures)
        state.transient[key] = charts or (state.transient.get(key, ()) if is_solving else ())
        layout.show_charts(*state.transient[key])

layout.show_mathematics(LINE_PAGE.name)
