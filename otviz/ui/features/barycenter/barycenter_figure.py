"""The barycenter beside the mean: a figure that is completed as its tasks finish."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import numpy as np

from otviz import InputError
from otviz.core.barycenter.previews import create_weight_lattice
from otviz.core.distributions import Distribution
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.jobs.client import JobClient, JobScope
from otviz.jobs.job import Job
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.ui.components import distance_label
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure, FigureGroup, HtmlFigure, ProgressFigure
from otviz.ui.features.barycenter import computation
from otviz.ui.features.barycenter.kinds.base import LATTICE_STEPS, EncodedData
from otviz.ui.features.barycenter.model import View
from otviz.ui.features.barycenter.problem import Problem

# Component keys, under which browsers store unsent events.
WEIGHTED_FIGURE_NAME, _STATIC_FIGURE_NAME = "averages", "still"

_WEB = Path(__file__).parent / "web"
_COMPONENT = Component(
    _WEB / "component.js",
    SHARED_WEB_DIRECTORY / "player" / "player.css",
    _WEB / "figure.css",
    saves_as_svg=True,
)
_STYLE = HtmlFigure(f"<style>{(_WEB / 'progress.css').read_text(encoding='utf-8')}</style>")


class WeightControlData(TypedDict):
    """The part of the payload that lets the user set weights and select inputs."""

    entries: list[dict[str, Any]]
    """For every entry, even if blank: `name`, `shortName`, `color`, `weight`, `isUpload` and `isBlank`."""
    selected: int
    view: View
    autoplay: bool
    paused: list[float] | None


class Solution(NamedTuple):
    problem: Problem
    barycenter: Distribution
    objectives: Sequence[float]
    """Of the barycenter and of the mean."""


@dataclass(frozen=True)
class BarycenterFigure(FigureGroup):
    solution: Solution | None
    """None until the result is final."""


def build_barycenter_figure(
    problem: Problem,
    client: JobClient,
    controls: WeightControlData | None = None,
    *,
    has_gallery: bool = True,
) -> BarycenterFigure:
    """Build the figure from the results that `client` has.

    Without `controls` the weights are fixed, and the sidebar shows the inputs if `has_gallery`.
    """
    data: dict[str, Any] = {
        "inputsId": problem.key,
        "inputData": None,
        "gallery": has_gallery,
        "unit": problem.unit,
    }
    if controls:
        data |= controls
        if (count := len(controls["entries"])) in LATTICE_STEPS:
            data["lattice"] = create_weight_lattice(count, LATTICE_STEPS[count]).tolist()
    solution, pending_job, error = None, None, problem.error
    try:
        if problem.inputs:
            encode_inputs = partial(problem.kind.encode_inputs, problem.inputs, problem.date_axes)
            data["inputData"] = _get_encoded_data(problem.key, encode_inputs)
        if not error:
            solution, pending_job = _add_results(data, problem, client, controls)
    except InputError as input_error:
        error = error or str(input_error)
    data |= {"error": error, "queuePosition": pending_job.queue_position if pending_job else 0}

    name = WEIGHTED_FIGURE_NAME if controls else _STATIC_FIGURE_NAME
    figures: list[Figure] = [_STYLE, ComponentFigure(name, _COMPONENT, data)]
    if pending_job:
        figures.append(ProgressFigure(lambda: _format_progress_bar(pending_job.progress.fraction)))
    return BarycenterFigure("barycenter-result", figures, solution)


def _add_results(
    data: dict[str, Any], problem: Problem, client: JobClient, controls: WeightControlData | None
) -> tuple[Solution | None, Job[Any] | None]:
    """Add the finished results to `data`. Return the solution and the most urgent unfinished job."""
    barycenter_task = computation.create_barycenter_task(problem)
    preview_tasks = []
    if controls:
        preview_tasks = computation.create_preview_tasks(
            problem, is_lattice_view=controls["view"] is View.LATTICE
        )
    scope = client.open_scope("barycenter", barycenter_task, *preview_tasks)
    solution, pending_job = None, None
    if (barycenter := scope.get_result(barycenter_task)) is not None:
        data["solution"] = _encode_solution(problem, barycenter)
        objectives_task = computation.create_objectives_task(problem, barycenter)
        objectives_scope = client.open_scope("barycenter objectives", objectives_task)
        if objectives := objectives_scope.get_result(objectives_task):
            data["solution"]["objectives"] = [distance_label.format_number(value) for value in objectives]
            solution = Solution(problem, barycenter, objectives)
        pending_job = _get_pending_job(objectives_scope)

    pending_job = pending_job or _get_pending_job(scope)
    if pending_job and pending_job.queue_position:  # It must not queue behind this session's own preview.
        scope.retain_tasks(barycenter_task)
        return solution, pending_job
    for task in preview_tasks:
        if (references := scope.get_result(task)) is None:
            break
        data["preview"] = {"id": task.key, "references": references, "isFinal": task is preview_tasks[-1]}
    return solution, pending_job or _get_pending_job(scope)


def _get_pending_job(scope: JobScope) -> Job[Any] | None:
    return next((scope.get_job(task) for task in scope.pending_tasks.values()), None)


@memoize(CacheBudget.BARYCENTER_FIGURES)
def _get_encoded_data(_key: str, encode: Callable[[], EncodedData]) -> EncodedData:
    return encode()


def _encode_solution(problem: Problem, barycenter: Distribution) -> dict[str, Any]:
    return {
        "fractions": computation.compute_fractions(problem).tolist(),
        "barycenter": _get_encoded_data(
            barycenter.fingerprint, partial(problem.kind.encode_distribution, barycenter)
        ),
        "converged": bool(barycenter.converged),
        "method": _describe_method(problem, barycenter),
    }


def _describe_method(problem: Problem, barycenter: Distribution) -> str:
    used_count = np.count_nonzero(computation.compute_fractions(problem))
    resolution = problem.kind.describe_resolution(barycenter)
    if used_count == 1:
        return f"All the weight is on one input, so both averages are that input{resolution}."
    if problem.kind.is_always_exact:
        return "The barycenter is exact."
    if used_count == 2:
        return f"The barycenter lies on the geodesic of an exact plan{resolution}."
    if barycenter.converged:
        return f"The barycenter’s iteration converged{resolution}."
    return f"The iteration reached its limit before it settled, so the barycenter is rough{resolution}."


def _format_progress_bar(fraction: float) -> str:
    attributes = f'class="otviz-barycenter-progress" value="{fraction:.2f}" aria-label="Solving"'
    return f"<progress {attributes}></progress>"
