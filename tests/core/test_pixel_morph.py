import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import otviz
from otviz.core.oklab import convert_to_oklab, convert_to_srgb
from otviz.io import load
from otviz.io.photographs import is_photograph
from otviz.presets.photographs import create_photograph


def create_square_image(left, side=32):
    image = np.full((side, side, 3), (20, 40, 200), np.uint8)
    image[3 * side // 8 : 5 * side // 8, left : left + side // 4] = (250, 220, 0)
    return image


def test_oklab_has_the_published_values_and_round_trips():
    primaries = convert_to_oklab(np.array([(1, 1, 1), (1, 0, 0), (0, 0, 1)]))
    assert primaries == pytest.approx(
        np.array([(1, 0, 0), (0.628, 0.225, 0.126), (0.452, -0.032, -0.312)]), abs=1e-3
    )
    colors = np.random.default_rng(0).random((50, 3))
    assert convert_to_srgb(convert_to_oklab(colors)) == pytest.approx(colors)


@settings(max_examples=15)
@given(st.data(), st.integers(1, 7), st.integers(1, 7), st.sampled_from([0.1, 1, 3]))
def test_pixels_are_assigned_optimally_and_kept_colors_are_a_permutation(data, height, width, color_weight):
    source, target = (data.draw(arrays(np.uint8, (height, width, 3))) for _ in range(2))
    morph = otviz.match_pixels(source, target, color_weight=color_weight)
    positions = np.argwhere(np.ones((height, width))) / max(height, width)
    x, y = (
        np.c_[positions, color_weight * convert_to_oklab(image.reshape(-1, 3) / 255)]
        for image in (source, target)
    )
    costs = cdist(x, y, "sqeuclidean")
    optimum = pytest.approx(costs[linear_sum_assignment(costs)].mean(), abs=1e-12)
    assert morph.transport.cost == optimum
    assert costs[np.arange(len(x)), morph.permutation].mean() == optimum
    first, middle, last = morph.render_frames([0, 0.5, 1])
    assert np.array_equal(np.rint(255 * np.array([first, last])), [source, target])
    assert 0 <= middle.min() <= middle.max() <= 1
    rebuilt = np.rint(255 * morph.render_frames([1], keep_colors=True)).reshape(-1, 3)
    assert np.array_equal(rebuilt[morph.permutation], source.reshape(-1, 3))


def test_colored_square_travels_and_cross_fades_at_zero_color_weight():
    source, target = create_square_image(4), create_square_image(20)
    middle = otviz.match_pixels(source, target, color_weight=3).render_frames([0.5])[0]
    assert middle[13:19, 13:19] == pytest.approx(np.tile((250, 220, 0), (6, 6, 1)) / 255, abs=0.05)
    assert middle[:, [*range(9), *range(23, 32)], 0].max() < 0.2  # 0.53 in the cross-fade.
    cross_fade = otviz.match_pixels(source, target, color_weight=0)
    assert cross_fade.transport.distance == 0
    assert cross_fade.render_frames([0.25])[0] == pytest.approx(
        (0.75 * source + 0.25 * target) / 255, abs=0.005
    )


def test_large_frames_carry_detail_that_the_solve_lacks():
    images = [create_square_image(left, 128) for left in (16, 80)]
    for image, left in zip(images, (16, 80), strict=True):
        image[48:80, left : left + 32 : 2, 1] = 120
    middle = otviz.match_pixels(*images, size=32, color_weight=3).render_frames([0.5], size=128)[0]
    assert 255 * middle[64, 56:72, 1] == pytest.approx([120, 220] * 8, abs=12)


def test_frames_are_continuous_at_both_ends():
    morph = otviz.match_pixels(create_photograph("Sunflower"), create_photograph("Balloons"), 40)
    frames = morph.render_frames([0, 1e-4, 1 - 1e-4, 1], size=160)
    assert np.abs(frames[[0, 3]] - frames[[1, 2]]).max() < 0.01


def test_images_of_different_shapes_fill_one_frame(tmp_path):
    Image.new("RGB", (160, 40), "red").save(tmp_path / "wide.png")
    morph = otviz.match_pixels(tmp_path / "wide.png", np.full((30, 30), 255, np.uint8), size=20)
    assert morph.source_image.shape == morph.target_image.shape == (10, 20, 3)
    assert morph.render_frames([0.5])[..., 0].min() == 1


@pytest.mark.parametrize(
    ("image", "options", "message"),
    [
        (np.zeros((4, 4, 3)), {}, "dtype float64"),
        (np.zeros((4, 4, 2), np.uint8), {}, r"shape \(4, 4, 2\)"),
        (np.zeros((0, 4, 3), np.uint8), {}, "shape"),
        (np.zeros((4, 4), np.uint8), {"size": 512}, "256"),
        (np.zeros((4, 4), np.uint8), {"color_weight": -1}, "color_weight"),
    ],
)
def test_invalid_arguments_raise(image, options, message):
    with pytest.raises(otviz.InputError, match=message):
        otviz.match_pixels(image, image, **options)


def test_only_shaded_opaque_pictures_count_as_photographs(tmp_path):
    photograph = Image.fromarray(create_photograph("Mountain lake")).reduce(5)
    cut_out = photograph.convert("RGBA")
    cut_out.paste((0, 0, 0, 0), (0, 0, 40, 128))
    images = {
        "color.jpg": photograph,
        "gray.png": photograph.convert("L"),
        "cut-out.png": cut_out,
        "logo.png": Image.fromarray(create_square_image(16, 128)),
        "measurement.tif": Image.fromarray(np.asarray(photograph.convert("L"), np.uint16) * 16),
    }
    for name, image in images.items():
        image.save(tmp_path / name)
    assert [name for name in images if is_photograph(load(tmp_path / name), {})] == ["color.jpg", "gray.png"]
    assert not is_photograph(load(tmp_path / "color.jpg"), {"mass_from": "dark"})
