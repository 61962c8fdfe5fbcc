"""The inputs of the lesson on Sinkhorn's algorithm."""

from otviz.ui.features.lessons.data_binding import bind_to_data, rebind_to_data
from otviz.ui.features.lessons.sinkhorn.definition import LAST_STEP, SinkhornModel
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.picker import pick_pair
from otviz.ui.state.store import ModelState


def show_inputs(state: ModelState[SinkhornModel]) -> None:
    """The pair's editors. New data restarts playback, except from the last step, which every run has."""
    pair, _ = pick_pair(state, LineInput())
    bind_step = rebind_to_data if state.model.step == LAST_STEP else bind_to_data
    bind_step(state, ("step",), pair.key if pair else None)
