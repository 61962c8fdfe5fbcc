"""Page results for uploads that depend on each other or on their edits."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import otviz


def get_distance_label(page):
    return next(
        html.proto.body for html in page.get("html") if 'class="otviz-readout exact' in html.proto.body
    )


def get_distance(page):
    return float(re.search(r"<output>(.*?)</output>", get_distance_label(page))[1].replace(",", ""))


def create_upload(name, data, **options):
    return {"upload": {"name": name, "data": data, "options": options}}


def test_images_with_shared_mask_are_compared_by_content(run_page, tmp_path):
    y, x = np.indices((48, 48))
    paths = [tmp_path / "left.png", tmp_path / "right.png"]
    for path, center in zip(paths, (22, 26), strict=True):
        intensity = np.where(np.hypot(x - center, y - 24) < 3, 200, 255)
        opacity = 255 * (np.hypot(x - 24, y - 24) < 20)
        Image.fromarray(np.dstack([intensity] * 3 + [opacity]).astype(np.uint8)).save(path)
    source, target = (create_upload(path.name, path.read_bytes()) for path in paths)
    page = run_page("images.py", "images", source=source, target=target)
    assert otviz.transport(*map(otviz.read, paths)).distance < 3, "read separately, the mask counts too"
    assert get_distance(page) == pytest.approx(4)
    assert page.session_state["snapshot"]["source"] == source


def test_edited_image_keeps_distance_in_file_pixels(run_page):
    def encode_png(pixels):
        file = io.BytesIO()
        Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
        return file.getvalue()

    pixels, layer = np.zeros((192, 256)), np.zeros((512, 512, 4))
    pixels[40:60, 20:40] = 255
    target = create_upload("b.png", encode_png(np.roll(pixels, 100, axis=1)))
    pixels[150:170, 200:220] = 255
    layer[256:, 256:, 3] = 255
    source = create_upload("a.png", encode_png(pixels)) | {"drawing": encode_png(layer)}
    assert get_distance(run_page("images.py", "images", source=source, target=target)) == pytest.approx(100)


def test_edited_table_keeps_column_name_as_unit(run_page):
    drawing = {"heights": [None, 0], "range": [0, 20], "sample_mass": 1}
    source = create_upload("a.csv", b"depth\n1.25\n3.5\n17\n", columns=["depth"]) | {"drawing": drawing}
    target = {"drawing": {"heights": [1], "range": [9, 11]}}
    page = run_page("line.py", "1d", source=source, target=target, p=1)
    assert get_distance(page) == pytest.approx((8.75 + 6.5) / 2)
    assert "depth" in get_distance_label(page)
    assert any("Edited." in html.proto.body for html in page.get("html"))
