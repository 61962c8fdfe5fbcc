"""The names, parameters and flags that the user documentation shows or has shown. Only add to these lists."""

import inspect
import pkgutil
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import otviz
import otviz.io
from otviz.io import script
from otviz.io.decks import Deck, Scene, deck_bytes, read_deck

ROOT = Path(__file__).parents[2]
USER_DOCUMENTS = ["README.md", *(f"docs/{name}.md" for name in ("python", "files", "workshop", "hosting"))]

# For each callable: its leading parameters in order, then the other keywords. "_" was shown without a name.
SIGNATURES = {
    "otviz.from_histogram": ("_", "positions"),
    "otviz.from_samples": ("_", "weights"),
    "otviz.from_grid": ("_", "file_shape pixel_size"),
    "otviz.transport": ("a b p", "progress"),
    "otviz.geodesic": ("_ _", "progress"),
    "otviz.mixture": ("_", ""),
    "otviz.barycenter": ("_", "weights progress"),
    "otviz.objective": ("candidate _ weights", ""),
    "otviz.kl": ("a b", ""),
    "otviz.js": ("a b", ""),
    "otviz.tv": ("a b", ""),
    "otviz.crps": ("forecast observed", ""),
    "otviz.fit": ("_", ""),
    "otviz.read": ("_", ""),
    "otviz.core.warm_up": ("", ""),
    "otviz.io.load": ("_", ""),
    "otviz.io.decks.read_deck": ("_", ""),
    "otviz.io.decks.deck_bytes": ("_", ""),
    "otviz.io.script.transport_script": ("_ _", ""),
    "otviz.io.writers.plan_csv": ("_", ""),
    "otviz.io.writers.plan_npz": ("_", ""),
    "otviz.io.writers.numbers_json": ("_ _ _", ""),
    "otviz.io.writers.distribution_csv": ("_", ""),
    "otviz.io.writers.distribution_npy": ("_", ""),
    "otviz.io.writers.distribution_png": ("_", ""),
    "otviz.render.exports.export": ("_ _ _", ""),
    "otviz.render.exports.Look": ("", "mixture scheme"),
}
IMAGE_OPTIONS = {
    "size": [8],
    "mass_from": ["auto", "light", "dark", "opacity"],
    "threshold": [None, 0.5],
    "crop": [None, (0, 0, 0.75, 0.75)],
    "negative": ["refuse", "clip", "shift"],
    "background": ["auto", "remove", "keep"],
    "page": [1],
    "pixel_size": [0.5],
}
TABLE_OPTIONS = {
    "columns": [["mass"], [2]],
    "weights": ["seen"],
    "where": [{"species": "wren"}],
    "sheet": [None],
    "layout": ["samples", "heights"],
    "decimal": [".", ","],
    "dates": ["day-first", "month-first"],
    "header": [True],
    "header_row": [1],
    "encoding": ["utf-8"],
    "separator": ["comma"],
    "first_year": [1950],
    "totals": ["skip", "keep"],
    "missing": [[-999]],
}
READER_FLAGS = (
    "--size --mass-from --threshold --crop --negative --background --page --pixel-size --columns "
    "--weight-column --where --sheet --layout --decimal --dates --header --header-row --encoding --separator "
    "--first-year --totals --missing --group --groups"
)
FLAGS = {
    "": "--port --no-browser --share --help",
    "distance": f"{READER_FLAGS} -p --json --csv --plan --max-distance --no-normalize",
    "morph": f"{READER_FLAGS} -o --no-mixture --dark --one-way --view --mode --keep-colors --color-weight "
    "--frame --shape --no-labels --loop --max-distance --no-normalize",
    "recolor": "-o --strength",
    "barycenter": f"{READER_FLAGS} -o --weights",
    "export": "-o --notes",
}


@pytest.fixture
def table_path(tmp_path):
    path = tmp_path / "birds.csv"
    path.write_text("species,mass,seen\nwren,9,1\nwren,11,4\nrobin,19,2\nrobin,21,3\n")
    return path


@pytest.fixture
def image_path(tmp_path):
    image = Image.new("RGBA", (16, 16))
    image.paste((250, 200, 200, 255), (2, 2, 6, 6))
    image.paste((20, 20, 90, 255), (8, 8, 12, 12))
    image.save(tmp_path / "squares.png")
    return tmp_path / "squares.png"


