"""The barycenter of small inputs as a multi-marginal linear program, which has no local optima.

There is one variable for each tuple of one point per input: the mass at the tuple's weighted mean. Few
tuples are used, so they are added by column generation.

References
----------
Altschuler and Boix-Adserà, "Wasserstein barycenters can be computed in polynomial time in fixed dimension",
Journal of Machine Learning Research, 2021. The pricing step here is a local search in place of theirs.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from otviz.core.arrays import Floats, Ints
from otviz.core.barycenter.initial_potentials import estimate_initial_potentials
from otviz.core.distributions import Distribution, from_samples
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport

_RELATIVE_TOLERANCE = 5e-3
_MAX_ITERATIONS = 200
_PROBES_PER_AXIS = 32
# Fractions of the largest possible cost. A smaller unit gives coefficients that HiGHS rejects.
_MIN_COST_UNIT, _NEGLIGIBLE_COST = 1e-4, 1e-10
# The duals oscillate, so pricing also uses convex combinations with the best duals so far.
_DUAL_SMOOTHING_WEIGHTS = (0, 0.6, 0.9, 1)


def solve_barycenter_program(
    inputs: Sequence[Distribution], weights: Floats, callback: ProgressCallback, *, on_pixels: bool
) -> tuple[Floats, Floats, bool]:
    """The points, masses and convergence flag. `on_pixels` restricts the points to integers."""
    points = [distribution.points[distribution.weights > 0] for distribution in inputs]
    masses = [distribution.weights[distribution.weights > 0] for distribution in inputs]
    # The inputs' shifts add a constant to the objective, beside which the rest could be lost.
    means = [mass @ input_points for mass, input_points in zip(masses, points, strict=True)]
    center = weights @ np.array(means)
    points = [input_points - mean for input_points, mean in zip(points, means, strict=True)]
    snap_to_support: Callable[[Floats], Floats] = (
        (lambda z: np.rint(z + center) - center) if on_pixels else (lambda z: z)
    )

    def evaluate_tuples(tuples: Ints) -> tuple[Floats, Floats]:
        tuple_points = np.stack(
            [input_points[column] for input_points, column in zip(points, tuples.T, strict=True)]
        )
        positions = snap_to_support(np.tensordot(weights, tuple_points, axes=1))
        return positions, weights @ ((tuple_points - positions) ** 2).sum(axis=2)

    def find_candidates(potentials: Floats, seeds: Floats) -> tuple[Ints, float]:
        """The best tuples near `seeds`, and the lower bound on the objective that they imply."""
        batches = []
        for _ in range(1 if on_pixels else 3):
            seeds = np.unique(seeds, axis=0)
            batches.append(_find_cheapest_tuples(seeds, points, weights, np.split(potentials, offsets[1:-1])))
            seeds = evaluate_tuples(batches[-1])[0]
        candidates = np.concatenate(batches)
        return candidates, float(potentials @ all_masses - compute_violations(candidates, potentials).max())

    def compute_violations(tuples: Ints, potentials: Floats) -> Floats:
        violations: Floats = potentials[tuples + offsets[:-1]].sum(axis=1) - evaluate_tuples(tuples)[1]
        return violations

    offsets, all_masses = np.cumsum([0, *map(len, masses)]), np.concatenate(masses)
    probes = snap_to_support(_create_probes(points, weights))
    penalty = (
        float(weights @ [(input_points**2).sum(axis=1).max() for input_points in points]) + on_pixels
    ) or 1.0
    tuples, initial_masses = _create_initial_tuples(points, masses, weights)
    positions, costs = evaluate_tuples(tuples)
    # Copies of one shape cost nothing but round-off, which the program could not tell from its tolerances.
    if initial_masses @ costs <= _NEGLIGIBLE_COST * penalty:
        return positions + center, initial_masses, True
    best_potentials = estimate_initial_potentials(
        np.unique(np.r_[probes, positions], axis=0), points, masses, weights, float(costs.mean())
    )
    for iteration in range(_MAX_ITERATIONS):
        positions, costs = evaluate_tuples(tuples)
        cost_unit = max(costs.max(), _MIN_COST_UNIT * penalty)
        flows, potentials = _solve_restricted_program(
            tuples + offsets[:-1], costs, all_masses, penalty, cost_unit
        )
        is_used, cost = flows > 1e-12, flows @ costs
        trials = [potentials + weight * (best_potentials - potentials) for weight in _DUAL_SMOOTHING_WEIGHTS]
        batches, lower_bounds = zip(
            *(find_candidates(trial, np.r_[probes, positions[is_used]]) for trial in trials), strict=True
        )
        if converged := bool(cost - max(lower_bounds) <= _RELATIVE_TOLERANCE * cost + 1e-7 * cost_unit):
            break
        callback(Progress(iteration / (iteration + 5)))
        best_potentials, candidates = (
            trials[int(np.argmax(lower_bounds))],
            np.unique(np.concatenate(batches), axis=0),
        )
        tuples = np.r_[tuples, candidates[compute_violations(candidates, potentials) > 0]]
    return positions[is_used] + center, flows[is_used], converged


def _create_probes(points: Sequence[Floats], weights: Floats) -> Floats:
    """A lattice over the box of possible means. Above two dimensions, means of random tuples."""
    if points[0].shape[1] > 2:
        rng = np.random.default_rng(0)
        return np.tensordot(
            weights, [rng.choice(input_points, _PROBES_PER_AXIS**2) for input_points in points], axes=1
        )
    low, high = (
        weights @ np.array([extremum(input_points, axis=0) for input_points in points])
        for extremum in (np.min, np.max)
    )
    return np.stack(np.meshgrid(*np.linspace(low, high, _PROBES_PER_AXIS).T), axis=-1).reshape(-1, 2)


def _create_initial_tuples(
    points: Sequence[Floats], masses: Sequence[Floats], weights: Floats
) -> tuple[Ints, Floats]:
    """Feasible tuples and their masses: each input in turn is matched to the mean of those before it."""
    tuples, positions, flows = np.arange(len(masses[0]))[:, None], points[0] * weights[0], masses[0]
    for count in range(1, len(points)):
        partial_mean = from_samples(positions / weights[:count].sum(), flows)
        plan = transport(partial_mean, from_samples(points[count], masses[count])).plan
        tuples, flows = np.c_[tuples[plan.row], plan.col], plan.data
        positions = positions[plan.row] + weights[count] * points[count][plan.col]
    return tuples, flows


def _solve_restricted_program(
    point_indices: Ints, costs: Floats, masses: Floats, penalty: float, cost_unit: float
) -> tuple[Floats, Floats]:
    """Each tuple's mass and each point's potential. HiGHS has absolute tolerances, hence `cost_unit`.

    Mass may stay unassigned at the `penalty`, which exceeds every tuple's cost. The optimum assigns all of
    it, but the program stays feasible however small a mass is.
    """
    count = len(masses)
    starts = np.arange(0, point_indices.size + 1, point_indices.shape[1])
    matrix = csc_array(
        (np.ones(point_indices.size), point_indices.ravel(), starts), shape=(count, len(point_indices))
    )
    coefficients = (costs - point_indices.shape[1] * penalty) / cost_unit
    result = linprog(coefficients, A_ub=matrix, b_ub=masses * count, method="highs-ipm")
    if not result.success:
        raise RuntimeError(f"The barycenter's linear program failed: {result.message}")
    return result.x / count, result.ineqlin.marginals * cost_unit + penalty


def _find_cheapest_tuples(
    seeds: Floats, points: Sequence[Floats], weights: Floats, potentials: Sequence[Floats]
) -> Ints:
    terms = zip(points, weights, potentials, strict=True)
    return np.column_stack(
        [
            (weight * cdist(seeds, input_points, "sqeuclidean") - potential).argmin(axis=1)
            for input_points, weight, potential in terms
        ]
    )
