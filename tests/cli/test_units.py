"""Units and totals on the command line."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from otviz.cli import main
from otviz.render import exports


@pytest.fixture
def run_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, left, side in (("a.png", 20, 256), ("b.png", 120, 256), ("large.png", 20, 512)):
        pixels = np.zeros((side, side), np.uint8)
        pixels[32:64, left : left + 32] = 255
        Image.fromarray(pixels).save(name)
    Path("ages.csv").write_text("age,men,women\n10,1200,0\n20,0,1450\n")
    Path("xyz.csv").write_text("side,x,y,z\na,0,0,0\na,1,0,0\nb,1,2,2\nb,2,2,2\n")

    def run_command(line):
        main(line.split())
        return capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("a.png b.png", "100 pixels"),
        ("a.png b.png --size 64", "100 pixels"),
        ("a.png b.png --size 64 --pixel-size 0.65", "65 physical units"),
        ("ages.csv --columns age --weight-column men --weight-column women", "10 age"),
    ],
)
def test_text_json_and_caption_agree(run_command, monkeypatch, arguments, expected):
    assert run_command(f"distance {arguments}").out == f"W2 = {expected}\n"
    numbers = json.loads(run_command(f"distance {arguments} --json").out)
    assert f"{numbers['distance']:g} {numbers['unit']}" == expected
    monkeypatch.setattr(exports, "export", lambda *_, caption, **__: caption.encode())
    run_command(f"morph {arguments} -o morph.html")
    assert Path("morph.html").read_text(encoding="utf-8") == f"W₂ = {expected}"


def test_unit_names_the_grid_for_different_dimensions(run_command):
    assert run_command("distance a.png large.png").out.endswith(" pixels of a 128×128 grid\n")
    table = json.loads(run_command("distance a.png b.png large.png --json").out)
    assert (table["distance"][0][1], table["unit"]) == (pytest.approx(50), "pixels of a 128×128 grid")
    assert "128×128 grid" in run_command("distance a.png b.png large.png --csv").err


def test_barycenter_reports_pixel_spacing(run_command):
    assert (
        "spans 2 physical units"
        in run_command("barycenter a.png b.png --size 64 --pixel-size 0.5 -o out.npy").err
    )


def test_totals_are_reported_when_they_differ(run_command):
    output = run_command("distance ages.csv --columns age --weight-column men --weight-column women --json")
    assert "The totals differ: 1,200 (men), 1,450 (women)." in output.err
    assert json.loads(output.out)["target"]["total_mass"] == 1450
    assert (
        "totals differ" not in run_command("distance ages.csv ages.csv --columns age --weight-column men").err
    )


def test_3d_points_have_a_distance_but_no_morph(run_command, capsys):
    assert run_command("distance xyz.csv --columns x,y,z --group side").out.startswith("W2 = 3 ")
    with pytest.raises(SystemExit):
        run_command("morph xyz.csv --columns x,y,z --group side -o morph.gif")
    assert "3 coordinates" in capsys.readouterr().err
