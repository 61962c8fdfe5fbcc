"""The schemas accept every stored form, and loading a validated input raises only InputError."""

import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pydantic import TypeAdapter, ValidationError

from otviz import InputError
from otviz.io.reading import OPTION_SPECS
from otviz.render.payload import pack_payload
from otviz.ui.inputs import load_input, schema
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.files import may_hold_table, open_upload
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair, try_load_input
from otviz.ui.inputs.redaction import redact_cloud, redact_images, redact_line
from otviz.ui.inputs.selection import list_group_columns, list_sibling_inputs


def encode_png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def create_upload(name, data, **options):
    return {"name": name, "data": data, "options": options}


PNG = encode_png(255 * np.eye(8))
TABLE = b"group,x,y,day\na,1,2,2024-01-01\na,3,5,2024-02-01\nb,4,1,2024-03-01\n"
IMAGE = create_upload("a.png", PNG, crop=[0, 0, 0.75, 1], threshold=0.1, mass_from="light")
SAMPLES = create_upload("a.csv", TABLE, columns=["x"], where={"group": "a"})
POINTS = create_upload("a.csv", TABLE, columns=["x", "day"], weights="y")
CLOUD_DRAWING = {"points": [[0, 0, 1], [1, 2, 0.5]], "frame": [[0, 4], [0, 4]]}

KINDS = {"grid": GridInput(16), "line": LineInput(), "cloud": CloudInput()}
ADAPTERS = {
    "grid": TypeAdapter(schema.ImageInputValue),
    "line": TypeAdapter(schema.LineInputValue),
    "cloud": TypeAdapter(schema.CloudInputValue),
}
REDACTORS = {"grid": lambda value: redact_images([value], 16)[0], "line": redact_line, "cloud": redact_cloud}
VALID_INPUTS = {
    "grid": [
        {"preset": "J", "drawing": PNG},
        {"upload": IMAGE | {"resolutions": {"16": PNG}}},
        {"upload": IMAGE | {"layers": [{"png": PNG, "crop": [0, 0, 1, 1], "box": [0, 0, 1, 1]}]}},
        {"upload": create_upload("a.csv", b"1,2,3\n4,5,6\n", layout="grid"), "drawing": PNG},
    ],
    "line": [
        {"preset": "Bell"},
        {"upload": SAMPLES},
        {"drawing": {"heights": [1, 0.5], "range": [0, 10], "dates": True}},
        {"upload": SAMPLES, "drawing": {"heights": [None, [1, None]], "range": [0, 4], "sample_mass": 1}},
    ],
    "cloud": [
        {"preset": "Ring"},
        {"upload": POINTS},
        {"drawing": CLOUD_DRAWING | {"dated": [True, False], "unit": "m"}},
        {"upload": POINTS, "drawing": CLOUD_DRAWING | {"row_numbers": [2, 0]}},
    ],
}
REPLACEMENTS = [
    *(None, True, False, 0, 1, -1, 2, 0.5, 1e-320, 1e-30, 1e30, 1e308, -1e308, 2**31, 10**400),
    *("", "x", "day", "group", "rows", "grid", "heights", "serial", "hex", "utf-16", "\0"),
    *(b"", PNG, PNG[:50], TABLE),
    *([], [None], [[]], [0], [7], ["x", "x"], ["x", "y", "day"], [1, 0], [-1e308, 1e308], [0, 0, 0, 0]),
    *({}, {"x": 1}, {"group": None}, {"": ""}, IMAGE, SAMPLES, POINTS),
]
REMOVED = object()


def list_paths(value, path=()):
    """The path of every entry in `value`, and of options that it might have."""
    if path[-1:] == ("options",) and isinstance(value, dict):
        return [(*path, name) for name in (*OPTION_SPECS, "self")]
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [found for key in keys for found in ((*path, key), *list_paths(value[key], (*path, key)))]


def replace_entry(value, path, replacement):
    key, copy = path[0], value.copy()
    if len(path) > 1:
        copy[key] = replace_entry(value[key], path[1:], replacement)
    elif replacement is not REMOVED:
        copy[key] = replacement
    elif isinstance(copy, list) or key in copy:
        del copy[key]
    return copy


@st.composite
def draw_mutated_input(draw, kind_name):
    value = draw(st.sampled_from(VALID_INPUTS[kind_name]))
    for _ in range(draw(st.integers(1, 2))):
        if paths := list_paths(value):
            path, replacement = draw(st.sampled_from(paths)), draw(st.sampled_from([REMOVED, *REPLACEMENTS]))
            value = replace_entry(value, path, replacement)
    return value


def check_input_is_usable(kind_name, value):
    """Do what a page does with a stored input. Any exception fails the test."""
    kind, other = KINDS[kind_name], VALID_INPUTS[kind_name][0]
    REDACTORS[kind_name](value)
    try:
        ADAPTERS[kind_name].validate_python(value)
    except ValidationError:
        with pytest.raises(InputError, match="damaged"):
            load_input(kind, value)
        return
    load_pair(kind, value, other)
    load_pair(kind, value, VALID_INPUTS[kind_name][1])
    pack_payload(kind.adapt_to(value).get_editor_content({}))
    if try_load_input(kind, value)[1] is None:
        pack_payload(kind.get_editor_content(value))
    if "upload" in value:  # The Change panel opens on an unreadable upload too.
        with suppress(InputError):
            if may_hold_table(file := open_upload(value["upload"])):
                list_group_columns(file.select_table(value["upload"]["options"]), value["upload"]["options"])
        with suppress(InputError):
            list_sibling_inputs(value)


@pytest.mark.parametrize("kind_name", KINDS)
def test_schema_returns_same_dict_with_unknown_keys(kind_name):
    for value in VALID_INPUTS[kind_name]:
        extended = value | {"future_key": [1]}
        assert ADAPTERS[kind_name].validate_python(extended) is extended
        assert load_input(KINDS[kind_name], extended) is not None
    assert ADAPTERS[kind_name].validate_python({}) == {}


def test_schema_covers_every_reader_option():
    assert schema._Options.__annotations__.keys() == OPTION_SPECS.keys() - {"size"}


@pytest.mark.parametrize(
    ("kind_name", "value"),
    [
        ("grid", 5),
        ("grid", {"preset": ["J"]}),
        ("grid", {"drawing": "text"}),
        ("grid", {"upload": IMAGE | {"options": {"crop": [0, 0, 2, 1]}}}),
        ("line", {"upload": {"name": "a.csv", "data": TABLE}}),
        ("line", {"drawing": {"heights": [-1], "range": [0, 1]}}),
        ("cloud", {"drawing": CLOUD_DRAWING | {"points": [[0, float("nan"), 1]]}}),
    ],
)
def test_schema_rejects_malformed_input(kind_name, value):
    with pytest.raises(ValidationError):
        ADAPTERS[kind_name].validate_python(value)


@pytest.mark.parametrize("kind_name", KINDS)
@settings(max_examples=150)
@given(data=st.data())
def test_mutated_input_loads_or_raises_input_error(kind_name, data):
    check_input_is_usable(kind_name, data.draw(draw_mutated_input(kind_name)))
