import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import energy_distance, norm, wasserstein_distance

from otviz import InputError, crps, from_grid, from_histogram, from_samples
from otviz.core.scoring import compute_crps_terms

forecasts = st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 5)), min_size=1, max_size=8)


def test_crps_terms_match_worked_example():
    forecast = from_histogram([3, 5, 2, 1, 3])
    assert compute_crps_terms(forecast, 2) == pytest.approx((1 / 2, 9 / 7, 9 / 7 - 1 / 2))
    assert type(crps(forecast, np.int8(2))) is float


@given(forecasts, st.floats(-20, 20))
def test_crps_terms_match_scipy_and_pairwise_sum(atoms, y):
    x, weights = np.array(atoms, dtype=float).T
    forecast = from_samples(x, weights)
    score, w1, half_spread = compute_crps_terms(forecast, y)
    assert score == pytest.approx(energy_distance(x, [y], weights) ** 2 / 2)
    assert w1 == pytest.approx(wasserstein_distance(x, [y], weights))
    assert half_spread == pytest.approx(forecast.weights @ np.abs(x - x[:, None]) @ forecast.weights / 2)
    assert score == pytest.approx(w1 - half_spread)


def test_crps_of_point_forecast_is_absolute_error():
    assert crps(from_samples([3, 3]), [[-1, 3], [4, 10]]).tolist() == [[4, 0], [1, 7]]


def test_crps_is_proper_and_w1_is_not():
    calibrated, overconfident = (
        compute_crps_terms(from_histogram(heights), [0, 1]) for heights in ([7, 3], [1, 0])
    )
    expected = np.array([calibrated.crps, overconfident.crps, calibrated.w1, overconfident.w1]) @ [0.7, 0.3]
    assert expected == pytest.approx([0.21, 0.3, 0.42, 0.3])


def test_crps_of_gaussian_samples_matches_closed_form():
    y = np.array([-4, 0, 0.7])
    expected = y * (2 * norm.cdf(y) - 1) + 2 * norm.pdf(y) - 1 / np.sqrt(np.pi)
    samples = norm.ppf((np.random.default_rng(0).permutation(10**6) + 0.5) / 10**6)
    assert crps(from_samples(samples), y) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(("origin", "scale"), [(1.7e9, 1), (-1e15, 1), (0, 1e-200), (0, 1e200)])
def test_crps_is_accurate_at_any_origin_and_scale(origin, scale):
    forecast = from_histogram([3, 5, 2, 1, 3], origin + scale * np.arange(5))
    assert crps(forecast, origin + 2 * scale) == pytest.approx(scale / 2, rel=1e-14, abs=0)


def test_crps_keeps_light_distant_tail():
    assert crps(from_histogram([1, 1e-20], [0, 1e30]), 0) == pytest.approx(1e-10, rel=1e-12, abs=0)


@pytest.mark.parametrize("observed", [np.nan, np.inf, None, "two", [], 1j])
def test_crps_rejects_invalid_observation(observed):
    with pytest.raises(InputError, match="observed"):
        crps(from_histogram([1]), observed)


@pytest.mark.parametrize("forecast", [from_grid([[1]]), from_samples([[0, 0]]), [1, 2]])
def test_crps_rejects_forecast_that_is_not_1d(forecast):
    with pytest.raises(InputError, match="histogram"):
        crps(forecast, 0)
