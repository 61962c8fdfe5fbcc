import numpy as np

import otviz
from otviz.render.histogram import compute_histogram


def test_compute_histogram_keeps_evenly_spaced_bars():
    edges, masses = compute_histogram(otviz.from_histogram([3, 0, 1], [10, 20, 30]))
    assert (edges.tolist(), masses.tolist()) == ([5, 15, 25, 35], [0.75, 0, 0.25])


def test_compute_histogram_does_not_alias_rounded_samples():
    masses = compute_histogram(otviz.from_samples(np.repeat(np.arange(97), 5))).masses
    assert np.ptp(masses[:-1]) < 1e-12
