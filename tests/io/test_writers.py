import csv
import io
import json
import runpy
import zipfile

import numpy as np
import pytest
from scipy import sparse

import otviz
from otviz.io import writers
from otviz.io.script import SCRIPT_NAME, create_barycenter_script, transport_script


def create_distribution(kind, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "grid":
        return otviz.from_grid(rng.random((5, 7)), origin=(seed, 1))
    if kind == "hole":  # It looks like a dark mark on a light background.
        return otviz.from_grid(np.pad(np.zeros((2, 2)), 4, constant_values=1))
    return otviz.from_samples(rng.normal(size={"line": 6, "cloud": (6, 2)}[kind]), rng.random(6))


@pytest.mark.parametrize(
    ("kind", "suffix"),
    [(kind, suffix) for kind in ("line", "cloud", "grid", "hole") for suffix in (".csv", ".npy")]
    + [("grid", ".png"), ("hole", ".png")],
)
def test_distribution_round_trips(kind, suffix, tmp_path):
    written, path = create_distribution(kind), tmp_path / f"out{suffix}"
    path.write_bytes(writers.DISTRIBUTION_WRITERS[suffix](written))
    restored = otviz.read(path)
    assert restored.kind == written.kind
    np.testing.assert_array_equal(restored.points - restored.points[0], written.points - written.points[0])
    np.testing.assert_allclose(restored.weights, written.weights, atol=1e-6 if suffix == ".png" else 1e-15)


@pytest.mark.parametrize("kind", ["line", "cloud", "grid"])
def test_saved_plan_has_cost_and_marginals(kind):
    a, b = create_distribution(kind), create_distribution(kind, seed=1)
    result = otviz.transport(a, b)
    rows = np.genfromtxt(io.BytesIO(writers.plan_csv(result)), delimiter=",", names=True)
    squares = sum((rows[f"source_{axis}"] - rows[f"target_{axis}"]) ** 2 for axis in "xy"[: a.points.ndim])
    assert squares @ rows["mass"] == pytest.approx(result.cost)
    assert np.bincount(rows["target"].astype(int), rows["mass"]) == pytest.approx(b.weights)
    assert sparse.load_npz(io.BytesIO(writers.plan_npz(result))).sum(axis=1) == pytest.approx(a.weights)


def test_numbers_json_has_values_names_and_unit():
    result = otviz.transport(otviz.from_samples([0, 1]), otviz.from_samples([3, 4]))
    numbers = json.loads(writers.numbers_json(result, names=['"a"', "é"], unit="days"))
    assert (numbers["distance"], numbers["cost"], numbers["p"]) == pytest.approx((3, 9, 2))
    assert (numbers["source"]["name"], numbers["target"]["name"], numbers["unit"]) == ('"a"', "é", "days")


def test_distance_matrix_escapes_formulas():
    text = writers.encode_distance_matrix(["=1+1", 'a,"b"'], np.eye(2)).decode("utf-8-sig")
    assert [row[0] for row in csv.reader(io.StringIO(text))] == ["", "'=1+1", 'a,"b"']


def run_script(script, directory):
    zipfile.ZipFile(io.BytesIO(script.archive())).extractall(directory)
    return runpy.run_path(str(directory / SCRIPT_NAME))


@pytest.mark.parametrize("kind", ["line", "cloud", "grid"])
def test_scripts_reproduce_distance_and_barycenter(kind, tmp_path, capsys):
    a, b = create_distribution(kind), create_distribution(kind, seed=1)
    run_script(transport_script(a, b, p=1.5), tmp_path)
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(otviz.transport(a, b, 1.5).distance)
    barycenter = run_script(create_barycenter_script([a, b], np.array([1, 3])), tmp_path)["center"]
    assert otviz.transport(barycenter, otviz.barycenter([a, b], [1, 3])).distance < 1e-4
