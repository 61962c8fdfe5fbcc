"""Fit the plain background of a drawing, and score how well the image fits that model.

Every measurement is a ratio of intensities, so exposure does not change it. Every threshold is a range over
which the score changes linearly, so a small change to the image makes a small change to the score.
"""

from dataclasses import dataclass, replace
from functools import reduce
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from otviz.io.pixels import Floats

Mask = NDArray[np.bool_]

_SAMPLE_SIDE = 200  # Statistics need no more pixels a side.
_MARGIN_WIDTH = 0.05  # Of each side. Wide enough that a thin frame or a scanner's edge is a minority.
_INLIER_BAND = 0.1  # Of the peak intensity. Below 1/9, so that one pixel of a mark excludes a 3×3 window.
_TOLERANCE_MEDIANS = 6.0  # Four standard deviations of Gaussian noise.
_NOISE_MEDIANS = 5.0  # The tolerance that noise alone explains, once JPEG has correlated it.
_MIN_TOLERANCE = 2 / 255  # Rounding to 8 bits and JPEG leave steps of this height in a shaded background.
_ROUND_OFF = 1e-6  # Of smoothing in float32.
_DOMINANT_BIN_COUNT = 8  # A few flat colors, each spread over two bins by noise.
_INTENSITY_BIN_COUNT = 64
_EDGE_BLEED = 0.03  # Of the peak. What a blurred or compressed shape adds to the background beside it.

# Each pair is the measurement at which a criterion scores 0, and the one at which it scores 1.
_DARK_MODE_LEAD = (0.0, 0.1)  # The margin fraction by which a darker background must beat a lighter one.
_MIN_MARGIN = (0.35, 0.45)  # A shape that is cropped tightly still leaves this much of the margin.
_CLEAR_MARGIN = (0.75, 0.85)  # A horizon leaves less of the margin than this to the sky.
_CLEAR_AREA = (0.2, 0.3)  # Less background than this is the border of a photograph.
_EVERY_SIDE = (0.01, 0.03)  # An overexposed sky is flat too, but does not reach the bottom side.
_SINGLE_INTENSITY = (0.55, 0.7)  # The fraction of the marks that have one intensity.
_FEW_INTENSITIES = (0.8, 0.95)  # The fraction of the marks in `_DOMINANT_BIN_COUNT`, as in a chart.
_FEW_PIXELS = (128, 64)  # An icon has too few marked pixels to be a scene.
_CONTRAST = (2.0, 3.0)  # Marks in tolerances. Fainter ones are the tail of the noise.
_SIGNAL = (0.03, 0.08)  # Mean marks in median residuals. Less is a few defective pixels.
_SMOOTHNESS = (0.11, 0.07)  # Texture beyond noise, of the peak. Creases and shadows stay below it.
_EVENNESS = (0.09, 0.06)  # Texture and shading, of the peak. A compressed fill stays below it.
_ONE_POLARITY = (0.1, 0.05)  # The fraction of marks of the opposite sign. A pen has none; a lit object has.
_NOT_SKY = (0.3, 0.2)  # Blue minus red, of the peak. Paper in daylight stays below it.


@dataclass(frozen=True)
class Background:
    """A smooth surface. Background pixels, once box-filtered, stay within `tolerance` of it."""

    color: Floats
    coefficients: Floats
    tolerance: float
    evenness: float = 1.0
    """1 for a uniform fill, with or without noise, and 0 for a shaded or textured one."""
    is_light: bool = True
    """Whether the marks on it are mostly darker."""
    score: float = 0.0
    """From 0, for a photograph, to 1, for a drawing on this background."""

    def evaluate_surface(self, shape: tuple[int, ...], step: int = 1) -> Floats:
        """Return colors that broadcast against an image of `shape`, sampled every `step` pixels."""
        if not self.coefficients.any():
            return self.color[None, None]
        return (self.color + _build_terms(shape, step) @ self.coefficients).clip(0, 1)


def score_linearly(value: SupportsFloat, bounds: tuple[float, float]) -> float:
    """Map `value` linearly from `bounds` to 0..1, and clip it."""
    return min(1.0, max(0.0, (float(value) - bounds[0]) / (bounds[1] - bounds[0])))


