"""Barycenters in 1D, encoded for `web/line.js`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Floats
from otviz.core.distributions import Line
from otviz.core.quantiles import compute_quantiles
from otviz.render.axes import create_axis
from otviz.render.histogram import Histogram, compute_histogram
from otviz.ui.features.barycenter.kinds.base import BarycenterKind, EncodedData

QUANTILE_LEVELS = (np.arange(500) + 0.5) / 500
_MAX_CUT_COUNT = 2000


class LineKind(BarycenterKind[Line]):
    is_always_exact = True

    def encode_inputs(self, inputs: Sequence[Line], date_axes: Sequence[bool] = ()) -> EncodedData:
        """Positions are fractions of the axis. Their weighted sums are the barycenter's positions.

        `quantiles` is the data's quantile function at QUANTILE_LEVELS. `outline` is that of its
        histogram at `levels`, from which densities are drawn.
        """
        histograms = [compute_histogram(line) for line in inputs]
        low, high = min(item.edges[0] for item in histograms), max(item.edges[-1] for item in histograms)
        cuts = np.unique(np.concatenate([_compute_cdf(item) for item in histograms]))
        if len(cuts) > _MAX_CUT_COUNT:
            cuts = cuts[np.linspace(0, len(cuts) - 1, _MAX_CUT_COUNT).round().astype(int)]

        def normalize_positions(positions: Floats) -> NDArray[np.float32]:
            return np.asarray((positions - low) / (high - low), np.float32)

        return {
            "kind": "line",
            "axis": create_axis(low, high, dates=any(date_axes)),
            "levels": np.repeat(cuts, 2)[1:-1],
            "inputs": [
                {
                    "outline": normalize_positions(_compute_outline(histogram, cuts)),
                    "quantiles": normalize_positions(compute_quantiles(line, QUANTILE_LEVELS)),
                }
                for line, histogram in zip(inputs, histograms, strict=True)
            ],
        }

    def encode_distribution(self, _distribution: Line) -> EncodedData:
        """The browser needs no data, because it averages the inputs' quantiles."""
        return {}


def _compute_cdf(histogram: Histogram) -> Floats:
    cumulative_masses = np.r_[0.0, np.cumsum(histogram.masses)]
    cdf: Floats = cumulative_masses / cumulative_masses[-1]
    return cdf


def _compute_outline(histogram: Histogram, cuts: Floats) -> Floats:
    """Return the start and end position of the mass between consecutive `cuts`, skipping empty bins."""
    cdf = _compute_cdf(histogram)
    levels = np.column_stack([cuts[:-1], cuts[1:]])
    bin_indices = (
        np.column_stack([np.searchsorted(cdf, cuts[:-1], "right"), np.searchsorted(cdf, cuts[1:])]) - 1
    )
    positions: Floats = (
        histogram.edges[bin_indices]
        + histogram.width * (levels - cdf[bin_indices]) / np.diff(cdf)[bin_indices]
    )
    return positions.ravel()
