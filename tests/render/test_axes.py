import numpy as np
import pytest

from otviz.render.axes import compute_square_bounds, create_axis


def test_create_axis_has_round_ticks():
    labels = [label for _, label in create_axis(-0.25, 0.31)["ticks"]]
    assert labels == ["-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]


def test_compute_square_bounds_uses_one_scale_unless_extents_differ_widely():
    width, height = np.ptp(compute_square_bounds(np.array([[0.0, 0], [3, 1]])), axis=1)
    assert width == pytest.approx(height)
    width, height = np.ptp(compute_square_bounds(np.array([[0.0, 0], [3000, 1]])), axis=1)
    assert width == pytest.approx(3000 * height)


@pytest.mark.parametrize(
    ("low", "high", "label", "day"),
    [
        (19_700, 20_000, "2024-01", 19_723),
        (-4000, 9000, "1980", 3652),
        (19_722.5, 19_726, "2024-01-02", 19_724),
        (19_723.1, 19_723.9, "2024-01-01 12:00", 19_723.5),
    ],
)
def test_create_axis_positions_date_ticks_by_days_since_1970(low, high, label, day):
    ticks = {
        text: low + fraction * (high - low) for fraction, text in create_axis(low, high, dates=True)["ticks"]
    }
    assert ticks[label] == pytest.approx(day)
    assert 2 <= len(ticks) <= 7
