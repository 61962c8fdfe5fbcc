"""The budget of every cache. Each member of `CacheBudget` serves one cache."""

from dataclasses import dataclass
from enum import Enum, unique

SERVER_MEGABYTES = 2048
"""What docs/hosting.md tells a host to allow."""
RESERVED_MEGABYTES = 350 + 512 + 400
"""The libraries, the sessions' uploads on a public server, and running jobs. The caches share the rest."""

_MINUTE, _HOUR = 60.0, 3600.0


@dataclass(frozen=True)
class CacheLimits:
    megabytes: float
    max_entries: int
    ttl_seconds: float = _HOUR
    min_entries: int = 0
    """This many are kept whatever their size. Only for entries that the upload limit bounds."""


@unique
class CacheBudget(Enum):
    RECENT_RESULTS = CacheLimits(96, 128)
    PRESET_RESULTS = CacheLimits(96, 512, 24 * _HOUR)

    DECODED_FILES = CacheLimits(144, 4, 15 * _MINUTE, min_entries=2)
    READINGS = CacheLimits(40, 32, 15 * _MINUTE)
    LOADED_INPUTS = CacheLimits(80, 160)
    PHOTOGRAPHS = CacheLimits(16, 32, 15 * _MINUTE)
    PICTURES = CacheLimits(16, 16, 15 * _MINUTE)
    PHOTOGRAPH_CHECKS = CacheLimits(1, 256)
    EDITOR_ORIGINALS = CacheLimits(4, 32, 15 * _MINUTE)
    ALIGNED_OPTIONS = CacheLimits(1, 64)
    EDITOR_BACKGROUNDS = CacheLimits(8, 64)
    EDITOR_HISTOGRAMS = CacheLimits(2, 64)
    EDITOR_CELL_WEIGHTS = CacheLimits(2, 32)
    REDACTED_PHOTOGRAPHS = CacheLimits(8, 32, 5 * _MINUTE)
    REDACTED_PICTURES = CacheLimits(4, 32, 5 * _MINUTE)
    REDACTED_IMAGES = CacheLimits(16, 128, 5 * _MINUTE)

    PIXEL_PLANS = CacheLimits(24, 16, 15 * _MINUTE)
    LINE_CHARTS = CacheLimits(16, 16)
    PATH_LENGTH_CHARTS = CacheLimits(4, 16)
    BARYCENTER_FIGURES = CacheLimits(24, 32)
    BARYCENTER_REFERENCES = CacheLimits(24, 512)
    BARYCENTER_INPUTS = CacheLimits(32, 16)
    RANDOM_SHAPES = CacheLimits(48, 8)
    SCORE_TABLES = CacheLimits(16, 128)
    SINKHORN_ITERATIONS = CacheLimits(16, 32)
    ROOM_THUMBNAILS = CacheLimits(4, 256)
