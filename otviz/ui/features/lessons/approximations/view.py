"""The inputs of the lesson on approximations of W2."""

import streamlit as st

from otviz.ui.features.lessons.approximations.definition import INPUTS, ApproximationsModel, PairKind
from otviz.ui.inputs.picker import pick_pair
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState

_KIND_LABELS = {PairKind.POINTS: "Points", PairKind.IMAGES: "Drawings"}


def show_inputs(state: ModelState[ApproximationsModel]) -> None:
    # Streamlit keeps a container's old children until the run ends, which waits for the descent. So each
    # kind has its own position, and an empty element replaces the other kind's editors at once.
    containers = {
        kind: st.container(gap="xxsmall") if kind == state.model.kind else st.empty() for kind in INPUTS
    }
    with containers[state.model.kind]:
        _, settings_row = pick_pair(state, *INPUTS[state.model.kind])
    with settings_row:
        bindings.show_choice(
            state, "kind", "The kind of input", list(_KIND_LABELS), format_label=_KIND_LABELS.__getitem__
        )
