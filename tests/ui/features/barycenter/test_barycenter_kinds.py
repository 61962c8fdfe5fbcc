import zlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import otviz
from otviz.presets.images import create_preset_image
from otviz.ui.features.barycenter.kinds.grid import DISPLACEMENT_STEPS, GridKind
from otviz.ui.features.barycenter.kinds.line import QUANTILE_LEVELS, LineKind

heights = st.lists(st.integers(0, 9), min_size=2, max_size=12).filter(any)


def convert_to_data_units(input_data, fractions):
    return np.interp(fractions, (0, 1), (input_data["axis"]["low"], input_data["axis"]["high"]))


@given(st.lists(heights, min_size=2, max_size=4))
def test_outlines_are_monotonic_and_preserve_histogram_mean(bars):
    input_data = LineKind().encode_inputs([otviz.from_histogram(values) for values in bars])
    for values, encoded in zip(bars, input_data["inputs"], strict=True):
        outline = convert_to_data_units(input_data, encoded["outline"])
        assert np.diff(outline).min() > -1e-5
        assert (
            abs(np.trapezoid(outline, input_data["levels"]) - np.average(range(len(values)), weights=values))
            < 1e-4
        )


def test_quantiles_come_from_samples_not_histogram():
    samples = np.random.default_rng(0).normal(size=(2, 37))
    input_data = LineKind().encode_inputs([otviz.from_samples(values) for values in samples])
    for values, encoded in zip(samples, input_data["inputs"], strict=True):
        expected = np.quantile(values, QUANTILE_LEVELS, method="inverted_cdf")
        np.testing.assert_allclose(
            convert_to_data_units(input_data, encoded["quantiles"]), expected, atol=1e-5
        )


def test_grid_displacements_are_encoded_for_drawn_pixels_only():
    grid = otviz.from_grid([[1, 0, 1e-9], [0.5, 1, 0]])
    displacements = np.random.default_rng(0).uniform(-120, 120, (3, 6, 2))
    encoded = GridKind().encode_reference(grid, displacements)
    is_drawn = np.frombuffer(zlib.decompress(encoded["intensities"]), np.uint8) > 0
    decoded = (
        np.frombuffer(zlib.decompress(encoded["displacements"]), "<i2").cumsum().reshape(3, 2, -1)
        / DISPLACEMENT_STEPS
    )
    assert is_drawn.tolist() == [True, False, False, True, True, False]
    np.testing.assert_allclose(
        decoded.transpose(0, 2, 1), displacements[:, is_drawn], atol=0.5 / DISPLACEMENT_STEPS
    )


def test_displayed_grid_is_closer_to_the_shape_than_an_enlargement():
    grid, expected = create_preset_image("Ring", 64), create_preset_image("Ring", 512).grid * 512**2
    encoded = GridKind().encode_distribution(grid)
    intensities = np.frombuffer(zlib.decompress(encoded["intensities"]), np.uint8).reshape(512, 512)
    densities = encoded["maxDensity"] * (intensities / 255) ** 2
    enlarged = Image.fromarray(np.float32(grid.grid * 64**2)).resize((512, 512), Image.Resampling.BICUBIC)
    assert np.abs(densities - expected).mean() < 0.85 * np.abs(np.asarray(enlarged) - expected).mean()
