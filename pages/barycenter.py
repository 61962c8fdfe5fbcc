"""The Wasserstein barycenter beside the Euclidean mean."""

from otviz.ui.components import layout
from otviz.ui.features.barycenter.definition import BARYCENTER_PAGE
from otviz.ui.features.barycenter.model import Example
from otviz.ui.features.barycenter.view import show_barycenter_view

SUBTITLES = {
    Example.IMAGES: "The barycenter averages where the mass is, and makes one shape. The mean only "
    "lays the inputs over each other. Drag the handle, or click an input to change it.",
    Example.LINES: "On a line the barycenter averages the quantiles: its median is the mean of the medians, "
    "and so on. Drag the handle, or upload a table and average its groups.",
    Example.POINTS: "Each point of the barycenter is a weighted mean of one place in every input. The "
    "mean keeps all the points, and makes them lighter. Drag the handle.",
    Example.RANDOM_SHAPES: "Copies of one shape, at random places and sizes. Their mean is a smear. "
    "Their barycenter is that shape again, at the mean place and the mean size.",
}

state = BARYCENTER_PAGE.open_state()

layout.show_heading("An average that keeps its shape", SUBTITLES[state.model.example])
show_barycenter_view(state)

layout.show_mathematics(BARYCENTER_PAGE.name)
