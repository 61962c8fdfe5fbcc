"""Containers, pages, color spaces and units."""

import base64
import io
import struct
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

import otviz
from otviz.io import AmbiguityError, load
from tests.io.image_files import (
    create_file,
    draw_disc,
    draw_scene,
    measure_variation,
    save_archive,
    save_array,
    save_image,
    save_tiff,
)

DISC = draw_disc(side=32)
COUNTS = np.rint(20 + 100 * DISC)
STACK = np.stack([np.roll(COUNTS, shift, axis=1) for shift in (0, 4, 8, 12, 16)]).astype(np.uint8)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">u2", "i2", "u4", "i4", "u8", "f2", "f4", "f8"])
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "zstd"])
def test_tiff_values_are_masses_at_any_depth(dtype, compression):
    grid = otviz.read(save_tiff(COUNTS.astype(dtype), compression=compression))
    assert measure_variation(grid, COUNTS) < 1e-12
    assert grid.total_mass == pytest.approx(COUNTS.sum())


@pytest.mark.parametrize("values", [COUNTS * 30, 4095 - COUNTS * 30], ids=["peak", "dip"])
@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_gray_values_stored_as_deep_rgb_are_masses(values, planar):
    channels = np.stack([values.astype(np.uint16)] * 3, axis=2 if planar == "contig" else 0)
    file = save_tiff(channels, photometric="rgb", planarconfig=planar, compression="lzw", metadata=None)
    assert measure_variation(otviz.read(file), values) < 1e-6


def test_deep_color_png_keeps_its_low_bits():
    values = np.rint(DISC * 200).astype(np.uint16)
    file = create_file(imagecodecs.png_encode(np.dstack([values] * 3)))
    assert measure_variation(otviz.read(file), values) < 1e-6


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *(("1", name) for name in ("raw", "group3", "group4", "tiff_ccitt")),
        *((mode, "tiff_lzw") for mode in ("L", "LA", "P", "RGB", "RGBA", "CMYK")),
        *((mode, "jpeg") for mode in ("L", "RGB", "YCbCr")),
    ],
)
def test_scanned_tiff_is_a_drawing(mode, compression):
    shape = np.rint(draw_disc())
    file = create_file(b"", "scan.tif")
    Image.open(save_image(1 - shape)).convert(mode).save(file, compression=compression)
    assert measure_variation(otviz.read(file), shape) < 0.02


BRIGHT_FIELD = np.rint(190 - 120 * DISC).astype(np.uint8)


@pytest.mark.parametrize(
    ("values", "tags"),
    [
        (BRIGHT_FIELD, {}),
        (BRIGHT_FIELD, {"imagej": True}),
        (BRIGHT_FIELD, {"ome": True}),
        (BRIGHT_FIELD, {"imagej": True, "colormap": np.outer([0, 257, 0], range(256)).astype("u2")}),
        (BRIGHT_FIELD, {"imagej": True, "colormap": np.outer([257] * 3, range(256))[:, ::-1].astype("u2")}),
        (np.dstack([BRIGHT_FIELD] * 3), {}),
        (np.dstack([BRIGHT_FIELD] * 3).astype("f4"), {"photometric": "rgb", "metadata": None}),
        (BRIGHT_FIELD[..., None] * np.array([0, 1, 0], "u2"), {}),
    ],
    ids=["tifffile", "ImageJ", "OME", "green LUT", "inverted LUT", "RGB", "float RGB", "green channel"],
)
def test_bright_field_tiff_equals_its_array(values, tags):
    assert measure_variation(otviz.read(save_tiff(values, **tags)), BRIGHT_FIELD) < 1e-12


def test_gray_tiff_with_print_resolution_is_a_scan():
    file = save_image(BRIGHT_FIELD / 255, "scan.tif", dpi=(300, 300))
    assert measure_variation(otviz.read(file), 190 - BRIGHT_FIELD) < 1e-6


def test_untagged_tiff_with_dark_marks_on_gray_raises_ambiguity_error():
    file = save_image(BRIGHT_FIELD / 255, "a.tif")
    with pytest.raises(AmbiguityError) as error_info:
        otviz.read_all([file, save_image(1 - DISC)])
    answers = error_info.value.answers.values()
    for answer, expected in zip(answers, (190 - BRIGHT_FIELD, BRIGHT_FIELD), strict=True):
        assert measure_variation(otviz.read(file, **{error_info.value.option: answer}), expected) < 1e-6


