"""The pixel mode of the Images page, against Python, the command line and its own links."""

import io
import re

import numpy as np
import pytest
from PIL import ExifTags, Image

import otviz
from otviz.cli import main
from otviz.presets.photographs import create_photograph
from otviz.ui.features.morph import pixel_tasks
from otviz.ui.inputs.uploads.uploader import create_input
from tests.pages.test_morph_pages import get_distance, get_html
from tests.ui.features.decks.test_redaction import save, share


@pytest.fixture
def paths(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Secret"
    Image.fromarray(create_photograph("Sunflower")[:400]).reduce(2).save(tmp_path / "wide.jpg", exif=exif)
    Image.fromarray(create_photograph("Balloons")[:, 100:]).reduce(3).save(tmp_path / "tall.png")
    return [tmp_path / "wide.jpg", tmp_path / "tall.png"]


@pytest.fixture
def values(paths):
    source, target = (create_input(path.name, path.read_bytes()) for path in paths)
    return {"source": source, "target": target, "size": 64, "mode": "auto"}


def test_two_photographs_give_one_distance_in_every_interface(run_page, paths, values, capsys):
    expected = pytest.approx(otviz.match_pixels(*paths, size=64).transport.distance, rel=1e-5)
    app = run_page("images.py", "images", **values)
    assert "in position and color" in get_html(app)
    assert get_distance(app) == expected
    for stored in (share("images", values), save("images", values)):
        assert get_distance(run_page("images.py", "images", **stored)) == expected
    main(
        [
            "morph",
            *map(str, paths),
            "--size",
            "64",
            "--frame",
            "0.5",
            "-o",
            str(paths[0].parent / "frame.png"),
        ]
    )
    assert float(re.search(r"W₂ = ([\d.]+)", capsys.readouterr().err)[1]) == expected


def test_mass_mode_is_one_choice_away_and_earlier_uploads_open_in_it(run_page, paths, values):
    expected = pytest.approx(otviz.transport(*otviz.fit(otviz.read_all(paths, size=64))).distance, rel=1e-5)
    assert get_distance(run_page("images.py", "images", **values | {"mode": "mass"})) == expected
    for name in ("source", "target"):
        del values[name]["upload"]["auto_mode"]
    assert get_distance(run_page("images.py", "images", **values)) == expected


def test_keeping_colors_solves_nothing_again(run_page, values, monkeypatch):
    before = get_distance(run_page("images.py", "images", **values))
    monkeypatch.setattr(pixel_tasks, "solve_pixel_morph", None)
    assert get_distance(run_page("images.py", "images", **values, keep_colors=True)) == before


def test_shared_photograph_has_neither_metadata_nor_what_is_cropped_away(values):
    pixels = create_photograph("Balloons").copy()
    pixels[:, 320:] = (255, 0, 255)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    values["target"] = create_input("half.png", file.getvalue())
    values["target"]["upload"]["options"] = {"crop": [0, 0, 0.5, 0.5]}
    stored = save("images", values)
    assert stored["mode"] == "pixels"
    for upload in (stored["source"]["upload"], stored["target"]["upload"]):
        for data in (upload["data"], *upload["resolutions"].values()):
            assert b"Secret" not in data
            assert (
                np.abs(np.asarray(Image.open(io.BytesIO(data)), int) - (255, 0, 255)).sum(axis=2).min() > 100
            )
