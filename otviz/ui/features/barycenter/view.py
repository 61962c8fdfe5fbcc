"""The layout and widgets of the barycenter page."""

from functools import partial
from pathlib import Path

import streamlit as st

from otviz.presets.images import SHAPES
from otviz.ui.components import download_menu
from otviz.ui.components.component import EventHandlers
from otviz.ui.components.figures import show_figures
from otviz.ui.features.barycenter import downloads, input_controls, labels
from otviz.ui.features.barycenter.barycenter_figure import WEIGHTED_FIGURE_NAME, BarycenterFigure
from otviz.ui.features.barycenter.definition import BARYCENTER_PAGE
from otviz.ui.features.barycenter.model import ENTRY_FIELDS, SHAPE_COUNTS, BarycenterModel, Example
from otviz.ui.features.barycenter.problem import adapt_to_first_upload, create_input_kind
from otviz.ui.features.barycenter.weighted_inputs import WeightedInputs
from otviz.ui.inputs import picker
from otviz.ui.inputs.uploads.inbox import InputSlot, commit_requests
from otviz.ui.inputs.uploads.sources import receive_uploads
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState

_STYLE = f"<style>{(Path(__file__).parent / 'web' / 'page.css').read_text(encoding='utf-8')}</style>"
_EXAMPLE_LABELS = {
    Example.IMAGES: "Images",
    Example.LINES: "1D",
    Example.POINTS: "Points",
    Example.RANDOM_SHAPES: "Many shapes",
}


def show_barycenter_view(state: ModelState[BarycenterModel]) -> None:
    """The figure spans the page. Its sidebar holds the weights, with the tabs above and the tools below."""
    st.html(_STYLE)
    container = st.container(key="barycenter-layout")
    with container.container(key="barycenter-tabs"):
        bindings.show_choice(
            state, "example", "What to average", tuple(Example), format_label=_EXAMPLE_LABELS.__getitem__
        )
    figure_container = container.container(key="barycenter-figure", gap=None)
    handlers: EventHandlers = {}
    with container.container(key="barycenter-tools", gap="xxsmall"):
        if state.model.example is Example.RANDOM_SHAPES:
            _show_random_shape_controls(state)
        else:
            weighted_inputs = WeightedInputs(state, ENTRY_FIELDS[state.model.example])
            _show_editor(state, weighted_inputs)
            handlers = {
                "weights": weighted_inputs.set_weights,
                "paused": weighted_inputs.set_paused_weights,
                "select": weighted_inputs.select_entry,
                "view": partial(state.__setitem__, "view"),
                "autoplay": partial(state.__setitem__, "tour"),
            }
    (figure,) = BARYCENTER_PAGE.build_live_figures(state)
    assert isinstance(figure, BarycenterFigure)
    with figure_container:
        # While the download menu is open, the figure stays on the barycenter that the menu offers.
        extra_data = {"isMenuOpen": download_menu.is_menu_open()}
        show_figures(state, [figure], {WEIGHTED_FIGURE_NAME: handlers}, {WEIGHTED_FIGURE_NAME: extra_data})
    with container.container(key="barycenter-menu"):
        downloads.show_menu(figure.solution)


def _show_random_shape_controls(state: ModelState[BarycenterModel]) -> None:
    with st.container(key="barycenter-random-shapes", gap="xsmall"):
        st.select_slider("How many", SHAPE_COUNTS, **bindings.bind_state(state, "count"))
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
        row.selectbox("Shape", tuple(SHAPES), **bindings.bind_state(state, "shape"))
        increment_seed = partial(state.__setitem__, "seed", state.model.seed + 1)
        row.button("Reshuffle", icon=":material/shuffle:", on_click=increment_seed)


def _show_editor(state: ModelState[BarycenterModel], weighted_inputs: WeightedInputs) -> None:
    """Show the toolbar and the editor of the selected entry."""
    kind = create_input_kind(state.model)
    input_controls.show_toolbar(state, weighted_inputs, kind)
    entry = weighted_inputs.selected
    name, editor_state = str(entry["id"]), weighted_inputs.get_editor_state(entry)
    # One uploader serves all entries, so that selecting another does not cancel an upload.
    slot = InputSlot(editor_state, name, labels.format_label(entry), shared_key=state.format_key("selected"))
    receive_uploads(slot, kind, partial(picker.replace_input, editor_state, name))
    for other in weighted_inputs.entries:
        other_slot = InputSlot(
            weighted_inputs.get_editor_state(other), str(other["id"]), labels.format_label(other)
        )
        commit_requests(
            other_slot, kind, partial(picker.replace_input, other_slot.state, other_slot.name), None
        )
    adapted_kind = adapt_to_first_upload(kind, weighted_inputs.entries)
    peers = [other["input"] for other in weighted_inputs.entries if other["id"] != entry["id"]]
    picker.pick_input(
        editor_state,
        name,
        adapted_kind,
        slot.label,
        labels.get_color(entry),
        peers=peers,
        shared_key=slot.shared_key,
    )
    input_controls.show_grouping_controls(weighted_inputs, kind)
