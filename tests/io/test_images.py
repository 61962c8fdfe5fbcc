import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageDraw

import otviz
from otviz.io import MAX_FILE_MB, load
from tests.io.image_files import measure_variation


def draw_shape(side=256):
    """A shape with no symmetry, from 0 (background) to 1."""
    image = Image.new("L", (1024, 1024))
    draw = ImageDraw.Draw(image)
    draw.ellipse((150, 120, 560, 480), fill=255)
    draw.polygon([(300, 400), (900, 640), (420, 880)], fill=255)
    return np.asarray(image.resize((side, side), Image.Resampling.BOX)) / 255


def create_image(values):
    return Image.fromarray(np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8))


def create_upload(image, name="shape.png", **options):
    file = io.BytesIO()
    file.name = name
    if isinstance(image, bytes):
        file.write(image)
    elif isinstance(image, np.ndarray):
        np.save(file, image)
    else:
        pillow_heif.register_heif_opener()
        image.save(file, **options)
    return file


def draw_colored_shape(color, background):
    return create_image(draw_shape()[..., None] * np.subtract(color, background) + background)


def draw_transparent_shape(color):
    return create_image(np.dstack([np.full((256, 256, 3), color), draw_shape()]))


def draw_scan(paper=0.78, shading=0.0, noise=0.03):
    light = 1 - shading * np.linspace(0, 1, 256)
    return create_image(
        (paper - (paper - 0.1) * draw_shape()) * light + np.random.default_rng(0).normal(0, noise, (256, 256))
    )


def draw_photograph():
    y, x = np.mgrid[:90, :120]
    return 0.5 + 0.25 * np.sin(x / 9) * np.cos(y / 13) + 0.2 * np.sin((x + y) / 31)


SAME_SHAPE = {
    "on white": lambda: create_upload(create_image(1 - draw_shape())),
    "on black": lambda: create_upload(create_image(draw_shape())),
    "on almost black": lambda: create_upload(draw_colored_shape([1] * 3, [5 / 255] * 3)),
    "yellow on white": lambda: create_upload(draw_colored_shape([1, 1, 0], [1] * 3)),
    "blue on black": lambda: create_upload(draw_colored_shape([0, 0, 1], [0] * 3)),
    "red on green": lambda: create_upload(draw_colored_shape([0.8, 0, 0], [0, 0.6, 0])),
    "black cut-out": lambda: create_upload(draw_transparent_shape(0)),
    "white cut-out": lambda: create_upload(draw_transparent_shape(1)),
    "opaque RGBA": lambda: create_upload(create_image(1 - draw_shape()).convert("RGBA")),
    "palette": lambda: create_upload(create_image(1 - draw_shape()).convert("P")),
    "one bit": lambda: create_upload(Image.fromarray(draw_shape() < 0.5)),
    "16-bit PNG": lambda: create_upload(Image.fromarray(((1 - draw_shape()) * 65535).astype(np.uint16))),
    "12 bits in a TIFF": lambda: create_upload(Image.fromarray((draw_shape() * 3000).astype(">u2")), "a.tif"),
    "float TIFF": lambda: create_upload(Image.fromarray((draw_shape() * 1e-9).astype(np.float32)), "a.tiff"),
    "JPEG": lambda: create_upload(create_image(1 - draw_shape()), "a.jpg"),
    "CMYK JPEG": lambda: create_upload(create_image(1 - draw_shape()).convert("CMYK"), "a.JPG"),
    "scan": lambda: create_upload(draw_scan(), "a.jpg", quality=60),
    "scan on dark paper": lambda: create_upload(draw_scan(paper=0.55), "a.jpg"),
    "grainy scan": lambda: create_upload(draw_scan(noise=0.06), "a.jpg"),
    "scan lit from one side": lambda: create_upload(draw_scan(paper=0.9, shading=0.35, noise=0.015), "a.jpg"),
    "chalk": lambda: create_upload(create_image(1 - np.asarray(draw_scan(paper=0.88)) / 255), "a.jpg"),
    "large": lambda: create_upload(create_image(1 - draw_shape(3000)), "a.jpg"),
    "WebP": lambda: create_upload(draw_transparent_shape(0.3), "a.webp"),
    "GIF": lambda: create_upload(create_image(1 - draw_shape()), "a.gif"),
    "BMP": lambda: create_upload(create_image(1 - draw_shape()), "a.bmp"),
    "HEIC": lambda: create_upload(create_image(1 - draw_shape()).convert("RGB"), "a.heic"),
    "AVIF": lambda: create_upload(create_image(1 - draw_shape()).convert("RGB"), "a.avif"),
    "array": lambda: create_upload(draw_shape(), "a.npy"),
    "array of colors": lambda: create_upload(np.asarray(draw_colored_shape([1, 0, 0], [1] * 3)), "a.npy"),
    "misnamed": lambda: create_upload(create_image(1 - draw_shape()), "a.csv", format="PNG"),
}


