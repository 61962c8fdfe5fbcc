"""The course is valid, and the core gives the numbers that its answers and notes state."""

import re
from fractions import Fraction

import numpy as np
import pytest

import otviz
from otviz.core.blocks import Piles
from otviz.io.decks import deck_bytes, read_deck
from otviz.io.markdown import render_markdown
from otviz.ui.features.decks.course import create_course_deck
from otviz.ui.page_registry import PAGES

DECK = create_course_deck()
SOURCE, TARGET = otviz.from_histogram([2, 2], [0, 4]), otviz.from_histogram([1, 3], [1, 3])


def get_scene(title_start):
    (scene,) = (scene for scene in DECK.scenes if scene.title.startswith(title_start))
    return scene


def get_answer(number):
    return get_scene(f"Exercise {number}:").notes.partition("**Answer.**")[2]


def format_fraction(value):
    fraction = Fraction(float(value)).limit_denominator(100)
    assert float(fraction) == pytest.approx(value, abs=2e-4)
    return str(fraction)


def create_uniform(low, high, count=4000):
    return otviz.from_samples(low + (high - low) * (np.arange(count) + 0.5) / count)


def test_course_lasts_ninety_minutes_and_can_be_saved():
    assert (
        sum(int(minutes) for scene in DECK.scenes for minutes in re.findall(r"^\*\*(\d+) min", scene.notes))
        == 90
    )
    assert read_deck(deck_bytes(DECK)) == DECK


def test_pages_accept_every_value_and_every_formula_is_typeset():
    for scene in DECK.scenes:
        model_type = PAGES[scene.page].model_type
        assert scene.values.keys() <= model_type.model_fields.keys(), scene.title
        assert model_type.parse_values(scene.values)[1] == set(), scene.title
        html = render_markdown(f"{scene.title}\n\n{scene.caption}\n\n{scene.notes}")
        assert not re.search(r"formula-error|[$\\]|\*\*", html), scene.title


def test_last_scenes_repeat_every_answer():
    captions = "".join(scene.caption for scene in DECK.scenes[-2:])
    assert all(f"{number}.{get_answer(number)}" in captions for number in range(1, 7))


def test_notes_on_the_blocks():
    scene = get_scene("A plan is a table")
    piles = Piles(**scene.values["piles"])
    plans = list(piles.iterate_optimal_plans(1))
    least_cost = piles.compute_cost(plans[0], 1)
    assert f"{len(plans)} plans of whole blocks tie at {least_cost}" in scene.notes
    assert len(list(piles.iterate_optimal_plans(2))) == 1
    assert f"W_1 = {least_cost}/{sum(piles.source)}" in get_scene("Distance is the least work").notes
    prices_text = re.search(r"prices \$u = (.*?)\$ earn 8", get_scene("Close the gap").notes)[1]
    prices = np.array(prices_text.split(", "), int)
    assert (prices[:, None] - prices <= piles.compute_cost_matrix(1)).all()
    assert prices @ np.subtract(piles.source, piles.target) == least_cost


def test_exercise_1():
    result = otviz.transport(SOURCE, TARGET)
    for start, end, mass in zip(*result.pieces, strict=True):
        assert f"${format_fraction(mass)}$ from {start:g} to {end:g}" in get_answer(1)
    assert f"$W_1 = {format_fraction(otviz.transport(SOURCE, TARGET, p=1).distance)}$" in get_answer(1)
    assert f"$W_2^2 = {format_fraction(result.cost)}$" in get_answer(1)


def test_exercise_2():
    def compute_earnings(potential):
        return SOURCE.weights @ potential(SOURCE.points) - TARGET.weights @ potential(TARGET.points)

    best_earnings = compute_earnings(lambda x: abs(x - 3))
    assert best_earnings == pytest.approx(otviz.transport(SOURCE, TARGET, p=1).cost)
    assert f"$u(x) = -x$ earns ${format_fraction(compute_earnings(lambda x: -x))}$" in get_answer(2)
    assert f"$u(x) = |x - 3|$ earns ${format_fraction(best_earnings)}$" in get_answer(2)


def test_exercise_3():
    result = otviz.transport(create_uniform(0, 1, 20_000), otviz.from_histogram([1, 3]))
    starts, ends, _ = result.pieces
    assert f"$x = {format_fraction(starts[ends == 0].max())}$" in get_answer(3)
    assert f"$v(1) - v(0) = {format_fraction(np.diff(result.potentials[1])[0])}$" in get_answer(3)
    assert f"$W_2^2 = {format_fraction(result.cost)}$" in get_answer(3)


def test_exercise_4():
    def compute_mass_between_2_and_4(line):
        return line.weights[(line.points > 2) & (line.points < 4)].sum()

    source, target = create_uniform(0, 2), create_uniform(4, 10)
    slope, intercept = np.polyfit(*otviz.transport(source, target).pieces[:2], 1)
    assert f"$T(x) = {intercept:g} + {slope:g}x$" in get_answer(4)
    middle = otviz.geodesic(source, target)(0.5)
    assert otviz.transport(middle, create_uniform(2, 6)).distance < 1e-9
    assert "uniform on $[2, 6]$" in get_answer(4)
    assert compute_mass_between_2_and_4(otviz.mixture([source, target])) == 0
    assert f"the geodesic has ${format_fraction(compute_mass_between_2_and_4(middle))}$" in get_answer(4)
    (position,) = otviz.barycenter([otviz.from_samples([x]) for x in (0, 1, 5)]).points
    assert rf"$\delta_{position:g}$" in get_answer(4)


def test_exercise_5():
    points = np.random.default_rng(0).exponential(size=(40, 2))
    source, target = otviz.from_samples(points), otviz.from_samples(points + np.array([3, 4]))
    assert f"$W_2 = {otviz.transport(source, target).distance:g}$" in get_answer(5)
    assert f"Gaussian value is ${otviz.solve_gaussian(source, target).distance:g}$" in get_answer(5)
    assert rf"${otviz.compute_sliced_distance(source, target) * 2**0.5:g} / \sqrt{{2}}$" in get_answer(5)


def test_exercise_6():
    source, target = otviz.from_histogram([1], [0]), otviz.from_histogram([0.9, 0.1], [1, 100])
    assert f"$W_1 = {otviz.transport(source, target, p=1).cost:g}$" in get_answer(6)
    assert f"the cost is ${otviz.transport(source, target, p=1, max_distance=4).cost:g}$" in get_answer(6)
    heavier = otviz.from_histogram([1, 2], [1, 100])
    result = otviz.transport(source, heavier, p=1, max_distance=4, normalize=False)
    assert f"costs ${result.cost:g}$" in get_answer(6)
