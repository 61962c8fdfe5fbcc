"""The lesson on approximations of W2: Sinkhorn, sliced and Gaussian, each beside the exact plan."""

import streamlit as st

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.approximations import view
from otviz.ui.features.lessons.approximations.definition import APPROXIMATIONS_PAGE

state = APPROXIMATIONS_PAGE.open_state()

lesson_layout.show_lesson_heading(
    "Three shortcuts, and what each gets wrong",
    "Sinkhorn blurs the plan: each point sends its mass to a whole neighborhood, which costs more than the "
    "exact plan. Change the blur, and point at a blue dot to follow its mass.",
)
containers = [st.container()]

lesson_layout.show_section_heading(
    "Blur is a bias, so subtract it",
    "Sinkhorn’s loss is its plan’s cost plus a price for sharpness. It is not zero even from a cloud to "
    "itself, whose points it pulls inward. Subtract half of each cloud’s loss to itself, and equal "
    "clouds score zero again.",
)
containers.append(st.container())

lesson_layout.show_section_heading(
    "Sliced: sort the shadows",
    "On a line, the best plan matches points in order. So project both clouds, match them, and average "
    "the cost over all directions. A shadow hides part of each move: the mean is at most half of W₂².",
)
containers.append(st.container())

lesson_layout.show_section_heading(
    "Gaussian: keep only the ellipses",
    "Between two Gaussians there is a formula. It sees only each cloud’s center and spread, so it never "
    "exceeds W₂². A ring and a cross with the same ellipse score zero.",
)
containers.append(st.container())

lesson_layout.show_section_heading(
    "Follow each loss downhill",
    "The blue points descend each loss toward the orange ones. Under Sinkhorn’s they bunch together, "
    "and debiasing keeps them spread out. Under the Gaussian one they stop once the ellipses agree.",
)
containers.append(st.container())

input_column, result_column = lesson_layout.create_user_data_section(
    "Place points, draw or upload any two, and every figure on this page follows."
)
with input_column:
    view.show_inputs(state)
for section, container in enumerate([*containers, result_column]):
    with container:
        lesson_layout.show_section_figures(APPROXIMATIONS_PAGE, state, section)

layout.show_mathematics(APPROXIMATIONS_PAGE.name)
lesson_layout.show_next_link("images.py", "Back to exploring: move your own images")
