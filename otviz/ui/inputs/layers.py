"""Strokes over an image.

A drawing is a PNG on the square in which the image is centered: white is drawn, black is erased, and
transparent pixels leave the image as it is. When the crop changes, that square moves, so the drawing becomes
one of the upload's `"layers"`: `{"png", "crop", "box"}`, where `box` is the square's left, top, right and
bottom in fractions of the uncropped image.
"""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from otviz import Grid, InputError, from_grid
from otviz.core.arrays import Floats
from otviz.core.grid_alignment import compute_centered_origin, resample_array
from otviz.io import ImageFile
from otviz.ui.inputs import Input, remove_drawing
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.schema import DAMAGED_DRAWING_MESSAGE

DRAWING_SIZE = 512
_NO_CROP = (0, 0, 1, 1)


class Strokes(NamedTuple):
    """Square arrays in 0..1. `intensity` is premultiplied by `opacity`."""

    intensity: Floats
    opacity: Floats

    def composite_over(self, below: "Strokes") -> "Strokes":
        transparency = 1 - self.opacity
        return Strokes(
            self.intensity + transparency * below.intensity, self.opacity + transparency * below.opacity
        )


def decode_drawing(png: bytes, size: int, output_size: int) -> Strokes:
    """The drawing at `output_size` pixels. It is reduced to the page's `size` first, as it is in a link."""
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as drawing:
            pixels = drawing.convert("LA") if max(drawing.size) <= DRAWING_SIZE else None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(DAMAGED_DRAWING_MESSAGE) from error
    if pixels is None:
        raise InputError(f"A drawing has at most {DRAWING_SIZE} pixels a side. Clear the pad.")
    premultiplied = pixels.convert("La").resize((size, size), Image.Resampling.BOX)
    return Strokes(*(_resample_square(np.asarray(band) / 255, output_size) for band in premultiplied.split()))


def compute_box(crop: Sequence[float], shape: tuple[int, int]) -> list[float]:
    """The `box` of the square around a grid of `shape` that was read with `crop`."""
    pixel_size = np.subtract(crop[2:], crop[:2]) / shape[::-1]
    start = crop[:2] - pixel_size * compute_centered_origin(shape)
    return [*start.tolist(), *(start + max(shape) * pixel_size).tolist()]


def project_layer(
    layer: dict[str, Any], crop: Sequence[float], box: Sequence[float], output_size: int
) -> Strokes:
    """`layer` on the square `box` at `output_size` pixels, clipped where `crop` is tighter than its own."""
    layer_crop, layer_box = layer["crop"], layer["box"]

    def compute_overlaps(axis: int) -> Floats:
        """Entry (i, j) is the fraction of target pixel i that layer pixel j covers."""
        low = crop[axis] if crop[axis] > layer_crop[axis] else -np.inf
        high = crop[axis + 2] if crop[axis + 2] < layer_crop[axis + 2] else np.inf
        source = np.linspace(layer_box[axis], layer_box[axis + 2], DRAWING_SIZE + 1).clip(low, high)
        target = np.linspace(box[axis], box[axis + 2], output_size + 1)[:, None]
        overlaps = np.minimum(source[1:], target[1:]) - np.maximum(source[:-1], target[:-1])
        fractions: Floats = overlaps.clip(0) / np.diff(target, axis=0)
        return fractions

    columns, rows = compute_overlaps(0), compute_overlaps(1)
    bands = decode_drawing(layer["png"], DRAWING_SIZE, DRAWING_SIZE)
    return Strokes(*(_remove_round_off(rows @ band @ columns.T) for band in bands))


def _resample_square(band: Floats, output_size: int) -> Floats:
    return (
        band
        if len(band) == output_size
        else _remove_round_off(resample_array(band, (output_size, output_size)))
    )


def _remove_round_off(band: Floats) -> Floats:
    """An erased pixel must have exactly no mass, and an untouched one exactly no intensity."""
    return band.round(9).clip(0, 1)


def get_layers(value: Input) -> list[Any]:
    layers: list[Any] = value.get("upload", {}).get("layers", [])
    return layers


def remove_strokes(value: Input) -> Input:
    if "upload" not in value:
        return remove_drawing(value)
    return {"upload": {name: part for name, part in value["upload"].items() if name != "layers"}}


def compute_effective_crop(upload: dict[str, Any]) -> list[float]:
    """The crop as the reader applies it: rounded to the file's pixels, and at least one of them."""
    crop = np.array(upload["options"].get("crop") or _NO_CROP, float).reshape(2, 2)
    if isinstance(file := open_upload(upload), ImageFile):
        lengths = np.array(file.shape[::-1])
        start, stop = (crop * lengths).round()
        start = np.minimum(start, lengths - 1)
        crop = np.array([start, np.maximum(stop, start + 1)]) / lengths
    return [float(edge) for edge in crop.flat]


def get_brush_color(background: NDArray[Any]) -> NDArray[Any]:
    """The brush is white on a dark background and black on a light one."""
    return np.full(3, float(background.mean() < 0.5))


def apply_strokes(base: Grid, strokes: Strokes) -> Grid | None:
    """`base` with `strokes`, on its own pixels. It grows to their square if they draw in the margin."""
    assert base.picture is not None
    intensity, opacity = strokes
    (left, top), (height, width) = compute_centered_origin(base.shape), base.shape
    box = np.s_[top : top + height, left : left + width]
    mass = intensity.copy()
    mass[box] += (1 - opacity[box]) * base.grid / base.grid.max()
    if not mass.any():
        return None

    background = np.array(base.picture.background, float)
    brush_contrast = get_brush_color(background) - background
    colors = np.tile(background, (*intensity.shape, 1))
    colors[box] = base.picture.colors
    colors += opacity[..., None] * (background - colors) + intensity[..., None] * brush_contrast
    if np.count_nonzero(intensity) == np.count_nonzero(intensity[box]):
        mass, colors = mass[box], colors[box]
    return from_grid(
        mass,
        origin=compute_centered_origin(mass.shape),
        picture=replace(base.picture, colors=colors.clip(0, 1).astype(np.float32)),
        file_shape=base.file_shape,
        pixel_size=base.pixel_size,
    )
