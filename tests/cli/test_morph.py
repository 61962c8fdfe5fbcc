import sys

import pytest
from PIL import Image

from otviz.cli import main
from otviz.render.raster import encoders


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encoders, "STEP_COUNT", 2)
    (tmp_path / "birds.csv").write_text("kind,mass\nwren,9\nwren,11\nrobin,19\nrobin,21\n")
    for name, left in (("a.png", 2), ("b.png", 20)):
        image = Image.new("L", (32, 32))
        image.paste(255, (left, 10, left + 8, 18))
        image.save(name)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "signature"),
    [("m.gif", b"GIF8"), ("m.WEBP", b"WEBP"), ("m.mp4", b"ftyp"), ("m.png", b"PNG"), ("m.html", b"doctype")],
)
def test_morph_writes_each_format(directory, name, signature):
    main(["morph", "a.png", "b.png", "-o", name])
    assert signature in (directory / name).read_bytes()[:16]


def test_dark_and_one_way_flags_change_the_gif():
    main(["morph", "birds.csv", "--group", "kind", "--dark", "--one-way", "-o", "m.gif"])
    with Image.open("m.gif") as animation:
        assert animation.n_frames == 3
        assert max(animation.convert("RGB").getpixel((0, 0))) < 40


def test_html_title_omits_directories(directory):
    main(["morph", str(directory / "a.png"), str(directory / "b.png"), "-o", "m.html"])
    assert "<title>From a.png to b.png</title>" in (directory / "m.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("a.png b.png -o a.png", "one of the inputs"),
        ("a.png b.png -o m.avi", ".gif"),
        ("a.png -o m.gif", "two inputs"),
        ("a.png birds.csv -o m.gif", "one kind"),
        ("a.png b.png --view plan -o m.gif", "no view"),
        ("a.png b.png -o m.mp4", "pip install av"),
    ],
)
def test_morph_failure_prints_one_line_and_writes_nothing(
    directory, arguments, expected_message, capsys, monkeypatch
):
    monkeypatch.setitem(sys.modules, "av", None)
    before = {path: path.read_bytes() for path in directory.iterdir()}
    with pytest.raises(SystemExit) as exit_info:
        main(["morph", *arguments.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert exit_info.value.code
    assert expected_message in line
    assert {path: path.read_bytes() for path in directory.iterdir()} == before
