"""Images as inputs.

A drawing overlays the preset or upload (see `layers.py`), which keeps its precision, colors and resolution.
"""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any, ClassVar

import numpy as np

from otviz import InputError
from otviz.core.distributions import Grid
from otviz.core.grid_alignment import describe_grid_unit, fit
from otviz.io import AmbiguityError, ImageFile, TableFile
from otviz.io.grid_file import is_grid_file
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.images import (
    EXTRA_IMAGES,
    IMAGES,
    SHAPES,
    create_preset_image,
    create_shape_grid,
    read_preset_thumbnail,
)
from otviz.presets.radar import RADAR_FRAMES, RADAR_UNIT
from otviz.render import thumbnails
from otviz.ui.inputs import (
    Input,
    LoadedInput,
    get_preset_name,
    is_edited_upload,
    load_input,
    remove_drawing,
)
from otviz.ui.inputs.alignment import align_inputs
from otviz.ui.inputs.backdrop import create_backdrop
from otviz.ui.inputs.files import open_upload, read_upload, update_options
from otviz.ui.inputs.layers import (
    DRAWING_SIZE,
    apply_strokes,
    compute_box,
    compute_effective_crop,
    decode_drawing,
    get_brush_color,
    get_layers,
    project_layer,
    remove_strokes,
)
from otviz.ui.inputs.schema import Upload, check_stored_form
from otviz.ui.inputs.selection import apply_default_options
from otviz.ui.state.store import compute_digest

EDITOR_SIZE = 384
_PRESETS = (*IMAGES, *EXTRA_IMAGES)


@dataclass(frozen=True)
class GridInput:
    """`size` is the longer side in pixels. With `on_white`, presets and drawings get a white background."""

    size: int
    on_white: bool = False
    name: ClassVar[str] = "grid"
    column_count: ClassVar[int] = 0

    def get_thumbnails(self) -> dict[str, thumbnails.Thumbnail]:
        return {name: create_preset_thumbnail(name) for name in IMAGES}

    def build_distribution(self, value: Input) -> LoadedInput[Grid] | None:
        if "drawing" in value or is_edited_upload(value):
            return self._build_edited(value)
        if "upload" in value:
            return self._read_image(select_resolution(value["upload"], self.size))
        if "preset" not in value:
            return None
        name = get_preset_name(value, _PRESETS)
        unit = RADAR_UNIT if name in RADAR_FRAMES else "pixels"
        return LoadedInput(create_preset_image(name, self.size, on_white=self.on_white), unit)

    def may_read(self, upload: Upload) -> bool:
        if isinstance(open_upload(upload), ImageFile):
            return True
        try:
            return bool(apply_default_options(upload, self.column_count)["options"].get("layout") == "grid")
        except AmbiguityError:
            return True

    def align_values(self, values: Sequence[Input]) -> list[Input]:
        return align_inputs(values)

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        base = remove_drawing(value)
        return {
            "backdrop": _get_backdrop(compute_digest(base), base),
            "drawing": value.get("drawing"),
            "size": DRAWING_SIZE,
            "cropping": _get_cropping(value["upload"]) if "upload" in value else None,
        }

    def apply_edit(self, value: Input, drawing: Any) -> Input:
        if "crop" in drawing:
            crop = None if drawing["crop"] == [0, 0, 1, 1] else drawing["crop"]
            return (
                value | {"upload": update_options(value["upload"], {"crop": crop})}
                if "upload" in value
                else value
            )
        retained = {} if drawing["coversAll"] else value
        return retained | {"drawing": base64.b64decode(drawing["png"])}

    def adapt_to(self, other: Input) -> "GridInput":
        """If `other` is an upload with a light background, shapes are displayed on white too."""
        try:
            check_stored_form(self.name, other)
            loaded = load_input(GridInput(self.size), remove_strokes(other)) if "upload" in other else None
        except InputError:
            return self
        colors = loaded.distribution.picture if loaded else None
        return replace(
            self, on_white=colors is not None and not get_brush_color(np.array(colors.background)).any()
        )

    def _read_image(self, upload: Upload) -> LoadedInput[Grid]:
        if isinstance(file := open_upload(upload), TableFile) and not upload["options"]:
            raise InputError(
                f"{file.name} is a table, and this page takes a picture. Open it on 1D or Points."
            )
        return read_upload(upload, Grid, size=self.size)

    def _build_edited(self, value: Input) -> LoadedInput[Grid] | None:
        base = load_input(self, remove_strokes(value))
        if base is None:
            intensity = decode_drawing(value["drawing"], self.size, self.size).intensity
            return (
                LoadedInput(create_shape_grid(intensity, on_white=self.on_white), "pixels")
                if intensity.any()
                else None
            )
        shape = base.distribution.shape
        stack = []
        if layers := get_layers(value):
            crop = compute_effective_crop(value["upload"])
            stack = [project_layer(layer, crop, compute_box(crop, shape), max(shape)) for layer in layers]
        if "drawing" in value:
            stack.append(decode_drawing(value["drawing"], self.size, max(shape)))
        if not stack:
            return base
        grid = apply_strokes(base.distribution, reduce(lambda below, top: top.composite_over(below), stack))
        return replace(base, distribution=grid) if grid else None


def describe_image_unit(grids: Sequence[Grid]) -> str:
    """The unit of distances between `grids`. Presets and drawings have no pixels but the grid's."""
    return describe_grid_unit(fit(grids)) if any(grid.scale for grid in grids) else "pixels"


def select_resolution(upload: Upload, size: int) -> Upload:
    """`upload` with the grid to read at `size`, if a saved deck holds it at several `"resolutions"`."""
    grids = {int(name): data for name, data in upload.get("resolutions", {}).items()}
    # A saved grid is one of the resolutions. A photograph has more detail than any of them.
    largest_size = max(grids) if grids and is_grid_file(upload["data"]) else 0
    nearest_size = min((other for other in grids if other >= size), default=largest_size)
    return upload | {"data": grids.get(nearest_size, upload["data"])}


@cache
def create_preset_thumbnail(name: str) -> thumbnails.Thumbnail:
    return thumbnails.wrap_image(read_preset_thumbnail(name), is_mask=name in SHAPES)


def _get_cropping(upload: Upload) -> dict[str, Any] | None:
    """What the editor needs to move and zoom `upload`: its uncropped image, and the present crop."""
    uncropped = remove_strokes({"upload": update_options(upload, {"crop": None})})
    original = _get_original(compute_digest(uncropped), uncropped)
    return original and {"original": original, "crop": compute_effective_crop(upload)}


@memoize(CacheBudget.EDITOR_ORIGINALS)
def _get_original(key: str, value: Input) -> dict[str, Any] | None:
    try:
        loaded = load_input(GridInput(EDITOR_SIZE), value)
    except InputError:  # Only its crop is readable.
        return None
    return create_backdrop(loaded.distribution) | {"id": key} if loaded else None


@memoize(CacheBudget.EDITOR_BACKGROUNDS)
def _get_backdrop(key: str, value: Input) -> dict[str, Any] | None:
    loaded = load_input(GridInput(EDITOR_SIZE), value)
    return create_backdrop(loaded.distribution) | {"id": key} if loaded else None
