"""Convert working copies and saved grids to distributions: threshold, size and units."""

from dataclasses import replace
from numbers import Integral, Real

import numpy as np

from otviz.core.distributions import Grid, GridColors, from_grid
from otviz.core.errors import InputError
from otviz.core.grid_alignment import compute_centered_origin, resample_array
from otviz.core.grid_scale import create_scale
from otviz.io.mass import Interpretation, compute_mass, find_interpretations
from otviz.io.pixels import FULL_CROP, WORKING_SIDE_LENGTH, Floats, Pixels, Region, compute_crop_box
from otviz.io.reading import (
    DEFAULT_SIZE,
    FIXED_ANSWERS,
    AmbiguityError,
    Crop,
    Negative,
    Options,
    Reading,
    Skipped,
)

_MIN_REPORTED_BACKGROUND, _MAX_BACKGROUND_SPREAD = 0.1, 1.25


def get_region(options: Options) -> Region:
    page: object = 1 if options.get("page") is None else options["page"]
    if not isinstance(page, Integral) or int(page) < 1:
        raise InputError(f"page is {page!r}. Give a whole number, counting from 1.")
    # An integer factor leaves more than half of `max_side`, which is enough for `size`.
    max_side = max(WORKING_SIDE_LENGTH, 2 * _get_size(options))
    negative: Negative = "shift" if options.get("negative") == "shift" else "clip"
    return Region(max_side, _get_crop(options), negative, int(page) - 1)


def interpret_pixels(pixels: Pixels, options: Options) -> list[Interpretation]:
    return find_interpretations(
        pixels, options.get("mass_from") or "auto", options.get("background") or "auto"
    )


def read_pixels(pixels: Pixels, interpretations: list[Interpretation], options: Options) -> Reading:
    if pixels.has_negatives and options.get("negative") in (None, "refuse"):
        raise AmbiguityError(
            "Some pixels are negative, and mass cannot be.",
            "Set the option negative to 'clip' to take them as zero, or to 'shift' to take the lowest value "
            "as zero.",
            "negative",
            FIXED_ANSWERS["negative"],
        )
    mass = compute_mass(pixels, interpretations)
    values = _apply_threshold(mass.values, options, mass.mass_from).astype(np.float64)
    height, width = shape = _fit_shape(values.shape, _get_size(options))
    left, top, right, bottom = compute_crop_box(_get_crop(options), *pixels.original_shape[::-1])
    colors = np.broadcast_to(resample_array(mass.colors, shape), (*shape, 3)).clip(0, 1).astype(np.float32)
    red, green, blue = np.broadcast_to(mass.background_color, 3).clip(0, 1).tolist()
    grid = from_grid(
        resample_array(values, shape),
        origin=compute_centered_origin(shape),
        picture=GridColors(colors, (red, green, blue), mass.mass_from),
        file_shape=(bottom - top, right - left),
        pixel_size=options.get("pixel_size"),
    )
    value_scale = 1.0 if mass.mass_from == "opacity" else pixels.value_scale
    total_mass = float(values.mean()) * (bottom - top) * (right - left) * value_scale

    summary = f"{mass.summary}, at {width}×{height} pixels."
    if pixels.are_masses and (fraction := _measure_flat_background(grid.grid)) >= _MIN_REPORTED_BACKGROUND:
        summary += f" A flat background holds {fraction:.0%} of the mass."
    if pixels.has_negatives:
        is_clipped = options["negative"] == "clip"
        summary += " Negative values are zero." if is_clipped else " The lowest value is zero."
    if pixels.calibration and grid.pixel_size is None:
        summary += f" The file's pixel size, {pixels.calibration}, is not applied."
    reading = _create_reading(grid.replace_unchecked(total_mass=total_mass), summary)
    return _report_skipped_pages(replace(reading, remarks=pixels.remarks), pixels.page_count, options)


