"""Immutable distributions: masses on a line, in two or more dimensions, or on a grid of pixels."""

import hashlib
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, coerce_floats, make_read_only
from otviz.core.caching import cached_property
from otviz.core.display import NotebookDisplayMixin
from otviz.core.errors import InputError
from otviz.core.grid_scale import GridScale, create_scale
from otviz.core.immutable import Immutable
from otviz.core.masses import normalize_masses_with_total

Kind = Literal["line", "cloud", "grid"]
_KIND_NAMES = {"line": "1D distribution", "cloud": "point cloud", "grid": "grid (image)"}
_WEIGHT_SUM_TOLERANCE = 1e-6  # Admits weights that were normalized in float32.


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(Immutable, NotebookDisplayMixin):
    """A discrete probability distribution: the immutable base class of `Line`, `Cloud` and `Grid`.

    Attributes
    ----------
    points : ndarray, shape (n,) or (n, d)
    weights : ndarray, shape (n,)
        Non-negative, with sum 1.
    converged : bool
        False only for a barycenter whose iteration reached its limit.
    total_mass : float
        The sum of the masses as given; a sample without a weight counts as 1.
    """

    kind: ClassVar[Kind]
    points: Floats
    weights: Floats
    converged: bool = field(default=True, kw_only=True)
    total_mass: float = field(default=1.0, kw_only=True)

    def __post_init__(self) -> None:
        points, weights = coerce_floats(self.points, "points"), coerce_floats(self.weights, "weights")
        self._check_points(points)
        if weights.shape != (len(points),):
            raise InputError(f"The weights have shape {weights.shape}; expected ({len(points)},).")
        normalized, total = normalize_masses_with_total(weights, "weights")
        if abs(total - 1) > _WEIGHT_SUM_TOLERANCE:
            raise InputError(
                f"The weights sum to {total:g}; expected 1. from_samples and from_grid normalize masses."
            )
        if not (isinstance(self.total_mass, Real) and self.total_mass > 0):
            raise InputError(f"total_mass is {self.total_mass!r}; expected a positive number.")
        # Normalizing again would change the last bits, and with them the fingerprint.
        is_normalized = abs(total - 1) < 1e-14 and weights.min() >= 0
        self.__setstate__({"points": points, "weights": weights if is_normalized else normalized})

    def _check_points(self, points: Floats) -> None:
        raise NotImplementedError

    @property
    def dimension(self) -> int:
        """The number of coordinates of a point."""
        return 1 if self.points.ndim == 1 else int(self.points.shape[1])

    def __repr__(self) -> str:
        return f"<{_KIND_NAMES[self.kind]} of {len(self.weights):,} points>"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, for cache keys."""
        digest = hashlib.sha256(self.kind.encode())
        for array in self._list_hashed_arrays():
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def _list_hashed_arrays(self) -> list[Floats]:
        return [self.points, self.weights]


class Line(Distribution):
    """Masses on the real line; `points` has shape (n,)."""

    kind = "line"

    def _check_points(self, points: Floats) -> None:
        if points.ndim != 1:
            raise InputError(f"The points of a Line have shape {points.shape}; expected (n,).")


class Cloud(Distribution):
    """Masses in d >= 2 dimensions; `points` has shape (n, d)."""

    kind = "cloud"

    def _check_points(self, points: Floats) -> None:
        if points.ndim != 2 or points.shape[1] < 2:
            raise InputError(f"The points of a Cloud have shape {points.shape}; expected (n, d) with d >= 2.")


@dataclass(frozen=True, eq=False)
class GridColors(Immutable):
    """A grid's RGB `colors`, of shape (h, w, 3) in 0..1, and the background color of zero mass."""

    colors: Floats
    background: tuple[float, float, float]
    mass_from: Literal["light", "dark", "opacity"]

    def __post_init__(self) -> None:
        object.__setattr__(self, "colors", make_read_only(np.array(self.colors, dtype=np.float32)))


