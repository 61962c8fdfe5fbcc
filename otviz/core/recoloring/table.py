"""Lookup tables: arrays of shape (n, n, n, 3) that hold the sRGB output at each lattice point (r, g, b)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from otviz.core.arrays import Floats
from otviz.core.oklab import convert_to_oklab, convert_to_srgb

TABLE_SIZE = 33
_SHAPE = (TABLE_SIZE,) * 3
_BLUR_WIDTHS = (
    8,
    6,
    4,
    4,
    3,
    3,
    2.4,
    2.4,
    2,
    2,
    1.6,
    1.6,
    1.3,
    1.3,
    1,
    1,
    1,
    0.8,
    0.8,
    0.6,
    0.6,
    0.4,
    0.4,
    0.4,
)
"""Standard deviations in lattice steps."""
_RIDGE = 1e-4
_PRIOR_MASS = 1e-4
"""Where less mass than this lies within the blur, a correction fades out."""


def create_identity_table() -> Floats:
    return np.moveaxis(np.indices(_SHAPE), 0, -1) / (TABLE_SIZE - 1)


def interpolate_table(table: Floats, strength: float) -> Floats:
    """The table that moves each color the fraction `strength` of the way to `table`, straight in Oklab."""
    start, end = convert_to_oklab(create_identity_table()), convert_to_oklab(table)
    return convert_to_srgb(start + strength * (end - start))


def iterate_tables(
    inputs: Floats, outputs: Floats, weights: Floats
) -> Iterator[tuple[Floats, Floats, float]]:
    """Yield ever closer and less smooth fits to `outputs`, each with its values at `inputs` and its blur.

    Both are sRGB of shape (n, 3), and `weights` sums to 1. After an affine fit, each step adds a kernel
    regression of the residuals.
    """
    from scipy.ndimage import gaussian_filter

    interpolation = _create_interpolation_matrix(inputs)
    table = _fit_affine_table(inputs, outputs, weights)
    fitted = interpolation @ table.reshape(-1, 3)
    for width in _BLUR_WIDTHS:
        moments = weights[:, None] * np.column_stack([outputs - fitted, np.ones(len(weights))])
        lattice = (interpolation.T @ moments).reshape(*_SHAPE, 4)
        blurred = (
            gaussian_filter(lattice, width, mode="constant", axes=(0, 1, 2)) * (2 * np.pi * width**2) ** 1.5
        )
        table = (table + blurred[..., :3] / (blurred[..., 3:] + _PRIOR_MASS)).clip(0, 1)
        fitted = interpolation @ table.reshape(-1, 3)
        yield table, fitted, width


def _fit_affine_table(inputs: Floats, outputs: Floats, weights: Floats) -> Floats:
    """Along directions in which `inputs` hardly vary, as in a gray image, it only translates."""
    mean, shifts = weights @ inputs, outputs - inputs
    weighted = (inputs - mean).T * weights
    slopes = np.linalg.solve(weighted @ (inputs - mean) + _RIDGE * np.eye(3), weighted @ shifts)
    identity = create_identity_table()
    return np.asarray(identity + weights @ shifts + (identity - mean) @ slopes).clip(0, 1)


def _create_interpolation_matrix(colors: Floats) -> Any:
    """The sparse matrix that takes values on the flattened lattice to their trilinear values at `colors`."""
    from scipy.sparse import csr_array

    positions = colors[:, None] * (TABLE_SIZE - 1)
    corners = np.minimum(positions.astype(int), TABLE_SIZE - 2) + np.indices((2, 2, 2)).reshape(3, -1).T
    weights = (1 - np.abs(corners - positions)).prod(axis=2)
    columns = corners @ (TABLE_SIZE**2, TABLE_SIZE, 1)
    return csr_array(
        (weights.ravel(), columns.ravel(), 8 * np.arange(len(colors) + 1)), (len(colors), TABLE_SIZE**3)
    )
