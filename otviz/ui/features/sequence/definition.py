"""The definition of the sequence page, and the reduction of its uploads to what it shows."""

from otviz import Grid, InputError
from otviz.io import encode_grid
from otviz.io.sequence.photographs import PixelReading
from otviz.jobs.client import JobClient
from otviz.render.payload import encode_image
from otviz.ui.features.sequence.figures import build_figures
from otviz.ui.features.sequence.loading import (
    LoadedSequence,
    create_loading_task,
    get_size,
    list_labels,
    list_sizes,
)
from otviz.ui.features.sequence.model import USER_FILES, SequenceModel
from otviz.ui.inputs import Input
from otviz.ui.inputs.photographs import encode_shared_photograph
from otviz.ui.inputs.redaction import redact_cloud, redact_line
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.store import State


def _redact_inputs(model: SequenceModel, options: SharingOptions) -> State:
    """The inputs that play, in their order. Removed pages and groups are left out."""
    orders = {name: order for name, order in model.orders.items() if name != USER_FILES}
    state: State = {"inputs": None, "orders": orders, "split_by": None}
    if model.example != USER_FILES:
        return state | {"unit": None}
    size = get_size(model)
    try:
        loaded = _load_at_size(model, size)
        sizes = list_sizes(len(loaded.indices)) if options.keep_resolutions and loaded.has_images else []
        by_size = {other: _load_at_size(model, other) for other in sizes if other != size} | {size: loaded}
    except InputError:  # Nothing is shown.
        return state
    labels = list_labels(model.inputs)
    inputs = [
        _redact_input(model.inputs[index], position, by_size, size) | {"label": labels[index]}
        for index, position in loaded.locate_inputs(model.get_order()).items()
    ]
    return state | {"inputs": inputs, "mode": loaded.mode}


def _load_at_size(model: SequenceModel, size: int) -> LoadedSequence:
    task = create_loading_task(model.model_copy(update={"size": size}))
    loaded = JobClient(is_cancelled=lambda: False).open_scope("redaction", task).get_result(task)
    assert loaded is not None
    return loaded


def _redact_input(value: Input, position: int, by_size: dict[int, LoadedSequence], size: int) -> Input:
    reading = by_size[size].reading
    if not by_size[size].has_images:
        is_line = (first := by_size[size].first_distribution) and first.kind == "line"
        return (redact_line if is_line else redact_cloud)({"upload": value["upload"]})
    resolutions = {str(other): _encode_image(loaded, position) for other, loaded in by_size.items()}
    upload = {"name": value["upload"]["name"], "options": {}}
    if isinstance(reading, PixelReading):
        data = encode_shared_photograph(reading.load_detail(position))
        return {"upload": upload | {"data": data, "resolutions": resolutions}}
    others = {"resolutions": resolutions} if len(set(resolutions.values())) > 1 else {}
    return {"upload": upload | {"data": resolutions[str(size)]} | others}


def _encode_image(loaded: LoadedSequence, position: int) -> bytes:
    if isinstance(loaded.reading, PixelReading):
        return encode_image(loaded.reading.images[position])
    grid = loaded.reading.distributions[position]
    assert isinstance(grid, Grid)
    return encode_grid(grid)


SEQUENCE_PAGE = PageDefinition(
    "sequence", "Sequence", "sequence.py", SequenceModel, build_figures, _redact_inputs
)
