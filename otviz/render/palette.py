"""The colors shared by the browser components, the Plotly charts and the exported files."""

Color = tuple[int, int, int]

# Blue against orange stays distinct in all common kinds of color blindness. Their linear
# interpolation is gray at the midpoint, so the gradient passes through violet.
SOURCE: Color = (43, 123, 222)
MIDDLE: Color = (163, 88, 201)
TARGET: Color = (232, 113, 22)

# The inputs of a barycenter, in order.
INPUTS: tuple[Color, ...] = (
    SOURCE,
    TARGET,
    (0, 158, 135),
    (214, 64, 120),
    (176, 146, 0),
    (96, 176, 222),
    (150, 104, 72),
    (120, 130, 150),
)

SCHEMES: dict[str, dict[str, Color]] = {
    "light": {
        "page": (255, 255, 255),
        "background": (245, 245, 242),
        "foreground": (28, 32, 41),
        "muted": (96, 102, 114),
        "line": (221, 222, 222),
    },
    "dark": {
        "page": (16, 18, 24),
        "background": (26, 29, 38),
        "foreground": (235, 237, 242),
        "muted": (158, 165, 179),
        "line": (52, 57, 70),
    },
}

# The colormap runs from the background at intensity 0 to the pure color at PURE_COLOR_INTENSITY.
# At intensity 1, MAX_FOREGROUND_FRACTION of the foreground is mixed in.
PURE_COLOR_INTENSITY = 0.72
MAX_FOREGROUND_FRACTION = 0.45

PALETTE = {
    "source": SOURCE,
    "middle": MIDDLE,
    "target": TARGET,
    "schemes": SCHEMES,
    "fullTone": PURE_COLOR_INTENSITY,
    "maxForegroundFraction": MAX_FOREGROUND_FRACTION,
}


def format_css_color(color: Color, opacity: float = 1.0) -> str:
    """Format `color` as an `rgba()` string for CSS and Plotly."""
    return "rgba({},{},{},{})".format(*color, opacity)
