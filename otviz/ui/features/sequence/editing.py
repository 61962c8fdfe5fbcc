"""Changes to the page's stored inputs: adding files, splitting a table, reordering and reader options."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from otviz import InputError
from otviz.io import ImageFile, Options, TableFile
from otviz.io.formats import detect_image_format
from otviz.io.pixels import Calibration
from otviz.io.reading import prefix_errors
from otviz.io.sequence.hyperstacks import select_hyperstack_pages
from otviz.io.sequence.inputs import (
    MAX_INPUT_COUNT,
    MIN_INPUT_COUNT,
    check_input_count,
    choose_group_column,
    list_year_columns,
    split_file,
    split_table,
)
from otviz.io.sequence.order import get_natural_key
from otviz.presets.sequences import SEQUENCES
from otviz.ui.features.sequence.model import USER_FILES, SequenceModel
from otviz.ui.inputs import Input, LoadedInput
from otviz.ui.inputs.files import open_upload, update_options
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.selection import apply_default_options, filter_rows, list_group_columns
from otviz.ui.state.store import ModelState, State, compute_digest

SequenceState = ModelState[SequenceModel]

_UNDO_KEY = "sequence-undo"
_INPUT_FIELDS = ("example", "inputs", "orders", "split_by", "unit", "mode", "max_distance", "keep_totals")
_PER_INPUT_OPTIONS = ("page", "sheet", "size")


@dataclass(frozen=True)
class UploadKind(LineInput):
    """Accepts a table that reads as 1D, and any image: images are read, and questioned, all together."""

    def may_read(self, upload: Upload) -> bool:
        return isinstance(open_upload(upload), TableFile)

    def build_distribution(self, value: Input) -> LoadedInput[Any] | None:
        file = open_upload(value["upload"])
        if isinstance(file, TableFile):
            return super().build_distribution(value)
        with prefix_errors(file.name):  # The answer decides which pages become inputs, so it comes first.
            select_hyperstack_pages(file, value["upload"]["options"].get("page"))
        return None


def add_uploads(state: SequenceState, values: Sequence[Input]) -> None:
    """Separate files join those of their type. A stack or a table of groups replaces the inputs."""
    model = state.model
    first_upload = values[0]["upload"]
    is_table = isinstance(open_upload(first_upload), TableFile)
    can_append = _can_append(model, is_table)
    if len(values) == 1 and not (is_table and can_append):
        parts, split_by = _split_upload(first_upload)
        if len(parts) > 1 or is_table:
            _replace_inputs(state, parts, split_by)
            return
    added = sorted(values, key=_get_name_key)
    if not can_append:
        _replace_inputs(state, added, None)
        return
    kept = [model.inputs[index] for index in model.get_order()]
    if not is_table:
        shared = {"options": _get_shared_options(model.inputs[0]["upload"]["options"])}
        added = [{"upload": value["upload"] | shared} for value in added]
    # The browser may deliver one selection of files in several parts.
    inputs = (
        sorted(kept + added, key=_get_name_key) if kept == sorted(kept, key=_get_name_key) else kept + added
    )
    _set_inputs(state, inputs, None)
    calibration = _find_common_calibration(model.inputs[:1])
    is_applied = calibration and calibration.pixel_size == inputs[0]["upload"]["options"].get("pixel_size")
    if is_applied and _find_common_calibration(added) != calibration:
        change_options(state, {"pixel_size": None})


def set_order(state: SequenceState, order: Sequence[int]) -> None:
    """`order` holds the indices of the open example's inputs that are to play."""
    model = state.model
    orders = {name: other for name, other in model.orders.items() if name != model.example}
    is_default = list(order) == list(range(model.count_inputs()))
    state["orders"] = orders if is_default else orders | {model.example: list(order)}


def select_example(state: SequenceState, name: str) -> None:
    """The mode and the maximum distance suit one set of inputs only."""
    max_distance = SEQUENCES[name].max_distance if name in SEQUENCES else None
    state["example"], state["mode"] = name, "auto"
    state["max_distance"], state["keep_totals"] = max_distance, max_distance is not None


def change_options(state: SequenceState, changes: dict[str, Any]) -> None:
    """Apply `changes` to every input. None removes an option."""
    state["inputs"] = [
        value | {"upload": update_options(value["upload"], changes)} for value in state.model.inputs
    ]


def get_template(model: SequenceModel) -> Upload:
    """The upload whose options the reading panel shows: the first, without what selects it in its file."""
    upload: Upload = model.inputs[0]["upload"]
    where = {
        name: value
        for name, value in (upload["options"].get("where") or {}).items()
        if name != model.split_by
    }
    return update_options(upload, {"where": where or None})


