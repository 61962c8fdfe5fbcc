"""Sentences about the total masses of a comparison, and about what becomes of them."""

import math
from collections.abc import Sequence

import numpy as np

from otviz.core.distributions import Distribution
from otviz.core.transport_result import Transport


def describe_totals(names: Sequence[str], distributions: Sequence[Distribution]) -> str:
    """The `total_mass` of each distribution under its name, or "" if they are all equal."""
    totals = [distribution.total_mass for distribution in distributions]
    if math.isclose(min(totals), max(totals)):
        return ""
    listed = ", ".join(f"{total:,.12g} ({name})" for name, total in zip(names, totals, strict=True))
    return f"The totals differ: {listed}. Each was normalized to 1."


def describe_movement(result: Transport) -> str:
    """How much of the mass travels, stays, is destroyed and is created under a maximum distance."""
    starts, ends, masses = result.pieces
    lengths = np.sqrt(((ends - starts).reshape(len(masses), result.source.dimension) ** 2).sum(axis=1))
    source_total, target_total = result.totals
    moved_mass = float(masses[lengths > 0].sum())
    moved = "nothing moves"
    if moved_mass:
        percentage, mean_length = _format_percentage(moved_mass / source_total), masses @ lengths / moved_mass
        moved = f"{percentage} moves, by {mean_length:.3g} on average"
    return (
        f"Within {result.max_distance:.3g}, {moved}. "
        f"Lost: {_format_percentage(result.destroyed_mass.sum() / source_total)} of the source. "
        f"Gained: {_format_percentage(result.created_mass.sum() / target_total)} of the target."
    )


def describe_unit(length_unit: str, p: float, *, normalize: bool) -> str:
    """The unit of W_p, which includes that of the mass if the totals are kept."""
    mass_unit = {1.0: "mass", 2.0: "√mass"}.get(p, f"mass^(1/{p:g})")
    return length_unit if normalize else f"{length_unit} × {mass_unit}"


def _format_percentage(fraction: float) -> str:
    return "<1%" if 0 < fraction < 0.005 else f"{fraction:.0%}"
