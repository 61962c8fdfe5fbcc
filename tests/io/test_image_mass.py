"""The mass is a continuous function of the image, and the inputs of a comparison are read alike."""

from itertools import pairwise

import numpy as np
import pytest

import otviz
from otviz.io import align_options, load, read_all
from tests.io.image_files import draw_disc, draw_scene, measure_variation, save_array, save_image

DISC, SCENE = draw_disc(), draw_scene()
ROWS, COLUMNS = np.mgrid[:96, :96] / 96
WINDOW = draw_disc(0.5, 0.5, 0.48)
CROSS = 1.0 * ((np.abs(ROWS - 0.5) < 0.15) | (np.abs(COLUMNS - 0.5) < 0.15))


def blend_colors(foreground, background, alpha=DISC):
    return alpha[..., None] * np.subtract(foreground, background) + background


def apply_mask(values, mask):
    return save_image(np.dstack([values, values, values, mask]))


IMAGES = {
    "black on white": 1 - DISC,
    "white on black": DISC,
    "black on mid gray": 0.42 - 0.35 * DISC,
    "black on dark gray": 0.25 - 0.22 * DISC,
    "white on gray": 0.3 + 0.55 * DISC,
    "red on blue": blend_colors([0.85, 0.1, 0.1], [0.1, 0.3, 0.8]),
    "blue on warm paper under a lamp": blend_colors([0.1, 0.1, 0.4], [0.8, 0.72, 0.55])
    * (1 - 0.3 * COLUMNS[..., None]),
    "both polarities": 0.5 - 0.4 * DISC + 0.35 * draw_disc(0.75, 0.75, 0.15),
    "photograph": SCENE,
    "photograph under a flat sky": np.where(ROWS < 0.55, 0.9, SCENE),
}


PERTURBATIONS = [
    (0.6, 0, None, 4, 0),
    (0.6, 0.015, 70, 4, 1),
    (0.6, 0.0108, 86, 1, 310),  # JPEG's chroma steps are large beside so dark a background.
    (0.6, 0.0041, 85, 2, 856),
    (0.75, 0.002, 70, 0, 2),
    (0.75, 0.015, None, 1, 3),
    (0.9, 0, 76, 3, 4),
    (0.9, 0.008, 95, 2, 5),
    (1, 0.001, None, 0, 6),
    (1, 0.005, 100, 4, 7),
    (1.08, 0, 90, 1, 8),
    (1.08, 0.015, 70, 4, 9),
]


@pytest.mark.parametrize("name", IMAGES)
@pytest.mark.parametrize(("exposure", "noise", "quality", "changed_count", "seed"), PERTURBATIONS)
def test_small_change_moves_little_mass(name, exposure, noise, quality, changed_count, seed):
    generator = np.random.default_rng(seed)
    changed = exposure * (IMAGES[name] + IMAGES[name].max() * generator.normal(0, noise, IMAGES[name].shape))
    changed[tuple(generator.integers(0, 96, (2, changed_count)))] = generator.integers(0, 2)
    file = save_image(changed) if quality is None else save_image(changed, "a.jpg", quality=quality)
    expected = otviz.read(save_image(IMAGES[name]), size=12).grid  # Cells as wide as JPEG's blur of an edge.
    # Four white pixels and their JPEG echoes weigh 5% of the faintest disc. Another reading differs by 70%.
    assert measure_variation(otviz.read(file, size=12), expected) < 0.1


def create_transition(t):
    """From a drawing at 0 to a photograph at 1."""
    return (0.8 + 0.5 * t * (SCENE - 0.45)) * (1 - 0.9 * DISC)


def test_mass_has_no_jump_between_drawing_and_photograph():
    def read_masses(t):
        return otviz.read(save_array(np.dstack([create_transition(t)] * 3)), size=24)

    low, high = 0.0, 1.0
    assert measure_variation(read_masses(low), read_masses(high).grid) > 0.8
    for _ in range(14):  # Bisection toward the larger change would end at any jump.
        middle = (low + high) / 2
        left, right = (measure_variation(read_masses(middle), read_masses(end).grid) for end in (low, high))
        low, high = (low, middle) if left > right else (middle, high)
    assert measure_variation(read_masses(low), read_masses(high).grid) < 0.03


