"""Ties stored positions to the data that they were chosen for.

A page calls `bind_to_data` on every run, so its stored positions always belong to its stored data. The
binding itself is transient: a link or a scene opens with none, and its positions are adopted as they are.
"""

from dataclasses import dataclass, field

from otviz.ui.inputs.picker import MAX_UNDO_STEPS
from otviz.ui.state.store import PageState, State


@dataclass
class _Binding:
    data_key: str | None
    inactive_values: dict[str | None, State] = field(default_factory=dict)
    """The values for earlier data, by data key, oldest first. Undo or a switch of view restores them."""


def bind_to_data(state: PageState, names: tuple[str, ...], data_key: str | None) -> None:
    """When `data_key` changes, set `names` to the values last chosen for that data, or to their defaults."""
    binding = _get_binding(state, names, data_key)
    if binding.data_key == data_key:
        return
    values = binding.inactive_values.pop(data_key, state.defaults)
    binding.inactive_values[binding.data_key] = {name: state[name] for name in names}
    if len(binding.inactive_values) > MAX_UNDO_STEPS:
        del binding.inactive_values[next(iter(binding.inactive_values))]
    binding.data_key = data_key
    for name in names:
        state[name] = values[name]


def rebind_to_data(state: PageState, names: tuple[str, ...], data_key: str | None) -> None:
    """Keep the current values of `names` for `data_key`, whose data is derived from the bound data."""
    values = {name: state[name] for name in names}
    bind_to_data(state, names, data_key)
    for name, value in values.items():
        state[name] = value


def _get_binding(state: PageState, names: tuple[str, ...], data_key: str | None) -> _Binding:
    binding: _Binding = state.transient.setdefault(f"binding-{'-'.join(names)}", _Binding(data_key))
    return binding
