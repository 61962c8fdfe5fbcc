"""Every method's result for every position of the lesson's controls. Values are squared lengths."""

from functools import partial
from typing import Any

import numpy as np

from otviz.core.approximations.descent import compute_mean_displacements, descend_particles
from otviz.core.approximations.entropic import debias_cost, solve_sinkhorn
from otviz.core.approximations.gaussian import solve_gaussian
from otviz.core.approximations.sliced import (
    DEFAULT_DIRECTION_COUNT,
    compute_sliced_distance,
    create_directions,
    project_distribution,
)
from otviz.core.arrays import Floats, Ints
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport
from otviz.core.transport_result import Transport
from otviz.render.axes import Axis, create_axis
from otviz.render.sampling import sample_by_mass
from otviz.ui.features.lessons.approximations.clouds import CloudPair, create_misleading_pair
from otviz.ui.features.lessons.approximations.estimates import create_estimate, drop_round_off, measure_call

RELATIVE_BLURS = (0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5)
"""The selectable blurs, as fractions of `CloudPair.width`."""
ANGLES = tuple(range(0, 180, 180 // DEFAULT_DIRECTION_COUNT))
"""In degrees. They are the directions over which the sliced distance averages."""
_DRAWN_SEGMENT_COUNT = 1500
_ELLIPSE_VERTEX_COUNT = 72
_ELLIPSE_STANDARD_DEVIATIONS = 2


def create_comparison_data(pair: CloudPair, progress: ProgressCallback) -> dict[str, Any]:
    """The data of every section but the descent."""
    solve_sinkhorn(pair.source, pair.target, pair.width)  # Keeps the import of POT out of the timings.
    exact, base = _solve_exactly(pair)
    runs = []
    for index, relative_blur in enumerate(RELATIVE_BLURS):
        progress(Progress(index / len(RELATIVE_BLURS)))
        runs.append(_create_sinkhorn_run(pair, relative_blur, exact.cost))
    values = [run[name]["value"] for run in runs for name in ("cost", "regularized", "debiased")]
    misleading_pair = create_misleading_pair()
    misleading_exact, misleading_base = _solve_exactly(misleading_pair)
    return {
        "base": base,
        "runs": runs,
        "costAxis": _create_cost_axis([*values, base["exact"]["value"]]),
        "sliced": _create_sliced_data(pair, exact.cost),
        "gaussian": _create_gaussian_data(pair, exact.cost),
        "misleading": misleading_base
        | {"gaussian": _create_gaussian_data(misleading_pair, misleading_exact.cost)},
    }


def convert_to_length(relative_blur: float, pair: CloudPair) -> float:
    """The blur in the unit of `pair`, with the two digits that its label shows."""
    return float(f"{relative_blur * pair.width:.2g}")


def _solve_exactly(pair: CloudPair) -> tuple[Transport, dict[str, Any]]:
    exact, seconds = measure_call(partial(transport, pair.source, pair.target))
    estimate = create_estimate(exact.cost, seconds, exact.cost, pair) | {"value": exact.cost}
    return exact, pair.create_view_data() | {"exact": estimate, "exactPlan": _encode_sparse_plan(exact)}


def _create_sinkhorn_run(pair: CloudPair, relative_blur: float, exact_cost: float) -> dict[str, Any]:
    source, target, blur = pair.source, pair.target, convert_to_length(relative_blur, pair)
    results, durations = zip(
        *(
            measure_call(partial(solve_sinkhorn, first, second, blur))
            for first, second in ((source, target), (source, source), (target, target))
        ),
        strict=True,
    )
    cross, _, target_to_itself = results
    terms = [result.regularized_cost for result in results]
    entries, counts = np.unique(sample_by_mass(cross.plan.ravel(), _DRAWN_SEGMENT_COUNT), return_counts=True)
    rows, columns = np.divmod(entries, len(target.weights))
    displacements = compute_mean_displacements(target_to_itself.plan, target.points, target.points)
    return {
        "relativeBlur": relative_blur,
        "blur": blur,
        "viewBlur": float(pair.convert_to_view(blur)),
        "plan": _encode_plan(rows, columns, counts / _DRAWN_SEGMENT_COUNT),
        "shrunkTarget": pair.convert_to_view(target.points + displacements),
        "terms": [drop_round_off(term, pair) for term in terms],
        "cost": create_estimate(cross.cost, durations[0], exact_cost, pair),
        "regularized": create_estimate(cross.regularized_cost, durations[0], exact_cost, pair),
        "debiased": create_estimate(debias_cost(*terms), sum(durations), exact_cost, pair),
        "converged": all(result.converged for result in results),
    }


def _create_sliced_data(pair: CloudPair, exact_cost: float) -> dict[str, Any]:
    distance, seconds = measure_call(partial(compute_sliced_distance, pair.source, pair.target))
    slices = []
    for angle, direction in zip(ANGLES, create_directions(2, len(ANGLES)).T, strict=True):
        source, target = (project_distribution(side, direction) for side in (pair.source, pair.target))
        result = transport(source, target)
        slices.append(
            {"angle": angle, "cost": drop_round_off(result.cost, pair), "plan": _encode_sparse_plan(result)}
        )
    return {
        "slices": slices,
        "estimate": create_estimate(distance**2, seconds, exact_cost, pair),
        "doubled": create_estimate(2 * distance**2, seconds, exact_cost, pair),
        "costAxis": create_axis(0, 1.2 * drop_round_off(exact_cost, pair) or 1),
    }


def _create_gaussian_data(pair: CloudPair, exact_cost: float) -> dict[str, Any]:
    """Corresponding vertices of the two `outlines` are coupled, so their interpolation is the geodesic's."""
    result, seconds = measure_call(partial(solve_gaussian, pair.source, pair.target))
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_VERTEX_COUNT, endpoint=False)
    circle = _ELLIPSE_STANDARD_DEVIATIONS * np.column_stack([np.cos(angles), np.sin(angles)])
    outlines = [
        pair.convert_to_view(mean + circle @ factor.T)
        for mean, factor in zip(result.means, result.factors, strict=True)
    ]
    mapped_points = descend_particles(pair.source, pair.target, "gaussian", step_count=1, step_size=1)[-1]
    return {
        "estimate": create_estimate(result.distance**2, seconds, exact_cost, pair),
        "outlines": outlines,
        "mappedSource": pair.convert_to_view(mapped_points),
    }


def _create_cost_axis(values: list[float]) -> Axis:
    margin = max(0.1 * float(np.ptp(values)), 1e-6 * max(values)) or 1.0
    return create_axis(min(values) - margin, max(values) + margin)


def _encode_sparse_plan(result: Transport) -> dict[str, Any]:
    return _encode_plan(result.plan.row, result.plan.col, result.plan.data)


def _encode_plan(rows: Ints, columns: Ints, masses: Floats) -> dict[str, Any]:
    return {
        "rows": rows.astype(np.uint8),
        "columns": columns.astype(np.uint8),
        "masses": masses.astype(np.float32),
    }
