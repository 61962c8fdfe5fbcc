"""Image files, and arrays that hold images."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import NDArray

from otviz.core.caching import cached_property
from otviz.core.errors import InputError
from otviz.io import arrays, grid_file, limits
from otviz.io.decoders import decode_image
from otviz.io.grids import get_region, interpret_pixels, read_pixels, read_saved_grid
from otviz.io.mass import Interpretation, check_scan_ambiguity
from otviz.io.pixels import Calibration, Floats, Pixels, Region, check_page, reduce_array
from otviz.io.reading import (
    AmbiguityError,
    Options,
    Reading,
    Skipped,
    check_options,
    format_names,
    prefix_errors,
)
from otviz.io.tables import TableFile

if TYPE_CHECKING:
    from otviz.io.tabular.table import Table


def is_automatic(options: Options) -> bool:
    return {options.get("mass_from"), options.get("background")} <= {None, "auto"}


@dataclass
class DecodedImage:
    pixels: Pixels

    @cached_property
    def interpretations(self) -> list[Interpretation]:
        """The interpretations under default options."""
        interpretations = interpret_pixels(self.pixels, {})
        check_scan_ambiguity(self.pixels, interpretations)
        return interpretations

    def list_interpretations(self, options: Options) -> list[Interpretation]:
        return self.interpretations if is_automatic(options) else interpret_pixels(self.pixels, options)


class ImageFile:
    """An image, decoded once.

    `shape` is the upright height and width of the original. It, `page_count`, `has_negatives`, `calibration`
    and `may_be_points` describe the first page of the first image. `sheets` names an .npz file's arrays.
    """

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data
        self.saved_grid = grid_file.decode_grid(data) if grid_file.is_grid_file(data) else None
        self._arrays: dict[str, NDArray[Any]] = {}
        self._skipped_arrays: tuple[Skipped, ...] = ()
        self._table_files: dict[str, TableFile] = {}
        if self.saved_grid is None and arrays.list_members(data):
            self._arrays, self._skipped_arrays = arrays.parse_archive(data)
        elif self.saved_grid is None and arrays.is_array(data):
            self._arrays = {"": arrays.parse_array(data)}
        self.sheets = tuple(self._arrays) if len(self._arrays) > 1 else ()
        first_name = next((name for name, array in self._arrays.items() if arrays.is_image_array(array)), "")
        self.may_be_points = bool(self._arrays) and arrays.has_ambiguous_layout(self._arrays[first_name])
        self.page_count, self.has_negatives = 1, False
        self.calibration: Calibration | None = None
        self._cache: list[tuple[tuple[str, Region], DecodedImage]] = []
        if self.saved_grid is not None:
            self.shape = self.saved_grid.shape
        elif self.sheets or self.may_be_points:  # What is wrong with it as an image may not matter.
            pages = arrays.list_pages(self._arrays[first_name])
            self.shape, self.page_count = (pages.shape[1], pages.shape[2]), len(pages)
            self.has_negatives = bool(pages[0].min() < 0)
        else:
            pixels = self._decode_region(first_name, Region()).pixels
            self.shape, self.page_count = pixels.original_shape, pixels.page_count
            self.has_negatives, self.calibration = pixels.has_negatives, pixels.calibration

    def read(self, **options: Unpack[Options]) -> Reading:
        with prefix_errors(self.name):
            check_options(options)
            if self.saved_grid is not None:
                check_page(get_region(options).page_index, 1)
                return read_saved_grid(self.saved_grid, options)
            decoded = self.decode(options)
            if decoded is None:
                reading = self._read_points(options)
            else:
                reading = read_pixels(decoded.pixels, decoded.list_interpretations(options), options)
            return replace(reading, skipped=(*reading.skipped, *self._list_skipped_arrays()))

    def select_table(self, options: Options) -> Table:
        """Return the array that `options` select as a table of points."""
        with prefix_errors(self.name):
            return self._open_table(options).select_table({})

    def decode(self, options: Options) -> DecodedImage | None:
        """Return the working copy that `options` select, or None for points and for a saved grid."""
        if self.saved_grid is not None:
            return None
        array_name = self._choose_array(options)
        if self._arrays and _selects_points(self._arrays[array_name], options):
            return None
        return self._decode_region(array_name, get_region(options))

    def _decode_region(self, array_name: str, region: Region) -> DecodedImage:
        """Keep the first and the latest working copy. Threads share the list, so it is replaced whole."""
        for key, decoded in self._cache:
            if key == (array_name, region):
                return decoded
        if self._arrays:
            array = self._arrays[array_name]
            pages = arrays.list_pages(array.reshape(-1, 1) if array.ndim == 1 else array)
            check_page(region.page_index, len(pages))
            pixels = replace(reduce_array(pages[region.page_index], region), page_count=len(pages))
        else:
            pixels = decode_image(self.data, region)
        decoded = DecodedImage(pixels)
        self._cache = [*self._cache[:1], ((array_name, region), decoded)]
        return decoded

    def _choose_array(self, options: Options) -> str:
        name = options.get("sheet")
        if not self.sheets:
            return next(iter(self._arrays), "")
        if name is None:
            ordered = sorted(self.sheets, key=lambda key: not arrays.is_image_array(self._arrays[key]))
            raise AmbiguityError(
                f"The file holds {len(self.sheets):,} arrays.",
                f"Set the option sheet to one of {format_names(self.sheets)}.",
                "sheet",
                {f"{key} {self._arrays[key].shape}": key for key in ordered},
            )
        if name not in self.sheets:
            raise InputError(f"There is no array {name!r}. Choose from {format_names(self.sheets)}.")
        return name

    def _open_table(self, options: Options) -> TableFile:
        array_name = self._choose_array(options)
        array = self._arrays.get(array_name)
        if array is None or array.ndim > 2:
            raise InputError("This is a picture, which has no columns.")
        if array_name not in self._table_files:
            limits.check_table_size(len(array := arrays.orient_points(array)), array[0].size)
            self._table_files[array_name] = TableFile(self.name, self.data, {"": arrays.get_columns(array)})
        return self._table_files[array_name]

    def _read_points(self, options: Options) -> Reading:
        """Unless `columns` are chosen, every column of a plain array but `weights` is a coordinate."""
        file = self._open_table(options)
        is_plain = self._arrays[self._choose_array(options)].ndim == 2
        options = options | {"sheet": None}
        if is_plain and not options.get("columns") and options.get("layout") in (None, "auto", "samples"):
            table, weights = file.select_table(options), options.get("weights")
            weight_name = table.column(weights).name if weights else None
            options["columns"] = [name for name in table.names if name != weight_name]
        return file.read(**options)

    def _list_skipped_arrays(self) -> tuple[Skipped, ...]:
        others = Skipped("sheet", len(self.sheets) - 1, "other arrays", is_expected=True)
        return (others, *self._skipped_arrays) if self.sheets else self._skipped_arrays


def read_masses(masses: Floats, options: Options) -> Reading:
    """Read the cells of a table as pixels."""
    region = get_region(options)
    check_page(region.page_index, 1)
    pixels = reduce_array(masses, region)
    return read_pixels(pixels, interpret_pixels(pixels, options), options)


def _selects_points(array: NDArray[Any], options: Options) -> bool:
    layout = options.get("layout") or "auto"
    if array.ndim > 2 or (layout == "grid" and not array.dtype.names):
        return False
    if (
        not arrays.is_image_array(array)
        or layout != "auto"
        or options.get("columns")
        or options.get("weights")
    ):
        return True
    if arrays.has_ambiguous_layout(array):
        point_count, dimension = arrays.orient_points(array).shape
        image = f"An image of {array.shape[1]:,}×{array.shape[0]:,} pixels"
        raise AmbiguityError(
            f"The array has shape {array.shape}, which may be an image or points.",
            "Set the option layout to 'grid' for an image, or to 'samples' for points.",
            "layout",
            {image: "grid", f"{point_count:,} points in {dimension:,}D": "samples"},
        )
    return False
