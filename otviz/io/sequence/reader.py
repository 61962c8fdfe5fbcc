"""Reads a sequence as mass: on one canvas, by one interpretation and on one intensity scale."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from otviz.core.distributions import Distribution, Grid, require_one_kind
from otviz.core.errors import InputError
from otviz.core.grid_alignment import describe_grid_unit, fit, pad_to_common_canvas
from otviz.core.progress import Progress, ProgressCallback
from otviz.io.comparison import VoteKey, count_votes, find_masked_images, get_vote_key
from otviz.io.grids import interpret_pixels, read_pixels
from otviz.io.images import DecodedImage
from otviz.io.mass import Interpretation, compute_mass, interpret_content
from otviz.io.pixels import Pixels
from otviz.io.reading import Options, Reading, combine_units, prefix_errors
from otviz.io.sequence.inputs import MIN_INPUT_COUNT, SequenceInput, check_input_count, create_labels
from otviz.io.sequence.pages import (
    DecodedInput,
    find_value_range,
    iterate_pixels,
    rescale_pixels,
    select_sample,
)

_Interpreter = Callable[[Pixels, Options], list[Interpretation]]
_MAX_LISTED_LABEL_COUNT = 5
_MAX_DETAILED_INPUT_COUNT = 8


@dataclass(frozen=True)
class MassReading:
    distributions: tuple[Distribution | None, ...]
    """One for each input, which is None for a blank image."""
    unit: str
    dated: tuple[bool, ...]
    summary: str
    """How the first input was read."""
    notes: tuple[str, ...]


def read_masses(inputs: Sequence[SequenceInput], progress: ProgressCallback | None = None) -> MassReading:
    """`progress` is called after each input, and may raise to cancel."""
    check_input_count(len(inputs))
    readings: list[Reading | None] = []
    for reading in _iterate_readings(inputs):
        readings.append(_share_points(reading, readings[-1]) if reading and readings else reading)
        if progress:
            progress(Progress(len(readings) / len(inputs)))
    kept = [reading for reading in readings if reading]
    if len(kept) < MIN_INPUT_COUNT:
        raise InputError(
            f"{len(inputs) - len(kept)} of the {len(inputs)} pictures are blank. Choose another source of "
            "mass, a lower threshold or other pictures."
        )
    distributions: Sequence[Distribution] = [reading.distribution for reading in kept]
    require_one_kind(distributions)
    unit = combine_units(reading.unit for reading in kept)
    if isinstance(distributions[0], Grid):
        distributions = grids = _create_canvas(cast("list[Grid]", distributions))
        unit = describe_grid_unit(grids)
    aligned, labels = iter(distributions), create_labels(inputs)
    return MassReading(
        tuple(next(aligned) if reading else None for reading in readings),
        unit,
        kept[0].dated if len({reading.dated for reading in kept}) == 1 else (),
        f"{labels[readings.index(kept[0])]}: {kept[0].summary}",
        _collect_notes(labels, readings),
    )


def read_details(inputs: Sequence[SequenceInput], reading: MassReading, size: int) -> tuple[Grid | None, ...]:
    """The grids of `reading` at the larger `size`, for display. Empty if they would take too much memory."""
    if len(inputs) > _MAX_DETAILED_INPUT_COUNT or not isinstance(
        next(filter(None, reading.distributions)), Grid
    ):
        return ()
    details = read_masses([replace(item, options=item.options | {"size": size}) for item in inputs])
    return cast("tuple[Grid | None, ...]", details.distributions)


def name_physical_unit(unit: str, name: str) -> str:
    """`unit`, or the user's `name` for it if lengths are multiples of the option `pixel_size`."""
    return name if name and unit == "physical units" else unit


