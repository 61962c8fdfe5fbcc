"""Lengths on grids that were resampled from files."""

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

import otviz
from otviz import InputError, fit, from_grid, read, transport
from otviz.core.grid_alignment import describe_grid_unit
from otviz.render.animation.grid_animation import create_grid_animation
from tests.core.oracles import compute_cost_matrix
from tests.core.strategies import create_random_masses, exponents, seeds


@pytest.fixture
def write_square(tmp_path):
    def write(left, shape=(256, 256)):
        pixels = np.zeros(shape, np.uint8)
        pixels[32:64, left : left + 32] = 255
        path = tmp_path / f"{left}-{shape[0]}-{shape[1]}.png"
        Image.fromarray(pixels).save(path)
        return path

    return write


@pytest.mark.parametrize("shape", [(256, 256), (96, 256)])
@pytest.mark.parametrize(("size", "tolerance"), [(64, 1e-9), (100, 0.005), (128, 1e-9), (512, 1e-9)])
def test_distance_is_in_file_pixels_at_any_size(write_square, shape, size, tolerance):
    grids = [read(write_square(left, shape), size=size) for left in (20, 120)]
    for pair in (grids, fit(grids), fit(grids, size // 2)):
        assert transport(*pair).distance == pytest.approx(100, rel=tolerance if pair is grids else 0.005)
        assert describe_grid_unit(pair) == "pixels"


def test_points_are_in_file_coordinates(write_square):
    grid = read(write_square(20), size=64)
    assert grid.weights @ grid.points == pytest.approx([35.5, 47.5])


def test_files_read_at_different_sizes_are_compared_in_file_pixels(write_square):
    a, b = read(write_square(20), size=32), read(write_square(120), size=64)
    result = transport(a, b)
    assert result.distance == pytest.approx(100, rel=0.005)
    assert result.plan.shape == (32 * 32, 64 * 64)
    assert transport(a, otviz.geodesic(a, b)(0.5)).distance == pytest.approx(50, rel=0.01)


def test_files_of_different_dimensions_are_compared_in_pixels_of_the_named_grid(write_square):
    grids = [read(write_square(20)), read(write_square(120, (255, 256)))]
    plain = [from_grid(grid.grid, origin=grid.origin) for grid in grids]
    for pair in (grids, fit(grids)):
        assert transport(*pair).distance == pytest.approx(transport(*plain).distance)
        assert describe_grid_unit(pair) == "pixels of a 128×128 grid"
    assert transport(grids[0], plain[1]).distance == pytest.approx(50, rel=0.005)


def test_pixel_size_gives_physical_units(write_square):
    grids = [read(write_square(left), pixel_size=0.65) for left in (20, 120)]
    assert transport(*grids).distance == pytest.approx(65)
    assert describe_grid_unit(grids) == "physical units"


def test_files_of_one_physical_area_may_differ_in_resolution():
    coarse = from_grid([[1, 0], [0, 0]], pixel_size=3)
    fine = from_grid(np.kron([[0, 1], [0, 0]], np.ones((2, 2))), pixel_size=1.5)
    assert transport(*fit([coarse, fine])).distance == pytest.approx(3)
    # A point against four points around it, each 0.75 away on both axes.
    assert transport(coarse, fine).cost == pytest.approx(9 + 2 * 0.75**2)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"pixel_size": 1}, {}, "all or for none"),
        ({"pixel_size": 1}, {"pixel_size": 2}, "different areas"),
        ({"pixel_size": 0}, {}, "pixel_size is 0"),
        ({"pixel_size": np.nan}, {}, "pixel_size is nan"),
        ({"file_shape": (4, 0)}, {}, "file_shape"),
        ({"origin": (0.5, 0)}, {}, "origin"),
    ],
)
def test_inconsistent_scales_are_rejected(first, second, message):
    with pytest.raises(InputError, match=message):
        transport(from_grid(np.eye(2), **first), from_grid(np.eye(2), **second))


@given(seeds, exponents)
def test_cost_agrees_with_the_plan_and_the_points(seed, p):
    rng = np.random.default_rng(seed)
    a, b = (
        from_grid(create_random_masses(rng, (4, 6)), file_shape=(66, 100), pixel_size=0.3) for _ in range(2)
    )
    result = transport(a, b, p)
    assert result.cost == pytest.approx((result.plan.toarray() * compute_cost_matrix(a, b, p)).sum())


@pytest.mark.parametrize("size", [6, 40])
def test_every_result_scales_with_the_spacing(size):
    arrays = np.random.default_rng(0).random((3, size, size)) ** 4
    outcomes = []
    for options, spacing in (({}, 1), ({"file_shape": (5 * size, 5 * size), "pixel_size": 0.5}, 2.5)):
        grids, bounds = [from_grid(array, **options) for array in arrays], []
        path = otviz.geodesic(*grids[:2], progress=lambda done, log=bounds: log.append(done.lower_bound))
        candidates = [otviz.barycenter(grids), otviz.mixture(grids), path(0.5)]
        assert {candidate.spacing for candidate in candidates} == {spacing}
        lengths = np.r_[path.transport.distance, bounds] / spacing
        objectives = [otviz.objective(candidate, grids) / spacing**2 for candidate in candidates]
        (particles,) = create_grid_animation(path, frames=3).get_view("particles").geodesic
        outcomes.append(np.r_[lengths, objectives, particles.start.ravel(), particles.end.ravel()])
    assert outcomes[1] == pytest.approx(outcomes[0], rel=1e-3, abs=1e-6)


def test_total_mass_is_the_sum_as_given():
    assert otviz.from_histogram([3, 5, 2]).total_mass == 10
    assert otviz.from_samples([3, 5]).total_mass == 2
    assert otviz.from_samples([[0, 0], [1, 1]], [0.5, 1e9]).total_mass == 1e9 + 0.5
    assert fit([from_grid(np.ones((4, 6)))], 3)[0].total_mass == 24
