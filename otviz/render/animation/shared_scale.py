"""Scales that several animations share, so that a distribution looks the same in each of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution
from otviz.render.axes import compute_square_bounds
from otviz.render.histogram import compute_histogram


class LineScale(NamedTuple):
    low: float
    high: float
    peak: float
    """The mass per unit of length at the top of the plot area."""


class CloudScale(NamedTuple):
    bounds: Floats
    max_mass: float
    max_total: float


def compute_line_scale(lines: Sequence[Distribution], normalize: bool) -> LineScale:
    histograms = [compute_histogram(line) for line in lines]
    peaks = (
        bars.masses.max() / bars.width * (1 if normalize else line.total_mass)
        for line, bars in zip(lines, histograms, strict=True)
    )
    return LineScale(
        min(bars.edges[0] for bars in histograms), max(bars.edges[-1] for bars in histograms), max(peaks)
    )


def compute_cloud_scale(clouds: Sequence[Distribution], normalize: bool) -> CloudScale:
    corners = np.vstack([(cloud.points.min(axis=0), cloud.points.max(axis=0)) for cloud in clouds])
    max_mass = max(cloud.weights.max() * (1 if normalize else cloud.total_mass) for cloud in clouds)
    max_total = 1.0 if normalize else max(cloud.total_mass for cloud in clouds)
    return CloudScale(compute_square_bounds(corners), float(max_mass), max_total)
