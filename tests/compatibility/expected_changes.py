"""Observations that differ on purpose from those of cb67ade, each derived without the page's code."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import stats
from scipy.optimize import linear_sum_assignment

import otviz


def _read_samples(value):
    return np.loadtxt(io.BytesIO(value["upload"]["data"]), skiprows=1)


def _decode_ink(value, size):
    with Image.open(io.BytesIO(value["drawing"])) as drawing:
        return np.asarray(drawing.convert("L").resize((size, size), Image.Resampling.BOX)) / 255


def _expect_file_pixels(_values, _recorded):
    """Files of equal dimensions are measured in their own pixels. The square moves from x = 20 to 120."""
    return {"distance": 100}


def _expect_unchanged_upload(_values, _recorded):
    """Erasing an empty margin leaves the upload as it is. The square moves by (8, 6)."""
    return {"distance": 10}


def _expect_strokes_at_file_resolution(values, _recorded):
    """Strokes are composited on the file's 60 pixels, where cb67ade first enlarged the file to `size`."""
    # From the page's 64 pixels to 60 by area, through their common multiple 960.
    source = (
        np.kron(_decode_ink(values["source"], 64), np.ones((15, 15))).reshape(60, 16, 60, 16).mean((1, 3))
    )
    source = source[10:50]  # The file's 40 rows, centered in 60.
    source[10:22, 6:18] = 1  # The file's square.
    grids = otviz.fit([otviz.from_grid(source), otviz.from_grid(_decode_ink(values["target"], 64))])
    return {"distance": otviz.transport(*grids).distance}


def _expect_missing_code_skipped(values, _recorded):
    """cb67ade took the missing-value code -999 for a sample. The target is all at 0."""
    samples = _read_samples(values["source"])
    return {"distance": samples[samples != -999].mean()}


def _expect_unbinned_w1(values, recorded):
    """W1 is that of the samples, where cb67ade showed that of their bins."""
    shifted_target = _read_samples(values["target"]) + recorded["own_gap: shift"]
    w1 = stats.wasserstein_distance(_read_samples(values["source"]), shifted_target)
    return {"own_gap: scores": [w1, *recorded["own_gap: scores"][1:]]}


def _expect_fit_to_exact_masses(values, recorded):
    """The model is fitted to the drawn bars, where cb67ade fitted it to 300 draws from them."""
    drawing = values["source"]["drawing"]
    masses, (low, high) = np.array(drawing["heights"]) / sum(drawing["heights"]), drawing["range"]
    centers = low + (np.arange(-100, 100) + 0.5) * (high - low) / len(masses)
    model = stats.norm.pdf(centers, recorded["own_centre: position"], recorded["own_centre: spread"])
    cross_entropy = -masses @ np.log(model[100 : 100 + len(masses)] / model.sum())
    return {"own_centre: scores": [cross_entropy - stats.entropy(masses), cross_entropy, 300 * cross_entropy]}


def _expect_unbinned_crps(values, recorded):
    """CRPS is that of the samples, where cb67ade showed that of their bins."""
    samples = _read_samples(values["forecast"])
    observed = round(recorded["miss: position"], 3)  # The page scores the value that its label shows.
    crps = np.abs(samples - observed).mean() - np.abs(samples - samples[:, None]).mean() / 2
    return {"miss: scores": [recorded["miss: scores"][0], crps]}


def _expect_unbinned_cost(values, _recorded):
    """The exact cost is that of the samples, where cb67ade showed that of their bins."""
    source, target = (_read_samples(values[side]) for side in ("source", "target"))
    count = np.lcm(len(source), len(target))
    costs = np.subtract.outer(source.repeat(count // len(source)), target.repeat(count // len(target))) ** 2
    return {"steps: exact cost": costs[linear_sum_assignment(costs)].mean()}


def _expect_no_worse_barycenter(_values, recorded):
    """The barycenter of images is a local optimum. Its objective may fall slightly, and must not rise."""
    barycenter, mixture = recorded["averages: objectives"]
    margin = 2e-5 * barycenter
    return {"averages: objectives": [pytest.approx(barycenter - margin, abs=margin), mixture]}


EXPECTED_CHANGES = {
    "barycenter images": _expect_no_worse_barycenter,
    "image equal dimensions": _expect_file_pixels,
    "image erased margin": _expect_unchanged_upload,
    "image small upload with strokes": _expect_strokes_at_file_resolution,
    "line outlier": _expect_missing_code_skipped,
    "divergences samples": _expect_unbinned_w1,
    "divergences fit bars": _expect_fit_to_exact_masses,
    "crps samples": _expect_unbinned_crps,
    "sinkhorn samples": _expect_unbinned_cost,
}
"""By scene title, a function from the scene's values and its recorded observations to the changed ones."""
