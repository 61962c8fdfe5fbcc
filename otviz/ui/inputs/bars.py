"""The stored form of a 1D drawing: equal bars that span a range.

It is `{"heights": [...], "range": [low, high]}`. An entry of `heights` is

- a number: a point mass at the bar's center;
- None: the samples of the upload under the drawing are retained in this bar;
- a list of those: the bar is split into equal cells, each with its own height.

`"sample_mass"` is the total mass of the retained samples, where a bar of height 1 has mass 1.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz import InputError
from otviz.core.arrays import Floats
from otviz.presets.lines import CURVE_BAR_COUNT
from otviz.ui.inputs.schema import DAMAGED_DRAWING_MESSAGE

_MAX_CELL_COUNT = 100_000


@dataclass(frozen=True)
class Bars:
    cells: Floats
    """Heights of shape (bar count, cells per bar). NaN marks a cell that retains its samples."""
    is_split: NDArray[np.bool_]
    low: float
    high: float
    sample_mass: float

    def get_cell_indices(self, positions: Floats) -> NDArray[np.intp]:
        """For each position the flat index of its cell."""
        scaled: Floats = (
            (positions.clip(self.low, self.high) - self.low) / (self.high - self.low) * self.cells.size
        )
        return scaled.clip(0, self.cells.size - 1).astype(np.intp)

    def get_retained_mask(self, positions: Floats) -> NDArray[np.bool_]:
        """For each of the samples at `positions`, whether no stroke has replaced it."""
        return np.isnan(self.cells).ravel()[self.get_cell_indices(positions)]

    def get_point_masses(self) -> tuple[Floats, Floats]:
        """The positions and masses of the drawn bars and cells, from left to right."""
        bar_count, cell_count = self.cells.shape
        is_split = self.is_split[:, None]
        offsets = np.where(is_split, (np.arange(cell_count) + 0.5) / cell_count, 0.5)
        positions = self.low + (np.arange(bar_count)[:, None] + offsets) * (self.high - self.low) / bar_count
        masses = np.where(is_split, self.cells / cell_count, self.cells)
        is_drawn = (is_split | (np.arange(cell_count) == 0)) & ~np.isnan(masses)
        return positions[is_drawn], masses[is_drawn]


def parse_bars(drawing: dict[str, Any]) -> Bars:
    """Raises InputError if the range of `drawing` is empty, or its split bars differ in their cell counts."""
    heights, (low, high) = drawing["heights"], map(float, drawing["range"])
    split_counts = {len(bar) for bar in heights if isinstance(bar, list)}
    cell_count = max(split_counts, default=max(1, CURVE_BAR_COUNT // len(heights)))
    has_valid_cells = len(split_counts) <= 1 and 0 < cell_count * len(heights) <= _MAX_CELL_COUNT
    if not (has_valid_cells and low < high):
        raise InputError(DAMAGED_DRAWING_MESSAGE)
    is_split = np.array([isinstance(bar, list) for bar in heights])
    cells = np.array([bar if isinstance(bar, list) else [bar] * cell_count for bar in heights], float)
    return Bars(cells, is_split, low, high, float(drawing.get("sample_mass", 0)))
