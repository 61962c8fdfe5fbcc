"""Animations of a color transfer: the color clouds, and the image that changes with them."""

from functools import partial

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.oklab import convert_to_srgb
from otviz.core.recoloring.transfer import ColorImage, ColorTransfer
from otviz.core.transport_result import Transport
from otviz.render.payload import encode_image
from otviz.render.primitives import Animation, ColorRaster, Points, Uint8s, View

_KEYFRAME_COUNT = 5
_POINT_COUNT = 1400
_POINT_RADIUS, _POINT_OPACITY = 0.011, 0.9
_RADIUS_RANGE_PX = (1, 4)
_JITTER = 0.006
"""As a fraction of the panel, so that the dots of one color do not hide each other."""
_MIN_EXTENT = 0.12
_CHECKER_LEVELS, _CHECKER_COUNT = (204, 240), 40


def create_picture_animation(image: ColorImage, transfer: ColorTransfer, strength: float = 1) -> Animation:
    """The 8-bit `image`, from its own colors to those at `strength`. Both panels show it."""
    raster = ColorRaster(
        tuple(
            encode_preview(transfer.recolor_image(image, t))
            for t in np.linspace(0, strength, _KEYFRAME_COUNT).tolist()
        )
    )
    view = View("picture", "Picture", (raster,), (raster,))
    return Animation("grid", (view,), image.shape[1] / image.shape[0], preserves_aspect_ratio=True)


def encode_preview(image: ColorImage) -> bytes:
    """The 8-bit `image` as a JPEG, over a checkerboard where it is transparent."""
    if image.shape[2] == 4:
        cells = np.indices(image.shape[:2]) // max(1, max(image.shape[:2]) // _CHECKER_COUNT)
        checkerboard = np.take(_CHECKER_LEVELS, cells.sum(axis=0) % 2)[..., None]
        opacity = image[..., 3:] / np.float32(255)
        image = (opacity * image[..., :3] + (1 - opacity) * checkerboard + 0.5).astype(np.uint8)
    return encode_image(image, lossless=False)


def create_palette_animation(result: Transport) -> Animation:
    """The clouds of `result`, which are in Oklab, seen from the side and from above."""
    plan, generator = result.plan.tocoo(), np.random.default_rng(0)
    quantiles = generator.permutation((np.arange(_POINT_COUNT) + 0.5) / _POINT_COUNT)
    entries = np.searchsorted(np.cumsum(plan.data), quantiles)
    colors = np.stack([result.source.points[plan.row[entries]], result.target.points[plan.col[entries]]])
    rgb = np.rint(255 * convert_to_srgb(colors)).astype(np.uint8)
    chroma = colors[..., 1:]
    main_axis = np.linalg.eigh(np.cov(chroma.reshape(-1, 2).T))[1][:, -1]
    side = np.dstack([chroma @ main_axis * np.copysign(1, main_axis.sum()), -colors[..., 0]])
    jitter = generator.normal(0, _JITTER, (_POINT_COUNT, 2))
    views = (
        _create_view("lightness", "Lightness", _fit_positions(side, is_isotropic=False) + jitter, rgb),
        _create_view("hue", "Hue", _fit_positions(chroma * (1, -1), is_isotropic=True) + jitter, rgb),
    )
    return Animation("cloud", views, padding_px=(12, 12, 12, 12), subtitles=("colors move", "colors fade"))


def _fit_positions(points: Floats, *, is_isotropic: bool) -> Floats:
    """Center `points`, of shape (2, n, 2), in the unit square, and scale them to fill it."""
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    extent = np.maximum(high - low, _MIN_EXTENT)
    return np.asarray(0.5 + (points - (low + high) / 2) / (extent.max() if is_isotropic else extent))


def _create_view(name: str, label: str, positions: Floats, rgb: Uint8s) -> View:
    """The first axis of `positions` and `rgb` is the source and the target."""
    (start, end), (start_rgb, end_rgb) = positions.astype(np.float32), rgb
    create_points = partial(Points, radii=_POINT_RADIUS, radius_range_px=_RADIUS_RANGE_PX)
    geodesic = create_points(start, end, rgb=(start_rgb, end_rgb), opacity=(_POINT_OPACITY,) * 2)
    mixture = (
        create_points(start, start, rgb=(start_rgb, start_rgb), opacity=(_POINT_OPACITY, 0)),
        create_points(end, end, rgb=(end_rgb, end_rgb), opacity=(0, _POINT_OPACITY)),
    )
    return View(name, label, (geodesic,), mixture)