@dataclass(frozen=True, eq=False, repr=False)
class Grid(Distribution):
    """Masses on pixels. Create one with `from_grid` or `read`.

    Attributes
    ----------
    points : ndarray, shape (h * w, 2)
        The center (x, y) of every pixel in row-major order: `origin` + (column, row), converted to file
        pixels or physical units if there is a `scale`.
    shape : tuple of int
        (h, w).
    picture : GridColors or None
        The colors of the image that the masses came from.
    scale : GridScale or None
    """

    kind = "grid"
    shape: tuple[int, int]
    picture: GridColors | None = None
    scale: GridScale | None = None

    def _check_points(self, points: Floats) -> None:
        is_grid = points.ndim == 2 and np.shape(self.shape) == (2,) and min(self.shape) > 0
        if is_grid := is_grid and points.shape == (np.prod(self.shape), 2):
            origin = _compute_origin(points, self.scale)
            is_grid = np.array_equal(points, _create_grid_points(self.shape, origin, self.scale))
        if not is_grid:
            raise InputError(f"The points are not the pixels of a grid of shape {self.shape}. Use from_grid.")

    @property
    def grid(self) -> Floats:
        """The weights, with shape (h, w)."""
        return self.weights.reshape(self.shape)

    @property
    def origin(self) -> tuple[int, int]:
        """The (x, y) of the first pixel, in grid pixels."""
        return _compute_origin(self.points, self.scale)

    @property
    def spacing(self) -> float:
        """The distance between adjacent `points`."""
        return self.scale.spacing if self.scale else 1.0

    @property
    def file_shape(self) -> tuple[int, int] | None:
        return self.scale.file_shape if self.scale else None

    @property
    def pixel_size(self) -> float | None:
        return self.scale.pixel_size if self.scale else None

    def replace_scale(self, scale: GridScale | None) -> "Grid":
        """The same pixels under `scale`. With None, `points` are in grid pixels."""
        if scale == self.scale:
            return self
        return self.replace_unchecked(scale=scale, points=_create_grid_points(self.shape, self.origin, scale))

    def __repr__(self) -> str:
        return f"<{_KIND_NAMES[self.kind]} of {self.shape[0]} rows and {self.shape[1]} columns>"

    def _list_hashed_arrays(self) -> list[Floats]:
        content = [np.array([*self.shape, *self.origin], dtype=float), self.weights]
        if self.scale:
            content.append(np.array([*self.scale.file_shape, self.scale.reduction, self.pixel_size or 0.0]))
        return content + ([self.picture.colors, np.array(self.picture.background)] if self.picture else [])


def from_histogram(heights: ArrayLike, positions: ArrayLike | None = None) -> Line:
    """Create a 1D distribution from bar heights.

    Parameters
    ----------
    heights : array_like, shape (n,)
        Non-negative masses, which are normalized.
    positions : array_like, shape (n,), optional
        The bin centers; 0, 1, 2, ... by default.

    Returns
    -------
    Line

    Examples
    --------
    >>> from_histogram([1, 2, 1]).weights
    array([0.25, 0.5 , 0.25])
    """
    weights, total_mass = normalize_masses_with_total(heights, "bar heights")
    if weights.ndim != 1:
        raise InputError(f"The bar heights have shape {weights.shape}. Give a flat list, or use from_grid.")
    points = (
        np.arange(len(weights), dtype=float) if positions is None else coerce_floats(positions, "positions")
    )
    if points.shape != weights.shape:
        raise InputError(
            f"There are {len(weights):,} bar heights but the positions have shape {points.shape}. "
            "Give one position for each bar (bin centres, not edges)."
        )
    return Line.create_unchecked(points=points, weights=weights, total_mass=total_mass)


def from_samples(values: ArrayLike, weights: ArrayLike | None = None) -> Line | Cloud:
    """Create a 1D distribution or a point cloud from samples.

    Parameters
    ----------
    values : array_like, shape (n,) or (n, d)
    weights : array_like, shape (n,), optional
        Non-negative masses, which are normalized; equal by default.

    Returns
    -------
    Line or Cloud
        A `Line` for shape (n,) or (n, 1).

    Examples
    --------
    >>> from_samples([[0, 0], [3, 4]], weights=[3, 1]).weights
    array([0.75, 0.25])
    """
    points = coerce_floats(values, "samples")
    if points.shape[1:] == (1,):
        points = points.ravel()
    if points.ndim not in (1, 2):
        raise InputError(
            f"The samples have shape {points.shape}. Give shape (n,) for 1D or (n, d) for a point cloud; "
            "for an image use from_grid."
        )
    count = len(points)
    if weights is None:
        masses, total_mass = np.full(count, 1 / count), float(count)
    else:
        masses, total_mass = normalize_masses_with_total(weights, "weights")
    if masses.shape != (count,):
        raise InputError(
            f"There are {count:,} samples but the weights have shape {masses.shape}. "
            "Give one weight for each sample."
        )
    distribution_type = Line if points.ndim == 1 else Cloud
    return distribution_type.create_unchecked(points=points, weights=masses, total_mass=total_mass)


