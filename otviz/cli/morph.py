"""`otviz morph`"""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

import otviz
from otviz.cli.export_flags import ExportRequest, add_export_flags, pop_export_request
from otviz.cli.inputs import (
    Input,
    add_input_flags,
    get_common_unit,
    list_sequence_inputs,
    print_summaries,
    read_inputs,
    translate_reader_errors,
)
from otviz.cli.kinds import KIND_SPECS
from otviz.cli.max_distance_flags import add_max_distance_flags
from otviz.cli.output import print_message, validate_output_path
from otviz.cli.progress import ProgressLine
from otviz.cli.reader_flags import SELECTING_OPTIONS, get_parameter
from otviz.cli.sequence import DATA_SUFFIXES, MorphSettings, save_sequence
from otviz.cli.summary import report_inputs
from otviz.core.distributions import require_drawable
from otviz.core.pixels.morph import DEFAULT_COLOR_WEIGHT, MAX_PIXEL_SIZE, solve_pixel_morph
from otviz.core.progress import Progress
from otviz.io import align_options, photographs
from otviz.io.reading import DEFAULT_SIZE
from otviz.io.sequence.inputs import SequenceInput
from otviz.io.sequence.order import get_natural_key, is_unsorted_series
from otviz.io.sequence.photographs import are_photographs
from otviz.io.sequence.reader import name_physical_unit
from otviz.io.sequence.sources import expand_path
from otviz.io.totals import describe_unit
from otviz.io.writers import format_equation

if TYPE_CHECKING:
    from otviz.render.primitives import Animation

PIXEL_VIEWS = ("picture", "particles")
_SELECTING_FLAGS = tuple(map(get_parameter, SELECTING_OPTIONS))


@click.command(short_help="An animation of each input turning into the next.")
@click.option(
    "--mode",
    type=click.Choice(["auto", "mass", "pixels"]),
    default="auto",
    help="What moves: brightness as mass, or colored pixels.  [default: pixels for photographs]",
)
@click.option("--keep-colors", is_flag=True, help="Pixels: build the target out of the source's own pixels.")
@click.option(
    "--color-weight",
    type=float,
    metavar="W",
    help=f"Pixels: color against position; 0 is a cross-fade.  [default: {DEFAULT_COLOR_WEIGHT:g}]",
)
@add_max_distance_flags
@click.option("--loop", is_flag=True, help="Return from the last input to the first, and repeat seamlessly.")
@click.option("--unit", default="", metavar="NAME", help="The unit of --pixel-size, such as km, for the CSV.")
@click.option(
    "--sort/--no-sort",
    default=None,
    help="Put the files in natural order.  [default: only numbered files in a wildcard's order]",
)
@add_export_flags
@add_input_flags
def morph(files: Sequence[Path], sort: bool | None, **flags: Any) -> None:
    """Save the W2 geodesic from each input to the next.

    The inputs are 2 to 200 files, a directory, the pages of one picture, or the groups or years of one
    table. -o may also end in .csv, for each step's distance, or in .npy, for the displacement fields.

    \b
    otviz morph duck.png heart.png -o morph.gif
    otviz morph duck.png heart.png --size 256 --no-mixture -o morph.mp4
    otviz morph me.jpg cat.jpg --keep-colors --no-mixture --no-labels -o me.webp
    otviz morph birds.csv --columns mass_g --group species --groups wren,robin -o morph.html
    otviz morph duck.png heart.png cat.jpg --loop -o loop.gif
    """
    settings = MorphSettings(**{field.name: flags.pop(field.name) for field in fields(MorphSettings)})
    files = _order_files(files, sort)
    output: ExportRequest | Path = flags["output"]
    if flags["output"].suffix.lower() in DATA_SUFFIXES:
        validate_output_path(flags["output"], DATA_SUFFIXES, files)
    else:
        output = pop_export_request(flags, files)
    inputs = list_sequence_inputs(files, flags)
    if len(inputs) < 2:
        raise click.UsageError(
            "A morph needs at least two inputs: several files or pages, --columns twice, or --group."
        )
    settings = replace(settings, mode=_resolve_mode(settings, inputs))
    is_split = (
        len(files) == 1 and not flags["group"] and all(len(flags[name]) < 2 for name in _SELECTING_FLAGS)
    )
    if len(inputs) > 2 or is_split or settings.loop or isinstance(output, Path):
        save_sequence(inputs, settings, output)
    else:
        _save_pair(read_inputs(files, flags), settings, output)


