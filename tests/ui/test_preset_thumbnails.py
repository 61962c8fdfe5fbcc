"""The stored thumbnails of the image presets. After changing a preset, save its new thumbnail."""

import io
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image

from otviz.presets.images import IMAGES, create_preset_image
from otviz.presets.photographs import PHOTOGRAPHS
from otviz.render.thumbnails import THUMBNAIL_SIZE, create_grid_thumbnail
from otviz.ui.inputs.grid import create_preset_thumbnail


def decode_thumbnail(thumbnail):
    with urlopen(thumbnail["url"]) as data_url:
        return np.asarray(Image.open(io.BytesIO(data_url.read()))) / 255


@pytest.mark.parametrize("name", [*IMAGES, *PHOTOGRAPHS])
def test_stored_thumbnail_shows_its_preset(name):
    actual = create_preset_thumbnail(name)
    expected = create_grid_thumbnail(create_preset_image(name, THUMBNAIL_SIZE))
    assert actual.get("isMask") == expected.get("isMask")
    assert np.abs(decode_thumbnail(actual) - decode_thumbnail(expected)).mean() < 0.005
