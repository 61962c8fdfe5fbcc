"""The figure data of the lesson on duality."""

import zlib
from dataclasses import replace
from typing import Any

import numpy as np

import otviz
from otviz.core.arrays import Floats
from otviz.core.blocks import Piles
from otviz.core.distributions import Grid, Line
from otviz.core.duality.brenier import BrenierPotential, compute_pixel_map
from otviz.core.duality.critic import compute_critic
from otviz.core.duality.piles import find_optimal_map, solve_primal_and_dual
from otviz.core.duality.semi_discrete import sample_density
from otviz.core.grid_alignment import compute_centered_origin, pad_to_common_canvas
from otviz.core.progress import Progress, ProgressCallback
from otviz.render.animation.grid_animation import create_grid_animation, quantize_frames
from otviz.render.axes import create_axis
from otviz.render.histogram import compute_histogram
from otviz.ui.components.distance_label import format_number
from otviz.ui.features.lessons.earth_mover.figure_data import POWERS
from otviz.ui.inputs.pair import Pair

MAP_SIZE, DENSITY_SIZE = 128, 256
SAMPLE_COUNT = 8400
_LEVEL_COUNT = 13
_MIN_MESH_MASS = 0.03  # Relative to the typical mass. Fainter pixels are not visible.
_MAX_STRETCH = 4  # Relative to the typical distance of adjacent pixels' images. More is a discontinuity.
_CURVE_POINT_COUNT = 600


def create_monge_data(piles: Piles) -> dict[str, Any]:
    """The optimal plan and, if any map gives the target, the optimal map, for p = 1."""
    solution, optimal_map = solve_primal_and_dual(piles, 1), find_optimal_map(piles, 1)
    return {
        "costs": piles.compute_cost_matrix(1).tolist(),
        "plan": solution.plan.tolist(),
        "minWork": solution.cost,
        "optimalMap": None if optimal_map is None else optimal_map.tolist(),
    }


def create_price_data(piles: Piles) -> dict[int, Any]:
    """The cost matrix and the optimal solution, by p."""
    solutions = {p: solve_primal_and_dual(piles, p) for p in POWERS}
    return {
        p: {
            "costs": piles.compute_cost_matrix(p).tolist(),
            "plan": plan.tolist(),
            "optimalPrices": {"source": u.tolist(), "target": v.tolist()},
            "minWork": cost,
        }
        for p, (plan, u, v, cost) in solutions.items()
    }


def create_brenier_data(pair: Pair[Grid], report_progress: ProgressCallback) -> dict[str, Any]:
    """The geodesic, the map and the potential's level sets. Positions are fractions of the canvas."""
    grids = pad_to_common_canvas(otviz.fit([pair.source, pair.target], MAP_SIZE))
    source, target = (grid.replace_scale(None) for grid in grids)
    path = otviz.geodesic(source, target, progress=report_progress)
    animation = create_grid_animation(path, lambda fraction: report_progress(Progress(fraction)))
    potential = BrenierPotential.from_transport(path.transport)
    low, high = potential.value_range
    # The levels grow quadratically, as the potential does, so that the curves are evenly spaced.
    levels = low + (high - low) * (np.arange(1, _LEVEL_COUNT + 1) / _LEVEL_COUNT) ** 2
    pixel_map = compute_pixel_map(source, target)
    pixel_map[source.grid < _MIN_MESH_MASS * (source.weights @ source.weights)] = np.nan
    steps = np.concatenate([np.linalg.norm(np.diff(pixel_map, axis=axis), axis=2).ravel() for axis in (0, 1)])
    steps = steps[np.isfinite(steps)]

    def convert_to_fractions(points: Floats) -> Floats:
        return np.asarray((points - source.origin + 0.5) / source.shape[::-1], np.float32)

    view = replace(animation.views[0], mixture=())
    return {
        "animation": replace(animation, views=(view,), region_overlay=None),
        "shape": source.shape,
        "pixelMap": convert_to_fractions(pixel_map),
        "maxStep": _MAX_STRETCH * max(1.0, float(np.quantile(steps, 0.75)) if steps.size else 0),
        "center": convert_to_fractions(potential.center).tolist(),
        "levelSets": list(convert_to_fractions(potential.compute_level_sets(levels, 2 * MAP_SIZE))),
    }


def create_density_data(grid: Grid) -> dict[str, Any]:
    """The image and the equal-mass samples of `grid`, centered in the unit square."""
    side, corner = max(grid.shape), np.array(compute_centered_origin(grid.shape))
    return {
        "intensities": zlib.compress(quantize_frames(grid.grid[None])[0].tobytes()),
        "shape": grid.shape,
        "box": (np.r_[corner, grid.shape[::-1]] / side).tolist(),
        "samples": ((sample_density(grid, SAMPLE_COUNT) + corner) / side).astype(np.float32),
    }


def create_critic_data(pair: Pair[Line]) -> dict[str, Any]:
    """The histograms and the critic, with positions and values as fractions of the axis."""
    critic = compute_critic(pair.source, pair.target)
    histograms = {"source": compute_histogram(pair.source), "target": compute_histogram(pair.target)}
    low = min(bins.edges[0] for bins in histograms.values())
    high = max(bins.edges[-1] for bins in histograms.values())
    axis = create_axis(low, high, dates=any(pair.dated))
    span = high - low
    positions = np.linspace(critic.positions[0], critic.positions[-1], _CURVE_POINT_COUNT)
    max_value = critic.values.max() or 1
    means = {"source": critic.source_mean, "target": critic.target_mean}
    return {
        "axis": axis,
        "sides": {
            side: {
                "centers": ((bins.centers - low) / span).tolist(),
                "barWidth": bins.width / span,
                "densities": (bins.masses / (bins.width / span)).tolist(),
                "mean": means[side] / max_value,
                "meanText": format_number(means[side]),
            }
            for side, bins in histograms.items()
        },
        "positions": (positions - low) / span,
        "values": np.interp(positions, critic.positions, critic.values) / max_value,
        "distanceText": f"{format_number(critic.distance)} {pair.unit}",
    }
