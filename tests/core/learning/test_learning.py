import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import entropy, norm

from otviz import crps, from_histogram
from otviz.core.learning import training
from otviz.core.learning.landscapes import (
    compare_histograms,
    compute_gaussian_losses,
    run_gradient_descent,
    shift_histogram,
)

HEIGHTS = np.array([1.0, 3, 4, 3, 1])
LOSSES = [training.compute_cross_entropy, training.compute_mean_crps, training.compute_mean_w1]


def compare_shifted_histograms(bins=40, fixed_offset=5):
    return compare_histograms(
        shift_histogram(HEIGHTS, fixed_offset, bins),
        [shift_histogram(HEIGHTS, first, bins) for first in range(bins - 4)],
        0.5,
    )


def test_shift_histogram_crops_to_range():
    assert shift_histogram(HEIGHTS, -3, 4).tolist() == [3, 1, 0, 0]
    assert shift_histogram(HEIGHTS, 2, 4).tolist() == [0, 0, 1, 3]


def test_only_w1_varies_for_disjoint_supports():
    scores = compare_shifted_histograms()
    assert scores.w1 == pytest.approx(0.5 * np.abs(np.arange(36) - 5))
    assert [set(values[10:]) for values in scores[1:]] == [{np.inf}, {np.inf}, {np.log(2)}, {1}]
    assert scores.js[9] < np.log(2)


def test_descent_converges_on_w1_and_on_js_only_with_overlap():
    scores = compare_shifted_histograms()
    assert run_gradient_descent(scores.w1, 2, 100)[:, -1] == pytest.approx(5, abs=0.01)
    trajectories = run_gradient_descent(scores.js, 2, 100)
    assert (trajectories[11:] == np.arange(11, 36)[:, None]).all()
    assert trajectories[2:9, -1] == pytest.approx(5, abs=0.01)


def test_descent_on_parabola_matches_closed_form():
    trajectory = run_gradient_descent((np.arange(21.0) - 8) ** 2, 0.1, 10)[15]
    assert trajectory[1:] == pytest.approx(8 + 7 * np.cumprod(1 - 0.2 * (1 - np.arange(10) / 10)))


def test_gaussian_losses_have_maximum_likelihood_minimizer():
    draws = np.random.default_rng(1).normal(30, 5, 500).round().astype(int)
    counts, sigmas = np.bincount(draws, minlength=60), np.arange(2, 10, 0.25)
    fit = compute_gaussian_losses(counts, sigmas)
    for loss in fit[:3]:
        row, center = np.unravel_index(loss.argmin(), loss.shape)
        assert center == round(draws.mean())
        assert sigmas[row] == pytest.approx(draws.std(), abs=0.15)
    assert fit.negative_log_likelihood[0, 0] == pytest.approx(-norm.logpdf(draws, 0, 2).sum())
    assert fit.entropy == pytest.approx(entropy(counts))
    assert fit.cross_entropy == pytest.approx(fit.kl + fit.entropy)
    assert fit.gaussians[4] == pytest.approx(norm.pdf(np.arange(-59, 60), 0, 3))


@pytest.mark.parametrize("loss", LOSSES)
def test_gradients_match_finite_differences(loss):
    forecast, frequencies = np.random.default_rng(0).dirichlet(np.full(7, 5), 2)
    numeric = approx_fprime(forecast, lambda values: loss(values, frequencies)[0])
    assert loss(forecast, frequencies)[1] == pytest.approx(numeric, abs=1e-5)


def test_mean_crps_matches_public_crps():
    forecast, frequencies = np.random.default_rng(0).dirichlet(np.ones(7), 2)
    assert training.compute_mean_crps(forecast, frequencies)[0] == pytest.approx(
        frequencies @ crps(from_histogram(forecast), range(7))
    )


@pytest.mark.parametrize("seed", range(8))
def test_training_learns_frequencies_with_proper_scores_and_median_with_w1(seed):
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(1001, rng.dirichlet(np.ones(21)))
    by_entropy, by_crps, by_w1 = (training.train_histogram(counts, loss, 400)[0][-1] for loss in LOSSES)
    assert by_entropy == pytest.approx(counts / 1001, abs=0.003)
    assert by_crps == pytest.approx(counts / 1001, abs=0.003)
    assert by_w1[int(np.median(np.repeat(range(21), counts)))] > 0.99


def test_descent_converges_to_asymmetric_minimum():
    losses = np.array([9.0, 8, 6, 0, 1, 2, 3, 4])
    assert run_gradient_descent(losses, 0.5, 100)[:, -1] == pytest.approx(3, abs=0.01)
