"""How each kind of distribution is written. `get_format` is the only dispatch."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from otviz.core.distributions import Distribution, Grid, Kind
from otviz.core.grid_alignment import describe_grid_unit
from otviz.io.reading import DEFAULT_UNIT

Columns = dict[str, NDArray[Any]]


def get_coordinate_columns(points: NDArray[Any], prefix: str = "") -> Columns:
    """Name the axes of `points` x, y, z up to three dimensions, and x1, x2, ... beyond."""
    columns = np.atleast_2d(points.T)
    return {
        prefix + ("xyz"[index] if len(columns) <= 3 else f"x{index + 1}"): values
        for index, values in enumerate(columns)
    }


class DistributionFormat(Protocol):
    has_header: bool
    """Whether a CSV file starts with the keys of `get_columns`."""

    def get_columns(self, distribution: Any, /) -> Columns: ...

    def create_array(self, distribution: Any, /) -> NDArray[Any]: ...

    def describe_size(self, distribution: Any, /) -> dict[str, Any]: ...

    def describe_unit(self, distributions: Sequence[Any], /) -> str: ...

    def format_load_expression(self, distribution: Any, path_expression: str, /) -> str:
        """Return Python code that loads the saved result of `create_array`."""


class PointFormat:
    """A table of coordinates and weights."""

    has_header = True

    def get_columns(self, distribution: Distribution) -> Columns:
        return {**get_coordinate_columns(distribution.points), "weight": distribution.weights}

    def create_array(self, distribution: Distribution) -> NDArray[Any]:
        columns = self.get_columns(distribution)
        return np.rec.fromarrays(list(columns.values()), dtype=[(name, np.float64) for name in columns])

    def describe_size(self, distribution: Distribution) -> dict[str, Any]:
        return {"points": len(distribution.weights)}

    def describe_unit(self, _distributions: Sequence[Distribution]) -> str:
        return DEFAULT_UNIT

    def format_load_expression(self, _distribution: Distribution, path_expression: str) -> str:
        return f"otviz.read({path_expression})"


class GridFormat:
    """A matrix of masses."""

    has_header = False

    def get_columns(self, grid: Grid) -> Columns:
        return {str(x): column for x, column in enumerate(grid.grid.T)}

    def create_array(self, grid: Grid) -> NDArray[Any]:
        """Two columns would read back as points, so a narrow grid gets a third axis."""
        return grid.grid if grid.shape[1] > 2 else grid.grid[..., None]

    def describe_size(self, grid: Grid) -> dict[str, Any]:
        file_height, file_width = grid.file_shape or (None, None)
        return {
            "width": grid.shape[1],
            "height": grid.shape[0],
            "file_width": file_width,
            "file_height": file_height,
            "pixel_size": grid.pixel_size,
        }

    def describe_unit(self, grids: Sequence[Grid]) -> str:
        return describe_grid_unit(grids)

    def format_load_expression(self, grid: Grid, path_expression: str) -> str:
        masses = f"np.load({path_expression}){'' if grid.shape[1] > 2 else '[..., 0]'}"
        return f"otviz.from_grid({masses}, origin={grid.origin}{_format_scale_arguments(grid)})"


def _format_scale_arguments(grid: Grid) -> str:
    if grid.scale is None:
        return ""
    if not math.isclose(grid.scale.reduction * max(grid.shape), max(grid.scale.file_shape)):
        return f", pixel_size={grid.spacing!r}"  # A padded grid does not span its file.
    physical = "" if grid.pixel_size is None else f", pixel_size={grid.pixel_size!r}"
    return f", file_shape={grid.file_shape!r}{physical}"


_FORMATS: dict[Kind, DistributionFormat] = {
    "line": PointFormat(),
    "cloud": PointFormat(),
    "grid": GridFormat(),
}


def get_format(distribution: Distribution) -> DistributionFormat:
    return _FORMATS[distribution.kind]
