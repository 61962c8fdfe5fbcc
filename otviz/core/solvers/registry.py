"""The table of exact solvers. A new solver is one module and one row of `SOLVERS`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution, Grid, Kind
from otviz.core.limits import fits_grid_solver
from otviz.core.progress import ProgressCallback
from otviz.core.solvers.point_cloud import solve_point_clouds
from otviz.core.solvers.sparse_plan import CertifiedPlan
from otviz.core.solvers.univariate import solve_lines

# Up to this many pairs of occupied pixels, POT solves the problem faster than the grid kernels load.
MAX_DENSE_GRID_ARCS = 256 * 256


class Solver(NamedTuple):
    """`solve` applies to a source and target of one of `kinds`, and a cost, for which `accepts` is true.

    `is_symmetric` means that swapping the source and the target transposes the plan, even among ties.
    """

    kinds: tuple[Kind, ...]
    solve: Callable[[Any, Any, PowerCost, ProgressCallback | None], CertifiedPlan]
    accepts: Callable[[Any, Any, PowerCost], bool] = lambda *_: True
    is_symmetric: bool = False


def _is_large_quadratic_problem(a: Grid, b: Grid, cost: PowerCost) -> bool:
    arc_count = int(np.count_nonzero(a.weights)) * int(np.count_nonzero(b.weights))
    return cost.allows_kernels and fits_grid_solver(a, b, cost) and arc_count > MAX_DENSE_GRID_ARCS


def _solve_grids(a: Grid, b: Grid, _: PowerCost, callback: ProgressCallback | None) -> CertifiedPlan:
    from otviz.core.solvers.grid.solve import solve_grids  # Loads Numba.

    return solve_grids(a, b, callback)


SOLVERS = (
    Solver(("line",), solve_lines, is_symmetric=True),
    Solver(("grid",), _solve_grids, _is_large_quadratic_problem),
    Solver(("cloud", "grid"), solve_point_clouds),
)


def select_solver(a: Distribution, b: Distribution, cost: PowerCost) -> Solver:
    """The first of `SOLVERS` that applies."""
    return next(solver for solver in SOLVERS if a.kind in solver.kinds and solver.accepts(a, b, cost))
