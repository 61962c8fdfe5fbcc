"""Point clouds as inputs.

A drawing is `{"points": [[x, y, weight], ...], "frame": [[left, right], [bottom, top]]}`, in data units.
With `"dated": [true, false]`, its x is in days since 1970. An edited upload has all its points in the
drawing, with its `"unit"` and the `"row_numbers"` of `LoadedInput`.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np

from otviz import InputError, from_samples
from otviz.core.arrays import Floats, Ints
from otviz.core.distributions import Cloud, require_drawable
from otviz.io.reading import DEFAULT_UNIT
from otviz.presets.clouds import CLOUDS, RANGE_LENGTH
from otviz.render import thumbnails
from otviz.render.axes import compute_square_bounds, create_axes
from otviz.render.sampling import sample_by_mass
from otviz.ui.inputs import (
    Input,
    LoadedInput,
    get_preset_name,
    load_input,
    remove_drawing,
)
from otviz.ui.inputs.schema import DAMAGED_DRAWING_MESSAGE, check_stored_form
from otviz.ui.inputs.table_kind import TableKind

MAX_EDITABLE_POINT_COUNT = 5000


@dataclass(frozen=True)
class _Drawing:
    points: Floats
    """Rows of x, y and weight."""
    bounds: Floats
    """Shape (2, 2): the low and high end of each axis. Stored as `"frame"`."""
    dated: tuple[bool, ...]
    unit: str = DEFAULT_UNIT
    row_numbers: Ints | None = None


@dataclass(frozen=True)
class CloudInput(TableKind):
    """Presets and the empty editor fill `bounds`. `dated` marks the axes that hold dates."""

    bounds: tuple[tuple[float, ...], ...] = ((0.0, RANGE_LENGTH), (0.0, RANGE_LENGTH))
    dated: tuple[bool, ...] = ()
    name: ClassVar[str] = "cloud"
    column_count: ClassVar[int] = 2

    def get_thumbnails(self) -> dict[str, thumbnails.Thumbnail]:
        return _create_thumbnails()

    def build_distribution(self, value: Input) -> LoadedInput[Cloud] | None:
        if "upload" in value and "drawing" not in value:
            loaded = self._read_table(value["upload"], Cloud)
            require_drawable(loaded.distribution)
            return loaded
        upload, drawing = _load_upload(value), self._get_drawing(value)
        if not drawing.points[:, 2].any():
            return None
        cloud = _create_cloud(drawing.points)
        unit = "days" if sum(drawing.dated) == 2 else drawing.unit
        loaded = upload or LoadedInput(cloud, unit, dated=drawing.dated)
        return replace(loaded, distribution=cloud, row_numbers=drawing.row_numbers)

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        """Each of `points` is x, y, weight and row number. A new point gets `unitWeight`."""
        drawing = self._get_drawing(value)
        weights = drawing.points[:, 2]
        row_numbers = np.zeros(len(weights)) if drawing.row_numbers is None else drawing.row_numbers
        points = np.column_stack([drawing.points, row_numbers])
        is_sample = len(points) > MAX_EDITABLE_POINT_COUNT
        is_weighted = "upload" in value and weights.any()
        return {
            "points": points[sample_by_mass(weights, MAX_EDITABLE_POINT_COUNT)] if is_sample else points,
            "totalWeight": float(weights.sum()),
            "unitWeight": float(np.median(weights[weights > 0])) if is_weighted else 1,
            "axes": create_axes(drawing.bounds, drawing.dated),
            "dated": drawing.dated,
            "maxPointCount": MAX_EDITABLE_POINT_COUNT,
            "isSample": is_sample,
        }

    def apply_edit(self, value: Input, drawing: Any) -> Input:
        upload = {"upload": value["upload"]} if "upload" in value and drawing["points"] else {}
        return upload | {"drawing": drawing | self._get_axis_metadata(value)}

    def adapt_to(self, other: Input) -> "CloudInput":
        try:
            check_stored_form(self.name, other)
            drawing = self._get_drawing(other)
        except InputError:
            return self
        return CloudInput(tuple(map(tuple, drawing.bounds.tolist())), drawing.dated)

    def _get_axis_metadata(self, value: Input) -> dict[str, Any]:
        drawing = self._get_drawing(value)
        metadata: dict[str, Any] = {"dated": list(drawing.dated)} if drawing.dated else {}
        return metadata if drawing.unit == DEFAULT_UNIT else metadata | {"unit": drawing.unit}

    def _get_drawing(self, value: Input) -> _Drawing:
        if "drawing" in value:
            return _parse_drawing(value["drawing"])
        if upload := _load_upload(value):
            cloud = upload.distribution
            points = np.column_stack([cloud.points, cloud.weights * cloud.total_mass])
            return _Drawing(
                points, compute_square_bounds(cloud.points), upload.dated, upload.unit, upload.row_numbers
            )
        bounds = np.array(self.bounds)
        points = CLOUDS[get_preset_name(value, CLOUDS)].copy() if "preset" in value else np.empty((0, 3))
        points[:, :2] = bounds[:, 0] + points[:, :2] * (np.ptp(bounds, axis=1) / RANGE_LENGTH)
        return _Drawing(points, bounds, self.dated)


def _load_upload(value: Input) -> LoadedInput[Cloud] | None:
    return load_input(CloudInput(), remove_drawing(value)) if "upload" in value else None


def _parse_drawing(drawing: dict[str, Any]) -> _Drawing:
    points, bounds = np.array(drawing["points"], float).reshape(-1, 3), np.array(drawing["frame"], float)
    row_numbers = np.array(drawing["row_numbers"], np.int64) if "row_numbers" in drawing else None
    has_valid_bounds = (np.diff(bounds) > 0).all()
    if not has_valid_bounds or (row_numbers is not None and len(row_numbers) != len(points)):
        raise InputError(DAMAGED_DRAWING_MESSAGE)
    return _Drawing(
        points, bounds, tuple(drawing.get("dated", ())), drawing.get("unit", DEFAULT_UNIT), row_numbers
    )


def _create_cloud(rows: Floats) -> Cloud:
    cloud = from_samples(rows[:, :2], rows[:, 2])
    assert isinstance(cloud, Cloud)
    return cloud


@cache
def _create_thumbnails() -> dict[str, thumbnails.Thumbnail]:
    return {
        name: thumbnails.create_cloud_thumbnail(_create_cloud(rows), RANGE_LENGTH)
        for name, rows in CLOUDS.items()
    }
