import base64
import re
import subprocess
import sys
from pathlib import Path

import pytest

from otviz.cli import main
from otviz.cli.launch import BUILT_IN_DECK_NAMES
from otviz.io.decks import Deck, Scene, deck_bytes
from otviz.io.markdown import render_markdown
from otviz.ui.features.decks.built_in import BUILT_IN_DECKS
from otviz.ui.mathematics import read_mathematics
from otviz.ui.page_registry import PAGES

UPLOAD = {"name": "a.csv", "data": b"x,secret\n1,hidden\n2,hidden\n", "options": {"columns": ["x"]}}
DECK = Deck(
    (Scene("text", title="$W_2$", notes="Private remark"), Scene("1d", {"source": {"upload": UPLOAD}})),
    "Talk",
)


@pytest.fixture(autouse=True)
def deck_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "talk.otviz").write_bytes(deck_bytes(DECK))
    return path


def read_payload(file_name):
    return base64.b64decode(re.search(r'atob\("(.*?)"\)', Path(file_name).read_text(encoding="utf-8"))[1])


def test_export_is_silent_and_holds_charts_and_formulas_but_no_private_data():
    command = [sys.executable, "-m", "otviz", "export", "talk.otviz", "-o", "talk.html"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.sub(r"Exporting: .*\n", "", process.stdout + process.stderr) == ""
    payload = read_payload("talk.html")
    assert payload.count(b"<svg") == 5
    assert b"<msubsup>" in payload
    assert b"Private remark" not in payload
    assert b"secret" not in payload


def test_notes_flag_includes_the_notes():
    main(["export", "talk.otviz", "-o", "talk.html", "--notes"])
    assert b"Private remark" in read_payload("talk.html")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["talk.otviz", "-o", "talk.pdf"], ".html"),
        (["missing.otviz", "-o", "talk.html"], "cannot be read"),
        (["empty.otviz", "-o", "talk.html"], "no scenes"),
    ],
)
def test_export_reports_bad_input_and_writes_nothing(arguments, expected_message, capsys):
    Path("empty.otviz").write_bytes(deck_bytes(Deck()))
    with pytest.raises(SystemExit):
        main(["export", *arguments])
    assert expected_message in capsys.readouterr().err
    assert not Path(arguments[-1]).exists()


def test_command_line_names_every_built_in_deck():
    assert set(BUILT_IN_DECK_NAMES) == BUILT_IN_DECKS.keys()


@pytest.mark.parametrize("page_name", sorted(PAGES.keys() - {"room", "text"}))
def test_every_formula_of_a_page_can_be_exported(page_name):
    html = render_markdown(read_mathematics(page_name))
    assert "<math" in html
    assert "formula-error" not in html
    assert "$" not in html
