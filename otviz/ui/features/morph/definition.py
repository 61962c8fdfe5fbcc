"""The state and the figures of the three pages that morph one distribution into another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from otviz import Grid
from otviz.core.pixels.morph import DEFAULT_COLOR_WEIGHT, MAX_COLOR_WEIGHT
from otviz.jobs.client import JobClient
from otviz.render.animation.grid_animation import DETAIL_SIZE
from otviz.ui.components.figures import Figure
from otviz.ui.components.layout import Chart
from otviz.ui.features.morph.charts import create_line_charts
from otviz.ui.features.morph.max_distance import MaxDistanceModel, apply_max_distance, has_different_totals
from otviz.ui.features.morph.morph_figures import build_morph_figures, find_exact_player
from otviz.ui.features.morph.pixel_tasks import create_pixel_tasks
from otviz.ui.inputs import Input, InputKind
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair
from otviz.ui.inputs.photographs import PhotographInput, redact_photographs, select_mode
from otviz.ui.inputs.redaction import redact_cloud, redact_images, redact_line_pair
from otviz.ui.inputs.schema import CloudInputValue, ImageInputValue, LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PlayerSettings, restrict_to
from otviz.ui.state.store import State

IMAGE_SIZES = (64, 128, 256, 512)
POWERS = (1, 1.5, 2, 3, 4)


class ImagesModel(MaxDistanceModel):
    source: ImageInputValue = {"preset": "J"}
    target: ImageInputValue = {"preset": "V"}
    size: Annotated[int, restrict_to(IMAGE_SIZES)] = 128
    mode: Annotated[str, restrict_to(("auto", "mass", "pixels"))] = "auto"
    color_weight: Annotated[float, Field(ge=0, le=MAX_COLOR_WEIGHT)] = DEFAULT_COLOR_WEIGHT
    keep_colors: bool = False
    player: PlayerSettings = {}

    def resolve_mode(self) -> str:
        return select_mode([self.source, self.target]) if self.mode == "auto" else self.mode


class LineModel(MaxDistanceModel):
    source: LineInputValue = {"preset": "Bell"}
    target: LineInputValue = {"preset": "Two peaks"}
    p: Annotated[float, restrict_to(POWERS)] = 2
    player: PlayerSettings = {}


class PointsModel(MaxDistanceModel):
    source: CloudInputValue = {"preset": "Blob"}
    target: CloudInputValue = {"preset": "Ring"}
    p: Annotated[float, restrict_to(POWERS)] = 2
    player: PlayerSettings = {}


def _build_image_figures(model: ImagesModel, _section: int, client: JobClient) -> list[Figure]:
    # The editors' kind, so that a stroke is decoded once.
    pair = load_pair(PhotographInput(model.size), model.source, model.target)
    if model.resolve_mode() == "mass":
        pair = pair and replace(pair, load_details=partial(_load_details, model.source, model.target))
        return build_morph_figures("grid", apply_max_distance(pair, model), 2, model.player, client)
    create_tasks = partial(
        create_pixel_tasks, [model.source, model.target], model.size, model.color_weight, model.keep_colors
    )
    return build_morph_figures("grid", pair, 2, model.player, client, lambda pair, _: create_tasks(pair.key))


def _load_details(source: Input, target: Input) -> list[Grid]:
    pair = load_pair(GridInput(DETAIL_SIZE), source, target)
    return [pair.source, pair.target] if pair else []


def _build_line_figures(model: LineModel, _section: int, client: JobClient) -> list[Figure]:
    return _build_figures(LineInput(), model, model.p, client)


def _build_line_charts(model: LineModel, _section: int, figures: Sequence[Figure]) -> Sequence[Chart]:
    pair = apply_max_distance(load_pair(LineInput(), model.source, model.target), model)
    if pair and pair.max_distance is None:
        return create_line_charts(pair)
    player = find_exact_player(figures)
    return create_line_charts(player.pair, player.morph.transport) if player else []


def _build_point_figures(model: PointsModel, _section: int, client: JobClient) -> list[Figure]:
    return _build_figures(CloudInput(), model, model.p, client)


def _build_figures(
    kind: InputKind[Any], model: LineModel | PointsModel, p: float, client: JobClient
) -> list[Figure]:
    return build_morph_figures(
        kind.name,
        apply_max_distance(load_pair(kind, model.source, model.target), model),
        p,
        model.player,
        client,
    )


def _redact_images(model: ImagesModel, options: SharingOptions) -> State:
    other_sizes = IMAGE_SIZES if options.keep_resolutions else ()
    mode = model.resolve_mode()
    redact = redact_images if mode == "mass" else redact_photographs
    source, target = redact([model.source, model.target], model.size, other_sizes)
    # A redacted upload is no longer recognized as a photograph.
    return {
        "source": source,
        "target": target,
        "mode": mode if mode == "pixels" else model.mode,
    } | _redact_totals(model)


def _redact_lines(model: LineModel, _options: SharingOptions) -> State:
    return redact_line_pair(model.source, model.target)


def _redact_points(model: PointsModel, _options: SharingOptions) -> State:
    return {"source": redact_cloud(model.source), "target": redact_cloud(model.target)}


def _redact_totals(model: ImagesModel) -> State:
    """A redacted upload no longer shows that it was edited, which made its total meaningless."""
    return {
        "keep_totals": model.keep_totals
        and has_different_totals(load_pair(PhotographInput(model.size), model.source, model.target))
    }


IMAGES_PAGE = PageDefinition(
    "images", "Images", "images.py", ImagesModel, _build_image_figures, _redact_images
)
LINE_PAGE = PageDefinition(
    "1d", "1D", "line.py", LineModel, _build_line_figures, _redact_lines, build_charts=_build_line_charts
)
POINTS_PAGE = PageDefinition(
    "points", "Points", "points.py", PointsModel, _build_point_figures, _redact_points
)
