import tomllib
from pathlib import Path

import pytest

from otviz.io import MAX_FILE_MB
from otviz.render.palette import SCHEMES

CONFIG = tomllib.loads((Path(__file__).parents[2] / ".streamlit" / "config.toml").read_text())


def test_server_listens_on_loopback_and_sends_nothing():
    assert CONFIG["server"]["address"] == "127.0.0.1"
    assert CONFIG["server"]["showEmailPrompt"] is False
    assert CONFIG["browser"]["gatherUsageStats"] is False


def test_uploads_and_the_library_have_one_limit():
    assert CONFIG["server"]["maxUploadSize"] == MAX_FILE_MB
    assert MAX_FILE_MB * 2**20 > 50e6 * 4 * 2  # 50 megapixels in four channels of 16 bits


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("backgroundColor", "page"),
        ("secondaryBackgroundColor", "background"),
        ("textColor", "foreground"),
        ("borderColor", "line"),
    ],
)
def test_theme_colors_equal_the_palette(scheme, option, name):
    assert CONFIG["theme"][scheme][option] == f"#{bytes(SCHEMES[scheme][name]).hex()}"
