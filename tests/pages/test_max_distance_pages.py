import io
import json
import runpy
import zipfile

import numpy as np
import pytest
import tifffile
from PIL import Image

import otviz
from otviz.cli import main
from otviz.io.script import transport_script
from otviz.jobs.client import JobClient
from otviz.presets.radar import DRIFT_KM, MAX_DISTANCE_KM, create_radar_frame
from otviz.ui.features.morph.definition import LINE_PAGE, LineModel
from otviz.ui.inputs.uploads.uploader import create_input
from tests.pages.test_morph_pages import PAGES, create_bars, get_distance, get_html
from tests.ui.features.decks.test_redaction import share


@pytest.mark.parametrize("size", [64, 128])
def test_radar_case_gives_the_true_drift_and_creates_mass_on_the_growing_cell(size):
    before, after = create_radar_frame(0, size), create_radar_frame(1, size)
    assert otviz.transport(before, after).distance > 4 * DRIFT_KM
    path = otviz.geodesic(before, after, MAX_DISTANCE_KM, normalize=False)
    result, is_drifting = path.transport, before.points[:, 1] > 16
    drift = np.average(result.compute_displacements()[is_drifting], 0, before.weights[is_drifting])
    assert drift == pytest.approx([DRIFT_KM, 0], abs=0.05 * DRIFT_KM)
    assert result.created_mass[~is_drifting].sum() == pytest.approx(after.total_mass - before.total_mass)
    assert result.destroyed_mass.sum() < 1e-9
    # Halfway, the cell has drifted half as far and the other has grown by half as much.
    halfway = create_radar_frame(0.5, size)
    expected = (before.weights * before.total_mass + after.weights * after.total_mass) / 2
    expected[is_drifting] = halfway.total_mass * halfway.weights[is_drifting]
    assert np.abs(path.frames([0.5]).ravel() - expected).sum() < 0.03 * expected.sum()


def test_page_link_command_and_script_agree_on_kept_totals(run_page, tmp_path, capsys):
    paths = [tmp_path / "before.tif", tmp_path / "after.tif"]
    for time, path in enumerate(paths):
        frame = create_radar_frame(time, 64)
        tifffile.imwrite(path, np.rint(frame.grid * frame.total_mass * 4000).astype(np.uint16))
    result = otviz.transport(*otviz.read_all(paths, pixel_size=0.5), max_distance=7, normalize=False)
    main(
        [
            "distance",
            *map(str, paths),
            "--pixel-size",
            "0.5",
            "--max-distance",
            "7",
            "--no-normalize",
            "--json",
        ]
    )
    numbers = json.loads(capsys.readouterr().out)
    assert (numbers["distance"], numbers["created_mass"]) == pytest.approx(
        (result.distance, result.created_mass.sum())
    )

    values = {"max_distance": 7, "keep_totals": True}
    for name, path in zip(("source", "target"), paths, strict=True):
        values[name] = create_input(path.name, path.read_bytes())
        values[name]["upload"]["options"] = {"pixel_size": 0.5}
    for stored in (values, share("images", values)):
        app = run_page("images.py", "images", **stored)
        assert f"<output>{result.distance:,.6g}</output> physical units × √mass" in get_html(app)
        assert "Keep the totals" in [toggle.label for toggle in app.toggle]

    script = transport_script(result.source, result.target, 2, 7, normalize=False)
    zipfile.ZipFile(io.BytesIO(script.archive())).extractall(tmp_path)
    assert runpy.run_path(str(tmp_path / "reproduce.py"))["result"].cost == pytest.approx(result.cost)


def test_totals_of_16_bit_pngs_are_on_one_scale(tmp_path):
    for name, value in (("faint.png", 300), ("bright.png", 900)):
        Image.fromarray(np.pad(np.full((4, 4), value, np.uint16), 8)).save(tmp_path / name)
    grids = otviz.read_all([tmp_path / "faint.png", tmp_path / "bright.png"])
    assert otviz.transport(*grids, max_distance=3, normalize=False).created_mass.sum() == pytest.approx(
        16 * 600
    )


def test_line_page_gives_the_known_cost(run_page):
    bars = {"source": create_bars(3, 5, 2, 1, 3), "target": create_bars(2, 3, 4, 5, 0)}
    app = run_page("line.py", "1d", **bars, p=1, max_distance=1.5)
    assert get_distance(app) == pytest.approx(6.5 / 14, rel=1e-5)


def test_line_charts_show_the_plan_within_the_maximum_distance():
    # Half of the mass moves from 0 to 1. The rest is destroyed at 3 and created at 7.
    bars = {"source": create_bars(1, 0, 0, 1, 0, 0, 0, 0), "target": create_bars(0, 1, 0, 0, 0, 0, 0, 1)}
    model = LineModel.parse_values(bars | {"max_distance": 1.5})[0]
    figures = LINE_PAGE.build_figures(model, 0, JobClient(lambda: False))
    plan, cdfs, _, mapping, path_length = LINE_PAGE.build_charts(model, 0, figures)
    assert plan[2].data[0].z.sum() == pytest.approx(0.5)
    assert cdfs[1].endswith("W₁ = 1.")
    assert (set(mapping[2].data[1].x), set(mapping[2].data[1].y)) == ({0}, {1})
    assert "W₂ = 1 " in path_length[1]


def test_line_page_shows_only_an_empty_plan_when_all_mass_is_destroyed(run_page):
    app = run_page("line.py", "1d", source=create_bars(1, 0, 0), target=create_bars(0, 0, 1), max_distance=1)
    assert len(app.get("plotly_chart")) == 1


@pytest.mark.parametrize(("file", "page"), PAGES)
def test_slider_runs_from_the_mixture_to_the_geodesic(run_page, file, page):
    app = run_page(file, page, **{"size": 64} if page == "images" else {})
    geodesic_distance = get_distance(app)
    options = app.select_slider[0].options
    assert (options[0], options[-1], app.select_slider[0].value) == ("mixture", "geodesic", np.inf)
    assert "nothing moves" in get_html(app.select_slider[0].set_value(0.0).run())
    assert get_distance(app.select_slider[0].set_value(float(options[-2])).run()) == pytest.approx(
        geodesic_distance, rel=0.05
    )
    assert get_distance(app.select_slider[0].set_value(np.inf).run()) == geodesic_distance
