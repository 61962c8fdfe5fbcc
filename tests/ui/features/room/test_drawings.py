import io

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz import InputError
from otviz.ui.features.room.drawings import create_input_kind, normalize_drawing
from otviz.ui.features.room.model import Prompt
from otviz.ui.inputs import load_input

SHAPE, GUESS = Prompt("shape"), Prompt("guess", low=100, high=500)


def test_normalize_drawing_shrinks_upload_and_drops_file_name():
    pixels = np.full((1024, 2048), 255, np.uint8)
    pixels[256:512, 256:768] = 0
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "BMP")
    value = {"upload": {"name": "private.bmp", "data": file.getvalue(), "options": {}}}
    normalized = normalize_drawing(SHAPE, value)
    assert list(normalized) == ["drawing"]
    assert len(normalized["drawing"]) < 20_000
    before, after = (load_input(create_input_kind(SHAPE), item).distribution for item in (value, normalized))
    assert otviz.transport(before, after).distance == pytest.approx(0, abs=1e-6)


def test_normalize_drawing_maps_guess_to_prompt_range():
    normalized = normalize_drawing(GUESS, {"drawing": {"heights": [0, 1, 0, 3], "range": [-1e300, 1e300]}})
    line = load_input(create_input_kind(GUESS), normalized).distribution
    assert line.points @ line.weights == pytest.approx(0.25 * 250 + 0.75 * 450)


@pytest.mark.parametrize("heights", [[1] * 401, [1, -1], [float("nan")], [[1], []], "abc", [0, 0], []])
def test_normalize_drawing_rejects_invalid_guess(heights):
    with pytest.raises(InputError):
        normalize_drawing(GUESS, {"drawing": {"heights": heights, "range": [0, 1]}})


@pytest.mark.parametrize("value", [{}, {"drawing": b"no picture"}, {"preset": "../none"}])
def test_normalize_drawing_rejects_invalid_shape(value):
    with pytest.raises(InputError):
        normalize_drawing(SHAPE, value)
