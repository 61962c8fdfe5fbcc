"""The W2 geodesic between two images whose pixels are points of equal mass in position and color."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, Ints, coerce_floats, coerce_number, make_read_only
from otviz.core.caching import cached_property
from otviz.core.display import NotebookDisplayMixin
from otviz.core.distributions import Distribution, from_samples
from otviz.core.immutable import Immutable
from otviz.core.oklab import convert_to_oklab
from otviz.core.parallel import map_in_parallel
from otviz.core.pixels.framing import RgbImage, resize_image
from otviz.core.progress import ProgressCallback
from otviz.core.transport import transport
from otviz.core.transport_result import Transport

DEFAULT_COLOR_WEIGHT = 1.0
MAX_COLOR_WEIGHT = 10.0
MAX_PIXEL_SIZE = 256
"""The longer side of a solve, in pixels."""
_MAX_FRAME_SIDE = 4096
_MIN_ZOOM = 3
"""Patches move by whole pixels of the canvas, so smaller frames are reduced from this."""


@dataclass(frozen=True, eq=False)
class PixelMorph(Immutable, NotebookDisplayMixin):
    """An optimal assignment of one image's pixels to another's. Create it with `match_pixels`.

    Attributes
    ----------
    source_image, target_image : ndarray of uint8, shape (h, w, 3)
        The images as solved.
    transport : Transport
        Between two clouds of h * w points (x, y, L, a, b) in row-major order. Positions are fractions of the
        longer side, and colors are Oklab times the color weight.
    details : pair of ndarray of uint8
        The same two frames at the originals' resolution.
    """

    source_image: RgbImage = field(repr=False)
    target_image: RgbImage = field(repr=False)
    transport: Transport
    details: tuple[RgbImage, RgbImage] = field(repr=False)

    @cached_property
    def permutation(self) -> Ints:
        """Shape (h * w,): the target pixel of each source pixel, both in row-major order."""
        targets: Ints = self.transport.plan.tocsr().indices.astype(np.intp)
        return make_read_only(targets)

    def render_frames(
        self, times: ArrayLike, keep_colors: bool = False, *, size: int | None = None
    ) -> Floats:
        """Render the geodesic at several times.

        Parameters
        ----------
        times : array_like, shape (n,)
            From 0 to 1.
        keep_colors : bool
            Whether the pixels keep their colors, so that the last frame is a permutation of the first.
        size : int, optional
            The frames' longer side, by default that of the solve. Larger frames have the originals' detail.

        Returns
        -------
        ndarray of float32, shape (n, h, w, 3)
            RGB in 0..1.
        """
        advice = "Give a time from 0 (the source) to 1 (the target)."
        frame_times = [
            coerce_number(t, "t", 0, 1, advice) for t in coerce_floats(times, "times").ravel().tolist()
        ]
        shape = self.source_image.shape[:2]
        if size is not None:
            side = int(
                coerce_number(size, "size", 1, _MAX_FRAME_SIDE, "Give a number of pixels up to 4,096.")
            )
            shape = tuple(max(1, round(length * side / max(shape))) for length in shape)
        frames = np.empty((len(frame_times), *shape, 3), np.float32)
        for index, frame in enumerate(map_in_parallel(self.create_renderer(shape, keep_colors), frame_times)):
            frames[index] = frame / np.float32(255)
        return frames

    def create_renderer(self, shape: Sequence[int], keep_colors: bool) -> Callable[[float], RgbImage]:
        """A function from a time to the frame of `shape` (h, w)."""
        from otviz.core.pixels.patches import PatchRenderer  # Loads Numba.

        solved_images = self.source_image, self.target_image
        is_solved_shape = tuple(shape) == self.source_image.shape[:2]
        zoom = max(_MIN_ZOOM, math.ceil(max(shape) / max(self.source_image.shape[:2])))
        details = self.details
        if is_solved_shape:  # Flat patches reduce to exactly the solved pixels.
            source, target = (image.repeat(zoom, axis=0).repeat(zoom, axis=1) for image in solved_images)
            details = source, target
        patches = PatchRenderer(solved_images, details, self.permutation, zoom)

        def render_frame(t: float) -> RgbImage:
            if t == 0 or (t == 1 and not keep_colors):
                image = (solved_images if is_solved_shape else self.details)[int(t)]
            elif t == 1 and is_solved_shape:
                image = self.source_image.reshape(-1, 3)[np.argsort(self.permutation)].reshape(*shape, 3)
            else:
                image = patches.render_frame(t, 0 if keep_colors else t)
            return resize_image(image, shape, is_for_display=not is_solved_shape)

        return render_frame


def solve_pixel_morph(
    images: Sequence[RgbImage],
    details: Sequence[RgbImage],
    color_weight: float,
    progress: ProgressCallback | None = None,
) -> PixelMorph:
    """`images` are the source and the target in one shape, and `details` the same at any resolution."""
    advice = f"Give a number from 0 (a cross-fade) to {MAX_COLOR_WEIGHT:g}."
    color_weight = coerce_number(color_weight, "color_weight", 0, MAX_COLOR_WEIGHT, advice)
    source, target = (_create_cloud(image, color_weight) for image in images)
    return PixelMorph(
        images[0], images[1], transport(source, target, progress=progress), (details[0], details[1])
    )


def _create_cloud(image: RgbImage, color_weight: float) -> Distribution:
    rows, columns = np.indices(image.shape[:2]).reshape(2, -1) / max(image.shape[:2])
    colors = color_weight * convert_to_oklab(image.reshape(-1, 3) / 255)
    return from_samples(np.column_stack([columns, rows, colors]))
