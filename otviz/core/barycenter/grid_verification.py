"""The guarantee of `verification.py` for grids, where a smooth barycenter pays for its blur."""

from collections.abc import Callable, Sequence

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.verification import (
    compute_objective,
    descend_from_input,
    find_better_input,
    glue_plans,
    solve_targets,
)
from otviz.core.distributions import Grid, from_grid
from otviz.core.grid_alignment import is_scattered, splat_bilinear
from otviz.core.interpolation.settings import BARYCENTER_SETTINGS
from otviz.core.transport_result import Transport

_MIN_BOUNDED_SUPPORT_SIZE = 100  # Smaller grids are verified without loading the grid kernels.
_MIN_DOMINANT_WEIGHT = 0.7
_MAX_REFINED_SIDE = 512  # The search for arcs takes time in proportion to the cube of the side.


def verify_grid_barycenter(
    candidate: Grid,
    grids: Sequence[Grid],
    weights: Floats,
    lower_bounds: Floats,
    heartbeat: Callable[[], object],
) -> Grid:
    """`candidate`, or a better barycenter if one of `grids` beats it. All share an unscaled canvas."""
    if np.count_nonzero(candidate.weights) > _MIN_BOUNDED_SUPPORT_SIZE:
        from otviz.core.barycenter.upper_bounds import is_objective_certified_below

        if is_objective_certified_below((lower_bounds @ weights).min(), candidate, grids, weights, heartbeat):
            return candidate
    index = find_better_input(candidate, grids, weights, lower_bounds, heartbeat)
    if index is None:
        return candidate

    if candidate.weights.size > BARYCENTER_SETTINGS.max_coarse_canvas_pixels and not is_scattered(grids):
        if weights[index] >= _MIN_DOMINANT_WEIGHT:
            return _move_without_cracks(
                solve_targets(grids[index], grids, heartbeat), weights, index, grids[index]
            )
        if max(candidate.shape) <= _MAX_REFINED_SIDE:
            from otviz.core.barycenter.bregman import refine_on_pixels

            results = solve_targets(grids[index], grids, heartbeat)
            refined = refine_on_pixels(results, weights, heartbeat)
            if compute_objective(solve_targets(refined, grids, heartbeat), weights) < compute_objective(
                results, weights
            ):
                return refined

    def round_to_pixels(points: Floats, masses: Floats) -> Grid:
        return from_grid(splat_bilinear(np.rint(points), masses, candidate), origin=candidate.origin)

    return descend_from_input(grids[index], grids, weights, heartbeat, round_to_pixels)


def _move_without_cracks(results: Sequence[Transport], weights: Floats, index: int, source: Grid) -> Grid:
    """One step of descent from `source`, input `index`, whose plans to all inputs are `results`.

    Rounding to pixels would open a crack where the moves cross half a pixel. Past that length, moving any
    fraction of the mass lowers the objective, so the fraction grows from 0 there to 1 at a whole pixel.
    """
    starts, _ = glue_plans(results, np.eye(len(weights))[index])
    ends, masses = glue_plans(results, weights)
    lengths = np.abs(ends - starts)
    points = starts + np.sign(ends - starts) * np.clip(2 * lengths - 1, 0, lengths)
    # Only the change is applied, since `glue_plans` drops the smallest masses.
    change = splat_bilinear(points, masses, source) - splat_bilinear(starts, masses, source)
    return from_grid(np.maximum(source.grid + change, 0), origin=source.origin)
