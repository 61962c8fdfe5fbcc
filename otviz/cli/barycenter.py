"""`otviz barycenter`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import otviz
from otviz.cli.inputs import add_input_flags, get_common_unit, read_inputs
from otviz.cli.kinds import KIND_SPECS
from otviz.cli.output import OUTPUT_PATH, print_message, validate_output_path, write_output
from otviz.cli.progress import ProgressLine
from otviz.cli.reader_flags import parse_numbers
from otviz.cli.summary import report_inputs
from otviz.io import writers


@click.command(short_help="The Wasserstein average of files, columns or groups.")
@click.option(
    "-o",
    "--output",
    type=OUTPUT_PATH,
    required=True,
    metavar="OUT.{png,csv,npy}",
    help="Where to save it. PNG is for pictures.",
)
@click.option(
    "--weights", type=parse_numbers, metavar="W,W,...", help="One for each input.  [default: equal]"
)
@add_input_flags
def barycenter(files: Sequence[Path], output: Path, weights: Sequence[float] | None, **flags: Any) -> None:
    """Save the W2 barycenter of the inputs, in a file that otviz can read again.

    \b
    otviz barycenter duck.png heart.png --weights 1,3 -o between.png
    otviz barycenter birds.csv --columns mass_g --group species -o typical.csv
    """
    suffix = validate_output_path(output, writers.DISTRIBUTION_WRITERS, files)
    inputs = read_inputs(files, flags)
    if suffix == ".png":
        writers.require_grid(inputs[0].distribution)
    with ProgressLine("Averaging") as progress:
        result = otviz.barycenter([item.distribution for item in inputs], weights, progress=progress)
    write_output(output, writers.DISTRIBUTION_WRITERS[suffix](result))
    report_inputs(inputs)
    if message := KIND_SPECS[result.kind].describe_barycenter(result, get_common_unit(inputs)):
        print_message(message)
    if not result.converged:
        print_message("The iteration reached its limit before it settled, so the barycenter is approximate.")
