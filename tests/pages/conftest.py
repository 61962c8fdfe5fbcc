"""Runs a page without a browser. No JavaScript runs: that is for tests/browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

PAGES = Path(__file__).parents[2] / "pages"


def _script(path, page, values):
    import runpy
    from unittest.mock import patch

    import streamlit as st

    from otviz.ui.state import store, waiting

    if "restored" not in st.session_state:
        store.restore_values(page, values)
        st.session_state["restored"] = True
    # One page alone has no others to link to.
    with waiting.wait_after_run(), patch("streamlit.page_link"):
        runpy.run_path(path)
    st.session_state["snapshot"] = store.get_snapshot(page)


@pytest.fixture
def run_page():
    """`run_page("line.py", "1d", p=1)` restores those values and runs the page until it is final."""

    def run(file, page, **values):
        test = AppTest.from_function(
            _script, args=(str(PAGES / file), page, values), default_timeout=180
        ).run()
        assert not test.exception
        return test

    return run
