import numpy as np
import pytest
from scipy.stats import entropy

from otviz import from_histogram, from_samples
from otviz.presets import lessons as examples
from otviz.render.histogram import compute_shared_histograms
from otviz.ui.features.lessons.crps import figure_data as crps_data
from otviz.ui.features.lessons.divergences import figure_data as divergence_data
from otviz.ui.features.lessons.scores.figure_data import (
    create_centered_shifts,
    create_pair_shifts,
    create_unit_histogram,
)
from otviz.ui.features.lessons.units import Units

UNITS = Units("units")


def create_example_shifts(name):
    return create_centered_shifts(examples.SHIFT_EDGES, examples.SHAPES[name], examples.SHIFT_OFFSETS)


def create_default_forecast_data(forecast):
    return crps_data.create_forecast_data(forecast, UNITS, crps_data.choose_observed_range(forecast, None))


def test_w1_of_identical_shapes_equals_their_gap():
    shifts = create_example_shifts("Twins")
    assert shifts.gaps[shifts.default_index] == 0
    assert shifts.scores.w1 == pytest.approx(np.abs(shifts.gaps))


def test_kl_of_gaussians_matches_closed_form_in_both_directions():
    shifts = create_example_shifts("With tails")
    gaps = shifts.gaps[:30]
    assert shifts.scores.kl[:30] == pytest.approx(np.log(1.5) + (0.16 + gaps**2) / 0.72 - 0.5, abs=0.01)
    assert shifts.scores.reverse_kl[12:30] == pytest.approx(
        -np.log(1.5) + (0.36 + gaps[12:] ** 2) / 0.32 - 0.5, abs=0.01
    )
    assert not any(divergence_data.create_gap_data(shifts, UNITS)["isDisjoint"])


def test_pair_shifts_start_unshifted_and_end_disjoint():
    shifts = create_pair_shifts(
        *compute_shared_histograms(from_histogram([3, 5, 2, 1, 3]), from_histogram([2, 3, 4, 5, 0]), 50)
    )
    expected = (4 / 7, np.inf, 0.6054551, 0.1510037, 3 / 7)
    assert [score[shifts.default_index] for score in shifts.scores] == pytest.approx(expected)
    assert shifts.scores.tv[-1] == 1


def test_shared_histograms_keep_tiny_masses():
    p, _ = compute_shared_histograms(from_histogram([1, 1e-30]), from_histogram([1, 1]), 50)
    assert p.masses.tolist() == [1, 1e-30]


def test_kl_terms_sum_to_kl_in_both_directions():
    p, q = examples.TWO_MODES, examples.ONE_MODE
    sides = divergence_data.create_kl_terms_data(
        create_unit_histogram(p), create_unit_histogram(q), 20, UNITS
    )["sides"]
    assert [side["terms"].sum() for side in sides] == pytest.approx([entropy(p, q), entropy(q, p)])


def test_best_fit_has_the_sample_mean_and_standard_deviation():
    counts = create_unit_histogram([0, 0, 1, 4, 6, 4, 1, 0, 0, 0])
    data = divergence_data.create_fit_data(counts, UNITS, divergence_data.list_spreads(counts))
    index, row = data["bestSelection"]
    assert (data["positions"][index], data["spreads"][row]) == pytest.approx((4, 1))


def test_descent_converges_on_w1_from_every_start_and_on_js_only_with_overlap():
    shifts = create_example_shifts("Twins")
    w1, js = (
        run["trajectories"][:, -1] for run in divergence_data.create_descent_data(shifts, UNITS)["runs"]
    )
    assert w1 == pytest.approx(shifts.default_index, abs=0.01)
    assert js[shifts.gaps < 1.65] == pytest.approx(shifts.default_index, abs=0.01)
    assert js[shifts.gaps > 1.75].tolist() == np.flatnonzero(shifts.gaps > 1.75).tolist()


def test_forecast_areas_equal_the_scores():
    data = create_default_forecast_data(from_histogram([3, 5, 2, 1, 3]))
    index = data["labels"].index("2")
    assert [term["values"][index] for term in data["terms"]] == pytest.approx([1 / 2, 9 / 7, 11 / 14])
    widths = np.diff(data["breakpoints"]) * np.ptp(data["positions"])
    assert widths[:3] @ data["squaredBelow"][:3] + widths[3:] @ (
        1 - data["squaredAbove"][3:]
    ) == pytest.approx(0.5)


def test_forecast_data_size_is_bounded_for_many_samples():
    data = create_default_forecast_data(from_samples(np.random.default_rng(0).normal(size=100_000)))
    assert max(len(data["breakpoints"]), len(data["labels"])) < 1000


def test_cross_entropy_is_equal_for_all_misses():
    data = crps_data.create_miss_data(
        from_histogram(examples.SHARP_FORECAST), create_unit_histogram(examples.SHARP_FORECAST), UNITS
    )
    cross_entropy, crps = (score["values"][0] for score in data["scores"])
    assert cross_entropy[6] == cross_entropy[15] == pytest.approx(np.log(100))
    assert (np.diff(crps[5:]) > 0).all()


def test_training_converges_to_sample_frequencies_or_to_the_median():
    data = crps_data.create_training_data(create_unit_histogram(examples.SKEWED_HEIGHTS), UNITS, 20)
    by_entropy, by_crps, by_w1 = (run["forecasts"][-1] for run in data["runs"])
    assert np.abs([by_entropy, by_crps] - data["frequencies"]).max() < 0.003
    assert by_w1[np.searchsorted(np.cumsum(data["frequencies"]), 0.5)] > 0.99


@pytest.mark.parametrize(
    ("positions", "is_date", "expected"),
    [
        (1.7e9 + np.array([0.02, 0.04]), False, ["1700000000.02", "1700000000.04"]),
        (np.array([18262.0, 18263]), True, ["2020-01-01", "2020-01-02"]),
        (np.array([18262.125, 18262.25]), True, ["2020-01-01 03:00", "2020-01-01 06:00"]),
    ],
)
def test_position_labels_distinguish_adjacent_positions(positions, is_date, expected):
    units = Units("days", is_date)
    assert [units.format_position(position) for position in units.round_positions(positions)] == expected
