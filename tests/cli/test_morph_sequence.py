import csv
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import otviz
from otviz.cli import main
from otviz.render.raster import encoders


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    """A square moves right by 3 pixels in each frame, while its value grows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encoders, "STEP_COUNT", 2)
    stack = np.zeros((5, 16, 24), np.uint16)
    for index, frame in enumerate(stack):
        frame[4:8, 3 * index : 3 * index + 4] = 1000 * (index + 1)
        tifffile.imwrite(f"f{index + 8}.tif", frame)
    tifffile.imwrite("stack.tif", stack)
    Path("ages.csv").write_text(
        "name,age,1950,1955,1960\nA,0-4,1,0,0\nA,5-9,0,2,0\nA,10-14,0,0,3\nB,0-4,1,1,1\n"
    )
    Path("long.csv").write_text("site,depth\n=1+1,1\n=1+1,3\nb,2\nb,4\nc,5\nc,7\n")


def run_to_rows(arguments):
    main(["morph", *arguments.split(), "-o", "steps.csv"])
    return list(csv.DictReader(Path("steps.csv").read_text(encoding="utf-8-sig").splitlines()))


def list_numbers(rows, column):
    return [float(row[column]) for row in rows]


def test_steps_of_a_stack_are_in_physical_units():
    rows = run_to_rows("stack.tif --pixel-size 0.5 --unit µm --loop")

    assert list_numbers(rows, "distance") == pytest.approx([1.5, 1.5, 1.5, 1.5, 6])
    assert list_numbers(rows, "mean_displacement") == pytest.approx([1.5, 1.5, 1.5, 1.5, 6])
    assert list_numbers(rows, "target_total_mass") == pytest.approx([32_000, 48_000, 64_000, 80_000, 16_000])
    assert (rows[-1]["source"], rows[-1]["target"], rows[-1]["unit"]) == ("page 5", "page 1", "µm")


def test_kept_totals_agree_with_python():
    rows = run_to_rows("stack.tif --max-distance 5 --no-normalize")

    grids = otviz.read_sequence("stack.tif")
    expected = [otviz.transport(a, b, 2, 5, normalize=False).distance for a, b in pairwise(grids)]
    assert list_numbers(rows, "distance") == expected
    growth = np.subtract(list_numbers(rows, "created_mass"), list_numbers(rows, "destroyed_mass"))
    assert growth == pytest.approx([16_000] * 4)


def test_displacement_field_is_the_shift_where_there_is_mass():
    main(["morph", "stack.tif", "--pixel-size", "0.5", "-o", "field.npy"])

    expected = np.multiply.outer(tifffile.imread("stack.tif")[:-1] > 0, (1.5, 0))
    assert np.load("field.npy") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("f10.tif f11.tif f8.tif f9.tif", "f8 f9 f10"),
        ("f10.tif f11.tif f8.tif f9.tif --no-sort", "f10 f11 f8"),
        ("f9.tif f8.tif f10.tif", "f9 f8"),
        ("f*.tif", "f8 f9 f10 f11"),
        ("long.csv --group site", "'=1+1 b"),
    ],
)
def test_order_of_inputs(arguments, expected):
    assert [row["source"] for row in run_to_rows(arguments)] == expected.split()


def test_year_columns_of_one_group_are_the_inputs():
    rows = run_to_rows("ages.csv --where name=A")
    main(["morph", "ages.csv", "--where", "name=A", "-o", "field.npy"])

    assert [(row["target"], float(row["distance"])) for row in rows] == [("1955", 5), ("1960", 5)]
    field = np.load("field.npy")
    assert field[field["mass"] > 0][["step", "dx", "mass"]].tolist() == [(1, 5, 1), (2, 5, 2)]


def test_photographs_make_one_looping_clip(capsys):
    for index, image in enumerate(np.random.default_rng(0).integers(0, 256, (3, 8, 8, 3), np.uint8)):
        Image.fromarray(image).resize((64 + 16 * index, 64), Image.Resampling.BICUBIC).save(f"p{index}.jpg")

    main(["morph", "p0.jpg", "p1.jpg", "p2.jpg", "--size", "8", "--loop", "--no-mixture", "-o", "m.webp"])

    assert "as pixels" in capsys.readouterr().err
    with Image.open("m.webp") as clip:
        assert (clip.n_frames, clip.info["loop"]) == (6, 0)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("ages.csv -o m.gif", "--where"),
        ("long.csv -o m.gif", "--group"),
        ("stack.tif --no-normalize -o m.csv", "max.distance"),
        ("stack.tif --keep-colors --max-distance 2 -o m.gif", "--mode mass"),
        ("stack.tif --view plan -o m.gif", "no view"),
        ("ages.csv -o ages.csv", "one of the inputs"),
        ("f8.tif " * 201 + "-o m.gif", "2 to 200"),
    ],
    ids=range(7),
)
def test_failure_prints_one_line(arguments, expected_message, capsys):
    with pytest.raises(SystemExit):
        main(["morph", *arguments.split()])

    assert re.fullmatch(f".*{expected_message}.*\n", capsys.readouterr().err)
