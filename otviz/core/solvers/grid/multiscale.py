"""The resolution pyramid: downsampling of masses, and upsampling of potentials."""

from dataclasses import dataclass

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.caching import cached_property
from otviz.core.distributions import Grid
from otviz.core.masses import INTEGER_MASS_TOTAL, quantize_masses
from otviz.core.solvers.grid.legendre import EMPTY, compute_legendre_transform
from otviz.core.solvers.network_simplex import solve_dense


@dataclass(frozen=True, eq=False)
class CroppedGrid:
    """Integer `masses`, cropped to their bounding box, whose first pixel is at `origin` (x, y)."""

    masses: Ints
    origin: tuple[int, int]

    @classmethod
    def from_grid(cls, grid: Grid) -> "CroppedGrid":
        return cls.from_masses(grid.grid, grid.origin)

    @classmethod
    def from_masses(cls, masses: Floats, origin: tuple[int, int]) -> "CroppedGrid":
        box = _find_bounding_box(masses)
        integer_masses = quantize_masses(np.ldexp(masses[box], -np.frexp(1.5 * masses[box].sum())[1]))
        inner_box = _find_bounding_box(integer_masses)
        left, top = (int(box[axis].start + inner_box[axis].start) for axis in (1, 0))
        return cls(np.ascontiguousarray(integer_masses[inner_box]), (origin[0] + left, origin[1] + top))

    @cached_property
    def weights(self) -> Floats:
        """The masses of the occupied pixels, summing to 1."""
        weights: Floats = self.masses[self.masses > 0] / INTEGER_MASS_TOTAL
        return weights

    @cached_property
    def pixels(self) -> Ints:
        """The absolute (row, column) of the occupied pixels, shape (n, 2)."""
        return np.argwhere(self.masses) + self.origin[::-1]

    @cached_property
    def moments(self) -> tuple[Floats, float]:
        """The mean (row, column) within the box, and the total variance."""
        means, variance = np.empty(2), 0.0
        for axis in (0, 1):
            weights, coordinates = (
                self.masses.sum(axis=1 - axis) / INTEGER_MASS_TOTAL,
                np.arange(self.masses.shape[axis]),
            )
            means[axis] = weights @ coordinates
            variance += float(weights @ (coordinates - means[axis]) ** 2)
        return means, variance

    def compute_flat_indices(self, grid: Grid) -> Ints:
        """The index in `grid.points` of each occupied pixel."""
        rows, columns = (self.pixels - grid.origin[::-1]).T
        indices: Ints = rows * grid.shape[1] + columns
        return indices


@dataclass(frozen=True, eq=False)
class GridSolution:
    """A solved pair of grids: `phi` is the optimal source potential."""

    source: CroppedGrid
    target: CroppedGrid
    phi: Ints


def _find_bounding_box(masses: Floats | Ints) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(masses.any(axis=1)), np.flatnonzero(masses.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def index_support(masses: Ints) -> Ints:
    """0, 1, 2, ... on the occupied pixels, and -1 elsewhere."""
    indices = np.full(masses.shape, -1, np.int32)
    indices[masses > 0] = np.arange(np.count_nonzero(masses))
    return indices


def downsample_masses(masses: Ints) -> Ints:
    padded = np.zeros([length + length % 2 for length in masses.shape], np.int64)
    padded[: masses.shape[0], : masses.shape[1]] = masses
    return padded[::2, ::2] + padded[1::2, ::2] + padded[::2, 1::2] + padded[1::2, 1::2]


def mask_potential(potential: Ints, masses: Ints) -> Ints:
    return np.where(masses > 0, potential, EMPTY).astype(np.int32, copy=False)


def compute_tight_potential(psi: Ints, a: Ints, b: Ints) -> Ints:
    """The least phi on `a` that is feasible with `psi` on `b`, so that every source has a tight arc."""
    return mask_potential(compute_legendre_transform(mask_potential(psi, b), a.shape), a)


def solve_dense_potential(a: Ints, b: Ints) -> Ints:
    """An optimal phi from POT's dense solver."""
    products = np.argwhere(a) @ np.argwhere(b).T
    _, v = solve_dense(a[a > 0], b[b > 0], (products.max() - products).astype(np.float64))
    psi = np.zeros(b.shape, np.int32)
    psi[b > 0] = np.rint(v[0] - v)
    return compute_tight_potential(psi, a, b)


def upsample_potential(coarse_phi: Ints, a: Ints, b: Ints) -> Ints:
    """An initial phi for `a` and `b`, from `coarse_phi` at half the resolution."""
    return round_to_tight_potential(upsample_target_potential(coarse_phi, b.shape), a, b)


def upsample_target_potential(coarse_phi: Ints, shape: tuple[int, ...]) -> Floats:
    """An estimate of psi on a target grid of `shape`, from `coarse_phi` at half the resolution."""
    coarse_psi = compute_legendre_transform(coarse_phi, tuple((length + 1) // 2 for length in shape))
    psi = _upsample_axis(_upsample_axis(coarse_psi.T.astype(np.float64), shape[1]).T, shape[0])
    # Coarse pixel k sits at 2 k + 1/2, which adds (y_row + y_column) / 2 to every product x.y.
    return 4 * psi + (np.arange(shape[0])[:, None] + np.arange(shape[1])) / 2


def round_to_tight_potential(psi: Floats, a: Ints, b: Ints) -> Ints:
    return compute_tight_potential(np.ascontiguousarray(np.rint(psi - psi.min()), np.int32), a, b)


def _upsample_axis(coarse: Floats, length: int) -> Floats:
    """Values a quarter of a step before and after each row, along its central slope."""
    slopes = np.zeros_like(coarse)
    if len(coarse) > 1:  # This is np.gradient, whose overhead would dominate on small grids.
        slopes[1:-1] = (coarse[2:] - coarse[:-2]) / 2
        slopes[0], slopes[-1] = coarse[1] - coarse[0], coarse[-1] - coarse[-2]
    fine = np.empty((2 * len(coarse), coarse.shape[1]))
    fine[::2], fine[1::2] = coarse - slopes / 4, coarse + slopes / 4
    return fine[:length]
