"""Two uploads that differ only in what the view hides must give identical downloads."""

import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from otviz.render.raster import encoders
from otviz.ui.components import download_menu


def create_photograph(secret):
    """The secret sets the EXIF data and the cropped-off half."""
    pixels = np.random.default_rng(0).integers(0, 256, (32, 64, 3), np.uint8)
    pixels[:, 32:] = np.random.default_rng(secret).integers(0, 256, (32, 32, 3))
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x010E] = f"secret {secret}"
    Image.fromarray(pixels).save(file, "PNG", exif=exif)
    return {"name": "photo.png", "data": file.getvalue(), "options": {"crop": [0, 0, 0.5, 1]}}


def create_table(secret):
    """The secret sets an unused column and the filtered-out rows."""
    text = f"team,x,y,salary\na,1,2,{secret}\nb,{secret},7,1\na,3,5,{secret}\na,4,4,2\n"
    options = {"columns": ["x", "y"], "where": {"team": "a"}}
    return {"name": "staff.csv", "data": text.encode(), "options": options}


def read_contents(data):
    """Archive members carry timestamps, so compare their contents."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("script", "page", "create_upload"),
    [("images.py", "images", create_photograph), ("points.py", "points", create_table)],
)
def test_downloads_do_not_depend_on_hidden_data(run_page, monkeypatch, script, page, create_upload):
    monkeypatch.setattr(encoders, "STEP_COUNT", 2)
    downloads = {}
    monkeypatch.setattr(
        download_menu, "show_row", lambda _, *row: downloads.update({item.file_name: item for item in row})
    )
    contents = []
    for secret in (11, 12):
        run_page(script, page, source={"upload": create_upload(secret)}, size=64)
        assert create_upload(secret)["name"].encode() in downloads["numbers.json"].create_file()
        contents.append({name: read_contents(download.create_file()) for name, download in downloads.items()})
        downloads.clear()
    assert {"morph.html", "morph.gif", "plan.csv", "otviz-code.zip"} <= contents[0].keys()
    assert [name for name in contents[0] if contents[0][name] != contents[1][name]] == []
