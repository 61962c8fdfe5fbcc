"""Normalizes a guest's input to a small drawing of a fixed format.

The result has no file name and no colors. It is an ordinary input, so pages and scenes can store it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from otviz import InputError, fit
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.lines import CURVE_BAR_COUNT
from otviz.render import thumbnails
from otviz.render.payload import encode_image
from otviz.ui.features.room.model import Prompt
from otviz.ui.inputs import Input, InputKind, LoadedInput, load_input
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.schema import check_stored_form
from otviz.ui.state.store import compute_digest

STORED_SIZE = 128
BARYCENTER_SIZE = 64
"""The resolution at which shapes are averaged."""
_DAMAGED_MESSAGE = "This drawing is damaged. Clear the pad."
_EMPTY_MESSAGE = "Draw something first."


def _normalize_shape(_prompt: Prompt, value: Input) -> Input:
    loaded = load_input(GridInput(STORED_SIZE), value)
    if loaded is None:
        raise InputError(_EMPTY_MESSAGE)
    (grid,) = fit([loaded.distribution], STORED_SIZE)
    (left, top), (height, width) = grid.origin, grid.grid.shape
    intensities = np.zeros((STORED_SIZE, STORED_SIZE))
    intensities[top : top + height, left : left + width] = grid.grid / grid.grid.max()
    return {"drawing": encode_image(intensities)}


def _normalize_guess(prompt: Prompt, value: Input) -> Input:
    try:
        heights = np.array(LineInput().get_editor_content(value)["heights"], float)
    except ValueError as error:
        raise InputError(_DAMAGED_MESSAGE) from error
    if (
        heights.ndim != 1
        or len(heights) > CURVE_BAR_COUNT
        or not np.all((heights >= 0) & np.isfinite(heights))
    ):
        raise InputError(_DAMAGED_MESSAGE)
    if not heights.any():
        raise InputError(_EMPTY_MESSAGE)
    heights = (0.9 * (heights / heights.max())).round(6)
    return {"drawing": {"heights": heights.tolist(), "range": [prompt.low, prompt.high]}}


@dataclass(frozen=True)
class _DrawingFormat:
    create_input_kind: Callable[[Prompt, int], InputKind[Any]]
    normalize_value: Callable[[Prompt, Input], Input]
    create_thumbnail: Callable[[Any], thumbnails.Thumbnail]


_FORMATS = {
    "shape": _DrawingFormat(
        lambda _prompt, size: GridInput(size),
        _normalize_shape,
        thumbnails.create_grid_thumbnail,
    ),
    "guess": _DrawingFormat(
        lambda prompt, _size: LineInput(prompt.low, prompt.high),
        _normalize_guess,
        thumbnails.create_line_thumbnail,
    ),
}


def create_input_kind(prompt: Prompt, size: int = STORED_SIZE) -> InputKind[Any]:
    return _FORMATS[prompt.kind].create_input_kind(prompt, size)


def normalize_drawing(prompt: Prompt, value: Input) -> Input:
    """Return `value` in the stored format. Raises InputError if it is empty or invalid."""
    check_stored_form(create_input_kind(prompt).name, value)
    return _FORMATS[prompt.kind].normalize_value(prompt, value)


def load_drawing(prompt: Prompt, drawing: Input) -> LoadedInput[Any]:
    """Load a `drawing` from `normalize_drawing`, which always has mass."""
    loaded = load_input(create_input_kind(prompt), drawing)
    assert loaded is not None
    return loaded


def create_thumbnail(prompt: Prompt, drawing: Input) -> str:
    """Return an alpha mask as a data URL."""
    return _create_thumbnail_cached(compute_digest(drawing), prompt, drawing)


@memoize(CacheBudget.ROOM_THUMBNAILS)
def _create_thumbnail_cached(_key: str, prompt: Prompt, drawing: Input) -> str:
    return str(_FORMATS[prompt.kind].create_thumbnail(load_drawing(prompt, drawing).distribution)["url"])
