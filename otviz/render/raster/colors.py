"""The colors that depend on t. `web/theme.js` defines the same ones for the browser."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otviz.render.palette import MAX_FOREGROUND_FRACTION, MIDDLE, PURE_COLOR_INTENSITY, SOURCE, TARGET, Color
from otviz.render.primitives import ThemeColor

Scheme = dict[str, Color]


def resolve_color(name: ThemeColor, scheme: Scheme, t: float) -> Color:
    """Return the RGB value of the color `name` at time `t`."""
    if name not in ("blend", "highlight"):
        return {"source": SOURCE, "target": TARGET, **scheme}[name]
    color = _interpolate_colors(t, (0, 0.5, 1), [SOURCE, MIDDLE, TARGET])
    red, green, blue = (color if name == "blend" else apply_colormap(0.9, color, scheme)).tolist()
    return red, green, blue


def apply_colormap(intensities: ArrayLike, color: ArrayLike, scheme: Scheme) -> NDArray[np.uint8]:
    """Map `intensities` in 0..1 to RGB: from the background, through `color`, toward the foreground."""
    max_color = np.add(color, MAX_FOREGROUND_FRACTION * np.subtract(scheme["foreground"], color))
    return _interpolate_colors(
        intensities, (0, PURE_COLOR_INTENSITY, 1), [scheme["background"], color, max_color]
    )


def _interpolate_colors(values: Any, stops: tuple[float, ...], colors: list[Any]) -> NDArray[np.uint8]:
    channels = [np.interp(values, stops, channel) for channel in np.transpose(colors)]
    return np.stack(channels, axis=-1).round().astype(np.uint8)
