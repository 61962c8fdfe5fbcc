import numpy as np
import pytest

import otviz
from otviz.render import line_charts

P = otviz.from_histogram([3, 5, 2, 1, 3])
Q = otviz.from_histogram([2, 3, 4, 5, 0])


def test_plan_chart_heatmap_sums_to_marginals():
    heatmap, source_bars, target_bars = line_charts.create_plan_chart(P, Q, otviz.transport(P, Q)).data
    assert np.allclose([heatmap.z.sum(axis=0), source_bars.y], P.weights)
    assert np.allclose([heatmap.z.sum(axis=1), target_bars.x], Q.weights)


def test_cdf_and_quantile_chart_areas_equal_w1():
    source, target = line_charts.create_cdf_chart(P, Q).data
    assert np.abs(source.y - target.y)[:-1] @ np.diff(source.x) == pytest.approx(4 / 7)
    source, target = line_charts.create_quantile_chart(P, Q).data
    assert np.abs(source.y - target.y).mean() == pytest.approx(4 / 7, abs=0.005)


def test_map_chart_of_affine_copy_is_affine():
    values = np.random.default_rng(0).normal(size=5000)
    _, mapping = line_charts.create_map_chart(
        otviz.from_samples(values), otviz.from_samples(2 * values + 3)
    ).data
    assert np.allclose(mapping.y, 2 * mapping.x + 3)
