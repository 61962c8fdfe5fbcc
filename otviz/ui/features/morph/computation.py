"""The tasks that solve a pair of distributions and make its animation, for each kind of pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

import otviz
from otviz.core.distributions import Cloud, Distribution, Grid, Line
from otviz.core.precompilation import has_started_precompilation
from otviz.core.preview_geodesics import (
    compute_coarse_geodesic,
    compute_unsmoothed_geodesic,
    is_solvable_without_kernels,
)
from otviz.core.progress import Progress, ProgressCallback
from otviz.io.totals import describe_movement, describe_totals, describe_unit
from otviz.jobs.client import Task, is_server_saturated
from otviz.jobs.warm_up import are_grid_kernels_loading, wait_for_grid_kernels
from otviz.presets.radar import RADAR_UNIT
from otviz.render.animation.cloud_animation import MAX_DRAWN_COUNT, create_cloud_animation
from otviz.render.animation.grid_animation import (
    FRAME_COUNT,
    choose_zoom,
    create_grid_animation,
    has_color_content,
)
from otviz.render.animation.line_animation import create_line_animation
from otviz.render.primitives import Animation
from otviz.ui.inputs.grid import describe_image_unit
from otviz.ui.inputs.pair import Pair

_PREVIEW_SIZES = (48, 128)
_PREVIEW_FRAME_COUNT, _SATURATED_FRAME_COUNT = 17, 13
_MAX_LIGHT_PIXEL_COUNT = 14_000
"""With fewer pixels that hold mass, the exact result comes so soon that a preview would only flicker."""
_MAX_LIGHT_SIZE = 128
_LIGHT_IMAGE_TIMEOUT_SECONDS = 0.6
_TIMEOUT_SECONDS = 0.2
_SOLVER_PROGRESS_FRACTION = 0.75
_MASS_NAMES = {"light": "brightness", "dark": "darkness", "opacity": "opacity"}


@dataclass(frozen=True)
class Morph:
    animation: Animation
    transport: otviz.Transport
    description: str
    render_detail: Callable[[ProgressCallback], Animation] | None = None
    """Renders a sharper `animation`, which takes too long to wait for."""
    is_exact_preview: bool = False

    def render_final_animation(self) -> Animation:
        """For downloads, which must not depend on how far the page has come."""
        return self.render_detail(lambda _: None) if self.render_detail else self.animation


@dataclass(frozen=True)
class MorphTasks:
    exact: Task[Morph]
    unit: str
    previews: tuple[Task[Morph], ...] = ()
    """Coarser morphs to show meanwhile, quickest first."""


def create_morph_tasks(pair: Pair[Any], p: float) -> MorphTasks:
    tasks = _TASK_FACTORIES[pair.source.kind](pair, p)
    return replace(tasks, unit=describe_unit(tasks.unit, p, normalize=pair.normalize))


def _create_grid_tasks(pair: Pair[Grid], _p: float) -> MorphTasks:
    grids = [pair.source, pair.target]
    unit = pair.unit if pair.unit == RADAR_UNIT else describe_image_unit(grids)

    def compute_morph(size: int | None, report_progress: ProgressCallback) -> Morph:
        def report_solver_progress(progress: Progress) -> None:
            report_progress(Progress(_SOLVER_PROGRESS_FRACTION * progress.fraction, progress.lower_bound))

        def report_frame_progress(fraction: float) -> None:
            report_progress(Progress(_SOLVER_PROGRESS_FRACTION + (1 - _SOLVER_PROGRESS_FRACTION) * fraction))

        wait_for_grid_kernels()
        source, target = otviz.fit(grids, size)
        max_distance = _resolve_max_distance(pair, source, target)
        if size and pair.max_distance and not source.scale:  # Its unit is a pixel of the full resolution.
            max_distance = pair.max_distance * size / max_side
        path = otviz.geodesic(source, target, max_distance, pair.normalize, progress=report_solver_progress)
        report_solver_progress(Progress(1.0, path.transport.distance))
        has_detail = not size and choose_zoom(path) > 1
        frame_count = _PREVIEW_FRAME_COUNT if size else FRAME_COUNT
        if has_detail and is_server_saturated():  # The detailed animation has all frames, for downloads too.
            frame_count = _SATURATED_FRAME_COUNT
        animation = create_grid_animation(path, report_frame_progress, frames=frame_count)
        description = f"{_describe_resolution(path.source)} {_describe_mass(path.source, path.target)}"
        if max_distance is not None:
            description = describe_movement(path.transport)
        # The solver's state and the path's cached textures are needed only for frames.
        render_detail = partial(_render_detail, replace(path), pair.load_details) if has_detail else None
        return Morph(animation, replace(path.transport, grid_solution=None), description, render_detail)

    max_side = max(*pair.source.shape, *pair.target.shape)
    is_light = sum(int((grid.grid > 0).sum()) for grid in grids) < _MAX_LIGHT_PIXEL_COUNT // (
        1 if pair.max_distance is None else 4
    )
    exact = Task(
        pair.key,
        partial(compute_morph, None),
        timeout=_LIGHT_IMAGE_TIMEOUT_SECONDS if is_light else 0,
        is_heavy=max_side > _MAX_LIGHT_SIZE and not is_light,
    )
    previews = (
        Task(f"{pair.key} preview {size}", partial(compute_morph, size))
        for size in _PREVIEW_SIZES
        if size < max_side
    )
    if are_grid_kernels_loading() and pair.max_distance is None:
        return MorphTasks(replace(exact, timeout=0), unit, _create_start_up_previews(pair))
    return MorphTasks(exact, unit, tuple(previews))


def _create_start_up_previews(pair: Pair[Grid]) -> tuple[Task[Morph], ...]:
    """These need no kernels. The second is worth its time only while they compile."""

    def compute_coarse_morph(_: ProgressCallback) -> Morph:
        path = compute_coarse_geodesic(pair.source, pair.target)
        return Morph(create_grid_animation(path, frames=_PREVIEW_FRAME_COUNT), path.transport, "")

    def compute_unsmoothed_morph(_: ProgressCallback) -> Morph:
        path = compute_unsmoothed_geodesic(*otviz.fit([pair.source, pair.target]))
        description = f"{_describe_resolution(path.source)} Smoother frames follow in a few seconds."
        return Morph(create_grid_animation(path), path.transport, description, is_exact_preview=True)

    coarse = Task(f"{pair.key} coarse preview", compute_coarse_morph)
    if (
        has_started_precompilation()
        and pair.normalize
        and is_solvable_without_kernels(pair.source, pair.target)
    ):
        return coarse, Task(f"{pair.key} exact preview", compute_unsmoothed_morph)
    return (coarse,)


def _render_detail(
    path: otviz.GridGeodesic, load_details: Callable[[], Sequence[Grid]], report_progress: ProgressCallback
) -> Animation:
    return create_grid_animation(
        replace(path), lambda fraction: report_progress(Progress(fraction)), details=load_details()
    )


def _create_line_tasks(pair: Pair[Line], p: float) -> MorphTasks:
    def compute_morph(report_progress: ProgressCallback) -> Morph:
        result = _solve_pair(pair, p, report_progress)
        animation = create_line_animation(pair.source, pair.target, dates=bool(pair.dated), result=result)
        return Morph(
            animation,
            result,
            _describe_result(result, "On a line the best plan is the same for every p.", pair),
        )

    return MorphTasks(Task(f"{pair.key} {p}", compute_morph, _TIMEOUT_SECONDS), pair.unit)


def _create_cloud_tasks(pair: Pair[Cloud], p: float) -> MorphTasks:
    def compute_morph(report_progress: ProgressCallback) -> Morph:
        result = _solve_pair(pair, p, report_progress)
        counts = len(pair.source.points), len(pair.target.points), result.plan.nnz
        description = "Source points: {:,}. Target points: {:,}. Segments: {:,}.".format(*counts)
        if max(counts) > MAX_DRAWN_COUNT:
            description += f" A sample of {MAX_DRAWN_COUNT:,} is drawn."
        return Morph(
            create_cloud_animation(result, pair.dated), result, _describe_result(result, description, pair)
        )

    return MorphTasks(Task(f"{pair.key} {p}", compute_morph, _TIMEOUT_SECONDS), pair.unit)


_TASK_FACTORIES: dict[str, Callable[[Pair[Any], float], MorphTasks]] = {
    "grid": _create_grid_tasks,
    "line": _create_line_tasks,
    "cloud": _create_cloud_tasks,
}


def _solve_pair(pair: Pair[Any], p: float, progress: ProgressCallback) -> otviz.Transport:
    max_distance = _resolve_max_distance(pair, pair.source, pair.target)
    return otviz.transport(pair.source, pair.target, p, max_distance, pair.normalize, progress=progress)


def _resolve_max_distance(pair: Pair[Any], source: Distribution, target: Distribution) -> float | None:
    return find_mixture_distance([source, target]) if pair.max_distance == 0 else pair.max_distance


def find_mixture_distance(distributions: Sequence[Distribution]) -> float:
    """The `max_distance` that stands for 0: half the least distance between two positions."""
    from scipy.spatial import KDTree

    points = np.concatenate([item.points.reshape(-1, item.dimension) for item in distributions])
    points = np.unique(points, axis=0)
    spacing = float(KDTree(points).query(points, [2])[0].min())
    return spacing / 2 if 0 < spacing < np.inf else 1.0


def _describe_result(result: otviz.Transport, description: str, pair: Pair[Any]) -> str:
    if result.max_distance is not None:
        return describe_movement(result)
    totals = describe_totals(("source", "target"), (pair.source, pair.target)) if pair.has_totals else ""
    return f"{description} {totals}".rstrip()


def _describe_resolution(grid: Grid) -> str:
    resolution = "At {1} × {0}".format(*grid.shape)
    if grid.file_shape is None:
        return f"{resolution}."
    if grid.pixel_size is not None:
        return f"{resolution}, with a pixel size of {grid.pixel_size:g}."
    return "{0}, measured in pixels of the {2:,} × {1:,} images.".format(resolution, *grid.file_shape)


def _describe_mass(source: Grid, target: Grid) -> str:
    if not (source.picture and target.picture and (has_color_content(source) or has_color_content(target))):
        return "The root mean square of how far the mass travels."
    source_mass, target_mass = _MASS_NAMES[source.picture.mass_from], _MASS_NAMES[target.picture.mass_from]
    if source_mass == target_mass:
        return f"What is transported is {source_mass}, and it carries its color along."
    return (
        f"The source’s {source_mass} is transported to the target’s {target_mass}, "
        "and carries its color along."
    )
