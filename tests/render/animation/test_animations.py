import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import otviz
from otviz.presets.images import create_preset_image
from otviz.render.animation.cloud_animation import MAX_DRAWN_COUNT, create_cloud_animation
from otviz.render.animation.grid_animation import (
    FRAME_COUNT,
    create_grid_animation,
    has_color_content,
    quantize_frames,
)
from otviz.render.animation.line_animation import create_line_animation
from otviz.render.payload import pack_payload
from otviz.render.primitives import Area, Segments

sample_lists = st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 3)), min_size=1, max_size=30)


def create_square(left, top, shape=(20, 40)):
    masses = np.zeros(shape)
    masses[top : top + 6, left : left + 6] = 1
    return otviz.from_grid(masses, origin=(3, 7))


def select_primitives(primitives, primitive_type):
    return [primitive for primitive in primitives if isinstance(primitive, primitive_type)]


def test_grid_animation_of_translation_has_exact_endpoints_and_parallel_arrows():
    source, target = create_square(2, 4), create_square(22, 9)
    animation = create_grid_animation(otviz.geodesic(source, target))
    (density,) = animation.get_view("density").geodesic
    intensities = np.frombuffer(zlib.decompress(density.frames), np.uint8).reshape(FRAME_COUNT, 20, 40)
    assert np.array_equal(intensities[0] > 0, source.grid > 0)
    assert np.array_equal(intensities[-1] > 0, target.grid > 0)
    particles, arrow_points = (animation.get_view(name).geodesic[-1] for name in ("particles", "arrows"))
    for points in (particles, arrow_points):
        assert np.allclose(points.end - points.start, (20 / 40, 5 / 20), atol=1e-6)
    assert np.allclose(particles.start.mean(axis=0), (5 / 40, 7 / 20), atol=0.002)
    assert [view.name for view in animation.views] == ["density", "particles", "arrows"]


def test_grid_animation_of_single_pixel_has_finite_arrows():
    pixel = otviz.from_grid([[1]])
    view = create_grid_animation(otviz.geodesic(pixel, pixel)).get_view("arrows")
    (arrows,) = select_primitives(view.geodesic, Segments)
    assert np.isfinite([arrows.start, arrows.end]).all()


def test_quantize_frames_keeps_low_density_endpoint_visible():
    dense, diffuse = np.zeros((2, 40, 40), np.float32)
    dense[:4, :4], diffuse[:] = 1 / 16, 1 / 1600
    intensities, gamma = quantize_frames(np.stack([dense, diffuse]))
    assert intensities[1].min() > 50
    assert (intensities[1].max() / intensities[0].max()) ** (1 / gamma) == pytest.approx(0.01, rel=0.05)


def test_grid_animation_defaults_to_picture_view_if_an_input_has_color():
    sunset, heart = create_preset_image("Sunset", 32), create_preset_image("Heart", 32)
    assert not has_color_content(heart)
    view = create_grid_animation(otviz.geodesic(sunset, heart)).views[0]
    assert (view.name, len(view.geodesic[0].keyframes)) == ("picture", FRAME_COUNT)


@pytest.mark.parametrize("view", ["", "density", "arrows", "balance"])
def test_grid_animation_for_one_view_draws_it_unchanged(view):
    path = otviz.geodesic(create_preset_image("Sunset", 24), create_preset_image("Heart", 24))
    full, reduced = (create_grid_animation(path, frames=3, only_view=name) for name in (None, view))
    assert pack_payload(reduced.get_view(view)) == pack_payload(full.get_view(view))


@settings(max_examples=60)
@given(sample_lists, sample_lists)
def test_line_animation_has_disjoint_intervals_and_conserves_area(source_values, target_values):
    animation = create_line_animation(otviz.from_samples(source_values), otviz.from_samples(target_values))
    area = select_primitives(animation.views[0].geodesic, Area)[-1]
    (density,) = area.terms
    for intervals in (density.start, density.end):
        assert np.all(np.diff([0, *intervals.ravel(), 1]) > -1e-6)
    heights = np.array([density.compute_heights(t, area.column_count) for t in (0, 0.4, 1)])
    assert heights.mean(axis=1) == pytest.approx(density.areas.sum())
    assert heights[[0, 2]].max() == pytest.approx(1)
    assert pack_payload(animation)


def test_line_animation_areas_are_proportional_to_all_plan_masses():
    animation = create_line_animation(otviz.from_histogram([1, 3]), otviz.from_histogram([1, 1]))
    areas = select_primitives(animation.views[0].geodesic, Area)[-1].terms[0].areas
    assert areas / areas.sum() == pytest.approx([0.25, 0.25, 0.5])


def test_cloud_animation_subsamples_large_plan_in_proportion_to_mass():
    points = np.random.default_rng(0).random((MAX_DRAWN_COUNT + 500, 2))
    source = otviz.from_samples(points, np.where(points[:, 0] < 0.5, 9, 1))
    animation = create_cloud_animation(otviz.transport(source, otviz.from_samples([[0.5, 0.5]])))
    (segments,) = select_primitives(animation.get_view("plan").geodesic, Segments)
    assert len(segments.start) == MAX_DRAWN_COUNT
    assert np.mean(segments.start[:, 0] < 0.5) == pytest.approx(0.9, abs=0.02)
