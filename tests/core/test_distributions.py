import dataclasses

import numpy as np
import pandas as pd
import pytest

import otviz
from otviz.core.grid_alignment import pad_to_common_canvas, resample_array
from otviz.core.masses import INTEGER_MASS_TOTAL, compute_cumulative_sum, quantize_masses
from otviz.core.quantiles import compute_cdf, compute_quantiles

LINE, GRID = otviz.from_samples([0, 1]), otviz.from_grid([[1]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: otviz.from_histogram([1, np.nan]), "NaN.*index 1"),
        (lambda: otviz.from_samples([1, np.inf]), "infinite"),
        (lambda: otviz.from_samples([1, None]), "missing"),
        (lambda: otviz.from_samples(pd.Series([1, None], dtype="Int64")), "missing"),
        (lambda: otviz.from_samples(np.ma.array([1, 2], mask=[0, 1])), "missing"),
        (lambda: otviz.from_histogram([0, 0]), "no mass"),
        (lambda: otviz.from_grid([[1, -0.5]]), "negative.*-0.5"),
        (lambda: otviz.from_histogram([-1e-30]), "negative"),
        (lambda: otviz.from_samples([]), "empty"),
        (lambda: otviz.from_samples(["a"]), "real numbers"),
        (lambda: otviz.from_samples([1j]), "real numbers"),
        (lambda: otviz.from_samples([[1, 2], [3]]), "equally long"),
        (lambda: otviz.from_samples(np.ones((4, 3, 2))), r"\(n, d\)"),
        (lambda: otviz.from_samples([1, 2], [1]), "one weight for each"),
        (lambda: otviz.from_histogram([1, 2], [0, 1, 2]), "not edges"),
        (lambda: otviz.from_grid(np.ones((2, 2, 3))), "2D array"),
        (lambda: otviz.transport(LINE, LINE, 0.5), "at least 1"),
        (lambda: otviz.transport(LINE, LINE, np.nan), "at least 1"),
        (lambda: otviz.transport(LINE, LINE, np.inf), "finite"),
        (lambda: otviz.transport(LINE, GRID), "one kind"),
        (lambda: otviz.transport(LINE, [1, 2]), "from_samples"),
        (lambda: otviz.geodesic(LINE, LINE)(1.5), "from 0"),
        (lambda: otviz.fit([LINE]), "Only grids"),
    ],
)
def test_invalid_input_error_names_cause(call, cause):
    with pytest.raises(otviz.InputError, match=cause):
        call()


@pytest.mark.parametrize(
    "heights",
    [
        [1, 3],
        np.uint8([80, 240]),
        np.float16([1, 3]),
        pd.Series([1, 3], index=[7, 2]),
        [5e307, 1.5e308],
        [1e-310, 3e-310],
    ],
)
def test_from_histogram_normalizes_any_dtype_and_magnitude(heights):
    weights = otviz.from_histogram(heights).weights
    assert weights.dtype == np.float64
    assert weights == pytest.approx([0.25, 0.75], rel=1e-12)


def test_negative_round_off_is_clipped():
    assert otviz.from_histogram([1, -1e-18]).weights.tolist() == [1, 0]


def test_distributions_and_results_are_immutable_and_inputs_untouched():
    given = np.array([[1.0, 3.0]])
    grid = otviz.from_grid(given)
    given[0, 0] = 9
    assert grid.grid.tolist() == [[0.25, 0.75]]
    result = otviz.transport(grid, GRID)
    for array in (grid.grid, grid.points, grid.weights, result.plan.data):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.distance = 0


def test_grid_points_are_xy_in_row_major_order():
    assert otviz.from_grid(np.ones((2, 2)), origin=(5, 1)).points.tolist() == [[5, 1], [6, 1], [5, 2], [6, 2]]


def test_cumulative_sum_has_no_drift():
    count = 999_983
    assert (
        np.abs(compute_cumulative_sum(np.full(count, 1 / count)) - np.arange(1, count + 1) / count).max()
        < 3e-16
    )


def test_quantize_masses_keeps_total_and_zeros():
    integer_masses = quantize_masses(np.array([0, 1, 0, 1, 1, 0]) / 3)
    assert integer_masses.sum() == INTEGER_MASS_TOTAL
    assert (integer_masses > 0).tolist() == [False, True, False, True, True, False]


def test_cdf_and_quantiles_match_numpy():
    samples = np.random.default_rng(0).integers(0, 9, 40)
    line, levels = otviz.from_samples(samples), np.arange(17) / 16
    assert (
        compute_quantiles(line, levels).tolist()
        == np.quantile(samples, levels, method="inverted_cdf").tolist()
    )
    assert compute_cdf(line, [-1, 3, 3.5, 8]) == pytest.approx(
        [0, (samples <= 3).mean(), (samples <= 3).mean(), 1]
    )


def test_resample_array_averages_areas():
    assert resample_array(np.array([[0.0, 3, 6]]), (1, 2)) == pytest.approx(np.array([[1, 5]]))
    assert resample_array(np.array([[1.0, 5]]), (1, 3)) == pytest.approx(np.array([[1, 3, 5]]))


def test_fit_keeps_aspect_ratio_and_centers():
    wide, tall = otviz.fit([otviz.from_grid(np.ones((2, 4))), otviz.from_grid(np.ones((8, 4)))])
    assert (wide.shape, tall.shape) == ((4, 8), (8, 4))
    assert wide.weights @ wide.points == pytest.approx(tall.weights @ tall.points)
    assert [
        otviz.transport(padded, original).distance
        for padded, original in zip(pad_to_common_canvas([wide, tall]), (wide, tall), strict=True)
    ] == [0, 0]
