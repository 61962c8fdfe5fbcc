from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageFilter, ImageOps
from PIL.PngImagePlugin import PngInfo

import otviz
from otviz.cli import main
from otviz.presets.photographs import create_photograph


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(create_photograph("Balloons")[::20, ::16]).save("image.png")
    Image.fromarray(create_photograph("Mountain lake")[::20, ::20]).save("reference.png")


def read_png(name):
    return imagecodecs.png_decode(Path(name).read_bytes())


def test_image_and_cube_agree_with_python():
    expected = otviz.transfer_colors(read_png("image.png"), read_png("reference.png"), 0.7)
    for name in ("out.png", "out.jpg", "out.cube"):
        main(["recolor", "image.png", "reference.png", "--strength", "0.7", "-o", name])
    assert np.array_equal(read_png("out.png"), expected)
    assert Path("out.cube").read_text(encoding="ascii").splitlines()[1] == "LUT_3D_SIZE 33"
    table = ImageFilter.Color3DLUT(33, np.loadtxt("out.cube", skiprows=2))
    with Image.open("image.png") as image, Image.open("out.jpg") as jpeg:
        assert np.abs(np.asarray(image.filter(table), int) - expected).mean() < 0.5
        assert np.abs(np.asarray(jpeg, int) - expected).mean() < 3


@pytest.mark.parametrize("orientation", range(1, 9))
def test_output_is_upright_at_full_size(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(read_png("image.png")).resize((1300, 30)).save("turned.jpg", exif=exif)
    main(["recolor", "turned.jpg", "turned.jpg", "-o", "out.png"])
    with Image.open("turned.jpg") as image:
        assert np.array_equal(read_png("out.png"), ImageOps.exif_transpose(image))


@pytest.mark.parametrize("name", ["in.png", "in.tif"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channel_count", [1, 3, 4])
def test_depth_and_alpha_are_kept(name, dtype, channel_count):
    white = np.iinfo(dtype).max
    levels = np.random.default_rng(0).integers(1, white // 2, (3, 1100, channel_count), dtype)
    levels[0, 0, 3:] = white
    if name == "in.png":
        Path(name).write_bytes(imagecodecs.png_encode(levels.squeeze()))
    else:
        tifffile.imwrite(name, levels.squeeze(), photometric="rgb" if channel_count > 1 else "minisblack")
    main(["recolor", name, name, "-o", "out.png"])
    result = read_png("out.png")
    assert result.dtype == dtype
    assert np.array_equal(result, levels if channel_count > 1 else levels.repeat(3, axis=2))


def test_linear_png_is_converted_to_display_gamma():
    chunks = PngInfo()
    chunks.add(b"gAMA", (100_000).to_bytes(4))
    Image.new("RGB", (4, 4), (64, 64, 64)).save("linear.png", pnginfo=chunks)
    main(["recolor", "linear.png", "reference.png", "--strength", "0", "-o", "out.png"])
    assert (read_png("out.png") == round(255 * (64 / 255) ** (1 / 2.2))).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["image.png", "reference.png", "-o", "out.gif"], ".cube"),
        (["image.png", "reference.png", "-o", "image.png"], "one of the inputs"),
        (["image.png", "reference.png", "--strength", "2", "-o", "out.png"], "strength"),
        (["image.png", "table.csv", "-o", "out.png"], "table.csv: This is a table"),
        (["missing.png", "reference.png", "-o", "out.png"], "Cannot open"),
        (["translucent.png", "reference.png", "-o", "out.jpg"], "transparency"),
    ],
)
def test_invalid_input_gives_one_line_and_no_file(arguments, message, capsys):
    Path("table.csv").write_text("x\n1\n2\n", encoding="ascii")
    Image.new("RGBA", (4, 4), (9, 9, 9, 99)).save("translucent.png")
    with pytest.raises(SystemExit):
        main(["recolor", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(Path().glob("out.*"))
