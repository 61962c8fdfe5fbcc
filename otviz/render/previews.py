"""A thumbnail and a summary that distinguish the possible interpretations of an uploaded file."""

from dataclasses import dataclass

from otviz.core.distributions import Distribution
from otviz.render.kinds import RENDERERS
from otviz.render.thumbnails import Thumbnail


@dataclass(frozen=True)
class Preview:
    thumbnail: Thumbnail
    summary: str


def create_preview(distribution: Distribution, dated: tuple[bool, ...] = ()) -> Preview:
    """Return the preview of `distribution`. `dated[i]` is true if axis i holds days since 1970."""
    renderer = RENDERERS[distribution.kind]
    return Preview(renderer.create_thumbnail(distribution), renderer.format_summary(distribution, dated))
