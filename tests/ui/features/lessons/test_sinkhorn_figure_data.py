import zlib
from itertools import combinations_with_replacement

import numpy as np
import pytest

from otviz import from_histogram, from_samples
from otviz.presets.lines import LINES
from otviz.render.payload import pack_payload
from otviz.ui.features.lessons.sinkhorn.figure_data import create_solver_data
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("source", "target", "distance"),
    [
        (from_histogram([1, 2, 1]), from_histogram([1, 2, 1], [3, 4, 5]), 3),
        (from_samples([5]), from_samples([5]), 0),
        (from_samples([5]), from_samples([1, 9]), 4),
        (from_samples(1.7e9 + np.arange(9)), from_samples(1.7e9 + 3 + np.arange(9)), 3),
        (from_samples(RNG.normal(0, 1, 50_000)), from_samples(RNG.normal(1000, 1, 50_000)), 1000),
    ],
)
def test_solver_data_has_a_frame_for_every_step_and_approaches_the_exact_cost(source, target, distance):
    data = create_solver_data(source, target)
    assert pack_payload(data)
    assert data["exact"]["distance"] == pytest.approx(distance, rel=1e-4)
    rows, columns = data["shape"]
    frames = [step["frame"] for run in data["runs"] for step in run["steps"]]
    assert frames == list(range(1, len(zlib.decompress(data["frames"])) // (rows * columns + rows + columns)))
    costs = [run["steps"][-1]["cost"] for run in data["runs"]]
    assert costs[0] == pytest.approx(data["optimum"]["cost"], rel=1e-4)


def assert_every_blur_converges(source, target):
    data = create_solver_data(source, target)
    last_steps = [run["steps"][-1] for run in data["runs"]]
    assert max(step["error"] for step in last_steps) <= 1e-6
    assert all(step["converged"] for step in last_steps)


@pytest.mark.parametrize("names", list(combinations_with_replacement(LINES, 2)))
def test_every_blur_converges_on_presets(names):
    pair = load_pair(LineInput(), *({"preset": name} for name in names))
    assert_every_blur_converges(pair.source, pair.target)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (from_histogram([1, 0, 1]), from_histogram([1.00001, 0, 1])),
        (from_histogram(np.ones(32)), from_histogram(1 + 1e-4 * np.arange(32))),
        (from_histogram(10.0 ** -np.arange(0, 300, 10)), from_histogram(10.0 ** np.arange(-290, 10, 10))),
        (from_samples(np.r_[RNG.normal(size=9999), 1e6]), from_samples(RNG.standard_cauchy(5000))),
        (from_samples(1e-9 * RNG.random(50)), from_samples(1e9 + 1e3 * RNG.random(70))),
    ],
)
def test_every_blur_converges_on_hard_inputs(source, target):
    assert_every_blur_converges(source, target)
