"""The statements on the page of approximations, checked on the data that its figures draw."""

from functools import cache

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import otviz
from otviz.jobs.client import JobClient
from otviz.presets.clouds import CLOUDS
from otviz.render.payload import pack_payload
from otviz.ui.features.decks.redaction import redact_values
from otviz.ui.features.lessons.approximations.clouds import create_cloud_pair, create_misleading_pair
from otviz.ui.features.lessons.approximations.definition import APPROXIMATIONS_PAGE
from otviz.ui.features.lessons.approximations.figure_data import create_comparison_data

SECTION_NAMES = ["entropic", "debiasing", "sliced", "gaussian", "descent", "summary"]
SOURCE, TARGET = (CLOUDS[name][:, :2] for name in ("Blob", "Three clusters"))
VIEW_LENGTH = np.ptp(np.vstack([SOURCE, TARGET]), axis=0).max()


def build_figures(section, **values):
    return APPROXIMATIONS_PAGE.build_final_figures(values, section, JobClient(lambda: False))


@cache
def get_default_data(name):
    return build_figures(SECTION_NAMES.index(name))[0].data["solverData"]


def compute_assignment_cost(x, y):
    costs = cdist(x, y, "sqeuclidean")
    return costs[linear_sum_assignment(costs)].mean()


def compute_comparison(source, target):
    return create_comparison_data(create_cloud_pair(source, target, "m"), lambda _: None)


def create_drawing(points):
    return {"drawing": {"points": [[*point, 1] for point in points], "frame": [[0, 10], [0, 10]]}}


def test_sections_keep_their_indices_and_serialize():
    figures = [figure for section in range(7) for figure in build_figures(section)]
    assert [figure.name for figure in figures] == SECTION_NAMES
    assert all(figure.data["solverData"] and pack_payload(figure.data) for figure in figures)


def test_errors_are_relative_to_the_optimal_assignment():
    data, exact_cost = get_default_data("summary"), compute_assignment_cost(SOURCE, TARGET)
    assert data["exact"]["value"] == pytest.approx(exact_cost)
    estimates = [data["gaussian"]["estimate"], data["sliced"]["estimate"], data["sliced"]["doubled"]]
    estimates += [run[name] for run in data["runs"] for name in ("cost", "regularized", "debiased")]
    for estimate in estimates:
        assert estimate["relativeError"] == pytest.approx(estimate["value"] / exact_cost - 1, abs=1e-9)
        assert estimate["seconds"] > 0


def test_blur_spreads_the_plan_and_raises_its_cost_above_the_exact_one():
    data = get_default_data("entropic")
    assert all(run["converged"] for run in data["runs"])
    assert (np.diff([data["exact"]["value"], *(run["cost"]["value"] for run in data["runs"])]) > 0).all()
    segment_counts = [len(run["plan"]["rows"]) for run in data["runs"]]
    assert len(data["exactPlan"]["rows"]) < segment_counts[0] < segment_counts[5]
    for run in data["runs"]:
        plan = run["plan"]
        drawn_cost = plan["masses"] @ ((SOURCE[plan["rows"]] - TARGET[plan["columns"]]) ** 2).sum(axis=1)
        assert drawn_cost == pytest.approx(run["cost"]["value"], rel=0.03)


def test_loss_of_a_cloud_to_itself_is_positive_and_pulls_points_inward():
    data = get_default_data("debiasing")
    for run in data["runs"]:
        cross, source, target = run["terms"]
        assert min(source, target) > 0
        assert cross == run["regularized"]["value"] > run["cost"]["value"]
        assert run["debiased"]["value"] == pytest.approx(cross - (source + target) / 2)
    spreads = [run["shrunkTarget"].var(axis=0).sum() for run in data["runs"][3:]]
    assert (np.diff([data["target"]["points"].var(axis=0).sum(), *spreads]) < 0).all()


@pytest.mark.parametrize("shift", [(0, 0), (3, 4)])
def test_debiased_doubled_sliced_and_gaussian_values_equal_a_squared_shift(shift):
    data = compute_comparison(otviz.from_samples(TARGET[::6]), otviz.from_samples(TARGET[::6] + shift))
    estimates = [*(run["debiased"] for run in data["runs"]), data["sliced"]["doubled"]]
    for estimate in [*estimates, data["gaussian"]["estimate"]]:
        assert estimate["value"] == pytest.approx(np.dot(shift, shift), rel=1e-6, abs=0)
        assert estimate["error"] == 0


def test_slices_match_sorted_projections_and_average_to_at_most_half_the_exact_cost():
    data = get_default_data("sliced")
    slices = data["sliced"]["slices"]
    assert len(slices) == 90
    for entry in slices:
        radians = np.radians(entry["angle"])
        x, y = (points @ [np.cos(radians), np.sin(radians)] for points in (SOURCE, TARGET))
        expected_cost, plan = np.mean((np.sort(x) - np.sort(y)) ** 2), entry["plan"]
        assert entry["cost"] == pytest.approx(expected_cost)
        assert plan["masses"] @ (x[plan["rows"]] - y[plan["columns"]]) ** 2 == pytest.approx(expected_cost)
    mean_cost = np.mean([entry["cost"] for entry in slices])
    assert data["sliced"]["estimate"]["value"] == pytest.approx(mean_cost)
    assert mean_cost < data["exact"]["value"] / 2


