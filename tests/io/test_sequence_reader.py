import io

import numpy as np
import pytest
import tifffile
from PIL import Image

import otviz
from otviz.io import read_sequence
from otviz.io.sequence.order import sort_groups


def create_blob(x, amplitude, side=64, width=0.07):
    rows, columns = (np.mgrid[:side, :side] + 0.5) / side
    return amplitude * np.exp(-((columns - x) ** 2 + (rows - 0.5) ** 2) / (2 * width**2))


def create_growing_stack(count=6, side=64):
    frames = [create_blob(0.3 + index / 32, 900 * (index + 1), side) for index in range(count)]
    return np.rint(frames).astype(np.uint16)


def list_totals(distributions):
    return np.array([distribution.total_mass for distribution in distributions])


@pytest.mark.parametrize("size", [16, 128])
@pytest.mark.parametrize("form", ["tiff", "imagej", "npy", "npz", "array", "arrays", "png", "tiffs"])
def test_totals_are_the_sums_of_the_stored_values_at_any_size(tmp_path, form, size):
    source = stack = create_growing_stack()
    if form in ("tiff", "imagej"):
        tifffile.imwrite(
            source := tmp_path / "a.tif", stack, imagej=form == "imagej", truncate=form != "tiff"
        )
    elif form == "npy":
        np.save(source := tmp_path / "a.npy", stack)
    elif form == "npz":
        np.savez(source := tmp_path / "a.npz", *stack)
    elif form == "arrays":
        source = list(stack)
    elif form != "array":
        source = tmp_path
        for index, frame in enumerate(stack):
            Image.fromarray(frame).save(tmp_path / f"frame{index * 3}.{'png' if form == 'png' else 'tif'}")

    grids = read_sequence(source, size, background="keep" if form == "png" else "auto")

    assert list_totals(grids) == pytest.approx(stack.sum(axis=(1, 2)), rel=1e-6)
    assert {grid.shape for grid in grids} == {(min(size, 64),) * 2}
    peaks = [grid.picture.colors.max() for grid in grids]
    assert np.divide(peaks, peaks[-1]) == pytest.approx(np.arange(1, 7) / 6, rel=0.15)


def test_distances_are_in_the_unit_of_pixel_size():
    grids = read_sequence(create_growing_stack(3), 32, pixel_size=0.65)

    assert otviz.transport(grids[0], grids[1]).distance == pytest.approx(2 * 0.65, rel=0.01)


def test_animated_gif_gives_its_frames_in_order():
    frames = np.full((4, 40, 60), 255, np.uint8)
    for index, frame in enumerate(frames):
        frame[10:20, 10 * index + 5 : 11 * index + 10] = 0
    file = io.BytesIO()
    first, *others = map(Image.fromarray, frames)
    first.save(file, "GIF", save_all=True, append_images=others)

    grids = read_sequence(file)

    assert list_totals(grids) == pytest.approx([50, 60, 70, 80])
    assert [np.flatnonzero(grid.grid.any(axis=0))[0] for grid in grids] == [5, 15, 25, 35]


def test_dark_disc_stays_the_mass_when_it_outgrows_the_background(tmp_path):
    radii = np.hypot(*np.mgrid[-32:32, -32:32])
    masks = [radii < radius for radius in (6, 10, 14, 30)]
    for index, mask in enumerate(masks):
        Image.fromarray(np.where(mask, 0, 255).astype(np.uint8)).save(tmp_path / f"{index}.png")

    assert list_totals(read_sequence(tmp_path)) == pytest.approx([mask.sum() for mask in masks])


def test_files_of_different_sizes_share_one_canvas_and_comparable_totals():
    small, large = create_blob(0.5, 1, 32), create_blob(0.5, 1, 96)

    grids = read_sequence([small, large, large[24:72]], 48)

    assert all(np.array_equal(grid.points, grids[0].points) for grid in grids)
    assert list_totals(grids) == pytest.approx([large.sum()] * 3, rel=1e-3)


def test_shift_and_threshold_refer_to_the_whole_sequence():
    stack = np.stack([np.diag([-4.0, 0, 2]), np.diag([-1.0, 0, 6]), np.diag([1.0, 2, 3])])

    shifted = read_sequence(stack, negative="shift")
    thresholded = read_sequence(stack, negative="clip", threshold=0.3)

    assert list_totals(shifted) == pytest.approx((stack + 4).sum(axis=(1, 2)))
    assert list_totals(thresholded) == pytest.approx([2, 6, 5])
    with pytest.raises(otviz.io.AmbiguityError, match="negative"):
        read_sequence(stack)


