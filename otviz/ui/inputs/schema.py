"""The stored forms of an input, as field types for a page's pydantic model.

Validation checks types, lengths and bounds, and returns the very dict that it was given, unknown keys
included. What depends on content, such as an unknown preset or an undecodable file, is left to
`load_input`, which raises only InputError for a validated input.
"""

from typing import Annotated, Any, NotRequired

from pydantic import (
    Field,
    PlainValidator,
    Strict,
    StrictBool,
    StrictBytes,
    StrictStr,
    TypeAdapter,
    ValidationError,
)
from typing_extensions import TypedDict  # pydantic rejects typing.TypedDict before Python 3.12

from otviz import InputError
from otviz.io.reading import Separator

DAMAGED_DRAWING_MESSAGE = "This drawing is damaged. Undo, or clear the pad."
_DAMAGED_INPUT_MESSAGE = "This input is damaged. Pick an example, or upload the file again."

Input = dict[str, Any]
"""One stored input. The package docstring describes its keys."""
Upload = dict[str, Any]
"""The `"upload"` of an input: a file's `name` and `data`, and the `options` of `otviz.read`."""

_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
_Mass = Annotated[_Number, Field(ge=0)]
_Fraction = Annotated[_Number, Field(ge=0, le=1)]
_Count = Annotated[int, Field(strict=True, ge=0, le=2**31)]
_Bound = Annotated[_Number, Field(ge=-1e300, le=1e300)]  # so that a width times a bar index is finite
_Interval = tuple[_Bound, _Bound]
_Crop = tuple[_Fraction, _Fraction, _Fraction, _Fraction]
_Column = StrictStr | _Count
_Cell = StrictStr | _Number


class _Options(TypedDict, total=False):
    """The JSON forms of `otviz.io.Options`. The reader checks names and the other choices."""

    mass_from: StrictStr | None
    threshold: _Fraction | None
    crop: _Crop | None
    background: StrictStr | None
    negative: StrictStr | None
    page: Annotated[_Count, Field(ge=1)] | None
    pixel_size: _Mass | None
    sheet: StrictStr | None
    columns: list[_Column] | None
    weights: _Column | None
    exclude: list[_Column] | None
    where: dict[StrictStr, _Cell] | None
    layout: StrictStr | None
    decimal: StrictStr | None
    dates: StrictStr | None
    first_year: Annotated[_Count, Field(ge=1, le=9900)] | None
    header: StrictBool | None
    header_row: _Count | None
    totals: StrictStr | None
    missing: list[_Cell] | _Cell | None
    separator: Separator | None
    encoding: Annotated[StrictStr, Field(pattern="^[ -~]*$")] | None


class _Layer(TypedDict):
    png: StrictBytes
    crop: _Crop
    box: tuple[_Number, _Number, _Number, _Number]


class _Upload(TypedDict):
    name: StrictStr
    data: StrictBytes
    options: _Options
    layers: NotRequired[list[_Layer]]
    auto_mode: NotRequired[StrictBool]
    palette: NotRequired[StrictBytes]
    resolutions: NotRequired[dict[Annotated[StrictStr, Field(pattern="^[0-9]{1,6}$")], StrictBytes]]


class _LineDrawing(TypedDict):
    heights: Annotated[list[_Mass | Annotated[list[_Mass | None], Strict()] | None], Field(min_length=1)]
    range: _Interval
    sample_mass: NotRequired[_Mass]
    dates: NotRequired[StrictBool]
    unit: NotRequired[StrictStr]


class _CloudDrawing(TypedDict):
    points: list[tuple[_Number, _Number, _Mass]]
    frame: tuple[_Interval, _Interval]
    row_numbers: NotRequired[list[_Count]]
    dated: NotRequired[tuple[StrictBool, StrictBool] | tuple[()]]
    unit: NotRequired[StrictStr]


class _Input(TypedDict, total=False):
    preset: StrictStr
    upload: _Upload


class _ImageInput(_Input, total=False):
    drawing: StrictBytes


class _LineInput(_Input, total=False):
    drawing: _LineDrawing


class _CloudInput(_Input, total=False):
    drawing: _CloudDrawing


_ADAPTERS: dict[str, TypeAdapter[Any]] = {
    "grid": TypeAdapter(_ImageInput),
    "palette": TypeAdapter(_ImageInput),
    "line": TypeAdapter(_LineInput),
    "cloud": TypeAdapter(_CloudInput),
}


def check_stored_form(kind_name: str, value: Any) -> None:
    """Raise InputError unless `value` is a valid input of the kind called `kind_name`."""
    try:
        _ADAPTERS[kind_name].validate_python(value)
    except ValidationError as error:
        is_drawing = not {"drawing", "layers"}.isdisjoint(error.errors()[0]["loc"])
        raise InputError(DAMAGED_DRAWING_MESSAGE if is_drawing else _DAMAGED_INPUT_MESSAGE) from error


def _create_validator(kind_name: str) -> PlainValidator:
    def validate_value(value: Any) -> Any:
        _ADAPTERS[kind_name].validate_python(value)
        return value

    return PlainValidator(validate_value)


ImageInputValue = Annotated[Input, _create_validator("grid")]
LineInputValue = Annotated[Input, _create_validator("line")]
CloudInputValue = Annotated[Input, _create_validator("cloud")]
