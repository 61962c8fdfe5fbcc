"""The player and its distance label: the exact morph, or a preview and the progress until then."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from otviz import InputError
from otviz.jobs.client import JobClient, JobScope, Task, is_server_saturated
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.ui.components import distance_label
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure, HtmlFigure, ProgressFigure
from otviz.ui.features.morph.computation import Morph, MorphTasks, create_morph_tasks
from otviz.ui.inputs.pair import Pair
from otviz.ui.state.model import PlayerSettings
from otviz.ui.state.store import PLAYER_KEY

_PLAYER = Component(
    Path(__file__).parent / "web" / "player.js", SHARED_WEB_DIRECTORY / "player" / "player.css"
)
_FIRST_PREVIEW_TIMEOUT_SECONDS = 0.5


@dataclass(frozen=True)
class ExactPlayerFigure(ComponentFigure):
    """The player with the final result, which the download menu offers."""

    morph: Morph
    pair: Pair[Any]
    unit: str


def find_exact_player(figures: Sequence[Figure]) -> ExactPlayerFigure | None:
    return next((figure for figure in figures if isinstance(figure, ExactPlayerFigure)), None)


def build_morph_figures(
    kind_name: str,
    pair: Pair[Any] | None,
    p: float,
    settings: PlayerSettings,
    client: JobClient,
    create_tasks: Callable[[Pair[Any], float], MorphTasks] = create_morph_tasks,
) -> list[Figure]:
    """`kind_name` is "grid", "line" or "cloud". `pair` is None while a side is empty."""

    def create_player(morph: Morph | None, key: str = "", *, is_idle: bool = False) -> ComponentFigure:
        """Without a `morph`, the player keeps its last picture."""
        data = {"animation": morph and morph.animation, "animationId": key, "isIdle": is_idle}
        return ComponentFigure(PLAYER_KEY, _PLAYER, data | {"kind": kind_name, "settings": settings})

    try:
        if pair is None:
            raise InputError("Both sides need some mass. Draw something, or pick an example.")
        tasks = create_tasks(pair, p)
        scope = client.open_scope(PLAYER_KEY, tasks.exact, *tasks.previews)
        if tasks.previews and not tasks.exact.timeout and not scope.is_started(tasks.exact):
            _get_preview(scope, tasks.previews[0], is_first=True)  # It is quicker with the CPU to itself.
        morph = scope.get_result(tasks.exact)
    except InputError as error:
        return [
            create_player(None, is_idle=True),
            HtmlFigure(distance_label.format_message_label(str(error))),
        ]

    if morph is None:
        preview, key = _get_finest_preview(scope, tasks)
        if preview and preview.is_exact_preview:
            return [create_player(preview, key), _create_exact_label(preview, tasks.unit, p)]
        return [create_player(preview, key), ProgressFigure(lambda: _format_progress(scope, tasks, p))]
    scope.retain_tasks(tasks.exact)
    morph, detail_status = _add_detail(client, tasks.exact.key, morph)
    player = create_player(morph, tasks.exact.key)
    return [
        ExactPlayerFigure(
            player.name, player.component, {**player.data, "detail": detail_status}, morph, pair, tasks.unit
        ),
        _create_exact_label(morph, tasks.unit, p),
    ]


def _create_exact_label(morph: Morph, unit: str, p: float) -> HtmlFigure:
    return HtmlFigure(distance_label.format_exact_label(morph.transport.distance, p, unit, morph.description))


def _add_detail(client: JobClient, key: str, morph: Morph) -> tuple[Morph, str]:
    """`morph`, with its sharper animation once that is rendered, and "none", "pending" or "ready"."""
    if morph.render_detail is None:
        return morph, "none"
    task = Task(f"{key} detail", morph.render_detail, is_optional=True)
    scope = client.open_scope(f"{PLAYER_KEY}-detail", task)
    if is_server_saturated() and (not scope.is_started(task) or scope.get_job(task).queue_position):
        scope.retain_tasks()
        return morph, "none"
    if (animation := scope.get_result(task)) is None:
        return morph, "pending"
    return replace(morph, animation=animation, render_detail=None), "ready"


def _get_finest_preview(scope: JobScope, tasks: MorphTasks) -> tuple[Morph | None, str]:
    """The finest finished preview and its key. The next one is started."""
    finest: tuple[Morph | None, str] = None, ""
    for task in tasks.previews:
        if is_server_saturated() and not scope.is_started(task):
            break
        if (preview := _get_preview(scope, task, is_first=finest[0] is None)) is None:
            break
        finest = preview, task.key
    return finest


def _get_preview(scope: JobScope, task: Task[Morph], *, is_first: bool) -> Morph | None:
    with suppress(InputError):  # The exact task reports it.
        return scope.get_result(replace(task, timeout=_FIRST_PREVIEW_TIMEOUT_SECONDS if is_first else 0))
    return None


def _format_progress(scope: JobScope, tasks: MorphTasks, p: float) -> str:
    job = scope.get_job(tasks.exact)
    if job.queue_position:
        return distance_label.format_queued_label(job.queue_position)
    return distance_label.format_bound_label(job.progress.lower_bound, p, tasks.unit, job.progress.fraction)
