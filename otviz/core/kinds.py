"""The one table from a distribution's kind to the operations that differ between kinds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.costs import PowerCost
from otviz.core.distributions import Distribution, Kind
from otviz.core.progress import ProgressCallback
from otviz.core.solvers.sparse_plan import CertifiedPlan

if TYPE_CHECKING:
    from otviz.core.barycenter.projection import Projections
    from otviz.core.geodesic import Geodesic
    from otviz.core.transport_result import Transport


@dataclass(frozen=True)
class KindOperations:
    """`Any` stands for a distribution of the row's kind."""

    unify_units: Callable[[Sequence[Any]], Sequence[Distribution]]
    align: Callable[[Sequence[Any]], Sequence[Distribution]]
    fit: Callable[[Sequence[Any]], Sequence[Distribution]]
    """Brings the inputs to one frame, as pages and commands compare them."""
    convert_to_solver_units: Callable[[Sequence[Any]], tuple[Sequence[Distribution], float]]
    snap_positions: Callable[[Floats], Floats]
    require_solvable: Callable[[Any, Any, PowerCost], None]
    compute_potentials: Callable[[Any, Any, PowerCost, CertifiedPlan], tuple[Floats, Floats]]
    create_geodesic: Callable[[Any, Any, "Transport"], "Geodesic"]
    compute_mixture: Callable[[Sequence[Any], Floats], Distribution]
    compute_barycenter: Callable[[Sequence[Any], Floats, ProgressCallback, bool], Distribution]
    compute_projections: Callable[[Any, Sequence[Any]], "Projections"]


def get_operations(distribution: Distribution) -> KindOperations:
    return _create_table()[distribution.kind]


@cache
def _create_table() -> dict[Kind, KindOperations]:
    # Imported here, since most of these modules call `get_operations` themselves.
    from otviz.core import geodesic, grid_alignment, grid_geodesics, limits, mixture, positions, potentials
    from otviz.core.barycenter import methods, projection

    cloud = KindOperations(
        unify_units=list,
        align=list,
        fit=list,
        convert_to_solver_units=lambda distributions: (distributions, 1.0),
        snap_positions=positions.snap_positions,
        require_solvable=limits.require_solvable_clouds,
        compute_potentials=potentials.compute_cloud_potentials,
        create_geodesic=geodesic.Geodesic,
        compute_mixture=mixture.mix_points,
        compute_barycenter=methods.average_clouds,
        compute_projections=projection.project_points,
    )
    line = replace(
        cloud,
        require_solvable=lambda *_: None,
        compute_potentials=potentials.compute_line_potentials,
        compute_barycenter=methods.average_lines,
    )
    grid = KindOperations(
        unify_units=grid_alignment.unify_units,
        align=grid_alignment.align_grids,
        fit=grid_alignment.fit,
        convert_to_solver_units=grid_alignment.convert_to_grid_pixels,
        snap_positions=np.asarray,
        require_solvable=limits.require_solvable_grids,
        compute_potentials=potentials.compute_grid_potentials,
        create_geodesic=grid_geodesics.create_grid_geodesic,
        compute_mixture=mixture.mix_grids,
        compute_barycenter=methods.average_grids,
        compute_projections=projection.project_grids,
    )
    return {"line": line, "cloud": cloud, "grid": grid}
