"""Reads a sequence as RGB pixels that fill one frame."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from otviz.core.pixels.framing import RgbImage, compute_frame_ratio, crop_to_ratio, resize_image
from otviz.core.pixels.morph import MAX_PIXEL_SIZE
from otviz.core.progress import Progress, ProgressCallback
from otviz.io import photographs
from otviz.io.sequence.inputs import SequenceInput, check_input_count
from otviz.io.sequence.pages import find_value_range, iterate_pixels, rescale_pixels, select_sample

_DETAIL_QUALITY = 92


@dataclass(frozen=True)
class PixelReading:
    images: Sequence[RgbImage]
    """As they are solved."""
    details: Sequence[bytes]
    """JPEG files at the originals' resolution, which take a tenth of the memory of arrays."""

    def load_detail(self, index: int) -> RgbImage:
        with Image.open(io.BytesIO(self.details[index]), formats=["JPEG"]) as image:
            return np.asarray(image)

    def select_inputs(self, indices: Sequence[int]) -> "PixelReading":
        return PixelReading(
            [self.images[index] for index in indices], [self.details[index] for index in indices]
        )


def are_photographs(inputs: Sequence[SequenceInput]) -> bool:
    return all(photographs.is_photograph(item.open_file(), item.options) for item in select_sample(inputs))


def read_photographs(
    inputs: Sequence[SequenceInput], size: int, progress: ProgressCallback | None = None
) -> PixelReading:
    """The frame depends on every input's shape, so they are decoded twice rather than all held."""
    check_input_count(len(inputs))
    value_range = find_value_range(inputs)

    def iterate_images(pass_index: int) -> Iterator[tuple[RgbImage, Sequence[int]]]:
        for index, (item, file, pixels) in enumerate(iterate_pixels(inputs)):
            if pixels is None or pixels.opacity is not None:
                image = photographs.read_photograph(file, item.options)
            else:
                image = photographs.quantize_colors(rescale_pixels(pixels, value_range).colors)
            if progress:
                progress(Progress((pass_index + (index + 1) / len(inputs)) / 2))
            yield image, photographs.get_file_shape(file, image)

    shapes = [(image.shape, file_shape) for image, file_shape in iterate_images(0)]
    ratio = compute_frame_ratio([file_shape for _, file_shape in shapes])
    frames = (crop_to_ratio(np.broadcast_to(np.uint8(0), shape), ratio) for shape, _ in shapes)
    (template,) = photographs.reduce_for_solve(
        [max(frames, key=lambda frame: frame.shape)], min(size, MAX_PIXEL_SIZE)
    )
    images, details = [], []
    for image, _ in iterate_images(1):
        detail, file = crop_to_ratio(image, ratio), io.BytesIO()
        Image.fromarray(detail).save(file, "JPEG", quality=_DETAIL_QUALITY, subsampling=0)
        images.append(resize_image(detail, template.shape))
        details.append(file.getvalue())
    return PixelReading(images, details)
