"""Array type aliases, and conversion of user input to finite float64."""

from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otviz.core.errors import InputError

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
_Array = TypeVar("_Array", bound=NDArray[Any])


def make_read_only(array: _Array) -> _Array:
    array.setflags(write=False)
    return array


def coerce_floats(values: ArrayLike, name: str) -> Floats:
    """Copy `values` to a finite, non-empty float64 array. `name` identifies them in error messages."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"they are of type {array.dtype}")
        floats = np.array(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"The {name} are not an array of real numbers ({error}). "
            "Convert them to numbers, with none missing and all rows equally long."
        ) from None
    if floats.size == 0:
        raise InputError(f"The {name} are empty. Give at least one value.")
    is_invalid = ~np.isfinite(floats)
    if np.ma.isMaskedArray(values):
        is_invalid |= np.ma.getmaskarray(values)
    if is_invalid.any():
        first_index = ", ".join(map(str, np.argwhere(np.atleast_1d(is_invalid))[0]))
        raise InputError(
            f"The {name} hold {is_invalid.sum():,} NaN, missing or infinite value(s), the first at index "
            f"{first_index}. Remove or replace them."
        )
    return floats


def coerce_number(value: Any, name: str, low: float, high: float, advice: str) -> float:
    """Convert `value` to a finite float in [`low`, `high`], or raise an error with `name` and `advice`."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = np.nan
    if not (low <= number <= high and np.isfinite(number)):
        raise InputError(f"{name} is {value}. {advice}")
    return number


def find_run_starts(values: NDArray[Any]) -> Ints:
    """The index at which each run of equal `values` starts."""
    return np.flatnonzero(np.r_[True, values[1:] != values[:-1]])


def compute_norms(vectors: Floats) -> Floats:
    """The Euclidean norms along the last axis, of length 2 or more, without overflow or underflow."""
    norms: Floats = reduce(np.hypot, np.moveaxis(vectors, -1, 0))
    return norms
