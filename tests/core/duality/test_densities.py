"""The statements of the lesson on Brenier's map and on Laguerre cells."""

import numpy as np
import pytest
from hypothesis import given, settings

from otviz import from_grid, from_samples, transport
from otviz.core.duality.brenier import BrenierPotential, compute_pixel_map
from otviz.core.duality.semi_discrete import compute_site_potentials, sample_density
from otviz.presets.images import create_preset_image
from tests.core.strategies import seeds


def evaluate_pieces(potential, points):
    return (points - potential.center) @ potential.slopes.T - potential.offsets


def create_gaussian(mean, sigmas):
    y, x = np.indices((64, 64))
    return from_grid(np.exp(-(((x - mean[0]) / sigmas[0]) ** 2 + ((y - mean[1]) / sigmas[1]) ** 2) / 2))


def test_potential_matches_its_formula_and_its_gradient_is_the_plan():
    source, target = create_preset_image("Heart", 40), create_preset_image("Star", 40)
    result = transport(source, target)
    potential, has_mass = BrenierPotential.from_transport(result), source.weights > 0
    pieces = evaluate_pieces(potential, source.points)
    values = pieces.max(axis=1)
    expected = (((source.points - potential.center) ** 2).sum(axis=1) - result.potentials[0]) / 2
    np.testing.assert_allclose(values[has_mass], expected[has_mass], atol=1e-9)

    piece_indices = np.cumsum(target.weights > 0)[result.plan.col] - 1
    assert result.plan.data @ (values[result.plan.row] - pieces[result.plan.row, piece_indices]) < 1e-9

    gradients = potential.slopes[pieces.argmax(axis=1)]
    errors = np.linalg.norm(
        compute_pixel_map(source, target).reshape(-1, 2) - potential.center - gradients, axis=1
    )
    assert source.weights[has_mass] @ errors[has_mass] < 1


def test_map_and_level_sets_of_gaussians_match_the_closed_form():
    source, target = create_gaussian((28, 32), (6, 4)), create_gaussian((34, 30), (4.5, 7))
    factors, offsets = np.array([4.5 / 6, 7 / 4]), source.points - (28, 32)
    errors = np.linalg.norm(
        compute_pixel_map(source, target).reshape(-1, 2) - (34, 30) - factors * offsets, axis=1
    )
    assert np.nansum(source.weights * errors) < 0.25

    potential = BrenierPotential.from_transport(transport(source, target))
    levels = potential.value_range[0] + np.array([20, 50])
    for level, polygon in zip(levels, potential.compute_level_sets(levels, 100), strict=True):
        np.testing.assert_allclose(evaluate_pieces(potential, polygon).max(axis=1), level)
        expected = (polygon - (28, 32)) ** 2 @ factors / 2
        np.testing.assert_allclose(expected, level - potential.value_range[0], rtol=0.1)


@pytest.mark.parametrize("target", [np.eye(8)[:1], np.ones((1, 8)), np.ones((8, 8))])
def test_level_sets_are_finite_for_degenerate_pairs(target):
    potential = BrenierPotential.from_transport(transport(from_grid(np.ones((8, 8))), from_grid(target)))
    assert np.abs(potential.compute_level_sets(np.array(potential.value_range), 16)).max() <= 24


def test_prices_of_two_sites_on_a_uniform_square_match_the_closed_form():
    samples = sample_density(from_grid(np.ones((4, 4))), 4000) / 4
    prices = compute_site_potentials(samples, np.array([[0.1, 0.5], [0.3, 0.5]]))
    assert prices == pytest.approx([0.4**2 - 0.2**2, 0], abs=1e-3)


@pytest.mark.parametrize("name", ["Three discs", "Sunset"])
@settings(max_examples=4)
@given(seed=seeds)
def test_solved_cells_hold_equal_mass_and_are_the_optimal_map(name, seed):
    rng, grid = np.random.default_rng(seed), create_preset_image(name, 32)
    sites, samples = 32 * rng.random((rng.integers(2, 9), 2)), sample_density(grid, 2520)
    prices = compute_site_potentials(samples, sites)
    density = from_grid(np.kron(grid.grid, np.ones((8, 8))))
    costs = (((density.points[:, None] + 0.5) / 8 - sites) ** 2).sum(axis=2)

    def compute_masses(cell_prices):
        return np.bincount((costs - cell_prices).argmin(axis=1), density.weights, len(sites))

    masses = compute_masses(prices)
    assert masses == pytest.approx(1 / len(sites), abs=0.01)
    cell_cost = density.weights @ costs[np.arange(len(costs)), (costs - prices).argmin(axis=1)]
    assert cell_cost == pytest.approx(
        transport(from_samples(samples), from_samples(sites, masses)).cost, rel=0.01
    )
    assert compute_masses(prices + 64) == pytest.approx(masses)
    changes = compute_masses(prices + 200 * np.eye(len(sites))[0]) - masses
    assert changes[0] >= 0 >= changes[1:].max()