def _order_files(files: Sequence[Path], sort: bool | None) -> list[Path]:
    """A shell lists "frame10" before "frame2". Any other order is taken to be deliberate."""
    paths = [path for file in files for path in expand_path(file)]
    names = list(map(str, paths))
    # Some locales ignore punctuation, and so list "frame10.png" before "frame1.png".
    is_alphabetical = names in (
        sorted(names),
        sorted(names, key=lambda name: list(filter(str.isalnum, name))),
    )
    if sort or (sort is None and is_alphabetical and is_unsorted_series(names)):
        paths.sort(key=lambda path: get_natural_key(str(path)))
    return paths


def _resolve_mode(settings: MorphSettings, inputs: Sequence[SequenceInput]) -> str:
    has_pixel_flags = settings.keep_colors or settings.color_weight is not None
    has_mass_flags = settings.max_distance is not None or not settings.normalize
    if has_pixel_flags and settings.mode == "mass":
        raise click.UsageError("--keep-colors and --color-weight are for --mode pixels.")
    if has_mass_flags and (has_pixel_flags or settings.mode == "pixels"):
        raise click.UsageError("--max-distance and --no-normalize are for --mode mass.")
    if settings.mode != "auto":
        return settings.mode
    with translate_reader_errors():
        return "pixels" if has_pixel_flags or (not has_mass_flags and are_photographs(inputs)) else "mass"


def _save_pair(inputs: Sequence[Input], settings: MorphSettings, request: ExportRequest) -> None:
    require_drawable(inputs[0].distribution)
    mode = settings.mode
    views = PIXEL_VIEWS if mode == "pixels" else KIND_SPECS[inputs[0].distribution.kind].views
    if request.look.view and request.look.view not in views:
        raise click.UsageError(f"There is no view {request.look.view!r} of these inputs in --mode {mode}.")

    with ProgressLine("Morphing", step_count=3) as progress:
        animate_pair = _animate_pixels if mode == "pixels" else _animate_mass
        animation, caption = animate_pair(inputs, settings, request.only_view, progress)
        progress.advance_step()
        request.write_file(
            animation, "From {} to {}".format(*(item.title for item in inputs)), caption, progress
        )
    if mode == "pixels":
        print_message(f"Matched as pixels, not as mass: {caption}.")
    elif settings.normalize:
        report_inputs(inputs)
    else:
        print_summaries(inputs)


def _animate_mass(
    inputs: Sequence[Input], settings: MorphSettings, only_view: str | None, progress: ProgressLine
) -> tuple["Animation", str]:
    from otviz.render.animation.grid_animation import DETAIL_SIZE
    from otviz.render.exports import create_animation

    source, target = inputs
    geodesic = otviz.geodesic(
        source.distribution, target.distribution, settings.max_distance, settings.normalize, progress=progress
    )
    progress.advance_step()
    details = _read_details(inputs, DETAIL_SIZE) if isinstance(geodesic, otviz.GridGeodesic) else []
    dated = source.dated if source.dated == target.dated else ()
    animation = create_animation(geodesic, dated, progress, details=details, only_view=only_view)
    unit = describe_unit(
        name_physical_unit(get_common_unit(inputs), settings.unit), 2, normalize=settings.normalize
    )
    return animation, format_equation(geodesic.transport, unit)


def _read_details(inputs: Sequence[Input], size: int) -> list[otviz.Grid]:
    aligned = align_options([(item.file, item.options) for item in inputs])
    readings = (
        item.file.read(**options | {"size": size}) for item, options in zip(inputs, aligned, strict=True)
    )
    return otviz.fit([cast("otviz.Grid", reading.distribution) for reading in readings])


def _animate_pixels(
    inputs: Sequence[Input], settings: MorphSettings, only_view: str | None, progress: ProgressLine
) -> tuple["Animation", str]:
    from otviz.render.animation.pixel_animation import choose_keyframe_count, create_pixel_animation

    details = photographs.read_framed_photographs([(item.file, item.options) for item in inputs])
    images = photographs.reduce_for_solve(
        details, min(inputs[0].options.get("size", DEFAULT_SIZE), MAX_PIXEL_SIZE)
    )
    color_weight = DEFAULT_COLOR_WEIGHT if settings.color_weight is None else settings.color_weight
    pixel_morph = solve_pixel_morph(images, details, color_weight, progress)
    progress.advance_step()
    animation = create_pixel_animation(
        pixel_morph,
        lambda fraction: progress(Progress(fraction)),
        keep_colors=settings.keep_colors,
        frame_count=choose_keyframe_count(only_view),
    )
    return animation, format_equation(pixel_morph.transport, photographs.PIXEL_DISTANCE_UNIT)
