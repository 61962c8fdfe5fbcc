"""The layout elements of every page. Their styles are in `web/page.css`."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from otviz.render.svg.charts import render_chart_svg
from otviz.ui.mathematics import read_mathematics

Chart = tuple[str, str, Any]
"""A title, a caption and a Plotly figure."""

_CHART_SIZE, _WIDE_CHART_SIZE = (300, 260), (1240, 220)
_WIDE_CHART_INDEX = 4  # `web/page.css` gives this chart a whole row.


def show_heading(title: str, subtitle: str) -> None:
    """`title` is the page's main statement, and `subtitle` says what to look for."""
    st.html(f'<div class="otviz-heading"><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></div>')


def create_two_columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A narrow column for inputs and a wide one for the result, which a phone shows first."""
    columns = st.container(key="two-columns")
    return columns.container(key="inputs", gap="xxsmall"), columns.container(key="result", gap="xsmall")


def show_mathematics(page_name: str) -> None:
    """The page's file in `ui/mathematics/`, collapsed."""
    expander = st.container(key="mathematics").expander("The mathematics", type="compact")
    expander.markdown(read_mathematics(page_name))


def show_note(text: str, *, is_error: bool = False) -> None:
    st.html(format_note(text, is_error=is_error))


def format_note(text: str, *, is_error: bool = False) -> str:
    """A line of plain text, escaped, so it may hold users' text."""
    attributes = 'class="otviz-note problem" role="alert"' if is_error else 'class="otviz-note"'
    return f"<p {attributes}>{escape(text)}</p>"


def show_charts(*entries: Chart) -> None:
    """Plotly figures, each with a title and a sentence, in as many columns as fit."""
    row = st.container(key="charts")
    for title, caption, figure in entries:
        with row.container(gap=None):
            st.html(_format_chart_heading(title, caption))
            st.plotly_chart(
                figure, key=f"chart-{title}", alt=f"{title}. {caption}", config={"displayModeBar": False}
            )
            file_stem = re.sub(r"\W+", "-", title.lower())
            st.download_button(
                "Save as SVG",
                partial(render_chart_svg, figure, title, caption),
                f"{file_stem}.svg",
                "image/svg+xml",
                key=f"save-chart-{file_stem}",
                on_click="ignore",
                type="tertiary",
            )


def format_charts(entries: Sequence[Chart]) -> str:
    """The charts of `show_charts` as HTML with inline SVG, which needs no Plotly."""
    cells = (
        f'<figure aria-label="{escape(title)}">{_format_chart_heading(title, caption)}'
        f"{render_chart_svg(figure, size=_WIDE_CHART_SIZE if index == _WIDE_CHART_INDEX else _CHART_SIZE)}"
        "</figure>"
        for index, (title, caption, figure) in enumerate(entries)
    )
    return f'<div class="st-key-charts">{"".join(cells)}</div>'


def _format_chart_heading(title: str, caption: str) -> str:
    return f'<div class="otviz-chart"><h2>{escape(title)}</h2><p>{escape(caption)}</p></div>'
