"""The frames of a geodesic between two grids."""

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.caching import cached_property
from otviz.core.distributions import Grid
from otviz.core.interpolation.composition import TextureView, compose_frame
from otviz.core.interpolation.displacement_field import compute_displacement_field
from otviz.core.interpolation.settings import InterpolationSettings
from otviz.core.interpolation.smoothed_plan import SmoothedPlan
from otviz.core.interpolation.splat import blur_plane, splat_plan
from otviz.core.interpolation.subpixels import Texture, create_texture, sample_texture
from otviz.core.solvers.grid.multiscale import GridSolution

_WARP_SIGMA = 2.0
_MAX_DENSITY_RATIO = 16


class GridInterpolator:
    """Renders the geodesic between `source` and `target`, which share a canvas.

    `solution` is reused if given; `is_reversed` means that it maps the target to the source.
    """

    def __init__(
        self,
        source: Grid,
        target: Grid,
        solution: GridSolution | None,
        settings: InterpolationSettings,
        *,
        is_reversed: bool,
    ) -> None:
        self._grids = source, target
        self._settings = settings
        self._is_reversed = is_reversed
        self._smoothed_plan = SmoothedPlan.from_grids(
            *((target, source) if is_reversed else (source, target)), solution, settings
        )

    def compute_masses(self, t: float) -> Floats:
        masses: Floats = self._render_frame(t, self._mass_textures)[0]
        return masses

    def compute_colors(self, t: float) -> Floats:
        """RGB of shape (h, w, 3): the backgrounds cross-fade, and the mass carries its color over them."""
        foreground = np.moveaxis(self._render_frame(t, self._color_textures)[1:], 0, -1)
        colors: Floats = foreground + (1 - t) * self._backgrounds[0] + t * self._backgrounds[1]
        return colors.clip(0, 1)

    @cached_property
    def _backgrounds(self) -> list[Floats]:
        """Each image with the background color in place of its pixels of positive mass."""
        images = [(grid.grid[..., None] > 0, grid.picture) for grid in self._grids if grid.picture]
        return [
            np.where(has_mass, np.array(image.background, np.float32), image.colors)
            for has_mass, image in images
        ]

    @cached_property
    def _mass_textures(self) -> list[Texture]:
        return [
            create_texture(grid.grid[..., None], self._settings.max_subpixel_count) for grid in self._grids
        ]

    @cached_property
    def _color_textures(self) -> list[Texture]:
        images = [(grid.grid, grid.picture.colors) for grid in self._grids if grid.picture]
        pairs = zip(images, self._backgrounds, strict=True)
        return [
            create_texture(np.dstack([masses, colors - background]), self._settings.max_subpixel_count)
            for (masses, colors), background in pairs
        ]

    def compute_warps(self, t: float) -> list[Floats]:
        """For the source and the target, shape (3, h, w): each pixel's gain, and its position in them."""
        splatted, views = self._compute_views(t, self._mass_textures)
        local_mass = blur_plane(splatted, _WARP_SIGMA)
        warps = []
        for weight, texture, coordinates in views[:: -1 if self._is_reversed else 1]:
            sampled = blur_plane(sample_texture(texture, coordinates, splatted)[0], _WARP_SIGMA)
            # The second term bounds the ratio where the input has no mass.
            ratios = local_mass / (sampled + local_mass / _MAX_DENSITY_RATIO + np.float32(1e-30))
            warps.append(
                np.concatenate(
                    [
                        [weight * ratios * np.minimum(1, splatted / (local_mass + np.float32(1e-30)))],
                        coordinates,
                    ]
                )
            )
        return warps

    def _render_frame(self, t: float, textures: list[Texture]) -> Floats:
        return compose_frame(*self._compute_views(t, textures), self._settings)

    def _compute_views(self, t: float, textures: list[Texture]) -> tuple[Floats, list[TextureView]]:
        """The splatted mass, and the two inputs in the direction of the solve."""
        shape, (plan, starts, ends, (source_width, target_width)) = self._grids[0].shape, self._smoothed_plan
        if self._is_reversed:
            t, textures = 1 - t, textures[::-1]
        planes = splat_plan(plan, starts, ends, t, (1 - t) * source_width + t * target_width, *shape)
        pixels = np.indices(shape, dtype=np.float32)
        displacements = compute_displacement_field(planes, self._settings.displacement_sigma)
        return planes[0], [
            TextureView(1 - t, textures[0], pixels - t * displacements),
            TextureView(t, textures[1], pixels + (1 - t) * displacements),
        ]
