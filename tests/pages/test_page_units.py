"""The unit of the distance on the pages, and in what they export."""

import csv
import io
import json
import re
import runpy
import zipfile

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz.io import script, writers


def encode_png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def create_square(left, side=256, **options):
    pixels = np.zeros((side, side), np.uint8)
    pixels[32:64, left : left + 32] = 255
    return {"upload": {"name": f"{left}.png", "data": encode_png(pixels), "options": options}}


def get_html(test):
    return "\n".join(element.proto.body for element in test.get("html"))


def get_equation(test):
    value, unit = re.search(r"= <output>(.*?)</output> (.*?)</span>", get_html(test)).groups()
    return float(value), unit


@pytest.mark.parametrize(
    ("size", "options", "expected"),
    [
        (64, {}, (100, "pixels")),
        (128, {}, (100, "pixels")),
        (64, {"pixel_size": 0.5}, (50, "physical units")),
    ],
)
def test_images_of_one_size_are_measured_in_their_own_pixels(run_page, size, options, expected):
    source, target = create_square(20, **options), create_square(120, **options)
    assert get_equation(run_page("images.py", "images", source=source, target=target, size=size)) == expected


def test_images_of_different_sizes_name_the_grid(run_page):
    test = run_page("images.py", "images", source=create_square(20), target=create_square(20, 512), size=64)
    assert get_equation(test)[1] == "pixels of a 64×64 grid"


def test_an_upload_with_strokes_keeps_its_scale(run_page):
    strokes = np.zeros((512, 512, 4), np.uint8)
    strokes[400:420, 400:420, 3] = 255  # An eraser dab on the empty background.
    source = create_square(20) | {"drawing": encode_png(strokes)}
    test = run_page("images.py", "images", source=source, target=create_square(120), size=64)
    assert get_equation(test) == (100, "pixels")


def test_a_pixel_size_on_one_side_is_explained(run_page):
    test = run_page("images.py", "images", source=create_square(20, pixel_size=2), target=create_square(120))
    assert "all or for none" in get_html(test)


def test_tables_report_totals_that_differ(run_page):
    def select(column):
        options = {"columns": ["age"], "weights": column, "layout": "heights"}
        return {
            "upload": {
                "name": "t.csv",
                "data": b"age,men,women\n10,1000,0\n20,200,1450\n",
                "options": options,
            }
        }

    test = run_page("line.py", "1d", source=select("men"), target=select("women"))
    assert "The totals differ: 1,200 (source), 1,450 (target)." in get_html(test)
    assert "totals differ" not in get_html(
        run_page("line.py", "1d", source=select("men"), target=select("men"))
    )


@pytest.mark.parametrize(("options", "expected"), [({}, 100), ({"pixel_size": 0.5}, 50)])
def test_exports_agree_with_the_distance(tmp_path, options, expected):
    files = [io.BytesIO(create_square(left)["upload"]["data"]) for left in (20, 120)]
    result = otviz.transport(*otviz.fit([otviz.read(file, size=64, **options) for file in files]))
    assert json.loads(writers.numbers_json(result))["distance"] == pytest.approx(expected)
    assert writers.format_equation(result).startswith(f"W₂ = {expected} ")
    rows = csv.DictReader(io.StringIO(writers.plan_csv(result).decode()))
    assert {float(row["target_x"]) - float(row["source_x"]) for row in rows} == {expected}
    zipfile.ZipFile(io.BytesIO(script.transport_script(result.source, result.target).archive())).extractall(
        tmp_path
    )
    reproduced = runpy.run_path(str(tmp_path / script.SCRIPT_NAME))["result"]
    assert reproduced.distance == pytest.approx(expected)
    assert np.array_equal(reproduced.source.points, result.source.points)
