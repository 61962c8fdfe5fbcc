"""Frames of a pixel morph, in which each pixel of the solve carries its patch of the full-size images.

Averaging the patches that cross would give a double exposure, so those that travel farther lie on top.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy.ndimage import gaussian_filter

from otviz.core.arrays import Floats, Ints
from otviz.core.jit import fastmath_kernel
from otviz.core.pixels.framing import RgbImage, resize_image

# Lengths are in pixels of the solve.
_WINDOW_SIGMA = 0.42
_OCCLUSION = 7.0
"""The logarithm of the weight of the farthest moves over that of a pixel that stays."""
_FILL_WEIGHT = 0.004
_FILL_CELL_SIZE = 2
_SIMILAR_COLOR_DIFFERENCE = 48


class _Patches(NamedTuple):
    """A patch overlaps its 3 x 3 neighbors, and shows their texture if they move with it or are of its color.

    Otherwise it extends its own color, or a background would carry the outline of an object along.
    """

    texture: RgbImage
    """With a fourth channel of ones, padded by one pixel of the solve, and flattened to (h, 4 w)."""
    corners: Ints
    colors: RgbImage
    similarities: Floats


class PatchRenderer:
    """Renders at `zoom` times the shape of `colors`, the two images as solved. `details` are their originals.

    Source pixel i, in row-major order, moves to target pixel `permutation[i]`.
    """

    def __init__(
        self,
        colors: tuple[RgbImage, RgbImage],
        details: tuple[RgbImage, RgbImage],
        permutation: Ints,
        zoom: int,
    ) -> None:
        self._shape, self._zoom = colors[0].shape[:2], zoom
        self._starts = np.indices(self._shape).reshape(2, -1).T
        self._ends = self._starts[permutation]
        moves = self._ends - self._starts
        self._source = _create_patches(colors[0], details[0], zoom, np.arange(len(permutation)), moves)
        self._target = _create_patches(colors[1], details[1], zoom, permutation, moves)
        lengths = np.hypot(*moves.T)
        self._log_weights = _OCCLUSION * np.minimum(1, lengths / max(1, np.quantile(lengths, 0.98)))

    def render_frame(self, t: float, target_fraction: float) -> RgbImage:
        """`target_fraction` is how much of its destination's color each patch has taken."""
        softness = 4 * t * (1 - t)  # At both ends the patches tile the frame exactly.
        positions = np.asarray(self._starts + t * (self._ends - self._starts), float)
        canvas = _splat_patches(
            self._source,
            self._target,
            np.rint(positions * self._zoom).astype(np.int64),
            np.exp(softness * self._log_weights),
            self._create_window(softness),
            float(target_fraction),
        )
        fill = self._render_fill(positions, target_fraction)
        return _normalize_canvas(canvas, fill, _FILL_WEIGHT * softness**2, self._zoom)

    def _create_window(self, softness: float) -> Floats:
        radius = 1.5
        offsets = np.abs((np.arange(round(2 * radius * self._zoom)) + 0.5) / self._zoom - radius)
        gaussian = np.exp(-0.5 * (np.hypot.outer(offsets, offsets) / _WINDOW_SIGMA) ** 2)
        gaussian = (gaussian - np.exp(-0.5 * (radius / _WINDOW_SIGMA) ** 2)).clip(0)
        window = softness * gaussian + (1 - softness) * (np.maximum.outer(offsets, offsets) < 0.5)
        return np.asarray(window.astype(np.float32).repeat(4, axis=1))

    def _render_fill(self, positions: Floats, target_fraction: float) -> RgbImage:
        """A blur of the lowest patches, which shows where the pixels have left a hole."""
        height, width = (-(-side // _FILL_CELL_SIZE) for side in self._shape)
        cells = ((positions + 0.5) // _FILL_CELL_SIZE).astype(np.intp) @ (width, 1)
        colors = (1 - target_fraction) * self._source.colors + target_fraction * self._target.colors
        weights = np.exp(-self._log_weights)
        sums = np.array([np.bincount(cells, weights * channel, height * width) for channel in colors.T])
        near = gaussian_filter(sums.reshape(4, height, width), (0, 1, 1))
        sigma = max(height, width) / 14
        blurred = (
            near + 0.02 * gaussian_filter(near, (0, sigma, sigma)) + 1e-6 * sums.mean(axis=1)[:, None, None]
        )
        image = Image.fromarray(np.rint(np.dstack(list(blurred[:3] / blurred[3]))).astype(np.uint8))
        size = (self._shape[1] * self._zoom, self._shape[0] * self._zoom)
        return np.asarray(image.resize(size, Image.Resampling.BILINEAR))


def _create_patches(colors: RgbImage, detail: RgbImage, zoom: int, order: Ints, moves: Ints) -> _Patches:
    """The patches of the pixels at the row-major indices `order`, which travel by `moves` (n, 2)."""
    height, width = colors.shape[:2]
    resized = resize_image(detail, (zoom * height, zoom * width), is_for_display=True)
    texture = np.pad(_append_ones(resized), ((zoom, zoom), (zoom, zoom), (0, 0)), "edge")
    move_image = np.empty((height * width, 2), np.float32)
    move_image[order] = moves
    similarities = np.exp(-((_compare_neighbors(colors) / _SIMILAR_COLOR_DIFFERENCE) ** 2))
    similarities[_compare_neighbors(move_image.reshape(height, width, 2)) == 0] = 1
    return _Patches(
        texture.reshape(len(texture), -1),
        zoom * np.column_stack(np.divmod(order, width)),
        _append_ones(colors).reshape(-1, 4)[order],
        similarities[order],
    )


def _compare_neighbors(image: RgbImage | Floats) -> Floats:
    """Shape (h * w, 3, 3): the largest difference in any channel between each pixel and its neighbors."""
    # With the channels first and the pixels last, the innermost loops are long.
    planes = np.ascontiguousarray(np.moveaxis(image, 2, 0), np.float32)
    neighbors = sliding_window_view(np.pad(planes, ((0, 0), (1, 1), (1, 1)), "edge"), image.shape[:2], (1, 2))
    differences = np.abs(np.ascontiguousarray(neighbors) - planes[:, None, None]).max(axis=0)
    return np.ascontiguousarray(differences.reshape(9, -1).T).reshape(-1, 3, 3)


def _append_ones(image: RgbImage) -> RgbImage:
    return np.dstack([image, np.ones_like(image[..., 0])])


@fastmath_kernel
def _splat_patches(
    source: _Patches, target: _Patches, corners: Ints, weights: Floats, window: Floats, target_fraction: float
) -> Floats:
    """Accumulate the patches at `corners` (n, 2). `window` covers 3 x 3 pixels of the solve."""
    canvas, zoom = np.zeros(source.texture.shape, np.float32), len(window) // 3
    buffers = np.empty((3, 12 * zoom), np.float32)
    source_weights, target_weights, flat_colors = buffers[0], buffers[1], buffers[2]
    for i in range(len(corners)):
        source_weight, target_weight = weights[i] * (1 - target_fraction), weights[i] * target_fraction
        for cell_row in range(3):
            for cell_column in range(3):
                source_part = source_weight * source.similarities[i, cell_row, cell_column]
                target_part = target_weight * target.similarities[i, cell_row, cell_column]
                for channel in range(4):
                    flat_color = (source_weight - source_part) * source.colors[i, channel]
                    flat_color += (target_weight - target_part) * target.colors[i, channel]
                    for step in range(zoom):
                        c = np.uint64(4 * (zoom * cell_column + step) + channel)
                        source_weights[c], target_weights[c], flat_colors[c] = (
                            source_part,
                            target_part,
                            flat_color,
                        )
            for r in range(cell_row * zoom, (cell_row + 1) * zoom):
                source_row = source.texture[source.corners[i, 0] + r, 4 * source.corners[i, 1] :]
                target_row = target.texture[target.corners[i, 0] + r, 4 * target.corners[i, 1] :]
                canvas_row = canvas[corners[i, 0] + r, 4 * corners[i, 1] :]
                for k in range(window.shape[1]):
                    color = source_weights[k] * np.float32(source_row[k]) + target_weights[k] * np.float32(
                        target_row[k]
                    )
                    canvas_row[k] += window[r, k] * (color + flat_colors[k])
    return canvas


@fastmath_kernel
def _normalize_canvas(canvas: Floats, fill: RgbImage, fill_weight: float, margin: int) -> RgbImage:
    frame = np.empty(fill.shape, np.uint8)
    for r in range(fill.shape[0]):
        sums = canvas[r + margin, 4 * margin :]
        for c in range(fill.shape[1]):
            scale = 1 / (sums[4 * c + 3] + fill_weight + 1e-30)
            for channel in range(3):
                frame[r, c, channel] = (
                    sums[4 * c + channel] + fill_weight * fill[r, c, channel]
                ) * scale + 0.5
    return frame
