"""The barycenter of each kind of distribution: the choice of method, and verification of its result."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.barycenter.colors import compute_barycenter_colors, has_colored_barycenter
from otviz.core.barycenter.grid_verification import verify_grid_barycenter
from otviz.core.barycenter.line import compute_line_barycenter
from otviz.core.barycenter.verification import (
    compute_cost_lower_bounds,
    descend_from_input,
    find_better_input,
)
from otviz.core.costs import QUADRATIC_COST
from otviz.core.distributions import Distribution, Grid
from otviz.core.geodesic import geodesic
from otviz.core.grid_alignment import pad_to_common_canvas
from otviz.core.grid_geodesics import create_grid_geodesic
from otviz.core.interpolation.settings import BARYCENTER_SETTINGS
from otviz.core.limits import require_solvable_clouds, require_solvable_grids
from otviz.core.mixture import merge_duplicate_points
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport

_SEARCH_FRACTION = 0.8  # Of the progress; verification takes the rest.


def average_lines(lines: Sequence[Distribution], weights: Floats, *_: object) -> Distribution:
    indices, weights = _merge_equal_inputs(lines, weights)
    lines = [lines[index] for index in indices]
    return lines[0] if len(lines) == 1 else compute_line_barycenter(lines, weights)


def average_clouds(
    clouds: Sequence[Distribution], weights: Floats, callback: ProgressCallback, verify: bool
) -> Distribution:
    indices, weights = _merge_equal_inputs(clouds, weights)
    clouds = [clouds[index] for index in indices]
    if len(clouds) <= 2:
        return (
            clouds[0] if len(clouds) == 1 else geodesic(clouds[0], clouds[1], progress=callback)(weights[1])
        )
    from otviz.core.barycenter.cloud import compute_cloud_barycenter

    for cloud in clouds:
        require_solvable_clouds(cloud, cloud, QUADRATIC_COST)
    search_callback, heartbeat = _split_progress(callback)
    result = compute_cloud_barycenter(clouds, weights, search_callback)
    if not verify:
        return result
    index = find_better_input(result, clouds, weights, compute_cost_lower_bounds(clouds), heartbeat)
    if index is None:
        return result
    return descend_from_input(clouds[index], clouds, weights, heartbeat, merge_duplicate_points)


def average_grids(inputs: Sequence[Grid], weights: Floats, callback: ProgressCallback, verify: bool) -> Grid:
    padded = pad_to_common_canvas(inputs)
    indices, weights = _merge_equal_inputs(padded, weights)
    if len(indices) == 1:
        return padded[indices[0]]
    grids = [padded[index].replace_scale(None) for index in indices]
    canvas = grids[0]
    require_solvable_grids(canvas, canvas, QUADRATIC_COST)
    search_callback, heartbeat = _split_progress(callback)
    known_costs = None
    if len(grids) == 2:
        # Padding can change the choice among tied plans, so the pair is solved as `geodesic` solves it.
        a, b = (inputs[index].replace_scale(None) for index in indices)
        path = create_grid_geodesic(a, b, transport(a, b, progress=search_callback), BARYCENTER_SETTINGS)
        frame = path(weights[1])
        assert isinstance(frame, Grid)
        result, known_costs = pad_to_common_canvas([frame, canvas])[0], path.transport.cost * (1 - np.eye(2))
    else:
        from otviz.core.barycenter.grid import compute_grid_barycenter

        result = compute_grid_barycenter(grids, weights, search_callback)
    if verify:
        lower_bounds = compute_cost_lower_bounds(grids) if known_costs is None else known_costs
        result = verify_grid_barycenter(result, grids, weights, lower_bounds, heartbeat)
    if has_colored_barycenter(inputs):
        result = result.replace_unchecked(
            picture=compute_barycenter_colors(result, grids, weights, heartbeat)
        )
    return result.replace_scale(padded[0].scale)


def _merge_equal_inputs(inputs: Sequence[Distribution], weights: Floats) -> tuple[list[int], Floats]:
    """The indices of the distinct `inputs` of positive weight, and the total weight of each.

    They are in one fixed order, so the result is independent of the caller's even where several are optimal.
    """
    indices = sorted(
        np.flatnonzero(weights).tolist(), key=lambda index: (inputs[index].fingerprint, weights[index])
    )
    groups = [list(group) for _, group in groupby(indices, key=lambda index: inputs[index].fingerprint)]
    return [group[0] for group in groups], np.array([weights[group].sum() for group in groups])


def _split_progress(callback: ProgressCallback) -> tuple[ProgressCallback, Callable[[], object]]:
    """The callbacks for the search and for the verification."""
    return (
        lambda update: callback(Progress(_SEARCH_FRACTION * update.fraction)),
        lambda: callback(Progress(_SEARCH_FRACTION)),
    )
