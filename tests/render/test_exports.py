import base64
import io
import subprocess
import sys
from html import unescape

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import otviz
from otviz.render import exports
from otviz.render.clip import Clip
from otviz.render.exports import Look, export
from otviz.render.palette import MIDDLE, SCHEMES, SOURCE, TARGET
from otviz.render.raster import encoders
from otviz.render.raster.frames import FrameRenderer


def create_block(left):
    masses = np.zeros((32, 32))
    masses[12:20, left : left + 6] = 1
    return otviz.from_grid(masses)


GEODESICS = {
    "grid": otviz.geodesic(create_block(2), create_block(24)),
    "line": otviz.geodesic(otviz.from_histogram([1, 1], [0, 1]), otviz.from_histogram([1, 1], [9, 10])),
    "cloud": otviz.geodesic(otviz.from_samples([[0, 0]]), otviz.from_samples([[9, 0]])),
}


def find_saturated_pixels(image):
    """Return the x positions of the most saturated pixels, as fractions of the width, and their color."""
    pixels = np.asarray(image.convert("RGB"), int)[:640]  # Excludes the time bar.
    is_saturated = np.ptp(pixels, axis=2) > 0.8 * np.ptp(pixels, axis=2).max()
    return np.nonzero(is_saturated)[1] / image.width, np.median(pixels[is_saturated], axis=0)


def decode_animation(data, suffix):
    """Return (start time, image) for every frame, and the total duration, in seconds."""
    if suffix == ".mp4":
        with av.open(io.BytesIO(data)) as video:
            return [(frame.time, frame.to_image()) for frame in video.decode(video=0)], video.duration / 1e6
    frames, time = [], 0
    for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data))):
        frames.append((time / 1000, frame.convert("RGB")))
        time += frame.info["duration"]
    return frames, time / 1000


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
def test_export_moves_mass_forward_and_back_in_palette_colors(suffix, monkeypatch):
    monkeypatch.setattr(encoders, "STEP_COUNT", 4)
    frames, duration = decode_animation(export(GEODESICS["grid"], suffix, Look(mixture=False)), suffix)
    assert duration == pytest.approx(1.3, abs=0.06)
    mean_positions = []
    for time, expected in ((0, SOURCE), (0.55, MIDDLE), (0.9, TARGET), (1.2, MIDDLE)):
        frame = [image for start, image in frames if start <= time + 0.01][-1]
        x_positions, color = find_saturated_pixels(frame)
        mean_positions.append(x_positions.mean())
        assert color == pytest.approx(expected, abs=22)
        assert frame.getpixel((2, 2)) == pytest.approx(SCHEMES["light"]["page"], abs=3)
    assert mean_positions == pytest.approx([0.19, 0.5, 0.81, 0.5], abs=0.02)


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
@pytest.mark.parametrize("speed", [0.25, 0.5, 2])
def test_animation_duration_is_inversely_proportional_to_speed(suffix, speed, monkeypatch):
    monkeypatch.setattr(encoders, "STEP_COUNT", 4)
    look = Look(mixture=False, bounce=False, speed=speed)
    frames, duration = decode_animation(export(GEODESICS["grid"], suffix, look), suffix)
    assert duration * speed == pytest.approx(1.15, rel=0.05)
    midpoint = [image for start, image in frames if start <= duration / 2][-1]
    assert find_saturated_pixels(midpoint)[0].mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("shape", [(40, 40), (20, 40), (40, 20)])
def test_export_highlights_only_mass_in_region(shape):
    """Two pixels move 10 to the right. The region covers the upper one, in the player's square panel."""
    source = np.zeros(shape)
    source[[2, 12], 3] = 1
    animation = exports.create_animation(
        otviz.geodesic(otviz.from_grid(source), otviz.from_grid(np.roll(source, 10, 1)))
    )
    center = (np.array([3.5, 2.5]) + (40 - np.array(shape[::-1])) / 2) / 40
    panel = FrameRenderer(animation, Look(region=[center])).render_geodesic(
        0.5, (10 * shape[1], 10 * shape[0])
    )
    red, green, blue = np.asarray(panel, int).T
    violet_positions = np.argwhere(np.minimum(red, blue) > green + 40)  # Dimmed mass is less saturated.
    assert np.abs(violet_positions - (85, 25)).max() < 10
    assert export(animation, ".png", Look(region=[center])) != export(animation, ".png")
    assert export(animation, ".png", Look(region=[(0.9, 0.9)])) == export(animation, ".png")


