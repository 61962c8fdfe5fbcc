"""The base class of each page's typed state, and its validation."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

PlayerSettings = dict[str, Any]
"""`view`, `speed`, `bounce` and `region`. The player ignores what it cannot use."""


class PageModel(BaseModel):
    """A field's name is a key in saved decks and links, and its value is what JSON holds, or bytes.

    Every field has a default. Use `TypedDict` and `StrEnum` for structure, and no nested model.
    """

    model_config = ConfigDict(frozen=True, validate_default=True, allow_inf_nan=False)

    @classmethod
    def parse_values(cls, values: Mapping[str, Any]) -> tuple[Self, set[str]]:
        """The model of `values`, and the names of the invalid ones, which take their defaults."""
        invalid_names: set[str] = set()
        while True:
            try:
                valid_values = {name: value for name, value in values.items() if name not in invalid_names}
                return cls.model_validate(valid_values), invalid_names
            except ValidationError as error:
                names = {str(detail["loc"][0]) for detail in error.errors() if detail["loc"]} & values.keys()
                if names <= invalid_names:  # a fault of the model itself
                    raise
                invalid_names |= names


def restrict_to(options: Sequence[Any]) -> AfterValidator:
    """For a field with a fixed set of values: `p: Annotated[float, restrict_to((1, 1.5, 2))] = 2`."""
    return AfterValidator(lambda value: options[options.index(value)])
