import io

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz.ui.inputs import load_input
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput

KINDS = [GridInput(64), LineInput(), CloudInput()]
TABLE = b"x,y\n100,7\n130,9\n200,8\n"


def encode_png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def create_upload(name, data, **options):
    return {"upload": {"name": name, "data": data, "options": options}}


def create_photograph():
    return encode_png(np.random.default_rng(0).integers(40, 255, (90, 180, 3)))


@pytest.mark.parametrize("kind", KINDS, ids=repr)
def test_presets_load_as_distinct_distributions_and_empty_input_as_none(kind):
    names = list(kind.get_thumbnails())
    assert len({load_input(kind, {"preset": name}).distribution.fingerprint for name in names}) == len(names)
    assert load_input(kind, {}) is None
    with pytest.raises(otviz.InputError, match="no example called"):
        load_input(kind, {"preset": "Unknown"})


def test_load_input_matches_read_for_upload(tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(create_photograph())
    loaded = load_input(GridInput(64), create_upload(path.name, path.read_bytes()))
    assert loaded.distribution.fingerprint == otviz.read(path, size=64).fingerprint


def test_image_drawing_changes_only_covered_pixels():
    value = create_upload("photo.png", create_photograph())
    layer = np.zeros((512, 512, 4))
    layer[:, :128] = (0, 0, 0, 255)
    layer[:, 128:192] = 255
    before = load_input(GridInput(64), value).distribution
    after = load_input(GridInput(64), value | {"drawing": encode_png(layer)}).distribution
    assert not after.grid[:, :16].any()
    assert np.allclose(after.grid[:, 16:24], after.grid.max())
    assert np.allclose(after.grid[16:48, 24:] / after.grid.max(), before.grid[:, 24:] / before.grid.max())
    assert np.allclose(after.picture.colors[16:48, 24:], before.picture.colors[:, 24:])


def test_fully_erased_image_loads_as_none():
    assert load_input(GridInput(64), {"preset": "J", "drawing": encode_png(np.zeros((512, 512)))}) is None


@pytest.mark.parametrize(
    "drawing", [b"no picture", encode_png(np.ones((600, 600)))], ids=["damaged", "large"]
)
def test_load_input_rejects_invalid_png(drawing):
    with pytest.raises(otviz.InputError, match="drawing"):
        load_input(GridInput(64), {"drawing": drawing})


def test_load_input_names_right_page_for_file_of_other_kind():
    with pytest.raises(otviz.InputError, match="1D or Points"):
        load_input(GridInput(64), create_upload("table.csv", TABLE))
    with pytest.raises(otviz.InputError, match="Images"):
        load_input(LineInput(), create_upload("photo.png", create_photograph()))


def test_adapt_to_gives_presets_the_range_of_other_table():
    kind = LineInput().adapt_to(create_upload("table.csv", TABLE, columns=["x"]))
    points = load_input(kind, {"preset": "Bell"}).distribution.points
    assert (points.min(), points.max()) == pytest.approx((100, 200), abs=6)
    kind = CloudInput().adapt_to(create_upload("table.csv", TABLE, columns=["x", "y"]))
    assert load_input(kind, {"preset": "Lattice"}).distribution.points.mean(axis=0) == pytest.approx((150, 8))


def test_adapt_to_gives_presets_the_background_of_other_image():
    pixels = np.full((40, 40, 3), 255)
    pixels[10:30, 10:30] = (200, 0, 0)
    adapted = load_input(
        GridInput(64).adapt_to(create_upload("red.png", encode_png(pixels))), {"preset": "J"}
    ).distribution
    assert adapted.picture.background == (1, 1, 1)
    assert np.array_equal(adapted.grid, load_input(GridInput(64), {"preset": "J"}).distribution.grid)
