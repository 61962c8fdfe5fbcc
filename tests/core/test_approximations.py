import tracemalloc

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.special import expit, rel_entr

from otviz import InputError, from_grid, from_histogram, from_samples
from otviz.core.approximations.descent import descend_particles
from otviz.core.approximations.entropic import compute_sinkhorn_divergence, solve_sinkhorn
from otviz.core.approximations.gaussian import solve_gaussian
from otviz.core.approximations.quantization import quantize_points
from otviz.core.approximations.sliced import compute_sliced_distance, project_distribution
from tests.core.oracles import compute_lp_cost

RNG = np.random.default_rng(0)
P = from_samples(RNG.normal(size=(7, 2)), RNG.random(7) + 0.2)
Q = from_samples(RNG.normal(size=(9, 2)) * [2, 0.7] + [3, 1], RNG.random(9) + 0.2)
# The squared losses that `descend_particles` names, as functions of two distributions and a blur.
LOSSES = {
    "wasserstein": lambda a, b, _: compute_lp_cost(a, b, 2),
    "sinkhorn": lambda a, b, blur: solve_sinkhorn(a, b, blur).regularized_cost,
    "debiased": compute_sinkhorn_divergence,
    "sliced": lambda a, b, _: a.dimension * compute_sliced_distance(a, b) ** 2,
    "gaussian": lambda a, b, _: solve_gaussian(a, b).distance ** 2,
}
APPROXIMATIONS = list(LOSSES)[1:]
rows = st.tuples(st.integers(-4, 4), st.integers(-4, 4), st.integers(1, 5))
clouds = st.lists(rows, min_size=1, max_size=6).map(np.array).map(lambda r: from_samples(r[:, :2], r[:, 2]))


def transform_cloud(cloud, shift=0.0, scale=1.0):
    return from_samples(cloud.points * scale + shift, cloud.weights)


def compute_covariance(cloud):
    return np.cov(cloud.points.T, aweights=cloud.weights, bias=True)


@pytest.mark.parametrize("blur", [0.3, 1, 20])
def test_sinkhorn_matches_pot_log_domain_solver(blur):
    costs, a, b = cdist(P.points, Q.points, "sqeuclidean"), P.weights.copy(), Q.weights.copy()
    expected = ot.sinkhorn(a, b, costs, 2 * blur**2, method="sinkhorn_log", stopThr=1e-12, numItermax=10**5)
    result = solve_sinkhorn(P, Q, blur)
    assert result.plan == pytest.approx(expected, abs=1e-8)
    assert result.cost == pytest.approx((expected * costs).sum())
    penalty = 2 * blur**2 * rel_entr(expected, np.outer(a, b)).sum()
    assert result.regularized_cost == pytest.approx((expected * costs).sum() + penalty)


@pytest.mark.parametrize("blur", [0.5, 1, 5])
def test_sinkhorn_matches_logistic_formula_for_two_points(blur):
    result = solve_sinkhorn(from_samples([[0, 0], [2, 0]]), from_samples([[10, 1], [13, 5]]), blur)
    assert result.plan[0, 1] == pytest.approx(expit(-2 * 3 / (2 * blur**2)) / 2, rel=1e-4)