def set_table_options(state: SequenceState, options: dict[str, Any], split_by: str | None) -> None:
    """`options` replace those of `get_template`. Raises InputError, and then changes nothing."""
    model, template = state.model, get_template(state.model)
    if split_by is None:
        old_options = template["options"]
        names = (name for name in old_options | options if options.get(name) != old_options.get(name))
        change_options(state, {name: options.get(name) for name in names})
        return
    parts = _split_table(template | {"options": options}, split_by)
    check_input_count(len(parts))
    if split_by == model.split_by and len(parts) == len(model.inputs):
        state["inputs"] = parts  # The user's order still applies.
    else:
        _set_inputs(state, parts, split_by)


def set_table_dimension(state: SequenceState, dimension: int) -> None:
    template, split_by = get_template(state.model), state.model.split_by
    options = {
        name: value
        for name, value in template["options"].items()
        if name not in ("columns", "weights", "layout")
    }
    upload = apply_default_options(
        template | {"options": options | {"exclude": [split_by] if split_by else []}}, dimension
    )
    set_table_options(state, upload["options"], split_by)


def can_undo(state: SequenceState) -> bool:
    """Whether an upload has replaced the user's inputs, which have not been edited since."""
    return bool(state.transient.get(_UNDO_KEY, ("",))[0] == compute_digest(state["inputs"]))


def undo_replacement(state: SequenceState) -> None:
    if can_undo(state):
        for name, value in state.transient.pop(_UNDO_KEY)[1].items():
            state[name] = value


def clear_inputs(state: SequenceState) -> None:
    _replace_inputs(state, [], None)


def _can_append(model: SequenceModel, is_table: bool) -> bool:
    if model.example != USER_FILES or not model.inputs or model.split_by is not None:
        return False
    upload = model.inputs[0]["upload"]
    with suppress(InputError):
        return isinstance(open_upload(upload), TableFile) == is_table and "page" not in upload["options"]
    return False


def _split_upload(upload: Upload) -> tuple[list[Input], str | None]:
    """The inputs in `upload`, and the value of `split_by`."""
    file, options = open_upload(upload), cast("Options", upload["options"])
    if isinstance(file, ImageFile):
        return [{"upload": upload | {"options": part}} for part in split_file(file, options)], None
    table = file.select_table(options)
    if {"x", "y"} <= set(map(str.lower, table.numeric_names)) and not options.get("weights"):
        upload = apply_default_options(update_options(upload, {"columns": None}), 2)
        options = cast("Options", upload["options"])
    candidates = [
        name
        for name in list_group_columns(table, upload["options"])
        if name not in (options.get("columns") or ())
    ]
    with suppress(InputError):
        selection = {"where": options.get("where") if list_year_columns(table) else None}
        candidates.insert(0, choose_group_column(table, cast("Options", selection)) or "")
    for split_by in candidates:
        if MIN_INPUT_COUNT <= len(parts := _split_table(upload, split_by)) <= MAX_INPUT_COUNT:
            return parts, split_by
    return [{"upload": upload}], None


def _split_table(upload: Upload, split_by: str) -> list[Input]:
    table = open_upload(upload).select_table(upload["options"])
    parts = split_table(table, upload["options"], split_by or None)
    if split_by and parts:  # The grouping column can no longer be a coordinate.
        upload = filter_rows(upload, table, dict(parts[0]["where"] or {}))
        parts = split_table(table, upload["options"], split_by)
    return [{"upload": upload | {"options": part}} for part in parts]


def _replace_inputs(state: SequenceState, inputs: list[Input], split_by: str | None) -> None:
    previous: State = {name: state[name] for name in _INPUT_FIELDS}
    calibration = _find_common_calibration(inputs)
    _set_inputs(state, inputs, split_by)
    select_example(state, USER_FILES)
    state["unit"] = calibration.unit if calibration else ""
    if calibration:
        change_options(state, {"pixel_size": calibration.pixel_size})
    if previous["inputs"]:
        state.transient[_UNDO_KEY] = compute_digest(state["inputs"]), previous


def _find_common_calibration(inputs: Sequence[Input]) -> Calibration | None:
    """The pixel size that every file of `inputs` records, if they agree."""
    uploads = {value["upload"]["data"]: value["upload"] for value in inputs}
    calibrations = set(map(_read_calibration, uploads.values()))
    return calibrations.pop() if len(calibrations) == 1 else None


def _read_calibration(upload: Upload) -> Calibration | None:
    if detect_image_format(upload["data"]) != "TIFF":  # Other files need not be decoded.
        return None
    file = open_upload(upload)
    return file.calibration if isinstance(file, ImageFile) else None


def _set_inputs(state: SequenceState, inputs: list[Input], split_by: str | None) -> None:
    if len(inputs) > MAX_INPUT_COUNT:
        check_input_count(len(inputs))
    state["orders"] = {name: order for name, order in state["orders"].items() if name != USER_FILES}
    state["inputs"], state["split_by"] = inputs, split_by


def _get_shared_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in _PER_INPUT_OPTIONS}


def _get_name_key(value: Input) -> tuple[list[str | int], str]:
    return get_natural_key(value["upload"]["name"])
