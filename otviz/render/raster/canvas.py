"""Draws primitives with Pillow. `web/player/primitives.js` is the browser's equivalent."""

import io
import threading
import zlib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, singledispatchmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from otviz.render.frame_layout import Size, compute_css_pixel, compute_plot_area
from otviz.render.primitives import (
    Animation,
    Area,
    Axis,
    ColorRaster,
    Fill,
    Points,
    Primitive,
    ScalarRaster,
    Segments,
)
from otviz.render.raster.colors import Scheme, apply_colormap, resolve_color

_SUPERSAMPLING = 2
_MIN_DISC_RADIUS_PX = 1.6
_CACHED_IMAGE_COUNT = 8

_Renderer = Callable[[float], NDArray[np.uint8]]


@cache
def load_font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


class RasterCache:
    """What the frames of one animation share."""

    def __init__(self) -> None:
        self.decompress = cache(zlib.decompress)
        self._get_renderer = cache(lambda create_renderer, shape: create_renderer(shape))
        self._lock = threading.Lock()
        self.decode_image = lru_cache(_CACHED_IMAGE_COUNT)(_decode_image)

    def get_renderer(self, create_renderer: Callable[[Size], _Renderer], shape: Size) -> _Renderer:
        with self._lock:  # Otherwise each thread would create its own.
            renderer: _Renderer = self._get_renderer(create_renderer, shape)
        return renderer


def _decode_image(data: bytes, size: Size) -> Image.Image:
    return Image.open(io.BytesIO(data)).convert("RGB").resize(size, Image.Resampling.BICUBIC)


