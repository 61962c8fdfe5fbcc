"""Hypothesis strategies for small distributions with many ties and zero masses."""

import numpy as np
from hypothesis import strategies as st

import otviz

seeds = st.integers(0, 2**32 - 1)
exponents = st.sampled_from([1, 1.5, 2, 3])
kinds = st.sampled_from(["line", "cloud", "grid"])


def create_random_masses(rng, shape):
    style = rng.integers(4)
    masses = [np.ones(shape), rng.integers(0, 3, shape), rng.random(shape) ** 6, rng.random(shape) < 0.2][
        style
    ]
    masses = masses.astype(float)
    masses.flat[rng.integers(masses.size)] += 1
    return masses


def create_random_distribution(rng, kind):
    if kind == "grid":
        return otviz.from_grid(create_random_masses(rng, rng.integers(1, 6, 2)))
    count = rng.integers(1, 10)
    shape = (count,) if kind == "line" else (count, 2)
    points = rng.integers(-3, 4, shape) if rng.integers(2) else rng.normal(0, 2, shape)
    return otviz.from_samples(points, create_random_masses(rng, count))


@st.composite
def same_kind_distributions(draw, count, kind=kinds):
    rng, drawn_kind = np.random.default_rng(draw(seeds)), draw(kind)
    return [create_random_distribution(rng, drawn_kind) for _ in range(count)]


non_grid_kinds = st.sampled_from(["line", "cloud"])
