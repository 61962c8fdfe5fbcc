import base64
import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

RASTERIZE_SVG = """async ([source, x, y, width, height]) => {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(source)}`;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, -x, -y);
    return canvas.toDataURL();
}"""


def load_blurred_pixels(data_url, background):
    image = Image.open(io.BytesIO(base64.b64decode(data_url.split(",")[1]))).convert("RGBA")
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, background), image)
    return np.asarray(opaque.convert("RGB").filter(ImageFilter.GaussianBlur(3)), int)


@pytest.mark.parametrize(
    ("path", "expected_text"),
    [("/earth-mover", "6 blocks outside the outline"), ("/crps", "the gap: area W₁")],
)
def test_saved_svg_shows_the_canvas_as_shapes_and_its_labels_as_text(open_app, path, expected_text):
    app = open_app(path, reduced_motion="reduce")
    expect(app.page.get_by_text(expected_text)).to_be_visible()
    figure_selector = f'.otviz:has-text("{expected_text}")'  # Figures mount in any order.
    button = app.page.locator(f"{figure_selector} + .save-svg").first
    with app.page.expect_download() as download:
        button.click()
    source = download.value.path().read_text(encoding="utf-8")
    document = ET.fromstring(source)
    assert expected_text in ["".join(text.itertext()) for text in document.iterfind(".//{*}text")]
    assert document.find(".//{*}image") is None

    canvas = app.page.locator(f"{figure_selector} canvas").first
    content, viewport = document.find("{*}g"), document.find(".//{*}svg")
    offset = np.array(content.get("transform").removeprefix("translate(")[:-1].split(), float)
    position = (offset + np.array([viewport.get("x"), viewport.get("y")], float)).tolist()
    size = canvas.evaluate("canvas => [canvas.width, canvas.height]")
    expected, saved = (
        load_blurred_pixels(data_url, (245, 245, 242))
        for data_url in (
            app.get_data_url(canvas),
            app.page.evaluate(RASTERIZE_SVG, [source, *position, *size]),
        )
    )
    assert np.abs(expected - (245, 245, 242)).mean() > 5
    assert np.abs(saved - expected).mean() < 1
