import io

import numpy as np
import pytest
from PIL import Image

from otviz.render.palette import SCHEMES
from otviz.render.raster import gif


def encode_and_decode(pixels, scheme):
    frame = Image.fromarray(pixels)
    data = gif.join_frames([gif.encode_frame(frame, 50, scheme)], frame.size)
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int)


def test_gif_palette_is_as_accurate_as_pillow():
    rows, columns = np.indices((200, 200))
    pixels = np.dstack([rows, columns, 128 + 100 * np.sin(rows * columns / 5000)]).astype(np.uint8)
    expected = Image.fromarray(pixels).quantize(254, Image.Quantize.MAXCOVERAGE).convert("RGB")
    error = np.abs(encode_and_decode(pixels, SCHEMES["light"]) - pixels).mean()
    assert error < 1.15 * np.abs(np.asarray(expected, int) - pixels).mean()


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_gif_keeps_flat_colors_exact(scheme):
    colors = np.array([[scheme["page"], scheme["background"], (13, 77, 201)]], np.uint8)
    pixels = colors.repeat(8, axis=0).repeat(8, axis=1)
    np.testing.assert_array_equal(encode_and_decode(pixels, scheme), pixels)
