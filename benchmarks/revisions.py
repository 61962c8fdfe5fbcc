"""This checkout against another, in one run: python -m benchmarks.revisions PATH [--folder PATH] [--only ...]

Both use this interpreter and its libraries. The two sides alternate, and each row is the median of its runs.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.images import create_image_pairs, create_spikes
from benchmarks.measure import print_header, print_row
from benchmarks.photographs import load_photographs
from benchmarks.server import ROOT, start_server
from benchmarks.solvers import create_clouds

Measurement = Callable[[Path], list[float]]
"""Takes the root of a checkout, and returns seconds for each of its rows."""
Case = tuple[list[str], Measurement]
_BROWSER_START_SECONDS = 2
"""Chromium's own start keeps the cores busy after its first page exists."""

# Prints the mean time of a public function over the groups of inputs in a file, after a small first call.
_TIMING_SCRIPT = """
import sys, time, numpy as np, otviz
function, arrays = sys.argv[1], np.load(sys.argv[2])
def create_input(array):
    return otviz.from_samples(array[:, :2], array[:, 2]) if array.shape[1] == 3 else otviz.from_grid(array)
def run_function(group):
    inputs = list(map(create_input, group))
    start_time = time.perf_counter()
    otviz.barycenter(inputs) if function == "barycenter" else otviz.transport(*inputs)
    return time.perf_counter() - start_time
groups = list(arrays.values())
run_function(groups[0][:, :3000] if groups[0].shape[2] == 3 else groups[0][:, :72, :72])
print(np.mean([run_function(group) for group in groups]))
"""


def _run_python(arguments: list[str | Path], root: Path) -> str:
    command = [sys.executable, *arguments]
    process = subprocess.run(command, cwd=root, check=False, capture_output=True, text=True)
    if process.returncode:
        sys.exit(process.stderr)
    return process.stdout


def _create_function_case(label: str, function: str, groups: list, directory: Path) -> Case:
    path = directory / "inputs.npz"
    np.savez(path, *groups)
    return [label], lambda root: [float(_run_python(["-c", _TIMING_SCRIPT, function, path], root))]


def _time_command(arguments: list[str | Path], root: Path) -> list[float]:
    has_modes = (root / "otviz" / "core" / "pixels").exists()
    mode = ["--mode", "mass"] if has_modes and arguments[0] == "morph" else []
    start_time = time.perf_counter()
    _run_python(["-m", "otviz", *arguments, *mode], root)
    return [time.perf_counter() - start_time]


