"""The figure data of the lesson on divergences."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line, from_histogram
from otviz.core.divergences import align_weights, compute_kl_terms, kl
from otviz.core.learning.landscapes import compute_gaussian_losses, run_gradient_descent
from otviz.core.transport import transport
from otviz.render.axes import create_axis
from otviz.render.histogram import Histogram, compute_shared_histograms
from otviz.ui.features.lessons.scores.figure_data import (
    MAX_BIN_COUNT,
    FigureData,
    ShiftSeries,
    create_bar_editor_data,
    create_histograms_data,
    create_score_data,
    pad_histogram,
)
from otviz.ui.features.lessons.units import Units, format_length, is_approximation
from otviz.ui.inputs.pair import Pair

FIT_SAMPLE_COUNT = 300
_DESCENT_STEP_COUNT = 100
_SPREAD_FACTORS = 1.05 ** np.arange(-12, 29)
_MAX_PLOTTED_KL = 4


def create_gap_data(shifts: ShiftSeries, units: Units) -> FigureData:
    """Every score of P and Q at each of `shifts`, for `sweep.js`."""
    scores, gaps = shifts.scores, shifts.gaps
    is_disjoint = (scores.tv == 1) & np.isinf(scores.kl) & np.isinf(scores.reverse_kl)
    statuses = np.where(is_disjoint, "They are apart: only W₁ still changes.", "They overlap.")
    divergences = [("KL(P ‖ Q)", "nats"), ("KL(Q ‖ P)", "nats"), ("JS", "nats"), ("TV", "")]
    labels = [("W₁", units.length), *((name, units.qualify_unit(unit)) for name, unit in divergences)]
    return {
        "label": "P, and Q to drag",
        "histograms": shifts.create_histograms_data(("P", "Q"), units),
        "axis": create_axis(gaps[0], gaps[-1]),
        "scores": [
            create_score_data(*label, values[None]) for label, values in zip(labels, scores, strict=True)
        ],
        "isDisjoint": is_disjoint.tolist(),
        "captions": [
            f"Gap {format_length(gap)}. {status}" for gap, status in zip(gaps, statuses, strict=True)
        ],
        "defaultIndex": shifts.default_index,
        "positions": shifts.binned_gaps,
    }


def create_kl_terms_data(p: Histogram, q: Histogram, max_height: int | None, units: Units) -> FigureData:
    """Each bin's term of KL in both directions. The bars are editable unless `max_height` is None."""
    sides = []
    for name, bars, other_bars in (("KL(P ‖ Q)", p, q), ("KL(Q ‖ P)", q, p)):
        a, b = from_histogram(bars.masses), from_histogram(other_bars.masses)
        outline_heights = b.weights * bars.masses.sum()
        max_value = max_height or max(bars.masses.max(), outline_heights.max())
        editor_data = create_bar_editor_data(bars, max_height, units)
        sides.append(
            {
                "name": f"{name}, bin by bin",
                "unit": units.qualify_unit("nats"),
                "bars": editor_data | {"outlineHeights": outline_heights, "maxValue": max_value},
                "terms": compute_kl_terms(*align_weights(a, b)),
                "total": np.array([kl(a, b)]),  # A binary array can hold infinity, and JSON cannot.
            }
        )
    terms = np.concatenate([side["terms"] for side in sides])
    return {"sides": sides, "range": [terms.min(initial=0), terms[np.isfinite(terms)].max(initial=0.1)]}


def list_spreads(counts: Histogram) -> Floats:
    """The model's selectable standard deviations, in the data's units. They include that of `counts`."""
    variance = np.cov(np.arange(len(counts.masses)), aweights=counts.masses, ddof=0)
    spreads: Floats = max(float(np.sqrt(variance)), 0.5) * _SPREAD_FACTORS * counts.width
    return spreads


