import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageFilter

import otviz
from otviz.render.exports import Look, create_animation, export
from tests.render.test_exports import GEODESICS

CLOUDS = [
    otviz.from_samples(points)
    for points in np.random.default_rng(0).random((2, 30, 2)) + np.reshape([0, 0.6], (2, 1, 1))
]
CASES = GEODESICS | {"partial cloud": otviz.geodesic(*CLOUDS, max_distance=0.5)}


@pytest.mark.parametrize("kind", CASES)
@pytest.mark.parametrize("frame", [0.3, None])
def test_svg_shows_what_the_png_shows(kind, frame):
    animation, look = create_animation(CASES[kind]), Look(scheme="dark", labels=False)
    source = export(animation, ".svg", look, frame=frame).decode()
    files = bytes(resvg_py.svg_to_bytes(source)), export(animation, ".png", look, frame=frame)
    saved, expected = (
        np.asarray(Image.open(io.BytesIO(file)).convert("RGB").filter(ImageFilter.GaussianBlur(4)), int)
        for file in files
    )
    assert np.ptp(expected) > 80
    assert np.quantile(np.abs(saved - expected), 0.995) < 20
    assert ("<image" in source) == (kind == "grid")


def test_titles_times_and_ticks_are_text():
    document = ET.fromstring(export(GEODESICS["line"], ".svg"))
    texts = {element.text for element in document.iterfind(".//{*}text")}
    assert {"Wasserstein geodesic", "Euclidean mixture", "t = 0.25", "0", "10"} <= texts
