"""The stored state of the lesson on duality."""

# ruff: noqa: RUF012  (pydantic copies the defaults)

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from otviz.core.blocks import Piles
from otviz.presets.lines import PILES
from otviz.render.palette import INPUTS
from otviz.ui.features.lessons.earth_mover.figure_data import POWERS
from otviz.ui.inputs.schema import ImageInputValue, LineInputValue
from otviz.ui.state.model import PageModel, PlayerSettings, restrict_to

MAP_EXAMPLES = {
    "One to two": {"source": [0, 0, 4, 0, 0], "target": [2, 0, 0, 0, 2]},
    "Example A": PILES["Example A"],
    "Equal piles": {"source": [2, 2, 0, 2, 0], "target": [0, 2, 2, 0, 2]},
}
MIN_SITE_COUNT, MAX_SITE_COUNT = 2, len(INPUTS)
_MAX_PILE_PRICE, _MAX_SITE_PRICE = 200, 10
_SIDES = {"source", "target"}


class PricePreset(StrEnum):
    ZERO = "zero"
    OPTIMAL = "optimal"


def _validate_piles(piles: dict[str, list[int]]) -> dict[str, list[int]]:
    if piles.keys() != _SIDES:
        raise ValueError(f"The piles have the keys {sorted(piles)}; expected source and target.")
    Piles(**piles)
    return piles


PilesValue = Annotated[dict[str, list[int]], AfterValidator(_validate_piles)]
PilePrices = dict[str, list[Annotated[int, Field(ge=-_MAX_PILE_PRICE, le=_MAX_PILE_PRICE)]]]
Site = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]
SitePrices = list[Annotated[float, Field(ge=0, le=_MAX_SITE_PRICE)]]


class DualityModel(PageModel):
    map_piles: PilesValue = MAP_EXAMPLES["One to two"]
    pile_map: list[int] | None = None
    """The target index of each source pile of `map_piles`, or None if every pile stays."""
    piles: PilesValue = PILES["Example A"]
    p: Annotated[int, restrict_to(POWERS)] = 1
    critic: bool = False
    """Whether the target's prices are the negatives of the source's. It applies for p = 1."""
    prices: PilePrices | PricePreset = PricePreset.ZERO
    source: ImageInputValue = {"preset": "Heart"}
    target: ImageInputValue = {"preset": "Star"}
    player: PlayerSettings = {}
    density: ImageInputValue = {"preset": "Heart"}
    sites: Annotated[list[Site], Field(min_length=MIN_SITE_COUNT, max_length=MAX_SITE_COUNT)] = [
        [0.36, 0.4],
        [0.6, 0.47],
        [0.84, 0.18],
        [0.3, 0.8],
    ]
    """(x, y) in the unit square, with y pointing down."""
    site_prices: SitePrices | PricePreset = PricePreset.ZERO
    line_source: LineInputValue = {"preset": "Long tail"}
    line_target: LineInputValue = {"preset": "Bell"}

    @field_validator("pile_map")
    @classmethod
    def _validate_pile_map(cls, pile_map: list[int] | None, info: ValidationInfo) -> list[int] | None:
        count = _count_piles(info, "map_piles")
        if pile_map is not None and (len(pile_map) != count or not set(pile_map) <= set(range(count))):
            raise ValueError(f"`pile_map` is {pile_map}; expected {count} indices below {count}.")
        return pile_map

    @field_validator("prices")
    @classmethod
    def _validate_prices(
        cls, prices: PilePrices | PricePreset, info: ValidationInfo
    ) -> PilePrices | PricePreset:
        count = _count_piles(info, "piles")
        if isinstance(prices, dict) and (
            prices.keys() != _SIDES or any(len(values) != count for values in prices.values())
        ):
            raise ValueError(f"`prices` is {prices}; expected {count} for each of source and target.")
        return prices

    @field_validator("site_prices")
    @classmethod
    def _validate_site_prices(
        cls, prices: SitePrices | PricePreset, info: ValidationInfo
    ) -> SitePrices | PricePreset:
        count = len(info.data.get("sites", ()))
        if isinstance(prices, list) and len(prices) != count:
            raise ValueError(f"`site_prices` has {len(prices)} values; expected {count}.")
        return prices


def _count_piles(info: ValidationInfo, name: str) -> int:
    """0 if the field `name` is invalid."""
    return len(info.data[name]["source"]) if name in info.data else 0
