"""Problem sizes beyond which an exact solution would take minutes, and which are rejected."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution, Grid
from otviz.core.errors import InputError

MAX_PIXEL_COUNT = 1024 * 1024
MAX_POINT_COUNT = 100_000
MAX_POINT_COUNT_OTHER_P = 200 * 200
MAX_CANVAS_PIXELS = 2048 * 2048
_MAX_GRID_SIDE = 8192


def fits_grid_solver(a: Grid, b: Grid, cost: PowerCost) -> bool:
    """The grid solver is for p = 2, and its tables have the height of one grid and the width of the other."""
    return cost.is_quadratic and max(a.shape[0] * b.shape[1], b.shape[0] * a.shape[1]) <= MAX_CANVAS_PIXELS


def require_canvas_size(shape: Sequence[int]) -> None:
    """Reject a canvas of this `shape` if padding grids to it would take hundreds of megabytes."""
    if math.prod(shape) > MAX_CANVAS_PIXELS:
        raise InputError(
            f"These grids need a canvas of {shape[0]:,} by {shape[1]:,} pixels, and the limit is "
            f"{MAX_CANVAS_PIXELS:,} pixels. Bring them to one smaller canvas with otviz.fit."
        )


def require_solvable_clouds(a: Distribution, b: Distribution, cost: PowerCost) -> None:
    _require_support_size(a, b, cost, "points", lambda max_count: f"at most {max_count:,} points")


def require_solvable_with_max_distance(a: Distribution, b: Distribution, cost: PowerCost) -> None:
    """Lines and grids are then solved as clouds."""
    noun, limit = (
        ("occupied pixels", "a size of at most {1}")
        if a.kind == "grid"
        else ("points", "at most {0:,} points")
    )
    _require_support_size(
        a, b, cost, f"{noun} with a maximum distance", lambda count: limit.format(count, math.isqrt(count))
    )


def require_solvable_grids(a: Grid, b: Grid, cost: PowerCost) -> None:
    for height, width in (a.shape, b.shape):
        if cost.is_quadratic and (height * width > MAX_PIXEL_COUNT or max(height, width) > _MAX_GRID_SIDE):
            raise InputError(
                f"A grid of {height:,} by {width:,} pixels is too large to solve exactly. "
                f"Use a size of at most {math.isqrt(MAX_PIXEL_COUNT)}."
            )
    if not fits_grid_solver(a, b, cost):
        _require_support_size(
            a, b, cost, "occupied pixels", lambda max_count: f"a size of at most {math.isqrt(max_count)}"
        )


def _require_support_size(
    a: Distribution, b: Distribution, cost: PowerCost, noun: str, describe_limit: Callable[[int], str]
) -> None:
    max_count = MAX_POINT_COUNT if cost.is_quadratic else MAX_POINT_COUNT_OTHER_P
    for distribution in (a, b):
        if (count := np.count_nonzero(distribution.weights)) > max_count:
            raise InputError(
                f"{count:,} {noun} are too many to solve exactly for p = {cost.p:g}. "
                f"Use {describe_limit(max_count)}{'' if cost.is_quadratic else ', or p = 2'}."
            )
