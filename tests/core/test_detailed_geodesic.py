import numpy as np
import pytest

import otviz
from otviz.core.detailed_geodesic import DetailedGeodesic
from otviz.core.grid_alignment import resample_array
from otviz.core.interpolation.detail import enlarge_frame, resize_channels


def create_disc(center_x, size, stripe_contrast=0.0):
    y, x = (np.indices((1024, 1024)) + 0.5) / 1024
    stripes = 1 + stripe_contrast * np.sin(2 * np.pi * 48 * y)  # One period in each pixel of the solve.
    return resample_array((np.hypot(x - center_x, y - 0.5) < 0.2) * stripes, (size, size))


@pytest.mark.parametrize("stripe_contrast", [0, 0.8])
def test_detailed_frame_is_closer_to_the_true_shape_than_any_frame_of_the_solve(stripe_contrast):
    solved, details = (
        [otviz.from_grid(create_disc(x, size, stripe_contrast)) for x in (0.25, 0.75)] for size in (48, 192)
    )
    path = otviz.geodesic(*solved)
    expected = create_disc(0.4, 192, stripe_contrast)
    expected *= 16 / expected.sum()
    frame = DetailedGeodesic(path, 4, details).frames([0.3])[0]
    best_coarse_frame = resample_array(resample_array(expected, (48, 48)), (192, 192))
    assert frame.sum() == pytest.approx(16, rel=0.02)
    assert np.abs(frame - expected).sum() < 0.5 * np.abs(best_coarse_frame - expected).sum()
    endpoints = DetailedGeodesic(path, 4, details).frames([0, 1])
    assert endpoints == pytest.approx(16 * np.array([detail.grid for detail in details]), abs=1e-6)


@pytest.mark.parametrize("zoom", [2, 3])
def test_enlarged_colors_match_pillow_away_from_the_border(zoom):
    colors = np.random.default_rng(0).random((9, 12, 3))
    expected, inner = resize_channels(colors, (12 * zoom, 9 * zoom)), slice(2 * zoom, -2 * zoom)
    np.testing.assert_allclose(enlarge_frame(colors, zoom)[inner, inner], expected[inner, inner], atol=1e-5)
