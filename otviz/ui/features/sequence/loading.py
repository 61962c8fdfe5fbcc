"""Reads the page's stored inputs. Nothing here calls Streamlit, so any thread may use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import numpy as np

import otviz
from otviz.core.distributions import Distribution, Grid, GridColors, require_drawable
from otviz.core.pixels.framing import RgbImage, reduce_to_common_shape
from otviz.core.progress import ProgressCallback
from otviz.io import Options
from otviz.io.sequence.inputs import MIN_INPUT_COUNT, SequenceInput, create_labels, split_file
from otviz.io.sequence.photographs import PixelReading, are_photographs, read_photographs
from otviz.io.sequence.reader import MassReading, read_details, read_masses
from otviz.jobs.client import Task
from otviz.presets.sequences import SEQUENCES
from otviz.render.animation.grid_animation import DETAIL_SIZE
from otviz.render.kinds import RENDERERS
from otviz.render.thumbnails import THUMBNAIL_SIZE, Thumbnail, create_grid_thumbnail
from otviz.ui.features.sequence.model import IMAGE_SIZES, USER_FILES, SequenceModel
from otviz.ui.inputs import Input
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.grid import select_resolution
from otviz.ui.inputs.pair import Pair
from otviz.ui.state.store import compute_digest

_MAX_TOTAL_PIXEL_COUNT = 200 * 128**2
_TIMEOUT_SECONDS = 0.5


@dataclass(frozen=True)
class LoadedSequence:
    """The inputs that play, in their stored order."""

    indices: tuple[int, ...]
    reading: MassReading | PixelReading
    thumbnails: tuple[Thumbnail | None, ...]
    automatic_mode: str
    details: tuple[Grid | None, ...] = ()

    @property
    def mode(self) -> str:
        return "pixels" if isinstance(self.reading, PixelReading) else "mass"

    @property
    def first_distribution(self) -> Distribution | None:
        """None in pixel mode."""
        return (
            next(filter(None, self.reading.distributions)) if isinstance(self.reading, MassReading) else None
        )

    @property
    def has_images(self) -> bool:
        return self.first_distribution is None or isinstance(self.first_distribution, Grid)

    def create_bounding_pair(self) -> Pair[Distribution] | None:
        """Two distributions that span all positions, with the least and the greatest total mass."""
        if isinstance(self.reading, PixelReading):
            return None
        distributions = list(filter(None, self.reading.distributions))
        sides = sorted(distributions, key=lambda item: item.total_mass)[:: len(distributions) - 1]
        if not self.has_images:
            corners = [bound(item.points, axis=0) for item in distributions for bound in (np.min, np.max)]
            sides = [
                otviz.from_samples(corners).replace_unchecked(total_mass=side.total_mass) for side in sides
            ]
        return Pair(sides[0], sides[1], self.reading.unit, key="", has_measured_totals=True)

    def locate_inputs(self, order: Sequence[int]) -> dict[int, int]:
        """For each index in `order` whose input is not blank, its index in `reading`."""
        positions = {index: position for position, index in enumerate(self.indices)}
        return {index: positions[index] for index in order if self.thumbnails[positions[index]]}


def list_values(model: SequenceModel) -> list[Input]:
    """All inputs of the open example, with those that the user has removed."""
    return model.inputs if model.example == USER_FILES else _list_preset_values(model.example)


def list_labels(values: Sequence[Input]) -> list[str]:
    labels = create_labels(_create_inputs(values))
    return [value.get("label") or label for value, label in zip(values, labels, strict=True)]


def list_sizes(input_count: int) -> list[int]:
    """The resolutions at which `input_count` images fit in memory."""
    return [size for size in IMAGE_SIZES if input_count * size**2 <= _MAX_TOTAL_PIXEL_COUNT]


def get_size(model: SequenceModel) -> int:
    return min(model.size, list_sizes(len(model.get_order()))[-1])


def create_loading_task(model: SequenceModel) -> Task[LoadedSequence]:
    """Its result does not depend on the order of the inputs, so reordering them reads nothing again."""
    indices, all_values, size = sorted(model.get_order()), list_values(model), get_size(model)
    if len(indices) < MIN_INPUT_COUNT:
        raise otviz.InputError(
            "A sequence needs at least two inputs. Add more files, or split a table under Reading."
        )
    values = [all_values[index] for index in indices]
    key = f"sequence {compute_digest([values, indices, size, model.mode])}"
    return Task(key, partial(_load_sequence, values, tuple(indices), size, model.mode), _TIMEOUT_SECONDS)


def _load_sequence(
    values: Sequence[Input], indices: tuple[int, ...], size: int, mode: str, progress: ProgressCallback
) -> LoadedSequence:
    inputs = _create_inputs(values, size)
    automatic_mode = "pixels" if are_photographs(inputs) else "mass"
    if (automatic_mode if mode == "auto" else mode) == "pixels":
        pixels = read_photographs(inputs, size, progress)
        if any("resolutions" in value["upload"] for value in values):  # Its `data` has the detail.
            pixels = PixelReading(
                pixels.images, read_photographs(_create_inputs(values), size, progress).details
            )
        return LoadedSequence(
            indices, pixels, tuple(map(_create_photograph_thumbnail, pixels.images)), automatic_mode
        )
    reading = read_masses(inputs, progress)
    require_drawable(next(filter(None, reading.distributions)))
    thumbnails = tuple(_create_thumbnail(item) if item else None for item in reading.distributions)
    return LoadedSequence(
        indices, reading, thumbnails, automatic_mode, read_details(inputs, reading, DETAIL_SIZE)
    )


def _create_inputs(values: Sequence[Input], size: int | None = None) -> list[SequenceInput]:
    openers: dict[tuple[str, bytes], Callable[[], Any]] = {}
    inputs = []
    for value in values:
        upload = select_resolution(value["upload"], size) if size else value["upload"]
        open_file = openers.setdefault((upload["name"], upload["data"]), partial(open_upload, upload))
        inputs.append(
            SequenceInput(upload["name"], open_file, upload["options"] | ({"size": size} if size else {}))
        )
    return inputs


@cache
def _list_preset_values(name: str) -> list[Input]:
    preset = SEQUENCES[name]
    upload = {"name": preset.file_name, "data": preset.create_file()}
    parts = split_file(open_upload(upload), cast("Options", preset.options))
    return [
        {"upload": upload | {"options": options}, "label": label}
        for options, label in zip(parts, preset.labels, strict=True)
    ]


def _create_thumbnail(distribution: Distribution) -> Thumbnail:
    if isinstance(distribution, Grid):
        (distribution,) = otviz.fit([distribution], min(THUMBNAIL_SIZE, max(distribution.shape)))
    return RENDERERS[distribution.kind].create_thumbnail(distribution)


def _create_photograph_thumbnail(image: RgbImage) -> Thumbnail:
    colors = reduce_to_common_shape([image], THUMBNAIL_SIZE)[0] / 255
    picture = GridColors(colors, (0.0, 0.0, 0.0), "light")
    return create_grid_thumbnail(otviz.from_grid(np.ones(colors.shape[:2]), picture=picture))
