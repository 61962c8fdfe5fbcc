"""The options of an export."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from otviz.core.errors import InputError
from otviz.render.palette import SCHEMES

Region = Sequence[Sequence[float]]
"""Brush centers (x, y), as fractions of the square panel in which the player centers the plot area."""

SPEEDS = (0.25, 0.5, 1, 2)
SHAPES = ("auto", "wide", "square", "tall")
_PLAYER_SETTINGS = ("view", "bounce", "speed", "region")


@dataclass(frozen=True)
class Look:
    """The appearance of an exported morph.

    Parameters
    ----------
    mixture : bool
        Whether the Euclidean mixture is shown beside the geodesic.
    scheme : {"light", "dark"}
    view : str, optional
        "picture", "density", "particles" or "arrows" for images; "plan" or "points" for clouds. By
        default, the first that the morph has.
    bounce : bool
        Whether playback runs forwards and then backwards.
    speed : {0.25, 0.5, 1, 2}
    region : sequence of (x, y)
        Brush centers, as fractions of the player's panel. In an image morph, the mass that starts under
        the brush is highlighted.
    shape : {"auto", "wide", "square", "tall"}
        Of a frame: 16:9, 1:1 or 9:16. "auto" follows the panels.
    labels : bool
        Whether frames have titles, a time bar and margins.
    """

    mixture: bool = True
    scheme: str = "light"
    view: str | None = None
    bounce: bool = True
    speed: float = 1
    region: Region = ()
    shape: str = "auto"
    labels: bool = True

    def __post_init__(self) -> None:
        if self.scheme not in SCHEMES:
            raise InputError(f"The scheme is {self.scheme!r}. Choose 'light' or 'dark'.")
        if self.speed not in SPEEDS:
            raise InputError(f"`speed` is {self.speed!r}; expected one of {SPEEDS}.")
        if self.shape not in SHAPES:
            raise InputError(f"`shape` is {self.shape!r}; expected one of {SHAPES}.")
        if not _is_valid_region(self.region):
            raise InputError("`region` must be a sequence of finite (x, y) pairs.")

    def get_player_settings(self) -> dict[str, Any]:
        """Return the argument for `configure` in `web/player/player.js`."""
        settings = {name: getattr(self, name) for name in _PLAYER_SETTINGS}
        return settings | {"region": np.asarray(self.region, float).tolist()}

    def apply_player_settings(self, settings: Mapping[str, Any]) -> "Look":
        """Return a copy with the player's stored `settings`. Like the player, it ignores invalid values."""
        look = self
        for name in settings.keys() & _PLAYER_SETTINGS:
            with suppress(InputError):
                look = replace(look, **{name: settings[name]})
        return look


def _is_valid_region(region: Region) -> bool:
    try:
        centers = np.asarray(region, float)
    except (TypeError, ValueError, OverflowError):
        return False
    return centers.shape == (0,) or (centers.shape[1:] == (2,) and bool(np.isfinite(centers).all()))
