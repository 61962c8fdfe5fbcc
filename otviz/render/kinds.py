"""The render layer's dispatch table, with one row for each kind of distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from otviz.core.distributions import Cloud, Distribution, Grid, Line
from otviz.core.geodesic import Geodesic, GridGeodesic
from otviz.render import summaries, thumbnails
from otviz.render.animation.cloud_animation import create_cloud_animation, create_static_cloud_animation
from otviz.render.animation.grid_animation import create_grid_animation, create_static_grid_animation
from otviz.render.animation.line_animation import create_line_animation
from otviz.render.primitives import Animation

DistributionT = TypeVar("DistributionT", bound=Distribution)
GeodesicT = TypeVar("GeodesicT", bound=Geodesic)


@dataclass(frozen=True)
class KindRenderer(Generic[DistributionT, GeodesicT]):
    create_animation: Callable[[GeodesicT, tuple[bool, ...], Callable[[float], object]], Animation]
    """Takes the geodesic, whether each axis holds dates, and a callback for the completed fraction."""
    create_static_animation: Callable[[DistributionT], Animation]
    create_thumbnail: Callable[[DistributionT], thumbnails.Thumbnail]
    format_summary: Callable[[DistributionT, tuple[bool, ...]], str]


RENDERERS: dict[str, KindRenderer[Any, Any]] = {
    Grid.kind: KindRenderer[Grid, GridGeodesic](
        lambda path, _, progress: create_grid_animation(path, progress, details=()),
        create_static_grid_animation,
        thumbnails.create_grid_thumbnail,
        summaries.format_grid_summary,
    ),
    Line.kind: KindRenderer[Line, Geodesic](
        lambda path, dated, _: create_line_animation(
            path.source, path.target, dates=any(dated), result=path.transport
        ),
        lambda line: create_line_animation(line, line),
        thumbnails.create_line_thumbnail,
        summaries.format_line_summary,
    ),
    Cloud.kind: KindRenderer[Cloud, Geodesic](
        lambda path, dated, _: create_cloud_animation(path.transport, dated),
        create_static_cloud_animation,
        thumbnails.create_fitted_cloud_thumbnail,
        summaries.format_cloud_summary,
    ),
}
