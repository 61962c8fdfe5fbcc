"""The controls of the lesson on divergences."""

from otviz.ui.features.lessons.data_binding import bind_to_data
from otviz.ui.features.lessons.divergences.definition import PairView, Shapes
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.picker import pick_pair
from otviz.ui.state.bindings import show_choice
from otviz.ui.state.store import PageState

_SHAPE_LABELS = {
    Shapes.DIFFERENT_WIDTHS: "Narrow and wide",
    Shapes.IDENTICAL: "Twins",
    Shapes.GAUSSIAN: "With tails",
}
_VIEW_LABELS = {
    PairView.SWEEP: "Slide",
    PairView.KL_TERMS: "KL by bin",
    PairView.FIT: "Fit",
    PairView.DESCENT: "Race",
}


def show_shape_choice(state: PageState) -> None:
    show_choice(
        state, "shapes", "The shapes of P and Q", tuple(Shapes), format_label=_SHAPE_LABELS.__getitem__
    )


def show_view_choice(state: PageState) -> None:
    show_choice(state, "view", "The figure", tuple(PairView), format_label=_VIEW_LABELS.__getitem__)


def show_inputs(state: PageState) -> None:
    """The pair's editors. New data resets the positions in every view."""
    pair, _ = pick_pair(state, LineInput())
    bind_to_data(state, ("own_gap", "own_centre", "own_spread", "own_start"), pair.key if pair else None)