def from_grid(
    array: ArrayLike,
    *,
    origin: tuple[int, int] = (0, 0),
    picture: GridColors | None = None,
    file_shape: Sequence[int] | None = None,
    pixel_size: float | None = None,
) -> Grid:
    """Create a distribution on pixels.

    Parameters
    ----------
    array : array_like, shape (h, w)
        Non-negative masses, which are normalized. Row 0 is the top row.
    origin : tuple of int
        The (x, y) of the first pixel, in grid pixels.
    picture : GridColors, optional
        The colors for `GridGeodesic.colour_frames`.
    file_shape : tuple of int, optional
        The (height, width) of the image that `array` was resampled from, so that their longer sides
        coincide. Lengths are then in that image's pixels.
    pixel_size : float, optional
        The physical side length of a file pixel.

    Returns
    -------
    Grid

    Examples
    --------
    >>> from_grid([[0, 3], [1, 0]]).grid
    array([[0.  , 0.75],
           [0.25, 0.  ]])
    """
    masses, total_mass = normalize_masses_with_total(array, "grid's masses")
    if masses.ndim != 2:
        raise InputError(
            f"The grid has shape {masses.shape}. Give a 2D array; for a color image, use otviz.read "
            "or average the channels."
        )
    try:
        left, top = map(operator.index, origin)
    except (TypeError, ValueError):
        raise InputError(f"origin is {origin!r}; expected (x, y) as two integers.") from None
    scale = create_scale(masses.shape, file_shape, pixel_size)
    return Grid.create_unchecked(
        points=_create_grid_points(masses.shape, (left, top), scale),
        weights=make_read_only(masses).ravel(),
        total_mass=total_mass,
        shape=masses.shape,
        picture=picture,
        scale=scale,
    )


def _create_grid_points(shape: Sequence[int], origin: tuple[int, int], scale: GridScale | None) -> Floats:
    x: Floats = np.arange(shape[1], dtype=float) + origin[0]
    y: Floats = np.arange(shape[0], dtype=float) + origin[1]
    if scale:
        x, y = scale.convert_coordinates(x), scale.convert_coordinates(y)
    points = np.empty((*shape, 2))
    points[..., 0], points[..., 1] = x, y[:, None]
    return make_read_only(points).reshape(-1, 2)


def _compute_origin(points: Floats, scale: GridScale | None) -> tuple[int, int]:
    left, top = (points[0] - scale.convert_coordinates(np.zeros(2))) / scale.spacing if scale else points[0]
    return round(left), round(top)


def require_drawable(distribution: Distribution) -> None:
    """Reject a cloud of more than two dimensions, for code that draws."""
    if distribution.dimension > 2:
        raise InputError(
            f"The points have {distribution.dimension} coordinates, and only 1 or 2 can be drawn. "
            "Select two columns, or compute the distance without a picture."
        )


def require_one_kind(distributions: Sequence[object]) -> None:
    """Raise `InputError` unless all `distributions` have the same kind and dimension."""
    if len(distributions) == 0:
        raise InputError("The list of inputs is empty. Give at least one distribution.")
    names, dimensions = [], []
    for number, distribution in enumerate(distributions, start=1):
        if not isinstance(distribution, Distribution):
            raise InputError(
                f"Input {number} is a {type(distribution).__name__}, not a distribution. "
                "Make one with from_histogram, from_samples, from_grid or read."
            )
        names.append(_KIND_NAMES[distribution.kind])
        dimensions.append(distribution.dimension)
        if names[-1] != names[0]:
            raise InputError(
                f"Input {number} is a {names[-1]} but input 1 is a {names[0]}. Give inputs of one kind."
            )
        if dimensions[-1] != dimensions[0]:
            raise InputError(
                f"The points of input {number} have {dimensions[-1]} coordinates but those of input 1 have "
                f"{dimensions[0]}. Give inputs of one dimension."
            )
