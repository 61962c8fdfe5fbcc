"""The manual's Python examples run, and print what their comments say."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/sequences.md"])
def test_examples_print_their_commented_output(page, tmp_path, monkeypatch, capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    code = "\n".join(blocks)
    expected_lines = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert expected_lines
    assert capsys.readouterr().out.splitlines() == expected_lines
