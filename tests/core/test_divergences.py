import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from otviz import InputError, from_grid, from_histogram, from_samples, js, kl, tv

counts = st.lists(st.integers(0, 9), min_size=6, max_size=6).filter(any).map(np.array)
KINDS = {
    "line": from_histogram,
    "cloud": lambda masses: from_samples([[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [0, 2]], masses),
    "grid": lambda masses: from_grid(np.reshape(masses, (2, 3))),
}


def test_divergences_match_worked_examples():
    p, q = from_histogram([3, 5, 2, 1, 3]), from_histogram([2, 3, 4, 5, 0])
    assert (kl(p, q), kl(q, p), js(p, q), tv(p, q)) == pytest.approx((math.inf, 0.6054551, 0.1510037, 3 / 7))
    p, q = from_histogram([1, 2, 1]), from_histogram([1, 2, 1], [3, 4, 5])
    assert (kl(p, q), kl(q, p), js(p, q), tv(p, q)) == (math.inf, math.inf, math.log(2), 1)


@pytest.mark.parametrize("kind", KINDS)
@given(counts, counts)
def test_divergences_match_scipy(kind, p, q):
    a, b = KINDS[kind](p), KINDS[kind](q)
    assert kl(a, b) == pytest.approx(entropy(p, q), abs=1e-14)
    assert js(a, b) == pytest.approx(np.nan_to_num(jensenshannon(p, q)) ** 2, abs=1e-14)
    assert tv(a, b) == pytest.approx(np.abs(p / p.sum() - q / q.sum()).sum() / 2, abs=1e-14)


@given(counts, counts)
def test_divergences_satisfy_symmetry_pinsker_and_lin(p, q):
    a, b = from_histogram(p), from_histogram(q)
    assert (js(a, b), tv(a, b)) == pytest.approx((js(b, a), tv(b, a)))
    assert 2 * tv(a, b) ** 2 <= kl(a, b) + 1e-15
    assert 0 <= js(a, b) <= math.log(2) * tv(a, b) + 1e-15


@pytest.mark.parametrize("scale", [1e-200, 0.1, 1 / 3, 7, 1e200])
def test_divergences_are_zero_for_rescaled_copy(scale):
    for masses in np.random.default_rng(0).random((50, 40)):
        a, b = from_histogram(masses), from_histogram(scale * masses)
        assert (kl(a, b), js(a, b), tv(a, b)) == (0, 0, 0)


def test_divergences_match_atoms_by_position():
    samples = np.random.default_rng(0).integers(0, 5, 100_000)
    a, b = from_samples(samples), from_histogram(np.bincount(samples)[::-1], [4, 3, 2, 1, -0.0])
    assert (kl(a, b), js(a, b), tv(a, b)) == (0, 0, 0)
    a, b = from_samples([[0, 1], [1, 0], [0, 1]]), from_samples([[1, 0], [1, 1]])
    assert tv(a, b) == pytest.approx(2 / 3)


def test_divergences_match_distant_grids_by_position():
    a = from_grid([[1, 1]])
    assert tv(a, from_grid([[1], [1]])) == tv(a, from_grid([[1, 1]], origin=(1, 0))) == 0.5
    assert js(a, from_grid([[1, 1]], origin=(10**9, 10**9))) == math.log(2)


def test_kl_of_gaussians_matches_closed_form():
    x = np.linspace(-20, 20, 4001)
    a, b = from_histogram(np.exp(-(x**2) / 2), x), from_histogram(np.exp(-((x - 1) ** 2) / 8), x)
    assert kl(a, b) == pytest.approx(math.log(2) + 2 / 8 - 1 / 2)


def test_divergences_are_accurate_for_tiny_values():
    step = 2.0**-30
    a, b = from_histogram([0.5 + step, 0.5 - step]), from_histogram([1, 1])
    assert (kl(a, b), js(a, b)) == pytest.approx((2 * step**2, step**2 / 2), rel=1e-5, abs=0)
    assert kl(b, from_histogram([1, 1e-310])) == pytest.approx(math.log(0.5) - math.log(1e-310) / 2)
    assert kl(from_histogram([1, 1e-300]), from_histogram([1, 0])) == math.inf


@pytest.mark.parametrize("divergence", [kl, js, tv])
def test_divergences_reject_invalid_input(divergence):
    with pytest.raises(InputError, match="one kind"):
        divergence(from_histogram([1]), from_grid([[1]]))
    with pytest.raises(InputError, match="from_histogram"):
        divergence([1, 2], [2, 1])
