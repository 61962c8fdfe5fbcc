import json
import re
import shlex

import numpy as np
import pytest
from PIL import Image

from otviz.cli import command, main
from otviz.cli.reader_flags import format_flag, get_parameter
from otviz.io.reading import OPTION_SPECS


@pytest.fixture
def run_distance(tmp_path, monkeypatch, capsys):
    """Returns the distance, or None after a failure, and standard error."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zero.csv").write_text("x\n0\n")

    def run_command(arguments):
        try:
            main(["distance", "--json", "-p", "1", *shlex.split(arguments)])
        except SystemExit:
            return None, capsys.readouterr().err
        output = capsys.readouterr()
        return json.loads(output.out)["distance"], output.err

    return run_command


@pytest.mark.parametrize("name", ["distance", "morph", "barycenter"])
def test_every_reader_option_is_a_flag(name):
    parameters = {parameter.name for parameter in command.commands[name].params}
    assert set(map(get_parameter, OPTION_SPECS.keys() - {"exclude"})) <= parameters


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("columns", ["mass, dry", 'the "b" one']),
        ("columns", []),
        ("weights", ""),
        ("sheet", "Q1 $(total)"),
        ("first_year", 1930),
        ("missing", ["-99,99", "-1"]),
    ],
)
def test_format_flag_parses_back_to_its_value(option, value):
    context = command.commands["distance"].make_context(
        "", ["a.csv", *shlex.split(format_flag(option, value))]
    )
    assert context.params[get_parameter(option)] == (value,)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1\n2\n3\n-999\n", [2, 251.25]),
        ("day\n01/02/1970\n", [31, 1]),
        ("x\ty\n1,250\t1\n", [1250, 1.25]),
    ],
)
def test_flags_in_ambiguity_message_select_each_reading(run_distance, tmp_path, text, expected):
    (tmp_path / "a.csv").write_text(text)
    arguments = "a.csv zero.csv --columns 1"
    distance, message = run_distance(arguments)
    assert distance is None
    assert message.count("\n") == 1
    flags = re.findall(r"(?:Add|or) (--\S+ \S+) \(", message)
    assert [run_distance(f"{arguments} {flag}")[0] for flag in flags] == pytest.approx(expected)


def test_encoding_flag_repeats_for_each_file(run_distance, tmp_path):
    (tmp_path / "a.csv").write_bytes("größe\n1\n".encode("cp850"))
    (tmp_path / "b.csv").write_bytes("größe\n4\n".encode("mac-roman"))
    assert run_distance("a.csv b.csv --columns größe --encoding cp850 --encoding mac-roman")[0] == 3
    assert "--encoding" in run_distance("a.csv b.csv --encoding utf-8")[1]
    assert "--encoding is given 2 times" in run_distance("a.csv --encoding cp850 --encoding cp850")[1]


def test_two_pages_of_one_file_are_compared_in_physical_units(run_distance, tmp_path):
    first, second = (Image.fromarray(np.outer(np.ones(8), np.arange(8) == x).astype("f4")) for x in (1, 5))
    first.save(tmp_path / "stack.tif", save_all=True, append_images=[second])
    distance, summary = run_distance("stack.tif --page 1 --page 2 --pixel-size 0.25")
    assert distance == pytest.approx(1)
    assert "Not used: 1 page" in summary


def test_weight_columns_are_excluded_from_coordinates(run_distance, tmp_path):
    (tmp_path / "a.csv").write_text("x,before,after,note\n0,5,0,a\n2,0,9,b\n")
    distance, summary = run_distance("a.csv --weight-column before --weight-column after")
    assert distance == 2
    assert "2 columns" in summary
