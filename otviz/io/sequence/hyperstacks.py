"""A hyperstack interleaves several sequences, one for each channel and slice."""

import io
import math

import numpy as np

from otviz.io import formats
from otviz.io.images import ImageFile
from otviz.io.reading import AmbiguityError

_AXIS_NAMES = {"C": "channel", "Z": "slice"}


def select_hyperstack_pages(file: ImageFile, page: int | None) -> list[int] | None:
    """The page numbers of the sequence that holds `page`, or None if `file` is no hyperstack.

    Raises AmbiguityError if it is one and `page` is None.
    """
    sequences = _list_sequences(file)
    if sequences and page is None:
        raise AmbiguityError(
            f"The file holds {len(sequences):,} sequences, one for each channel or slice.",
            "Set the option page to the first page of one of them.",
            "page",
            {label: pages[0] for label, pages in sequences.items()},
        )
    return next((pages for pages in sequences.values() if page in pages), None)


def _list_sequences(file: ImageFile) -> dict[str, list[int]]:
    """The page numbers along time, or else along depth, by a label of the other axes."""
    if file.page_count == 1 or formats.detect_image_format(file.data) != "TIFF":
        return {}
    import tifffile

    with tifffile.TiffFile(io.BytesIO(file.data)) as tiff:
        series = tiff.series[0]
        sizes = dict(zip(series.axes, series.shape, strict=True))
    sizes = {axis: size for axis, size in sizes.items() if axis in "TZC" and size > 1}
    if len(sizes) < 2 or math.prod(sizes.values()) != file.page_count:
        return {}
    axes = list(sizes)
    main_index = axes.index("T" if "T" in axes else "Z")
    pages = np.moveaxis(np.arange(1, file.page_count + 1).reshape(list(sizes.values())), main_index, -1)
    del axes[main_index]

    def format_label(indices: tuple[int, ...]) -> str:
        parts = (f"{_AXIS_NAMES[axis]} {index + 1}" for axis, index in zip(axes, indices, strict=True))
        return ", ".join(parts).capitalize()

    return {format_label(indices): pages[indices].tolist() for indices in np.ndindex(pages.shape[:-1])}
