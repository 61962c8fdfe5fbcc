"""The lesson on maps, plans and dual potentials."""

from functools import partial

from otviz.ui.components import layout
from otviz.ui.features.lessons import lesson_layout
from otviz.ui.features.lessons.duality import view
from otviz.ui.features.lessons.duality.definition import (
    BRENIER_SECTION,
    CELLS_SECTION,
    CRITIC_SECTION,
    DUALITY_PAGE,
)

state = DUALITY_PAGE.open_state()
show_section = partial(lesson_layout.show_section_figures, DUALITY_PAGE, state)

view.show_style()
lesson_layout.show_lesson_heading(
    "Sometimes a pile has to split",
    "Monge asked for a map, which sends each pile whole to one place. Drag the map’s blue piles and "
    "try to fill the orange outline. Kantorovich allowed a plan, which may split them and always exists.",
)
show_section(0)

lesson_layout.show_section_heading(
    "Prices prove that a plan is the best",
    "You are a carrier. Charge u for each block you pick up and v for each you drop off, but never more "
    "for a route than its cost. You cannot earn more than any plan’s work, so a gap of zero proves the plan "
    "best. That is what “exact” means on every page.",
)
show_section(1)

lesson_layout.show_section_heading(
    "Between pictures, the map is a gradient",
    "Brenier showed that for spread-out mass and squared distances, the best plan is a map after all: the "
    "gradient of one convex function. Drag the dot. The slope under it says where it lands.",
)
editor_column, figure_column = view.create_editor_columns("brenier")
with editor_column:
    view.show_image_editors(state)
with figure_column:
    show_section(BRENIER_SECTION)

lesson_layout.show_section_heading(
    "Raise a price, and its cell grows",
    "Each grain goes to the point where its squared distance, less the price paid there, is least. Raise the "
    "prices until every point gets an equal share, and the cells are the best map. Drag the points, too.",
)
editor_column, figure_column = view.create_editor_columns("cells")
with editor_column:
    view.show_density_editor(state)
with figure_column:
    show_section(CELLS_SECTION)

editor_column, figure_column = lesson_layout.create_user_data_section(
    "Sketch or upload any two. The best critic is as high as it can be on the first and as low on the "
    "second, with a slope of at most 1. The difference of its two means is W₁."
)
with editor_column:
    view.show_line_editors(state)
with figure_column:
    show_section(CRITIC_SECTION)
    view.show_block_button(state)

layout.show_mathematics(DUALITY_PAGE.name)
lesson_layout.show_next_link("sinkhorn.py", "Next: Sinkhorn’s blurred plan")
