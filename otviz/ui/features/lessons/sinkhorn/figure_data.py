"""Sinkhorn's iterations for a series of blurs, precomputed as frames and numbers."""

import zlib
from typing import Any

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.distributions import Line, from_histogram
from otviz.core.sinkhorn import SinkhornStep, iterate_sinkhorn
from otviz.core.transport import transport
from otviz.render.axes import create_axis
from otviz.render.histogram import compute_histogram
from otviz.ui.features.lessons.units import is_approximation

RELATIVE_BLURS = (0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5)
"""The selectable blurs, as fractions of the wider distribution's extent."""
TOLERANCE = 1e-6
MAX_ITERATIONS = 10_000
_FULLY_RECORDED_ITERATIONS = 20
_MAX_BIN_COUNT = 32
# Row and column sums are clipped at this multiple of the largest required mass.
_MAX_MARGINAL_RATIO = 1.3


def create_solver_data(source: Line, target: Line, *, dates: bool = False) -> dict[str, Any]:
    """Each frame is 8-bit intensities: the plan, row by row, then its row sums and its column sums.

    Every plan is between histograms. `optimum` is the best such plan, and `exact` is for the unbinned data.
    """
    histograms = compute_histogram(source, _MAX_BIN_COUNT), compute_histogram(target, _MAX_BIN_COUNT)
    a, b = (from_histogram(side.masses, side.centers) for side in histograms)
    extent = max(np.ptp(source.points), np.ptp(target.points)) or histograms[0].width
    exact, optimum = transport(source, target), transport(a, b)
    optimal_plan = optimum.plan.toarray()

    def encode_frame(plan: Floats, max_mass: float) -> bytes:
        row_sums, column_sums = plan.sum(axis=1) / a.weights.max(), plan.sum(axis=0) / b.weights.max()
        intensities = np.r_[
            0.85 * (plan.ravel() / max_mass) ** 0.6, np.r_[row_sums, column_sums] / _MAX_MARGINAL_RATIO
        ]
        return bytes((255 * intensities.clip(0, 1)).round().astype(np.uint8))

    frames, runs, costs = [encode_frame(optimal_plan, optimal_plan.max())], [], [optimum.cost]
    for relative_blur in RELATIVE_BLURS:
        blur = float(f"{relative_blur * extent:.2g}")
        steps = list(
            iterate_sinkhorn(
                a,
                b,
                blur,
                tolerance=TOLERANCE,
                single_step_count=2 * _FULLY_RECORDED_ITERATIONS,
                max_step_count=2 * MAX_ITERATIONS,
                finish_with_newton=True,
            )
        )
        runs.append(
            {
                "relativeBlur": relative_blur,
                "blur": blur,
                "steps": [_describe_step(step, len(frames) + index) for index, step in enumerate(steps)],
            }
        )
        frames += [encode_frame(step.plan, steps[-1].plan.max()) for step in steps]
        costs.append(steps[-1].cost)
    margin = 0.16 * (np.ptp(costs) or optimum.cost or 1)
    return {
        "shape": optimal_plan.shape,
        "axes": [create_axis(side.edges[0], side.edges[-1], dates=dates) for side in histograms],
        "frames": zlib.compress(b"".join(frames)),
        "runs": runs,
        "optimum": {"frame": 0, "cost": optimum.cost},
        "exact": {"cost": exact.cost, "distance": exact.distance},
        "isBinned": is_approximation(histograms[0], source) or is_approximation(histograms[1], target),
        "costAxis": create_axis(min(costs) - margin, max(costs) + margin),
        "tolerance": TOLERANCE,
        "maxIterations": MAX_ITERATIONS,
    }


def _describe_step(step: SinkhornStep, frame_index: int) -> dict[str, Any]:
    return {
        "frame": frame_index,
        "halfSteps": step.half_steps,
        "iteration": (step.half_steps + 1) // 2,
        "error": step.error,
        "cost": step.cost,
        "converged": step.converged,
        "newtonSteps": step.newton_steps,
    }
