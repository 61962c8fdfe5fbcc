"""docs/api.md lists every public name, with its current signature."""

import inspect
import pkgutil
import re

import pytest

import otviz
from tests.compatibility.test_documented_names import SIGNATURES
from tests.prerequisites import ROOT

REFERENCE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
# From a name to its parenthesized parameters, or to "". A final "..." stands for further parameters.
ENTRIES = dict(re.findall(r"^\| `(otviz[\w.]+)([^`]*)`", REFERENCE, re.MULTILINE))


def test_reference_lists_every_exported_name():
    assert {f"otviz.{name}" for name in otviz.__all__} - ENTRIES.keys() == set()


def test_reference_lists_every_name_in_user_documentation():
    paths = [ROOT / "README.md", *(ROOT / "docs" / f"{name}.md" for name in ("python", "files", "workshop"))]
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    names = {*SIGNATURES, *re.findall(r"(?<![\w./])otviz(?:\.\w+)+", text)}
    for module, members in re.findall(r"^from (otviz\S*) import (.*)$", text, re.MULTILINE):
        names |= {f"{module}.{member}" for member in members.split(", ")}
    assert {name for name in names if not inspect.ismodule(pkgutil.resolve_name(name))} <= ENTRIES.keys()


@pytest.mark.parametrize("name", ENTRIES)
def test_entry_matches_signature(name):
    value = pkgutil.resolve_name(name)
    if not ENTRIES[name]:
        assert not inspect.isfunction(value)
        return
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(value).parameters.values()]
    actual, documented = (
        text[1:-1].split(", ") for text in (str(inspect.Signature(parameters)), ENTRIES[name])
    )
    if documented[-1] == "...":
        assert [parameter for parameter in actual if parameter in documented] == documented[:-1]
    else:
        assert actual == documented
