"""The grid kernels, each alone and then together against dense POT."""

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, maximum_flow

from otviz import from_grid, from_samples, transport
from otviz.core.solvers.grid.c_transform import compute_c_transform
from otviz.core.solvers.grid.gibbs_kernel import create_factors, multiply_factor, transpose_grid
from otviz.core.solvers.grid.initial_potential import compute_initial_potential
from otviz.core.solvers.grid.legendre import compute_legendre_transform, list_near_tight_arcs
from otviz.core.solvers.grid.max_flow import UNREACHABLE, push_flow
from otviz.core.solvers.grid.multiscale import CroppedGrid, index_support, mask_potential
from otviz.core.solvers.grid.network import create_tight_network, shift_slacks, transfer_flow
from otviz.core.solvers.grid.solve import solve_grids, solve_masses
from tests.core.oracles import compute_dense_cost
from tests.core.strategies import create_random_masses, seeds


def create_random_potential(seed):
    """A potential on a ragged source, a ragged target, and every arc's slack by brute force."""
    rng = np.random.default_rng(seed)
    a, b = (np.ceil(5 * create_random_masses(rng, rng.integers(1, 12, 2))).astype(np.int64) for _ in range(2))
    phi = mask_potential((np.indices(a.shape) ** 2).sum(axis=0) // 2 + rng.integers(0, 3, a.shape), a)
    gains = np.argwhere(a) @ np.argwhere(np.ones(b.shape)).T - phi[a > 0][:, None]
    psi = gains.max(axis=0)
    return a, b, phi, psi.reshape(b.shape), (psi - gains)[:, b.ravel() > 0]


def solve_random_flow(seed):
    a, b, phi, _, slacks = create_random_potential(seed)
    arcs = list_near_tight_arcs(phi, index_support(b), 2, 1)
    network, excess, deficit = create_tight_network(*arcs, len(slacks.T)), a[a > 0], b[b > 0]
    labels = push_flow(network, excess, deficit, 0.0)
    return a[a > 0], b[b > 0], slacks, arcs, network, excess, deficit, labels


def compute_flow_matrix(network, shape):
    columns = np.repeat(np.arange(shape[1]), np.diff(network.in_starts))
    return csr_array((network.flows, (network.in_sources, columns)), shape=shape).toarray()


@given(seeds)
def test_legendre_and_c_transform_match_brute_force(seed):
    a, b, phi, psi, _ = create_random_potential(seed)
    assert np.array_equal(compute_legendre_transform(phi, b.shape), psi)
    assert np.array_equal(compute_c_transform(phi, a, b.shape), psi)


@given(seeds)
def test_near_tight_arcs_match_brute_force(seed):
    _, b, phi, _, slacks = create_random_potential(seed)
    starts, targets, arc_slacks = list_near_tight_arcs(phi, index_support(b), 3, 1)
    actual = csr_array((arc_slacks + 1, targets, starts), shape=slacks.shape).toarray()
    assert np.array_equal(actual, np.where(slacks <= 3, slacks + 1, 0))


@given(seeds)
def test_push_flow_matches_scipy_maximum_flow(seed):
    a, b, slacks, _, network, excess, deficit, _ = solve_random_flow(seed)
    n, m = slacks.shape
    capacities = np.zeros((n + m + 2, n + m + 2), np.int32)
    capacities[:n, n:-2], capacities[-2, :n], capacities[n:-2, -1] = 9999 * (slacks == 0), a, b
    flows = compute_flow_matrix(network, slacks.shape)
    assert flows.sum() == maximum_flow(csr_array(capacities), n + m, n + m + 1).flow_value
    assert np.array_equal(flows.sum(axis=1), a - excess)
    assert np.array_equal(flows.sum(axis=0), b - deficit)


@given(seeds)
def test_transfer_flow_keeps_flow_only_on_tight_arcs(seed):
    a, b, slacks, (starts, targets, arc_slacks), network, excess, deficit, _ = solve_random_flow(seed)
    subnetwork = create_tight_network(
        starts, targets, arc_slacks + (targets % 2).astype(arc_slacks.dtype), len(b)
    )
    transfer_flow(network, subnetwork, excess, deficit)
    flows = compute_flow_matrix(subnetwork, slacks.shape)
    assert np.array_equal(flows, compute_flow_matrix(network, slacks.shape) * (np.arange(len(b)) % 2 == 0))
    assert np.array_equal(flows.sum(axis=1), a - excess)
    assert np.array_equal(flows.sum(axis=0), b - deficit)


@given(seeds)
def test_labels_are_distances_to_deficit(seed):
    _, _, slacks, _, network, _, deficit, labels = solve_random_flow(seed)
    n, m = slacks.shape
    backward = np.zeros((n + m, n + m))
    backward[n:, :n], backward[:n, n:] = slacks.T == 0, compute_flow_matrix(network, slacks.shape) > 0
    steps = dijkstra(csr_array(backward), indices=n + np.flatnonzero(deficit), min_only=True)
    assert np.array_equal(np.concatenate(labels), np.minimum(steps, UNREACHABLE))


@given(seeds)
def test_shift_slacks_matches_brute_force(seed):
    _, _, slacks, (starts, targets, arc_slacks), *_ = solve_random_flow(seed)
    is_raised, is_lowered = (np.arange(count) % 2 == 0 for count in slacks.shape)
    shift_slacks(starts, targets, arc_slacks, is_raised, is_lowered)
    sources = np.repeat(np.arange(len(slacks)), np.diff(starts))
    assert np.array_equal(arc_slacks, (slacks + is_raised[:, None] - is_lowered)[sources, targets])


@given(seeds)
def test_gibbs_factors_match_dense_kernel(seed):
    a, b, phi, _, slacks = create_random_potential(seed)
    horizontal, vertical = create_factors(phi, b > 0)
    vector, middle, transposed, product = np.zeros((4, 200), np.float32)
    actual = np.zeros(slacks.shape)
    for j, pixel in enumerate(np.flatnonzero(b)):
        vector[:] = np.arange(200) == pixel
        multiply_factor(*vertical, vector, middle)
        transpose_grid(middle, len(a), b.shape[1], transposed)
        multiply_factor(*horizontal, transposed, product)
        actual[:, j] = product[: a.size].reshape(a.shape[::-1]).T[a > 0]
    assert actual == pytest.approx(np.where((slacks > 5) & (actual == 0), 0, np.exp(-slacks)), rel=1e-5)


def create_spikes(side, height, seed):
    masses = np.ones((side, side))
    masses.flat[np.random.default_rng(seed).choice(side**2, 5, replace=False)] = height
    return masses


@pytest.mark.parametrize(("height", "max_error"), [(None, 10), (3e3, 32), (1e6, 40)])
def test_initial_potential_is_near_optimum(height, max_error):
    """The error's range bounds the number of phases. Plain upsampling gives 20, and 100 with spikes."""
    a, b = (
        CroppedGrid.from_masses(
            create_spikes(128, height, seed) if height else np.random.default_rng(seed).random((128, 128)),
            (0, 0),
        ).masses
        for seed in (1, 2)
    )
    errors = compute_initial_potential(a, b, lambda _: None) - solve_masses(a, b, lambda _: None)[0]
    assert np.ptp(errors) <= max_error


@pytest.mark.parametrize("height", [50, 1e4, 1e12])
def test_grid_transport_of_spikes_matches_dense_pot(height):
    a, b = (from_grid(create_spikes(side, height, side)) for side in (35, 36))
    assert transport(a, b).cost == pytest.approx(compute_dense_cost(a, b, 2), rel=1e-9)


@given(seeds)
def test_solve_grids_matches_dense_pot(seed):
    rng = np.random.default_rng(seed)
    shapes = [(1, 300), (290, 1), (2, 170), (17, 23), (32, 32), (31, 9), (1, 1)]
    a, b = (from_grid(create_random_masses(rng, shapes[rng.integers(len(shapes))])) for _ in range(2))
    entries, _, gap, *_ = solve_grids(a, b, None)
    assert gap == 0
    assert entries.masses @ entries.compute_lengths(a.points, b.points) ** 2 == pytest.approx(
        compute_dense_cost(a, b, 2), rel=1e-9
    )


def test_grid_transport_crosses_empty_regions():
    rng = np.random.default_rng(0)
    a, b = (np.zeros((14, 300)) for _ in range(2))
    for masses in (a, b):
        masses[:, :14], masses[:, -14:] = rng.random((2, 14, 14))
    clouds = [from_samples(np.argwhere(masses), masses[masses > 0]) for masses in (a, b)]
    assert transport(from_grid(a), from_grid(b)).cost == pytest.approx(
        compute_dense_cost(*clouds, 2), rel=1e-9
    )


def test_grid_transport_of_translation_equals_shift():
    texture = np.random.default_rng(0).random((90, 70))
    result = transport(from_grid(texture), from_grid(np.pad(texture, ((12, 3), (5, 0)))))
    assert (result.distance, result.gap) == (pytest.approx(13, rel=1e-12), 0)


def test_grid_progress_reports_valid_bounds_and_cancels():
    rng = np.random.default_rng(0)
    a, b, updates = from_grid(rng.random((40, 64)) ** 3), from_grid(rng.random((64, 50))), []
    distance = transport(a, b, progress=updates.append).distance
    assert [step.fraction for step in updates] == sorted(step.fraction for step in updates)
    assert 0.99 * distance < updates[-1].lower_bound <= distance

    def cancel(_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        transport(a, b, progress=cancel)
