"""The state and the figures of the earth mover's lesson."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import NonNegativeInt, ValidationInfo, field_validator

from otviz.core.blocks import Move, Piles
from otviz.jobs.client import JobClient
from otviz.presets.lines import PILES
from otviz.ui.components.figures import CodeFigure, ComponentFigure, Figure
from otviz.ui.components.layout import Chart
from otviz.ui.features.lessons.earth_mover import figure_data
from otviz.ui.features.lessons.figures import (
    InteractiveFigure,
    SettingsFigure,
    build_section,
    create_component,
)
from otviz.ui.features.morph.charts import create_cdf_chart
from otviz.ui.features.morph.morph_figures import build_morph_figures
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair
from otviz.ui.inputs.redaction import redact_line_pair
from otviz.ui.inputs.schema import LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel, PlayerSettings, restrict_to
from otviz.ui.state.store import State

_USER_DATA_SECTION = 4
_WEB = Path(__file__).parent / "web"
_GAME = create_component(_WEB / "game.js", _WEB / "blocks.css")
_MATRICES = create_component(_WEB / "matrices.js", _WEB / "blocks.css")
_CUMULATIVE_SUMS = create_component(_WEB / "cumulative_sums.js", _WEB / "blocks.css")

_GAME_STORED_NAMES = {"piles": "piles", "p": "p", "moves": "moves", "planIndex": "shown"}


class EarthMoverModel(PageModel):
    piles: dict[str, list[int]] = PILES["Example A"]
    p: Annotated[int, restrict_to(figure_data.POWERS)] = 1
    moves: list[list[int]] = []
    """The user's moves, each as [block, pile]."""
    shown: NonNegativeInt | None = None
    """The index of the optimal plan that is shown in place of `moves`."""
    source: LineInputValue = {"preset": "Long tail"}
    target: LineInputValue = {"preset": "Two peaks"}
    player: PlayerSettings = {}

    @field_validator("piles")
    @classmethod
    def _validate_piles(cls, piles: State) -> State:
        if piles.keys() != {"source", "target"}:
            raise ValueError(f"`piles` has the keys {sorted(piles)}; expected source and target.")
        Piles(**piles)
        return piles

    @field_validator("moves")
    @classmethod
    def _validate_moves(cls, moves: list[Move], info: ValidationInfo) -> list[Move]:
        if moves:
            _get_validated_piles(info).compute_plan_after(moves)
        return moves

    @field_validator("shown")
    @classmethod
    def _validate_plan_index(cls, index: int | None, info: ValidationInfo) -> int | None:
        if index is not None and index >= len(figure_data.list_optimal_plans(_get_validated_piles(info))[0]):
            raise ValueError(f"`piles` has no optimal plan at index {index}.")
        return index

    def get_piles(self) -> Piles:
        return Piles(**self.piles)


def _get_validated_piles(info: ValidationInfo) -> Piles:
    if "piles" not in info.data:
        raise ValueError(f"`{info.field_name}` refers to `piles`, which is invalid.")
    return Piles(**info.data["piles"])


def _build_game(model: EarthMoverModel) -> list[Figure]:
    settings = {"piles": model.piles, "p": model.p, "moves": model.moves, "planIndex": model.shown}
    data = figure_data.create_game_data(model.get_piles()) | {"settings": settings}
    return [SettingsFigure("game", _GAME, data, _GAME_STORED_NAMES)]


def _build_matrices(model: EarthMoverModel) -> list[Figure]:
    moves = [(block, pile) for block, pile in model.moves]
    data = figure_data.create_matrices_data(model.get_piles(), model.p, moves, model.shown)
    reducers = {"p": lambda p: {"p": p}, "planIndex": lambda index: {"shown": index}}
    return [InteractiveFigure("matrices", _MATRICES, data, reducers)]


def _build_cumulative_sums(model: EarthMoverModel) -> list[Figure]:
    data = figure_data.create_cumulative_sums_data(model.get_piles())
    return [ComponentFigure("totals", _CUMULATIVE_SUMS, data)]


def _build_scipy_call(model: EarthMoverModel) -> list[Figure]:
    return [CodeFigure(figure_data.format_scipy_call(model.get_piles()))]


def _build_morph(client: JobClient, model: EarthMoverModel) -> list[Figure]:
    pair = load_pair(LineInput(), model.source, model.target)
    return build_morph_figures("line", pair, 1, model.player, client)


def _build_figures(model: EarthMoverModel, section: int, client: JobClient) -> list[Figure]:
    builders = (_build_game, _build_matrices, _build_cumulative_sums, _build_scipy_call)
    return build_section((*builders, partial(_build_morph, client)), model, section)


def _build_charts(model: EarthMoverModel, section: int, _figures: Sequence[Figure]) -> list[Chart]:
    if section != _USER_DATA_SECTION or not (pair := load_pair(LineInput(), model.source, model.target)):
        return []
    return [create_cdf_chart(pair, "Running totals")]


def _redact_inputs(model: EarthMoverModel, options: SharingOptions) -> State:
    is_shown = options.section is None or options.section >= _USER_DATA_SECTION
    return redact_line_pair(model.source, model.target) if is_shown else {}


EARTH_MOVER_PAGE = PageDefinition(
    "earth-mover",
    "Earth mover",
    "earth_mover.py",
    EarthMoverModel,
    _build_figures,
    _redact_inputs,
    build_charts=_build_charts,
)
