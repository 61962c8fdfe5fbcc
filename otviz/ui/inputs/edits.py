"""Transfers the edits on an upload when its reader options change."""

from otviz import InputError
from otviz.ui.inputs import Input, load_input, remove_drawing
from otviz.ui.inputs.grid import EDITOR_SIZE, GridInput
from otviz.ui.inputs.layers import compute_box, compute_effective_crop, get_layers, remove_strokes


def transfer_edits(previous: Input, value: Input) -> Input:
    """The input to store when `value` replaces `previous`.

    Strokes on an image keep their position on it. Strokes on a table belong to the selected values,
    so they are discarded when the options change.
    """
    if not _changes_only_options(previous, value):
        return value
    if not isinstance(value.get("drawing"), bytes) and "layers" not in value["upload"]:
        return remove_drawing(value)
    try:
        return _anchor_drawing(previous, value)
    except InputError:  # `previous` showed no image, so its strokes have no position on one.
        return value


def _changes_only_options(previous: Input, value: Input) -> bool:
    if "upload" not in previous or "upload" not in value:
        return False
    options = value["upload"]["options"]
    has_new_options = options != previous["upload"]["options"]
    return has_new_options and value == previous | {"upload": previous["upload"] | {"options": options}}


def _anchor_drawing(previous: Input, value: Input) -> Input:
    """`value`, which is `previous` with other options, with every stroke on its part of the image."""
    previous_crop, crop = compute_effective_crop(previous["upload"]), compute_effective_crop(value["upload"])
    if previous_crop == crop:
        return value
    layers = get_layers(previous)
    if "drawing" in previous and (base := load_input(GridInput(EDITOR_SIZE), remove_strokes(previous))):
        box = compute_box(previous_crop, base.distribution.shape)
        layers = [*layers, {"png": previous["drawing"], "crop": previous_crop, "box": box}]
    anchored = remove_strokes(value)
    if layers and layers[-1]["crop"] == crop:
        anchored, layers = anchored | {"drawing": layers[-1]["png"]}, layers[:-1]
    return anchored | {"upload": anchored["upload"] | {"layers": layers}} if layers else anchored
