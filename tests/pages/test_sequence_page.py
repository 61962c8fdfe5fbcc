import io
from itertools import pairwise
from unittest.mock import Mock

import numpy as np
import pytest
import tifffile
from PIL import Image

import otviz
from otviz.io.decks import Deck, Scene, deck_bytes, read_deck
from otviz.jobs.client import JobClient
from otviz.presets import radar
from otviz.ui.features.decks import registry
from otviz.ui.features.decks.redaction import redact_deck, redact_values
from otviz.ui.features.sequence import editing
from otviz.ui.features.sequence.definition import SEQUENCE_PAGE
from otviz.ui.features.sequence.loading import list_labels
from otviz.ui.features.sequence.model import SequenceModel
from otviz.ui.inputs.uploads.uploader import create_input
from otviz.ui.inputs.uploads.validation import validate_input


class FakeState(dict):
    """The part of `ModelState` that `editing` uses."""

    def __init__(self):
        super().__init__(SequenceModel())
        self.transient = {}

    @property
    def model(self):
        return SequenceModel(**self)


def upload_files(files, state=None):
    state = FakeState() if state is None else state
    values = [validate_input(editing.UploadKind(), create_input(*file)) for file in files.items()]
    editing.add_uploads(state, values)
    return state


def create_tiff(secret=1):
    """A square that moves by 8 pixels a page. `secret` sets only the last page."""
    stack = np.zeros((5, 96, 96), np.uint16)
    for index, frame in enumerate(stack):
        frame[8:16, 8 * index : 8 * index + 8] = 1000 * (index + 1 if index < 4 else 9 * secret)
    file = io.BytesIO()
    tifffile.imwrite(file, stack)
    return file.getvalue()


def create_calibrated_tiff(pixel_size, *lefts):
    """As ImageJ saves it. Each page has a square at one of `lefts`."""
    stack, file = np.zeros((len(lefts), 32, 32), np.uint16), io.BytesIO()
    for frame, left in zip(stack, lefts, strict=True):
        frame[8:16, left : left + 8] = 1000
    tifffile.imwrite(file, stack, imagej=True, resolution=(1 / pixel_size,) * 2, metadata={"unit": "um"})
    return file.getvalue()


def create_photograph(seed):
    colors, file = np.random.default_rng(seed).integers(0, 256, (8, 8, 3), np.uint8), io.BytesIO()
    Image.fromarray(colors).resize((80, 48), Image.Resampling.BICUBIC).save(file, "PNG")
    return file.getvalue()


def create_table(secret=1):
    rows = [
        "A,0-4,1,0,0",
        "A,5-9,0,2,0",
        "A,10-14,0,0,3",
        f"B,0-4,{secret},1,1",
        "B,5-9,1,1,2",
        "B,10-14,1,3,1",
    ]
    return "\n".join(["name,age,1950,1955,1960", *rows]).encode()


def build_sequence(values):
    figures = SEQUENCE_PAGE.build_final_figures(dict(values), 0, JobClient(is_cancelled=lambda: False))
    return figures[0].data["sequence"]


def list_distances(sequence):
    return [summary["distance"] for summary in sequence["summaries"]]


def test_reordered_stack_agrees_with_python():
    state = upload_files({"cells.tif": create_tiff()})
    editing.change_options(state, {"pixel_size": 0.5})
    editing.set_order(state, [0, 3, 1])

    sequence = build_sequence(state | {"unit": "µm", "loop": True, "size": 64})

    grids = otviz.read_sequence(io.BytesIO(create_tiff()), 64, pixel_size=0.5)
    expected = [otviz.transport(grids[a], grids[b]).distance for a, b in pairwise([0, 3, 1, 0])]
    assert list_distances(sequence) == pytest.approx(expected)
    assert expected == pytest.approx([12, 8, 4], rel=0.02)
    assert sequence["totals"] == pytest.approx([64_000, 256_000, 128_000])
    assert (sequence["labels"], sequence["unit"]) == (("page 1", "page 4", "page 2"), "µm")


@pytest.mark.parametrize(
    "files",
    [
        {"cells.tif": create_tiff()},
        {"ages.csv": create_table()},
        {f"{seed}.png": create_photograph(seed) for seed in range(3)},
    ],
    ids=["stack", "table", "photographs"],
)
def test_saved_deck_shows_the_same_sequence(files):
    state = upload_files(files)
    editing.set_order(state, [2, 0])
    values = state | {"size": 64}

    deck = read_deck(deck_bytes(redact_deck(Deck((Scene("sequence", values),)))))

    before, after = build_sequence(values), build_sequence(deck.scenes[0].values)
    assert list_distances(after) == pytest.approx(list_distances(before))
    assert after["totals"] == pytest.approx(before["totals"])
    assert (after["labels"], after["unit"]) == (before["labels"], before["unit"])


@pytest.mark.parametrize(("name", "create_file"), [("a.tif", create_tiff), ("a.csv", create_table)])
def test_removed_pages_and_other_rows_do_not_leave_the_browser(name, create_file):
    redacted = []
    for secret in (2, 3):
        state = upload_files({name: create_file(secret)})
        editing.set_order(state, [1, 2])
        redacted.append(redact_values("sequence", dict(state)))

    assert redacted[0] == redacted[1]
    assert len(redacted[0]["inputs"]) == 2
    assert "inputs" not in redact_values("sequence", state | {"example": "Shapes"})


def test_radar_example_gives_the_drift_and_the_growth():
    state = FakeState()
    editing.select_example(state, "Radar")
    editing.set_order(state, [0, 1])

    sequence = build_sequence(state | {"size": 64})

    (summary,) = sequence["summaries"]
    assert summary["mean_displacement"] == pytest.approx(2 * radar.DRIFT_KM, rel=0.05)
    assert summary["created_mass"] == pytest.approx(np.ptp(sequence["totals"]), rel=0.01)


