"""Exact optimal transport plans, geodesics and barycenters of 1D distributions, point clouds and images."""

from typing import TYPE_CHECKING

from otviz import notebook as notebook  # Registers the notebook display hook.
from otviz.core.approximations.descent import descend_particles
from otviz.core.approximations.entropic import SinkhornResult, compute_sinkhorn_divergence, solve_sinkhorn
from otviz.core.approximations.gaussian import GaussianResult, solve_gaussian
from otviz.core.approximations.sliced import compute_sliced_distance, project_distribution
from otviz.core.barycenter import barycenter, objective
from otviz.core.distributions import Cloud, Distribution, Grid, Line, from_grid, from_histogram, from_samples
from otviz.core.divergences import js, kl, tv
from otviz.core.errors import InputError
from otviz.core.geodesic import Geodesic, GridGeodesic, geodesic
from otviz.core.grid_alignment import fit
from otviz.core.mixture import mixture
from otviz.core.pixels.morph import PixelMorph
from otviz.core.progress import Progress
from otviz.core.scoring import crps
from otviz.core.transport import transport
from otviz.core.transport_result import Transport
from otviz.io import read, read_all, read_sequence
from otviz.io.photographs import match_pixels
from otviz.io.recoloring import transfer_colors

__all__ = [
    "Cloud",
    "Distribution",
    "GaussianResult",
    "Geodesic",
    "Grid",
    "GridGeodesic",
    "InputError",
    "Line",
    "PixelMorph",
    "Progress",
    "SinkhornResult",
    "Transport",
    "barycenter",
    "compute_sinkhorn_divergence",
    "compute_sliced_distance",
    "crps",
    "descend_particles",
    "fit",
    "from_grid",
    "from_histogram",
    "from_samples",
    "geodesic",
    "js",
    "kl",
    "match_pixels",
    "mixture",
    "objective",
    "project_distribution",
    "read",
    "read_all",
    "read_sequence",
    "solve_gaussian",
    "solve_sinkhorn",
    "transfer_colors",
    "transport",
    "tv",
]

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """Read `__version__` on demand, since importing `importlib.metadata` takes tens of milliseconds."""
        if name != "__version__":
            raise AttributeError(f"module 'otviz' has no attribute {name!r}")
        from importlib.metadata import PackageNotFoundError, version

        try:
            return version("otviz")
        except PackageNotFoundError:  # A source tree that is not installed.
            return "0+unknown"
