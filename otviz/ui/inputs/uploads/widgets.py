"""Shared by the upload widgets. A panel displays `options` and passes new ones to `set_options`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from otviz.ui.state import bindings

_WEB_DIRECTORY = Path(__file__).parents[1] / "web"

OptionValues = dict[str, Any]
SetOptions = Callable[[OptionValues], None]

_STYLE = f"<style>{(_WEB_DIRECTORY / 'upload.css').read_text(encoding='utf-8')}</style>"


def include_style() -> None:
    st.html(_STYLE)


def show_selectbox(
    key: str, label: str, choices: Mapping[str, Any], value: Any, on_change: Callable[[Any], None]
) -> None:
    """A selectbox of the keys of `choices`. Unlike labels, its entries are never read as Markdown."""
    selected_name = next((name for name, choice in choices.items() if choice == value), None)
    st.selectbox(
        label,
        list(choices),
        **bindings.bind_value(key, selected_name, lambda name: on_change(choices.get(name))),
    )


def create_option_setter(options: OptionValues, set_options: SetOptions, name: str) -> Callable[[Any], None]:
    return lambda value: set_options(options | {name: value})