@pytest.mark.parametrize("t", [0, 0.4, 1])
def test_drawn_ellipse_is_at_two_standard_deviations_of_the_geodesic(t):
    gaussian = get_default_data("gaussian")["gaussian"]
    result = otviz.solve_gaussian(otviz.from_samples(SOURCE), otviz.from_samples(TARGET))
    vertices = VIEW_LENGTH * ((1 - t) * gaussian["outlines"][0] + t * gaussian["outlines"][1])
    offsets = vertices - vertices.mean(axis=0)
    precision = np.linalg.inv(result.compute_moments(t)[1])
    assert (offsets @ precision * offsets).sum(axis=1) == pytest.approx(4, rel=1e-4)
    assert gaussian["estimate"]["error"] < 0


def test_ring_and_cross_have_one_ellipse_and_score_zero():
    pair, data = create_misleading_pair(), get_default_data("gaussian")["misleading"]
    ring, cross = pair.source.points, pair.target.points
    assert np.cov(ring.T) == pytest.approx(np.cov(cross.T))
    assert data["gaussian"]["estimate"]["value"] == 0
    assert data["exact"]["value"] == pytest.approx(compute_assignment_cost(ring, cross))
    assert data["exact"]["value"] > 3


def test_descent_bunches_under_sinkhorn_and_stops_early_under_the_gaussian_loss():
    data = get_default_data("descent")
    target = VIEW_LENGTH * data["target"]["points"]
    for run in data["runs"]:
        paths = run["paths"]
        ends = {loss: VIEW_LENGTH * path["positions"][-1] for loss, path in paths.items()}
        for loss, end in ends.items():
            assert paths[loss]["exactCosts"][-1] == pytest.approx(
                compute_assignment_cost(end, target), abs=1e-5
            )
        spacings = {loss: np.median(np.sort(cdist(end, end))[:, 1]) for loss, end in ends.items()}
        assert spacings["sinkhorn"] < 0.8 * min(spacings["wasserstein"], spacings["debiased"])
        assert np.cov(ends["gaussian"].T) == pytest.approx(np.cov(target.T), abs=1e-3)
        assert paths["gaussian"]["finalLoss"] < 1e-6 < 1 < paths["gaussian"]["exactCosts"][-1]
    exact_costs = data["runs"][0]["paths"]["wasserstein"]["exactCosts"]
    assert exact_costs[1] == pytest.approx((1 - 0.3) ** 2 * exact_costs[0])


def test_a_point_that_cannot_split_keeps_a_positive_exact_cost():
    values = {"source": create_drawing([(1, 1)]), "target": create_drawing([(5, 3), (5, 7)])}
    run = build_figures(4, **values)[0].data["solverData"]["runs"][0]
    assert run["paths"]["wasserstein"]["finalLoss"] == pytest.approx(4)


def test_large_image_is_reduced_to_200_points_with_y_pointing_up():
    masses = np.zeros((2, 60, 20))
    masses[0, :20], masses[1, 40:] = 1, 1
    pair = create_cloud_pair(*map(otviz.from_grid, masses), "pixels")
    assert (pair.is_reduced, len(pair.source.weights), len(pair.target.weights)) == (True, 200, 200)
    shift = pair.target.weights @ pair.target.points - pair.source.weights @ pair.source.points
    assert shift == pytest.approx([0, -40])


@pytest.mark.parametrize(
    ("source", "target", "expected_cost"),
    [
        ([[1, 1]], [[1, 1]], 0),
        ([[0, 0]], [[1e-7, 0]], 1e-14),
        ([[-1, 0], [1, 0]], [[0, -2], [0, 2]], 5),
        ([[0, 0], [1, 0]], [[1e12, 0], [1e12 + 1, 0]], 1e24),
    ],
)
def test_degenerate_pair_has_finite_data(source, target, expected_cost):
    data = compute_comparison(otviz.from_samples(source), otviz.from_samples(target))
    assert pack_payload(data)
    assert data["gaussian"]["estimate"]["value"] == pytest.approx(expected_cost, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("source", "message"),
    [({}, "Both sides need some mass"), (create_drawing([(1e-200, 0)]), "too extreme to square")],
)
def test_unusable_pair_shows_a_message(source, message):
    for section in (0, 4):
        data = build_figures(section, source=source, target=create_drawing([(0, 0)]))[0].data
        assert data["solverData"] is None
        assert message in data["problem"]


@pytest.mark.parametrize(("kind", "is_shared"), [("points", True), ("images", False)])
def test_only_the_shown_kind_of_input_leaves_the_browser(kind, is_shared):
    upload = {
        "name": "a.csv",
        "data": b"x,y,name\n1,2,Secret\n3,5,Other\n",
        "options": {"columns": ["x", "y"]},
    }
    values = redact_values("approximations", {"kind": kind, "source": {"upload": upload}})
    assert ("source" in values) == is_shared
    assert "Secret" not in repr(values)
