import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

import otviz
from otviz.core.solvers import partial, partial_line

EXAMPLE_A = otviz.from_histogram([3, 5, 2, 1, 3]), otviz.from_histogram([2, 3, 4, 5, 0])


def compute_lengths(a, b):
    return cdist(a.points.reshape(len(a.points), -1), b.points.reshape(len(b.points), -1))


def get_masses(result):
    return result.source.weights * result.totals[0], result.target.weights * result.totals[1]


def compute_dense_partial_cost(result):
    """POT's optimum with a dummy point on each side."""
    (a, b), penalty = get_masses(result), result.max_distance**result.p / 2
    lengths = np.minimum(compute_lengths(result.source, result.target), 2 * result.max_distance)
    costs = np.pad(lengths**result.p, (0, 1), constant_values=penalty)
    costs[-1, -1], scale = 0, a.sum() + b.sum()
    return scale * ot.emd2(np.r_[a, b.sum()] / scale, np.r_[b, a.sum()] / scale, costs, numItermax=10**8)


def check_result(result, expected_cost):
    """The cost, the marginals, the length of every move, and the dual certificate."""
    (a, b), lengths, plan = get_masses(result), compute_lengths(result.source, result.target), result.plan
    tolerance = 1e-11 * max(result.totals)
    assert result.cost == pytest.approx(expected_cost, rel=1e-9, abs=1e-13)
    assert result.distance == pytest.approx(result.cost ** (1 / result.p))
    assert result.gap < 1e-9
    assert plan.sum(axis=1) + result.destroyed_mass == pytest.approx(a, abs=tolerance)
    assert plan.sum(axis=0) + result.created_mass == pytest.approx(b, abs=tolerance)
    assert (lengths[plan.row, plan.col] <= result.max_distance).all()
    u, v = result.potentials
    costs = np.minimum(lengths, result.max_distance) ** result.p
    assert (u[:, None] + v - costs).max() <= 1e-11 * result.max_distance**result.p
    assert a @ u + b @ v == pytest.approx(result.cost, rel=1e-8, abs=1e-10)


@pytest.mark.parametrize(
    ("p", "max_distance", "expected"), [(1, 0.5, 3), (1, 1, 6), (1, 1.5, 6.5), (1, 10, 8), (2, 1.5, 7.25)]
)
def test_example_a_has_the_known_costs_in_blocks(p, max_distance, expected):
    check_result(otviz.transport(*EXAMPLE_A, p, max_distance, normalize=False), expected)
    check_result(otviz.transport(*EXAMPLE_A, p, max_distance), expected / 14)


@settings(max_examples=60)
@given(
    st.data(),
    st.integers(1, 3),
    st.sampled_from([1, 1.5, 2, 4]),
    st.sampled_from([0.3, 1, 2.5, 40]),
    st.booleans(),
)
def test_small_problems_match_linear_programming(data, dimension, p, max_distance, normalize):
    rows = st.lists(st.tuples(*[st.integers(0, 5)] * (dimension + 1)), min_size=1, max_size=7)
    tables = (np.array(data.draw(rows.filter(lambda table: any(row[0] for row in table)))) for _ in range(2))
    source, target = (
        otviz.from_samples(table[:, 1:] if dimension > 1 else table[:, 1], table[:, 0]) for table in tables
    )
    result = otviz.transport(source, target, p, max_distance, normalize)
    (a, b), penalty = get_masses(result), max_distance**p / 2
    constraints = np.r_[np.kron(np.eye(len(a)), np.ones(len(b))), np.kron(np.ones(len(a)), np.eye(len(b)))]
    costs = compute_lengths(source, target) ** p
    plan = linprog((costs - 2 * penalty).ravel(), constraints, np.r_[a, b]).x
    check_result(result, costs.ravel() @ plan + penalty * round(a.sum() + b.sum() - 2 * plan.sum(), 13))


@pytest.mark.parametrize("kind", ["line", "cloud", "grid"])
@pytest.mark.parametrize(
    ("p", "max_distance", "normalize"), [(2, 0.4, True), (2, 4, False), (1, 9, True), (3, 90, False)]
)
def test_large_problems_match_dense_pot(kind, p, max_distance, normalize):
    generator = np.random.default_rng(0)

    def create_side(scale):
        masses = scale * generator.random(576) ** 3 * (generator.random(576) > 0.1)
        if kind == "grid":
            return otviz.from_grid(masses.reshape(24, 24) * np.linspace(1, scale**2, 24))
        return otviz.from_samples(
            generator.normal(scale, 2 * scale, (576, 2) if kind == "cloud" else 576), masses
        )

    result = otviz.transport(create_side(1), create_side(2), p, max_distance, normalize)
    check_result(result, compute_dense_partial_cost(result))


def test_distance_below_the_spacing_gives_total_variation_and_the_mixture():
    assert otviz.transport(*EXAMPLE_A, 2, 0.5).cost == pytest.approx(0.25 * otviz.tv(*EXAMPLE_A))
    assert (
        otviz.tv(otviz.geodesic(*EXAMPLE_A, max_distance=0.5)(0.25), otviz.mixture(EXAMPLE_A, [3, 1])) < 1e-12
    )


