"""The approximations of W2 against POT's own calls on the same clouds."""

from functools import partial

import numpy as np
import ot

import otviz
from benchmarks.measure import measure_peak_memory, measure_seconds, print_row
from otviz.core.approximations.sliced import DEFAULT_DIRECTION_COUNT


def benchmark_approximations() -> None:
    a, b = _create_clouds(500)
    costs = ot.dist(a.points, b.points)
    for blur in (0.1, 0.03):
        solve_with_pot = partial(ot.sinkhorn, a.weights, b.weights, costs, 2 * blur**2, numItermax=100_000)
        seconds = measure_seconds(partial(otviz.solve_sinkhorn, a, b, blur))
        print_row(f"Sinkhorn, 500 points, blur {blur}", seconds, "POT", measure_seconds(solve_with_pot))
    a, b = _create_clouds(2000)
    solve = partial(otviz.solve_sinkhorn, a, b, 0.05)
    exact_seconds = measure_seconds(partial(otviz.transport, a, b))
    label = "Sinkhorn, 2,000 points, blur 0.05"
    print_row(label, measure_seconds(solve), "exact", exact_seconds, measure_peak_memory(solve))
    a, b = _create_clouds(50_000)
    solve_sliced = partial(otviz.compute_sliced_distance, a, b)
    slice_with_pot = partial(
        ot.sliced_wasserstein_distance, a.points, b.points, n_projections=DEFAULT_DIRECTION_COUNT, seed=0
    )
    memory = f"{measure_peak_memory(solve_sliced)}; POT's {measure_peak_memory(slice_with_pot)}"
    seconds = measure_seconds(solve_sliced)
    print_row("sliced, 50,000 points", seconds, "POT", measure_seconds(slice_with_pot), memory)


def _create_clouds(point_count: int) -> tuple[otviz.Distribution, otviz.Distribution]:
    source, target = np.random.default_rng(0).random((2, point_count, 2))
    return otviz.from_samples(source), otviz.from_samples(target**2)
