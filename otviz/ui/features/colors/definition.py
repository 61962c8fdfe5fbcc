"""The state and the figures of the Colors page."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from otviz import InputError, transport
from otviz.core.progress import ProgressCallback
from otviz.core.recoloring.transfer import (
    SAMPLE_COUNT,
    ColorTransfer,
    create_color_cloud,
    solve_color_transfer,
)
from otviz.io.recoloring import COLOR_DISTANCE_UNIT
from otviz.jobs.client import JobClient, Task
from otviz.render.animation.color_animation import create_palette_animation, create_picture_animation
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.render.primitives import Animation
from otviz.ui.components import distance_label
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure, HtmlFigure, ProgressFigure
from otviz.ui.features.colors.inputs import Picture, load_picture, redact_picture
from otviz.ui.inputs.schema import ImageInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel, PlayerSettings
from otviz.ui.state.store import State, compute_digest

FIGURE_NAME = "recoloring"
_WEB_DIRECTORY = Path(__file__).parent / "web"
_PLAYER = Component(
    _WEB_DIRECTORY / "player.js",
    SHARED_WEB_DIRECTORY / "player" / "player.css",
    _WEB_DIRECTORY / "player.css",
)


class ColorsModel(PageModel):
    source: ImageInputValue = {"preset": "Balloons"}
    target: ImageInputValue = {"preset": "Mountain lake"}
    strength: Annotated[float, Field(ge=0, le=1)] = 1.0
    player: PlayerSettings = {}


@dataclass(frozen=True)
class Recoloring:
    transfer: ColorTransfer
    picture_animation: Animation
    palette_animation: Animation
    remaining_distance: float
    """W2 from the source's palette at full strength to the target's."""


@dataclass(frozen=True)
class RecoloringFigure(ComponentFigure):
    """The player with the final result, which the download menu offers."""

    recoloring: Recoloring
    source: Picture


def _build_figures(model: ColorsModel, _section: int, client: JobClient) -> list[Figure]:
    # Without animations, the player keeps its last picture.
    data = {"strength": model.strength, "settings": model.player, "isIdle": False}
    try:
        source, target = load_picture(model.source), load_picture(model.target)
        if source is None or target is None:
            raise InputError("Both sides need a picture. Upload one, or pick an example.")
        key = f"{compute_digest([model.source, model.target])} colors"
        task = Task(key, partial(_compute_recoloring, source, target))
        scope = client.open_scope(FIGURE_NAME, task)
        recoloring = scope.get_result(task)
    except InputError as error:
        label = distance_label.format_message_label(str(error))
        return [ComponentFigure(FIGURE_NAME, _PLAYER, data | {"isIdle": True}), HtmlFigure(label)]

    def format_progress() -> str:
        job = scope.get_job(task)
        if job.queue_position:
            return distance_label.format_queued_label(job.queue_position)
        progress = job.progress
        return distance_label.format_bound_label(
            progress.lower_bound, 2, COLOR_DISTANCE_UNIT, progress.fraction
        )

    if recoloring is None:
        return [ComponentFigure(FIGURE_NAME, _PLAYER, data), ProgressFigure(format_progress)]
    animations = {
        "id": key,
        "thumbnails": {"Source": source.thumbnail, "Target": target.thumbnail},
        "picture": recoloring.picture_animation,
        "palettes": recoloring.palette_animation,
    }
    return [
        RecoloringFigure(FIGURE_NAME, _PLAYER, data | {"animations": animations}, recoloring, source),
        HtmlFigure(_format_label(recoloring)),
    ]


def _compute_recoloring(source: Picture, target: Picture, report_progress: ProgressCallback) -> Recoloring:
    transfer = solve_color_transfer(source.palette, target.palette, report_progress)
    recolored_cloud = create_color_cloud(transfer.recolor_image(source.palette[None], 1)[0])
    return Recoloring(
        transfer,
        create_picture_animation(source.preview, transfer),
        create_palette_animation(transfer.transport),
        transport(recolored_cloud, transfer.transport.target).distance,
    )


def _format_label(recoloring: Recoloring) -> str:
    distance = recoloring.transfer.transport.distance
    outcome = (
        f"At full strength, {recoloring.remaining_distance / distance:.0%} of it is left."
        if distance
        else "The palettes are the same, so nothing changes."
    )
    detail = f"Between {SAMPLE_COUNT:,} colors of each. {outcome}"
    return distance_label.format_exact_label(distance, 2, COLOR_DISTANCE_UNIT, detail)


def _redact_inputs(model: ColorsModel, _options: SharingOptions) -> State:
    return {"source": redact_picture(model.source), "target": redact_picture(model.target)}


COLORS_PAGE = PageDefinition("colors", "Colors", "colors.py", ColorsModel, _build_figures, _redact_inputs)
