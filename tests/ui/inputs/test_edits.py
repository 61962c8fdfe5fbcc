"""An edit changes only what it touches."""

import base64
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import otviz
from otviz.ui.inputs import load_input
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.edits import transfer_edits
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput

SAMPLES = np.random.default_rng(0).gamma(4, 300, 200).round(3)
BRUSH, ERASER = (255, 255, 255, 255), (0, 0, 0, 255)


def encode_png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def create_upload(name, data, **options):
    return {"upload": {"name": name, "data": data, "options": options}}


def create_samples_upload(samples):
    text = "a,b\n" + "".join(f"{sample},{-sample}\n" for sample in samples)
    return create_upload("table.csv", text.encode(), columns=["a"])


def create_image_upload(masses):
    file = io.BytesIO()
    np.save(file, masses)
    return create_upload("image.npy", file.getvalue())


def set_options(value, **options):
    upload = value["upload"]
    return transfer_edits(value, value | {"upload": upload | {"options": upload["options"] | options}})


def sketch_cells(value, start, stop, height):
    """Apply the curve tool between two fractions of the editor. Returns the input and the range touched."""
    content = LineInput().get_editor_content(value)
    bars, cell_count = json.loads(json.dumps(content["bars"])), content["sampleMasses"].shape[1]
    total = len(bars) * cell_count
    first, last = (min(total - 1, int(fraction * total)) for fraction in (start, stop))
    for bar, cell in (divmod(index, cell_count) for index in range(first, last + 1)):
        bars[bar] = bars[bar] if isinstance(bars[bar], list) else [bars[bar]] * cell_count
        bars[bar][cell] = height
    edited = LineInput().apply_edit(value, {"heights": bars, "range": content["range"]})
    return edited, np.interp([first, last + 1], [0, total], content["range"])


def paint_box(value, color, left, top, right, bottom):
    """Fill a box, in fractions of the editor, on the input's drawing."""
    layer = np.zeros((512, 512, 4), np.uint8)
    if "drawing" in value:
        layer = np.array(Image.open(io.BytesIO(value["drawing"])))
    layer[round(512 * top) : round(512 * bottom), round(512 * left) : round(512 * right)] = color
    return GridInput(128).apply_edit(value, {"png": base64.b64encode(encode_png(layer)), "coversAll": False})


def load_grid(value):
    return load_input(GridInput(128), value).distribution


@given(st.lists(st.tuples(st.floats(0, 0.8), st.floats(0, 0.15), st.floats(0, 1)), min_size=1, max_size=4))
def test_line_strokes_keep_samples_outside_their_range_exact(strokes):
    value, is_touched = create_samples_upload(SAMPLES), np.zeros(len(SAMPLES), bool)
    initial_masses = LineInput().get_editor_content(value)["sampleMasses"]
    ranges = []
    for start, width, height in strokes:
        value, (low, high) = sketch_cells(value, start, start + width, height)
        is_touched |= (low <= SAMPLES) & (high > SAMPLES)
        ranges.append((low, high))
    line, retained_count = load_input(LineInput(), value).distribution, np.count_nonzero(~is_touched)
    assert line.points[:retained_count].tolist() == SAMPLES[~is_touched].tolist()
    assert np.ptp(line.weights[:retained_count]) == 0
    assert all(any(low < x < high for low, high in ranges) for x in line.points[retained_count:])
    assert LineInput().get_editor_content(value)["sampleMasses"] == pytest.approx(initial_masses)
    assert LineInput().adapt_to(value) == LineInput().adapt_to(create_samples_upload(SAMPLES))


def test_dragged_bar_has_mass_of_its_displayed_height():
    value = create_samples_upload([1, 2, 2, 2, 3, 3])
    content = LineInput().get_editor_content(value)
    assert content["heights"] == pytest.approx([0.3, 0.9, 0.6])
    edited = LineInput().apply_edit(value, {"heights": [0.9, None, None], "range": content["range"]})
    expected = otviz.from_histogram([3, 3, 2], [1, 2, 3])
    assert otviz.transport(load_input(LineInput(), edited).distribution, expected, 1).distance < 1e-12


def test_line_is_unchanged_when_replaced_samples_are_removed_from_file():
    value, (low, high) = sketch_cells(create_samples_upload(SAMPLES), 0.2, 0.4, 0.5)
    reduced = value | create_samples_upload(SAMPLES[(low > SAMPLES) | (high <= SAMPLES)])
    original, copy = (load_input(LineInput(), stored).distribution for stored in (value, reduced))
    assert copy.points.tolist() == original.points.tolist()
    assert copy.weights == pytest.approx(original.weights, rel=1e-12)


def test_curve_stroke_keeps_other_bars_as_point_masses():
    value, _ = sketch_cells({"preset": "Left bars"}, 0.7, 0.799, 0.9)
    line = load_input(LineInput(), value).distribution
    assert line.points[:5].tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]
    assert line.weights[:5] == pytest.approx(np.array([3, 5, 2, 1, 3]) / 19)
    assert line.weights[(line.points > 7) & (line.points < 8)] == pytest.approx([5 / 19 / 40] * 40)


