"""Brings RGB images of different shapes to one frame, which each of them fills."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

RgbImage = NDArray[np.uint8]
"""Of shape (h, w, 3)."""
TOP_CROP_FRACTION = 0.25
"""Of the rows that a frame leaves out. Heads are usually above the center."""


def compute_frame_ratio(shapes: Sequence[Sequence[int]]) -> float:
    """The width over height that crops images of `shapes` (h, w) equally: their ratios' geometric mean."""
    return float(np.exp(np.mean([np.log(shape[1] / shape[0]) for shape in shapes])))


def crop_to_ratio(image: RgbImage, ratio: float) -> RgbImage:
    """The largest part of `image` whose width over height is `ratio`."""
    height, width = image.shape[:2]
    new_height, new_width = (
        min(height, max(1, round(width / ratio))),
        min(width, max(1, round(height * ratio))),
    )
    top, left = int((height - new_height) * TOP_CROP_FRACTION), (width - new_width) // 2
    return image[top : top + new_height, left : left + new_width]


def reduce_to_common_shape(images: Sequence[RgbImage], size: int) -> list[RgbImage]:
    """Resample `images`, of about one ratio, to the largest one's shape, limited to `size` pixels a side."""
    shape = max(image.shape[:2] for image in images)
    scale = min(1, size / max(shape))
    return [resize_image(image, [max(1, round(scale * side)) for side in shape]) for image in images]


def resize_image(image: RgbImage, shape: Sequence[int], *, is_for_display: bool = False) -> RgbImage:
    """Resample `image` to `shape` (h, w) by area averaging, or with a smoother filter for display."""
    resampling = Image.Resampling.BICUBIC if is_for_display else Image.Resampling.BOX
    return np.asarray(Image.fromarray(image).resize((shape[1], shape[0]), resampling))
