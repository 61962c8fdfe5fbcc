"""The barycenter page's figure as a function of its state."""

from otviz.jobs.client import JobClient
from otviz.ui.features.barycenter import labels
from otviz.ui.features.barycenter.barycenter_figure import (
    BarycenterFigure,
    WeightControlData,
    build_barycenter_figure,
)
from otviz.ui.features.barycenter.entries import find_entry_index
from otviz.ui.features.barycenter.model import ENTRY_FIELDS, IMAGE_SIZES, BarycenterModel, Example
from otviz.ui.features.barycenter.problem import Problem, create_random_problem, load_weighted_problem
from otviz.ui.inputs.redaction import redact_cloud, redact_images, redact_line
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.store import State

_RANDOM_SHAPES_SIZE = 96


def _build_figures(model: BarycenterModel, _section: int, client: JobClient) -> list[BarycenterFigure]:
    if model.example is Example.RANDOM_SHAPES:
        problem = create_random_problem(model.shape, model.count, model.seed, _RANDOM_SHAPES_SIZE)
        return [build_barycenter_figure(problem, client)]
    problem = load_weighted_problem(model)
    return [build_barycenter_figure(problem, client, _create_control_data(model, problem))]


def _create_control_data(model: BarycenterModel, problem: Problem) -> WeightControlData:
    entries = model.get_entries()
    short_names = labels.format_short_names(entries)
    return {
        "entries": [
            {
                "name": problem.names[index],
                "shortName": short_names[index],
                "isUpload": "upload" in entry["input"],
                "color": labels.get_color(entry),
                "weight": max(entry["weight"], 0),
                "isBlank": index in problem.blank_indices,
            }
            for index, entry in enumerate(entries)
        ],
        "selected": find_entry_index(entries, model.selected),
        "view": model.view,
        "autoplay": model.tour,
        "paused": model.get_paused_weights(),
    }


def _redact_inputs(model: BarycenterModel, options: SharingOptions) -> State:
    """Only the open tab's entries are shown."""
    redacted: State = dict.fromkeys(ENTRY_FIELDS.values())
    if model.example is Example.RANDOM_SHAPES:
        return redacted
    inputs = [entry["input"] for entry in model.get_entries()]
    if model.example is Example.IMAGES:
        inputs = redact_images(inputs, model.size, IMAGE_SIZES if options.keep_resolutions else ())
    else:
        inputs = list(map(redact_line if model.example is Example.LINES else redact_cloud, inputs))
    entries = [{**entry, "input": value} for entry, value in zip(model.get_entries(), inputs, strict=True)]
    return redacted | {ENTRY_FIELDS[model.example]: entries}


BARYCENTER_PAGE = PageDefinition(
    "barycenter", "Barycenter", "barycenter.py", BarycenterModel, _build_figures, _redact_inputs
)
