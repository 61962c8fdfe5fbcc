import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otviz import from_histogram, from_samples, transport
from otviz.core.path_length import measure_path_steps

lines = st.lists(st.integers(-20, 20), min_size=1, max_size=8).map(from_samples)


@given(lines, lines)
def test_geodesic_has_constant_speed_and_mixture_is_no_shorter(a, b):
    steps, distance = measure_path_steps(a, b, 5), transport(a, b).distance
    assert steps.exact
    assert steps.geodesic == pytest.approx(distance / 5)
    assert steps.mixture.sum() >= distance - 1e-12


def test_mixture_length_grows_with_sqrt_of_step_count():
    steps = measure_path_steps(from_histogram([1], [0]), from_histogram([1], [3]), 16)
    assert (steps.geodesic.sum(), steps.mixture.sum()) == pytest.approx((3, 12))


def test_support_reduction_keeps_outlier():
    rng = np.random.default_rng(0)
    a, b = from_samples(np.r_[rng.normal(size=50_000), 500]), from_samples(rng.normal(1, 2, 50_000))
    steps = measure_path_steps(a, b, 4)
    assert not steps.exact
    assert steps.geodesic.sum() == pytest.approx(transport(a, b).distance, rel=1e-3)