class Canvas:
    """One panel of `animation` at time `t`.

    Pillow does not antialias shapes, so the image is supersampled from the first shape on. Coordinates in
    this class are supersampled pixels.
    """

    def __init__(
        self, animation: Animation, size: Size, scheme: Scheme, t: float, raster_cache: RasterCache
    ) -> None:
        self._scheme, self._t, self._cache = scheme, t, raster_cache
        self._blend_time = float(np.interp(t, (0, 1), animation.blend_range))
        self._image = Image.new("RGB", size, scheme["background"])
        self._is_supersampled = False
        self._css_pixel = _SUPERSAMPLING * compute_css_pixel(size)
        self._plot_origin, self._plot_size = _SUPERSAMPLING * np.array(compute_plot_area(animation, size))

    def render_primitives(self, primitives: Iterable[Primitive]) -> Image.Image:
        """Draw `primitives` in order, and return the panel."""
        for primitive in primitives:
            if primitive.time_range[0] <= self._t <= primitive.time_range[1]:
                self._draw_primitive(primitive)
        return self._image.reduce(_SUPERSAMPLING) if self._is_supersampled else self._image

    @singledispatchmethod
    def _draw_primitive(self, primitive: Primitive) -> None:
        raise TypeError(f"The Pillow back end cannot draw a {type(primitive).__name__}.")

    @_draw_primitive.register
    def _draw_fill(self, fill: Fill) -> None:
        ImageDraw.Draw(self._image, "RGBA").rectangle((0, 0, *self._image.size), self._get_rgba(fill))

    @_draw_primitive.register
    def _draw_color_raster(self, raster: ColorRaster) -> None:
        size = self._compute_plot_box()[1]
        if raster.create_renderer:
            frame = self._cache.get_renderer(raster.create_renderer, size[::-1])(self._t)
            self._paste_image(Image.fromarray(frame))
            return
        keyframes, fraction = self._select_keyframes(raster.keyframes)
        image = self._cache.decode_image(keyframes[0], size)
        if fraction > 0:
            image = Image.blend(image, self._cache.decode_image(keyframes[1], size), fraction)
        self._paste_image(image)

    @_draw_primitive.register
    def _draw_scalar_raster(self, raster: ScalarRaster) -> None:
        frames = np.frombuffer(self._cache.decompress(raster.frames), np.uint8).reshape(-1, *raster.shape)
        indices, fraction = self._select_keyframes(raster.keyframes)
        previous, following = (frames[list(indices)] / 255) ** (1 / raster.gamma)
        intensities = np.rint(255 * ((1 - fraction) * previous + fraction * following) ** raster.gamma)
        colormap = apply_colormap(np.linspace(0, 1, 256), self._get_rgba(raster)[:3], self._scheme)
        self._paste_image(Image.fromarray(intensities.astype(np.uint8)), colormap)

    @_draw_primitive.register
    def _draw_points(self, points: Points) -> None:
        draw, color = self._begin_shapes(), self._get_rgba(points)
        positions, disc_radii = points.compute_discs(self._t, self._plot_size.max(), self._css_pixel)
        centers, radii = self._to_pixels(positions), disc_radii[:, None]
        boxes = np.rint(np.hstack([centers - radii, centers + radii - 1]))  # Pillow's boxes are inclusive.
        boxes[:, 2:] = np.maximum(boxes[:, :2], boxes[:, 2:])
        are_squares = radii[:, 0] < _MIN_DISC_RADIUS_PX * self._css_pixel
        colors = [color] * len(boxes)
        if (channels := points.compute_colors(self._t)) is not None:
            colors = [(*rgb, color[3]) for rgb in channels.tolist()]
        for box, is_square, fill in zip(boxes.tolist(), are_squares.tolist(), colors, strict=True):
            (draw.rectangle if is_square else draw.ellipse)(box, fill)

    @_draw_primitive.register
    def _draw_segments(self, segments: Segments) -> None:
        color = self._get_rgba(segments)
        start, end = self._to_pixels(segments.start), self._to_pixels(segments.end)
        directions = (end - start) / np.linalg.norm(end - start, axis=1, keepdims=True).clip(1e-9)
        # Pillow's lines have integer widths, so these are polygons, which include their boundary pixels.
        widths = (segments.widths_px * self._css_pixel - np.abs(directions).max(axis=1)).clip(0)
        offsets = directions[:, ::-1] * (0.5, -0.5) * widths[:, None]
        polygons = np.stack([start + offsets, end + offsets, end - offsets, start - offsets], axis=1)
        # Pillow draws polygons of a small nonzero slope too thin, so those go on the transposed image.
        is_shallow = (directions[:, 1] != 0) & (np.abs(directions[:, 1]) < 0.6)
        self._fill_polygons(polygons[~is_shallow], color)
        if is_shallow.any():
            self._image = self._image.transpose(Image.Transpose.TRANSPOSE)
            self._fill_polygons(polygons[is_shallow, :, ::-1], color)
            self._image = self._image.transpose(Image.Transpose.TRANSPOSE)

    @_draw_primitive.register
    def _draw_area(self, area: Area) -> None:
        draw = self._begin_shapes()
        positions = area.compute_outline(self._t)
        outline = self._to_pixels(positions).ravel().tolist()
        baseline = self._to_pixels([(positions[-1, 0], 1), (positions[0, 0], 1)]).ravel().tolist()
        draw.line(outline, self._get_rgba(area), round(2 * self._css_pixel))
        draw.polygon(outline + baseline, self._get_rgba(area, area.FILL_OPACITY))

    @_draw_primitive.register
    def _draw_axis(self, axis: Axis) -> None:
        draw, pixel, is_horizontal = self._begin_shapes(), self._css_pixel, axis.direction == "x"
        for value in axis.grid_lines:
            ends = [(value, 0), (value, 1)] if is_horizontal else [(0, value), (1, value)]
            draw.line(self._to_pixels(ends).ravel().tolist(), self._get_rgba(axis), round(pixel))
        font, min_left = load_font(round(12 * pixel)), 0.0
        for value, label in axis.labels:
            if is_horizontal:
                center, y = self._to_pixels((value, 1)) + np.array([0, axis.label_offset_px * pixel])
                length = font.getlength(label)
                left = max(3 * pixel, min(center - length / 2, self._image.width - length - 3 * pixel))
                if left < min_left:
                    continue
                min_left = left + length + 8 * pixel
            else:
                left, y = self._to_pixels((0, value)) + np.array([axis.label_offset_px * pixel, 0])
            draw.text((left, y), label, self._scheme["muted"], font, anchor="lm")

    def _fill_polygons(self, polygons: NDArray[Any], color: tuple[int, ...]) -> None:
        """`polygons` has shape (n, 4, 2)."""
        draw = self._begin_shapes()
        for polygon in polygons.reshape(-1, 8).tolist():
            draw.polygon(polygon, color)

    def _begin_shapes(self) -> ImageDraw.ImageDraw:
        if not self._is_supersampled:
            size = (_SUPERSAMPLING * self._image.width, _SUPERSAMPLING * self._image.height)
            self._image, self._is_supersampled = self._image.resize(size, Image.Resampling.NEAREST), True
        return ImageDraw.Draw(self._image, "RGBA")

    def _paste_image(self, image: Image.Image, colormap: NDArray[np.uint8] | None = None) -> None:
        """Scale `image` to the plot area. With a `colormap` of shape (256, 3), it has one channel."""
        position, size = self._compute_plot_box()
        image = image.resize(size, Image.Resampling.BICUBIC)
        if colormap is not None:
            image.putpalette(colormap.tobytes())
        self._image.paste(image, position)

    def _compute_plot_box(self) -> tuple[tuple[int, int], Size]:
        corners = self._to_pixels([(0, 0), (1, 1)]) / (1 if self._is_supersampled else _SUPERSAMPLING)
        # Panel sizes are rounded, so rounding outwards avoids a one-pixel border.
        (left, top), (right, bottom) = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
        return (left, top), (right - left, bottom - top)

    def _select_keyframes(self, keyframes: tuple[Any, ...]) -> tuple[tuple[Any, ...], float]:
        """Return the two `keyframes` around t, and the weight of the second."""
        position = self._t * (len(keyframes) - 1)
        index = min(len(keyframes) - 2, int(position))
        return keyframes[index : index + 2], position - index

    def _to_pixels(self, positions: Any) -> NDArray[Any]:
        return np.asarray(self._plot_origin + self._plot_size * positions)

    def _get_rgba(self, primitive: Primitive, opacity_factor: float = 1) -> tuple[int, ...]:
        opacity = opacity_factor * float(np.interp(self._t, (0, 1), primitive.opacity))
        return (*resolve_color(primitive.color, self._scheme, self._blend_time), round(255 * opacity))
