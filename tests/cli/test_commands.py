import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import sparse

import otviz
from otviz.cli import main, progress
from otviz.cli.launch import find_app_script


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, left, scale in (("a.png", 2, 1), ("b.png", 8, 1), ("large.png", 8, 2)):
        pixels = np.full((16, 16), 255, dtype=np.uint8)
        pixels[4:8, left : left + 4] = 0
        Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1)).save(name)
    Path("t.csv").write_text("kind,x,y\na,0,10\na,1,11\nb,3,13\nb,4,14\nc,7,17\nc,8,18\nc,NA,NA\n")


@pytest.fixture
def run_command(capsys):
    def run_command(line):
        main(line.split())
        return capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("a.png b.png", 6),
        ("a.png b.png --size 8 -p 1", 6),
        ("a.png large.png", 12),
        ("t.csv --columns x --columns y", 10),
        ("t.csv t.csv --columns x --columns y --where kind=a", 10),
        ("t.csv --columns x,y --group kind --groups a,b", 18**0.5),
    ],
)
def test_distance_matches_known_value(run_command, arguments, expected):
    assert json.loads(run_command(f"distance {arguments} --json").out)["distance"] == pytest.approx(expected)


def test_distance_prints_order_and_unit(run_command):
    assert run_command("distance a.png b.png").out == "W2 = 6 pixels\n"


def test_distance_prints_matrix_for_three_inputs(run_command):
    output = run_command("distance t.csv --columns x --group kind")
    assert [line.split() for line in output.out.splitlines()[1:]] == [
        ["a", "b", "c"],
        ["a", "0", "3", "7"],
        ["b", "3", "0", "4"],
        ["c", "7", "4", "0"],
    ]
    assert "1 row left out" in output.err
    document = json.loads(run_command("distance a.png b.png a.png --json").out)
    np.testing.assert_allclose(document["distance"], [[0, 6, 0], [6, 0, 6], [0, 6, 0]])


def test_plan_flag_saves_sparse_plan(run_command):
    run_command("distance a.png b.png --plan plan.npz")
    assert sparse.load_npz("plan.npz").sum(axis=0) == pytest.approx(otviz.read("b.png").weights)


@pytest.mark.parametrize("suffix", ["png", "csv", "npy"])
def test_barycenter_of_images_has_weighted_mean_centroid(run_command, suffix):
    run_command(f"barycenter a.png b.png --weights 1,2 -o out.{suffix}")
    barycenter = otviz.read(f"out.{suffix}")
    assert barycenter.weights @ barycenter.points == pytest.approx([7.5, 5.5], abs=0.01)


def test_barycenter_of_groups_averages_quantiles(run_command):
    run_command("barycenter t.csv --columns x --group kind --weights 1,1,2 -o out.csv")
    assert otviz.read("out.csv").points == pytest.approx([4.25, 5.25])


def test_progress_is_printed_after_log_interval(run_command, monkeypatch):
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0)
    assert "Solving:" in run_command("distance a.png b.png").err


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("distance a.png", "two inputs"),
        ("distance a.png none.png", "none.png"),
        ("distance a.png b.png -p 0.5", "0.5"),
        ("distance a.png b.png --size x", "--size"),
        ("distance a.png t.csv", "one kind"),
        ("distance t.csv t.csv --columns z", "no column 'z'"),
        ("distance t.csv t.csv --plan ./t.csv", "one of the inputs"),
        ("barycenter a.png b.png -o a.png", "one of the inputs"),
        ("barycenter a.png b.png -o out.jpg", ".png"),
        ("barycenter a.png b.png -o none/out.png", "no directory"),
        ("barycenter a.png b.png --weights 1 -o out.png", "weight"),
        ("barycenter t.csv t.csv -o out.png", "Only pictures"),
    ],
)
def test_failure_prints_one_line_and_modifies_no_file(line, expected_message, capsys):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit) as exit_info:
        main(line.split())
    output = capsys.readouterr()
    (message,) = output.err.splitlines()
    assert exit_info.value.code != 0
    assert expected_message in message
    assert not output.out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_full_disk_preserves_existing_output(run_command, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[:10])
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("old")
    before = set(Path().iterdir())
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(SystemExit):
        run_command("barycenter t.csv --columns x --group kind -o out.csv")
    assert Path("out.csv").read_text() == "old"
    assert set(Path().iterdir()) == before


def test_app_script_is_beside_streamlit_config():
    assert (find_app_script().parent / ".streamlit" / "config.toml").is_file()


def test_image_distance_imports_no_table_or_ui_library():
    code = "import sys, otviz.cli; otviz.cli.main(['distance', 'a.png', 'b.png']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert "PIL" in loaded.split()
    assert not {"streamlit", "plotly", "pandas", "pyarrow"} & set(loaded.split())
