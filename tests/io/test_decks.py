import base64
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from otviz import InputError
from otviz.io import links
from otviz.io.decks import MAX_DECK_MB, MAX_SCENE_COUNT, Deck, Scene, deck_bytes, read_deck

QUICK_SETTINGS = settings(max_examples=150, deadline=None, derandomize=True)
NAMES = st.sampled_from(["source", "target", "p", "size_", "drawing", "upload", "preset", "x1"])
LEAF_VALUES = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
    | st.sampled_from(["2", "null", "NaN", "[1]", '"J"', "a&b=c#d", "100%"])
    | st.binary()
)
NESTED_VALUES = st.recursive(
    LEAF_VALUES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES | st.sampled_from(["0", "a.b"]), inner),
    max_leaves=8,
)
PAGE_STATES = st.dictionaries(NAMES, NESTED_VALUES, max_size=4)
DECK = Deck((Scene("1d", {"source": {"upload": {"name": "a.csv", "data": b"1\n2\n"}}}, "One", notes="é"),))


def create_archive(text, **files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("deck.json", text)
        for name, data in files.items():
            archive.writestr(f"files/{name}", data)
    return file.getvalue()


def create_deck_file(scene, version=1):
    return create_archive(f'{{"format": "otviz-deck", "version": {version}, "scenes": [{scene}]}}')


def parse_link(link):
    search, _, fragment = link.removeprefix("?").partition("#")
    return links.read_link(search, fragment)


@QUICK_SETTINGS
@given(PAGE_STATES, st.text(max_size=50))
def test_deck_round_trips(state, text):
    deck = Deck((Scene("images", state, text, text, text, 2), Scene("crps")), text)
    assert read_deck(deck_bytes(deck)) == deck


def test_deck_json_has_the_released_keys():
    data = deck_bytes(Deck((Scene("1d", {"p": 1}, "T", "C", "N", 2),), "D"))
    assert zipfile.ZipFile(io.BytesIO(data)).read("deck.json") == (
        b'{"format": "otviz-deck", "scenes": [{"caption": "C", "notes": "N", "page": "1d", "section": 2, '
        b'"title": "T", "values": {"p": 1}}], "title": "D", "version": 1}'
    )


def test_link_with_100_000_empty_scenes_is_rejected_before_schema_validation(monkeypatch):
    monkeypatch.delattr("otviz.io.decks._get_validator")
    fragment = base64.urlsafe_b64encode(create_deck_file(",".join(["{}"] * 100_000))).decode()
    with pytest.raises(InputError, match="link is damaged") as error_info:
        links.read_link("drawn=1&v=1", fragment)
    assert "it has 100,000 scenes" in str(error_info.value.__cause__)


def test_shared_upload_is_stored_once():
    scene = Scene("images", {"data": np.random.default_rng(0).bytes(100_000)})
    assert len(deck_bytes(Deck((scene,) * 20))) < 102_000


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "not an otviz deck"),
        (deck_bytes(DECK)[:-30], "damaged"),
        (create_archive("{"), "not JSON"),
        (create_archive("[" * 100_000), "not JSON"),
        (create_archive("[]"), "not an otviz deck"),
        (create_deck_file('{"future": 1}', version=3), "newer otviz"),
        (create_deck_file('{"page": "../app", "values": {}}'), r"scenes\[0\].page"),
        (create_deck_file('{"page": "1d"}'), "required"),
        (create_deck_file('{"page": "1d", "values": {"p": 1e999}}'), "not finite"),
        (create_deck_file('{"page": "1d", "values": {"p": NaN}}'), "not finite"),
        (create_deck_file('{"page": "1d", "values": {"p": {"$file": "../x"}}}'), "missing"),
        (create_deck_file('{"page": "1d", "values": {"p": ' + "[" * 50 + "]" * 50 + "}}"), "nested"),
        (create_deck_file(",".join(['{"page": "1d", "values": {}}'] * (MAX_SCENE_COUNT + 1))), "maxItems"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_read_deck_rejects_invalid_file_with_cause(data, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_deck(data)


def test_read_deck_limits_uncompressed_size():
    with pytest.raises(InputError, match=f"{MAX_DECK_MB} MB"):
        read_deck(create_archive("{}", zeros=bytes(MAX_DECK_MB * 2**20)))


def test_flipped_byte_gives_same_deck_or_input_error():
    data = deck_bytes(DECK)
    for index in range(len(data)):
        for flip in (0x01, 0xFF):
            try:
                deck = read_deck(data[:index] + bytes([data[index] ^ flip]) + data[index + 1 :])
            except InputError:
                continue
            assert deck == DECK


def test_format_query_omits_drawings():
    state = {"source": {"preset": "J", "drawing": b"png"}, "size": 64, "all": [{"id": 1}], "piles": [3, 5]}
    assert links.format_query(state) == "source.preset=J&size=64&all.0.id=1&piles=[3,5]&v=1"


@QUICK_SETTINGS
@given(PAGE_STATES)
def test_share_link_round_trips(state):
    assert json.dumps(
        parse_link(links.create_share_link("1d", state)), default=list, sort_keys=True
    ) == json.dumps(state, default=list, sort_keys=True)


@QUICK_SETTINGS
@given(st.lists(st.sampled_from([*'ab01.=&[]{}"$%-', "drawn=1&", "1e999", "%ff", "²"])), st.text(max_size=9))
def test_read_link_returns_storable_values_or_input_error(parts, fragment):
    try:
        state = links.read_link("".join(parts) + "&v=1", fragment)
    except InputError as error:
        assert "link" in str(error)  # noqa: PT017
    else:
        assert read_deck(deck_bytes(Deck((Scene("1d", state),)))).scenes[0].values == state


def test_truncated_newer_and_oversized_links_are_rejected():
    with pytest.raises(InputError, match="cut short"):
        parse_link(links.create_share_link("1d", DECK.scenes[0].values)[:-20])
    with pytest.raises(InputError, match="newer"):
        parse_link("?p=1&v=2")
    with pytest.raises(InputError, match="too large for a link"):
        links.create_share_link(
            "images", {"upload": np.random.default_rng(0).bytes(links.MAX_FRAGMENT_LENGTH)}
        )


@pytest.mark.parametrize("size", [64, 128, 512])
def test_link_preserves_drawing_masses_at_page_resolution(size):
    def compute_masses(png):
        image = Image.open(io.BytesIO(png)).convert("LA").convert("La")
        return image.resize((size, size), Image.Resampling.BOX).tobytes()

    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8)
    file = io.BytesIO()
    Image.fromarray(noise.repeat(8, 0).repeat(8, 1)).rotate(1).save(file, "PNG")
    opened = parse_link(
        links.create_share_link("images", {"source": {"drawing": file.getvalue()}, "size": size})
    )
    assert compute_masses(opened["source"]["drawing"]) == compute_masses(file.getvalue())
