import io

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz.io.decks import Scene
from otviz.io.links import create_share_link, read_link
from otviz.jobs.client import JobClient
from otviz.presets.photographs import create_photograph
from otviz.ui.features.colors.inputs import load_full_image
from otviz.ui.features.decks.redaction import redact_values
from otviz.ui.features.decks.scene_builder import build_scene_figures


def create_upload(pixels, **save_options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", **save_options)
    return {"upload": {"name": "picture.png", "data": file.getvalue(), "options": {}}}


def build_figures(values):
    return build_scene_figures(Scene("colors", values), JobClient(lambda: False))


def test_link_keeps_the_table_and_drops_metadata_and_hidden_colors():
    pixels = np.dstack([create_photograph("Sunflower")[::10, ::10], np.full((64, 64), 255, np.uint8)])
    pixels[:32] = (255, 0, 255, 0)
    exif = Image.Exif()
    exif[315] = "secret author"
    values = {"source": create_upload(pixels, exif=exif), "strength": 0.5}
    redacted = redact_values("colors", values)
    received = read_link(*create_share_link("colors", redacted).removeprefix("?").split("#"))
    assert redact_values("colors", received) == redacted
    assert b"secret" not in received["source"]["upload"]["data"]
    shared = load_full_image(received["source"])
    assert np.array_equal(shared[..., 3], pixels[..., 3])
    assert not (np.abs(shared[:32, :, :3] - np.array([255, 0, 255])).max(axis=2) < 60).any()

    transfer = build_figures(received)[0].recoloring.transfer
    expected = otviz.transfer_colors(pixels, create_photograph("Mountain lake"))
    assert np.array_equal(transfer.recolor_image(pixels, 1), expected)


def test_dots_start_and_end_in_the_two_palettes():
    source, target = np.uint8([[[0, 0, 0], [200, 200, 255]]]), np.uint8([[[255, 255, 0], [90, 0, 0]]])
    player, _ = build_figures({"source": create_upload(source), "target": create_upload(target)})
    (points,) = player.recoloring.palette_animation.get_view("lightness").geodesic
    moves = np.unique(np.hstack(points.rgb), axis=0)
    assert moves.tolist() == [[0, 0, 0, 90, 0, 0], [200, 200, 255, 255, 255, 0]]
    is_black = points.rgb[0][:, 0] == 0
    assert points.start[is_black, 1].min() > points.start[~is_black, 1].max()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({}, "Both sides need a picture"),
        ({"preset": "J"}, "There is no example called"),
        (create_upload(np.zeros((2, 2, 4), np.uint8)), "Every pixel is transparent"),
        ({"preset": "Mountain lake"}, "nothing changes"),
    ],
)
def test_label_explains_inputs_without_a_transfer(source, message):
    assert message in build_figures({"source": source})[-1].html
