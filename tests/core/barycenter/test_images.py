"""Barycenters of color images and of small images."""

import io

import numpy as np
import pytest
from PIL import Image

import otviz
from benchmarks.shapes import compute_total_variation, rasterize_shape, sample_placements
from otviz.core.distributions import GridColors
from otviz.io.grid_file import encode_grid_png

PLACEMENTS = np.array([(0.3, 0.3, 0.15), (0.65, 0.4, 0.25), (0.45, 0.7, 0.2)])
LEFT_COLORS = np.array([(1, 0, 0), (0, 0.8, 0), (0, 0, 1)])
RIGHT_COLORS = np.array([(0.9, 0.9, 0), (0.2, 0.2, 0.2), (1, 0.5, 0)])
SIZE = 48


def create_two_color_disc(placement, left_color, right_color, background):
    coverage = rasterize_shape("disc", placement, SIZE)
    coverage = (coverage / coverage.max())[..., None]
    center_x = otviz.from_grid(coverage[..., 0]).weights @ np.tile(np.arange(SIZE), SIZE)
    right_fraction = np.clip(np.arange(SIZE) - center_x + 0.5, 0, 1)[:, None]
    colors = (
        coverage * (left_color + right_fraction * (right_color - left_color)) + (1 - coverage) * background
    )
    return otviz.from_grid(coverage[..., 0], picture=GridColors(colors, (background,) * 3, "opacity"))


def create_discs(background=1.0):
    rows = zip(PLACEMENTS, LEFT_COLORS, RIGHT_COLORS, strict=True)
    return [create_two_color_disc(*row, background) for row in rows]


@pytest.mark.parametrize("weights", [(0.5, 0.3, 0.2), (0.4, 0.6, 0)])
@pytest.mark.parametrize("background", [0.0, 1.0])
def test_barycenter_of_colored_copies_is_a_copy_in_the_mean_colors(weights, background):
    average = otviz.barycenter(create_discs(background), weights)
    expected = create_two_color_disc(
        weights @ PLACEMENTS, weights @ LEFT_COLORS, weights @ RIGHT_COLORS, background
    )
    errors = np.abs(average.picture.colors - expected.picture.colors).mean(axis=2)
    assert (expected.grid * errors).sum() < 0.04
    assert errors[expected.grid == 0].mean() < 0.005
    assert average.picture.background == pytest.approx((background,) * 3)


def test_barycenter_has_no_colors_if_an_input_has_none():
    first, second, third = create_discs()
    assert otviz.barycenter([first, second, otviz.from_grid(third.grid)]).picture is None


def test_color_png_shows_the_colors_and_reads_back_as_the_masses():
    average = otviz.barycenter(create_discs())
    data = encode_grid_png(average)
    image = Image.open(io.BytesIO(data))
    np.testing.assert_allclose(np.asarray(image) / 255, average.picture.colors, atol=0.51 / 255)
    np.testing.assert_allclose(otviz.read(io.BytesIO(data)).grid, average.grid, atol=1e-12)

    edited = io.BytesIO()
    image.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(edited, "PNG")
    assert compute_total_variation(otviz.read(edited).grid, average.grid[:, ::-1]) < 0.2
    with pytest.raises(otviz.InputError):
        otviz.read(io.BytesIO(data[:200]))


@pytest.mark.parametrize(("count", "size"), [(50, 28), (4, 28), (30, 16)])
def test_barycenter_of_small_images_has_no_speckles(count, size):
    placements = sample_placements(count, 0.25, 0.35, seed=2)
    average = otviz.barycenter([otviz.from_grid(rasterize_shape("ring", row, size)) for row in placements])
    expected = rasterize_shape("ring", placements.mean(axis=0), size)
    assert compute_total_variation(average.grid, expected) < 0.04