@pytest.mark.parametrize("form", SAME_SHAPE)
def test_shape_has_same_mass_in_every_format(form):
    grid = otviz.read(SAME_SHAPE[form](), size=64)
    assert measure_variation(grid, draw_shape(64)) < 0.02
    assert grid.grid[:, -5:].sum() < 1e-4


def test_foreground_colors_have_equal_mass():
    colors = np.ones((20, 40, 3))
    colors[5:15, 5:15], colors[5:15, 25:35] = (1, 1, 0), (0, 0, 0)
    assert otviz.read(create_upload(create_image(colors))).grid[:, :20].sum() == pytest.approx(0.5)


def test_thin_frame_is_not_the_background():
    values = np.pad(1 - draw_shape(), 2)
    assert load(create_upload(create_image(values))).read().mass_from == "dark"


def test_photograph_mass_is_intensity():
    image = create_image(draw_photograph())
    assert measure_variation(otviz.read(create_upload(image)), np.asarray(image)) < 1e-6
    assert (
        measure_variation(otviz.read(create_upload(image), mass_from="dark"), 255 - np.asarray(image)) < 1e-6
    )


def test_photograph_with_white_sky_mass_is_intensity():
    values = draw_photograph()
    values[:55] = 1
    assert (
        measure_variation(otviz.read(create_upload(create_image(values))), np.asarray(create_image(values)))
        < 1e-6
    )


def test_dark_figure_between_sky_and_grass_is_photograph():
    values = np.full((256, 256), 0.8)
    values[130:] = np.random.default_rng(0).normal(0.62, 0.04, (126, 256))
    image = create_image(values * (1 - 0.9 * draw_shape()))
    assert measure_variation(otviz.read(create_upload(image), size=256), np.asarray(image)) < 1e-6


