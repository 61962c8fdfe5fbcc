"""Programs and packages that some tests need. A missing one skips the test, or fails it if CI is set."""

import importlib
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def skip_or_fail(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_program(*names):
    """Return the path of the first of `names` that is on PATH."""
    return next(filter(None, map(shutil.which, names)), None) or skip_or_fail(f"{names[0]} is not on PATH")


def require_module(name):
    """Import and return the Python module `name`."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def require_chromium():
    return require_program("chromium", "chromium-browser", "google-chrome")


def read_npm_file(relative_path):
    """Return the text of the file at `relative_path` in node_modules."""
    path = ROOT / "node_modules" / relative_path
    if not path.is_file():
        skip_or_fail(f"node_modules/{relative_path} does not exist; run `npm install`")
    return path.read_text(encoding="utf-8")