def test_outlier_is_destroyed_in_any_units():
    for offset, scale in ((0, 1), (1.7e9, 1), (0, 1e-9)):
        source, target = (
            otviz.from_samples(offset + scale * np.array(values)) for values in ([0, 10, 1e6], [1, 11])
        )
        result = otviz.transport(source, target, max_distance=3 * scale, normalize=False)
        assert result.cost == pytest.approx((2 + 4.5) * scale**2, rel=1e-9, abs=0)
        assert result.destroyed_mass == pytest.approx([0, 0, 1])
        assert result.compute_displacements() / scale == pytest.approx([1, 1, 0])


def test_geodesic_moves_fades_and_keeps_totals():
    source, target = otviz.from_samples([0, 50], [2, 1]), otviz.from_samples([4, 90], [2, 5])
    middle = otviz.geodesic(source, target, max_distance=10, normalize=False)(0.25)
    assert dict(zip(middle.points, middle.weights * middle.total_mass, strict=True)) == pytest.approx(
        {1: 2, 50: 0.75, 90: 1.25}
    )


def test_balanced_transport_destroys_nothing_and_scales_with_kept_totals():
    result = otviz.transport(*EXAMPLE_A, 1, normalize=False)
    assert (result.cost, result.plan.sum()) == pytest.approx((8, 14))
    assert not result.destroyed_mass.any()
    assert not result.created_mass.any()


@pytest.mark.parametrize(
    "options", [{"normalize": False}, {"max_distance": 0}, {"max_distance": float("nan")}]
)
def test_invalid_options_raise(options):
    with pytest.raises(otviz.InputError, match="max_distance"):
        otviz.transport(otviz.from_samples([0]), otviz.from_samples([1, 2]), **options)


@pytest.mark.parametrize("count", [200, 900])
def test_line_plan_with_max_distance_is_monotone_for_p_1(count):
    rng = np.random.default_rng(0)
    a, b = (otviz.from_samples(rng.normal(mean, 1, count)) for mean in (0, 1))
    result = otviz.transport(a, b, 1, 1.0)
    starts, ends, _ = result.pieces
    assert (np.diff(ends[np.lexsort((ends, starts))]) >= 0).all()
    assert np.abs(ends - starts).max() <= 1
    assert result.gap < 1e-9


POSITION_SAMPLERS = {
    "repeated integers": lambda generator, count: generator.integers(0, 12, count),
    "rounded": lambda generator, count: generator.normal(size=count).round(1),
    "lattice": lambda _, count: 0.1 * np.arange(count),
    "normal": lambda generator, count: generator.normal(generator.normal(), 2, count),
    "long tails": lambda generator, count: generator.standard_cauchy(count),
}


@settings(max_examples=150)
@given(
    st.integers(0, 2**32),
    st.sampled_from(list(POSITION_SAMPLERS)),
    st.sampled_from([1, 1.5, 2, 4]),
    st.sampled_from([0.1, 0.3, 1, 2, 5]),
    st.booleans(),
)
def test_shooting_on_lines_matches_dense_pot(seed, sampler_name, p, max_distance, normalize):
    generator = np.random.default_rng(seed)

    def create_side():
        count = generator.integers(1, 80)
        masses = (None, generator.random(count), generator.integers(1, 4, count))[generator.integers(3)]
        return otviz.from_samples(POSITION_SAMPLERS[sampler_name](generator, count), masses)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partial_line, "_MIN_POINT_COUNT", 0)
        patch.setattr(partial_line, "_BATCH_SIZE", 25)
        patch.setattr(partial, "_MAX_SHORT_ARCS_PER_POINT", -1)
        result = otviz.transport(create_side(), create_side(), p, max_distance, normalize)
    check_result(result, compute_dense_partial_cost(result))


@pytest.mark.parametrize("p", [1, 2])
def test_long_line_needs_no_column_generation(monkeypatch, p):
    """The closed form: a fifth of the source is out of reach, and the rest lies on the target."""
    monkeypatch.delattr(partial, "solve_by_column_generation")
    positions = np.linspace(0, 1, 4000).round(3)
    source, target = otviz.from_samples(np.r_[positions, 5 + positions[:1000]]), otviz.from_samples(positions)
    result = otviz.transport(source, target, p, max_distance=0.5, normalize=False)
    assert result.cost == pytest.approx(1000 * 0.5**p / 2)
    assert result.destroyed_mass == pytest.approx(np.r_[np.zeros(4000), np.ones(1000)], abs=1e-9)


def test_move_of_just_the_maximum_distance_is_never_made():
    positions = 1.3 * np.arange(200)
    result = otviz.transport(*(otviz.from_samples(positions + shift) for shift in (0, 0.3)), max_distance=0.3)
    assert result.destroyed_mass.sum() == pytest.approx(1)