@pytest.mark.parametrize(
    "invalid", [{"speed": 0}, {"speed": [1]}, {"region": "all"}, {"region": [[1]]}, {"region": [[1, None]]}]
)
def test_invalid_player_settings_raise_in_python_and_are_ignored_in_links(invalid):
    with pytest.raises(otviz.InputError, match=next(iter(invalid))):
        Look(**invalid)
    assert Look().apply_player_settings(invalid | {"bounce": False}) == Look(bounce=False)


@pytest.mark.parametrize("kind", GEODESICS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_midpoint_frame_has_geodesic_at_center_and_mixture_at_endpoints(kind, scheme):
    frame = Clip(exports.create_animation(GEODESICS[kind]), Look(scheme=scheme, view="points")).render_frame(
        0.5
    )
    assert frame.size == (1280, 720)
    assert frame.getpixel((0, 0)) == SCHEMES[scheme]["page"]
    red, green, blue = np.asarray(frame, int)[:570].T  # Excludes the time bar.
    violet_positions = np.nonzero(np.minimum(red, blue) > green + 15)[0] / 640
    geodesic, mixture = violet_positions[violet_positions < 1], violet_positions[violet_positions >= 1] - 1
    assert np.abs(geodesic - 0.5).max() < 0.15
    assert np.abs(mixture - 0.5).min() > 0.15
    assert mixture.mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("view", ["density", "particles", "arrows"])
def test_every_grid_view_moves_from_source_to_target(view):
    clip = Clip(exports.create_animation(GEODESICS["grid"]), Look(mixture=False, view=view))
    assert [find_saturated_pixels(clip.render_frame(t))[0].mean() for t in (0, 1)] == pytest.approx(
        [0.19, 0.81], abs=0.03
    )


@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (1, 1), (7, 33)])
def test_render_frame_has_even_dimensions_for_any_image_shape(shape):
    grid = otviz.from_grid(np.ones(shape))
    clip = Clip(exports.create_animation(otviz.geodesic(grid, grid)), Look(mixture=False))
    assert [side % 2 for side in clip.render_frame(0.5).size] == [0, 0]
    assert clip.render_layout(clip.compute_strip_layout()).width > 600


def test_strip_has_mixture_row_only_if_enabled():
    without_mixture, with_mixture = (
        Image.open(io.BytesIO(export(GEODESICS["grid"], ".png", Look(mixture)))) for mixture in (False, True)
    )
    assert with_mixture.height > 1.8 * without_mixture.height
    assert (
        with_mixture.crop((0, 0, without_mixture.width, 460)).tobytes()
        == without_mixture.crop((0, 0, without_mixture.width, 460)).tobytes()
    )


def test_mp4_export_without_pyav_raises_with_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(otviz.InputError, match="pip install av"):
        export(GEODESICS["line"], ".mp4")


@pytest.mark.parametrize("kind", GEODESICS)
def test_mime_bundles_contain_png_and_player(kind):
    image = Image.open(io.BytesIO(base64.b64decode(GEODESICS[kind].source._repr_mimebundle_()["image/png"])))
    color = find_saturated_pixels(image)[1]
    assert color[2] > color[1] > color[0]
    frame = GEODESICS[kind]._repr_mimebundle_()["text/html"]
    assert "createPlayer" in unescape(frame.split('srcdoc="')[1].split('"')[0])


def test_mime_bundles_import_neither_streamlit_nor_plotly():
    code = """import sys, otviz
assert "otviz.render" not in sys.modules
a = otviz.from_samples([0, 1])
assert a._repr_mimebundle_() and otviz.geodesic(a, a)._repr_mimebundle_()
assert not {"streamlit", "plotly"} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
