"""The figures of the lesson on duality."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from otviz.core.blocks import Piles
from otviz.core.duality.semi_discrete import compute_site_potentials
from otviz.core.progress import ProgressCallback
from otviz.jobs.client import JobClient, Task
from otviz.presets.lines import PILES
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.render.palette import INPUTS
from otviz.ui.components.component import Component
from otviz.ui.components.figures import ComponentFigure, Figure
from otviz.ui.features.lessons.duality import figure_data
from otviz.ui.features.lessons.duality.figure_data import DENSITY_SIZE, MAP_SIZE
from otviz.ui.features.lessons.duality.model import MAP_EXAMPLES, MAX_SITE_COUNT, MIN_SITE_COUNT, DualityModel
from otviz.ui.features.lessons.figures import (
    InteractiveFigure,
    SettingsFigure,
    build_section,
    create_component,
)
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_or_none, load_pair
from otviz.ui.inputs.redaction import redact_images, redact_line
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.store import PLAYER_KEY, State

BRENIER_SECTION, CELLS_SECTION, CRITIC_SECTION = 2, 3, 4
_TIMEOUT_SECONDS = 0.3
_VIOLATION_COLOR = INPUTS[3]
_EMPTY_MESSAGE = "There is no mass yet. Draw something, or pick an example."

_WEB = Path(__file__).parent / "web"
_STYLE = _WEB / "duality.css"
_MONGE = create_component(_WEB / "monge.js", _STYLE)
_PRICES = create_component(_WEB / "prices.js", _STYLE)
_BRENIER = create_component(_WEB / "brenier.js", SHARED_WEB_DIRECTORY / "player" / "player.css", _STYLE)
_CELLS = create_component(_WEB / "cells.js", _STYLE)
_CRITIC = create_component(_WEB / "critic.js", _STYLE)


def _get_result(
    client: JobClient, name: str, key: object, compute: Callable[[ProgressCallback], Any], timeout: float
) -> Any:
    """The result of `compute`, cached by `name` and `key`, or None while it is computed."""
    task = Task(f"duality {name} {key}", compute, timeout)
    return client.open_scope(f"duality {name}", task).get_result(task)


def _create_settings_figure(
    name: str, component: Component, model: DualityModel, stored_names: dict[str, str], data: State
) -> list[Figure]:
    settings = {setting: getattr(model, field) for setting, field in stored_names.items()}
    return [SettingsFigure(name, component, data | {"settings": settings}, stored_names)]


def _build_monge(client: JobClient, model: DualityModel) -> list[Figure]:
    piles = Piles(**model.map_piles)
    solution = _get_result(
        client, "map", piles, lambda _: figure_data.create_monge_data(piles), _TIMEOUT_SECONDS
    )
    data = {"solution": solution, "examples": MAP_EXAMPLES, "violationColor": _VIOLATION_COLOR}
    return _create_settings_figure(
        "monge", _MONGE, model, {"piles": "map_piles", "pileMap": "pile_map"}, data
    )


def _build_prices(_client: JobClient, model: DualityModel) -> list[Figure]:
    solutions = figure_data.create_price_data(Piles(**model.piles))
    data = {"solutions": solutions, "examples": PILES, "violationColor": _VIOLATION_COLOR}
    stored_names = {name: name for name in ("piles", "p", "critic", "prices")}
    return _create_settings_figure("prices", _PRICES, model, stored_names, data)


def _build_brenier(client: JobClient, model: DualityModel) -> list[Figure]:
    data: State = {"solution": None, "problem": _EMPTY_MESSAGE}
    if pair := load_pair(GridInput(MAP_SIZE), model.source, model.target):
        solution = _get_result(client, "brenier", pair.key, partial(figure_data.create_brenier_data, pair), 0)
        data = {"solution": solution, "dataId": pair.key}
    reducers = {"settings": lambda settings: {PLAYER_KEY: settings}}
    return [InteractiveFigure(PLAYER_KEY, _BRENIER, data | {"settings": model.player}, reducers)]


def _build_cells(client: JobClient, model: DualityModel) -> list[Figure]:
    data: State = {"colors": INPUTS, "siteCountRange": (MIN_SITE_COUNT, MAX_SITE_COUNT), "density": None}
    if loaded := load_or_none(GridInput(DENSITY_SIZE), model.density):
        grid, sites = loaded.distribution, np.array(model.sites)
        density = _get_result(
            client, "density", loaded.key, lambda _: figure_data.create_density_data(grid), _TIMEOUT_SECONDS
        )
        data |= {"density": density, "dataId": loaded.key}
        if density:
            data["optimalPrices"] = _get_result(
                client,
                "cells",
                (loaded.key, model.sites),
                lambda _: compute_site_potentials(density["samples"], sites).tolist(),
                _TIMEOUT_SECONDS,
            )
    else:
        data["problem"] = _EMPTY_MESSAGE
    return _create_settings_figure("cells", _CELLS, model, {"sites": "sites", "prices": "site_prices"}, data)


def _build_critic(client: JobClient, model: DualityModel) -> list[Figure]:
    data: State = {"solution": None, "problem": _EMPTY_MESSAGE}
    if pair := load_pair(LineInput(), model.line_source, model.line_target):
        solution = _get_result(
            client, "critic", pair.key, lambda _: figure_data.create_critic_data(pair), _TIMEOUT_SECONDS
        )
        data = {"solution": solution}
    return [ComponentFigure("critic", _CRITIC, data)]


def _build_figures(model: DualityModel, section: int, client: JobClient) -> list[Figure]:
    builders = (_build_monge, _build_prices, _build_brenier, _build_cells, _build_critic)
    return build_section([partial(builder, client) for builder in builders], model, section)


def _redact_inputs(model: DualityModel, options: SharingOptions) -> State:
    inputs: State = {}
    if options.section in (None, BRENIER_SECTION):
        inputs["source"], inputs["target"] = redact_images([model.source, model.target], MAP_SIZE)
    if options.section in (None, CELLS_SECTION):
        (inputs["density"],) = redact_images([model.density], DENSITY_SIZE)
    if options.section in (None, CRITIC_SECTION):
        inputs |= {name: redact_line(getattr(model, name)) for name in ("line_source", "line_target")}
    return inputs


DUALITY_PAGE = PageDefinition(
    "duality", "Duality", "duality.py", DualityModel, _build_figures, _redact_inputs
)
