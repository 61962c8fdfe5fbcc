"""Accurate normalization, summation and integer quantization of masses."""

import numpy as np
from numpy.typing import ArrayLike

from otviz.core.arrays import Floats, Ints, coerce_floats
from otviz.core.errors import InputError

# A power of two that float64 represents exactly, so POT's rescaling keeps integer masses integer.
INTEGER_MASS_TOTAL = 2**50
_NEGATIVE_TOLERANCE = 1e-14


def normalize_masses(values: ArrayLike, name: str) -> Floats:
    """Scale `values` to sum to 1. Negative round-off is clipped; other negative values are rejected."""
    return normalize_masses_with_total(values, name)[0]


def normalize_masses_with_total(values: ArrayLike, name: str) -> tuple[Floats, float]:
    """The result of `normalize_masses`, and the sum of `values`, which is infinite if it overflows."""
    masses = coerce_floats(values, name)
    lowest, highest = masses.min(), masses.max()
    if lowest < -_NEGATIVE_TOLERANCE * max(highest, 0.0):
        index = ", ".join(map(str, np.unravel_index(masses.argmin(), masses.shape)))
        raise InputError(
            f"The {name} include a negative value, {lowest:g} at index {index}. "
            "Mass cannot be negative: clip or shift the values so that none is below 0."
        )
    if highest == 0:
        raise InputError(f"The {name} are all zero, so there is no mass. Make at least one positive.")
    # Scaling by a power of two is exact, and keeps the total below 1 whatever the magnitude.
    exponent = np.frexp(highest)[1] + masses.size.bit_length()
    masses = np.ldexp(np.maximum(masses, 0.0), -exponent)
    coarse, fine = _split_precision(masses)
    total = coarse.sum() + fine.sum()
    with np.errstate(over="ignore"):
        return masses / total, float(np.ldexp(total, exponent))


def compute_cumulative_sum(masses: Floats) -> Floats:
    """The cumulative sum of `masses` whose total is about 1, accurate to the last bit or two."""
    coarse, fine = _split_precision(masses)
    return np.maximum.accumulate(np.cumsum(coarse) + np.cumsum(fine))


def quantize_masses(masses: Floats, total: int = INTEGER_MASS_TOTAL) -> Ints:
    """Integers proportional to `masses` that sum to `total`. Zeros stay zero."""
    totals = compute_cumulative_sum(masses.ravel())
    rounded = np.rint(totals * (total / totals[-1])).astype(np.int64)
    rounded[totals == totals[-1]] = total
    integer_masses: Ints = np.diff(rounded, prepend=0)
    return integer_masses.reshape(masses.shape)


def _split_precision(masses: Floats) -> tuple[Floats, Floats]:
    """Split `masses` into multiples of 2**-52, which sum exactly, and the remainders."""
    coarse = (masses + 1.0) - 1.0
    return coarse, masses - coarse
