"""Entropic regularization of the exact plan by about a pixel: Sinkhorn steps on the nearly tight arcs."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.interpolation.settings import InterpolationSettings
from otviz.core.jit import fastmath_kernel
from otviz.core.solvers.grid.legendre import list_near_tight_arcs
from otviz.core.solvers.grid.multiscale import GridSolution, index_support


class RegularizedPlan(NamedTuple):
    """Arcs in CSR order. `source_flows` has the exact source marginal, `target_flows` the target's."""

    starts: Ints
    sources: Ints
    targets: Ints
    source_flows: Floats
    target_flows: Floats


def regularize_plan(solution: GridSolution, settings: InterpolationSettings) -> RegularizedPlan:
    a, b = solution.source.weights, solution.target.weights
    capacity = 12 * settings.max_slack * max(len(a), len(b))
    starts, targets, slacks = list_near_tight_arcs(
        solution.phi, index_support(solution.target.masses), settings.max_slack, capacity
    )
    weights = np.exp(-np.arange(settings.max_slack + 1) / settings.regularization).astype(np.float32)[slacks]
    sources = np.repeat(np.arange(len(a), dtype=np.uint32), np.diff(starts))
    return RegularizedPlan(
        starts, sources, targets, *_run_sinkhorn(starts, targets, weights, a, b, settings.sinkhorn_iterations)
    )


@fastmath_kernel
def _run_sinkhorn(
    starts: Ints, targets: Ints, weights: Floats, a: Floats, b: Floats, iteration_count: int
) -> tuple[Floats, Floats]:
    """Scale rows and columns alternately toward the marginals `a` and `b`, with over-relaxation."""
    u, v, column_sums = np.empty(len(a)), np.sqrt(b), np.empty(len(b))
    for iteration in range(iteration_count + 1):
        column_sums[:] = 0.0
        for i in range(len(a)):
            row_sum = 0.0
            for arc in range(starts[i], starts[i + 1]):
                row_sum += weights[arc] * v[targets[arc]]
            scaling = a[i] / row_sum
            u[i] = (
                scaling * np.sqrt(min(max(scaling / u[i], 0.5), 2.0))
                if 2 < iteration < iteration_count - 2
                else scaling
            )
            for arc in range(starts[i], starts[i + 1]):
                column_sums[targets[arc]] += weights[arc] * u[i]
        if iteration < iteration_count:
            for j in range(len(b)):
                scaling = b[j] / column_sums[j]
                v[j] = (
                    scaling * np.sqrt(min(max(scaling / v[j], 0.5), 2.0))
                    if 2 < iteration < iteration_count - 2
                    else scaling
                )
    source_flows, target_flows = np.empty(len(targets), np.float32), np.empty(len(targets), np.float32)
    for i in range(len(a)):
        for arc in range(starts[i], starts[i + 1]):
            j = targets[arc]
            source_flows[arc] = u[i] * weights[arc] * v[j]
            target_flows[arc] = u[i] * weights[arc] * b[j] / column_sums[j]
    return source_flows, target_flows
