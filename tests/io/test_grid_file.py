import io
import json

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import otviz
from otviz.io import encode_grid, load
from tests.io.image_files import create_file, draw_disc, measure_variation, save_archive, save_image


def read_photograph(seed, size=128):
    generator = np.random.default_rng(seed)
    colors = 0.5 + 4 * gaussian_filter(generator.normal(size=(300, 300, 3)), (8, 8, 0))
    return otviz.read(save_image(colors + generator.normal(0, 0.03, colors.shape)), size=size)


def restore_grid(grid, **options):
    return otviz.read(create_file(encode_grid(grid)), **options)


def test_drawing_is_small_and_exact():
    grid = otviz.read(save_image(1 - draw_disc(side=512)[:384]), pixel_size=0.5)
    assert len(encode_grid(grid)) < 5_000
    restored = restore_grid(grid)
    assert restored.weights == pytest.approx(grid.weights, rel=1e-15, abs=0)
    assert np.array_equal(restored.points, grid.points)
    assert (restored.scale, restored.total_mass) == (grid.scale, pytest.approx(grid.total_mass))
    assert restored.picture.colors == pytest.approx(grid.picture.colors, abs=0.51 / 255)
    assert (restored.picture.background, restored.picture.mass_from) == ((1, 1, 1), "dark")


def test_photograph_fits_in_a_link():
    grid = read_photograph(0)
    assert len(encode_grid(grid)) < 80_000
    assert np.abs(restore_grid(grid).picture.colors - grid.picture.colors).mean() < 0.015


def test_rounded_masses_give_the_distance_to_nine_digits():
    grids = [read_photograph(seed, size=72) for seed in (0, 1)]
    restored = [restore_grid(grid) for grid in grids]
    assert 1e-12 < np.abs(restored[0].weights / grids[0].weights - 1).max() < 5e-10
    assert otviz.transport(*restored).distance == pytest.approx(otviz.transport(*grids).distance, rel=1e-9)


def test_plain_grid_keeps_its_origin_and_has_no_scale():
    grid = otviz.from_grid([[0, 3], [1e-300, 5], [1, 0]], origin=(-7, 40))
    restored = restore_grid(grid)
    assert restored.fingerprint == grid.fingerprint
    assert (restored.total_mass, restored.scale, restored.picture) == (9, None, None)


@pytest.mark.parametrize(
    "options",
    [{"size": 16}, {"crop": (0.25, 0.25, 0.5, 0.75)}, {"threshold": 0.5}, {"size": 32, "pixel_size": 2}],
    ids=str,
)
def test_options_act_as_on_the_original(options):
    file = save_image(np.kron(draw_disc(side=64), np.ones((4, 4))))
    restored = restore_grid(otviz.read(file, size=64), **options)
    expected = otviz.read(file, background="keep", **{"size": max(restored.shape), **options})
    assert restored.points == pytest.approx(expected.points)
    assert measure_variation(restored, expected.grid) < 1e-6
    assert restored.file_shape == expected.file_shape
    assert restored.total_mass == pytest.approx(expected.total_mass)


def create_version_1_file(**changes):
    """The released format, written without the encoder."""
    header = {
        "version": 1,
        "origin": [2, 3],
        "total_mass": 8.0,
        "scale": {"file_shape": [10, 20], "reduction": 10.0, "pixel_size": None},
        "picture": {"background": [1, 1, 1], "mass_from": "dark"},
    }
    colors = io.BytesIO()
    Image.new("RGB", (2, 1), "red").save(colors, "PNG")
    return save_archive(
        otviz_grid=np.frombuffer(json.dumps(header | changes).encode(), np.uint8),
        masses=np.frombuffer(np.array([0.25, 0.75], "<f8"), np.uint8).reshape(1, 2, 8),
        colors=np.frombuffer(colors.getvalue(), np.uint8),
    )


def test_version_1_is_read():
    grid = load(create_version_1_file()).read().distribution
    assert (grid.grid.tolist(), grid.origin, grid.spacing, grid.total_mass) == ([[0.25, 0.75]], (2, 3), 10, 8)
    assert grid.picture.colors.tolist() == [[[1, 0, 0]] * 2]


@pytest.mark.parametrize("field", ["version", "origin", "total_mass", "scale", "picture"])
@pytest.mark.parametrize("value", ["text", -1, [1e400], {"file_shape": [1, 1]}], ids=str)
def test_damaged_header_is_refused(field, value):
    with pytest.raises(otviz.InputError):
        otviz.read(create_version_1_file(**{field: value}))
