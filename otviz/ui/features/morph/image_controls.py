"""The settings of the Images page: what moves, and at what resolution."""

import streamlit as st

from otviz import Grid
from otviz.core.pixels.morph import MAX_PIXEL_SIZE
from otviz.presets.radar import MAX_DISTANCE_KM
from otviz.ui.features.morph.definition import IMAGE_SIZES, ImagesModel
from otviz.ui.features.morph.max_distance import show_max_distance_controls
from otviz.ui.features.morph.morph_view import create_controls_row
from otviz.ui.inputs.pair import Pair
from otviz.ui.inputs.photographs import PhotographInput, find_frame_ratio, select_mode
from otviz.ui.inputs.picker import replace_input
from otviz.ui.state import bindings
from otviz.ui.state.store import ModelState, PageState, State

_MODE_LABELS = {"mass": "Brightness as mass", "pixels": "Pixels"}
_MAX_SLIDER_WEIGHT = 3.0
_NO_LIMIT = {"max_distance": None, "keep_totals": False}
_EXAMPLES: dict[str, tuple[str, str, State]] = {
    "Two photographs": ("Sunflower", "Balloons", {}),
    "Rain that drifts and grows": (
        "Radar, before",
        "Radar, after",
        {"max_distance": MAX_DISTANCE_KM, "keep_totals": True, "player": {"view": "balance"}},
    ),
    "Two letters": ("J", "V", _NO_LIMIT),
}


def create_image_input(model: ImagesModel) -> PhotographInput:
    is_framed = model.resolve_mode() == "pixels"
    return PhotographInput(
        model.size, frame_ratio=find_frame_ratio([model.source, model.target]) if is_framed else None
    )


def show_size_choice(state: ModelState[ImagesModel]) -> None:
    sizes = [size for size in IMAGE_SIZES if size <= MAX_PIXEL_SIZE or state.model.resolve_mode() == "mass"]
    bindings.show_choice(
        state, "size", "Resolution in pixels", sizes, prefix="pixels", value=min(state["size"], sizes[-1])
    )


def show_mode_choice(state: PageState, mode: str, automatic_mode: str) -> None:
    def set_mode(new_mode: str) -> None:
        state["mode"] = "auto" if new_mode == automatic_mode else new_mode

    bindings.show_choice(
        state,
        "mode",
        "What moves",
        list(_MODE_LABELS),
        format_label=_MODE_LABELS.__getitem__,
        value=mode,
        on_change=set_mode,
    )


def show_pixel_controls(state: PageState) -> None:
    st.slider(
        "Color against position",
        0.0,
        max(_MAX_SLIDER_WEIGHT, state["color_weight"]),
        step=0.1,
        format="%.1f",
        **bindings.bind_state(state, "color_weight"),
    )
    st.toggle("Keep colors", **bindings.bind_state(state, "keep_colors"))


def show_mode_controls(state: ModelState[ImagesModel], pair: Pair[Grid] | None) -> None:
    model = state.model
    mode = model.resolve_mode()

    def open_example(name: str) -> None:
        source, target, values = _EXAMPLES[name]
        replace_input(state, "source", {"preset": source})
        replace_input(state, "target", {"preset": target})
        for field, value in ({"mode": "auto"} | values).items():
            state[field] = value

    with create_controls_row():
        show_mode_choice(state, mode, select_mode([model.source, model.target]))
        if mode == "pixels":
            show_pixel_controls(state)
        else:
            show_max_distance_controls(state, pair)
        if "upload" not in model.source and "upload" not in model.target:
            st.menu_button(
                "Examples",
                list(_EXAMPLES),
                type="tertiary",
                key="image-examples",
                on_click=lambda: open_example(st.session_state["image-examples"]),
            )
