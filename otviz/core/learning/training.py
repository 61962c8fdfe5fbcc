"""Training a histogram forecast on observed draws, with a choice of loss. Bins are one unit wide."""

from collections.abc import Callable

import numpy as np

from otviz.core.arrays import Floats

Loss = Callable[[Floats, Floats], tuple[float, Floats]]
"""Maps the forecast and the observed frequencies to the mean loss and its gradient."""

_LEARNING_RATE, _BETA_1, _BETA_2 = 0.1, 0.8, 0.95


def compute_cross_entropy(forecast: Floats, frequencies: Floats) -> tuple[float, Floats]:
    return float(frequencies @ compute_negative_log_likelihood(forecast)), -frequencies / forecast


def compute_mean_w1(forecast: Floats, frequencies: Floats) -> tuple[float, Floats]:
    """W1 from the forecast to each draw, E|Y - y|."""
    errors = _compute_mean_distances(frequencies)
    return float(forecast @ errors), errors


def compute_mean_crps(forecast: Floats, frequencies: Floats) -> tuple[float, Floats]:
    """E|Y - y| - E|Y - Y'| / 2."""
    errors, spreads = _compute_mean_distances(frequencies), _compute_mean_distances(forecast)
    return float(forecast @ (errors - spreads / 2)), errors - spreads


def compute_negative_log_likelihood(forecast: Floats) -> Floats:
    """The cross-entropy, in nats, of a draw in each bin: infinite where the forecast has no mass."""
    with np.errstate(divide="ignore"):
        return 0 - np.log(forecast)


def train_histogram(counts: Floats, loss: Loss, step_count: int) -> tuple[Floats, Floats]:
    """Run Adam on softmax logits from a uniform start. Returns the forecast and `loss` at each step."""
    frequencies = counts / counts.sum()
    logits, first_moment, second_moment = np.zeros((3, len(counts)))
    forecasts, losses = [], []
    for step in range(1, step_count + 2):
        forecast = np.exp(logits - logits.max())
        forecast /= forecast.sum()
        value, gradient = loss(forecast, frequencies)
        forecasts.append(forecast)
        losses.append(value)
        gradient = forecast * (gradient - forecast @ gradient)
        first_moment += (1 - _BETA_1) * (gradient - first_moment)
        second_moment += (1 - _BETA_2) * (gradient**2 - second_moment)
        direction = first_moment / (1 - _BETA_1**step) / (np.sqrt(second_moment / (1 - _BETA_2**step)) + 1e-8)
        logits -= _LEARNING_RATE * (1 - step / (step_count + 1)) * direction
    return np.array(forecasts), np.array(losses)


def _compute_mean_distances(masses: Floats) -> Floats:
    """The mean distance from each bin to the mass."""
    bins = np.arange(len(masses))
    distances: Floats = np.abs(bins - bins[:, None]) @ masses
    return distances
