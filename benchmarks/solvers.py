"""Exact distances against dense POT and SciPy."""

import csv
import time
from functools import partial
from math import isqrt
from pathlib import Path
from statistics import mean

import numpy as np
import ot
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

import otviz
from benchmarks.images import create_image_pairs, create_photograph
from benchmarks.measure import DENSE_BASELINE, measure_peak_memory, measure_seconds, print_row
from otviz.core.limits import MAX_PIXEL_COUNT, MAX_POINT_COUNT, MAX_POINT_COUNT_OTHER_P


def measure_dense_pot(a: otviz.Distribution, b: otviz.Distribution, p: float = 2) -> float:
    """Time `ot.emd` with no iteration limit, excluding the construction of the cost matrix."""
    costs = cdist(a.points, b.points, "sqeuclidean") ** (p / 2)
    return measure_seconds(partial(ot.emd, a.weights.copy(), b.weights.copy(), costs, numItermax=10**10))


def measure_baseline(directory: Path | None) -> float:
    return mean(measure_dense_pot(a, b) for a, b in create_image_pairs(64, directory))


def benchmark_grids(directory: Path | None, baseline_seconds: float) -> None:
    for size in (64, 128, 256):
        solves = [partial(otviz.transport, a, b) for a, b in create_image_pairs(size, directory)]
        times = [measure_seconds(solve) for solve in solves]
        slowest = solves[times.index(max(times))]
        print_row(
            f"exact W2, {size}x{size}, mean of {len(times)} pairs",
            mean(times),
            DENSE_BASELINE,
            baseline_seconds,
            measure_peak_memory(slowest),
        )
    solve = partial(otviz.transport, create_photograph(512, 0), create_photograph(512, 1))
    print_row(
        "exact W2, 512x512, made-up photographs",
        measure_seconds(solve),
        DENSE_BASELINE,
        baseline_seconds,
        measure_peak_memory(solve),
    )
    for p in (1, 3):
        solve = partial(otviz.transport, create_photograph(64, 0), create_photograph(64, 1), p)
        print_row(
            f"exact W{p}, 64x64, made-up photographs",
            measure_seconds(solve),
            "POT",
            measure_dense_pot(*solve.args),
        )
    if directory and (directory / "costs.csv").exists():
        print(f"largest relative difference from costs.csv: {_compute_max_relative_error(directory):.1e}")


def benchmark_points(baseline_seconds: float) -> None:
    rng = np.random.default_rng(0)
    for count in (5_000, 50_000):
        solve = partial(otviz.transport, *create_clouds(count, rng))
        peer = (
            ("POT", measure_dense_pot(*solve.args)) if count <= 5_000 else (DENSE_BASELINE, baseline_seconds)
        )
        print_row(
            f"exact W2, clouds of {count:,} points", measure_seconds(solve), *peer, measure_peak_memory(solve)
        )
    x, y = rng.normal(size=1_000_000), rng.exponential(size=1_000_000)
    otviz_seconds = measure_seconds(
        lambda: otviz.transport(otviz.from_samples(x), otviz.from_samples(y), 1).distance
    )
    print_row(
        "W1, a million samples each, arrays to number",
        otviz_seconds,
        "SciPy",
        measure_seconds(lambda: wasserstein_distance(x, y)),
    )


def benchmark_limits(baseline_seconds: float) -> None:
    """Solve each problem at the size limit once, in a new process."""
    rng, side, other_side = np.random.default_rng(0), isqrt(MAX_PIXEL_COUNT), isqrt(MAX_POINT_COUNT_OTHER_P)
    for name, pair, p in (
        (f"{side}x{side}", (create_photograph(side, 0), create_photograph(side, 1)), 2),
        (
            f"{other_side}x{other_side}",
            (create_photograph(other_side, 0), create_photograph(other_side, 1)),
            1,
        ),
        (f"clouds of {MAX_POINT_COUNT:,} points", create_clouds(MAX_POINT_COUNT, rng), 2),
        (f"clouds of {MAX_POINT_COUNT_OTHER_P:,} points", create_clouds(MAX_POINT_COUNT_OTHER_P, rng), 1),
    ):
        start_time = time.perf_counter()
        memory = measure_peak_memory(partial(otviz.transport, *pair, p))
        print_row(
            f"exact W{p}, {name}", time.perf_counter() - start_time, DENSE_BASELINE, baseline_seconds, memory
        )


def create_clouds(count: int, rng: np.random.Generator) -> tuple[otviz.Distribution, otviz.Distribution]:
    angles = rng.uniform(0, 2 * np.pi, count)
    ring = np.c_[np.cos(angles), np.sin(angles)] * rng.normal(3, 0.3, (count, 1))
    blobs = rng.normal(0, 0.7, (count, 2)) + rng.normal(0, 2, (4, 2))[rng.integers(0, 4, count)]
    return otviz.from_samples(ring), otviz.from_samples(blobs)


def _compute_max_relative_error(directory: Path) -> float:
    differences = []
    for row in csv.DictReader((directory / "costs.csv").read_text().splitlines()):
        images = np.load(directory / f"images_{row['size']}.npz")
        a, b = (otviz.from_grid(images[f"{row['class']}_{row[side]}"]) for side in ("image_a", "image_b"))
        differences.append(otviz.transport(a, b).cost * int(row["total_mass"]) / int(row["optimal_cost"]) - 1)
    return max(map(abs, differences))
