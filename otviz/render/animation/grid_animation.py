"""Animations of images, with picture, density, particle and arrow views."""

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from otviz.core.arrays import Ints
from otviz.core.detailed_geodesic import DetailedGeodesic
from otviz.core.distributions import Grid
from otviz.core.geodesic import GridGeodesic
from otviz.core.parallel import map_in_parallel
from otviz.render.animation.max_distance import (
    CREATED,
    DESTROYED,
    MOVED,
    add_radius,
    create_radius_circle,
    find_central_point,
    list_mass_elements,
)
from otviz.render.palette import PURE_COLOR_INTENSITY
from otviz.render.payload import HIGH_QUALITY, encode_image
from otviz.render.primitives import (
    Animation,
    ColorRaster,
    Fill,
    Float32s,
    Points,
    RegionOverlay,
    ScalarRaster,
    Segments,
    View,
)
from otviz.render.sampling import sample_by_mass

FRAME_COUNT = 33
DETAIL_SIZE = 512
KEYFRAME_QUALITY = 80
_MAX_ZOOM = 8
_PARTICLE_COUNT = 6000
_ARROWS_PER_SIDE = 13
_ARROWHEAD_LENGTH = 1 / 70
_ARROWHEAD_RADIANS = 0.45
BRUSH_RADIUS = 0.055

_Keyframe = TypeVar("_Keyframe")


def has_color_content(grid: Grid) -> bool:
    """Return whether `grid` comes from a color image or a photograph, as opposed to a silhouette."""
    if grid.picture is None:
        return False
    red, green, blue = np.moveaxis(grid.picture.colors, 2, 0)
    is_colored = np.maximum(np.abs(red - green), np.abs(green - blue)) > 0.1
    intensities = grid.grid / grid.grid.max()
    is_midtone = (intensities > 0.05) & (intensities < 0.9)
    return bool(is_colored.mean() > 0.01 or np.mean(intensities > 0) > 0.9 or is_midtone.mean() > 0.4)


class IntensityScale(NamedTuple):
    """Maps a pixel's mass to the intensity (mass / peak) ** gamma."""

    peak: float
    gamma: float


class GridStyle(NamedTuple):
    """What the steps of a sequence share. Its masses are the grids' as given, and not normalized."""

    scale: IntensityScale
    has_colors: bool


def choose_intensity_scale(
    endpoints: Iterable[NDArray[Any]], frames: Iterable[NDArray[Any]]
) -> IntensityScale:
    """The least dense of `endpoints` remains visible, and few pixels of `frames` saturate."""

    def compute_quantile(frame: NDArray[Any], level: float) -> float:
        return float(np.quantile(frame[frame > frame.max() * 0.02], level))

    min_endpoint_mass = min(compute_quantile(frame, 0.9) for frame in endpoints)
    peak = max(min_endpoint_mass / PURE_COLOR_INTENSITY, *(compute_quantile(frame, 0.99) for frame in frames))
    gamma = float(np.clip(np.log(0.8 * PURE_COLOR_INTENSITY) / np.log(min_endpoint_mass / peak), 0.3, 1))
    return IntensityScale(peak, gamma)


def quantize_frames(
    masses: NDArray[Any], scale: IntensityScale | None = None
) -> tuple[NDArray[np.uint8], float]:
    """Convert mass frames (n, h, w) to 8-bit intensities on one `scale`, and return them with its gamma."""
    sampled_indices = np.linspace(0, len(masses) - 1, 5).astype(int)
    peak, gamma = scale or choose_intensity_scale(masses[[0, -1]], masses[sampled_indices])
    intensities = np.clip(masses * np.float32(1 / peak), 0, 1)
    if gamma < 1:
        intensities **= np.float32(gamma)
    return (intensities * 255 + 0.5).astype(np.uint8), gamma


def choose_zoom(path: GridGeodesic) -> int:
    """The factor from the resolution of `path` to that of its detailed frames."""
    return min(_MAX_ZOOM, math.ceil(DETAIL_SIZE / max(path.source.shape))) if path.has_smooth_frames else 1


