"""Links, deck files and exported HTML hold only what their view shows, and give the same numbers."""

import io
import zipfile
from urllib.parse import urlsplit

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from otviz.io import links
from otviz.io.decks import Deck, Scene, deck_bytes, read_deck, serialize_deck
from otviz.ui.features.barycenter.entries import create_entries
from otviz.ui.features.barycenter.labels import format_short_names
from otviz.ui.features.decks.redaction import redact_deck, redact_values
from otviz.ui.inputs import load_input
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput

TABLE = b"Secret title\nname,group,x,y,salary\nAnn,a,1.5,2,77001\nBob,a,6,3,77002\nCyd,b,8321,9,77003\n"
SECRETS = (b"Secret", b"Ann", b"salary", b"7700", b"8321")


def create_upload(name, data, **options):
    return {"upload": {"name": name, "data": data, "options": options}}


def share(page, values):
    url = urlsplit(links.create_share_link(page, redact_values(page, values)))
    return links.read_link(url.query, url.fragment)


def save(page, values, section=0):
    deck = redact_deck(Deck((Scene(page, values, section=section),)))
    return read_deck(deck_bytes(deck)).scenes[0].values


def collect_bytes(values):
    text, files = serialize_deck(
        Deck((Scene("1d", values),)), lambda data: f"file{len(data) % 97}{data[-1:].hex()}"
    )
    archives = [zipfile.ZipFile(io.BytesIO(data)) for data in files.values() if data.startswith(b"PK")]
    members = [archive.read(name) for archive in archives for name in archive.namelist()]
    return b"\n".join([text, *files.values(), *members])


def assert_same_distribution(kind, original, redacted):
    expected, actual = load_input(kind, original), load_input(kind, redacted)
    np.testing.assert_array_equal(actual.distribution.points, expected.distribution.points)
    np.testing.assert_allclose(actual.distribution.weights, expected.distribution.weights, rtol=2e-9)
    assert (actual.unit, actual.dated) == (expected.unit, expected.dated)


def encode_photograph():
    """Its right third is pure red, and it has a GPS position."""
    pixels = np.random.default_rng(0).integers(40, 160, (150, 300, 1), np.uint8).repeat(3, axis=2)
    pixels[:, 208:] = (255, 0, 0)
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Secret artist"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (48.0, 51.0, 29.0)}
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", exif=exif, quality=95)
    return file.getvalue()


def encode_erased_right_third():
    layer = Image.new("LA", (512, 512))
    layer.paste((0, 255), (330, 0, 512, 512))
    file = io.BytesIO()
    layer.save(file, "PNG")
    return file.getvalue()


send = pytest.mark.parametrize("send", [share, save])


@send
@pytest.mark.parametrize(
    ("page", "kind", "columns"), [("1d", LineInput(), ["x"]), ("points", CloudInput(), ["x", "y"])]
)
def test_table_goes_as_its_selected_values(send, page, kind, columns):
    source = create_upload("staff.csv", TABLE, columns=columns, where={"group": "a"})
    sent = send(page, {"source": source})
    assert [secret for secret in SECRETS if secret in collect_bytes(sent)] == []
    assert_same_distribution(kind, source, sent["source"])


@send
def test_hidden_sheet_stays_behind(send):
    workbook = openpyxl.Workbook()
    for row in (["x"], [1], [2], [6]):
        workbook.active.append(row)
    hidden = workbook.create_sheet("Secret")
    hidden.append(["salary", 77001])
    hidden.sheet_state = "hidden"
    workbook.save(file := io.BytesIO())
    sent = send("1d", {"source": create_upload("book.xlsx", file.getvalue(), columns=["x"], sheet="Sheet")})
    assert sent["source"]["upload"]["data"] == b"x\n1\n2\n6\n"
    assert load_input(LineInput(), sent["source"]).distribution.points.tolist() == [1, 2, 6]


@settings(max_examples=15)
@given(st.lists(st.integers(0, 99), min_size=2, max_size=30, unique=True), st.data())
def test_samples_under_a_stroke_stay_behind(samples, data):
    source = create_upload("a.csv", "\n".join(["x", *map(str, samples)]).encode(), columns=["x"])
    content = LineInput().get_editor_content(source)
    heights = [data.draw(st.sampled_from([None, 0, 0.5])) for _ in content["bars"]]
    heights[0] = 0.5
    edited = LineInput().apply_edit(source, {"heights": heights, "range": content["range"]})
    sent = save("1d", {"source": edited})["source"]
    assert_same_distribution(LineInput(), edited, sent)
    if "upload" in sent:
        sent_samples = load_input(LineInput(), {"upload": sent["upload"]}).distribution.points
        assert set(sent_samples) <= set(load_input(LineInput(), edited).distribution.points)


@send
@pytest.mark.parametrize("edit", ["crop", "erase"])
def test_photograph_goes_as_its_visible_pixels(send, edit):
    source = create_upload(
        "photo.jpg", encode_photograph(), **{"crop": [0, 0, 0.6, 1]} if edit == "crop" else {}
    )
    if edit == "erase":
        source["drawing"] = encode_erased_right_third()
    sent = send("images", {"source": source, "size": 64})
    assert not any(marker in collect_bytes(sent) for marker in (b"Secret", b"Exif"))
    for size in (64, 128, 256, 512) if send is save else (64,):
        assert_same_distribution(GridInput(size), source, sent["source"])
        colors = load_input(GridInput(size), {"upload": sent["source"]["upload"]}).distribution.picture.colors
        assert (colors[..., 0] - colors[..., 1]).max() < 0.2


def test_saving_a_saved_deck_changes_nothing():
    saved = save("images", {"source": create_upload("photo.jpg", encode_photograph()), "size": 128})
    assert save("images", saved) == saved


@send
def test_barycenter_sends_only_the_open_tab_and_keeps_group_names(send):
    groups = [create_upload("staff.csv", TABLE, columns=["y"], where={"group": name}) for name in "ab"]
    drawings = create_entries([{"drawing": encode_erased_right_third()}, {"preset": "Star"}])
    values = {"lines": create_entries(groups), "images": drawings}
    assert send("barycenter", values | {"example": "Many shapes"}) == {"example": "Many shapes"}
    sent = send("barycenter", values | {"example": "1D"})
    assert sent.keys() == {"example", "lines"}
    assert format_short_names(sent["lines"]) == ["a", "b"]
    assert [secret for secret in SECRETS if secret in collect_bytes(sent)] == []


@send
def test_room_sends_no_drawing_or_name(send):
    backups = [{"room": "r", "kind": "shape", "sent": [{"sender": "s", "drawing": b"png"}]}]
    assert send("room", {"drawing": backups, "name": "Ann", "shape": {"drawing": b"png"}}) == {}


@pytest.mark.parametrize(
    ("page", "name", "section", "is_shown"),
    [
        ("divergences", "source", 0, False),
        ("divergences", "source", 5, True),
        ("earth-mover", "target", 3, False),
        ("earth-mover", "target", 4, True),
        ("crps", "forecast", 0, True),
        ("crps", "forecast", 1, False),
        ("sinkhorn", "source", 0, True),
        ("1d", "unknown", 0, False),
    ],
)
def test_scene_holds_an_upload_only_if_its_section_shows_it(page, name, section, is_shown):
    assert (
        name in save(page, {name: create_upload("a.csv", b"x\n1\n2\n", columns=["x"])}, section)
    ) == is_shown


def test_unreadable_upload_stays_behind():
    assert save("images", {"source": create_upload("a.png", b"Secret")}) == {"source": {}}