@pytest.mark.parametrize("frame_count", [3, 4])
def test_deep_stack_tagged_as_planar_rgb_has_pages(frame_count):
    file = load(save_tiff(STACK[:frame_count].astype("u2"), photometric="rgb", planarconfig="separate"))
    assert file.page_count == frame_count
    assert measure_variation(file.read(page=3).distribution, STACK[2]) < 1e-12


@pytest.mark.parametrize(("dtype", "code"), [("u2", "65535"), ("i2", "-9999"), ("f4", "nan")])
def test_tiff_no_data_pixels_hold_no_mass(dtype, code):
    values, expected = COUNTS.astype(dtype), COUNTS.copy()
    values[:2], expected[:2] = float(code), 0
    with pytest.warns(UserWarning, match="64 pixels tagged as no data"):
        grid = otviz.read(save_tiff(values, extratags=[(42113, "s", 0, code)]))
    assert measure_variation(grid, expected) < 1e-12


def test_labels_in_8_bits_are_not_a_scan():
    labels = (DISC < 0.5).astype(np.uint8)
    assert measure_variation(otviz.read(save_tiff(labels)), labels) < 1e-12


def test_tiff_with_white_as_zero_is_inverted():
    levels = np.rint(draw_scene() * 255).astype(np.uint8)
    assert measure_variation(otviz.read(save_tiff(255 - levels, photometric="miniswhite")), levels) < 1e-12


@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiff_orientation_matches_pillow(orientation):
    image = Image.open(save_image(draw_scene()[:60]))
    image.getexif()[ExifTags.Base.Orientation] = orientation
    file = save_tiff(np.asarray(image).astype("f8"), extratags=[(274, "H", 1, orientation)])
    assert measure_variation(otviz.read(file), np.asarray(ImageOps.exif_transpose(image))) < 1e-12


def save_animation(name, **options):
    file = create_file(b"", name)
    first, *others = map(Image.fromarray, STACK)
    first.save(file, save_all=True, append_images=others, **options)
    return file


STACK_FILES = {
    "TIFF": lambda: save_tiff(STACK),
    "ImageJ": lambda: save_tiff(STACK, imagej=True),
    "ImageJ with one directory": lambda: save_tiff(STACK, imagej=True, truncate=True),
    "TIFF channels": lambda: save_tiff(STACK, photometric="minisblack", planarconfig="separate"),
    "TIFF volume": lambda: save_tiff(STACK, volumetric=True, tile=(16, 16)),
    "array": lambda: save_array(STACK),
    "GIF": lambda: save_animation("a.gif"),
    "PNG": lambda: save_animation("a.png"),
    "WebP": lambda: save_animation("a.webp", lossless=True),
}


@pytest.mark.parametrize("form", STACK_FILES)
def test_pages_are_counted_and_chosen(form):
    file = STACK_FILES[form]()
    with pytest.warns(UserWarning, match="has 5 pages"):
        assert measure_variation(otviz.read(file, background="keep"), STACK[0]) < 1e-6
    reading = load(file).read(page=4, background="keep")
    assert measure_variation(reading.distribution, STACK[3]) < 1e-6
    assert reading.summary.startswith("Page 4 of 5.")
    assert not reading.notes
    for page in (0, 6, 1.5):
        with pytest.raises(otviz.InputError, match=f"page is {page}"):
            otviz.read(file, page=page)


def test_thumbnail_is_not_a_page():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(STACK[1, ::4, ::4], subfiletype=1)
        writer.write(STACK[0])
    reading = load(file).read()
    assert measure_variation(reading.distribution, STACK[0]) < 1e-12
    assert not reading.notes


