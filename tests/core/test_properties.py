import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from otviz import barycenter, from_grid, from_samples, geodesic, mixture, objective, transport
from tests.core.strategies import exponents, non_grid_kinds, same_kind_distributions

times = st.floats(0, 1).map(lambda t: round(t, 3))


def compute_distance(a, b, p=2):
    return transport(a, b, p).distance


@given(same_kind_distributions(2), exponents)
def test_plan_has_input_marginals(pair, p):
    plan = transport(*pair, p).plan
    assert plan.sum(axis=1) == pytest.approx(pair[0].weights, abs=1e-12)
    assert plan.sum(axis=0) == pytest.approx(pair[1].weights, abs=1e-12)
    assert plan.data.min() > 0


@given(same_kind_distributions(2), exponents)
def test_distance_is_symmetric_and_zero_on_identity(pair, p):
    assert compute_distance(*pair, p) == pytest.approx(compute_distance(*pair[::-1], p), rel=1e-9)
    assert compute_distance(pair[0], pair[0], p) == 0


@given(same_kind_distributions(3), exponents)
def test_distance_satisfies_triangle_inequality(triple, p):
    a, b, c = triple
    assert compute_distance(a, c, p) <= compute_distance(a, b, p) + compute_distance(b, c, p) + 1e-9


@given(
    same_kind_distributions(2, non_grid_kinds),
    exponents,
    st.integers(-1000, 1000),
    st.sampled_from([1e-3, -2, 1e6]),
)
def test_distance_is_shift_invariant_and_homogeneous(pair, p, shift, scale):
    moved = [from_samples(item.points * scale + shift, item.weights) for item in pair]
    assert compute_distance(*moved, p) == pytest.approx(abs(scale) * compute_distance(*pair, p), rel=1e-7)


@given(same_kind_distributions(2, non_grid_kinds), times, times)
def test_geodesic_has_constant_speed(pair, s, t):
    path = geodesic(*pair)
    assert compute_distance(path(s), path(t)) == pytest.approx(abs(s - t) * compute_distance(*pair), abs=1e-6)


# These pairs have tied plans, among which padding to a common canvas would change the choice.
@example([from_grid([[2, 0, 2], [1, 2, 1], [2, 2, 1], [1, 1, 0]]), from_grid([[9, 13, 1e-6, 0.1, 78]])], 0.5)
@example(
    [
        from_grid([[1, 1, 2], [0, 0, 2], [2, 1, 0], [0, 1, 2], [2, 2, 1]]),
        from_grid([[0.998268513], [1.62244779e-05], [1.71526254e-03]]),
    ],
    0.5,
)
@given(same_kind_distributions(2), times)
def test_barycenter_of_two_is_the_geodesic_unless_an_input_beats_that_frame(pair, t):
    average, point = barycenter(pair, [1 - t, t]), geodesic(*pair)(t)
    objectives = [objective(candidate, pair, [1 - t, t]) for candidate in (average, point, *pair)]
    if pair[0].kind == "grid" and objectives[1] > min(objectives[2:]) - 1e-12:
        assert objectives[0] <= min(objectives[2:]) + 1e-12
    else:
        assert compute_distance(average, point) < 1e-6


@given(same_kind_distributions(2), times)
def test_mixture_is_w1_geodesic(pair, t):
    assert compute_distance(pair[0], mixture(pair, [1 - t, t]), 1) == pytest.approx(
        t * compute_distance(*pair, 1), abs=1e-9
    )


@given(same_kind_distributions(3))
def test_barycenter_is_deterministic_and_order_independent(triple):
    first, second = barycenter(triple, [1, 2, 3]), barycenter(triple[::-1], [3, 2, 1])
    assert np.array_equal(first.points, second.points)
    assert np.array_equal(first.weights, second.weights)


def test_mixture_has_sorted_distinct_points():
    mixed = mixture([from_samples([[1, 0], [0.0, 2]]), from_samples([[-0.0, 2], [0, -1]])], [1, 3])
    assert mixed.points.tolist() == [[0, -1], [0, 2], [1, 0]]
    assert mixed.weights.tolist() == [0.375, 0.5, 0.125]