def test_sinkhorn_cost_matches_gaussian_closed_form():
    x, blur = np.linspace(-7, 7, 141), 0.8
    a, b = from_histogram(np.exp(-(x**2) / 2), x), from_histogram(np.exp(-(x**2) / 2), 2 * x + 5)
    covariance = (np.sqrt(4 * 2**2 + blur**4) - blur**2) / 2
    assert solve_sinkhorn(a, b, blur).cost == pytest.approx(5**2 + 1 + 2**2 - 2 * covariance, rel=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_sinkhorn_converges_on_outliers_near_ties_and_negligible_weights(seed):
    rng = np.random.default_rng(seed)
    weights = [1 + 1e-5 * rng.random((2, 15)), np.exp(-700 * rng.random((2, 15)))][seed % 2]
    points = rng.normal(size=(2, 15, 2)) ** [1, 5][seed // 2 % 2]
    a, b = map(from_samples, points, weights)
    result = solve_sinkhorn(a, b, np.ptp(points) * [2e-5, 1e-3, 2e-2][seed % 3])
    assert result.converged
    assert result.plan.sum(axis=1) == pytest.approx(a.weights, abs=1e-9)
    assert result.plan.sum(axis=0) == pytest.approx(b.weights, abs=1e-9)


def test_sinkhorn_limits_are_the_exact_cost_and_the_product_plan():
    assert solve_sinkhorn(P, Q, 1e-3).cost == pytest.approx(compute_lp_cost(P, Q, 2), rel=1e-7)
    assert solve_sinkhorn(P, Q, 1e200).plan == pytest.approx(np.outer(P.weights, Q.weights), rel=1e-6)
    shift = Q.weights @ Q.points - P.weights @ P.points
    assert compute_sinkhorn_divergence(P, Q, 1e200) == pytest.approx(shift @ shift, rel=1e-6)


@pytest.mark.parametrize("blur", [0.05, 1, 30])
def test_divergence_removes_the_bias_of_sinkhorn(blur):
    assert solve_sinkhorn(Q, Q, blur).regularized_cost > 1e-3
    assert compute_sinkhorn_divergence(Q, Q, blur) == 0
    assert compute_sinkhorn_divergence(Q, transform_cloud(Q, [3, 4]), blur) == pytest.approx(25)
    cross, source, target = (
        solve_sinkhorn(*pair, blur).regularized_cost for pair in ((P, Q), (P, P), (Q, Q))
    )
    assert compute_sinkhorn_divergence(P, Q, blur) == pytest.approx(cross - (source + target) / 2)


@given(clouds, clouds, st.floats(0.05, 5))
def test_approximations_respect_their_bounds(a, b, blur):
    exact_cost, result = compute_lp_cost(a, b, 2), solve_sinkhorn(a, b, blur)
    assert result.converged
    assert result.regularized_cost >= result.cost >= exact_cost - 1e-6
    assert compute_sliced_distance(a, b) ** 2 <= exact_cost / 2 + 1e-8
    assert solve_gaussian(a, b).distance ** 2 <= exact_cost + 1e-8


@pytest.mark.parametrize("dimension", [1, 2, 3, 100])
def test_sliced_distance_of_a_translation_is_its_length_over_root_dimension(dimension):
    points = np.random.default_rng(1).normal(size=(20, dimension))
    assert compute_sliced_distance(from_samples(points), from_samples(points + 3)) == pytest.approx(3)


def test_sliced_distance_is_the_root_mean_square_over_projections():
    directions = [(np.cos(angle), np.sin(angle)) for angle in np.arange(5) * np.pi / 5]
    costs = [compute_lp_cost(project_distribution(P, d), project_distribution(Q, d), 2) for d in directions]
    assert compute_sliced_distance(P, Q, 5) == pytest.approx(np.sqrt(np.mean(costs)))


def test_sliced_distance_from_a_point_is_the_second_moment_over_dimension():
    points = np.random.default_rng(1).normal(size=(30, 3))
    distance = compute_sliced_distance(from_samples([[0, 0, 0]]), from_samples(points))
    assert distance**2 == pytest.approx((points**2).mean())


def test_sliced_memory_does_not_grow_with_direction_count():
    a, b = map(from_samples, np.random.default_rng(0).integers(0, 2, (2, 40_000, 2)))
    tracemalloc.start()
    compute_sliced_distance(a, b, 30)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 60e6  # One call to POT with all 30 directions takes over 200 MB.


@pytest.mark.parametrize("thickness", [1, 0.02, 1e-3])
def test_gaussian_distance_and_geodesic_match_bures_formulas(thickness):
    source = transform_cloud(P, scale=np.array([1, thickness]))
    a, b = compute_covariance(source), compute_covariance(Q)
    cross_root, shift = sqrtm(sqrtm(a) @ b @ sqrtm(a)), Q.weights @ Q.points - source.weights @ source.points
    result = solve_gaussian(source, Q)
    assert result.distance**2 == pytest.approx(shift @ shift + np.trace(a + b - 2 * cross_root))
    linear_map = np.linalg.inv(sqrtm(a)) @ cross_root @ np.linalg.inv(sqrtm(a))
    for t in (0, 0.3, 1):
        partial_map = (1 - t) * np.eye(2) + t * linear_map
        mean, covariance = result.compute_moments(t)
        assert mean == pytest.approx(source.weights @ source.points + t * shift)
        assert covariance == pytest.approx(partial_map @ a @ partial_map, rel=1e-6)


@pytest.mark.parametrize(
    ("source", "target", "expected_cost"),
    [
        ([[1, 2]], [[4, 6]], 25),
        ([[0, 0]], [[-3, -4], [3, 4]], 25),
        ([[-1, -1], [1, 1]], [[-2, 2], [2, -2]], 10),
        ([[-1, -3], [1, 3]], [[-2, -6], [2, 6]], 10),
    ],
)
def test_gaussian_handles_singular_covariances(source, target, expected_cost):
    result = solve_gaussian(from_samples(source), from_samples(target))
    assert result.distance**2 == pytest.approx(expected_cost)
    assert result.compute_moments(1)[1] == pytest.approx(compute_covariance(from_samples(target)))


def test_gaussian_distance_is_zero_to_round_off_for_equal_inputs():
    assert solve_gaussian(Q, Q).distance < 1e-12


@pytest.mark.parametrize("loss", APPROXIMATIONS)
@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 1), (0, 1e-9), (0, 1e120), (0, 1e-120)])
def test_loss_is_invariant_to_offset_and_unit(loss, offset, unit):
    a, b = (transform_cloud(cloud, offset, unit) for cloud in (P, Q))
    assert LOSSES[loss](a, b, 0.5 * unit) / unit**2 == pytest.approx(LOSSES[loss](P, Q, 0.5), rel=1e-6)


