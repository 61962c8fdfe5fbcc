import io
import weakref
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import otviz
from otviz.core.sequence import MassSequence, PixelSequence
from otviz.render import exports, playlist
from otviz.render.animation.sequence_animation import SequenceAnimator
from otviz.render.look import Look
from otviz.render.raster import encoders
from otviz.render.raster.frames import FrameRenderer

SIZE = (96, 96)


def create_grids():
    rows, columns = np.mgrid[:24, :24]
    discs = [(6, 8, 4, 1), (12, 14, 6, 3), (17, 9, 3, 2)]
    return otviz.read_sequence(
        [level * (np.hypot(columns - x, rows - y) < radius) for x, y, radius, level in discs]
    )


def create_lines():
    return [
        otviz.from_histogram([1, 3, 2], [0, 1, 2]),
        otviz.from_histogram([9, 1], [4, 6]),
        otviz.from_histogram([1, 1, 1, 1], [-9, -8, -7, -6]),
    ]


def create_clouds():
    generator = np.random.default_rng(0)
    return [otviz.from_samples(generator.normal(count, count / 4, (count, 2))) for count in (4, 9, 14)]


def create_pixel_sequence(keep_colors):
    images = list(np.random.default_rng(0).integers(0, 256, (3, 6, 6, 3), np.uint8))
    return PixelSequence(images, lambda index: images[index].repeat(8, 0).repeat(8, 1), True, 1, keep_colors)


def assert_joins_are_seamless(sequence):
    animator = SequenceAnimator(sequence, "abc")
    steps = [FrameRenderer(animator.create_step(index), Look()) for index in range(3)]
    for before, after in zip(steps, [*steps[1:], steps[0]], strict=True):
        for render in (FrameRenderer.render_geodesic, FrameRenderer.render_mixture):
            start, end, next_start = (
                np.asarray(render(step, t, SIZE), int) for step, t in ((before, 0), (before, 1), (after, 0))
            )
            assert np.abs(end - next_start).mean() < 0.01 * np.abs(end - start).mean()


@pytest.mark.parametrize(
    "options", [{}, {"max_distance": 8}, {"max_distance": 8, "normalize": False}], ids=str
)
@pytest.mark.parametrize("create_inputs", [create_grids, create_lines, create_clouds])
def test_each_step_of_a_loop_starts_on_the_last_frame_of_the_previous_one(create_inputs, options):
    assert_joins_are_seamless(MassSequence(create_inputs(), is_loop=True, **options))


@pytest.mark.parametrize("keep_colors", [False, True])
def test_pixel_steps_join_without_a_jump(keep_colors):
    assert_joins_are_seamless(create_pixel_sequence(keep_colors))


def test_keep_colors_builds_every_input_from_the_first_pixels():
    sequence = create_pixel_sequence(keep_colors=True)
    morphs = [sequence.solve_step(index) for index in range(3)]

    def list_colors(image):
        return sorted(map(tuple, image.reshape(-1, 3)))

    for morph in morphs:
        assert list_colors(morph.target_image) == list_colors(morphs[0].source_image)
    assert not np.array_equal(morphs[0].source_image, morphs[0].target_image)


def test_image_with_more_mass_is_drawn_stronger():
    square = np.pad(np.ones((8, 8)), 4)
    animator = SequenceAnimator(MassSequence(otviz.read_sequence([square, 2 * square, square])), "abc")
    (density,) = animator.create_step(0).get_view("density").geodesic
    frames = np.frombuffer(zlib.decompress(density.frames), np.uint8).reshape(-1, *density.shape)

    first, last = (frames[[0, -1], density.shape[0] // 2, density.shape[1] // 2] / 255) ** (1 / density.gamma)
    assert last / first == pytest.approx(2, rel=0.15)


def test_export_holds_at_most_two_steps(monkeypatch):
    monkeypatch.setattr(encoders, "STEP_COUNT", 2)
    animator = SequenceAnimator(MassSequence(create_lines() * 2, is_loop=True), "abcdef")
    references, live_counts = [], []

    def create_step(index):
        references.append(weakref.ref(animation := animator.create_step(index)))
        live_counts.append(sum(reference() is not None for reference in references))
        return animation

    data = exports.export(replace(animator.create_playlist(), create_step=create_step), ".gif")

    assert Image.open(io.BytesIO(data)).n_frames == 12
    assert max(live_counts) == 2


def test_oversized_web_page_is_refused_after_one_step(monkeypatch):
    monkeypatch.setattr(playlist, "_MAX_PACKED_MEGABYTES", 1e-4)
    sequence = MassSequence(create_lines())

    with pytest.raises(otviz.InputError, match="fewer inputs"):
        exports.export(SequenceAnimator(sequence, "abc").create_playlist(), ".html")
    assert list(sequence.summaries) == [0]
