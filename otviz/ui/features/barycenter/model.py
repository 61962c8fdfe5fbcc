"""The stored state of the barycenter page."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from otviz.presets.images import SHAPES
from otviz.ui.features.barycenter.entries import MAX_WEIGHT, Entry, create_entries, create_entries_validator
from otviz.ui.inputs.schema import CloudInputValue, ImageInputValue, LineInputValue
from otviz.ui.state.model import PageModel, restrict_to

IMAGE_SIZES = (64, 128, 256)
SHAPE_COUNTS = (2, 3, 5, 10, 20, 50, 100, 200)


class Example(StrEnum):
    """Links and decks store these values. The page has its own labels for them."""

    IMAGES = "Images"
    LINES = "1D"
    POINTS = "Points"
    RANDOM_SHAPES = "Many shapes"


class View(StrEnum):
    SINGLE = "one"
    LATTICE = "sheet"


ENTRY_FIELDS = {Example.IMAGES: "images", Example.LINES: "lines", Example.POINTS: "points"}
"""The field that holds the entries of each example that has any."""


def _create_preset_entries(*preset_names: str) -> list[Entry]:
    return create_entries([{"preset": name} for name in preset_names])


class BarycenterModel(PageModel):
    example: Example = Example.IMAGES
    images: Annotated[list[Entry], create_entries_validator(ImageInputValue)] = _create_preset_entries(
        "Star", "Heart", "Ring"
    )
    lines: Annotated[list[Entry], create_entries_validator(LineInputValue)] = _create_preset_entries(
        "Bell", "Two peaks", "Block"
    )
    points: Annotated[list[Entry], create_entries_validator(CloudInputValue)] = _create_preset_entries(
        "Blob", "Ring", "Lattice"
    )
    selected: int = 1
    """The id of the entry in the editor."""
    size: Annotated[int, restrict_to(IMAGE_SIZES)] = 128
    view: View = View.SINGLE
    tour: bool = True
    """Whether autoplay is on."""
    paused: dict[str, list[Annotated[float, Field(ge=0, lt=MAX_WEIGHT)]]] = Field(default_factory=dict)
    """By entry field, the weights at which the autoplay was paused or a lattice cell was opened."""
    shape: Annotated[str, restrict_to(tuple(SHAPES))] = "Disc"
    count: Annotated[int, restrict_to(SHAPE_COUNTS)] = 50
    seed: Annotated[int, Field(ge=0)] = 0

    def get_entries(self) -> list[Entry]:
        """Return the entries of `example`, which must be in ENTRY_FIELDS."""
        entries: list[Entry] = getattr(self, ENTRY_FIELDS[self.example])
        return entries

    def get_paused_weights(self) -> list[float] | None:
        """Return the weights that the figure shows in place of those of `get_entries()`, if any."""
        weights = self.paused.get(ENTRY_FIELDS[self.example], [])
        return weights if len(weights) == len(self.get_entries()) and any(weights) else None
