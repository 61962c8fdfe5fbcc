import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy.spatial.distance import cdist

import otviz
from otviz.core.oklab import convert_to_oklab
from otviz.core.recoloring.transfer import SAMPLE_COUNT, ColorTransfer, sample_palette, solve_color_transfer
from otviz.presets.photographs import create_photograph


def create_noise(seed, shape=(24, 20, 3), dtype=np.uint8):
    return np.random.default_rng(seed).integers(np.iinfo(dtype).max + 1, size=shape, dtype=dtype)


def compute_dense_distance(*images):
    generator = np.random.default_rng(0)
    x, y = (convert_to_oklab(generator.choice(image.reshape(-1, 3), 1500) / 255) for image in images)
    return np.sqrt(ot.emd2([], [], cdist(x, y, "sqeuclidean"), numItermax=10**7))


@pytest.mark.parametrize("names", [("Balloons", "Mountain lake"), ("Mountain lake", "Sunflower")])
def test_transfer_leaves_at_most_a_quarter_of_the_distance(names):
    image, reference = map(create_photograph, names)
    result = otviz.transfer_colors(image, reference)
    assert (result.shape, result.dtype) == (image.shape, np.uint8)
    assert compute_dense_distance(result, reference) <= compute_dense_distance(image, reference) / 4


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_image_with_its_own_palette_is_unchanged(dtype):
    image = create_noise(0, (90, 80, 3), dtype)
    rearranged = np.random.default_rng(1).permutation(image.reshape(-1, 3)).reshape(80, 90, 3)
    assert np.array_equal(otviz.transfer_colors(image, rearranged.repeat(2, axis=0)), image)


@given(arrays(np.uint8, st.tuples(st.integers(1, 6), st.integers(1, 6), st.just(4))))
def test_palette_counts_follow_opacity(image):
    image[0, 0, 3] |= 1
    palette, pixels = sample_palette(image), image.reshape(-1, 4)
    for color in pixels[:, :3]:
        fraction = pixels[(pixels[:, :3] == color).all(axis=1), 3].sum() / pixels[:, 3].sum()
        assert abs((palette == color).all(axis=1).sum() - SAMPLE_COUNT * fraction) <= 1


def test_table_is_applied_by_trilinear_interpolation():
    image = create_noise(2, (700, 800, 3))  # More than one strip.
    result = solve_color_transfer(sample_palette(image[:2, :2]), sample_palette(image[:3, :3])).transport
    lattice = np.moveaxis(np.indices((33,) * 3), 0, -1) / 32
    rotated = ColorTransfer(result, lattice[..., [1, 2, 0]]).recolor_image(image, 1)
    assert np.array_equal(rotated, image[..., [1, 2, 0]])


@pytest.mark.parametrize("strength", [0, 0.3, 1])
def test_strength_interpolates_in_oklab(strength):
    start, end = np.uint8([[[40, 90, 200]]]), np.uint8([[[230, 140, 60]]])
    expected = (1 - strength) * convert_to_oklab(start / 255) + strength * convert_to_oklab(end / 255)
    result = otviz.transfer_colors(start, end, strength)
    assert convert_to_oklab(result / 255) == pytest.approx(expected, abs=0.004)


def test_stretched_gradient_has_no_bands():
    def create_gradient(top, bottom):
        return np.linspace(top, bottom, 600).round().astype(np.uint8)[:, None].repeat(8, axis=1)

    sky = create_gradient((100, 130, 170), (130, 160, 200))
    result = otviz.transfer_colors(sky, create_gradient((30, 20, 60), (240, 200, 180))).astype(int)
    assert np.ptp(result[..., 0]) > 180  # A table alone would step by 7 levels.
    assert np.abs(np.diff(result, axis=0)).max() <= 3


def test_alpha_is_kept_and_hidden_colors_are_ignored():
    image, reference = create_noise(3, (24, 20, 4)), create_noise(4) // 2
    image[:12, :, 3] = 0
    repainted = image.copy()
    repainted[:4, :, :3] = 255
    result = otviz.transfer_colors(image, reference)
    assert np.array_equal(result[..., 3], image[..., 3])
    assert np.array_equal(result[12:], otviz.transfer_colors(repainted, reference)[12:])


def test_gray_and_indexed_images_become_rgb():
    gray, reference = create_noise(5, (9, 7)), create_noise(6)
    expected = otviz.transfer_colors(np.dstack([gray] * 3), reference)
    assert np.array_equal(otviz.transfer_colors(gray, reference), expected)
    indexed = Image.fromarray(255 - gray)
    indexed.putpalette(np.arange(255, -1, -1).repeat(3).tolist())
    assert np.array_equal(otviz.transfer_colors(indexed, reference), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"image": np.zeros((4, 4, 3))}, "`image` has dtype float64"),
        ({"image": np.zeros((0, 4, 3), np.uint8)}, r"shape \(0, 4, 3\)"),
        ({"reference_image": np.zeros((4, 4, 5), np.uint8)}, "`reference_image` has"),
        ({"reference_image": np.zeros((4, 4, 4), np.uint8)}, "`reference_image`: Every pixel is transparent"),
        ({"strength": 1.5}, "strength"),
        ({"strength": np.nan}, "strength"),
    ],
)
def test_invalid_arguments_raise_input_error(arguments, message):
    with pytest.raises(otviz.InputError, match=message):
        otviz.transfer_colors(**{"image": create_noise(0), "reference_image": create_noise(1)} | arguments)