def create_fit_data(counts: Histogram, units: Units, spreads: Floats) -> FigureData:
    """Three losses of a Gaussian model, for a mean on each bin and each standard deviation in `spreads`."""
    sample_count, centers, nats = counts.masses.sum(), counts.centers, units.qualify_unit("nats")
    fit = compute_gaussian_losses(counts.masses, spreads / counts.width)
    best_row, best_index = np.unravel_index(fit.kl.argmin(), fit.kl.shape)
    best_selection = [int(best_index), int(best_row)]
    max_loss = fit.entropy + _MAX_PLOTTED_KL
    frequencies = Histogram(counts.edges, counts.masses / sample_count)
    likelihood_name = f"−log likelihood of {sample_count:,.0f} draws"
    return {
        "label": "The data, and a model to drag",
        "histograms": create_histograms_data(
            frequencies, list(fit.gaussians), 1 - len(centers), ("data", "model"), "curve", units
        ),
        "axis": units.create_axis(centers),
        "scores": [
            create_score_data("KL(data ‖ model)", nats, fit.kl, max_loss),
            create_score_data(f"Cross-entropy = KL + {fit.entropy:.3f}", nats, fit.cross_entropy, max_loss),
            create_score_data(likelihood_name, nats, fit.negative_log_likelihood, max_loss * sample_count),
        ],
        "captions": [
            f"Center {units.format_position(center)}, " for center in units.round_positions(centers)
        ],
        "rowCaptions": [f"spread {format_length(spread)}." for spread in spreads],
        "bestSelection": best_selection,
        "shortcut": {"label": "Show the best fit", "selection": best_selection},
        "positions": centers,
        "spreads": spreads,
    }


def create_descent_data(shifts: ShiftSeries, units: Units) -> FigureData:
    """The trajectories of gradient descent on W1 and on JS, from each of `shifts`."""
    runs = []
    for name, unit, losses in (
        ("W₁", units.length, shifts.scores.w1),
        ("JS", units.qualify_unit("nats"), shifts.scores.js),
    ):
        # The losses differ in unit, so each learning rate is scaled to give the same largest step.
        max_step = 2.6 * len(losses) / _DESCENT_STEP_COUNT
        learning_rate = max_step / (np.abs(np.gradient(losses)).max() or 1)
        trajectories = run_gradient_descent(losses, learning_rate, _DESCENT_STEP_COUNT).astype(np.float32)
        runs.append(create_score_data(f"Descent on {name}", unit, losses) | {"trajectories": trajectories})
    return {
        "histograms": shifts.create_histograms_data(("data", "model"), units),
        "runs": runs,
        "stepCount": _DESCENT_STEP_COUNT,
        "defaultIndex": shifts.default_index,
        "positions": shifts.binned_gaps,
    }


def summarize_pair(pair: Pair[Line]) -> FigureData:
    """The shared bins of `pair`, their units, the unbinned W1, and the source's moments as text."""
    source, target = pair.source, pair.target
    p, q = compute_shared_histograms(source, target, MAX_BIN_COUNT)
    units = Units(pair.unit, any(pair.dated), is_approximation(p, source) or is_approximation(q, target))
    offsets = source.points - source.points[0]
    mean_offset = offsets @ source.weights
    deviation = float(np.sqrt((offsets - mean_offset) ** 2 @ source.weights))
    mean = units.round_position(float(source.points[0] + mean_offset), (deviation or p.width) / 10)
    return {
        "bins": (p, q),
        "units": units,
        "w1": transport(source, target, 1).distance,
        "mean": units.format_position(mean),
        "deviation": format_length(deviation),
    }


def compute_counts(line: Line, bins: Histogram) -> Histogram:
    """The number of samples in each bin. Weighted data has no sample size, so it gets expected counts."""
    are_samples = np.ptp(line.weights) == 0
    counts = (bins.masses * len(line.weights)).round() if are_samples else bins.masses * FIT_SAMPLE_COUNT
    return pad_histogram(Histogram(bins.edges, counts))
