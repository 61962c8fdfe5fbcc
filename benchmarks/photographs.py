"""Photographs as pixels in position and color, and transport with a maximum distance, against dense POT."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np
import ot
from PIL import Image, ImageOps
from scipy.spatial.distance import cdist

import otviz
from benchmarks.images import create_photograph
from benchmarks.measure import DENSE_BASELINE, measure_peak_memory, measure_seconds, print_row
from benchmarks.solvers import measure_dense_pot
from otviz.io import load
from otviz.io.photographs import is_photograph, read_photograph
from otviz.presets import photographs

_MAX_DISTANCES = (0.5, 3, 12, 24, 48, 80)
"""In pixels, at 64x64."""


def load_photographs(directory: Path | None) -> list[np.ndarray]:
    """The photographs in `directory`, or else the presets, as squares of 512 pixels."""
    images = [photographs.create_photograph(name) for name in photographs.PHOTOGRAPHS]
    if directory:
        files = [load(path) for path in sorted(directory.iterdir()) if path.suffix in (".png", ".jpg")]
        images = [read_photograph(file, {}) for file in files if is_photograph(file, {})] or images
    return [np.asarray(ImageOps.fit(Image.fromarray(image), (512, 512))) for image in images]


def benchmark_pixels(directory: Path | None) -> None:
    images = load_photographs(directory)
    pairs = list(pairwise(images))
    results = [otviz.match_pixels(*pair, 64).transport for pair in pairs]
    dense_seconds = mean(measure_dense_pot(result.source, result.target) for result in results)
    for size in (64, 128, 256):
        solves = [partial(otviz.match_pixels, *pair, size) for pair in pairs]
        times = [measure_seconds(solve) for solve in solves]
        note = f"slowest {max(times):.2f} s, {measure_peak_memory(solves[times.index(max(times))])}"
        print_row(
            f"pixels, {size}x{size}, mean of {len(pairs)} pairs",
            mean(times),
            DENSE_BASELINE,
            dense_seconds,
            note,
        )
    first, second = images[:2]
    for name, pair in {
        "identical images": (first, first),
        "a photograph and a flat color": (first, np.full_like(first, 200)),
        "eight colors each": (first // 128 * 255, second // 128 * 255),
        "grayscale": (first[..., 1], second[..., 1]),
    }.items():
        print_row(
            f"pixels, 128x128, {name}",
            measure_seconds(partial(otviz.match_pixels, *pair)),
            DENSE_BASELINE,
            dense_seconds,
        )


def benchmark_max_distance() -> None:
    a, b = create_photograph(64, 0), create_photograph(64, 1)
    squared_lengths = cdist(a.points, b.points, "sqeuclidean")
    large_pair = create_photograph(128, 0), create_photograph(128, 1)
    for distance in _MAX_DISTANCES:
        costs = np.minimum(squared_lengths, distance**2)
        dense_seconds = measure_seconds(partial(ot.emd, a.weights.copy(), b.weights.copy(), costs, 10**10))
        large_seconds = measure_seconds(partial(otviz.transport, *large_pair, 2, 2 * distance))
        seconds = measure_seconds(partial(otviz.transport, a, b, 2, distance))
        note = f"128x128: {large_seconds:.2f} s"
        print_row(f"maximum distance of {distance:g} pixels, 64x64", seconds, "POT", dense_seconds, note)
