"""Print the table of speeds. The load test is separate: `python -m benchmarks.load`."""

import argparse
from functools import cache, partial
from pathlib import Path

from benchmarks import (
    approximations,
    interfaces,
    interpolation,
    photographs,
    reading,
    recoloring,
    sequences,
    solvers,
)
from benchmarks.measure import print_header
from otviz.core import warm_up

PARTS = (
    "grids",
    "points",
    "pixels",
    "colors",
    "max-distance",
    "frames",
    "barycenters",
    "page",
    "commands",
    "files",
    "sequences",
    "approximations",
    "limits",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--folder",
        dest="directory",
        type=Path,
        help="images, or DOTmark as images_N.npz, to use for the grids",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    options = parser.parse_args()
    warm_up()

    get_baseline = cache(partial(solvers.measure_baseline, options.directory))
    print_header()
    runs = {
        "grids": lambda: solvers.benchmark_grids(options.directory, get_baseline()),
        "points": lambda: solvers.benchmark_points(get_baseline()),
        "pixels": lambda: photographs.benchmark_pixels(options.directory),
        "colors": lambda: recoloring.benchmark_recoloring(options.directory),
        "max-distance": photographs.benchmark_max_distance,
        "frames": lambda: interpolation.benchmark_frames(get_baseline()),
        "barycenters": interpolation.benchmark_barycenters,
        "page": lambda: interfaces.benchmark_page(get_baseline()),
        "commands": lambda: interfaces.benchmark_commands(get_baseline()),
        "files": reading.benchmark_files,
        "sequences": sequences.benchmark_sequences,
        "approximations": approximations.benchmark_approximations,
        "limits": lambda: solvers.benchmark_limits(get_baseline()),
    }
    for part in options.only:
        runs[part]()


if __name__ == "__main__":
    main()
