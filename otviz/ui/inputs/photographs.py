"""Stored image inputs as RGB pixels, for pages that move pixels rather than mass."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from otviz import Grid, InputError
from otviz.core.pixels.framing import TOP_CROP_FRACTION, RgbImage, compute_frame_ratio, reduce_to_common_shape
from otviz.core.pixels.morph import MAX_PIXEL_SIZE
from otviz.io import photographs
from otviz.io.pixels import WORKING_SIDE_LENGTH
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.photographs import PHOTOGRAPHS, create_photograph
from otviz.render.payload import encode_image
from otviz.render.thumbnails import Thumbnail
from otviz.ui.inputs import Input, LoadedInput, is_edited_upload, load_input
from otviz.ui.inputs.files import open_upload, resolve_options
from otviz.ui.inputs.grid import GridInput, create_preset_thumbnail, select_resolution
from otviz.ui.inputs.layers import DRAWING_SIZE, remove_strokes
from otviz.ui.inputs.redaction import redact_images
from otviz.ui.inputs.schema import Upload
from otviz.ui.state.store import compute_digest

_SHARED_SIDE, _SHARED_QUALITY = 720, 85


@dataclass(frozen=True)
class PhotographInput(GridInput):
    """Adds the photograph presets. With a `frame_ratio`, the editor marks the frame."""

    frame_ratio: float | None = None

    def get_thumbnails(self) -> dict[str, Thumbnail]:
        return super().get_thumbnails() | {name: create_preset_thumbnail(name) for name in PHOTOGRAPHS}

    def build_distribution(self, value: Input) -> LoadedInput[Grid] | None:
        loaded = super().build_distribution(value)
        return (
            replace(loaded, summary="Its pixels move. Drag and zoom to frame it.")
            if loaded and self.frame_ratio
            else loaded
        )

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        return super().get_editor_content(value) | {
            "frame": self.frame_ratio and {"ratio": self.frame_ratio, "topFraction": TOP_CROP_FRACTION}
        }


class Photograph(NamedTuple):
    image: RgbImage
    """With the input's crop and strokes."""
    file_shape: Sequence[int]


def select_mode(values: Sequence[Input]) -> str:
    """Return "pixels" if all `values` are photographs, and otherwise "mass". See `uploader.create_input`."""
    has_auto_mode = any(
        value["upload"].get("auto_mode") if "upload" in value else value.get("preset") in PHOTOGRAPHS
        for value in values
    )
    return "pixels" if has_auto_mode and all(map(_is_photograph, values)) else "mass"


def find_frame_ratio(values: Sequence[Input]) -> float | None:
    """The width over height of the frame that `values` fill, or None if one of them is unreadable."""
    with suppress(InputError):
        return compute_frame_ratio(_list_file_shapes(values, [load_photograph(value) for value in values]))
    return None


def load_framed_images(values: Sequence[Input], size: int) -> tuple[list[RgbImage], list[RgbImage]]:
    """`values` in one frame: as they are solved at `size`, and with all their detail."""

    def load_at(resolution: int) -> list[RgbImage]:
        loaded = [load_photograph(value, resolution) for value in values]
        return photographs.frame_photographs(
            [item.image for item in loaded], _list_file_shapes(values, loaded)
        )

    size = min(size, MAX_PIXEL_SIZE)
    return photographs.reduce_for_solve(load_at(size), size), load_at(WORKING_SIDE_LENGTH)


def load_photograph(value: Input, resolution: int = WORKING_SIDE_LENGTH) -> Photograph:
    """`resolution` only selects among the files of a redacted upload. Raises InputError."""
    if "upload" in value:
        is_changed = value["upload"]["options"].get("crop") or is_edited_upload(value)
        upload = select_resolution(value["upload"], WORKING_SIDE_LENGTH if is_changed else resolution)
        value = value | {"upload": {name: part for name, part in upload.items() if name != "resolutions"}}
    return _load_cached(compute_digest(value), value)


def redact_photographs(values: Sequence[Input], size: int, other_sizes: Sequence[int] = ()) -> list[Input]:
    """Each upload as a JPEG of its part of the frame, and as a PNG of its pixels at each size.

    The PNG keeps the distance exact. What is cropped away, and the file's metadata, are left out.
    """
    return _redact_cached(compute_digest([list(values), size, other_sizes]), values, {size, *other_sizes})


def encode_shared_photograph(image: RgbImage) -> bytes:
    (reduced,) = reduce_to_common_shape([image], _SHARED_SIDE)
    return encode_image(reduced, lossless=False, quality=_SHARED_QUALITY)


@memoize(CacheBudget.REDACTED_PHOTOGRAPHS)
def _redact_cached(_key: str, values: Sequence[Input], sizes: set[int]) -> list[Input]:
    try:
        framed = {
            size: load_framed_images(values, size) for size in {min(size, MAX_PIXEL_SIZE) for size in sizes}
        }
    except InputError:  # There is no frame to fill.
        return [redact_images([value], max(sizes))[0] for value in values]

    def redact_upload(index: int, upload: Upload) -> Input:
        data = encode_shared_photograph(framed[min(framed)][1][index])
        resolutions = {str(size): encode_image(images[index]) for size, (images, _) in framed.items()}
        return {"upload": {"name": upload["name"], "data": data, "options": {}, "resolutions": resolutions}}

    return [
        redact_upload(index, value["upload"]) if "upload" in value else value
        for index, value in enumerate(values)
    ]


def _list_file_shapes(values: Sequence[Input], loaded: Sequence[Photograph]) -> list[Sequence[int]]:
    """Presets and drawings cannot be moved, so they keep their square."""
    return [item.file_shape for item in loaded] if all("upload" in value for value in values) else [(1, 1)]


@memoize(CacheBudget.PHOTOGRAPHS)
def _load_cached(_key: str, value: Input) -> Photograph:
    if "upload" in value and not is_edited_upload(value):
        file = open_upload(value["upload"])
        image = photographs.read_photograph(file, resolve_options(value["upload"]))  # type: ignore[arg-type]
        return Photograph(image, photographs.get_file_shape(file, image))
    if value.keys() == {"preset"} and value["preset"] in PHOTOGRAPHS:
        return Photograph(create_photograph(value["preset"]), (1, 1))
    loaded = load_input(GridInput(DRAWING_SIZE), value)
    if loaded is None:
        raise InputError("This picture is empty. Draw something, or pick an example.")
    file_shape = load_photograph(remove_strokes(value)).file_shape if "upload" in value else (1, 1)
    return Photograph(photographs.get_grid_colors(loaded.distribution), file_shape)


def _is_photograph(value: Input) -> bool:
    if "upload" not in value:
        return value.get("preset") in PHOTOGRAPHS
    return _is_uploaded_photograph(compute_digest(value["upload"]), value["upload"])


@memoize(CacheBudget.PHOTOGRAPH_CHECKS)
def _is_uploaded_photograph(_key: str, upload: Upload) -> bool:
    try:
        return photographs.is_photograph(open_upload(upload), upload["options"])
    except InputError:
        return False
