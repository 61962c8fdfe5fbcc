import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logsumexp

from otviz import InputError, from_histogram
from otviz.core.sinkhorn import iterate_sinkhorn
from otviz.core.sinkhorn_kernel import compute_log_row_sums
from tests.core.oracles import compute_cost_matrix, compute_lp_cost

P, Q = from_histogram([3, 5, 2, 1, 3]), from_histogram([2, 3, 4, 5])
lines = st.lists(st.integers(0, 9), min_size=1, max_size=7).filter(any).map(from_histogram)


def get_last_step(*arguments, **options):
    return list(iterate_sinkhorn(*arguments, **options))[-1]


def test_log_row_sums_match_scipy_despite_underflow():
    rng = np.random.default_rng(0)
    matrix, g = rng.normal(-5000, 30, (6, 9)), rng.normal(0, 30, 9)
    assert compute_log_row_sums(matrix, g) == pytest.approx(logsumexp(matrix + g, axis=1), rel=1e-14)


def test_half_steps_scale_rows_then_columns():
    steps = list(iterate_sinkhorn(P, Q, 0.8, single_step_count=10, max_step_count=10))
    assert [step.half_steps for step in steps] == list(range(11))
    plan = steps[0].plan
    for step in steps[1:]:
        if step.half_steps % 2:
            plan = plan * (P.weights / plan.sum(axis=1))[:, None]
        else:
            plan = plan * Q.weights / plan.sum(axis=0)
        assert step.plan == pytest.approx(plan, rel=1e-12)
        error = np.abs(plan.sum(axis=1) - P.weights).sum() + np.abs(plan.sum(axis=0) - Q.weights).sum()
        assert step.error == pytest.approx(error)


@pytest.mark.parametrize("blur", [0.2, 0.7, 3])
def test_sinkhorn_limit_matches_pot(blur):
    costs = compute_cost_matrix(P, Q, 2)
    masses = P.weights.copy(), Q.weights.copy()
    expected = ot.sinkhorn(*masses, costs, 2 * blur**2, method="sinkhorn_log", stopThr=1e-13, numItermax=9999)
    step = get_last_step(P, Q, blur, tolerance=1e-12)
    assert step.converged
    assert step.plan == pytest.approx(expected, abs=1e-10)
    assert step.cost == pytest.approx((expected * costs).sum())


@pytest.mark.parametrize("blur", [0.3, 1, 5])
def test_sinkhorn_two_point_plan_matches_logistic_formula(blur):
    a, b = from_histogram([1, 1], [0, 2]), from_histogram([1, 1], [10, 13])
    assert get_last_step(a, b, blur).plan[0, 1] == pytest.approx(expit(-2 * 3 / (2 * blur**2)) / 2, rel=1e-8)


def test_sinkhorn_cost_matches_gaussian_closed_form():
    x = np.linspace(-7, 7, 141)
    a, b = from_histogram(np.exp(-(x**2) / 2), x), from_histogram(np.exp(-(x**2) / 2), 2 * x + 5)
    blur = 0.8
    covariance = (np.sqrt(4 * 2**2 + blur**4) - blur**2) / 2
    assert get_last_step(a, b, blur).cost == pytest.approx(5**2 + 1 + 2**2 - 2 * covariance, rel=1e-7)


def test_sinkhorn_cost_approaches_exact_cost_at_small_blur():
    step = get_last_step(P, Q, 0.03)
    assert step.converged
    assert step.cost == pytest.approx(compute_lp_cost(P, Q, 2), rel=1e-7)


@pytest.mark.parametrize(("start", "shift", "unit"), [(0, 1e3, 1), (1.7e9, 3, 1), (0, 1e12, 1), (0, 0, 1e-9)])
def test_sinkhorn_is_invariant_to_shift_and_unit(start, shift, unit):
    a = from_histogram(P.weights, start + unit * P.points)
    b = from_histogram(Q.weights, start + shift + unit * Q.points)
    expected, actual = get_last_step(P, Q, 0.2), get_last_step(a, b, 0.2 * unit)
    assert actual.half_steps == expected.half_steps
    assert actual.plan == pytest.approx(expected.plan, abs=1e-12)


def test_sinkhorn_handles_distant_inputs_at_small_blur():
    a, b = from_histogram([1, 1], [0, 10]), from_histogram([1, 1], [30, 40])
    assert get_last_step(a, b, np.sqrt(0.1 / 2)).cost == pytest.approx(900)


def test_sinkhorn_reports_not_converged_at_iteration_limit():
    step = get_last_step(P, Q, 0.01, max_step_count=50)
    assert (step.half_steps, step.converged) == (50, False)
    assert step.error > 0.01


@given(lines, lines, st.floats(0.05, 10))
def test_sinkhorn_error_decreases_and_converged_cost_exceeds_optimum(a, b, blur):
    steps = list(iterate_sinkhorn(a, b, blur, single_step_count=6, max_step_count=4000))
    assert np.all(np.diff([step.error for step in steps[1:]]) < 1e-10)
    assert all(step.plan.sum() == pytest.approx(1) for step in steps)
    assert not steps[-1].plan[a.weights == 0].any()
    assert not steps[-1].converged or steps[-1].cost > compute_lp_cost(a, b, 2) - 1e-6


@pytest.mark.parametrize("blur", [0, -1, 1e-30, np.nan, np.inf, "wide"])
def test_sinkhorn_rejects_invalid_blur(blur):
    with pytest.raises(InputError, match="Give a length of at least 4e-05"):
        get_last_step(P, Q, blur)


def test_sinkhorn_rejects_oversized_input():
    large_line = from_histogram(np.ones(1001))
    with pytest.raises(InputError, match="fewer bins"):
        get_last_step(large_line, large_line, 1)
    with pytest.raises(InputError, match="larger unit"):
        get_last_step(from_histogram([1], [0]), from_histogram([1], [1e200]), 1)


@pytest.mark.parametrize("excess", [1e-3, 1e-5])
def test_newton_finishes_a_stalled_iteration_at_its_limit(excess):
    a, b = from_histogram([0.5, 0, 0.5]), from_histogram([0.5 + excess, 0, 0.5 - excess])
    assert not get_last_step(a, b, 0.01, max_step_count=20_000).converged
    step = get_last_step(a, b, 0.01, max_step_count=20_000, finish_with_newton=True)
    assert step.converged
    assert step.newton_steps > 0
    assert step.plan == pytest.approx(np.array([[0.5, 0, 0], [0, 0, 0], [excess, 0, 0.5 - excess]]), abs=1e-9)
