"""The state and the figures of the lesson on approximations of W2."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from otviz import InputError
from otviz.jobs.client import JobClient, Task
from otviz.render.bundler import SHARED_WEB_DIRECTORY
from otviz.ui.components.component import Component
from otviz.ui.components.figures import Figure
from otviz.ui.features.lessons.approximations.clouds import create_cloud_pair
from otviz.ui.features.lessons.approximations.descent_data import DESCENT_BLURS, create_descent_data
from otviz.ui.features.lessons.approximations.figure_data import (
    ANGLES,
    RELATIVE_BLURS,
    create_comparison_data,
)
from otviz.ui.features.lessons.figures import WEB_DIRECTORY, SettingsFigure, create_component
from otviz.ui.inputs import InputKind
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput, describe_image_unit
from otviz.ui.inputs.pair import load_pair
from otviz.ui.inputs.redaction import redact_cloud, redact_images
from otviz.ui.inputs.schema import CloudInputValue, ImageInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel, restrict_to
from otviz.ui.state.store import State

_IMAGE_SIZE = 64
_WEB = Path(__file__).parent / "web"


class PairKind(StrEnum):
    POINTS = "points"
    IMAGES = "images"


class GaussianCase(StrEnum):
    PAIR = "pair"
    MISLEADING = "misleading"


INPUTS: dict[PairKind, tuple[InputKind[Any], tuple[str, str]]] = {
    PairKind.POINTS: (CloudInput(), ("source", "target")),
    PairKind.IMAGES: (GridInput(_IMAGE_SIZE), ("source_image", "target_image")),
}
"""The input kind, and the fields of the source and the target."""


class ApproximationsModel(PageModel):
    kind: PairKind = PairKind.POINTS
    source: CloudInputValue = {"preset": "Blob"}
    target: CloudInputValue = {"preset": "Three clusters"}
    source_image: ImageInputValue = {"preset": "Disc"}
    target_image: ImageInputValue = {"preset": "Star"}
    blur: Annotated[float, restrict_to(RELATIVE_BLURS)] = 0.1
    angle: Annotated[int, restrict_to(ANGLES)] = 30
    gaussian_case: GaussianCase = GaussianCase.PAIR
    descent_blur: Annotated[float, restrict_to(DESCENT_BLURS)] = 0.1


@dataclass(frozen=True)
class _Section:
    name: str
    component: Component
    field: str
    """The model's field that the figure edits."""
    select_data: Callable[[dict[str, Any]], dict[str, Any]]
    """From the result of its task to the part that the figure draws."""
    is_descent: bool = False


def _create_component(name: str) -> Component:
    player_sheet = SHARED_WEB_DIRECTORY / "player" / "player.css"
    return create_component(
        _WEB / f"{name}.js", WEB_DIRECTORY / "chart.css", player_sheet, _WEB / "approximations.css"
    )


def _select_keys(*keys: str) -> Callable[[dict[str, Any]], dict[str, Any]]:
    return lambda data: data["base"] | {key: data[key] for key in keys}


def _select_estimates(data: dict[str, Any]) -> dict[str, Any]:
    runs = [run | {"plan": None, "shrunkTarget": None} for run in data["runs"]]
    return _select_keys("gaussian")(data) | {"runs": runs, "sliced": data["sliced"] | {"slices": None}}


_SECTIONS = (
    _Section("entropic", _create_component("entropic"), "blur", _select_keys("runs")),
    _Section("debiasing", _create_component("debiasing"), "blur", _select_keys("runs", "costAxis")),
    _Section("sliced", _create_component("sliced"), "angle", _select_keys("sliced")),
    _Section(
        "gaussian", _create_component("gaussian"), "gaussian_case", _select_keys("gaussian", "misleading")
    ),
    _Section("descent", _create_component("descent"), "descent_blur", dict, is_descent=True),
    _Section("summary", _create_component("summary"), "blur", _select_estimates),
)


def _build_figures(model: ApproximationsModel, section_index: int, client: JobClient) -> list[Figure]:
    """Without `solverData`, a figure dims its last picture and shows `problem` over it."""
    if section_index >= len(_SECTIONS):
        return []
    section = _SECTIONS[section_index]
    data: dict[str, Any] = {"solverData": None, "settings": {"selection": getattr(model, section.field)}}
    try:
        tasks = _create_tasks(model, section)
        scope = client.open_scope(section.name, *tasks)
        # In order, so that the descent does not delay the figures above it.
        if all(scope.get_result(task) for task in tasks) and (result := scope.get_result(tasks[-1])):
            data["solverData"] = section.select_data(result)
        else:
            data |= {"problem": "Computing…", "isPending": True}
    except InputError as error:
        data["problem"] = str(error)
    return [SettingsFigure(section.name, section.component, data, {"selection": section.field})]


def _create_tasks(model: ApproximationsModel, section: _Section) -> list[Task[dict[str, Any]]]:
    kind, (source_name, target_name) = INPUTS[model.kind]
    pair = load_pair(kind, getattr(model, source_name), getattr(model, target_name))
    if pair is None:
        raise InputError("Both sides need some mass. Draw something, or pick an example.")
    unit = describe_image_unit([pair.source, pair.target]) if model.kind == PairKind.IMAGES else pair.unit
    create_pair = partial(create_cloud_pair, pair.source, pair.target, unit)
    comparison = Task(
        f"{pair.key} comparison", lambda progress: create_comparison_data(create_pair(), progress)
    )
    descent = Task(
        f"{pair.key} descent", lambda progress: create_descent_data(create_pair(), progress), is_heavy=True
    )
    return [comparison, descent] if section.is_descent else [comparison]


def _redact_inputs(model: ApproximationsModel, _options: SharingOptions) -> State:
    if model.kind == PairKind.POINTS:
        return {"source": redact_cloud(model.source), "target": redact_cloud(model.target)}
    source, target = redact_images([model.source_image, model.target_image], _IMAGE_SIZE)
    return {"source_image": source, "target_image": target}


APPROXIMATIONS_PAGE = PageDefinition(
    "approximations",
    "Approximations",
    "approximations.py",
    ApproximationsModel,
    _build_figures,
    _redact_inputs,
)
