"""The stored state of the sequence page."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictInt

from otviz.core.pixels.morph import DEFAULT_COLOR_WEIGHT, MAX_COLOR_WEIGHT
from otviz.io.sequence.inputs import MAX_INPUT_COUNT
from otviz.presets.sequences import SEQUENCES
from otviz.ui.features.morph.max_distance import MaxDistanceModel
from otviz.ui.inputs import Input
from otviz.ui.inputs.schema import ImageInputValue
from otviz.ui.state.model import PlayerSettings, restrict_to

IMAGE_SIZES = (64, 128, 256)
USER_FILES = "Your files"
MAX_UNIT_LENGTH = 24


def _require_uploads(inputs: list[Input]) -> list[Input]:
    if not all("upload" in value and isinstance(value.get("label", ""), str) for value in inputs):
        raise ValueError("expected an upload, and at most a string as label, in each input")
    return inputs


class SequenceModel(MaxDistanceModel):
    example: Annotated[str, restrict_to((*SEQUENCES, USER_FILES))] = "Dividing cells"
    inputs: Annotated[
        list[ImageInputValue], Field(max_length=MAX_INPUT_COUNT), AfterValidator(_require_uploads)
    ] = Field(default=[])
    """The user's uploads. One with a `"label"` is named by it, and not by its file and options."""
    orders: dict[str, Annotated[list[StrictInt], Field(max_length=MAX_INPUT_COUNT)]] = Field(default={})
    """By example, the indices of the inputs that play, if the user has reordered or removed any."""
    split_by: str | None = None
    """If `inputs` are parts of one table: the column of their groups, or "" if each is a column."""
    unit: Annotated[str, Field(max_length=MAX_UNIT_LENGTH)] = ""
    """The name of the unit of the uploads' option `pixel_size`."""
    size: Annotated[int, restrict_to(IMAGE_SIZES)] = 128
    loop: bool = False
    mode: Annotated[str, restrict_to(("auto", "mass", "pixels"))] = "auto"
    color_weight: Annotated[float, Field(ge=0, le=MAX_COLOR_WEIGHT)] = DEFAULT_COLOR_WEIGHT
    keep_colors: bool = False
    player: PlayerSettings = Field(default={})

    def count_inputs(self) -> int:
        """Of the open example, with those that the user has removed."""
        return len(self.inputs if self.example == USER_FILES else SEQUENCES[self.example].labels)

    def get_order(self) -> list[int]:
        indices = range(self.count_inputs())
        return [index for index in dict.fromkeys(self.orders.get(self.example, indices)) if index in indices]

    def get_physical_unit(self) -> str:
        return self.unit.strip() if self.example == USER_FILES else SEQUENCES[self.example].unit
