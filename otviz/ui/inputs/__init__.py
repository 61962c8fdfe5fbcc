"""Converts a stored input to a distribution.

An input is plain data, which `schema.py` validates. `{}` is empty, and otherwise it has

- `"preset"`: a name, or `"upload"`: `{"name", "data", "options"}`, with the options of `otviz.read`;
- `"drawing"`: the editor's output, in the form that the module of its kind describes. It overlays the
  upload, which is retained.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from otviz import InputError
from otviz.core.arrays import Ints
from otviz.core.distributions import Distribution
from otviz.io.reading import Reading
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.render.thumbnails import Thumbnail
from otviz.ui.inputs.schema import Input as Input
from otviz.ui.inputs.schema import Upload, check_stored_form
from otviz.ui.state.store import compute_digest

D = TypeVar("D", bound=Distribution)


@dataclass(frozen=True)
class LoadedInput(Generic[D]):
    distribution: D
    unit: str = "data units"
    notes: tuple[str, ...] = ()
    key: str = ""
    """A cache key that is equal for equal inputs, colors included."""
    summary: str = ""
    """How an upload was read."""
    dated: tuple[bool, ...] = ()
    """For each axis whether it holds dates; empty if none does."""
    row_numbers: Ints | None = None
    """For each point its row in the uploaded table, counted from 1, or 0 if it was drawn."""
    reading: Reading | None = None
    """The reader's result for an upload, before any edit."""


class InputKind(Protocol[D]):
    """The operations on one kind of input. Implement it as a frozen dataclass: cache keys use its `repr`."""

    name: ClassVar[str]
    """The `kind` of its distributions, and the name of its editor's script in `web/`."""
    column_count: ClassVar[int]
    """The number of coordinate columns that it takes from a table, or 0 if it reads cells as pixels."""

    def get_thumbnails(self) -> dict[str, Thumbnail]:
        """A thumbnail for each preset name."""

    def build_distribution(self, value: Input) -> LoadedInput[D] | None:
        """Returns None if `value` has no mass. Call `load_input`, which caches the result."""

    def may_read(self, upload: Upload) -> bool:
        """Whether some reader options could make `upload` a distribution of this kind."""

    def align_values(self, values: Sequence[Input]) -> list[Input]:
        """The inputs of one comparison with consistent reader options. Load them, but never store them."""

    def get_editor_content(self, value: Input) -> dict[str, Any]:
        """The payload from which the editor's script draws `value`."""

    def apply_edit(self, value: Input, drawing: Any) -> Input:
        """The input that results when the editor, showing `value`, sends `drawing`."""

    def adapt_to(self, other: Input) -> "InputKind[D]":
        """A copy whose presets and empty editor take the range or the background of the input `other`."""


def get_preset_name(value: Input, preset_names: Container[str]) -> str:
    """The preset of `value`. Raises InputError if it is not in `preset_names`, as in a mistyped link."""
    name: str = value["preset"]
    if name not in preset_names:
        raise InputError(f"There is no example called {name!r}. Pick another.")
    return name


def is_edited_upload(value: Input) -> bool:
    return "upload" in value and ("drawing" in value or "layers" in value["upload"])


def remove_drawing(value: Input) -> Input:
    return {name: part for name, part in value.items() if name != "drawing"}


def load_input(kind: InputKind[D], value: Input) -> LoadedInput[D] | None:
    """Load a stored input through a cache that all sessions share.

    Parameters
    ----------
    kind : InputKind
        The kind of distribution to build, with its resolution or range.
    value : Input
        The stored input. It is not modified.

    Returns
    -------
    LoadedInput or None
        None if `value` has no mass.

    Raises
    ------
    InputError
        If `value` fails its schema, its preset is unknown, or the upload or the drawing is unreadable.
    """
    loaded: LoadedInput[D] | None = _load_cached(compute_digest([repr(kind), value]), kind, value)
    return loaded


@memoize(CacheBudget.LOADED_INPUTS)
def _load_cached(key: str, kind: InputKind[Any], value: Input) -> LoadedInput[Any] | None:
    check_stored_form(kind.name, value)
    loaded = kind.build_distribution(value)
    if loaded and is_edited_upload(value):
        loaded = replace(loaded, summary=f"Edited. From the file: {loaded.summary}")
    return loaded and replace(loaded, key=key)
