"""Standard streams that fail, and output files that already exist."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import otviz
from otviz.cli.output import write_output

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and POSIX modes")


@pytest.fixture
def run_distance(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("city,x\n北京,0\n北京,1\n東京,3\n東京,4\nŁódź,7\nŁódź,8\n", encoding="utf-8")
    command = [sys.executable, "-m", "otviz", "distance", str(table), "--columns", "x", "--group", "city"]

    def run_command(*flags, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        environment = os.environ | {
            "PYTHONIOENCODING": encoding,
            "PYTHONPATH": str(Path(otviz.__file__).parents[1]),
        }
        return subprocess.run([*command, *flags], env=environment, stdout=stdout, stderr=stderr, check=False)

    return run_command


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_full_standard_output_is_a_one_line_error(run_distance, flags):
    with Path("/dev/full").open("wb") as device:
        result = run_distance(*flags, stdout=device)
    assert result.returncode == 1
    assert result.stderr.endswith(b"\notviz: Cannot write the output: No space left on device.\n")
    assert b"Traceback" not in result.stderr


def test_full_standard_error_does_not_lose_the_result(run_distance):
    with Path("/dev/full").open("wb") as device:
        result = run_distance(stderr=device)
    assert (result.returncode, result.stdout.split()[-3:]) == (0, [b"7", b"4", b"0"])


def test_names_outside_the_output_encoding_are_escaped(run_distance):
    result = run_distance(encoding="cp1252")
    assert result.returncode == 0
    assert rb"\u5317\u4eac" in result.stdout


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o400])
def test_replacing_a_file_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "out.csv"
    path.touch()
    path.chmod(mode)
    write_output(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)
    assert list(tmp_path.iterdir()) == [path]


def test_a_new_file_has_the_default_mode(tmp_path):
    (tmp_path / "reference").touch()
    write_output(tmp_path / "out.csv", b"new")
    assert (tmp_path / "out.csv").stat().st_mode == (tmp_path / "reference").stat().st_mode


def test_saving_through_a_symbolic_link_replaces_its_target(tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.write_bytes(b"old")
    link.symlink_to(target)
    write_output(link, b"new")
    assert (link.is_symlink(), target.read_bytes()) == (True, b"new")
