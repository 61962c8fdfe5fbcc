"""The lesson on CRPS: W1 to the observed value, minus half the forecast's spread."""

from functools import partial

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.crps import view
from otviz.ui.features.lessons.crps.definition import CRPS_PAGE

state = CRPS_PAGE.open_state()
show_section = partial(lesson_layout.show_section_figures, CRPS_PAGE, state)

lesson_layout.show_lesson_heading(
    "CRPS scores a forecast by its distance from what happened",
    "Draw or upload a forecast, and drag or type the observed value. CRPS is W₁ less a credit for the "
    "forecast’s own spread, so the two meet only for a point forecast.",
)
input_column, result_column = layout.create_two_columns()
with input_column:
    view.show_inputs(state)
with result_column:
    show_section(0)

lesson_layout.show_section_heading(
    "A miss by one, or by ten",
    "Cross-entropy looks only at the bin that came true, so in the example all misses score alike. CRPS "
    "grows with the distance. Drag the observed value.",
)
view.show_source_choice(state, "miss_of", "The forecast to score")
show_section(1)

lesson_layout.show_section_heading(
    "Without the credit, doubt does not pay",
    "Three histograms start flat and learn from the same draws. Cross-entropy and CRPS find the truth. W₁ "
    "collapses to the median, so it is not a proper score.",
)
view.show_source_choice(state, "truth_from", "The truth to learn")
show_section(2)

layout.show_mathematics(CRPS_PAGE.name)
lesson_layout.show_next_link("duality.py", "Next: how prices prove a plan exact")
