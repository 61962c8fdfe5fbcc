"""Loads stored inputs as a page compares them. Nothing here calls Streamlit, so any thread may use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from otviz import InputError
from otviz.core.arrays import Ints
from otviz.io.reading import combine_units
from otviz.presets.radar import RADAR_FRAMES
from otviz.ui.inputs import D, Input, InputKind, LoadedInput, is_edited_upload, load_input


@dataclass(frozen=True)
class Pair(Generic[D]):
    source: D
    target: D
    unit: str
    key: str
    """A cache key that is equal for equal inputs."""
    names: tuple[str, str] = ("source", "target")
    dated: tuple[bool, ...] = ()
    """For each axis, whether both sides hold dates on it. Empty if no axis does."""
    row_numbers: tuple[Ints | None, Ints | None] = (None, None)
    """`LoadedInput.row_numbers` of the source and the target."""
    has_totals: bool = False
    """Whether each side's `total_mass` is the sum of a table's weights. Other totals are arbitrary."""
    has_measured_totals: bool = False
    """Whether each side's `total_mass` is a measured sum of weights, rows or pixels."""
    max_distance: float | None = None
    """As for `otviz.transport`, except that 0 stands for any distance too small to move mass."""
    normalize: bool = True
    load_details: Callable[[], Sequence[D]] = tuple
    """Loads both sides at the resolution of the display, for kinds that have one."""


def load_pair(kind: InputKind[D], source_value: Input, target_value: Input) -> Pair[D] | None:
    """Load two stored inputs, each adapted to the other. Returns None if either is empty or unreadable."""
    source = load_or_none(kind.adapt_to(target_value), source_value, [target_value])
    target = load_or_none(kind.adapt_to(source_value), target_value, [source_value])
    if source is None or target is None:
        return None
    return Pair(
        source.distribution,
        target.distribution,
        unit=combine_units([source.unit, target.unit]),
        key=f"{source.key} {target.key}",
        names=(format_title(source_value), format_title(target_value)),
        dated=source.dated if source.dated == target.dated else (),
        row_numbers=(source.row_numbers, target.row_numbers),
        has_totals=_has_total(source_value, source) and _has_total(target_value, target),
        has_measured_totals=all(map(_has_measured_total, (source_value, target_value))),
    )


def load_or_none(kind: InputKind[D], value: Input, peers: Sequence[Input] = ()) -> LoadedInput[D] | None:
    """Load one stored input. Returns None if it is empty or unreadable.

    `peers` are the other inputs of the comparison, which decide how a borderline image is read.
    """
    return try_load_input(kind, kind.align_values([value, *peers])[0])[0]


def try_load_input(kind: InputKind[D], value: Input) -> tuple[LoadedInput[D] | None, str | None]:
    """The result of `load_input`, and the message of its InputError if it raises one."""
    try:
        return load_input(kind, value), None
    except InputError as error:
        return None, str(error)


def format_title(value: Input) -> str:
    """The name of an input in headings and exports: its preset, or its file and selection."""
    if "upload" not in value:
        return "a drawing" if "drawing" in value else str(value.get("preset"))
    file_name, options = value["upload"]["name"], value["upload"]["options"]
    parts = [
        *(options.get("where") or {}).values(),
        *([options["weights"]] if options.get("weights") else options.get("columns") or ()),
    ]
    selection = ", ".join(str(part) for part in parts if part)
    title = f"{selection} in {file_name}" if selection else str(file_name)
    return f"{title}, edited" if is_edited_upload(value) else title


def _has_measured_total(value: Input) -> bool:
    is_measured = "upload" in value or value.get("preset") in RADAR_FRAMES
    return is_measured and "drawing" not in value and not is_edited_upload(value)


def _has_total(value: Input, loaded: LoadedInput[Any]) -> bool:
    reading = loaded.reading
    return not is_edited_upload(value) and reading is not None and reading.layout not in (None, "samples")
