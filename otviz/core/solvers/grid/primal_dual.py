"""The primal-dual method at one resolution: from an initial potential to an optimal plan.

Each phase computes a maximum flow on the tight arcs. Blocked excess then needs new arcs, so phi increases and
psi decreases by 1 at the nodes that can reach a deficit. That reduces the slack of arcs leaving the blocked
set, keeps every arc with flow tight, and improves the dual bound.

References
----------
Ahuja, Magnanti and Orlin, "Network flows: theory, algorithms, and applications", 1993.
"""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Ints
from otviz.core.solvers.grid.legendre import EMPTY, compute_legendre_transform, list_near_tight_arcs
from otviz.core.solvers.grid.max_flow import UNREACHABLE, push_flow
from otviz.core.solvers.grid.multiscale import index_support
from otviz.core.solvers.grid.network import (
    Network,
    create_empty_network,
    create_tight_network,
    shift_slacks,
    transfer_flow,
)

_INITIAL_MAX_SLACK = 2
_ARCS_PER_PIXEL = 24
_FLOW_TOLERANCE = 0.5


def run_primal_dual(a: Ints, b: Ints, phi: Ints, on_phase: Callable[[Ints], None]) -> tuple[Ints, Network]:
    """The optimal phi and flow between integer masses `a` and `b`. `phi` is updated in place."""
    occupied, target_indices = a > 0, index_support(b)
    excess, deficit = a[occupied], b[b > 0]
    network = create_empty_network(len(excess), len(deficit))
    max_slack, capacity = _INITIAL_MAX_SLACK, _ARCS_PER_PIXEL * max(len(excess), len(deficit))
    while True:
        arcs = list_near_tight_arcs(phi, target_indices, max_slack, capacity)
        phi_increase, initial_excess = np.zeros(len(excess), np.int32), excess.sum()
        # A phase lowers no slack by more than 1, so for this many no unlisted arc can be tight.
        for _ in range(max_slack + 1):
            old_network, network = network, create_tight_network(*arcs, len(deficit))
            transfer_flow(old_network, network, excess, deficit)
            reachable_sources, reachable_targets = (
                labels != UNREACHABLE for labels in push_flow(network, excess, deficit, _FLOW_TOLERANCE)
            )
            if not excess.any():
                phi[occupied] += phi_increase
                return phi, network
            shift_slacks(*arcs, reachable_sources, reachable_targets)
            phi_increase += reachable_sources
        phi[occupied] += phi_increase
        if excess.sum() == initial_excess:
            phi[occupied] += reachable_sources * _compute_dual_step(
                phi, reachable_sources, reachable_targets, b
            )
        if len(arcs[1]) < capacity // 6:  # Scattered pixels have few arcs, so listing further ahead is cheap.
            max_slack = min(2 * max_slack + 1, 63)
        on_phase(phi)


def _compute_dual_step(phi: Ints, reachable_sources: Ints, reachable_targets: Ints, b: Ints) -> int:
    """The least slack from a blocked source to a reachable target; it skips the phases of empty space."""
    blocked_phi = phi.copy()
    blocked_phi[phi != EMPTY] = np.where(reachable_sources, EMPTY, phi[phi != EMPTY])
    slacks = compute_legendre_transform(phi, b.shape) - compute_legendre_transform(blocked_phi, b.shape)
    return int(slacks[b > 0][reachable_targets].min())
