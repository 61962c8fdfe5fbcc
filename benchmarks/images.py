"""Pairs of images to time: generated in ten classes, or read from a directory."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

import otviz
from benchmarks.shapes import rasterize_shape, sample_placements
from otviz.core.arrays import Floats
from otviz.core.distributions import GridColors
from otviz.io import IMAGE_EXTENSIONS

Pair = tuple[otviz.Grid, otviz.Grid]


def _create_random_field(size: int, smoothness: float, seed: int) -> Floats:
    """Gaussian noise whose spectrum falls with this power, at unit variance."""
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2))
    noise = np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size)))
    field = np.fft.ifft2(noise * (frequencies + 2) ** -smoothness).real
    return np.asarray((field - field.mean()) / field.std())


def _create_peak(size: int, seed: int) -> Floats:
    x, y, radius = sample_placements(1, 0.1, 0.3, seed)[0] * size
    return np.asarray(
        (1 + ((np.arange(size) - x) ** 2 + (np.arange(size)[:, None] - y) ** 2) / radius**2) ** -1.5
    )


def _create_scene(size: int, seed: int) -> Floats:
    """Like a photograph: regions with edges, and texture at every scale."""
    regions = np.digitize(_create_random_field(size, 3, seed), [-0.8, 0, 0.7]) % 3
    return np.asarray(
        np.clip(0.2 + 0.28 * regions + 0.09 * _create_random_field(size, 1.3, seed + 50), 0.02, 1)
    )


_GENERATORS: list[Callable[[int, int], Floats]] = [
    _create_peak,
    _create_scene,
    lambda size, seed: np.maximum(_create_random_field(size, 1.8, seed) + 3, 0),
    lambda size, seed: np.maximum(_create_random_field(size, 1, seed) + 3, 0),
    lambda size, seed: np.maximum(_create_random_field(size, 4, seed) + 2, 0),
    lambda size, seed: np.exp(1.5 * _create_random_field(size, 2, seed)),
    lambda size, seed: 1 / (1 + np.exp(3 * _create_random_field(size, 2.5, seed))),
    lambda size, seed: np.maximum(_create_random_field(size, 1.4, seed) - 0.3, 0),
    lambda size, seed: rasterize_shape(
        ("ring", "letter")[seed % 2], sample_placements(1, 0.3, 0.45, seed)[0], size
    ),
    lambda size, seed: np.random.default_rng(seed).random((size, size)),
]


def create_image_pairs(size: int, directory: Path | None) -> list[Pair]:
    """`directory` holds DOTmark as images_N.npz with keys such as Shapes_1002, or image files."""
    if directory is None:
        return [
            (otviz.from_grid(generate(size, 2)), otviz.from_grid(generate(size, 3)))
            for generate in _GENERATORS
        ]
    if (archive := directory / f"images_{size}.npz").exists():
        images = np.load(archive)
        names = [name.removesuffix("1002") for name in images if name.endswith("1002")]
        return [
            (otviz.from_grid(images[f"{name}1002"]), otviz.from_grid(images[f"{name}1003"])) for name in names
        ]
    files = sorted(file for file in directory.iterdir() if file.suffix.lower()[1:] in IMAGE_EXTENSIONS)
    grids = [grid for file in files[:11] if isinstance(grid := otviz.read(file, size=size), otviz.Grid)]
    return list(pairwise(otviz.fit(grids, size))) if grids else []


def create_spikes(size: int, height: float, seed: int) -> Floats:
    """Five pixels of `height` on a background of 1."""
    masses = np.ones((size, size))
    masses.flat[np.random.default_rng(seed).choice(masses.size, 5, replace=False)] = height
    return masses


def create_photograph(size: int, seed: int) -> otviz.Grid:
    tint = 1 + 0.2 * np.dstack([_create_random_field(size, 3, seed + 10 * channel) for channel in (1, 2, 3)])
    colors = np.clip(_create_scene(size, seed)[..., None] * tint, 0, 1)
    return otviz.from_grid(colors.mean(axis=2), picture=GridColors(colors, (0, 0, 0), "light"))