@cache
def list_flags(command):
    arguments = [sys.executable, "-m", "otviz", *command.split(), "--help"]
    text = subprocess.run(arguments, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    declarations = " ".join(re.findall(r"^  (-\S+(?: (?:/ )?-\S+)*)", text, re.MULTILINE))
    return set(re.findall(r"--?[a-z][a-z-]*", declarations))


@pytest.mark.parametrize("name", SIGNATURES)
def test_callable_accepts_documented_parameters(name):
    positional_names, keywords = (text.split() for text in SIGNATURES[name])
    signature = inspect.signature(pkgutil.resolve_name(name))
    signature.bind(*positional_names, **dict.fromkeys(keywords))
    for expected, actual in zip(positional_names, signature.parameters, strict=False):
        assert expected in ("_", actual)


def test_results_have_documented_attributes(image_path, table_path):
    line, grid = otviz.from_samples([0, 1]), otviz.read(image_path)
    table_file = otviz.io.load(table_path)
    attributes = [
        (line, "points weights total_mass"),
        (otviz.from_samples([[0, 0], [1, 2]]), "points weights total_mass"),
        (grid, "points weights total_mass grid file_shape spacing"),
        (otviz.transport(line, line), "distance cost plan gap pieces"),
        (otviz.geodesic(grid, grid), "__call__ frames colour_frames"),
        (otviz.barycenter([line, line]), "points weights converged"),
        (table_file.table(), "groups"),
        (table_file.read(columns=["mass"]), "distribution notes"),
        (script.transport_script(line, line), "archive"),
    ]
    for value, names in attributes:
        assert [name for name in names.split() if not hasattr(value, name)] == []
    assert otviz.transport(line, otviz.from_samples([0, 3])).distance == pytest.approx(np.sqrt(2))  # p is 2


def test_progress_callback_receives_progress_objects():
    reports = []
    grids = [otviz.from_grid(mass) for mass in np.random.default_rng(0).random((2, 48, 48))]
    otviz.transport(*grids, progress=reports.append)
    assert {type(report) for report in reports} == {otviz.Progress}


def test_ambiguity_error_names_its_option_and_answers(tmp_path):
    path = tmp_path / "days.csv"
    path.write_text("day\n01/02/2024\n03/02/2024\n")
    with pytest.raises(otviz.io.AmbiguityError) as caught:
        otviz.read(path)
    assert isinstance(caught.value, otviz.InputError)
    assert issubclass(otviz.InputError, ValueError)
    assert caught.value.option == "dates"
    assert {"day-first", "month-first"} <= set(caught.value.answers.values())


def test_deck_classes_have_the_fields_of_the_file_format():
    scene = Scene(page="1d", values={"p": 1}, title="Title", caption="Caption", notes="Notes", section=1)
    deck = Deck(scenes=(scene,), title="Deck")
    assert read_deck(deck_bytes(deck)) == deck


@pytest.mark.parametrize("option", IMAGE_OPTIONS)
def test_read_accepts_image_option(image_path, option):
    for value in IMAGE_OPTIONS[option]:
        assert otviz.read(image_path, **{option: value}).grid.sum() == pytest.approx(1)


@pytest.mark.parametrize("option", TABLE_OPTIONS)
def test_read_accepts_table_option(table_path, option):
    for value in TABLE_OPTIONS[option]:
        assert otviz.read(table_path, **{"columns": ["mass"], option: value}).points.ndim == 1


@pytest.mark.parametrize("command", FLAGS)
def test_command_has_documented_flags(command):
    assert set(FLAGS[command].split()) <= list_flags(command)


@pytest.mark.parametrize("document", USER_DOCUMENTS)
def test_names_in_current_documentation_resolve(document):
    text = (ROOT / document).read_text(encoding="utf-8")
    names = set(re.findall(r"(?<![\w./])otviz(?:\.\w+)+", text))
    for module, members in re.findall(r"^from (otviz\S*) import (.*)$", text, re.MULTILINE):
        names |= {f"{module}.{member}" for member in members.split(", ")}
    for name in names:
        pkgutil.resolve_name(name)


@pytest.mark.parametrize("document", USER_DOCUMENTS)
def test_flags_in_current_documentation_exist(document):
    text = (ROOT / document).read_text(encoding="utf-8")
    # Shell examples of otviz, and code spans that start with a flag or with otviz.
    examples = re.findall(r"^otviz [^#\n]*|`(?:otviz |--)[^`]*`", text, re.MULTILINE)
    flags = set(re.findall(r"--[a-z][a-z-]*(?![\w.])", " ".join(examples)))
    assert flags <= set().union(*map(list_flags, FLAGS))
