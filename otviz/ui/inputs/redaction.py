"""Reduces an upload to the values or pixels on screen, without changing its distribution.

An upload that cannot be read shows nothing, so it becomes the empty input.
"""

from collections.abc import Sequence
from typing import Any, cast

from otviz import InputError
from otviz.io import Options, TableFile, encode_grid
from otviz.io.grid_file import decode_grid, is_grid_file
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.ui.inputs import Input, load_input, remove_drawing
from otviz.ui.inputs.alignment import align_inputs
from otviz.ui.inputs.bars import parse_bars
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.files import open_upload, resolve_options
from otviz.ui.inputs.grid import GridInput, select_resolution
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.schema import check_stored_form
from otviz.ui.state.store import compute_digest


def redact_line(value: Input) -> Input:
    """`value` with only the selected samples that no stroke has replaced."""
    if "upload" not in value:
        return value
    try:
        check_stored_form("line", value)
        samples = load_input(LineInput(), remove_drawing(value))
        point_mask = None
        if samples and "drawing" in value:
            point_mask = parse_bars(value["drawing"]).get_retained_mask(samples.distribution.points)
            if not point_mask.any():
                return {"drawing": value["drawing"]}
        return value | {"upload": _extract_table(value["upload"], point_mask)}
    except InputError:
        return {}


def redact_line_pair(source: Input, target: Input) -> dict[str, Input]:
    return {"source": redact_line(source), "target": redact_line(target)}


def redact_cloud(value: Input) -> Input:
    if "upload" not in value:
        return value
    if "drawing" in value:  # The drawing holds all remaining points.
        return {"drawing": value["drawing"]}
    try:
        load_input(CloudInput(), value)
        return {"upload": _extract_table(value["upload"], None)}
    except InputError:
        return {}


def redact_images(values: Sequence[Input], size: int, other_sizes: Sequence[int] = ()) -> list[Input]:
    """The inputs of one comparison, each upload as its grid at `size`, with its crop and strokes applied.

    Grids at `other_sizes` are stored beside it, so that those resolutions keep their numbers too.
    """
    return [
        _redact_image(compute_digest([value, size, other_sizes]), value, size, other_sizes)
        if "upload" in value
        else value
        for value in align_inputs(values)
    ]


@memoize(CacheBudget.REDACTED_IMAGES)
def _redact_image(_key: str, value: Input, size: int, other_sizes: Sequence[int]) -> Input:
    upload = value["upload"]
    try:
        if (data := _encode_image(value, size)) is None:
            return {}
        encoded = {str(other): _encode_image(value, other) for other in other_sizes}
    except InputError:
        return {}
    redacted = {"name": upload["name"], "data": data, "options": {}}
    resolutions = {name: other for name, other in encoded.items() if other is not None}
    has_others = any(other != data for other in resolutions.values())
    return {"upload": redacted | {"resolutions": resolutions} if has_others else redacted}


def _encode_image(value: Input, size: int) -> bytes | None:
    loaded = load_input(GridInput(size), value)
    if loaded is None:
        return None
    upload = select_resolution(value["upload"], size)
    is_unchanged = not ("drawing" in value or "layers" in upload or upload["options"])
    data: bytes = upload["data"]
    if is_unchanged and is_grid_file(data) and decode_grid(data).shape == loaded.distribution.shape:
        return data  # Encoding it again would degrade its colors.
    return encode_grid(loaded.distribution)


def _extract_table(upload: dict[str, Any], point_mask: Any) -> dict[str, Any]:
    file = open_upload(upload)
    assert isinstance(file, TableFile)
    data, options = file.extract_selection(cast("Options", resolve_options(upload)), point_mask=point_mask)
    return {"name": upload["name"], "data": data, "options": dict(options)}
