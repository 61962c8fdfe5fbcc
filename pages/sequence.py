"""The piecewise geodesic through many inputs."""

from otviz.ui.components import layout
from otviz.ui.features.sequence.definition import SEQUENCE_PAGE
from otviz.ui.features.sequence.view import show_sequence_view

state = SEQUENCE_PAGE.open_state()

layout.show_heading(
    "A few snapshots become a film",
    "Optimal transport fills in the motion from each input to the next, where a cross-fade only flickers. "
    "Click the timeline to go to a step.",
)
show_sequence_view(state)
layout.show_mathematics(SEQUENCE_PAGE.name)
