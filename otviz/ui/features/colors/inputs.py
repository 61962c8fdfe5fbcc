"""Stored images as inputs whose distribution is their palette, and whose editor only shows them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from PIL import Image

from otviz import Distribution, InputError
from otviz.core.recoloring.transfer import (
    SAMPLE_COUNT,
    ColorImage,
    Palette,
    create_color_cloud,
    sample_palette,
)
from otviz.io.color_images import read_color_image, reduce_to_8_bits
from otviz.io.reading import prefix_errors
from otviz.io.recoloring import COLOR_DISTANCE_UNIT
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.photographs import PHOTOGRAPHS, create_photograph
from otviz.render.animation.color_animation import encode_preview
from otviz.render.thumbnails import Thumbnail
from otviz.ui.inputs import Input, LoadedInput, get_preset_name
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.grid import EDITOR_SIZE, create_preset_thumbnail
from otviz.ui.inputs.schema import Upload
from otviz.ui.state.store import compute_digest

_PREVIEW_SIDE = 1024
_SHARED_QUALITY = 85


@dataclass(frozen=True, eq=False)
class Picture:
    preview: ColorImage
    """In 8 bits, at most `_PREVIEW_SIDE` pixels a side."""
    palette: Palette
    """Of the full-size image."""
    shape: tuple[int, ...]
    """Of the full-size image: (h, w, channels)."""
    thumbnail: bytes


@dataclass(frozen=True)
class PaletteInput:
    name: ClassVar[str] = "palette"
    column_count: ClassVar[int] = 0

    def get_thumbnails(self) -> dict[str, Thumbnail]:
        return {name: create_preset_thumbnail(name) for name in PHOTOGRAPHS}

    def build_distribution(self, value: Input) -> LoadedInput[Distribution] | None:
        if not (picture := load_picture(value)):
            return None
        height, width, channel_count = picture.shape
        summary = f"{width:,} × {height:,} pixels{', partly transparent' if channel_count == 4 else ''}."
        if "palette" in value.get("upload", {}):
            summary = f"A shared copy, {summary}"
        return LoadedInput(create_color_cloud(picture.palette), COLOR_DISTANCE_UNIT, summary=summary)

    def may_read(self, upload: Upload) -> bool:
        """False for a picture, since no option concerns its colors; an archive's array must be chosen."""
        return len(open_upload(upload).sheets) > 1

    def align_values(self, values: Sequence[Input]) -> list[Input]:
        return list(values)

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        picture = load_picture(value)
        return {"image": picture and picture.thumbnail}

    def apply_edit(self, value: Input, drawing: Any) -> Input:  # noqa: ARG002
        """Its editor has no drawing tools."""
        return value

    def adapt_to(self, other: Input) -> "PaletteInput":  # noqa: ARG002
        return self


def load_picture(value: Input) -> Picture | None:
    """None if `value` has neither an upload nor a preset. Raises InputError."""
    return _load_cached(compute_digest(value), value) if value.keys() & {"upload", "preset"} else None


def load_full_image(value: Input) -> ColorImage:
    if "upload" in value:
        return read_color_image(open_upload(value["upload"]), value["upload"]["options"])
    return create_photograph(get_preset_name(value, PHOTOGRAPHS))


def redact_picture(value: Input) -> Input:
    """An upload as its preview, with nothing hidden in it. Its `"palette"` keeps the table exact."""
    if "upload" not in value:
        return {name: part for name, part in value.items() if name == "preset"}
    return _redact_cached(compute_digest(value), value)


@memoize(CacheBudget.REDACTED_PICTURES)
def _redact_cached(key: str, value: Input) -> Input:
    try:
        picture = _load_cached(key, value)
    except InputError:
        return {}
    upload, file = value["upload"], io.BytesIO()
    if "palette" in upload and not upload["options"]:  # Encoding it again would degrade it.
        file.write(upload["data"])
    else:  # Erased parts may still hold colors.
        is_visible = picture.preview[..., 3:].all(axis=2, keepdims=True)
        Image.fromarray(picture.preview * is_visible).save(file, "WEBP", quality=_SHARED_QUALITY, method=2)
    redacted = {"name": upload["name"], "data": file.getvalue(), "options": {}}
    return {"upload": redacted | {"palette": picture.palette.tobytes()}}


@memoize(CacheBudget.PICTURES)
def _load_cached(_key: str, value: Input) -> Picture:
    image, upload = load_full_image(value), value.get("upload", {})
    if len(upload.get("palette", b"")) == 3 * SAMPLE_COUNT:
        palette = np.frombuffer(upload["palette"], np.uint8).reshape(-1, 3)
    else:
        with prefix_errors(upload.get("name", "")):
            palette = sample_palette(image)
    preview = _reduce_image(reduce_to_8_bits(image), _PREVIEW_SIDE)
    return Picture(preview, palette, image.shape, encode_preview(_reduce_image(preview, EDITOR_SIZE)))


def _reduce_image(image: ColorImage, max_side: int) -> ColorImage:
    reduced = Image.fromarray(image)
    reduced.thumbnail((max_side, max_side))
    return np.asarray(reduced)