def create_grid_animation(
    path: GridGeodesic,
    progress: Callable[[float], object] = lambda _: None,
    *,
    frames: int = FRAME_COUNT,
    details: Sequence[Grid] | None = None,
    style: GridStyle | None = None,
    only_view: str | None = None,
) -> Animation:
    """Animate the geodesic between two images.

    Parameters
    ----------
    path : GridGeodesic
    progress : callable
        Called with the completed fraction between frames. It may raise to cancel.
    frames : int
        The number of keyframes.
    details : sequence of Grid, optional
        If given, even empty, frames have about `DETAIL_SIZE` pixels. It may hold the two inputs at that size.
    style : GridStyle, optional
        By default it is chosen for `path` alone.
    only_view : str, optional
        The one view that will be drawn, or "" for the default. Views with other keyframes are left out.
    """
    height, width = path.source.grid.shape
    unpadded_inputs = path.transport.source, path.transport.target
    has_colors = any(isinstance(grid, Grid) and has_color_content(grid) for grid in unpadded_inputs)
    has_colors = style.has_colors if style else has_colors
    zoom = 1 if details is None else choose_zoom(path)
    renderer = DetailedGeodesic(path, zoom, details or ()) if zoom > 1 else path
    has_picture = has_colors and only_view not in ("density", "particles")
    has_density = not has_colors or only_view not in ("", "picture")
    is_rescaled = style is not None and path.transport.totals == (1, 1)
    totals = [grid.total_mass if is_rescaled else 1 for grid in unpadded_inputs]

    def render_keyframe(t: float) -> tuple[bytes, NDArray[Any] | None]:
        return (
            _encode_keyframe(renderer.colour_frames([t])[0], t, zoom) if has_picture else b"",
            renderer.frames([t])[0] * float(np.interp(t, (0, 1), totals)) if has_density else None,
        )

    images, masses = zip(*_map_keyframes(render_keyframe, frames, progress), strict=True)
    views = [_create_picture_view(images)] if has_picture else []
    starts, ends, fates = _sample_particles(path)
    is_moved, max_distance = fates == MOVED, path.transport.max_distance
    if has_density:
        density_view = _create_density_view(np.stack(masses), style.scale if style else None)
        views += [density_view, _create_particle_view(starts, ends, fates)]
        if is_moved.any():
            views.append(create_arrow_view(density_view, starts[is_moved], ends[is_moved], (width, height)))
        if max_distance is not None:
            views.append(_create_balance_view(density_view, starts, fates))
    animation = _assemble_animation(views, path.source)
    if is_moved.any():
        overlay = _create_region_overlay(starts[fates != CREATED], ends[fates != CREATED])
        animation = replace(animation, region_overlay=overlay)
    if max_distance is None:
        return animation
    size = np.multiply((width, height), path.source.spacing)
    circle = create_radius_circle(
        (find_central_point(path.transport) - path.source.points[0]) / size, max_distance / size
    )
    return add_radius(animation, circle, max_distance)


def _map_keyframes(
    render_keyframe: Callable[[float], _Keyframe], count: int, progress: Callable[[float], object]
) -> list[_Keyframe]:
    """Render `count` evenly spaced keyframes. The second fills the caches, so it is rendered alone."""
    times = np.linspace(0, 1, count).tolist()
    progress(0.0)
    keyframes = [render_keyframe(times.pop(1))]
    for keyframe in map_in_parallel(render_keyframe, times):
        progress(len(keyframes) / count)
        keyframes.append(keyframe)
    return [keyframes[1], keyframes[0], *keyframes[2:]]


def _encode_keyframe(colors: NDArray[Any], t: float, zoom: int) -> bytes:
    is_endpoint = t in (0, 1)
    quality = HIGH_QUALITY if is_endpoint or zoom == 1 else KEYFRAME_QUALITY
    return encode_image(colors, lossless=is_endpoint and zoom == 1, quality=quality)


def create_static_grid_animation(grid: Grid) -> Animation:
    """Return an animation that shows `grid` at every t."""
    views = [_create_density_view(np.stack([grid.grid] * 2))]
    if grid.picture and has_color_content(grid):
        views.insert(0, _create_picture_view([encode_image(grid.picture.colors)] * 2))
    return _assemble_animation(views, grid)


def _assemble_animation(views: Sequence[View], canvas: Grid) -> Animation:
    height, width = canvas.shape
    return Animation("grid", tuple(views), aspect_ratio=width / height, preserves_aspect_ratio=True)


def _create_picture_view(images: Sequence[bytes]) -> View:
    return View("picture", "Picture", (ColorRaster(tuple(images)),), (ColorRaster((images[0], images[-1])),))


def _create_density_view(masses: NDArray[Any], scale: IntensityScale | None = None) -> View:
    """`masses` has shape (n, h, w)."""
    frame_count, height, width = masses.shape
    intensities, gamma = quantize_frames(masses, scale)
    frames = zlib.compress(intensities.tobytes(), 1)
    density = ScalarRaster(frames, (height, width), gamma, tuple(range(frame_count)))
    return View("density", "Density", (density,), (replace(density, keyframes=(0, frame_count - 1)),))


