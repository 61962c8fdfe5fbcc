"""A regularized plan between two grids, at a resolution fine enough to render frames."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Grid
from otviz.core.interpolation.regularization import RegularizedPlan, regularize_plan
from otviz.core.interpolation.settings import InterpolationSettings
from otviz.core.interpolation.subpixels import subdivide_pixels
from otviz.core.jit import fastmath_kernel
from otviz.core.solvers.grid.multiscale import (
    CroppedGrid,
    GridSolution,
    downsample_masses,
    upsample_potential,
)
from otviz.core.solvers.grid.solve import solve_masses, solve_potential

_DISCONTINUITY_DISTANCE = 6.0  # In pixels: targets farther apart lie across a discontinuity of the map.
_MAX_SUBDIVIDED_PIXELS = 256 * 256
_MAX_EXACT_PIXELS, _MAX_ESTIMATED_WEIGHT = 48 * 48, 0.5


class SmoothedPlan(NamedTuple):
    """A regularized `plan`, the canvas (row, column) of its `starts` and `ends`, and their `widths`."""

    plan: RegularizedPlan
    starts: Floats
    ends: Floats
    widths: tuple[float, float]

    @classmethod
    def from_grids(
        cls, source: Grid, target: Grid, solution: GridSolution | None, settings: InterpolationSettings
    ) -> "SmoothedPlan":
        """Subdivide the smaller shape, whose pixels are too few to resolve the map, and regularize.

        Subdivision needs a new solve with the same solver, since the W2 plan is invariant under scaling.
        """
        grids = (
            (solution.source, solution.target)
            if solution
            else (CroppedGrid.from_grid(source), CroppedGrid.from_grid(target))
        )
        factors = [_choose_subdivision(*pair, settings.max_subdivision) for pair in (grids, grids[::-1])]
        fine_grids = [_subdivide_grid(grid, factor) for grid, factor in zip(grids, factors, strict=True)]
        if solution is None or max(factors) > 1:
            solution = solve_potential(*fine_grids)
        starts, ends = (
            _compute_centers(fine_grid, factor, source)
            for fine_grid, factor in zip(fine_grids, factors, strict=True)
        )
        return cls(regularize_plan(solution, settings), starts, ends, (1 / factors[0], 1 / factors[1]))


def compute_smoothed_projection(
    source: CroppedGrid, target: CroppedGrid, target_weight: float, settings: InterpolationSettings
) -> Floats:
    """The barycentric projection (x, y) of each occupied `source` pixel under the regularized plan.

    `source` is a barycenter. With a large `target_weight` it shares the target's finest detail, which only
    the exact potential aligns.
    """
    radius = _DISCONTINUITY_DISTANCE * max(1.0, float(np.sqrt(_compute_scale_ratio(source, target))))
    is_exact = (
        target_weight > _MAX_ESTIMATED_WEIGHT
        or min(len(source.weights), len(target.weights)) <= _MAX_EXACT_PIXELS
    )
    solution = solve_potential(source, target) if is_exact else _estimate_potential(source, target)
    return _average_targets(
        regularize_plan(solution, settings),
        target.pixels[:, ::-1].astype(np.float64),
        radius,
    )


def _estimate_potential(source: CroppedGrid, target: CroppedGrid) -> GridSolution:
    """The optimal potential at half the resolution, upsampled. Regularization corrects its local errors."""
    a, b = source.masses, target.masses
    coarse_phi, _ = solve_masses(downsample_masses(a), downsample_masses(b), lambda _: None)
    return GridSolution(source, target, upsample_potential(coarse_phi, a, b))


@fastmath_kernel
def _average_targets(plan: RegularizedPlan, ends: Floats, radius: float) -> Floats:
    """Average within `radius` of the heaviest target: a mean across a discontinuity has no mass."""
    means = np.zeros((len(plan.starts) - 1, 2))
    for i in range(len(means)):
        first, last = plan.starts[i], plan.starts[i + 1]
        heaviest = plan.targets[first + np.argmax(plan.source_flows[first:last])]
        total = x = y = 0.0
        for arc in range(first, last):
            dx, dy = (
                ends[plan.targets[arc], 0] - ends[heaviest, 0],
                ends[plan.targets[arc], 1] - ends[heaviest, 1],
            )
            if dx * dx + dy * dy <= radius * radius:
                total, x, y = (
                    total + plan.source_flows[arc],
                    x + plan.source_flows[arc] * dx,
                    y + plan.source_flows[arc] * dy,
                )
        means[i, 0], means[i, 1] = ends[heaviest, 0] + x / total, ends[heaviest, 1] + y / total
    return means


def _compute_scale_ratio(grid: CroppedGrid, other: CroppedGrid) -> float:
    return float(np.sqrt((other.moments[1] + 1 / 6) / (grid.moments[1] + 1 / 6)))


def _choose_subdivision(grid: CroppedGrid, other: CroppedGrid, max_subdivision: int) -> int:
    """The subdivision factor that makes `grid` about as large as `other`."""
    limit = min(max_subdivision, np.sqrt(_MAX_SUBDIVIDED_PIXELS / grid.masses.size))
    return int(max(1, min(_compute_scale_ratio(grid, other) + 0.6, limit)))


def _subdivide_grid(grid: CroppedGrid, factor: int) -> CroppedGrid:
    if factor == 1:
        return grid
    # Zero padding makes the outermost pixels count as edges.
    subpixels = subdivide_pixels(np.pad(grid.masses.astype(np.float64), 1)[..., None], factor)[..., 0]
    return CroppedGrid.from_masses(
        np.maximum(subpixels, 0), ((grid.origin[0] - 1) * factor, (grid.origin[1] - 1) * factor)
    )


def _compute_centers(fine_grid: CroppedGrid, factor: int, canvas: Grid) -> Floats:
    coordinates = (fine_grid.pixels + 0.5) / factor - 0.5 - canvas.origin[::-1]
    return np.ascontiguousarray(coordinates, np.float32)
