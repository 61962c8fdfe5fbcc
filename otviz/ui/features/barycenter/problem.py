"""A barycenter problem, and how the page's state is loaded as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from otviz import InputError
from otviz.core.distributions import Distribution
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.presets.random_shapes import create_random_shapes
from otviz.ui.features.barycenter.entries import Entry
from otviz.ui.features.barycenter.kinds import BARYCENTER_KINDS
from otviz.ui.features.barycenter.kinds.base import BarycenterKind
from otviz.ui.features.barycenter.labels import format_name
from otviz.ui.features.barycenter.model import BarycenterModel, Example
from otviz.ui.features.barycenter.weights import require_weights
from otviz.ui.inputs import InputKind, LoadedInput
from otviz.ui.inputs.cloud import CloudInput
from otviz.ui.inputs.grid import GridInput
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import try_load_input
from otviz.ui.state.store import compute_digest


@dataclass(frozen=True)
class Problem:
    inputs: Sequence[Distribution]
    key: str
    """A cache key that is equal for equal `inputs`."""
    weights: Sequence[float]
    unit: str
    names: Sequence[str] = ()
    """Of the inputs, for downloads."""
    date_axes: Sequence[bool] = ()
    blank_indices: Sequence[int] = ()
    """The entries that `inputs` omits, because they are empty or unreadable."""
    error: str = ""
    """A message to show in place of the solution. Only with one may `inputs` be empty."""

    @property
    def kind(self) -> BarycenterKind[Any]:
        return BARYCENTER_KINDS[self.inputs[0].kind]


def create_input_kind(model: BarycenterModel) -> InputKind[Any]:
    """Return the kind of the entries of `model.example`."""
    kinds: dict[Example, InputKind[Any]] = {
        Example.IMAGES: GridInput(model.size),
        Example.LINES: LineInput(),
        Example.POINTS: CloudInput(),
    }
    return kinds[model.example]


def adapt_to_first_upload(kind: InputKind[Any], entries: Sequence[Entry]) -> InputKind[Any]:
    upload = next((entry["input"] for entry in entries if "upload" in entry["input"]), None)
    return kind.adapt_to(upload) if upload else kind


def load_weighted_problem(model: BarycenterModel) -> Problem:
    """Load the entries of `model.example`. The first unusable input or weight becomes the `error`."""
    entries = model.get_entries()
    input_kind = adapt_to_first_upload(create_input_kind(model), entries)
    values = [entry["input"] for entry in entries]
    names = [format_name(entry) for entry in entries]
    loaded_inputs: list[LoadedInput[Any]] = []
    errors: dict[int, str] = {}
    for index, value in enumerate(input_kind.align_values(values)):
        loaded, error = try_load_input(input_kind, value)
        if loaded:
            loaded_inputs.append(loaded)
        elif error:
            errors[index] = f"{names[index]}: {error}"
        else:
            errors[index] = f"{names[index]} is blank. Draw on it, pick an example or remove it."

    key = compute_digest([loaded.key for loaded in loaded_inputs])
    weights = model.get_paused_weights() or [entry["weight"] for entry in entries]
    date_axes = tuple(map(all, zip(*(loaded.dated for loaded in loaded_inputs), strict=False)))
    problem = Problem((), key, weights, "", names, date_axes, list(errors), next(iter(errors.values()), ""))
    try:
        if loaded_inputs:
            kind = BARYCENTER_KINDS[input_kind.name]
            inputs = _fit_inputs(key, kind, [loaded.distribution for loaded in loaded_inputs])
            unit = kind.describe_unit(inputs, [loaded.unit for loaded in loaded_inputs])
            problem = replace(problem, inputs=inputs, unit=unit)
        require_weights(entries)
    except InputError as input_error:
        return replace(problem, error=problem.error or str(input_error))
    return problem


def create_random_problem(shape: str, count: int, seed: int, size: int) -> Problem:
    """Return `count` equally weighted copies of `shape` at random positions and scales, on `size` pixels."""
    key = f"random {shape} {count} {seed} {size}"
    names = [f"{shape} {index + 1}" for index in range(count)]
    return Problem(_create_random_shapes(key, shape, count, seed, size), key, [1] * count, "pixels", names)


@memoize(CacheBudget.BARYCENTER_INPUTS)
def _fit_inputs(
    _key: str, kind: BarycenterKind[Any], inputs: Sequence[Distribution]
) -> Sequence[Distribution]:
    return kind.fit_inputs(inputs)


@memoize(CacheBudget.RANDOM_SHAPES)
def _create_random_shapes(_key: str, shape: str, count: int, seed: int, size: int) -> Sequence[Distribution]:
    return create_random_shapes(shape, count, seed, size)
