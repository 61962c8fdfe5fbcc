"""The lesson on Sinkhorn's algorithm for entropy-regularized transport."""

from functools import partial

import streamlit as st

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.sinkhorn import view
from otviz.ui.features.lessons.sinkhorn.definition import SINKHORN_PAGE

state = SINKHORN_PAGE.open_state()
show_section = partial(lesson_layout.show_section_figures, SINKHORN_PAGE, state)

lesson_layout.show_lesson_heading(
    "Fix the rows, fix the columns, repeat",
    "Sinkhorn’s algorithm starts from a blurred band. It scales each row to match the source, which spoils "
    "the columns, then each column to match the target. What settles is a blurred plan.",
)
iterations_container = st.container()

lesson_layout.show_section_heading(
    "Less blur, more iterations",
    "A blurred plan wastes work, so its cost is not the distance. Shrink the blur and the cost falls toward "
    "the least one, while the iterations pile up. Drag across either chart.",
)
trade_off_container = st.container()

input_column, result_column = lesson_layout.create_user_data_section(
    "Sketch or upload any two, and every figure on this page follows."
)
with input_column:
    view.show_inputs(state)
with iterations_container:
    show_section(0)
with trade_off_container:
    show_section(1)
with result_column:
    show_section(2)

layout.show_mathematics(SINKHORN_PAGE.name)
lesson_layout.show_next_link("approximations.py", "Next: what do the shortcuts get wrong?")