def test_blank_16_bit_png_leaves_the_scale_of_the_others(tmp_path):
    stack = np.array([0, 300, 900], np.uint16)[:, None, None] * np.pad(np.ones((4, 4), np.uint16), 6)
    for index, frame in enumerate(stack):
        Image.fromarray(frame).save(tmp_path / f"{index}.png")

    with pytest.warns(UserWarning, match="Blank"):
        assert list_totals(read_sequence(tmp_path)) == pytest.approx([4800, 14_400])


def test_blank_image_is_left_out_with_a_warning():
    stack = create_growing_stack(3) / 1e6
    stack[1] = 0

    with pytest.warns(UserWarning, match="array 2: Blank"):
        grids = read_sequence(stack)

    assert list_totals(grids) == pytest.approx(stack.sum(axis=(1, 2))[::2])


@pytest.mark.parametrize(
    ("names", "sort", "expected"),
    [
        (["f1", "f10", "f2"], None, [1, 3, 2]),
        (["f1", "f10", "f2"], False, [1, 2, 3]),
        (["f10", "f2", "f1"], None, [1, 2, 3]),
        (["c", "a", "b"], None, [1, 2, 3]),
        (["c", "a", "B"], True, [2, 3, 1]),
    ],
)
def test_file_order(tmp_path, names, sort, expected):
    paths = [tmp_path / f"{name}.npy" for name in names]
    for index, path in enumerate(paths):
        np.save(path, np.full((8, 8), (index + 1) / 64))

    assert list_totals(read_sequence(paths, sort=sort)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["10", "-1", "2.5"], ["-1", "2.5", "10"]),
        (["2024-02-01", "2023-12-01"], ["2023-12-01", "2024-02-01"]),
        (["31/12/2023", "01/01/2024"], ["31/12/2023", "01/01/2024"]),
        (["January", "February"], ["January", "February"]),
    ],
)
def test_group_order(groups, expected):
    assert sort_groups(groups) == expected


def test_wide_and_long_tables_give_one_input_for_each_year(tmp_path):
    wide, long = tmp_path / "wide.csv", tmp_path / "long.csv"
    wide.write_text("name,age,1950,1955\nA,0-4,3,1\nA,5-9,1,7\nB,0-4,5,5\nB,5-9,5,5\n")
    long.write_text("year,age,count\n1955,0-4,1\n1955,5-9,7\n1950,0-4,3\n1950,5-9,1\n")

    for lines in (
        read_sequence(wide, where={"name": "A"}),
        read_sequence(long, columns="age", weights="count"),
    ):
        assert list_totals(lines).tolist() == [4, 8]
        assert [line.weights.tolist() for line in lines] == [[0.75, 0.25], [0.125, 0.875]]


@pytest.mark.parametrize("source", [np.ones((201, 4, 4)), np.ones((1, 8, 8)), [], np.ones((4, 4)), 3, [1, 2]])
def test_invalid_source_raises_input_error(source):
    with pytest.raises(otviz.InputError):
        read_sequence(source)


def test_year_columns_may_descend_and_precede_the_bins():
    table = b"1960,1955,1950,age\n700,900,1200,0-4\n880,1150,1100,5-9\n1130,1080,1000,10-14\n"

    lines = otviz.read_sequence(io.BytesIO(table))

    assert [line.total_mass for line in lines] == [3300, 3130, 2710]
    assert lines[0].points.tolist() == [2, 7, 12]


@pytest.mark.parametrize(("flavor", "axes"), [("imagej", "TZCYX"), ("ome", "TZCYX"), ("ome", "CTZYX")])
def test_hyperstack_is_followed_through_time_in_one_channel_and_slice(flavor, axes, tmp_path):
    totals = np.arange(1, 25, dtype=np.uint16).reshape(4, 3, 2)  # by time, slice and channel
    stack = np.zeros((4, 3, 2, 8, 8), np.uint16)
    stack[..., 2, 2] = totals
    path = tmp_path / "cells.tif"
    stack = stack.transpose(["TZCYX".index(axis) for axis in axes])
    tifffile.imwrite(path, stack, metadata={"axes": axes}, **{flavor: True})

    with pytest.raises(otviz.io.AmbiguityError) as question:
        otviz.read_sequence(path)
    answers = {frozenset(label.lower().split(", ")): page for label, page in question.value.answers.items()}
    grids = otviz.read_sequence(path, page=answers[frozenset({"slice 3", "channel 1"})])

    assert len(answers) == 6
    assert [grid.total_mass for grid in grids] == pytest.approx(totals[:, 2, 0])
