"""The slider from the Euclidean mixture to the Wasserstein geodesic, and the choice to keep the totals."""

import math
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import streamlit as st
from pydantic import Field

from otviz import InputError
from otviz.core.kinds import get_operations
from otviz.core.solvers.partial import compute_diameter
from otviz.ui.inputs import D
from otviz.ui.inputs.pair import Pair
from otviz.ui.state import bindings
from otviz.ui.state.model import PageModel
from otviz.ui.state.store import ModelState

_MANTISSAS = (1, 1.5, 2, 3, 4, 5, 7)
_SLIDER_DECADE_COUNT = 2


class MaxDistanceModel(PageModel):
    max_distance: Annotated[float, Field(ge=0)] | None = None
    """In the unit of the distance. 0 is the mixture, and None the geodesic."""
    keep_totals: bool = False
    """It applies only to a pair that `has_different_totals`."""


def apply_max_distance(pair: Pair[D] | None, model: MaxDistanceModel) -> Pair[D] | None:
    if pair is None:
        return None
    normalize = not (model.keep_totals and has_different_totals(pair))
    if normalize and model.max_distance is None:
        return pair
    # Different totals need some distance. Beyond the diameter it no longer changes the plan.
    max_distance = (
        _round_up(compute_pair_diameter(pair)) if model.max_distance is None else model.max_distance
    )
    return replace(
        pair, max_distance=max_distance, normalize=normalize, key=f"{pair.key} {max_distance} {normalize}"
    )


def has_different_totals(pair: Pair[Any] | None) -> bool:
    return bool(
        pair
        and pair.has_measured_totals
        and not math.isclose(pair.source.total_mass, pair.target.total_mass, rel_tol=1e-6)
    )


def compute_pair_diameter(pair: Pair[Any]) -> float:
    try:
        sides = get_operations(pair.source).fit([pair.source, pair.target])
    except InputError:  # Solving reports it.
        return 1.0
    return compute_diameter(*(side.points.reshape(-1, side.dimension) for side in sides)) or 1.0


def show_max_distance_controls(state: ModelState[Any], pair: Pair[Any] | None) -> None:
    model: MaxDistanceModel = state.model
    value = math.inf if model.max_distance is None else model.max_distance
    diameter = compute_pair_diameter(pair) if pair else 1.0
    steps = [
        step
        for step in _list_round_numbers(diameter)
        if diameter / 10**_SLIDER_DECADE_COUNT < step < diameter
    ]
    options = sorted({0.0, *steps, value, math.inf})
    binding = bindings.bind_value(
        f"{state.format_key('max_distance')}-{steps[0]:g}",
        value,
        lambda distance: state.__setitem__("max_distance", None if distance == math.inf else distance),
    )
    st.select_slider("Maximum distance", options, format_func=_format_distance, **binding)
    if has_different_totals(pair):
        st.toggle("Keep the totals", **bindings.bind_state(state, "keep_totals"))


def _format_distance(distance: float) -> str:
    return {0: "mixture", math.inf: "geodesic"}.get(distance) or f"{distance:g}"


def _list_round_numbers(near: float) -> list[float]:
    exponent = math.floor(math.log10(near))
    exponents = np.arange(exponent - _SLIDER_DECADE_COUNT, exponent + 2)
    return [float(f"{mantissa}e{power}") for power in exponents for mantissa in _MANTISSAS]


def _round_up(value: float) -> float:
    return min(number for number in _list_round_numbers(value) if number > value)