def _iterate_readings(inputs: Sequence[SequenceInput]) -> Iterator[Reading | None]:
    value_range = find_value_range(inputs)

    def iterate_scaled(items: Sequence[SequenceInput]) -> Iterator[DecodedInput]:
        for item, file, pixels in iterate_pixels(items):
            yield item, file, pixels and rescale_pixels(pixels, value_range)

    interpret = _choose_interpreter(iterate_scaled(select_sample(inputs)))

    def compute_peak(pixels: Pixels, options: Options) -> float:
        return float(compute_mass(pixels, interpret(pixels, options)).values.max())

    thresholded = [item for item in inputs if item.options.get("threshold")]
    peaks = [compute_peak(pixels, item.options) for item, _, pixels in iterate_scaled(thresholded) if pixels]
    for item, file, pixels in iterate_scaled(inputs):
        options = item.options
        if pixels is None:
            yield file.read(**options)
            continue
        # `threshold` is a fraction of the whole sequence's peak.
        threshold, peak = options.get("threshold"), None
        if isinstance(threshold, float) and 0 < threshold < 1 and (peak := compute_peak(pixels, options)):
            options = options | {"threshold": threshold * max(peaks) / peak}
        page_count = 1 if options.get("page") else pixels.page_count  # Only unchosen pages are reported.
        try:
            with prefix_errors(file.name):
                yield read_pixels(replace(pixels, page_count=page_count), interpret(pixels, options), options)
        except InputError as error:
            is_below_threshold = peak and (options.get("threshold") or 0) > 1
            if type(error) is not InputError or not (is_below_threshold or not compute_peak(pixels, options)):
                raise
            yield None


def _choose_interpreter(sample: Iterator[DecodedInput]) -> _Interpreter:
    """Every image takes the interpretation that has the most weight in `sample`."""
    images, candidates, options = {}, {}, list[Options]()
    for index, (item, file, pixels) in enumerate(sample):
        options.append(item.options)
        if pixels is not None:
            with prefix_errors(file.name):
                images[index] = DecodedImage(pixels)
                candidates[index] = images[index].list_interpretations(item.options)
    has_shared_mask = bool(find_masked_images(images, candidates, options))
    if has_shared_mask:
        candidates = {index: interpret_content(image.pixels) for index, image in images.items()}
    if not (votes := count_votes(candidates.values())):
        return interpret_pixels
    winner = mass_from, is_drawing = max(votes, key=lambda key: (votes[key], key))

    def interpret_image(pixels: Pixels, options: Options) -> list[Interpretation]:
        if not _is_shape(winner):
            return [Interpretation(mass_from)]
        found = interpret_content(pixels) if has_shared_mask else interpret_pixels(pixels, options)
        matching = [candidate for candidate in found if get_vote_key(candidate) == winner]
        # Cut-outs and marks of either polarity are all read as shapes.
        if matching or not is_drawing or _is_shape(get_vote_key(found[0])):
            return [replace((matching or found)[0], weight=1.0)]
        return interpret_pixels(pixels, {"mass_from": mass_from, "background": "remove"})

    return interpret_image


def _is_shape(key: VoteKey) -> bool:
    mass_from, is_drawing = key
    return is_drawing or mass_from == "opacity"


def _share_points(reading: Reading, previous: Reading | None) -> Reading:
    """Equal grids' `points`, which are almost half of their memory, are stored once."""
    grid, other = reading.distribution, previous.distribution if previous else None
    if not (isinstance(grid, Grid) and isinstance(other, Grid)):
        return reading
    if (grid.shape, grid.origin, grid.scale) != (other.shape, other.origin, other.scale):
        return reading
    return replace(reading, distribution=grid.replace_unchecked(points=other.points))


def _create_canvas(grids: Sequence[Grid]) -> list[Grid]:
    """Smaller files are enlarged to the largest one, and their totals with them."""
    sides = [max(grid.file_shape or grid.shape) for grid in grids]
    return [
        grid.replace_unchecked(total_mass=grid.total_mass * (max(sides) / side) ** 2)
        for grid, side in zip(pad_to_common_canvas(fit(grids)), sides, strict=True)
    ]


def _collect_notes(labels: Sequence[str], readings: Sequence[Reading | None]) -> tuple[str, ...]:
    """Each distinct note once, with the inputs that it applies to."""
    labels_by_note = defaultdict(list)
    for label, reading in zip(labels, readings, strict=True):
        for note in reading.notes if reading else ("Blank, and left out.",):
            labels_by_note[note].append(label)

    def format_labels(names: list[str]) -> str:
        if len(names) == len(labels):
            return "Every input"
        unlisted_count = len(names) - _MAX_LISTED_LABEL_COUNT
        listed = ", ".join(names[:_MAX_LISTED_LABEL_COUNT])
        return f"{listed} and {unlisted_count} more" if unlisted_count > 0 else listed

    return tuple(f"{format_labels(names)}: {note}" for note, names in labels_by_note.items())
