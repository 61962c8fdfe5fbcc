"""The guarantee that a barycenter's objective is no greater than that of any of its inputs.

The methods for clouds and grids find local optima, and frames are smoothed, so a candidate can lose to an
input. The search then starts again from the best input.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution
from otviz.core.parallel import map_in_parallel
from otviz.core.transport import transport
from otviz.core.transport_result import Transport

_BASIS_COUNT = 4
_QUANTILE_COUNT = 128
_MAX_ITERATIONS = 20
_RELATIVE_TOLERANCE = 1e-3
_ROUND_OFF = 1e-12

_D = TypeVar("_D", bound=Distribution)


def solve_targets(
    source: Distribution, targets: Sequence[Distribution], heartbeat: Callable[[], object]
) -> list[Transport]:
    """The optimal plans from `source` to each of `targets`. `heartbeat` may raise to cancel."""
    results = []
    for result in map_in_parallel(partial(transport, source), targets):
        heartbeat()  # In the caller's thread, since a progress callback need not be thread-safe.
        results.append(result)
    return results


def compute_objective(results: Sequence[Transport], weights: Floats) -> float:
    return float(weights @ [result.cost for result in results])


def find_better_input(
    candidate: Distribution,
    inputs: Sequence[Distribution],
    weights: Floats,
    lower_bounds: Floats,
    heartbeat: Callable[[], object],
) -> int | None:
    """The index of the input of least objective, if that is below the objective of `candidate`.

    `lower_bounds` (k, k) on the costs between inputs become exact only while the outcome is open.
    """
    candidate_costs = np.array([result.cost for result in solve_targets(candidate, inputs, heartbeat)])
    objective = weights @ candidate_costs * (1 - _ROUND_OFF)
    distances = np.sqrt(candidate_costs)
    bounds = np.maximum(lower_bounds, (distances[:, None] - distances) ** 2)
    is_exact = np.eye(len(inputs), dtype=bool)
    while True:
        row = int(np.argmin(bounds @ weights))
        if bounds[row] @ weights >= objective:
            return None
        if is_exact[row].all():
            return row
        slack = weights * (candidate_costs[row] + candidate_costs - bounds[row])
        column = int(np.argmax(np.where(is_exact[row], -np.inf, slack)))
        bounds[row, column] = bounds[column, row] = solve_targets(inputs[row], [inputs[column]], heartbeat)[
            0
        ].cost
        is_exact[row, column] = is_exact[column, row] = True


def compute_cost_lower_bounds(inputs: Sequence[Distribution]) -> Floats:
    """For each pair, a lower bound on squared W2: its sum over the axes of the best of a few bases."""
    from scipy.spatial.distance import cdist

    supports = [
        (distribution.points[distribution.weights > 0], distribution.weights[distribution.weights > 0])
        for distribution in inputs
    ]
    center = supports[0][0][0]
    bounds = np.zeros((len(inputs), len(inputs)))
    for angle in np.arange(_BASIS_COUNT) * np.pi / 2 / _BASIS_COUNT:
        basis = np.eye(len(center))
        basis[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        features = [
            np.concatenate([_average_quantiles(values, masses) for values in basis @ (points - center).T])
            for points, masses in supports
        ]
        bounds = np.maximum(bounds, cdist(features, features, "sqeuclidean") / _QUANTILE_COUNT)
    return bounds


def _average_quantiles(values: Floats, masses: Floats) -> Floats:
    """The mean of the quantile function on equal intervals. Averaging can only shorten an L2 distance."""
    order = np.argsort(values)
    levels, integrals = (np.r_[0, np.cumsum(terms[order])] for terms in (masses, masses * values))
    edges = np.linspace(0, 1, _QUANTILE_COUNT + 1)
    means: Floats = np.diff(np.interp(edges, levels, integrals)) * _QUANTILE_COUNT
    return means


def descend_from_input(
    start: _D,
    inputs: Sequence[_D],
    weights: Floats,
    heartbeat: Callable[[], object],
    create_distribution: Callable[[Floats, Floats], _D],
) -> _D:
    """Move all mass to the weighted mean of its targets, or the nearest pixel, until convergence.

    `create_distribution` takes points and masses.
    """
    current, best, best_objective = start, start, np.inf
    for _ in range(_MAX_ITERATIONS):
        results = solve_targets(current, inputs, heartbeat)
        objective = compute_objective(results, weights)
        is_converged = objective >= best_objective * (1 - _RELATIVE_TOLERANCE)
        if objective < best_objective:
            best, best_objective = current, objective
        if is_converged or objective == 0:
            return best.replace_unchecked(converged=True)
        current = create_distribution(*glue_plans(results, weights))
    return best.replace_unchecked(converged=False)


def glue_plans(results: Sequence[Transport], weights: Floats) -> tuple[Floats, Floats]:
    """Split the common source of the plans into parts that each has one target in every input.

    Returns the weighted mean of each part's targets, and its mass.
    """
    plans = [result.plan for result in results]  # Their entries are in the order of the source's points.
    levels = [np.cumsum(plan.data) for plan in plans]
    edges = np.unique(np.concatenate([[0.0], *levels]))
    masses, midpoints = np.diff(edges), (edges[:-1] + edges[1:]) / 2
    is_kept = masses > _ROUND_OFF
    points = np.zeros((np.count_nonzero(is_kept), results[0].source.dimension))
    for weight, result, plan, plan_levels in zip(weights, results, plans, levels, strict=True):
        points += (
            weight * result.target.points[plan.col[np.searchsorted(plan_levels[:-1], midpoints[is_kept])]]
        )
    return points, masses[is_kept]
