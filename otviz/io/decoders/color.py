"""Convert colors to sRGB, so that an image has the mass of what a viewer shows."""

import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageCms

from otviz.io.pixels import Pixels

_SRGB_GAMMA = 1 / 2.2
_GAMMA_TOLERANCE = 0.01  # Encoders round the gamma of sRGB to 0.45 or 0.45455.
_COLOR_SPACE = slice(16, 20)  # In an ICC header.


def convert_to_srgb(pixels: Pixels, profile: bytes | None, gamma: float | None = None) -> Pixels:
    """Apply a gray or RGB ICC `profile`, or else a PNG's `gamma`. Values in sRGB stay as they are."""
    is_gray = bool(profile) and profile is not None and profile[_COLOR_SPACE] == b"GRAY"
    transform = _build_transform(profile, "L" if is_gray else "RGB")
    if transform is not None and _is_identity(transform):
        return pixels
    if transform is None and (not gamma or abs(gamma - _SRGB_GAMMA) < _GAMMA_TOLERANCE):
        return pixels
    opacity = np.ones((1, 1, 1), np.float32) if pixels.opacity is None else pixels.opacity[..., None]
    colors = (pixels.colors / np.where(opacity > 0, opacity, 1)).clip(0, 1)
    if transform is not None:
        levels = np.broadcast_to(np.rint(colors * 255).astype(np.uint8), (*colors.shape[:2], 3))
        image = transform.apply(Image.fromarray(levels[..., 0] if is_gray else levels))
        colors = np.asarray(image)[..., : colors.shape[2]] / np.float32(255)
    elif gamma:
        colors **= _SRGB_GAMMA / gamma
    return replace(pixels, colors=colors * opacity)


def build_converter(image: Image.Image, mode: str) -> Callable[[Image.Image], Image.Image]:
    """Return a function that converts strips of `image` to `mode`, through its profile if it is CMYK."""
    transform = _build_transform(image.info.get("icc_profile"), "CMYK") if image.mode == "CMYK" else None
    return transform.apply if transform else lambda strip: strip.convert(mode)


def _build_transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return None for a profile that is damaged or of another color space, which viewers ignore too."""
    if not profile:
        return None
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None


def _is_identity(transform: ImageCms.ImageCmsTransform) -> bool:
    """The many sRGB profiles in use differ from each other by up to two levels."""
    lattice = np.indices((6, 6, 6), dtype=np.uint8).reshape(3, 1, -1).T * 51
    probe = Image.fromarray(lattice).convert(transform.input_mode)
    return bool(np.abs(np.asarray(transform.apply(probe), dtype=int) - probe.convert("RGB")).max() <= 2)
