"""How the commands treat each kind of distribution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from otviz.core.distributions import Distribution, Grid, Kind
from otviz.core.grid_alignment import describe_grid_unit, fit
from otviz.io.reading import combine_units


@dataclass(frozen=True)
class KindSpec:
    """The defaults suit points, whose coordinates are those of their tables."""

    views: tuple[str, ...] = ()
    """The values of `otviz morph --view`."""
    align: Callable[[Sequence[Any]], Sequence[Distribution]] = list
    """Put the distributions of one comparison in common coordinates."""
    describe_unit: Callable[[Sequence[Any], Sequence[str]], str] = lambda _, units: combine_units(units)
    """Return the unit of distances, given the distributions and the units of their files."""
    describe_barycenter: Callable[[Any, str], str] = lambda _barycenter, _unit: ""
    """Return what the saved file cannot say about a barycenter, given its unit."""


def _describe_resolution(grid: Grid, unit: str) -> str:
    height, width = grid.shape
    message = f"The barycenter is {width}×{height}, and each of its pixels spans {grid.spacing:g} {unit}."
    return "" if grid.spacing == 1 else message


KIND_SPECS: dict[Kind, KindSpec] = {
    "grid": KindSpec(
        views=("picture", "density", "particles", "arrows", "balance"),
        align=fit,
        describe_unit=lambda grids, _: describe_grid_unit(grids),
        describe_barycenter=_describe_resolution,
    ),
    "cloud": KindSpec(views=("plan", "points")),
    "line": KindSpec(),
}
