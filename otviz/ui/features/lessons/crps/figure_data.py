"""The figure data of the lesson on CRPS."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line
from otviz.core.learning import training
from otviz.core.quantiles import compute_cdf, merge_atoms
from otviz.core.scoring import compute_crps_terms, compute_median
from otviz.render.histogram import Histogram
from otviz.ui.features.lessons.scores.figure_data import (
    FigureData,
    create_bar_editor_data,
    create_histograms_data,
    create_score_data,
    sample_bin_counts,
)
from otviz.ui.features.lessons.units import Units, estimate_round_off, format_length

_SAMPLE_COUNT = 2001  # odd, so that the median is unique
_TRAINING_STEP_COUNT = 400
_MAX_BREAKPOINT_COUNT = 800
_MIN_POSITION_COUNT = 375
_MIN_MARGIN_FRACTION = 0.125


def choose_observed_range(forecast: Line, observed: float | None) -> tuple[float, float]:
    """The range of the figure's axis: the forecast with margins, which double until `observed` is inside.

    An `observed` at the end of the axis widens it, so repeated drags reach any value.
    """
    low, high = float(forecast.points.min()), float(forecast.points.max())
    span = max(high - low, abs(low) * 1e-11) if high > low else max(1.0, abs(low) * 1e-6)
    min_margin = (span - (high - low)) / 2 + _MIN_MARGIN_FRACTION * span

    def compute_margin(overshoot: float) -> float:
        # The ratio of the two lengths can overflow, so take the difference of their logarithms.
        doublings = np.log2(max(overshoot / 0.8, min_margin)) - np.log2(min_margin)
        return float(np.ldexp(min_margin, int(np.ceil(doublings))))

    position = low if observed is None else observed
    return low - compute_margin(low - position), high + compute_margin(position - high)


def create_forecast_data(forecast: Line, units: Units, observed_range: tuple[float, float]) -> FigureData:
    """CRPS and its terms at round values over `observed_range`, from the unbinned forecast."""
    low, high = observed_range
    step = units.choose_step((high - low) / _MIN_POSITION_COUNT)
    observed = units.round_positions(np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step)

    atom_positions = merge_atoms(forecast)[0]
    if len(atom_positions) > _MAX_BREAKPOINT_COUNT:
        atom_positions = np.linspace(atom_positions[0], atom_positions[-1], _MAX_BREAKPOINT_COUNT)
    breakpoints = np.r_[observed[0], atom_positions, observed[-1]]
    levels = compute_cdf(forecast, breakpoints[:-1])
    return score_observations(forecast, units, observed) | {
        "axis": units.create_axis(observed),
        "breakpoints": (breakpoints - observed[0]) / np.ptp(observed),
        "cdf": levels,
        "squaredBelow": levels**2,
        "squaredAbove": 1 - (1 - levels) ** 2,
        "defaultIndex": int(np.abs(observed - compute_median(forecast)).argmin()),
    }


def score_observations(forecast: Line, units: Units, observed: Floats) -> FigureData:
    """CRPS and its two terms at each of `observed`, with labels."""
    terms = compute_crps_terms(forecast, observed)
    is_hit = terms.w1 <= estimate_round_off(forecast.points)  # only for a point forecast
    return {
        "terms": [
            create_score_data("CRPS", units.length, np.where(is_hit, 0.0, terms.crps)),
            create_score_data("W₁ to the observed", units.length, np.where(is_hit, 0.0, terms.w1)),
            create_score_data("half the spread", units.length, np.full(len(observed), terms.half_spread)),
        ],
        "labels": [units.format_position(position) for position in observed],
        "positions": observed,
    }


def create_miss_data(forecast: Line, bins: Histogram, units: Units) -> FigureData:
    """The scores of an observation in each of `bins`: cross-entropy on the bins, and the unbinned CRPS."""
    observed, median = units.round_positions(bins.centers), compute_median(forecast)
    probabilities = bins.masses / bins.masses.sum()
    tolerance = estimate_round_off(bins.edges)

    def describe_miss(position: float, probability: float) -> str:
        miss = abs(position - median)
        unit = (
            units.length.removesuffix("s") if miss == 1 and units.length in ("bins", "days") else units.length
        )
        outcome = f"a miss by {format_length(miss)} {unit} from" if miss > tolerance else "a hit on"
        return (
            f"Observed {units.format_position(position)}: {outcome} the median. "
            f"The forecast gave this bin {100 * probability:.3g}%."
        )

    return {
        "label": "A forecast, and the observed value to drag",
        "histograms": create_histograms_data(
            Histogram(bins.edges, probabilities), [np.ones(1)], 0, ("forecast", "observed"), "marker", units
        ),
        "axis": units.create_axis(observed),
        "scores": [
            create_score_data(
                "Cross-entropy",
                units.qualify_unit("nats"),
                training.compute_negative_log_likelihood(probabilities)[None],
            ),
            create_score_data(
                "CRPS",
                units.length,
                score_observations(forecast, units, observed)["terms"][0]["values"][None],
            ),
        ],
        "captions": list(map(describe_miss, observed, probabilities)),
        "defaultIndex": min(int(probabilities.argmax()) + 1, len(observed) - 1),
        "positions": bins.centers,
    }


def create_training_data(truth: Histogram, units: Units, max_height: int | None) -> FigureData:
    """A histogram trained with each loss on the same samples of `truth`. Frames are densest at the start."""
    counts = sample_bin_counts(truth.masses, _SAMPLE_COUNT)
    frame_steps = np.unique((np.linspace(0, 1, 120) ** 2 * _TRAINING_STEP_COUNT).round().astype(int))
    runs = []
    for name, unit, scale, loss in (
        ("cross-entropy", "nats", 1.0, training.compute_cross_entropy),
        ("CRPS", units.length, truth.width, training.compute_mean_crps),
        ("W₁", units.length, truth.width, training.compute_mean_w1),
    ):
        forecasts, losses = training.train_histogram(counts, loss, _TRAINING_STEP_COUNT)
        run = create_score_data(f"Trained on {name}", units.qualify_unit(unit), scale * losses[frame_steps])
        runs.append(run | {"forecasts": forecasts[frame_steps].astype(np.float32)})
    return {
        "truth": create_bar_editor_data(truth, max_height, units),
        "sampleCountLabel": f"{_SAMPLE_COUNT:,}",
        "frequencies": counts / _SAMPLE_COUNT,
        "maxValue": counts.max() / _SAMPLE_COUNT,
        "steps": frame_steps.tolist(),
        "runs": runs,
    }
