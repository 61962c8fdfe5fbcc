"""Decide what in an image is mass: its opacity, its marks on a plain background, or its intensity.

A clear image has one interpretation. An ambiguous one is a weighted sum of several, which makes the mass a
continuous function of the image.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from otviz.io.background import (
    Background,
    apply_box_filter,
    find_backgrounds,
    get_sample_step,
    reduce_channels,
    score_linearly,
)
from otviz.io.pixels import Floats, Pixels
from otviz.io.reading import AmbiguityError, MassFrom

_LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_HALO = 0.4  # A pixel much fainter than its surroundings is noise beside a stroke.
_RINGING = 0.1  # Lossy compression leaves ringing beside an edge below this fraction of it.
_OUTLIER = 1.5  # In tolerances: six standard deviations. With nothing stronger near it, a speck is noise.
_WINDOW_SIZE = 15  # The neighborhood for both: a JPEG block to candidate side.
_MIN_ILLUMINATION = 0.05  # Of the brightest background. Dividing by less would amplify noise.
_SATURATED = 0.98  # Of full scale. Dithering and compression leave white within this.
_MASK_NOISE = 0.05  # Color differences inside a mask that compression and dithering explain.
_MAX_LUMA_ON_WHITE = 0.75  # A shape lighter than this is shown on black.

# Each pair is the measurement at which a criterion scores 0, and the one at which it scores 1.
_TRANSPARENCY = (0.02, 0.05)  # Less is a rounded corner or an edge, not a shape.
_CONTENT = (0.002, 0.008)  # Mean color difference inside a mask. Less is a few defective pixels.
_CONVEXITY = (0.94, 0.97)  # Area over that of the convex hull. Frames are convex, and silhouettes are not.
_CHROMA = (0.01, 0.05)  # Mean channel spread, of the mean intensity. Less is gray data stored as RGB.
_PAPER_INTENSITY = (0.15, 0.3)  # Of full scale. A dimmer plateau is a count or a label, not a scanned page.


@dataclass(frozen=True)
class Interpretation:
    """One way to take mass from an image. With a `background`, the marks on it are the mass."""

    mass_from: MassFrom
    weight: float = 1.0
    background: Background | None = None
    fill: Floats | None = None
    """The color behind transparent pixels, if the polarity was chosen. Otherwise it is the background."""


@dataclass(frozen=True)
class Mass:
    values: Floats
    colors: Floats
    background_color: Floats
    mass_from: MassFrom
    summary: str


def find_interpretations(
    pixels: Pixels,
    mass_from: MassFrom | Literal["auto"] = "auto",
    background: Literal["auto", "remove", "keep"] = "auto",
) -> list[Interpretation]:
    """Return the interpretations that the options allow, by descending weight. The weights sum to 1."""
    shape_weight = _score_shape(pixels) if mass_from == "auto" else float(mass_from == "opacity")
    if shape_weight and mass_from == "auto" and background != "auto" and score_content(pixels):
        shape_weight = 0.0
    interpretations = [Interpretation("opacity", shape_weight)]
    if shape_weight < 1:
        content = interpret_content(pixels, mass_from, background)
        interpretations += [
            replace(candidate, weight=candidate.weight * (1 - shape_weight)) for candidate in content
        ]
    return sorted(
        (candidate for candidate in interpretations if candidate.weight > 0),
        key=lambda candidate: -candidate.weight,
    )


def check_scan_ambiguity(pixels: Pixels, interpretations: list[Interpretation]) -> None:
    """Raise `AmbiguityError` for dark marks on gray, which a scanner and a microscope both produce.

    A background at full scale is a drawing's, since an instrument is exposed so as not to saturate.
    """
    backgrounds = (candidate.background for candidate in interpretations)
    if pixels.source_kind == "undeclared" and any(
        background and background.color.max() < _SATURATED for background in backgrounds
    ):
        raise AmbiguityError(
            "Dark marks on a gray background may be a scanned drawing, or measured values.",
            "Set the option background to 'remove' for a drawing, or to 'keep' for values.",
            "background",
            {"The dark marks are mass": "remove", "The values are mass": "keep"},
        )


def compute_mass(pixels: Pixels, interpretations: list[Interpretation]) -> Mass:
    """Sum the masses, each scaled to its weight. The dominant interpretation gives the colors."""
    parts = [(_compute_part(pixels, candidate), candidate.weight) for candidate in interpretations]
    parts = [(part, weight) for part, weight in parts if part.values.any()] or parts[:1]
    main = parts[0][0]
    if len(parts) == 1:
        return main
    total = sum(weight * float(part.values.sum()) for part, weight in parts)
    values = np.sum([part.values * (weight * total / part.values.sum()) for part, weight in parts], axis=0)
    terms = (f"{weight:.0%} {part.summary[0].lower()}{part.summary[1:]}" for part, weight in parts)
    return replace(main, values=values, summary=f"A close call, so a blend: {'; '.join(terms)}")


def score_content(pixels: Pixels) -> float:
    """Score whether the visible pixels differ in color: 0 for a flat shape."""
    step = get_sample_step(pixels.colors.shape)
    colors = pixels.colors[::step, ::step]
    opacity = np.ones(colors.shape[:2]) if pixels.opacity is None else pixels.opacity[::step, ::step]
    is_visible = opacity > opacity.max() / 2
    if not is_visible.any():
        return 0.0
    colors = colors[is_visible] / opacity[is_visible, None]
    differences = reduce_channels(np.abs(colors - np.median(colors, axis=0)))
    return score_linearly((differences - _MASK_NOISE).clip(0).mean(), _CONTENT)


def _score_shape(pixels: Pixels) -> float:
    """Score whether the opacity is the subject, rather than a frame around it."""
    if pixels.opacity is None:
        return 0.0
    if not pixels.opacity.any():
        return 1.0
    score = score_linearly(1 - pixels.opacity.mean() / pixels.opacity.max(), _TRANSPARENCY)
    content = score and score_content(pixels)
    return (
        score * (1 - content * score_linearly(_measure_convexity(pixels.opacity), _CONVEXITY))
        if content
        else score
    )


def _measure_convexity(opacity: Floats) -> float:
    from scipy.ndimage import binary_fill_holes
    from scipy.spatial import ConvexHull, QhullError

    step = get_sample_step(opacity.shape)
    is_inside = binary_fill_holes(apply_box_filter(opacity[::step, ::step, None])[..., 0] > opacity.max() / 2)
    try:
        hull = ConvexHull(np.argwhere(is_inside))
    except (QhullError, ValueError):  # No pixel, or one line of them.
        return 0.0
    return float(is_inside.sum() / (hull.volume + hull.area / 2))  # Pixels reach past their centers.


def interpret_content(
    pixels: Pixels, mass_from: str = "auto", background: str = "auto"
) -> list[Interpretation]:
    """Return the interpretations of the colors inside the mask."""
    intensity = Interpretation("dark" if mass_from == "dark" else "light")
    if background == "keep" or (background == "auto" and pixels.are_masses):
        return [intensity]
    fill = None if mass_from == "auto" else np.full(1, float(mass_from == "dark"))
    colors = _composite_colors(pixels, fill)
    drawings = []
    for candidate in find_backgrounds(colors, pixels.opacity if fill is None else None):
        polarity: MassFrom = "dark" if candidate.is_light else "light"
        if mass_from in ("auto", polarity):
            drawings.append(Interpretation(polarity, candidate.score, candidate, fill))
    if background == "remove" and drawings:
        return [replace(max(drawings, key=lambda candidate: candidate.weight), weight=1.0)]
    if pixels.source_kind != "display":
        drawings = [
            replace(candidate, weight=candidate.weight * _score_display(pixels, candidate))
            for candidate in drawings
        ]
    if mass_from == "auto" and pixels.source_kind == "display" and colors.min() == 1:
        intensity = Interpretation("dark")  # A blank page holds no mass.
    remainder = replace(intensity, weight=round(1 - sum(candidate.weight for candidate in drawings), 12))
    return [candidate for candidate in (*drawings, remainder) if candidate.weight > 0]


def _score_display(pixels: Pixels, drawing: Interpretation) -> float:
    """Score whether an array is in color or a scan, and so a picture rather than values."""
    spread = reduce_channels(pixels.colors) + reduce_channels(-pixels.colors)
    score = score_linearly(spread.mean() / (pixels.colors.mean() or 1), _CHROMA)
    if pixels.source_kind in ("array", "undeclared") and drawing.mass_from == "dark" and drawing.background:
        return max(score, score_linearly(drawing.background.color.max(), _PAPER_INTENSITY))
    return score


def _compute_part(pixels: Pixels, interpretation: Interpretation) -> Mass:
    if interpretation.background is not None:
        return _compute_marks(pixels, interpretation, interpretation.background)
    if interpretation.mass_from == "opacity":
        opacity = np.ones(pixels.colors.shape[:2]) if pixels.opacity is None else pixels.opacity
        fill = np.full(1, float(_compute_luma(pixels.colors).sum() <= _MAX_LUMA_ON_WHITE * opacity.sum()))
        summary = "Opacity is mass" + (", whatever the colors inside" if score_content(pixels) else "")
        return Mass(opacity, _composite_colors(pixels, fill), fill, "opacity", summary)
    if interpretation.mass_from == "dark":
        colors = _composite_colors(pixels, np.ones(1))
        return Mass(1 - _compute_luma(colors), colors, np.ones(1), "dark", "Darkness is mass, in every tone")
    is_gray_data = pixels.source_kind != "display" and pixels.colors.shape[2] == 1
    summary = "The values are mass" if is_gray_data else "Brightness is mass, in every tone"
    return Mass(_compute_luma(pixels.colors), pixels.colors, np.zeros(1), "light", summary)


def _compute_marks(pixels: Pixels, interpretation: Interpretation, background: Background) -> Mass:
    """Mass is the difference from the background in the strongest channel, so yellow counts as black does."""
    surface = background.evaluate_surface(pixels.colors.shape)
    colors = _composite_colors(pixels, surface if interpretation.fill is None else interpretation.fill)
    difference = surface - colors if background.is_light else colors - surface
    values = _remove_noise(difference, background.tolerance)
    if interpretation.fill is None and background.evenness:
        values = np.maximum(values, background.evenness * _remove_noise(-difference, background.tolerance))
    if background.tolerance and background.is_light:  # A mark in a shadow counts as one in the light does.
        illumination = reduce_channels(surface)
        values /= (illumination / (illumination.max() or 1)).clip(_MIN_ILLUMINATION)
    if pixels.is_lossy:
        from scipy.ndimage import maximum_filter

        values[values < _RINGING * maximum_filter(values, size=_WINDOW_SIZE)] = 0
    summary = f"The {interpretation.mass_from} marks are mass, and the background holds none"
    return Mass(values, colors, surface.mean(axis=(0, 1)), interpretation.mass_from, summary)


def _remove_noise(difference: Floats, tolerance: float) -> Floats:
    """Return the positive part of the strongest channel, where its surroundings exceed `tolerance`."""
    values = reduce_channels(difference).clip(0)
    if tolerance:
        from scipy.ndimage import maximum_filter

        surroundings = reduce_channels(apply_box_filter(difference))
        is_isolated = maximum_filter(surroundings, size=_WINDOW_SIZE) <= _OUTLIER * tolerance
        values[is_isolated | (surroundings <= tolerance) | (values < _HALO * surroundings)] = 0
    return values


def _composite_colors(pixels: Pixels, fill: Floats | None) -> Floats:
    if pixels.opacity is None or fill is None:
        return pixels.colors
    colors = pixels.colors + fill.astype(pixels.colors.dtype) * (1 - pixels.opacity[..., None])
    # Where the color is that of the fill, round-off must not leave a mark.
    return np.where(np.abs(colors - fill) < 1e-6, fill.astype(colors.dtype), colors)


def _compute_luma(colors: Floats) -> Floats:
    return colors[..., 0] if colors.shape[2] == 1 else (colors @ _LUMA).clip(0, 1)