def _measure_flat_background(masses: Floats) -> float:
    """The mass of a level that most pixels are at and none is far below, such as a camera's offset."""
    lowest, median = np.quantile(masses, [0, 0.5])
    has_plateau = median < _MAX_BACKGROUND_SPREAD * lowest and masses.max() > 2 * median
    return float(median * masses.size) if has_plateau else 0.0


def read_saved_grid(saved: Grid, options: Options) -> Reading:
    """Apply `crop`, `threshold`, `size` and `pixel_size`. The other options were applied before saving."""
    left, top, right, bottom = compute_crop_box(_get_crop(options), *saved.shape[::-1])
    box = np.s_[top:bottom, left:right]
    masses = _apply_threshold(saved.grid[box], options, "values")
    height, width = shape = _fit_shape(masses.shape, _get_size(options))
    zoom = max(shape) / max(masses.shape)
    is_cropped = masses.shape != saved.shape
    if is_cropped or saved.origin == compute_centered_origin(saved.shape):
        origin = compute_centered_origin(shape)
    else:
        origin = round(saved.origin[0] * zoom), round(saved.origin[1] * zoom)
    picture = saved.picture and replace(
        saved.picture, colors=resample_array(saved.picture.colors[box], shape)
    )
    grid = from_grid(resample_array(masses, shape), origin=origin, picture=picture)

    scale, pixel_size = saved.scale, options.get("pixel_size")
    if scale and is_cropped:
        file_height, file_width = (max(1, round(side * scale.reduction)) for side in masses.shape)
        scale = replace(scale, file_shape=(file_height, file_width))
    if pixel_size is not None and (physical := create_scale(masses.shape, None, pixel_size)):
        scale = replace(scale or physical, pixel_size=physical.pixel_size)
    grid = grid.replace_scale(scale and replace(scale, reduction=scale.reduction / zoom))
    total_mass = saved.total_mass * float(masses.sum() / saved.grid.sum())
    summary = f"The saved masses, at {width}×{height} pixels."
    return _create_reading(grid.replace_unchecked(total_mass=total_mass), summary)


def _create_reading(grid: Grid, summary: str) -> Reading:
    unit = "pixels" if grid.pixel_size is None else "physical units"
    return Reading(grid, summary, unit, mass_from=grid.picture.mass_from if grid.picture else None)


def _report_skipped_pages(reading: Reading, page_count: int, options: Options) -> Reading:
    if page_count == 1:
        return reading
    page = options.get("page")
    reason = f"the file has {page_count:,} pages, and the option page chooses one"
    return replace(
        reading,
        summary=f"Page {page or 1:,} of {page_count:,}. {reading.summary}",
        skipped=(Skipped("page", page_count - 1, reason, is_expected=page is not None),),
    )


def _apply_threshold(values: Floats, options: Options, mass_from: str) -> Floats:
    threshold: object = options.get("threshold")
    if threshold is not None:
        if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
            raise InputError(f"The threshold is {threshold}. Give a fraction of the peak, from 0 to 1.")
        values = np.where(values >= float(threshold) * values.max(), values, 0)
    if not values.any():
        raise InputError(
            f"The picture is blank: with mass from {mass_from!r} nothing is left. "
            "Choose another source of mass, a wider crop or another picture."
        )
    return values


def _fit_shape(shape: tuple[int, ...], size: int) -> tuple[int, int]:
    scale = min(1, size / max(shape))
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def _get_size(options: Options) -> int:
    size: object = options.get("size", DEFAULT_SIZE)
    if not isinstance(size, Integral) or int(size) < 1:
        raise InputError(f"The size is {size!r}. Give a whole number of pixels, 1 or more.")
    return int(size)


def _get_crop(options: Options) -> Crop:
    crop = options.get("crop")
    if crop is None:
        return FULL_CROP
    try:
        left, top, right, bottom = crop
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    except (TypeError, ValueError):
        pass
    raise InputError(f"The crop is {crop}. Give left, top, right and bottom as fractions from 0 to 1.")