def test_ambiguous_image_follows_the_other_input():
    files = (load(save_image(create_transition(t))) for t in np.linspace(0, 1, 101))
    ambiguous_file = next(file for file in files if "close call" in file.read().summary)
    for other, expected in ((1 - DISC, "The dark marks are mass"), (SCENE, "Brightness is mass")):
        requests = [(ambiguous_file, {"size": 24}), (load(save_image(other)), {"size": 24})]
        options, other_options = align_options(requests)
        assert ambiguous_file.read(**options).summary.startswith(expected)
        assert other_options == requests[0][1] == {"size": 24}


def test_clear_cases_and_explicit_choices_are_not_aligned():
    requests = [
        (load(save_image(1 - DISC)), {}),
        (load(save_image(SCENE)), {"mass_from": "dark"}),
        (load(save_image(SCENE)), {"page": 7}),
        (load(save_array(np.arange(5))), {}),
    ]
    assert align_options(requests) == [options for _, options in requests]


def test_background_option_overrides_the_score():
    values = np.rint((0.2 + 0.6 * DISC) * 255) / 255
    assert measure_variation(otviz.read(save_image(values), background="keep"), values) < 1e-6
    assert measure_variation(otviz.read(save_array(values), background="remove"), values - 0.2) < 1e-6


@pytest.mark.parametrize("mask", [WINDOW, 1.0 * (np.abs(ROWS - 0.5) < 0.4)], ids=["round", "letterbox"])
@pytest.mark.parametrize(("foreground", "background"), [(1, 0), (0, 1), (0.9, 0.4)])
def test_drawing_inside_mask_is_the_mass(mask, foreground, background):
    mark = draw_disc(0.3, 0.5, 0.08)
    grid = otviz.read(apply_mask(background + (foreground - background) * mark, mask))
    assert measure_variation(grid, mark) < 0.005


def test_photograph_inside_mask_keeps_its_intensities():
    assert measure_variation(otviz.read(apply_mask(SCENE, WINDOW)), SCENE * WINDOW) < 0.005


def test_flat_shape_survives_a_few_changed_pixels():
    values = np.zeros((96, 96))
    values[40, 40:45] = 1
    assert measure_variation(otviz.read(apply_mask(values, WINDOW)), WINDOW) < 0.005


def test_silhouette_is_the_mass_unless_another_input_shares_it():
    first, second = (apply_mask(draw_disc(x, 0.5, 0.06), CROSS) for x in (0.25, 0.75))
    assert measure_variation(otviz.read(first), CROSS) < 1e-6
    assert otviz.transport(*read_all([first, second])).distance == pytest.approx(48, rel=1e-4)


def test_masks_one_pixel_apart_count_as_shared():
    first = apply_mask(draw_disc(0.25, 0.5, 0.06), CROSS)
    second = apply_mask(draw_disc(0.75, 0.5, 0.06), np.roll(CROSS, 1, axis=1))
    assert otviz.transport(*read_all([first, second])).distance == pytest.approx(48, rel=1e-4)


def test_mass_has_no_jump_as_transparency_grows():
    grids = [otviz.read(apply_mask(SCENE, 1 - t * (1 - CROSS)), size=24) for t in np.linspace(0, 0.2, 21)]
    assert max(measure_variation(a, b.grid) for a, b in pairwise(grids)) < 0.04


@pytest.mark.parametrize(("offset", "expected_text"), [(100, "holds 50% of the mass"), (0, "")])
def test_summary_reports_mass_of_flat_background(offset, expected_text, tmp_path):
    values = np.full((40, 40), offset, np.uint16)
    values[10:20, 10:20] += 1600
    np.save(tmp_path / "frame.npy", values)
    summary = load(tmp_path / "frame.npy").read().summary
    assert summary.partition("A flat background ")[2].removesuffix(".") == expected_text
