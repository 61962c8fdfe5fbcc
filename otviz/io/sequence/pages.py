"""Decodes the images of a sequence one at a time, on one intensity scale."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from otviz.io import formats
from otviz.io.decoders import decode_pages
from otviz.io.decoders.bitmap import get_png_bit_depth
from otviz.io.grids import get_region
from otviz.io.images import ImageFile
from otviz.io.pixels import Pixels
from otviz.io.reading import check_options, prefix_errors
from otviz.io.sequence.inputs import SequenceInput
from otviz.io.tables import TableFile

DecodedInput = tuple[SequenceInput, ImageFile | TableFile, Pixels | None]
"""The pixels are None for a table, for points and for a saved grid."""


def iterate_pixels(inputs: Sequence[SequenceInput]) -> Iterator[DecodedInput]:
    for open_file, run in groupby(inputs, lambda item: item.open_file):
        file, items = open_file(), list(run)
        with prefix_errors(file.name):
            for item in items:
                check_options(item.options)
            if not isinstance(file, ImageFile):
                yield from ((item, file, None) for item in items)
            elif formats.detect_image_format(file.data) and (file.page_count > 1 or _is_deep_png(file)):
                pages = decode_pages(file.data, [get_region(item.options) for item in items])
                yield from ((item, file, pixels) for item, pixels in zip(items, pages, strict=True))
            else:
                for item in items:
                    image = file.decode(item.options)
                    yield item, file, image.pixels if image else None


def find_value_range(inputs: Sequence[SequenceInput]) -> tuple[float, float] | None:
    """The values of black and white over all `inputs`. None if one is an 8-bit picture, which fixes them."""
    ranges = []
    for _, file, pixels in iterate_pixels(inputs):
        if pixels is None or (pixels.source_kind == "display" and not _is_deep_png(file)):
            return None
        if pixels.colors.any():  # The scale of a blank page is arbitrary.
            ranges.append((pixels.zero_level, pixels.zero_level + pixels.value_scale))
    return (min(low for low, _ in ranges), max(high for _, high in ranges)) if ranges else None


def rescale_pixels(pixels: Pixels, value_range: tuple[float, float] | None) -> Pixels:
    """`pixels` with intensities 0 and 1 at the ends of `value_range`, from `find_value_range`."""
    if value_range is None:
        return replace(pixels, value_scale=1)
    low, high = value_range
    offset = (pixels.zero_level - low) * (1 if pixels.opacity is None else pixels.opacity[..., None])
    colors = ((pixels.colors * pixels.value_scale + offset) / (high - low)).clip(0, 1)
    return replace(pixels, colors=colors, value_scale=high - low, zero_level=low)


def select_sample(inputs: Sequence[SequenceInput], max_count: int = 9) -> list[SequenceInput]:
    """At most `max_count` evenly spaced `inputs`, which decide what is the same for all."""
    indices = {round(index * (len(inputs) - 1) / (max_count - 1)) for index in range(max_count)}
    return [inputs[index] for index in sorted(indices)]


def _is_deep_png(file: ImageFile | TableFile) -> bool:
    """`ImageFile` does not retain the maximum of a 16-bit PNG."""
    return formats.detect_image_format(file.data) == "PNG" and get_png_bit_depth(file.data) == 16
