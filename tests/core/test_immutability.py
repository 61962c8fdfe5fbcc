"""The public constructors validate their arrays, and no copy of a result is writable."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

import otviz
from otviz import Cloud, Grid, InputError, Line
from otviz.core.distributions import GridColors

HALVES = np.array([0.5, 0.5])


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: Line(np.array([0, np.nan]), HALVES), "NaN"),
        (lambda: Line(np.eye(2), HALVES), r"expected \(n,\)"),
        (lambda: Line(np.arange(3), HALVES), r"expected \(3,\)"),
        (lambda: Line(np.arange(2), np.array([1.5, -0.5])), "negative"),
        (lambda: Line(np.arange(2), np.ones(2)), "sum to 2"),
        (lambda: Line(np.empty(0), np.empty(0)), "empty"),
        (lambda: Line(np.arange(2), HALVES, total_mass=-1), "total_mass"),
        (lambda: Cloud(np.arange(2), HALVES), r"expected \(n, d\)"),
        (lambda: Cloud(np.array([[0, np.inf], [0, 0]]), HALVES), "infinite"),
        (lambda: Grid(np.eye(2), HALVES, (1, 2)), "not the pixels"),
        (lambda: Grid(np.array([[0, 0], [1, 0]]), HALVES, (2, 2)), "not the pixels"),
    ],
)
def test_constructors_reject_invalid_arrays(create, message):
    with pytest.raises(InputError, match=message):
        create()


def test_constructors_convert_and_copy_their_arrays():
    points = np.array([0, 1])
    line = Line(points, [0.5, 0.5])
    points += 3
    assert otviz.transport(line, Line(points, HALVES), 1).distance == 3
    assert HALVES.flags.writeable


def test_replace_keeps_the_content():
    grid = otviz.from_grid(np.random.default_rng(0).random((3, 7)), origin=(0, 2), file_shape=(30, 71))
    assert dataclasses.replace(grid, converged=False).fingerprint == grid.fingerprint


@pytest.mark.parametrize("duplicate", [lambda value: pickle.loads(pickle.dumps(value)), copy.deepcopy])
def test_copies_are_read_only(duplicate):
    picture = GridColors(np.ones((2, 2, 3)), (0, 0, 0), "light")
    original = otviz.geodesic(otviz.from_grid(np.eye(2), picture=picture), otviz.from_grid([[0, 1], [1, 0]]))
    expected_plan = original.transport.plan.toarray()
    path = duplicate(original)
    grid, result = path.source, path.transport
    for array in (
        grid.points,
        grid.weights,
        grid.grid,
        grid.picture.colors,
        result.plan.data,
        result.pieces[2],
    ):
        assert not array.flags.writeable
    assert np.array_equal(result.plan.toarray(), expected_plan)
    assert grid.fingerprint == original.source.fingerprint
