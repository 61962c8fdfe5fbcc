import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import sparse
from scipy.stats import wasserstein_distance


def choose(app, label, option):
    with app.expect_new_result():
        app.page.get_by_role("combobox", name=label).last.click()
        app.page.get_by_role("option", name=option, exact=True).click()


def open_menu(app, name):
    app.page.get_by_role("button", name=name).first.click()


def download(app, label, folder):
    with app.page.expect_download() as started:
        app.click_button(label)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_one_upload_supplies_both_sides_and_downloads_agree(open_app, tmp_path):
    wrens, robins = np.random.default_rng(0).normal((10, 20), (1, 3), (40, 2)).round(1).T
    path = tmp_path / "<b>**birds.csv"
    rows = [f"wren,{mass}" for mass in wrens] + [f"robin,{mass}" for mass in robins]
    path.write_text("\n".join(["kind,mass", "wren,NA", *rows]))
    app = open_app("/1d")
    with app.expect_new_result():
        app.upload_file("Source", path)
    open_menu(app, "Change")
    expect(app.page.get_by_text("1 row left out: no number in 'mass'.")).to_be_visible()
    choose(app, "Group by", "kind")
    with app.expect_new_result():
        app.click_button("Take the target from this file too")
    with app.expect_new_result():
        app.page.get_by_role("radio", name="1", exact=True).click()
    expected = wasserstein_distance(wrens, robins)
    assert app.get_distance() == pytest.approx(expected, rel=1e-5)
    expect(app.page.get_by_role("button", name="Change").last).to_be_in_viewport()

    open_menu(app, "Download")
    assert json.loads(download(app, "Numbers", tmp_path).read_text())["distance"] == pytest.approx(expected)
    plan = sparse.load_npz(download(app, "Plan .npz", tmp_path))
    assert plan.data @ np.abs(wrens[plan.row] - robins[plan.col]) == pytest.approx(expected)
    assert Image.open(download(app, "GIF", tmp_path)).n_frames > 50
    page = download(app, "Offline player", tmp_path)
    app.page.get_by_text("Show the code").click()
    zipfile.ZipFile(download(app, "Script and inputs", tmp_path)).extractall(tmp_path / "code")
    printed = subprocess.check_output([sys.executable, tmp_path / "code" / "reproduce.py"], text=True)
    assert float(printed.split()[1]) == pytest.approx(expected)

    offline = open_app("", base_url=page.as_uri(), offline=True)
    expect(offline.page.get_by_role("heading")).to_contain_text(path.name)
    offline.wait_for_motion()
    offline.set_time(0.25)
    expect(offline.page.get_by_text("t = 0.25")).to_be_visible()


def test_pasted_numbers_support_layouts_and_ambiguity_question(open_app):
    app = open_app("/1d")
    app.wait_for_exact_result()

    def paste(side, text):
        app.page.get_by_role("button", name="Paste").nth(side).click()
        app.page.get_by_role("textbox").fill(text)
        app.click_button("Use these numbers")

    for side, text in enumerate(("0", "3, 0, 1")):
        with app.expect_new_result():
            paste(side, text)
    assert app.get_distance() == pytest.approx(np.sqrt(10 / 3), rel=1e-5)
    app.page.get_by_role("button", name="Change").last.click()
    with app.expect_new_result():
        app.page.get_by_text("One bar, or a weighted sample").click()
    assert app.get_distance() == pytest.approx(1)
    app.page.keyboard.press("Escape")

    paste(1, "day\n01/02/1970")
    expect(app.page.get_by_role("alert")).to_contain_text("the day or the month first")
    assert app.get_distance() == pytest.approx(1)
    with app.expect_new_result():
        app.click_button("Day first")
    assert app.get_distance() == pytest.approx(31)


def test_negative_pixels_raise_question_and_threshold_removes_faint_pixels(open_app, tmp_path):
    values = np.zeros((16, 16))
    values[8, [0, 4, 12]] = -1, 1, 0.05
    for name, array in (("a", values), ("b", np.roll(values == 1, 3, axis=1) * 1.0)):
        np.save(tmp_path / f"{name}.npy", array)
    app = open_app()
    with app.expect_new_result():
        app.upload_file("Target", tmp_path / "b.npy")
    app.upload_file("Source", tmp_path / "a.npy")
    with app.expect_new_result():
        app.click_button("Negatives are zero")
    assert app.get_distance() == pytest.approx(np.sqrt((9 + 0.05 * 25) / 1.05), rel=1e-5)
    expect(app.page.get_by_role("button", name="Change").last).to_be_in_viewport(ratio=1)
    open_menu(app, "Change")
    with app.expect_new_result():
        app.page.get_by_role("slider", name="No mass below").press("PageUp")
    assert app.get_distance() == pytest.approx(3)
