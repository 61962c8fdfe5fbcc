"""`otviz distance`"""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import click
import numpy as np

import otviz
from otviz.cli.inputs import Input, add_input_flags, get_common_unit, read_inputs
from otviz.cli.max_distance_flags import add_max_distance_flags
from otviz.cli.output import OUTPUT_PATH, print_message, sanitize_text, validate_output_path, write_output
from otviz.cli.processes import map_in_processes
from otviz.cli.progress import ProgressLine
from otviz.cli.summary import report_inputs
from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution
from otviz.io import writers
from otviz.io.totals import describe_movement, describe_unit

# Larger solves run one at a time in the main thread, which bounds the memory and lets Ctrl-C stop them.
_MAX_CONCURRENT_POINT_COUNT, _MAX_CONCURRENT_W2_PIXEL_COUNT = 128 * 128, 256 * 256


@click.command(short_help="The exact Wasserstein distance between files, columns or groups.")
@click.option("-p", type=float, default=2, show_default=True, help="The order of the distance, 1 or more.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the table of all pairs as CSV.")
@click.option("--plan", type=OUTPUT_PATH, metavar="OUT.{csv,npz}", help="Save the plan between two inputs.")
@add_max_distance_flags
@add_input_flags
def distance(
    files: Sequence[Path],
    p: float,
    as_json: bool,
    as_csv: bool,
    plan: Path | None,
    max_distance: float | None,
    normalize: bool,
    **flags: Any,
) -> None:
    """Print the exact Wasserstein distance between two inputs, or the table of all pairs of more.

    \b
    otviz distance duck.png heart.png
    otviz distance before.csv after.csv --columns mass_g -p 1
    otviz distance birds.csv --columns length,depth --group species
    otviz distance rain1.tif rain2.tif --pixel-size 0.5 --max-distance 10 --no-normalize
    otviz distance ages.csv --columns age --weight-column 1950 --weight-column 2020
    """
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")
    plan_suffix = validate_output_path(plan, writers.PLAN_WRITERS, files) if plan else ""
    inputs = read_inputs(files, flags)
    if len(inputs) < 2:
        raise click.UsageError("A distance needs two inputs: two files, --columns twice, or --group.")
    if plan and len(inputs) > 2:
        raise click.UsageError(f"--plan needs two inputs, and there are {len(inputs)}.")

    names, unit = (
        [item.name for item in inputs],
        describe_unit(get_common_unit(inputs), p, normalize=normalize),
    )
    result, distances, gap = _solve_pairs([item.distribution for item in inputs], p, max_distance, normalize)
    if plan:
        row_numbers = tuple(item.reading.row_numbers for item in inputs)
        write_output(plan, writers.PLAN_WRITERS[plan_suffix](result, row_numbers))

    report_inputs(inputs, normalize=normalize)
    if as_csv:
        print_message(f"W{p:g} in {unit}.")
        click.echo(writers.encode_distance_matrix(names, distances), nl=False)
    elif as_json and len(inputs) == 2:
        click.echo(writers.numbers_json(result, names, unit), nl=False)
    elif as_json:
        table = {"distance": distances.tolist(), "p": p, "gap": gap, "unit": unit, "names": names}
        descriptions = [writers.describe_distribution(item.name, item.distribution) for item in inputs]
        click.echo(writers.encode_json(table | {"inputs": descriptions}), nl=False)
    elif len(inputs) == 2:
        _print_result(result, unit)
    else:
        click.echo(f"W{p:g} in {sanitize_text(unit)}\n{_format_distance_table(inputs, distances.tolist())}")


def _can_solve_concurrently(
    distributions: Sequence[Distribution], p: float, max_distance: float | None
) -> bool:
    has_grid_solver = distributions[0].kind == "grid" and p == 2 and max_distance is None
    max_count = _MAX_CONCURRENT_W2_PIXEL_COUNT if has_grid_solver else _MAX_CONCURRENT_POINT_COUNT
    return all(len(item.weights) <= max_count for item in distributions)


def _solve_pairs(
    distributions: Sequence[Distribution], p: float, max_distance: float | None, normalize: bool
) -> tuple[otviz.Transport, Floats, float]:
    """The plan of the first pair, the matrix of all distances, and the largest gap."""
    first_pair, *pairs = combinations(range(len(distributions)), 2)
    is_concurrent = _can_solve_concurrently(distributions, p, max_distance)

    def solve_pair(pair: tuple[int, int], callback: ProgressLine | None) -> otviz.Transport:
        a, b = (distributions[index] for index in pair)
        return otviz.transport(a, b, p, max_distance, normalize, progress=callback)

    def measure_pair(pair: tuple[int, int]) -> tuple[float, float]:
        result = solve_pair(pair, None if is_concurrent else progress)
        return result.distance, result.gap

    distances = np.zeros((len(distributions),) * 2)
    with ProgressLine("Solving", step_count=1 + len(pairs)) as progress:
        first = solve_pair(first_pair, progress)  # Also loads the solver for the workers.
        distances[first_pair], max_gap = first.distance, first.gap
        progress.advance_step()
        results = map_in_processes(measure_pair, pairs) if is_concurrent else map(measure_pair, pairs)
        for pair, (pair_distance, gap) in zip(pairs, results, strict=True):
            distances[pair], max_gap = pair_distance, max(max_gap, gap)
            progress.advance_step()
    return first, distances + distances.T, max_gap


def _print_result(result: otviz.Transport, unit: str) -> None:
    if result.max_distance is not None:
        print_message(describe_movement(result))
    click.echo(f"W{result.p:g} = {result.distance:.10g} {sanitize_text(unit)}")


def _format_distance_table(inputs: Sequence[Input], distances: list[list[float]]) -> str:
    names = [sanitize_text(item.name) for item in inputs]
    rows = [["", *names]]
    rows += [[name, *(f"{value:.6g}" for value in row)] for name, row in zip(names, distances, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for label, *cells in rows
    )