def test_array_values_are_masses():
    masses = 10 - draw_shape(32)
    assert measure_variation(otviz.read(create_upload(masses, "a.npy")), masses) < 1e-14


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.png"])
@pytest.mark.parametrize(("orientation", "rotation_count"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_exif_orientation_is_applied(name, orientation, rotation_count):
    upright = draw_shape()[:240]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    file = load(create_upload(create_image(np.rot90(upright, rotation_count)), name, exif=exif))
    assert file.shape == upright.shape
    assert measure_variation(file.read(size=256).distribution, upright) < 0.02


def encode_png(width, height, depth, color_type, *chunks):
    header = (b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in (header, *chunks, (b"IEND", b""))
    )


@pytest.mark.parametrize(
    ("depth", "color_type", "key", "row"),
    [
        (4, 0, b"\0\x0f", b"\xf3"),
        (16, 0, b"\xff\xff", b"\xff\xff\x30\0"),
        (16, 2, b"\xff\xff" * 3, b"\xff\xff" * 3 + b"\x30\0" * 3),
    ],
)
def test_transparent_color_has_no_mass_at_any_depth(depth, color_type, key, row):
    data = encode_png(2, 1, depth, color_type, (b"tRNS", key), (b"IDAT", zlib.compress(b"\0" + row)))
    assert otviz.read(create_upload(data), mass_from="opacity").grid.tolist() == [[0, 1]]


def test_size_preserves_aspect_and_never_upsamples():
    file = load(create_upload(create_image(draw_photograph())))
    assert file.read(size=40).distribution.grid.shape == (30, 40)
    assert file.read(size=40).distribution.origin == (0, 5)
    assert file.read(size=500).distribution.grid.shape == (90, 120)


def test_crop_of_large_image_keeps_resolution():
    values = np.ones((3000, 3000))
    values[1500:1600, 300:400] = 1 - draw_shape(100)
    grid = otviz.read(create_upload(create_image(values)), crop=(0.1, 0.5, 400 / 3000, 1600 / 3000))
    assert measure_variation(grid, draw_shape(100)) < 1e-6


def test_threshold_is_fraction_of_peak():
    grid = otviz.read(create_upload(np.array([[1.0, 4, 6, 10]]), "a.npy"), threshold=0.5)
    assert grid.grid[0] == pytest.approx([0, 0, 6 / 16, 1 - 6 / 16])


def test_negative_values_require_option():
    file = load(create_upload(np.array([[-1.0, 1, 3]]), "a.npy"))
    with pytest.raises(otviz.InputError, match="negative"):
        file.read()
    assert file.read(negative="clip").distribution.weights == pytest.approx([0, 1 / 4, 3 / 4])
    assert file.read(negative="shift").distribution.weights == pytest.approx([0, 1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("content", "name", "expected_message"),
    [
        (b"", "a.png", "empty"),
        (b"x,y\n1,2\n", "a.png", "not a picture"),
        (create_upload(draw_scan()).getvalue()[:5000], "a.png", "cut short"),
        (create_upload(draw_scan(), "a.jpg").getvalue()[:5000], "a.jpg", "cut short"),
        (create_upload(draw_scan(), "a.heic").getvalue()[:900], "a.heic", "cut short"),
        (create_upload(draw_shape(), "a.npy").getvalue()[:900], "a.npy", "cut short"),
        (encode_png(12_000, 12_000, 8, 0, (b"IDAT", b"")), "a.png", "120 megapixels"),
        (encode_png(90_000, 90_000, 8, 0, (b"IDAT", b"")), "a.png", "120 megapixels"),
        (create_image(np.zeros((9, 9))), "a.png", "blank"),
        (create_image(np.ones((9, 9))), "a.png", "blank"),
        (Image.new("RGBA", (9, 9)), "a.png", "blank"),
        (np.full((3, 3), np.nan), "a.npy", "NaN"),
        (np.array([{}]), "a.npy", "Python objects"),
        (np.ones((2, 2, 2, 2)), "a.npy", "shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_image_error_names_file_and_cause(content, name, expected_message):
    with pytest.raises(otviz.InputError, match=f"^{name}: .*{expected_message}"):
        otviz.read(create_upload(content, name))


@pytest.mark.parametrize(
    "option",
    [{"size": 0}, {"size": 1.5}, {"mass_from": "ink"}, {"threshold": 2}, {"crop": (1, 0, 0, 1)}, {"sise": 3}],
)
def test_invalid_option_error_names_option(option):
    with pytest.raises(otviz.InputError, match=next(iter(option))):
        otviz.read(create_upload(draw_scan()), **option)


def test_file_over_size_limit_is_rejected(tmp_path):
    with (tmp_path / "large.png").open("wb") as file:
        file.truncate(MAX_FILE_MB * 2**20 + 1)
    with pytest.raises(otviz.InputError, match=f"{MAX_FILE_MB} MB"):
        otviz.read(tmp_path / "large.png")
