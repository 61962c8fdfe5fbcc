"""A barycenter's weighted inputs as the store holds them: a list of `{"id", "input", "weight"}`.

An entry that is one group of a table also has `"group_by"`, the column that it was split on. The other
conditions in its `where` are the user's row filter.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, NotRequired, TypeVar

from pydantic import Field, PlainValidator, StrictInt, StrictStr, TypeAdapter
from typing_extensions import TypedDict

from otviz.ui.inputs import Input

MIN_INPUT_COUNT, MAX_INPUT_COUNT = 2, 100
MAX_WEIGHT = 1e300
"""The sum of MAX_INPUT_COUNT such weights is finite."""

Entry = dict[str, Any]
_InputValue = TypeVar("_InputValue")


class _StoredEntry(TypedDict, Generic[_InputValue]):
    id: StrictInt
    input: _InputValue
    weight: Annotated[float, Field(strict=True, gt=-MAX_WEIGHT, lt=MAX_WEIGHT)]
    """A negative weight is valid here, so that `require_weights` can name its input."""
    group_by: NotRequired[StrictStr]


def create_entries_validator(input_type: Any) -> PlainValidator:
    """Return a validator of entries whose inputs have `input_type`. It returns its argument."""
    adapter: TypeAdapter[Any] = TypeAdapter(list[_StoredEntry[input_type]], config={"strict": True})

    def validate_entries(entries: Any) -> Any:
        ids = {entry["id"] for entry in adapter.validate_python(entries)}
        if not MIN_INPUT_COUNT <= len(ids) == len(entries) <= MAX_INPUT_COUNT:
            raise ValueError(f"expected {MIN_INPUT_COUNT} to {MAX_INPUT_COUNT} entries with distinct ids")
        return entries

    return PlainValidator(validate_entries)


def create_entries(inputs: Sequence[Input]) -> list[Entry]:
    """Return entries that give `inputs` equal weights."""
    return [{"id": entry_id, "input": value, "weight": 1} for entry_id, value in enumerate(inputs, 1)]


def get_row_filter(entry: Entry) -> dict[str, Any]:
    """Return the `where` option of the entry's upload, or an empty dict."""
    return dict(entry["input"].get("upload", {}).get("options", {}).get("where") or {})


def find_entry_index(entries: Sequence[Entry], entry_id: int) -> int:
    """Return the index of the entry with `entry_id`, or 0 if there is none."""
    return next((index for index, entry in enumerate(entries) if entry["id"] == entry_id), 0)