def test_files_join_in_natural_order_and_a_stack_replaces_them_reversibly():
    state = upload_files({"p10.png": create_photograph(0), "p2.png": create_photograph(1)})
    upload_files({"p3.png": create_photograph(2)}, state)
    assert list_labels(state["inputs"]) == ["p2", "p3", "p10"]

    upload_files({"cells.tif": create_tiff()}, state)
    assert len(state["inputs"]) == 5
    editing.undo_replacement(state)
    assert list_labels(state["inputs"]) == ["p2", "p3", "p10"]


def test_long_table_is_split_by_its_year_column_in_either_dimension():
    rows = [
        f"{year},{year - 2000 + x},{2 * (year - 2000) + y}"
        for year in (2002, 2001, 2004)
        for x, y in ((0.5, 1), (3.5, 0.2), (2.1, 7))
    ]
    state = upload_files({"a.csv": "\n".join(["year,x,y", *rows]).encode()})
    assert list_distances(build_sequence(state)) == pytest.approx([5**0.5, 2 * 5**0.5])

    editing.set_table_dimension(state, 1)

    assert list_labels(state["inputs"]) == ["2001", "2002", "2004"]
    assert list_distances(build_sequence(state)) == pytest.approx([1, 2])


def test_page_offers_the_other_groups_of_a_table(run_page):
    page = run_page("sequence.py", "sequence", **upload_files({"ages.csv": create_table()}))

    page.selectbox(key="sequence-rows-0").select("B").run()

    options = [value["upload"]["options"] for value in page.session_state["snapshot"]["inputs"]]
    assert [(item["where"], item["weights"]) for item in options] == [
        ({"name": "B"}, year) for year in ("1950", "1955", "1960")
    ]


def test_question_about_one_page_is_answered_for_all(run_page):
    file = io.BytesIO()
    np.save(file, np.stack([np.eye(8), np.eye(8), np.eye(8) - 0.25]))
    page = run_page("sequence.py", "sequence", **upload_files({"a.npy": file.getvalue()}))

    next(button for button in page.button if button.label == "Negatives are zero").click().run()

    assert build_sequence(page.session_state["snapshot"])["totals"] == pytest.approx([8, 8, 6])


@pytest.mark.parametrize(
    "values",
    [
        {"orders": {"Dividing cells": [99, -1]}},
        {"example": "Your files"},
        {"example": "Your files", "inputs": [create_input("a.png", b"x")] * 2, "split_by": "a"},
        {"example": "Population", "mode": "pixels"},
    ],
)
def test_unusable_state_shows_a_message(run_page, values):
    page = run_page("sequence.py", "sequence", **values)

    assert any("otviz-readout message" in element.proto.body for element in page.get("html"))


def test_stack_is_measured_in_the_unit_that_its_file_records():
    state = upload_files({"cells.tif": create_calibrated_tiff(0.65, 0, 4, 14)})

    for values in (state, redact_values("sequence", dict(state))):
        sequence = build_sequence(values)
        assert (list_distances(sequence), sequence["unit"]) == (pytest.approx([2.6, 6.5]), "µm")

    upload_files({"plain.tif": create_tiff()}, state)
    assert build_sequence(state)["unit"] == "pixels"
    editing.undo_replacement(state)
    assert build_sequence(state)["unit"] == "µm"


@pytest.mark.parametrize(("pixel_size", "expected"), [(0.5, ([2, 3], "µm")), (2, ([4, 6], "pixels"))])
def test_added_file_keeps_the_unit_only_if_its_pixel_size_agrees(pixel_size, expected):
    state = upload_files({"1.tif": create_calibrated_tiff(0.5, 0), "2.tif": create_calibrated_tiff(0.5, 4)})

    sequence = build_sequence(upload_files({"3.tif": create_calibrated_tiff(pixel_size, 10)}, state))

    assert (list_distances(sequence), sequence["unit"]) == (pytest.approx(expected[0]), expected[1])


def test_decoded_inputs_count_toward_the_upload_budget(run_page, monkeypatch):
    page = run_page("sequence.py", "sequence", **upload_files({"cells.tif": create_tiff()}))
    workspace = page.session_state["otviz-store"]
    session = Mock(workspace=workspace, editor=None, talk=None, received_files={}, partial_files={})
    weight_bytes = 5 * 96 * 96 * 8
    assert registry.count_file_bytes([session]) > len(create_tiff()) + weight_bytes

    monkeypatch.setattr(registry, "_list_sessions", lambda: [session])
    monkeypatch.setattr(registry, "is_connected", lambda _: True)
    monkeypatch.setenv("OTVIZ_UPLOAD_BUDGET_MB", "0.2")
    page.toggle(key="sequence-loop").set_value(True).run()

    assert any("has no room" in element.proto.body for element in page.get("html"))
    assert registry.count_file_bytes([session]) == len(create_tiff())


def test_hyperstack_upload_asks_for_its_channel():
    stack, file = np.zeros((3, 2, 8, 8), np.uint16), io.BytesIO()
    stack[..., 2, 2] = [[1, 10], [2, 20], [3, 30]]
    tifffile.imwrite(file, stack, imagej=True, metadata={"axes": "TCYX"})
    value = create_input("cells.tif", file.getvalue())

    answers = validate_input(editing.UploadKind(), value).answers
    state = FakeState()
    editing.add_uploads(state, [{"upload": value["upload"] | {"options": answers[1].changes}}])

    assert [answer.label for answer in answers] == ["Channel 1", "Channel 2"]
    assert build_sequence(state)["totals"] == pytest.approx([10, 20, 30])
