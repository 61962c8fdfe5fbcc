"""The lesson that compares KL, JS and TV with the Wasserstein distance."""

from functools import partial

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.divergences import view
from otviz.ui.features.lessons.divergences.definition import DIVERGENCES_PAGE

state = DIVERGENCES_PAGE.open_state()
show_section = partial(lesson_layout.show_section_figures, DIVERGENCES_PAGE, state)

lesson_layout.show_lesson_heading(
    "Only W knows how far",
    "Drag Q away from P. KL, JS and TV compare heights place by place, so once the two stop overlapping they "
    "have nothing more to say. Each curve shows a score against the gap.",
)
view.show_shape_choice(state)
show_section(0)

lesson_layout.show_section_heading(
    "A near miss and a far one",
    "Neither A nor B touches P, and only W₁ can rank them. Drag one onto P, and JS and TV wake up.",
)
show_section(1)

lesson_layout.show_section_heading(
    "KL depends on who is asking",
    "KL(P ‖ Q) weighs each bin by P, so it is large where Q neglects what P holds. Draw on the bars, and "
    "take one down to nothing: one direction becomes infinite.",
)
show_section(2)

lesson_layout.show_section_heading(
    "Three names for one fit",
    "Drag the model sideways to move it, and up or down to narrow or widen it. The three losses differ by a "
    "constant and a factor, so they reach the black dot together.",
)
show_section(3)

lesson_layout.show_section_heading(
    "A learner needs a slope",
    "Two models roll downhill from the same start. Away from the data JS is flat, so its model stands still. "
    "This is why the Wasserstein GAN trains on W₁. Drag the start until it overlaps the data.",
)
show_section(4)

input_column, result_column = lesson_layout.create_user_data_section(
    "Sketch or upload two. The source is P, or the data, and the target is Q."
)
with input_column:
    view.show_inputs(state)
with result_column:
    view.show_view_choice(state)
    show_section(5)

layout.show_mathematics(DIVERGENCES_PAGE.name)
lesson_layout.show_next_link("crps.py", "Next: scoring a forecast with CRPS")