def _time_start(root: Path, *, is_first: bool) -> list[float]:
    """Seconds to motion and to the exact result, with a browser that is already open."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache_directory:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1366, "height": 768})
        page.set_default_timeout(180_000)
        time.sleep(_BROWSER_START_SECONDS)
        environment = os.environ | ({"NUMBA_CACHE_DIR": cache_directory} if is_first else {})
        start_time, times = time.perf_counter(), []
        with start_server(root, environment) as (port, _):
            page.goto(f"http://127.0.0.1:{port}")
            for selector in (".player[data-clip]", ".otviz-readout.exact"):
                page.wait_for_function(
                    f"[document, ...[...document.querySelectorAll('*')].map(node => node.shadowRoot)]"
                    f".some(root => root?.querySelector('{selector}'))",
                    polling=50,
                )
                times.append(time.perf_counter() - start_time)
        return times


def _iterate_start_cases(*_: object) -> Iterator[Case]:
    for name, is_first in (("first", True), ("later", False)):
        labels = [f"{name} start, to {event}" for event in ("motion", "the exact result")]
        yield labels, partial(_time_start, is_first=is_first)


def _iterate_grid_cases(directory: Path, options: argparse.Namespace) -> Iterator[Case]:
    create_case = partial(_create_function_case, function="transport", directory=directory)
    for size in (64, 128, 256):
        pairs = [[grid.grid for grid in pair] for pair in create_image_pairs(size, options.directory)]
        yield create_case(f"W2, {size}x{size}, mean of {len(pairs)} pairs", groups=pairs)
    for size in (256, 512):
        grays = _load_grays(options, size)
        pairs = [grays[index : index + 2] for index in range(len(grays) - 1)]
        yield create_case(f"W2, {size}x{size} photographs, mean of {len(pairs)} pairs", groups=pairs)
    for height in (255, 1e4, 1e6):
        pair = [create_spikes(256, height, seed) for seed in (10, 11)]
        yield create_case(f"W2, 256x256, five pixels at {height:,.0f} times the background", groups=[pair])


def _iterate_cloud_cases(directory: Path, _: argparse.Namespace) -> Iterator[Case]:
    rng = np.random.default_rng(1)
    shapes = {
        "a ring to blobs": [cloud.points for cloud in create_clouds(50_000, rng)],
        "Gaussians": [rng.normal(size=(50_000, 2)) * scales for scales in ((1, 1), (2, 0.5))],
    }
    weightings = {"equal": np.ones((2, 50_000)), "random": rng.random((2, 50_000))}
    for (shape, points), (weighting, weights) in product(shapes.items(), weightings.items()):
        pair = list(map(np.column_stack, zip(points, weights, strict=True)))
        label = f"W2, 50,000 points, {shape}, {weighting} weights"
        yield _create_function_case(label, "transport", [pair], directory)


def _iterate_barycenter_cases(directory: Path, options: argparse.Namespace) -> Iterator[Case]:
    for size in (256, 33, 32):
        label = f"barycenter of three photographs, {size}x{size}"
        yield _create_function_case(label, "barycenter", [_load_grays(options, size)[:3]], directory)


def _iterate_command_cases(directory: Path, options: argparse.Namespace) -> Iterator[Case]:
    images = [Image.fromarray(image) for image in load_photographs(options.photographs)]
    paths = [directory / f"{index}.png" for index in range(30)]
    for index, path in enumerate(paths):
        offset = 16 * (index // len(images))
        images[index % len(images)].crop((offset, 0, offset + 360, 360)).save(path)
    yield ["all pairs of 30 images at 64x64"], partial(_time_command, ["distance", "--size", "64", *paths])
    arguments = ["morph", *paths[:2], "-o", directory / "morph.gif"]
    yield ["otviz morph, two photographs as mass to GIF"], partial(_time_command, arguments)


def _load_grays(options: argparse.Namespace, size: int) -> list[np.ndarray]:
    images = map(Image.fromarray, load_photographs(options.photographs))
    return [
        np.asarray(image.convert("L").resize((size, size), Image.Resampling.BOX), float) for image in images
    ]


_PARTS = {
    "grids": _iterate_grid_cases,
    "clouds": _iterate_cloud_cases,
    "barycenters": _iterate_barycenter_cases,
    "commands": _iterate_command_cases,
    "start": _iterate_start_cases,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.revisions", description=__doc__)
    parser.add_argument("baseline", type=Path, help="the root of the other checkout")
    parser.add_argument("--folder", dest="directory", type=Path, help="DOTmark as images_N.npz")
    parser.add_argument("--photographs", type=Path, help="a directory of photographs")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS, help="the parts to run")
    parser.add_argument("--runs", type=int, default=3, help="runs of each side (default: 3)")
    options = parser.parse_args()
    roots = options.baseline.resolve(), ROOT
    for root in roots:
        # As pip does. Where PYTHONDONTWRITEBYTECODE is set, every start would otherwise compile the source.
        _run_python(["-m", "compileall", "-q", "otviz"], root)
        _run_python(["-c", "import otviz.core; otviz.core.warm_up()"], root)
    print_header()
    with tempfile.TemporaryDirectory() as directory:
        for part in options.only:
            for labels, measure in _PARTS[part](Path(directory), options):
                times = np.median([list(map(measure, roots)) for _ in range(options.runs)], axis=0)
                for label, (baseline_seconds, seconds) in zip(labels, times.T, strict=True):
                    print_row(label, seconds, roots[0].name, baseline_seconds)


if __name__ == "__main__":
    main()
