"""Frames and barycenters: their time, and their total variation from closed forms."""

import warnings
from functools import partial

import numpy as np
import ot

import otviz
from benchmarks.images import create_photograph
from benchmarks.measure import DENSE_BASELINE, measure_peak_memory, measure_seconds, print_row
from benchmarks.shapes import (
    MOTIONS,
    SHAPES,
    compute_frame_error,
    compute_total_variation,
    rasterize_shape,
    sample_placements,
)
from otviz.core.arrays import Floats


def benchmark_frames(baseline_seconds: float) -> None:
    for size in (128, 256):
        morph = partial(_render_morph, create_photograph(size, 0), create_photograph(size, 1))
        print_row(
            f"color morph, {size}x{size}, solve and 49 frames",
            measure_seconds(morph),
            DENSE_BASELINE,
            baseline_seconds,
            measure_peak_memory(morph),
        )
    for shape in SHAPES:
        errors = ", ".join(f"{motion} {compute_frame_error(shape, motion):.4f}" for motion in MOTIONS)
        print(f"worst frame error at 128x128, {shape}: {errors}")


def benchmark_barycenters() -> None:
    for count, size in ((50, 64), (500, 64), (3, 128)):
        placements = sample_placements(count, 0.05, 0.2, seed=0)
        discs, expected = (
            np.array([rasterize_shape("disc", placement, size) for placement in placements]),
            rasterize_shape("disc", placements.mean(axis=0), size),
        )
        compute, compute_with_pot = (
            partial(_compute_barycenter, discs),
            partial(_compute_pot_barycenter, discs),
        )
        error, pot_error = (
            compute_total_variation(function(), expected) for function in (compute, compute_with_pot)
        )
        note = f"error {error:.3f} (POT {pot_error:.3f}), {measure_peak_memory(compute)}"
        print_row(
            f"barycenter, {count} discs at {size}x{size}",
            measure_seconds(compute),
            "POT",
            measure_seconds(compute_with_pot),
            note,
        )


def _render_morph(a: otviz.Grid, b: otviz.Grid) -> None:
    otviz.geodesic(a, b).colour_frames(np.linspace(0, 1, 49))


def _compute_barycenter(images: Floats) -> Floats:
    return otviz.barycenter(map(otviz.from_grid, images)).weights.reshape(images.shape[1:])


def _compute_pot_barycenter(images: Floats) -> Floats:
    """POT's debiased barycenter, with `stabThr` lowered, since its default adds spurious mass."""
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(ot.bregman.convolutional_barycenter2d_debiased(images, 0.004, stabThr=1e-300))
