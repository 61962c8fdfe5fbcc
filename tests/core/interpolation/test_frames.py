import numpy as np
import pytest
from hypothesis import given
from scipy.ndimage import gaussian_filter

from benchmarks.shapes import MOTIONS, SHAPES, compute_frame_error, compute_total_variation, rasterize_shape
from otviz import InputError, from_grid, geodesic
from otviz.core.distributions import GridColors
from otviz.core.interpolation.displacement_field import compute_displacement_field
from otviz.core.interpolation.splat import blur_plane, splat_points
from otviz.core.interpolation.subpixels import create_texture, sample_texture, subdivide_pixels
from tests.core.strategies import create_random_masses, seeds


def create_photograph(seed, shape):
    colors = gaussian_filter(np.random.default_rng(seed).random((*shape, 3)), (2, 2, 0))
    colors = (colors - colors.min()) / np.ptp(colors)
    return from_grid(colors.mean(axis=2), picture=GridColors(colors, (0, 0, 0), "light"))


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("shape", SHAPES)
def test_frames_of_translated_and_scaled_shapes_match_closed_form(shape, motion):
    assert compute_frame_error(shape, motion) < 0.03


def test_frame_of_uniform_stretch_has_no_moire():
    frame = geodesic(from_grid(np.ones((40, 64))), from_grid(np.ones((64, 50))))(0.3).grid[5:40, 5:52]
    assert np.ptp(frame) / frame.mean() < 0.02


def test_frames_are_continuous_at_endpoints():
    a, b = create_photograph(0, (48, 48)), create_photograph(1, (48, 48))
    path = geodesic(a, b)
    assert path(0) is a
    assert path(1) is b
    assert compute_total_variation(path(1e-4).grid, a.grid) < 1e-3
    assert compute_total_variation(path(1 - 1e-4).grid, b.grid) < 1e-3
    colors = path.colour_frames([0, 1e-4, 1 - 1e-4, 1])
    assert np.array_equal(colors[[0, 3]], [a.picture.colors, b.picture.colors])
    assert np.abs(colors[[1, 2]] - colors[[0, 3]]).max() < 0.01


def test_geodesic_to_same_image_is_constant():
    a = create_photograph(0, (30, 41))
    assert geodesic(a, a)(0.37).grid == pytest.approx(a.grid, rel=1e-12)


def test_color_frames_transport_foreground_color():
    def create_square(placement, color):
        coverage = rasterize_shape("square", placement, 64)
        colors = 1 - (coverage / coverage.max())[..., None] * (1 - np.array(color))
        return from_grid(coverage, picture=GridColors(colors, (1, 1, 1), "dark"))

    frame = geodesic(
        create_square((0.2, 0.2, 0.1), (1, 0, 0)), create_square((0.8, 0.8, 0.1), (0, 0, 1))
    ).colour_frames([0.5])[0]
    assert frame[32, 32] == pytest.approx([0.5, 0, 0.5], abs=0.02)
    assert frame[13, 13] == pytest.approx([1, 1, 1])


def test_color_frames_require_colors():
    with pytest.raises(InputError, match="pictures"):
        geodesic(from_grid([[1, 0]]), from_grid([[0, 1]])).colour_frames([0.5])


def test_frame_of_single_pixel_is_single_pixel():
    assert geodesic(from_grid([[1, 0, 0, 0, 0]]), from_grid([[0, 0, 0, 0, 1]]))(0.5).grid[
        0, 2
    ] == pytest.approx(1)


@given(seeds)
def test_frames_preserve_mass_and_mean(seed):
    rng = np.random.default_rng(seed)
    a, b = (
        from_grid(create_random_masses(rng, rng.integers(1, 40, 2)) ** rng.choice([1, 8])) for _ in range(2)
    )
    t = rng.random()
    path = geodesic(a, b)
    frame = path.frames([t])[0]
    assert frame.min() >= 0
    assert frame.sum() == pytest.approx(1, abs=1e-5)
    center = (1 - t) * a.weights @ a.points + t * b.weights @ b.points
    assert frame.ravel() @ path.source.points == pytest.approx(center, abs=0.25)


def test_blur_matches_scipy():
    plane = np.random.default_rng(0).random((9, 14), np.float32)
    assert blur_plane(plane, 2.0) == pytest.approx(
        gaussian_filter(plane, 2, mode="constant", radius=5), abs=1e-6
    )


def test_subdivide_pixels_keeps_means_and_sharpens_edges():
    image = np.random.default_rng(0).random((6, 7, 2))
    assert subdivide_pixels(image, 3).reshape(6, 3, 7, 3, 2).mean(axis=(1, 3)) == pytest.approx(image)
    assert subdivide_pixels(np.array([[1, 1, 0.5, 0, 0]])[..., None], 4)[0, 8:12, 0] == pytest.approx(
        [1, 1, 0, 0]
    )


def test_sample_texture_at_identity_returns_image():
    image = np.random.default_rng(0).random((6, 7, 1))
    sampled = sample_texture(
        create_texture(image, 10_000), np.indices((6, 7), np.float32), np.ones((6, 7), np.float32)
    )
    assert sampled[0] == pytest.approx(image[..., 0], abs=1e-6)


def test_displacement_field_is_unbiased_at_boundary():
    coordinates = np.argwhere(np.ones((36, 36))) / 3 + 5.5 + 1 / 6
    displacements = compute_displacement_field(
        splat_points(coordinates, np.ones(len(coordinates)), coordinates - 12, 24, 24), 1.0
    )
    assert displacements[0, 6:18, 12] == pytest.approx(np.arange(6, 18) - 12, abs=0.12)
