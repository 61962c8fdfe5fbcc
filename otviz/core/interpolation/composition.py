"""Composition of a frame from splatted mass and warped input textures."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.interpolation.settings import InterpolationSettings
from otviz.core.interpolation.splat import blur_plane
from otviz.core.interpolation.subpixels import Texture, sample_texture

_EPSILON = np.float32(1e-30)


class TextureView(NamedTuple):
    """An input's `weight` in a frame, and the `coordinates` (2, h, w) in its `texture` of each pixel."""

    weight: float
    texture: Texture
    coordinates: Floats


def compose_frame(splatted: Floats, views: Iterable[TextureView], settings: InterpolationSettings) -> Floats:
    """Blend `views` into channels (c, h, w), mass first.

    Each view is rescaled so that its local mass equals that of `splatted` (h, w). The other channels get the
    same factor as the mass.
    """
    local_mass = blur_plane(splatted, settings.local_mass_sigma)

    def compute_gain(masses: Floats) -> Floats:
        gain: Floats = local_mass / (blur_plane(masses, settings.local_mass_sigma) + _EPSILON)
        return gain

    frame: Floats = np.zeros((1, 1, 1), np.float32)
    for weight, texture, coordinates in views:
        sampled = sample_texture(texture, coordinates, splatted)
        totals = texture.sums[-1, -1]
        sampled += (settings.fallback_weight * totals / totals[0]).astype(np.float32)[
            :, None, None
        ] * splatted
        np.maximum(sampled[0], 0, out=sampled[0])
        frame = frame + sampled * (np.float32(weight) * compute_gain(sampled[0]))
    # Only the splatted mass has the map's discontinuities. Clipped mass is redistributed locally.
    clip_factor = np.minimum(1, settings.max_sharpening * splatted / (frame[0] + _EPSILON))
    frame *= clip_factor * compute_gain(frame[0] * clip_factor)
    normalized: Floats = frame / frame[0].sum()
    return normalized
