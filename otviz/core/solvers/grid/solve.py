"""Exact W2 between two grids, from coarse to fine."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.distributions import Grid
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.solvers.certificate import compute_duality_gap
from otviz.core.solvers.grid.c_transform import compute_c_transform
from otviz.core.solvers.grid.initial_potential import compute_initial_potential
from otviz.core.solvers.grid.legendre import compute_legendre_transform
from otviz.core.solvers.grid.multiscale import CroppedGrid, GridSolution
from otviz.core.solvers.grid.network import Network
from otviz.core.solvers.grid.primal_dual import run_primal_dual
from otviz.core.solvers.sparse_plan import CertifiedPlan, SparsePlan, expand_potential

_COARSE_TIME_FRACTION = 0.15  # The approximate part of the time that all coarser levels take.


def solve_grids(source: Grid, target: Grid, callback: ProgressCallback | None) -> CertifiedPlan:
    """The optimal plan for the quadratic cost between `source` and `target`, which have no scale."""
    a, b = CroppedGrid.from_grid(source), CroppedGrid.from_grid(target)
    reporter = _ProgressReporter(callback, source, target, a, b)
    phi, network = solve_masses(a.masses, b.masses, reporter.handle_iteration)
    cropped_plan = extract_plan(network)

    psi = compute_c_transform(phi, a.masses, b.masses.shape)
    (x_rows, x_columns), (y_rows, y_columns) = np.nonzero(a.masses), np.nonzero(b.masses)
    products = (
        x_rows[cropped_plan.rows] * y_rows[cropped_plan.columns]
        + x_columns[cropped_plan.rows] * y_columns[cropped_plan.columns]
    )
    absolute_gap = 2 * compute_duality_gap(cropped_plan, -products, -phi[a.masses > 0], -psi[b.masses > 0])

    rows, columns = a.compute_flat_indices(source), b.compute_flat_indices(target)
    entries = cropped_plan.remap_indices(rows, columns).drop_negligible_entries(
        source.weights, target.weights
    )
    lengths = entries.compute_lengths(source.points, target.points)
    gap = absolute_gap and absolute_gap / float(entries.masses @ lengths**2)
    # In cropped coordinates, with d = b.origin - a.origin, the cost is |x - d|**2 + y.(y + 2 d) - 2 x.y.
    dx, dy = np.subtract(b.origin, a.origin, dtype=float)
    u = (x_columns - dx) ** 2 + (x_rows - dy) ** 2 - 2.0 * phi[a.masses > 0]
    v = y_columns * (y_columns + 2 * dx) + y_rows * (y_rows + 2 * dy) - 2.0 * psi[b.masses > 0]
    potentials = (
        expand_potential(u, rows, source.weights.size),
        expand_potential(v, columns, target.weights.size),
    )
    return CertifiedPlan(entries, lengths, gap, potentials, GridSolution(a, b, phi))


def extract_plan(network: Network) -> SparsePlan:
    """The arcs with flow, indexed by occupied pixel in row-major order."""
    slots = np.flatnonzero(network.flows)
    columns = np.repeat(np.arange(len(network.in_starts) - 1), np.diff(network.in_starts))
    rows = network.in_sources[slots].astype(np.intp)
    return SparsePlan(rows, columns[slots], network.flows[slots] / INTEGER_MASS_TOTAL)


def solve_potential(a: CroppedGrid, b: CroppedGrid) -> GridSolution:
    """The optimal potential without a plan or certificate, which is all that interpolation needs."""
    return GridSolution(a, b, solve_masses(a.masses, b.masses, lambda _: None)[0])


def solve_masses(a: Ints, b: Ints, on_phase: Callable[[Ints], None]) -> tuple[Ints, Network]:
    return run_primal_dual(a, b, compute_initial_potential(a, b, on_phase), on_phase)


class _ProgressReporter:
    """Converts phases to `Progress` updates. At full resolution, each potential gives a lower bound."""

    def __init__(
        self, callback: ProgressCallback | None, source: Grid, target: Grid, a: CroppedGrid, b: CroppedGrid
    ) -> None:
        self._callback, self._a, self._b = callback, a.masses, b.masses
        if callback:
            self._shift = float(np.hypot(*(source.weights @ source.points - target.weights @ target.points)))
            self._progress = Progress(0.0, self._shift)
            (mean_a, variance_a), (mean_b, variance_b) = a.moments, b.moments
            self._constant = self._shift**2 + variance_a + variance_b + 2 * float(mean_a @ mean_b)

    def handle_iteration(self, phi: Ints) -> None:
        if not self._callback:
            return
        fraction, bound = self._progress.fraction, self._progress.lower_bound
        if phi.shape == self._a.shape:
            psi = compute_legendre_transform(phi, self._b.shape)
            dual = (self._a / INTEGER_MASS_TOTAL * phi).sum() + (self._b / INTEGER_MASS_TOTAL * psi).sum()
            bound = max(bound, float(np.sqrt(max(self._constant - 2 * dual - 1e-6, 0))))
            fraction += (1 - fraction) * 8 / (max(phi.shape) + 16)
        else:
            fraction = max(fraction, _COARSE_TIME_FRACTION * phi.size / self._a.size)
        self._progress = Progress(fraction, bound)
        self._callback(self._progress)