def create_linear_profile():
    """sRGB's primaries, with the identity as each tone curve."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag in (b"rTRC", b"gTRC", b"bTRC"):
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        profile[offset : offset + 12] = b"curv" + bytes(8)
    return bytes(profile)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.webp"])
def test_color_profile_is_applied(name):
    linear = ((draw_scene() + 0.055) / 1.055) ** 2.4
    file = save_image(np.dstack([linear] * 3), name, icc_profile=create_linear_profile())
    assert measure_variation(otviz.read(file, size=96), draw_scene()) < 0.02


@pytest.mark.parametrize(
    "profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"?"]
)
def test_srgb_or_damaged_profile_changes_nothing(profile):
    colors = np.dstack([draw_scene()] * 3)
    expected = otviz.read(save_image(colors))
    assert otviz.read(save_image(colors, icc_profile=profile)).fingerprint == expected.fingerprint


@pytest.mark.parametrize("gamma", [1.0, 0.45455])
def test_png_gamma_is_applied(gamma):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", round(gamma * 100_000)))
    file = save_image(draw_scene() ** (2.2 * gamma), pnginfo=chunks)
    assert measure_variation(otviz.read(file), draw_scene()) < 0.01


def create_svg(content, attributes='viewBox="0 0 40 20"', prolog=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return create_file(f"{prolog}<svg {namespaces} {attributes}>{content}</svg>".encode())


SQUARE = '<rect id="square" width="10" height="10"/>'


@pytest.mark.parametrize(
    ("attributes", "scale"),
    [
        ('viewBox="0 0 40 20"', 1),
        ('width="40" height="20"', 1),
        ('viewBox="0 0 40 20" height="60"', 3),
        ('viewBox="0 0 40 20" width="5in" height="2.5in"', 12),
    ],
)
def test_svg_has_its_aspect_and_units(attributes, scale):
    first = otviz.read(create_svg(SQUARE, attributes), size=32)
    moved = f'<defs>{SQUARE}</defs><use xlink:href="#square" x="20"/>'
    assert first.grid == pytest.approx(np.pad(np.full((8, 8), 1 / 64), [(0, 8), (0, 24)]))
    second = otviz.read(create_svg(moved, attributes), size=32)
    assert otviz.transport(first, second).distance == pytest.approx(20 * scale)


@pytest.mark.parametrize("family", ["", 'font-family="sans-serif"', 'font-family="Not Installed"'])
def test_svg_text_is_drawn_whatever_fonts_are_installed(family):
    markup = f'<svg viewBox="0 0 40 20">{SQUARE}<text x="21" y="16" font-size="16" {family}>H</text></svg>'
    assert otviz.read(create_file(markup.encode())).grid[:, 64:].sum() > 0.1


def test_svg_rendering_stops_at_the_timeout(monkeypatch):
    monkeypatch.setattr("otviz.io.limits.MAX_SVG_SECONDS", 0.2)
    filters = '<feMorphology operator="dilate" radius="20"/>' * 50
    with pytest.raises(otviz.InputError, match=r"more than 0\.2 seconds"):
        otviz.read(
            create_svg(f'<filter id="f">{filters}</filter><rect width="40" height="20" filter="url(#f)"/>')
        )


def encode_url(data, media_type):
    return f"data:image/{media_type};base64,{base64.b64encode(data).decode()}"


def test_svg_shows_an_embedded_bitmap():
    url = encode_url(save_image(np.zeros((4, 4))).getvalue(), "png")
    grid = otviz.read(create_svg(f'{SQUARE}<image href="{url}" x="20" width="10" height="10"/>'))
    assert grid.grid[:, 64:].sum() == pytest.approx(0.5, abs=0.01)


def test_svg_loads_no_outside_resource(tmp_path, monkeypatch):
    requested_paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requested_paths.append(self.path)
            self.send_error(404)

    path = tmp_path / "other.png"
    path.write_bytes(save_image(np.zeros((4, 4))).getvalue())
    (tmp_path / "other.txt").write_text('<rect x="20" width="10" height="10"/>')
    monkeypatch.chdir(tmp_path)
    box = 'x="20" width="10" height="10"'
    nested = encode_url(create_svg(f'<image href="{path}" width="40" height="20"/>').getvalue(), "png")
    expected = otviz.read(create_svg(SQUARE))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/other.png"
        try:
            for target in (path, path.name, path.as_uri(), url, nested):
                content = (
                    f'<style>@import url("{url}");</style>{SQUARE}<image href="{target}" {box}/>'
                    f'<image xlink:href="{target}" {box}/><filter id="f"><feImage href="{target}"/></filter>'
                    f'<rect {box} filter="url(#f)" fill="none"/>'
                )
                reading = load(create_svg(content, prolog=f'<?xml-stylesheet href="{url}"?>')).read()
                assert np.array_equal(reading.distribution.grid, expected.grid)
                assert reading.notes[0].startswith("3 linked resources left out")
            for target in (tmp_path / "other.txt", url):
                prolog = f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{target}">]>'
                with pytest.raises(otviz.InputError, match="undefined entity"):
                    otviz.read(create_svg(f"{SQUARE}&other;", prolog=prolog))
        finally:
            server.shutdown()
    assert requested_paths == []


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", "a.pdf", "PDF"),
        (b"%PDF-1.7\n1 0 obj", "a.png", "PDF"),
        (b"\x89HDF\r\n\x1a\n", "a.h5", "HDF5"),
        (bytes(128) + b"DICM", "scan", "DICOM"),
        (b"P2\n2 2\n255\n1 2 3 4", "a.pgm", "Netpbm"),
        (b"\0\0\0\x18ftypisom", "a.mp4", "video"),
        (save_tiff(STACK[0]).getvalue(), "a.NEF", "camera raw"),
        (save_tiff(STACK[0], compression="zlib").getvalue()[:-40], "a.tif", "cut short"),
        (b"II*\0\xff\xff\0\0", "a.tif", "cut short"),
        (save_tiff(COUNTS * 1j).getvalue(), "a.tif", "complex"),
        (b"<svg><g>", "a.svg", "cut short"),
        (create_svg("<g>" * 300 + "</g>" * 300).getvalue(), "a.svg", "nests"),
        (create_svg("").getvalue(), "a.svg", "blank"),
        (save_archive(x=np.array([{}])).getvalue(), "a.npz", "Python objects"),
        (create_svg("", 'width="0" height="0"').getvalue(), "a.svg", "cannot be rendered"),
        (save_archive(x=COUNTS).getvalue()[:-30], "a.npz", "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_error_names_the_format_or_the_cause(data, name, message):
    with pytest.raises(otviz.InputError, match=f"^{name}: .*{message}"):
        otviz.read(create_file(data, name))


@pytest.mark.parametrize("size", [32, 64, 128, 256])
def test_distance_is_in_file_pixels_at_any_size(size):
    values = np.zeros((192, 256))
    values[48:64, 16:32] = 1
    files = [save_image(values), save_image(np.roll(values, 96, axis=1))]
    for options, expected in (({}, 96), ({"pixel_size": 0.25}, 24), ({"crop": (0, 0, 0.5, 0.5)}, 96)):
        grids = [otviz.read(file, size=size, **options) for file in files]
        assert otviz.transport(*grids).distance == pytest.approx(expected)
        assert grids[0].total_mass == pytest.approx(256)


def test_reading_in_threads_leaves_warning_filters_alone(monkeypatch):
    data = save_image(DISC).getvalue()
    filters_seen = []
    convert = Image.Image.convert

    def record_filters(*arguments):
        filters_seen.append(list(warnings.filters))
        return convert(*arguments)

    otviz.read(create_file(data))  # A first import may add filters.
    expected = list(warnings.filters)
    monkeypatch.setattr(Image.Image, "convert", record_filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: otviz.read(create_file(data)), range(8)))
    assert filters_seen == [expected] * 8
    assert warnings.filters == expected


@pytest.mark.parametrize("shape", [(4, 3), (200, 3), (9, 5), (100, 10), (2, 50), (3, 50)])
def test_narrow_array_raises_ambiguity_error(shape):
    values = np.random.default_rng(0).random(shape)
    file = load(save_array(values))
    with pytest.raises(AmbiguityError) as error_info:
        file.read()
    assert (error_info.value.option, list(error_info.value.answers.values())) == (
        "layout",
        ["grid", "samples"],
    )
    assert measure_variation(file.read(layout="grid", size=200).distribution, values) < 1e-12
    points = file.read(layout="samples").distribution.points
    assert np.array_equal(points, values.T if shape[0] <= 3 else values)


def test_array_of_flattened_images_or_feature_vectors_raises_ambiguity_error():
    centers = np.random.default_rng(0).uniform(0.2, 0.8, (100, 2))
    flattened = np.array([draw_disc(x, y, side=28).ravel() for x, y in centers])
    for values in (flattened, flattened[:10], flattened[:5, :300]):
        with pytest.raises(AmbiguityError, match="image or points"):
            otviz.read(save_array(values))
    for image in (draw_scene(256)[:192], np.random.default_rng(0).random((48, 64))):
        assert measure_variation(otviz.read(save_array(image), size=256), image) < 1e-12


def test_array_columns_select_points_and_weights():
    values = np.array([[-1.0, 2, 1], [3, 4, 3], [5, 6, 0], [7, 8, 4]])
    cloud = otviz.read(save_array(values), weights="z")
    assert cloud.weights @ cloud.points == pytest.approx(np.average(values[:, :2], 0, values[:, 2]))
    assert otviz.read(save_array(values), columns=[2]).points.tolist() == [2, 4, 6, 8]


def test_archive_holds_samples_columns_or_images():
    assert otviz.read(save_archive(x=[1.0, 2, 4])).points.tolist() == [1, 2, 4]
    assert otviz.read(save_archive(x=[1, 2], y=[3, 5])).points.tolist() == [[1, 3], [2, 5]]
    assert measure_variation(otviz.read(save_archive(density=COUNTS)), COUNTS) < 1e-12
    with pytest.warns(UserWarning, match="'step'"):
        assert otviz.read(save_archive(x=[1.0, 2, 4], step=0.5)).points.tolist() == [1, 2, 4]


@pytest.mark.parametrize("other", [np.arange(5.0), COUNTS], ids=["samples", "image"])
def test_archive_of_several_arrays_raises_ambiguity_error(other):
    file = load(save_archive(other=other, samples=[1.0, 2, 4]))
    with pytest.raises(AmbiguityError) as error_info:
        file.read()
    assert (error_info.value.option, set(error_info.value.answers.values())) == (
        "sheet",
        {"other", "samples"},
    )
    assert file.read(sheet="samples").distribution.points.tolist() == [1, 2, 4]
    assert file.read(sheet="other").distribution.weights.size == other.size


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"imagej": True, "resolution": (1 / 0.65,) * 2, "metadata": {"unit": "um"}}, "0.65 µm"),
        ({"imagej": True, "resolution": (4, 4), "metadata": {"unit": "\\u00B5m"}}, "0.25 µm"),
        ({"imagej": True, "resolution": (4, 4), "metadata": {"unit": "micron"}}, "0.25 µm"),
        ({"imagej": True, "resolution": (0.1, 0.1), "metadata": {"unit": "nm"}}, "10 nm"),
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.108, "PhysicalSizeY": 0.108}}, "0.108 µm"),
        ({"resolution": (20_000, 20_000), "resolutionunit": "centimeter"}, "0.5 µm"),
        ({"imagej": True, "resolution": (4, 2), "metadata": {"unit": "um"}}, "None"),
        ({"imagej": True, "resolution": (300, 300), "metadata": {"unit": "inch"}}, "None"),
        ({"resolution": (118, 118), "resolutionunit": "centimeter"}, "None"),
        ({"resolution": ((0, 1), (0, 1))}, "None"),
        ({"ome": True}, "None"),
        ({}, "None"),
    ],
)
def test_tiff_calibration_is_reported_and_not_applied(tags, expected):
    file = io.BytesIO()
    tifffile.imwrite(file, np.eye(16, dtype=np.uint16), **tags)

    image = load(io.BytesIO(file.getvalue()))

    assert str(image.calibration) == expected
    assert (expected in image.read().summary) == (expected != "None")
    assert image.read().unit == "pixels"


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("alpha_kind", ["unassalpha", "assocalpha"])
def test_color_transfer_keeps_the_alpha_of_a_translucent_tiff(dtype, alpha_kind):
    white, generator = np.iinfo(dtype).max, np.random.default_rng(0)
    alpha = generator.integers(white // 4, white // 2, (12, 12, 1), dtype)
    image = np.dstack([generator.integers(0, white // 4, (12, 12, 3), dtype), alpha])
    file = io.BytesIO()
    tifffile.imwrite(file, image, photometric="rgb", extrasamples=[alpha_kind])

    recolored = otviz.transfer_colors(io.BytesIO(file.getvalue()), np.uint8([[[200, 30, 30]]]))

    np.testing.assert_array_equal(recolored[..., 3:], alpha)
