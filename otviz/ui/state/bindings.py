"""Bindings between Streamlit widgets and stored values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, TypeVar

import streamlit as st

from otviz.ui.state.store import PageState

T = TypeVar("T")


@dataclass
class _Binding:
    value: Any
    version: int = 0
    is_edited: bool = False


def bind_value(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keyword arguments that make a Streamlit widget show `value` and pass a new one to `on_change`.

    Every request carries all widgets' values, so one that is already in flight would report the old value
    as the user's edit. A `value` that has changed elsewhere therefore gets a widget with a new key.
    """
    binding: _Binding = st.session_state.setdefault(f"{key}-binding", _Binding(value))
    if value != binding.value and not binding.is_edited:
        binding.version += 1
    binding.value, binding.is_edited = value, False
    widget_key = f"{key}-version-{binding.version}" if binding.version else key

    def handle_change() -> None:
        nonlocal value
        if st.session_state[widget_key] != value:  # Streamlit also calls this for an unmounted widget.
            value, binding.is_edited = st.session_state[widget_key], True
            on_change(value)

    st.session_state[widget_key] = value
    return {"key": widget_key, "on_change": handle_change}


def bind_state(state: PageState, name: str) -> dict[str, Any]:
    """`bind_value` for `state[name]`: `st.toggle("Grid", **bind_state(state, "grid"))`."""
    return bind_value(state.format_key(name), state[name], lambda value: state.__setitem__(name, value))


def show_choice(
    state: PageState,
    name: str,
    label: str,
    options: Sequence[T],
    *,
    prefix: str = "",
    format_label: Callable[[T], str] = str,
    value: T | None = None,
    on_change: Callable[[T], object] | None = None,
) -> None:
    """A row of `options` for `state[name]`. `label` is for screen readers, and `prefix` is visible.

    `value` and `on_change` replace reading and writing the stored value.
    """
    if prefix:
        st.html(f'<span class="otviz-prefix" aria-hidden="true">{escape(prefix)}</span>', width="content")
    st.segmented_control(
        label,
        options,
        format_func=format_label,
        required=True,
        label_visibility="collapsed",
        size="small",
        **bind_value(
            state.format_key(name),
            state[name] if value is None else value,
            on_change or partial(state.__setitem__, name),
        ),
    )
