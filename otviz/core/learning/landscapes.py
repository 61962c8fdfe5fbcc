"""Losses as a function of a model's position, and gradient descent on them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line, from_histogram, from_samples
from otviz.core.divergences import compute_kl_terms, js, kl, tv
from otviz.core.scoring import compute_crps_terms
from otviz.core.transport import transport


class Comparison(NamedTuple):
    """Each score of P against each of several Q."""

    w1: Floats
    kl: Floats
    reverse_kl: Floats
    js: Floats
    tv: Floats


class GaussianLosses(NamedTuple):
    """Each loss, in nats, with a row for each standard deviation and a column for each mean."""

    kl: Floats
    cross_entropy: Floats
    negative_log_likelihood: Floats
    entropy: float
    gaussians: Floats
    """The model for each standard deviation, on 2 * bin_count - 1 bins around its mean."""


def compare_histograms(fixed: Floats, histograms: Iterable[Floats], width: float) -> Comparison:
    """The histogram `fixed` against each of `histograms`, all on the same bins of `width`."""
    x = np.arange(len(fixed)) * width
    p = from_histogram(fixed, x)
    candidates = (from_histogram(histogram, x) for histogram in histograms)
    rows = [(transport(p, q, 1).distance, kl(p, q), kl(q, p), js(p, q), tv(p, q)) for q in candidates]
    return Comparison(*np.array(rows).T)


def compute_shifted_w1(fixed: Line, moving: Line, shifts: Floats) -> Floats:
    """The exact W1 between `fixed` and `moving` translated by each of `shifts`.

    The monotone plan, which is the optimum for p = 2, is optimal at every shift. So W1 is the mean of
    |d - shift| over its displacements d.
    """
    plan = transport(fixed, moving, 2).plan
    displacements = fixed.points[plan.coords[0]] - moving.points[plan.coords[1]]
    return compute_crps_terms(from_samples(displacements, plan.data), shifts).w1


def shift_histogram(heights: Floats, first_bin: int, bin_count: int) -> Floats:
    """A histogram of `bin_count` bins with `heights` starting at `first_bin`, cropped to the range."""
    index = np.arange(bin_count) - first_bin
    return np.where((index >= 0) & (index < len(heights)), heights.take(index, mode="clip"), 0.0)


def compute_gaussian_losses(counts: Floats, sigmas: Floats) -> GaussianLosses:
    """The losses of a Gaussian model centered on each bin in turn, for the data histogram `counts`.

    The model is supported on all integers, and `sigmas` are in bins. Logarithms avoid underflow in the tails.
    """
    bin_count = len(counts)
    radius = bin_count + int(10 * sigmas.max())
    log_gaussians = -0.5 * (np.arange(-radius, radius + 1) / sigmas[:, None]) ** 2
    log_gaussians -= np.log(np.exp(log_gaussians).sum(axis=1, keepdims=True))
    log_models = log_gaussians[:, radius + np.arange(bin_count) - np.arange(bin_count)[:, None]]
    p = counts / counts.sum()
    p_log_p = compute_kl_terms(p, np.ones(bin_count))
    return GaussianLosses(
        (p_log_p - p * log_models).sum(axis=-1),
        -log_models @ p,
        -log_models @ counts,
        float(0 - p_log_p.sum()),
        np.exp(log_gaussians[:, radius - bin_count + 1 : radius + bin_count]),
    )


def run_gradient_descent(losses: Floats, learning_rate: float, step_count: int) -> Floats:
    """Descend from every index of `losses` (n,). Returns the positions, shape (n, step_count + 1).

    The gradient is the interpolated central difference, set to zero at local minima, since descent would
    leave an asymmetric one. `learning_rate` decays linearly to zero, so that oscillation at a kink ends.
    """
    positions, slopes = np.arange(len(losses), dtype=float), np.gradient(losses)
    slopes[1:-1][losses[1:-1] <= np.minimum(losses[:-2], losses[2:])] = 0
    trajectory = [positions]
    for step in range(step_count):
        updates = learning_rate * (1 - step / step_count) * np.interp(trajectory[-1], positions, slopes)
        trajectory.append(np.clip(trajectory[-1] - updates, 0, positions[-1]))
    return np.column_stack(trajectory)
