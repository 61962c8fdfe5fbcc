"""The tasks that match the pixels of two images and make the animation."""

from collections.abc import Sequence
from functools import partial

from otviz.core.pixels.morph import MAX_PIXEL_SIZE, PixelMorph, solve_pixel_morph
from otviz.core.progress import Progress, ProgressCallback
from otviz.io.photographs import PIXEL_DISTANCE_UNIT
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.jobs.client import Task
from otviz.render.animation.pixel_animation import create_pixel_animation
from otviz.ui.features.morph.computation import Morph, MorphTasks
from otviz.ui.inputs import Input
from otviz.ui.inputs.photographs import load_framed_images

_PREVIEW_SIZES = (48, 128)
_FIRST_PREVIEW_OPTIONS = {"frame_count": 17, "keyframe_side": 384}
_MAX_LIGHT_SIZE = 128
_SOLVER_PROGRESS_FRACTION = 0.8


def create_pixel_tasks(
    values: Sequence[Input], size: int, color_weight: float, keep_colors: bool, input_key: str
) -> MorphTasks:
    """`input_key` is a digest of `values` at `size`."""
    size, key = min(size, MAX_PIXEL_SIZE), f"{input_key} pixels {color_weight}"

    def compute_morph(solve_size: int, report_progress: ProgressCallback) -> Morph:
        def report_solver_progress(progress: Progress) -> None:
            report_progress(Progress(_SOLVER_PROGRESS_FRACTION * progress.fraction, progress.lower_bound))

        def report_frame_progress(fraction: float) -> None:
            total_fraction = _SOLVER_PROGRESS_FRACTION + (1 - _SOLVER_PROGRESS_FRACTION) * fraction
            report_progress(Progress(total_fraction, morph.transport.distance))

        morph = _solve_cached(f"{key} {solve_size}", values, solve_size, color_weight, report_solver_progress)
        options = _FIRST_PREVIEW_OPTIONS if solve_size == _PREVIEW_SIZES[0] else {}
        animation = create_pixel_animation(morph, report_frame_progress, keep_colors=keep_colors, **options)
        description = "At {1} × {0}. The longer side counts 1, and black to white {2:g}.".format(
            *morph.source_image.shape[:2], color_weight
        )
        return Morph(animation, morph.transport, description)

    task_key = f"{key} {keep_colors}"
    previews = (
        Task(f"{task_key} preview {other}", partial(compute_morph, other))
        for other in _PREVIEW_SIZES
        if other < size
    )
    exact = Task(task_key, partial(compute_morph, size), is_heavy=size > _MAX_LIGHT_SIZE)
    return MorphTasks(exact, PIXEL_DISTANCE_UNIT, tuple(previews))


@memoize(CacheBudget.PIXEL_PLANS)
def _solve_cached(
    _key: str, values: Sequence[Input], size: int, color_weight: float, report_progress: ProgressCallback
) -> PixelMorph:
    """Both settings of `keep_colors` use one plan."""
    return solve_pixel_morph(*load_framed_images(values, size), color_weight, report_progress)
