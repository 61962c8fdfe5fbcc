import io
import weakref

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz.render.clip import Clip
from otviz.render.exports import Look, create_animation, export
from otviz.render.look import SHAPES
from otviz.render.playlist import Playlist
from otviz.render.primitives import Animation, ColorRaster, View
from otviz.render.raster import encoders
from tests.render.test_exports import GEODESICS, create_block, decode_animation, find_saturated_pixels


def create_raster_animation(pixels, aspect_ratio=1):
    raster = (ColorRaster((encoders.encode_png(Image.fromarray(pixels)),) * 2),)
    return Animation("grid", (View("picture", "Picture", raster, raster),), aspect_ratio, True)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("aspect_ratio", [1 / 40, 0.67, 1, 1.5, 40])
def test_panels_keep_their_ratio_inside_the_frame_without_overlap(shape, aspect_ratio):
    animation = create_raster_animation(np.zeros((2, 2, 3), np.uint8), aspect_ratio)
    for has_labels in (False, True):
        for scale in (1, 0.43):
            layout = Clip(animation, Look(shape=shape, labels=has_labels)).compute_frame_layout(0.5, scale)
            coverage = np.zeros(layout.size, int)
            for _, _, (x, y), (width, height) in layout.panels:
                coverage[x : x + width, y : y + height] += 1
                assert abs(width - aspect_ratio * height) <= 1.5 * (1 + aspect_ratio)
            assert (coverage.max(), coverage.sum()) == (1, 2 * width * height)
            assert layout.size[0] % 2 == layout.size[1] % 2 == 0
            assert bool(layout.labels) == has_labels


@pytest.mark.parametrize(
    ("shape", "expected_size"), [("wide", (1280, 720)), ("square", (1080, 1080)), ("tall", (720, 1280))]
)
def test_frame_has_the_requested_shape_and_time(shape, expected_size):
    data = export(GEODESICS["grid"], ".png", Look(mixture=False, shape=shape, labels=False), frame=0.25)
    image = Image.open(io.BytesIO(data))
    assert image.size == expected_size
    x_positions = np.nonzero(np.ptp(np.asarray(image, int), axis=2) > 60)[1]
    assert (x_positions.mean() - image.width / 2) / min(image.size) == pytest.approx(
        10.5 / 32 - 0.5, abs=0.01
    )


def test_unlabeled_frame_is_the_picture_from_edge_to_edge():
    animation = create_raster_animation(np.full((2, 3, 3), (200, 30, 30), np.uint8), 1.5)
    image = Image.open(io.BytesIO(export(animation, ".png", Look(mixture=False, labels=False), frame=1)))
    assert image.getcolors() == [(1080 * 720, (200, 30, 30))]


@pytest.mark.parametrize(("suffix", "frame"), [(".gif", 0.5), (".png", 1.5), (".png", float("nan"))])
def test_invalid_frame_raises(suffix, frame):
    with pytest.raises(otviz.InputError, match="frame"):
        export(GEODESICS["line"], suffix, frame=frame)


@pytest.mark.parametrize(("suffix", "format_name"), [(".gif", "_GIF"), (".webp", "_WEBP")])
def test_detailed_clip_shrinks_to_its_budget_and_keeps_its_duration(suffix, format_name, monkeypatch):
    monkeypatch.setattr(encoders, "STEP_COUNT", 8)
    animation = create_raster_animation(
        np.random.default_rng(0).integers(256, size=(128, 128, 3), dtype=np.uint8)
    )
    full = export(animation, suffix, Look(mixture=False))
    max_bytes = len(full) // 3
    monkeypatch.setattr(encoders, format_name, getattr(encoders, format_name)._replace(max_bytes=max_bytes))
    reduced = export(animation, suffix, Look(mixture=False))
    assert 0.6 * max_bytes < len(reduced) <= max_bytes
    assert decode_animation(reduced, suffix)[1] == pytest.approx(decode_animation(full, suffix)[1], rel=0.07)


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
def test_looping_playlist_visits_each_input_once_and_releases_finished_steps(suffix, monkeypatch):
    monkeypatch.setattr(encoders, "STEP_COUNT", 2)
    lefts, live_steps, live_counts = (2, 24, 8, 16), weakref.WeakValueDictionary(), []

    def create_step(index):
        live_counts.append(len(live_steps))
        path = otviz.geodesic(create_block(lefts[index]), create_block(lefts[(index + 1) % 4]))
        live_steps[index] = animation = create_animation(path)
        return animation

    data = export(Playlist(4, create_step, is_loop=True), suffix, Look(mixture=False, labels=False))
    centers = [32 * find_saturated_pixels(image)[0].mean() for _, image in decode_animation(data, suffix)[0]]
    assert centers == pytest.approx([5, 16, 27, 19, 11, 15, 19, 12], abs=0.3)
    assert live_counts == [0, 1, 1, 1]
