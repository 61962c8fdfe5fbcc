"""Barycenters of images, encoded for `web/grid.js`."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import otviz
from otviz.core.arrays import Floats
from otviz.core.barycenter.colors import has_colored_barycenter
from otviz.core.barycenter.previews import create_weight_lattice
from otviz.core.distributions import Grid
from otviz.core.grid_alignment import pad_to_common_canvas
from otviz.io import writers
from otviz.render.animation.grid_animation import DETAIL_SIZE
from otviz.render.payload import encode_image
from otviz.ui.features.barycenter.kinds.base import LATTICE_STEPS, BarycenterKind, EncodedData, ReferenceSet
from otviz.ui.inputs.grid import describe_image_unit

DISPLACEMENT_STEPS = 16
"""Displacements are quantized to this many steps per pixel."""
_COARSE_SIZE, _PREVIEW_SIZE = 64, 128
_MAX_DISPLAY_PIXELS = 4 * DETAIL_SIZE**2  # Of all inputs, which the browser averages for each frame.


class GridKind(BarycenterKind[Grid]):
    file_suffixes = (".png", ".csv", ".npy")

    def encode_inputs(self, inputs: Sequence[Grid], _date_axes: Sequence[bool] = ()) -> EncodedData:
        is_colored = has_colored_barycenter(inputs)
        encoded = [
            _encode_grid(grid, is_colored, _MAX_DISPLAY_PIXELS // len(inputs))
            for grid in pad_to_common_canvas(inputs)
        ]
        return {"kind": "grid", "isColored": is_colored, "inputs": encoded}

    def encode_distribution(self, distribution: Grid) -> EncodedData:
        return _encode_grid(distribution, True, _MAX_DISPLAY_PIXELS)

    def list_reference_sets(
        self, inputs: Sequence[Grid], fractions: Floats, _is_lattice_view: bool
    ) -> list[ReferenceSet]:
        count = len(inputs)
        if count not in LATTICE_STEPS:
            return [ReferenceSet(fractions[None], _COARSE_SIZE)]
        size = min(max(inputs[0].shape), _PREVIEW_SIZE)
        return [
            ReferenceSet(create_weight_lattice(count, 2), _COARSE_SIZE),
            ReferenceSet(create_weight_lattice(count, LATTICE_STEPS[count]), size),
        ]

    def encode_reference(self, distribution: Grid, displacements: Floats) -> EncodedData:
        is_drawn = _compute_intensities(distribution.grid).ravel() > 0
        steps = np.rint(displacements[:, is_drawn].transpose(0, 2, 1) * DISPLACEMENT_STEPS).ravel()
        # Adjacent pixels have similar displacements, so the differences compress well.
        differences = np.diff(steps, prepend=0).astype("<i2")
        return _encode_grid(distribution, True, max_pixel_count=0) | {
            "displacements": zlib.compress(differences.tobytes()),
            "stepsPerPixel": DISPLACEMENT_STEPS,
        }

    def fit_inputs(self, inputs: Sequence[Grid], size: int | None = None) -> Sequence[Grid]:
        return otviz.fit(inputs, size)

    def is_heavy(self, inputs: Sequence[Grid]) -> bool:
        return any(max(grid.shape) > _PREVIEW_SIZE for grid in inputs)

    def describe_unit(self, inputs: Sequence[Grid], _units: Sequence[str]) -> str:
        return describe_image_unit(inputs)

    def describe_resolution(self, distribution: Grid) -> str:
        return ", at {1} × {0}".format(*distribution.shape)

    def get_metadata(self, distribution: Grid) -> dict[str, Any]:
        return dict(writers.describe_grid(distribution))


def _compute_intensities(masses: Floats) -> NDArray[np.uint8]:
    """Return the square roots of the relative `masses`, which preserves small masses in eight bits."""
    intensities: NDArray[np.uint8] = np.rint(255 * np.sqrt(masses.clip(0) / masses.max())).astype(np.uint8)
    return intensities


def _encode_grid(grid: Grid, has_colors: bool, max_pixel_count: int) -> EncodedData:
    """Enlarge `grid` up to `max_pixel_count`, which keeps its edges smooth on screen.

    Densities are per unit square, so that all resolutions share a scale.
    """
    area = max(grid.shape) ** 2
    factor = min(-(-DETAIL_SIZE // max(grid.shape)), math.isqrt(max_pixel_count // grid.weights.size))
    masses = _enlarge_channels(grid.grid[..., None], factor)[..., 0]
    encoded = {
        "width": masses.shape[1],
        "height": masses.shape[0],
        "intensities": zlib.compress(_compute_intensities(masses).tobytes()),
        "maxDensity": float(masses.max() * area),
        "typicalDensity": float((grid.weights**2).sum() * area),
    }
    if has_colors and grid.picture:
        colors = _enlarge_channels(grid.picture.colors, factor)
        encoded |= {"colors": encode_image(colors, lossless=False), "background": grid.picture.background}
    return encoded


def _enlarge_channels(channels: Floats, factor: int) -> Floats:
    if factor <= 1:
        return channels
    from otviz.core.interpolation.detail import enlarge_frame

    return enlarge_frame(np.array(channels), factor)