def test_replacing_all_samples_keeps_unit():
    value = create_samples_upload(SAMPLES)
    edited, _ = sketch_cells(value, 0, 1, 0.5)
    assert "upload" not in edited
    assert load_input(LineInput(), edited).unit == load_input(LineInput(), value).unit


def test_column_change_discards_line_strokes():
    value, _ = sketch_cells(create_samples_upload(SAMPLES), 0.2, 0.4, 0.5)
    assert load_input(LineInput(), set_options(value, columns=["b"])).distribution.points == pytest.approx(
        -SAMPLES
    )


def test_edited_cloud_keeps_file_weights_and_row_numbers():
    value = create_upload("towns.csv", b"x,y,n\n0,0,500\n4,0,300\n0,3,200\n", columns=["x", "y"], weights="n")
    content = CloudInput().get_editor_content(value)
    assert content["points"][:, 2] == pytest.approx([500, 300, 200])
    assert content["unitWeight"] == pytest.approx(300)
    drawing = {"points": [[0, 0, 500], [1, 1, 300]], "row_numbers": [2, 0], "frame": [[0, 4], [0, 4]]}
    edited = CloudInput().apply_edit(value, drawing)
    assert edited["upload"] == value["upload"]
    for stored in (edited, {"drawing": edited["drawing"]}):
        loaded = load_input(CloudInput(), stored)
        assert loaded.distribution.weights == pytest.approx([5 / 8, 3 / 8])
        assert loaded.row_numbers.tolist() == [2, 0]
        assert loaded.unit == load_input(CloudInput(), value).unit


@pytest.mark.parametrize("shape", [(40, 60), (41, 60), (60, 25), (200, 300)])
def test_erasing_margin_keeps_grid_unchanged(shape):
    value = create_image_upload(np.random.default_rng(0).random(shape))
    before, after = load_grid(value), load_grid(paint_box(value, ERASER, 0, 0, 0.1, 0.1))
    assert (after.shape, after.scale) == (before.shape, before.scale)
    assert np.array_equal(after.points, before.points)
    assert after.weights == pytest.approx(before.weights, rel=1e-12)


def test_brush_in_margin_keeps_pixel_positions():
    value = create_image_upload(np.random.default_rng(0).random((41, 60)))
    before, after = load_grid(value), load_grid(paint_box(value, BRUSH, 0, 0, 0.1, 0.1))
    assert (after.shape, after.scale) == ((60, 60), before.scale)
    assert np.array_equal(after.points[9 * 60 : 50 * 60], before.points)
    assert after.grid[9:50] / after.grid.max() == pytest.approx(before.grid / before.grid.max())


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(0, 10)] * 4), min_size=1, max_size=3))
def test_erased_region_keeps_its_pixels_through_crop_changes(margins):
    masses = np.random.default_rng(0).uniform(0.5, 1, (32, 64))
    value = paint_box(create_image_upload(masses), ERASER, 8 / 64, 24 / 64, 24 / 64, 32 / 64)
    masses[8:16, 8:24] = 0
    for left, top, right, bottom in [*margins, (0, 0, 0, 0)]:
        value = set_options(value, crop=[left / 64, top / 32, 1 - right / 64, 1 - bottom / 32])
        expected = masses[top : 32 - bottom, left : 64 - right]
        assert load_grid(value).grid == pytest.approx(expected / expected.sum(), rel=1e-6, abs=0)
    assert "layers" not in value["upload"]


def test_strokes_from_different_crops_are_all_retained():
    value = paint_box(create_image_upload(np.ones((64, 64))), ERASER, 0.75, 0.75, 1, 1)
    value = paint_box(set_options(value, crop=[0, 0, 0.5, 0.5]), ERASER, 0, 0, 0.5, 0.25)
    expected = np.ones((64, 64), bool)
    expected[48:, 48:] = expected[:8, :16] = False
    assert np.array_equal(load_grid(set_options(value, crop=None)).grid > 0, expected)


def test_brush_stroke_is_cropped_with_image():
    value = paint_box(create_image_upload(np.eye(64)), BRUSH, 0.4, 0, 0.6, 0.2)
    assert load_grid(set_options(value, crop=[0, 0.25, 1, 1])).grid == pytest.approx(np.eye(64)[16:] / 48)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (LineInput(), {"drawing": {"heights": [[1, 2], [3]], "range": [0, 1]}}),
        (LineInput(), {"drawing": {"heights": [], "range": [0, 1]}}),
        (LineInput(), {"drawing": {"heights": [1], "range": [1, 1]}}),
        (LineInput(), {"drawing": b"png"}),
        (CloudInput(), {"drawing": {"points": [[0, 0, 1]], "frame": [[0, 1], [0, 1]], "row_numbers": []}}),
        (CloudInput(), {"drawing": {"points": [[0, 0]], "frame": [[0, 1], [0, 1]]}}),
        (GridInput(64), {"drawing": {"heights": [1]}}),
        (GridInput(64), {"upload": create_image_upload(np.eye(8))["upload"] | {"layers": [{"png": b""}]}}),
    ],
)
def test_load_input_rejects_malformed_drawing(kind, value):
    with pytest.raises(otviz.InputError, match="damaged"):
        load_input(kind, value)