def test_sinkhorn_plan_is_unchanged_by_a_distant_target():
    distant = solve_sinkhorn(P, transform_cloud(Q, 1e6), 0.2)
    assert distant.plan == pytest.approx(solve_sinkhorn(P, Q, 0.2).plan, abs=1e-7)


@pytest.mark.parametrize("loss", APPROXIMATIONS)
def test_loss_reads_grids_in_physical_units_and_skips_empty_pixels(loss):
    a, b = np.zeros((2, 6, 6))
    a[0, 0] = b[4, 3] = 1
    assert LOSSES[loss](from_grid(a, pixel_size=2), from_grid(b, pixel_size=2), 1) == pytest.approx(100)


@pytest.mark.parametrize("loss", LOSSES)
def test_descent_step_follows_the_finite_difference_gradient(loss):
    direction, delta = np.random.default_rng(2).normal(size=P.points.shape), 1e-5
    higher, lower = (LOSSES[loss](transform_cloud(P, sign * delta * direction), Q, 0.8) for sign in (1, -1))
    start, end = descend_particles(P, Q, loss, blur=0.8, step_count=1, step_size=0.3)
    gradient = -2 * P.weights[:, None] * (end - start) / 0.3
    assert (gradient * direction).sum() == pytest.approx((higher - lower) / (2 * delta), rel=1e-3)


def test_exact_descent_follows_the_geodesic_of_the_optimal_assignment():
    x, y = np.random.default_rng(3).normal(size=(2, 12, 2))
    assigned = y[linear_sum_assignment(cdist(x, y, "sqeuclidean"))[1]]
    expected = [assigned + 0.7**step * (x - assigned) for step in range(6)]
    assert descend_particles(from_samples(x), from_samples(y), step_count=5) == pytest.approx(
        np.array(expected)
    )


@pytest.mark.parametrize("loss", LOSSES)
def test_descent_leaves_points_of_zero_mass_in_position(loss):
    positions = descend_particles(from_histogram([1, 0]), from_histogram([1], [8]), loss, blur=1, step_size=1)
    assert positions[-1] == pytest.approx([8, 1])


def test_progress_increases_and_can_cancel():
    fractions = []
    compute_sinkhorn_divergence(P, Q, 0.05, progress=lambda update: fractions.append(update.fraction))
    assert fractions == sorted(fractions)
    assert 2 / 3 <= fractions[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        descend_particles(P, Q, progress=lambda _: 1 / 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve_sinkhorn(P, Q, 0), "blur is 0"),
        (lambda: solve_sinkhorn(P, Q, np.nan), "blur is nan"),
        (lambda: solve_sinkhorn(P, from_samples([1, 2]), 1), "one kind"),
        (lambda: solve_sinkhorn(*[from_samples(np.arange(4097))] * 2, 1), "4,097 by 4,097"),
        (lambda: compute_sinkhorn_divergence(from_samples([0]), from_samples(np.arange(4097)), 1), "limit"),
        (lambda: solve_sinkhorn(from_samples([0]), from_samples([1e200]), 1), "larger unit"),
        (lambda: solve_gaussian(from_samples([-1e308]), from_samples([1e308])), "larger unit"),
        (lambda: solve_gaussian(*[from_samples(np.ones((1, 2049)))] * 2), "2,049 coordinates"),
        (lambda: solve_gaussian(P, Q).compute_moments(2), "t is 2"),
        (lambda: compute_sliced_distance(P, Q, 1.5), "direction_count is 1.5"),
        (lambda: project_distribution(P, [0, 0]), "non-zero"),
        (lambda: descend_particles(P, Q, "sinkhorn"), "blur is None"),
        (lambda: descend_particles(P, Q, "exact"), "loss is 'exact'"),
        (lambda: descend_particles(P, Q, step_count=10**9), "step_count"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_quantization_preserves_mass_and_mean_and_isolates_an_outlier():
    points = np.vstack([np.random.default_rng(0).random((3000, 2)), [[50, 50]]])
    weights = np.full(3001, 1 / 3001)
    centroids, masses = quantize_points(points, weights, 40)
    assert (len(masses), masses.sum()) == (40, pytest.approx(1))
    assert masses @ centroids == pytest.approx(points.mean(axis=0))
    assert cdist(points, centroids).min(axis=1).max() < 0.2


def test_quantization_merges_repeated_points():
    centroids, masses = quantize_points(np.repeat([[0.1, 0.7], [0.3, 0.2]], 50, axis=0), np.ones(100), 40)
    assert sorted(centroids.round(12).tolist()) == [[0.1, 0.7], [0.3, 0.2]]
    assert masses.tolist() == [50, 50]
