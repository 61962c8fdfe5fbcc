"""Sequence presets, as the files that a user would upload."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otviz.core.grid_alignment import resample_array
from otviz.presets import radar
from otviz.presets.images import SHAPES
from otviz.presets.photographs import PHOTOGRAPHS, create_photograph

_SIDE = 256
_SHAPE_NAMES = ("Star", "Heart", "Ring", "Spiral", "Three discs")
_CELL_FRAME_COUNT = 10
_RADAR_TIMES = range(0, 11, 2)
_YEARS = range(1950, 2051, 10)


@dataclass(frozen=True)
class SequencePreset:
    file_name: str
    create_file: Callable[[], bytes]
    labels: tuple[str, ...]
    options: dict[str, Any] = field(default_factory=dict)
    """Those of `otviz.read`."""
    unit: str = ""
    """Of the option `pixel_size`."""
    max_distance: float | None = None
    """With one, the preset opens with its totals kept."""


def _encode_stack(frames: list[NDArray[Any]]) -> bytes:
    file = io.BytesIO()
    np.save(file, np.stack(frames))
    return file.getvalue()


@cache
def _create_cells() -> bytes:
    """A cell that grows and divides twice, in 16-bit counts."""
    y, x = (np.mgrid[:_SIDE, :_SIDE] + 0.5) / _SIDE
    positions = x + 1j * y
    frames = []
    for t in np.linspace(0, 1, _CELL_FRAME_COUNT):
        first_split, second_split = (np.clip((t - start) / 0.45, 0, 1) for start in (0.05, 0.5))
        heading = np.exp(1j * (0.3 + 1.1 * t))
        centers = [
            0.36 + 0.4j + t * (0.14 + 0.1j) + heading * (0.21 * first_split * a + 0.19j * second_split * b)
            for a in (-1, 1)
            for b in (-1, 1)
        ]
        distances = np.abs(positions[..., None] - centers).min(axis=2) / (0.13 - 0.015 * t)
        membrane = np.clip((1 - distances) / 0.12, 0, 1)
        frames.append(
            np.rint(9000 * membrane * (1 + 0.9 * np.exp(-((distances / 0.4) ** 2)))).astype(np.uint16)
        )
    return _encode_stack(frames)


@cache
def _create_radar() -> bytes:
    """Each pixel holds its part of the total rain."""
    grids = [radar.create_radar_frame(time, _SIDE) for time in _RADAR_TIMES]
    return _encode_stack([grid.grid * grid.total_mass for grid in grids])


@cache
def _create_shapes() -> bytes:
    return _encode_stack([resample_array(SHAPES[name](), (_SIDE, _SIDE)).clip(0, 1) for name in _SHAPE_NAMES])


@cache
def _create_photographs() -> bytes:
    return _encode_stack([create_photograph(name) for name in PHOTOGRAPHS])


@cache
def _create_population() -> bytes:
    """An invented country, in thousands: a baby boom grows old while lives lengthen."""
    ages, years = np.arange(0, 100, 2)[:, None] + 1, np.array(_YEARS)
    birth_years = years - ages
    births = (
        300
        + 420 * np.exp(-(((birth_years - 1950) / 9) ** 2))
        + 200 * np.exp(-(((birth_years - 1980) / 12) ** 2))
    )
    counts = births * np.exp(-((ages / (62 + 0.28 * (years - years[0]))) ** 6))
    file = io.BytesIO()
    header = ",".join(["age", *map(str, _YEARS)])
    np.savetxt(file, np.hstack([ages, counts]), "%.0f", ",", header=header, comments="")
    return file.getvalue()


SEQUENCES = {
    "Dividing cells": SequencePreset(
        "cells.npy",
        _create_cells,
        tuple(f"{2 * index} h" for index in range(_CELL_FRAME_COUNT)),
        {"pixel_size": 0.25},
        "µm",
    ),
    "Radar": SequencePreset(
        "radar.npy",
        _create_radar,
        tuple(f"{5 * time} min" for time in _RADAR_TIMES),
        {"pixel_size": 0.125},
        "km",
        radar.MAX_DISTANCE_KM,
    ),
    "Shapes": SequencePreset("shapes.npy", _create_shapes, _SHAPE_NAMES),
    "Photographs": SequencePreset("photographs.npy", _create_photographs, PHOTOGRAPHS),
    "Population": SequencePreset(
        "population.csv",
        _create_population,
        tuple(map(str, _YEARS)),
        {"columns": ["age"], "layout": "heights"},
    ),
}
