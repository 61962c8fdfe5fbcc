"""`otviz morph` for more than two inputs, for a loop, and for data files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from otviz.cli import reader_flags
from otviz.cli.export_flags import ExportRequest
from otviz.cli.inputs import translate_reader_errors
from otviz.cli.kinds import KIND_SPECS
from otviz.cli.output import print_message, write_output
from otviz.cli.progress import ProgressLine
from otviz.core.distributions import require_drawable
from otviz.core.pixels.morph import DEFAULT_COLOR_WEIGHT
from otviz.core.sequence import MassSequence, PiecewiseGeodesic, PixelSequence
from otviz.io.photographs import PIXEL_DISTANCE_UNIT
from otviz.io.reading import DEFAULT_SIZE, format_count
from otviz.io.sequence import writers
from otviz.io.sequence.inputs import SequenceInput, create_labels
from otviz.io.sequence.photographs import read_photographs
from otviz.io.sequence.reader import name_physical_unit, read_details, read_masses

DATA_SUFFIXES = (".csv", ".npy")
_VIEWS: dict[str, tuple[str, ...]] = {
    "pixels": ("picture", "particles", "arrows"),
    **{str(kind): spec.views for kind, spec in KIND_SPECS.items()},
    "line": ("density", "arrows"),
}


@dataclass(frozen=True)
class MorphSettings:
    """The flags that determine the steps. `mode` is "mass" or "pixels"."""

    mode: str
    keep_colors: bool
    color_weight: float | None
    max_distance: float | None
    normalize: bool
    loop: bool
    unit: str


def save_sequence(
    inputs: Sequence[SequenceInput], settings: MorphSettings, output: ExportRequest | Path
) -> None:
    """`output` is a path if it ends in one of `DATA_SUFFIXES`."""
    from otviz.render.animation.grid_animation import DETAIL_SIZE
    from otviz.render.animation.sequence_animation import SequenceAnimator

    labels = create_labels(inputs)
    sequence: PiecewiseGeodesic
    with ProgressLine("Reading") as progress, translate_reader_errors():
        if settings.mode == "pixels":
            pixels = read_photographs(inputs, inputs[0].options.get("size", DEFAULT_SIZE), progress)
            weight = DEFAULT_COLOR_WEIGHT if settings.color_weight is None else settings.color_weight
            sequence = PixelSequence(
                pixels.images, pixels.load_detail, settings.loop, weight, settings.keep_colors
            )
            animator = SequenceAnimator(sequence, labels)
            unit, messages = PIXEL_DISTANCE_UNIT, ["Matched as pixels, not as mass."]
        else:
            reading = read_masses(inputs, progress)
            labels = [label for label, item in zip(labels, reading.distributions, strict=True) if item]
            distributions = list(filter(None, reading.distributions))
            details = () if isinstance(output, Path) else read_details(inputs, reading, DETAIL_SIZE)
            sequence = MassSequence(distributions, settings.loop, settings.max_distance, settings.normalize)
            animator = SequenceAnimator(sequence, labels, reading.dated, list(filter(None, details)))
            unit = name_physical_unit(reading.unit, settings.unit)
            messages = [reading.summary, *reading.notes]
            if not isinstance(output, Path):
                require_drawable(distributions[0])

    with ProgressLine("Morphing") as progress:
        if not isinstance(output, Path):
            view = output.look.view
            if view and view not in _VIEWS["pixels" if settings.mode == "pixels" else animator.kind]:
                raise click.UsageError(
                    f"There is no view {view!r} of these inputs in --mode {settings.mode}."
                )
            output.write_file(
                animator.create_playlist(output.only_view), f"From {labels[0]} to {labels[-1]}", "", progress
            )
        elif output.suffix.lower() == ".csv":
            write_output(output, writers.encode_steps(sequence, labels, unit, progress))
        else:
            write_output(output, writers.encode_displacements(sequence, progress))
    print_message(f"{format_count(len(labels), 'input')}, from {labels[0]} to {labels[-1]}. Unit: {unit}.")
    for message in messages:
        print_message(reader_flags.replace_option_names(message))