def apply_box_filter(values: Floats) -> Floats:
    """Return the mean over 3×3 pixels, which raises the signal-to-noise ratio of faint marks."""
    padded = np.pad(values, [(1, 1), (1, 1), (0, 0)], mode="edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9


def reduce_channels(channels: Floats) -> Floats:
    """Return the maximum over the channels. `max(axis=-1)` is many times slower along so short an axis."""
    return np.asarray(reduce(np.maximum, np.moveaxis(channels, -1, 0)))


def get_sample_step(shape: tuple[int, ...]) -> int:
    return max(1, max(shape[:2]) // _SAMPLE_SIDE)


def find_backgrounds(colors: Floats, opacity: Floats | None = None) -> list[Background]:
    """Return the margin's modal color as a background, and the next one too if they nearly tie.

    `colors` are multiplied by `opacity`. The scores sum to at most 1.
    """
    sample = _Sample(colors, opacity)
    if not sample.visible.any():
        return []
    margin_colors = sample.colors[sample.margin]
    first, is_first = _find_mode(margin_colors, sample.band)
    candidates = [(first, 1.0)]
    if not is_first.all():
        second, is_second = _find_mode(margin_colors[~is_first], sample.band)
        lead = (is_first.sum() - is_second.sum()) / len(margin_colors)
        if first.mean() < second.mean():
            candidates = [
                (first, score_linearly(lead, _DARK_MODE_LEAD)),
                (second, 1 - score_linearly(lead, _DARK_MODE_LEAD)),
            ]
    fits = [(_fit_background(sample, color), prior) for color, prior in candidates if prior > 0]
    if len(fits) == 2:
        first_surface, second_surface = (fit.evaluate_surface(sample.shape, sample.step) for fit, _ in fits)
        if np.abs(first_surface - second_surface).mean() < sample.band / 2:  # Two ends of one gradient.
            fits = [(min((fit for fit, _ in fits), key=lambda fit: fit.tolerance), 1.0)]
    return [_score_background(sample, fit, prior) for fit, prior in fits]


class _Sample:
    """Every `step`-th pixel of an image, as it is and smoothed. The margin follows its mask."""

    def __init__(self, colors: Floats, opacity: Floats | None) -> None:
        self.shape = colors.shape
        self.step = step = get_sample_step(colors.shape)
        self.colors, self.smoothed = colors[::step, ::step], apply_box_filter(colors)[::step, ::step]
        self.visible = np.ones(self.colors.shape[:2], dtype=bool)
        if opacity is not None:
            self.visible = opacity[::step, ::step] > opacity[::step, ::step].max() / 2
            self.colors = self.colors / opacity[::step, ::step, None].clip(1e-6)
            self.smoothed = self.smoothed / apply_box_filter(opacity[..., None])[::step, ::step].clip(1e-6)
        self.peak = float(self.smoothed.max()) or 1.0
        self.band = _INLIER_BAND * self.peak
        self.sides = []
        for axis in (0, 1):
            width = max(1, round(self.visible.shape[axis] * _MARGIN_WIDTH))
            depth = self.visible.cumsum(axis)
            remaining = self.visible.sum(axis, keepdims=True) - depth
            self.sides += [self.visible & (depth <= width), self.visible & (remaining < width)]
        self.margin = np.logical_or.reduce(self.sides)


def _find_mode(colors: Floats, band: float) -> tuple[Floats, Mask]:
    """Return the median of the densest `band` of intensities, and which `colors` lie near it."""
    intensities = colors.mean(axis=1)
    ordered = np.sort(intensities)
    counts = np.searchsorted(ordered, ordered + band, side="right") - np.arange(len(ordered))
    start = ordered[counts.argmax()]
    is_dense = (intensities >= start) & (intensities <= start + band)
    color = np.quantile(colors[is_dense], 0.5, axis=0, method="higher")
    return color, is_dense | (reduce_channels(np.abs(colors - color)) <= band)


def _fit_background(sample: _Sample, color: Floats) -> Background:
    """Fit the margin only, or the surface would bend into the faint edges of a soft shape."""
    terms = _build_terms(sample.shape, sample.step)[sample.margin]
    coefficients = np.zeros((terms.shape[1], len(color)), dtype=color.dtype)
    deviations = reduce_channels(np.abs(sample.colors[sample.margin] - color))
    offsets = sample.smoothed[sample.margin] - color
    residuals = reduce_channels(np.abs(offsets))
    is_inlier = residuals <= sample.band
    is_exact = np.mean(deviations == 0) > 0.9 * np.mean(deviations <= sample.band)
    if is_exact or is_inlier.sum() < 4 * terms.shape[1] or np.median(residuals[is_inlier]) <= _ROUND_OFF:
        return Background(color, coefficients, 0.0)
    for min_tolerance in (sample.band / 2, sample.band / 4, 0, 0, 0):  # Wide at first, to follow a gradient.
        coefficients = np.linalg.lstsq(terms[is_inlier], offsets[is_inlier])[0].astype(color.dtype)
        residuals = reduce_channels(np.abs(offsets - terms @ coefficients))
        tolerance = max(_TOLERANCE_MEDIANS * float(np.median(residuals[is_inlier])), _MIN_TOLERANCE)
        is_inlier = residuals <= max(tolerance, min_tolerance)
    return Background(color, coefficients, tolerance)


def _score_background(sample: _Sample, background: Background, prior: float) -> Background:
    surface = background.evaluate_surface(sample.shape, sample.step)
    difference = sample.colors - surface
    strength = reduce_channels(np.abs(difference))
    tolerance = background.tolerance
    # A background pixel beside a mark fails the smoothed test, so either test admits it.
    is_mark = (strength > tolerance) & (reduce_channels(np.abs(sample.smoothed - surface)) >= tolerance)
    is_mark &= sample.visible
    if not is_mark.any():
        return background
    marks = strength[is_mark]
    lighter, darker = (reduce_channels(sign * difference)[is_mark].clip(0) for sign in (1, -1))
    contrasts = difference[is_mark].mean(axis=1)  # JPEG's color fringes cancel in the mean.
    light_fraction = contrasts.clip(0).sum() / (np.abs(contrasts).sum() or 1)

    detail = np.abs(sample.colors - sample.smoothed)
    noise_level = min(float(np.median(detail[side])) for side in sample.sides)
    texture = max(0.0, tolerance - _NOISE_MEDIANS * noise_level) / sample.peak
    shading = max(float(np.ptp(channel)) for channel in np.moveaxis(surface, 2, 0)) / sample.peak
    # Quantization steps do not shrink with exposure, so in a dark image they would pass for texture.
    evenness = score_linearly(max(0.0, texture - _MIN_TOLERANCE / sample.peak) + shading, _EVENNESS)
    blueness = (background.color[-1] - background.color[0]) / sample.peak
    is_paper = score_linearly(min(light_fraction, 1 - light_fraction), _ONE_POLARITY) * score_linearly(
        blueness, _NOT_SKY
    )

    score = prior * score_linearly(texture, _SMOOTHNESS) * max(evenness, is_paper)
    score *= _score_layout(sample, strength * is_mark, tolerance, evenness)
    if tolerance:
        score *= score_linearly(np.average(marks, weights=marks) / tolerance, _CONTRAST)
        score *= score_linearly(
            marks.sum() / sample.visible.sum() / (tolerance / _TOLERANCE_MEDIANS), _SIGNAL
        )
    return replace(background, evenness=evenness, is_light=bool(darker.sum() >= lighter.sum()), score=score)


def _score_layout(sample: _Sample, strength: Floats, tolerance: float, evenness: float) -> float:
    """Score whether the background surrounds the marks, or else the marks are too plain for a scene."""
    is_background = strength <= min(_EDGE_BLEED * sample.peak, strength.max() / 2)
    marks = strength[~is_background]
    margin_fraction = is_background[sample.margin].mean()
    clear_margin = score_linearly(margin_fraction, _CLEAR_MARGIN) * score_linearly(
        is_background[sample.visible].mean(), _CLEAR_AREA
    )
    false_positive_rate = (
        4 * tolerance / sample.peak
    )  # Of a scene's pixel passing as background, in either test.
    every_side = score_linearly(
        min(is_background[side].mean() for side in sample.sides) - false_positive_rate, _EVERY_SIDE
    )
    dominant_intensity = np.quantile(marks, 0.75)
    single_intensity = score_linearly(
        np.mean(np.abs(marks - dominant_intensity) < 0.12 * dominant_intensity), _SINGLE_INTENSITY
    )
    counts = np.sort(np.histogram(marks, _INTENSITY_BIN_COUNT, (0, float(np.quantile(marks, 0.99))))[0])
    few_intensities = score_linearly(counts[-_DOMINANT_BIN_COUNT:].sum() / len(marks), _FEW_INTENSITIES)
    evidence = max(
        clear_margin,
        single_intensity,
        evenness * max(every_side, few_intensities, score_linearly(len(marks), _FEW_PIXELS)),
    )
    return score_linearly(margin_fraction, _MIN_MARGIN) * evidence


def _build_terms(shape: tuple[int, ...], step: int) -> Floats:
    """Return polynomial terms that model a lamp to one side and a lens that darkens the corners."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32)[::step] for n in shape[:2]), indexing="ij")
    return np.dstack([np.ones_like(x), x, y, x * y, x * x + y * y])
