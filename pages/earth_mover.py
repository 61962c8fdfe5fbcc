"""The lesson on the earth mover's distance, with blocks to move."""

from functools import partial

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.earth_mover import view
from otviz.ui.features.lessons.earth_mover.definition import EARTH_MOVER_PAGE
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.picker import pick_pair

state = EARTH_MOVER_PAGE.open_state()
show_section = partial(lesson_layout.show_section_figures, EARTH_MOVER_PAGE, state)

lesson_layout.show_lesson_heading(
    "Distance is the least work",
    "Drag the blue blocks until they fill the orange outline. Each costs its distance from where it "
    "started, to the power p. How little work can you get away with?",
)
show_section(0)

lesson_layout.show_section_heading(
    "A plan is a table",
    "Count the blocks that go from each pile to each other. The rows add up to the source P and the columns "
    "to the target Q. Multiply by the costs, cell by cell, and the sum is the work.",
)
show_section(1)

lesson_layout.show_section_heading(
    "On a line, you need no plan",
    "Count the blocks from the left. Wherever the two running totals differ, that many blocks must cross to "
    "the next pile. Add up the gaps, divide by the number of blocks, and you have W₁.",
)
show_section(2)

lesson_layout.show_section_heading(
    "The same in SciPy",
    "Positions are the values and heights are the weights. Pass the heights as values, and SciPy takes them "
    "for samples and answers another question.",
)
show_section(3)

input_column, result_column = lesson_layout.create_user_data_section(
    "Sketch or upload any two. The blocks become sand, and the running totals become CDFs."
)
with input_column:
    pair, _ = pick_pair(state, LineInput())
with result_column:
    view.show_pair_result(state, pair, section=4)

layout.show_mathematics(EARTH_MOVER_PAGE.name)
lesson_layout.show_next_link("divergences.py", "Next: why not KL?")
