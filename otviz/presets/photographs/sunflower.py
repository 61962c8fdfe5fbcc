"""A sunflower in front of an out-of-focus field."""

import numpy as np

from otviz.presets.photographs.shading import (
    Array,
    X,
    Y,
    composite_over,
    compute_coverage,
    create_noise,
    draw_clouds,
    interpolate_colors,
    select_window,
    smoothstep,
)

_CENTER = (0.47, 0.44)
_HEAD_RADIUS = 0.155
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_PETAL_COLORS = ((0.45, 0.16, 0.0), (0.9, 0.5, 0.02), (1.0, 0.76, 0.06), (1.0, 0.92, 0.4))
_LEAF_COLORS = ((0.02, 0.1, 0.03), (0.13, 0.33, 0.08), (0.36, 0.56, 0.17), (0.6, 0.74, 0.35))


def render_sunflower(generator: np.random.Generator) -> Array:
    image = _render_field(generator)
    texture = create_noise(generator, (20, 20), 5, 0.75)
    stem_offsets = (X - 0.47 - 0.35 * (Y - 0.5) ** 2) / 0.019
    stem_colors = interpolate_colors(0.42 - 0.3 * stem_offsets + 0.03 * texture, *_LEAF_COLORS)
    composite_over(image, stem_colors, compute_coverage(0.019 * (1 - np.abs(stem_offsets))) * (Y > 0.5))
    _draw_blade(image, texture, (0.53, 0.94), -0.42, (0.4, 0.1, 0.14), _LEAF_COLORS, 0.55)
    _draw_blade(image, texture, (0.51, 0.88), 3.0, (0.38, 0.085, -0.12), _LEAF_COLORS, 0.6)
    for layer_index, brightness in enumerate((0.55, 0.68, 0.8)):
        for petal_index in generator.permutation(17):
            angle = 2 * np.pi * (petal_index + layer_index * 0.37 + generator.normal(0, 0.12)) / 17
            base = (_CENTER[0] + 0.11 * np.cos(angle), _CENTER[1] + 0.11 * np.sin(angle))
            length = generator.normal(0.275 - 0.015 * layer_index, 0.013)
            shape = (length, generator.uniform(0.027, 0.039), generator.normal(0, 0.08))
            _draw_blade(image, texture, base, angle, shape, _PETAL_COLORS, generator.normal(brightness, 0.05))
    _draw_seeds(image, generator)
    return image


def _render_field(generator: np.random.Generator) -> Array:
    image = interpolate_colors(Y / 0.75, (0.1, 0.32, 0.7), (0.28, 0.55, 0.86), (0.72, 0.84, 0.93))
    draw_clouds(image, create_noise(generator, (6, 3), 3) - 0.5, (1, 1, 0.98), (0.66, 0.74, 0.86))
    foliage = create_noise(generator, (10, 10), 2)
    colors = interpolate_colors(1.35 - 1.1 * Y + 0.09 * foliage, *_LEAF_COLORS)
    composite_over(image, colors, smoothstep(0.64, 0.72, Y + 0.012 * foliage))
    for x, y in generator.uniform((0, 0.69), (1, 0.88), (46, 2)):
        radius = 0.016 + 0.16 * (y - 0.69)
        window = select_window(x, y, 1.3 * radius)
        alpha = smoothstep(1.3 * radius, 0.6 * radius, np.hypot(X[window] - x, Y[window] - y))
        composite_over(image[window], (0.95, 0.76, 0.14), generator.uniform(0.25, 0.75) * alpha)
    return image


def _draw_blade(
    image: Array,
    texture: Array,
    base: tuple[float, float],
    angle: float,
    shape: tuple[float, float, float],
    colors: tuple[tuple[float, float, float], ...],
    brightness: float,
) -> None:
    """Draw a petal or a leaf, with its shadow. `shape` is its length, half width and curvature."""
    length, max_half_width, curvature = shape
    cosine, sine = float(np.cos(angle)), float(np.sin(angle))
    window = select_window(base[0] + cosine * length / 2, base[1] + sine * length / 2, 0.54 * length)
    x, y = X[window] - float(base[0]), Y[window] - float(base[1])
    u = ((cosine * x + sine * y) / length).clip(0, 1)
    v = cosine * y - sine * x - curvature * length * u * u
    half_widths = max_half_width * np.sin(np.pi * u**0.85).clip(0)
    image[window] *= (
        1 - 0.25 * (smoothstep(0.45, 0.2, np.abs(v) / (3 * half_widths + 1e-5)) * (1 - u))[..., None]
    )
    offsets = (v / (half_widths + 1e-4)).clip(-1, 1)
    illumination = (
        brightness * (0.45 + 0.55 * smoothstep(0.1, 0.6, u))
        + 0.1 * (sine - cosine) * offsets
        + 0.035 * np.cos(9 * offsets)
        - 0.08 * np.exp(-40 * offsets**2)
        + 0.018 * texture[window]
    )
    alpha = compute_coverage(half_widths - np.abs(v) - 0.001)
    composite_over(image[window], interpolate_colors(illumination, *colors), alpha)


def _draw_seeds(image: Array, generator: np.random.Generator) -> None:
    distances = np.hypot(X - _CENTER[0], Y - _CENTER[1])
    composite_over(
        image, (0.09, 0.04, 0.01), smoothstep(_HEAD_RADIUS + 0.014, _HEAD_RADIUS - 0.01, distances)
    )
    fractions = np.sqrt(np.linspace(0.001, 1, 720))
    angles = _GOLDEN_ANGLE * np.arange(len(fractions))
    offsets = fractions * np.array([np.cos(angles), np.sin(angles)])
    colors = (
        interpolate_colors(
            fractions,
            (0.3, 0.3, 0.06),
            (0.17, 0.13, 0.04),
            (0.26, 0.12, 0.04),
            (0.42, 0.2, 0.04),
            (0.72, 0.4, 0.05),
        )
        * (generator.normal(1, 0.13, len(fractions)) - 0.22 * offsets.sum(axis=0))[:, None]
    )
    for (x, y), color in zip((_CENTER + _HEAD_RADIUS * offsets.T).tolist(), colors, strict=True):
        window = select_window(x, y, 0.007)
        dx, dy = X[window] - x, Y[window] - y
        shaded_colors = color * (1 - 70 * (dx + dy))[..., None]
        composite_over(image[window], shaded_colors, compute_coverage(0.0052 - np.hypot(dx, dy)))
