import numpy as np
import pytest

import otviz
from otviz.core.barycenter.previews import compute_reference, create_weight_lattice


@pytest.mark.parametrize(("corner_count", "count"), [(2, 5), (3, 15), (4, 25)])
def test_weight_lattice_has_distinct_rows_and_all_corners(corner_count, count):
    rows = create_weight_lattice(corner_count, 4)
    assert rows.shape == np.unique(rows, axis=0).shape == (count, corner_count)
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    np.testing.assert_array_equal(rows[rows.max(axis=1) == 1], np.eye(corner_count))


def test_reference_extrapolates_barycenter_of_affine_copies():
    shape = np.random.default_rng(0).normal(size=(6, 2))
    copies = np.array([shape, 2 * shape + (5, 0), 0.5 * shape + (0, 3)])
    reference = compute_reference([otviz.from_samples(points) for points in copies], np.full(3, 1 / 3))
    weights = np.array([0.1, 0.7, 0.2])
    moved = reference.barycenter.points + np.tensordot(
        weights - reference.weights, reference.displacements, axes=1
    )
    expected = otviz.from_samples(np.tensordot(weights, copies, axes=1))
    assert otviz.transport(otviz.from_samples(moved, reference.barycenter.weights), expected).distance < 1e-6


def test_reference_ignores_pixel_of_negligible_mass():
    left, right = np.zeros((2, 40, 40))
    left[10:20, 5:15] = right[10:20, 25:35] = 1
    left[0, 0] = 1e-30
    reference = compute_reference([otviz.from_grid(left), otviz.from_grid(right)], np.array([1.0, 0.0]))
    mean_displacements = np.tensordot(reference.displacements, reference.barycenter.weights, axes=(1, 0))
    np.testing.assert_allclose(mean_displacements, [[0, 0], [20, 0]], atol=0.05)