def _sample_particles(path: GridGeodesic) -> tuple[Float32s, Float32s, Ints]:
    """Return the start, end and fate of equal-mass samples of the plan, jittered within their pixels."""
    starts, ends, masses, fates = list_mass_elements(path.transport)
    indices = sample_by_mass(masses, _PARTICLE_COUNT)
    canvas = path.source
    offsets = np.random.default_rng(0).random((_PARTICLE_COUNT, 2)) * canvas.spacing - canvas.points[0]
    size = np.multiply(canvas.shape[::-1], canvas.spacing)
    starts, ends = (starts[indices] + offsets) / size, (ends[indices] + offsets) / size
    return starts.astype(np.float32), ends.astype(np.float32), fates[indices]


def _create_particle_view(starts: Float32s, ends: Float32s, fates: Ints) -> View:
    particles = Points(starts, ends, 1 / 480, (0.5, 1.5), opacity=(0.8, 0.8))
    fading_out = replace(particles, end=starts, opacity=(0.8, 0))
    fading_in = replace(particles, start=ends, opacity=(0, 0.8))
    if (fates == MOVED).all():  # The arrays are then sent once.
        return View("particles", "Particles", (particles,), (fading_out, fading_in))
    geodesic = (
        replace(fading_out, color="source").select_rows(fates == DESTROYED),
        replace(fading_in, color="target").select_rows(fates == CREATED),
        particles.select_rows(fates == MOVED),
    )
    mixture = fading_out.select_rows(fates != CREATED), fading_in.select_rows(fates != DESTROYED)
    return View("particles", "Particles", geodesic, mixture)


def _create_balance_view(density_view: View, positions: Float32s, fates: Ints) -> View:
    """Where mass is destroyed and created, in the colors of the source and the target, over gray."""
    dots = Points(positions, positions, 1 / 330, (0.8, 2), opacity=(0.85, 0.85))
    geodesic = (
        *(replace(raster, color="muted") for raster in density_view.geodesic),
        Fill(color="background", opacity=(0.45, 0.45)),
        replace(dots, color="source").select_rows(fates == DESTROYED),
        replace(dots, color="target").select_rows(fates == CREATED),
    )
    return View("balance", "Lost and gained", geodesic, density_view.mixture)


def create_arrow_view(density_view: View, starts: Float32s, ends: Float32s, size: tuple[int, int]) -> View:
    """Draw some particles as arrows over the dimmed density. `size` is the image's (width, height)."""
    indices = _select_arrow_indices(starts)
    tails, heads = starts[indices], ends[indices]
    # Angles and lengths need one unit for x and y: the image's longer side.
    scale = np.divide(size, max(size))
    backward = ((tails - heads) * scale) @ (1, 1j)
    backward *= np.minimum(0.5, _ARROWHEAD_LENGTH / np.abs(backward).clip(1e-9))
    barbs = np.outer(np.exp(np.array([-1j, 1j]) * _ARROWHEAD_RADIANS), backward).ravel()
    barb_ends = np.tile(heads, (2, 1)) + np.column_stack([barbs.real, barbs.imag]) / scale
    segment_ends = np.vstack([tails, barb_ends]).astype(np.float32)
    geodesic = (
        *density_view.geodesic,
        Fill(color="background", opacity=(0.7, 0.7)),
        Segments(np.tile(heads, (3, 1)), segment_ends, color="foreground", opacity=(0.55, 0.55)),
        Points(tails, heads, 1 / 150),
    )
    return View("arrows", "Arrows", geodesic, density_view.mixture)


def _select_arrow_indices(starts: Float32s) -> NDArray[np.intp]:
    """Select the particle nearest to the center of each well-populated cell of a coarse lattice.

    A cell's mean displacement would be wrong where the transport map is discontinuous.
    """
    scaled = (starts - starts.min(axis=0)) / (np.ptp(starts, axis=0).max() or 1) * (_ARROWS_PER_SIDE - 1e-3)
    order = np.argsort(np.hypot(*(scaled % 1 - 0.5).T))
    cells = scaled[order].astype(int) @ (1, _ARROWS_PER_SIDE)
    _, first_indices, counts = np.unique(cells, return_index=True, return_counts=True)
    indices: NDArray[np.intp] = order[first_indices[counts >= 0.4 * counts.mean()]]
    return indices


def _create_region_overlay(starts: Float32s, ends: Float32s) -> RegionOverlay:
    particles = Points(starts, ends, 1 / 330, (0.8, 1000), color="highlight")
    primitives = (
        Fill(color="background", opacity=(0.68, 0.68)),
        replace(particles, end=starts, color="source", opacity=(0.3, 0.3)),
        replace(particles, start=ends, color="target", opacity=(0.3, 0.3)),
        particles,
    )
    return RegionOverlay(starts, BRUSH_RADIUS, primitives)
