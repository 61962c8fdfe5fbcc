"""The otviz app. Start it with `otviz` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from otviz.ui import shell, streamlit_compat
from otviz.ui.features.decks import transfer
from otviz.ui.features.room import access
from otviz.ui.features.sequence import streaming
from otviz.ui.head_scripts import HeadScriptMiddleware


def main() -> None:
    shell.run_app()


streamlit_compat.disable_component_scan()
# As a function, navigation also runs when a deep link is the first visit to the server.
app = st.App(
    main,
    lifespan=shell.lifespan,
    routes=[*access.create_routes(), *transfer.create_routes(), *streaming.create_routes()],
    middleware=[Middleware(HeadScriptMiddleware)],
)
