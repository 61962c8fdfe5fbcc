"""The sequence page's figure as a function of its state."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from otviz import InputError
from otviz.core.sequence import MassSequence, PixelSequence
from otviz.io.photographs import PIXEL_DISTANCE_UNIT
from otviz.io.sequence.photographs import PixelReading
from otviz.io.sequence.reader import name_physical_unit
from otviz.io.totals import describe_unit
from otviz.jobs.client import JobClient, JobScope, Task
from otviz.render.animation.sequence_animation import SequenceAnimator
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.render.playlist import pack_playlist
from otviz.ui.components import distance_label
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure, HtmlFigure, ProgressFigure
from otviz.ui.features.morph.computation import find_mixture_distance
from otviz.ui.features.morph.max_distance import apply_max_distance
from otviz.ui.features.sequence.loading import LoadedSequence, create_loading_task, list_labels, list_values
from otviz.ui.features.sequence.model import USER_FILES, SequenceModel
from otviz.ui.features.sequence.streaming import StepStream, open_stream
from otviz.ui.state.store import PLAYER_KEY, compute_digest

T = TypeVar("T")

WEB_DIRECTORY = Path(__file__).parent / "web"
_PLAYER = Component(
    WEB_DIRECTORY / "figure.js", SHARED_WEB_DIRECTORY / "player" / "player.css", WEB_DIRECTORY / "figure.css"
)
_STEP_SETTINGS = ("loop", "color_weight", "keep_colors", "max_distance", "keep_totals")


@dataclass(frozen=True)
class SequenceFigure(ComponentFigure):
    """The player and its timeline, once the inputs are read."""

    loaded: LoadedSequence
    stream: StepStream
    unit: str


@dataclass(frozen=True)
class ErrorFigure(HtmlFigure):
    error: InputError


def build_figures(model: SequenceModel, _section: int, client: JobClient) -> list[Figure]:
    """A live page gets the address of the steps. For a blocking `client` they are all in the figure."""
    data: dict[str, Any] = {"settings": model.player, "sequence": None, "isIdle": False}
    try:
        task = create_loading_task(model)
        scope = client.open_scope(PLAYER_KEY, task)
        if (loaded := scope.get_result(task)) is None:
            return [
                ComponentFigure(PLAYER_KEY, _PLAYER, data),
                ProgressFigure(partial(_format_progress, scope, task)),
            ]
        order = model.get_order()
        key = f"{task.key} {compute_digest([order, *(getattr(model, name) for name in _STEP_SETTINGS)])}"
        stream = open_stream(
            key, partial(_create_animator, model, loaded), is_preset=model.example != USER_FILES
        )
        playlist = stream.animator.create_playlist()
        steps = (
            playlist.describe_timing() | {"url": stream.url}
            if client.is_cancelled is None
            else _embed_steps(stream, model, scope)
        )
    except InputError as error:
        return build_error_figures(model, error)

    reading, sequence = loaded.reading, stream.animator.sequence
    unit = (
        PIXEL_DISTANCE_UNIT
        if isinstance(reading, PixelReading)
        else name_physical_unit(reading.unit, model.get_physical_unit())
    )
    data["sequence"] = steps | {
        "id": key,
        "kind": stream.animator.kind,
        "inputIndices": list(loaded.locate_inputs(order)),
        "totals": sequence.totals,
        "unit": describe_unit(unit, 2, normalize=sequence.normalize),
        "lengthUnit": unit,
        "hasMaxDistance": sequence.max_distance is not None,
        "isNormalized": sequence.normalize,
    }
    return [SequenceFigure(PLAYER_KEY, _PLAYER, data, loaded, stream, unit)]


def build_error_figures(model: SequenceModel, error: InputError) -> list[Figure]:
    data = {"settings": model.player, "sequence": None, "isIdle": True}
    return [
        ComponentFigure(PLAYER_KEY, _PLAYER, data),
        ErrorFigure(distance_label.format_message_label(str(error)), error),
    ]


def _create_animator(model: SequenceModel, loaded: LoadedSequence) -> SequenceAnimator:
    located, reading = loaded.locate_inputs(model.get_order()), loaded.reading
    positions, all_labels = list(located.values()), list_labels(list_values(model))
    labels = [all_labels[index] for index in located]
    if isinstance(reading, PixelReading):
        pixels = reading.select_inputs(positions)
        sequence = PixelSequence(
            pixels.images, pixels.load_detail, model.loop, model.color_weight, model.keep_colors
        )
        return SequenceAnimator(sequence, labels)
    distributions = [item for position in positions if (item := reading.distributions[position])]
    details = [item for position in positions if loaded.details and (item := loaded.details[position])]
    pair = apply_max_distance(loaded.create_bounding_pair(), model)
    assert pair is not None
    max_distance = pair.max_distance
    if max_distance == 0:
        max_distance = find_mixture_distance(distributions[:1] if loaded.has_images else distributions)
    return SequenceAnimator(
        MassSequence(distributions, model.loop, max_distance, pair.normalize),
        labels,
        reading.dated,
        details,
    )


def _embed_steps(stream: StepStream, model: SequenceModel, scope: JobScope) -> dict[str, Any]:
    """`scope` blocks. The tasks are those of a live page, for which a talk thereby prefetches them."""

    def wait_for_result(task: Task[T]) -> T:
        result = scope.get_result(task)
        scope.retain_tasks()
        assert result is not None
        return result

    def pack_step(index: int, view: str | None) -> bytes:
        return wait_for_result(stream.create_step_task(index, view))

    playlist = stream.animator.create_playlist()
    packed = pack_playlist(playlist, str(model.player.get("view")), pack_step)
    summaries = [wait_for_result(stream.create_summary_task(index)) for index in range(playlist.step_count)]
    return packed | {"summaries": list(map(asdict, summaries))}


def _format_progress(scope: JobScope, task: Task[LoadedSequence]) -> str:
    job = scope.get_job(task)
    if job.queue_position:
        return distance_label.format_queued_label(job.queue_position)
    return distance_label.format_message_label(f"Reading the inputs… {job.progress.fraction:.0%}")
