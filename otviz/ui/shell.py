"""The frame of every page: server start-up, the navigation bar and the style sheet."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from otviz.io.decks import TEXT_PAGE_NAME
from otviz.jobs.queues import configure_threading
from otviz.jobs.warm_up import start_warm_up
from otviz.render.palette import MIDDLE, SOURCE, TARGET, format_css_color
from otviz.ui import streamlit_compat
from otviz.ui.components.component import COMPONENT_WEB_DIRECTORY
from otviz.ui.features.decks import page_runner
from otviz.ui.page_definition import DEFAULT_PAGE_NAME
from otviz.ui.page_registry import PAGE_GROUPS, PAGES
from otviz.ui.state import waiting

_DISCS = "".join(
    f'<circle cx="{x}" cy="16" r="{radius}" fill="{format_css_color(color)}"/>'
    for x, radius, color in ((4, 4, SOURCE), (13, 5.5, MIDDLE), (24.5, 7.5, TARGET))
)
_ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_DISCS}</svg>'
_LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="92" height="32" viewBox="0 0 92 32">{_DISCS}'
    f'<text x="38" y="23" font-family="Georgia,serif" font-size="21" font-weight="bold" '
    f'fill="{format_css_color(MIDDLE)}">otviz</text></svg>'
)
_COLOR_VARIABLES = " ".join(
    f"--{name}: {format_css_color(color)};"
    for name, color in {"source": SOURCE, "middle": MIDDLE, "target": TARGET}.items()
)
_STYLE = f":root {{ {_COLOR_VARIABLES} }}" + "".join(
    sheet.read_text(encoding="utf-8")
    for sheet in (COMPONENT_WEB_DIRECTORY / "page.css", page_runner.SCENE_STYLE_SHEET)
)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Compile the solver while the server starts, so that the first session does not wait for it."""
    configure_threading()
    streamlit_compat.install_patches()
    streamlit_compat.set_event_loop(asyncio.get_running_loop())
    start_warm_up()
    yield


def run_app() -> None:
    """Show the navigation bar and run the page that the URL names."""
    streamlit_pages = {
        name: st.Page(
            f"pages/{page.script}",
            title=page.title,
            url_path=page.url_path or None,
            default=not page.url_path,
            visibility="hidden" if name == TEXT_PAGE_NAME else "visible",
        )
        for name, page in PAGES.items()
    }
    # One row shows all pages at once, where Streamlit's groups would fold them into menus.
    current_page = st.navigation(list(streamlit_pages.values()), position="top", expanded=True)
    st.set_page_config(page_title=f"{current_page.title} · otviz", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, size="large")
    group_labels = "".join(
        f'a[data-testid$="NavLink"][href$="/{pages[0].url_path}"] {{ --group: "{name}"; }}'
        for name, pages in PAGE_GROUPS.items()
    )
    st.html(f"<style>{_STYLE}{group_labels}</style>")
    with waiting.wait_after_run():
        page_runner.run_page(current_page.url_path or DEFAULT_PAGE_NAME, streamlit_pages)
