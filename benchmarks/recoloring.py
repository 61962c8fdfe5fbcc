"""Color transfer at twelve megapixels, against dense POT."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np
from PIL import Image

import otviz
from benchmarks.measure import DENSE_BASELINE, measure_seconds, print_row
from benchmarks.photographs import load_photographs
from benchmarks.solvers import measure_dense_pot
from otviz.core.recoloring.transfer import create_color_cloud, sample_palette


def benchmark_recoloring(directory: Path | None) -> None:
    images = load_photographs(directory)
    pixel_transport = otviz.match_pixels(images[0], images[1], 64).transport
    dense_seconds = measure_dense_pot(pixel_transport.source, pixel_transport.target)
    times, fractions = [], []
    for image, reference in pairwise(images):
        large_image = np.asarray(Image.fromarray(image).resize((4000, 3000)))
        transfer = partial(otviz.transfer_colors, large_image, reference)
        times.append(measure_seconds(transfer))
        fractions.append(_compute_distance(transfer(), reference) / _compute_distance(large_image, reference))
    note = f"W2 left: {min(fractions):.2f} to {max(fractions):.2f}"
    print_row(
        f"color transfer, 4000x3000, mean of {len(times)} pairs",
        mean(times),
        DENSE_BASELINE,
        dense_seconds,
        note,
    )


def _compute_distance(first_image: np.ndarray, second_image: np.ndarray) -> float:
    source, target = (create_color_cloud(sample_palette(image)) for image in (first_image, second_image))
    return otviz.transport(source, target).distance
