"""Histograms for the display of 1D distributions."""

from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, Line, from_samples


class Histogram(NamedTuple):
    """Bins of equal width: `edges` has shape (n + 1,) and `masses` has shape (n,)."""

    edges: Floats
    masses: Floats

    @property
    def centers(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def width(self) -> float:
        return float(self.edges[1] - self.edges[0])


def compute_histogram(line: Distribution, max_bar_count: int = 1000) -> Histogram:
    """Bin `line` into at most `max_bar_count` bars, aligned with its positions if those lie on a lattice."""
    positions = np.unique(line.points)
    low, span = positions[0], positions[-1] - positions[0]
    if span == 0:
        half_width = max(0.5, abs(low) * 1e-6)
        return Histogram(np.array([low - half_width, low + half_width]), np.ones(1))

    bar_count = min(max_bar_count, int(np.clip(3 * len(line.points) ** (1 / 3), 12, 100)))
    step = max(np.diff(positions).min(), span * 1e-6)
    lattice_indices = (positions - low) / step
    if np.allclose(lattice_indices, lattice_indices.round(), rtol=0, atol=1e-3):
        # The bar width is a multiple of `step`, to avoid aliasing of rounded data.
        lattice_size = round(lattice_indices[-1]) + 1
        if len(line.points) == lattice_size or lattice_size <= 30:
            bar_count = max_bar_count
        steps_per_bar = -(-lattice_size // bar_count)
        edges = low + step * (np.arange(-(-lattice_size // steps_per_bar) + 1) * steps_per_bar - 0.5)
    else:
        margin = span / (bar_count - 1) / 2
        edges = np.linspace(low - margin, low + span + margin, bar_count + 1)
    return bin_masses(line.points, line.weights, edges)


def compute_shared_histograms(a: Line, b: Line, max_bar_count: int) -> tuple[Histogram, Histogram]:
    """Bin `a` and `b` with the same edges, so that their masses can be compared bin by bin."""
    edges = compute_histogram(from_samples(np.union1d(a.points, b.points)), max_bar_count).edges
    return bin_masses(a.points, a.weights, edges), bin_masses(b.points, b.weights, edges)


def bin_masses(positions: Floats, masses: Floats, edges: Floats) -> Histogram:
    # np.histogram takes differences of a cumulative sum, which rounds small tail masses to zero.
    bin_indices = np.searchsorted(edges[1:-1], positions, side="right")
    return Histogram(edges, np.bincount(bin_indices, masses, len(edges) - 1).astype(float))
