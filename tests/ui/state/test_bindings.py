import pytest
from streamlit.testing.v1 import AppTest


def run_script():
    import streamlit as st

    from otviz.ui.state import bindings

    def rename(text):
        st.session_state["name"] = text.strip()

    st.button("Open a scene", on_click=rename, args=("the scene's",))
    name = st.session_state.setdefault("name", "first")
    if not st.toggle("Hide"):
        st.text_input("Name", **bindings.bind_value("box", name, rename))


@pytest.fixture
def app():
    return AppTest.from_function(run_script, default_timeout=60).run()


@pytest.mark.parametrize("typed", ["first", "typed"])
def test_request_in_flight_does_not_revert_a_value(app, typed):
    app.text_input[0].input(typed).run()
    stale_widget_states = app._tree.get_widget_states()
    app.button[0].click().run()
    app._run(stale_widget_states)
    assert app.text_input[0].value == app.session_state["name"] == "the scene's"


def test_unmounted_widget_does_not_revert_a_value(app):
    app.toggle[0].set_value(True)
    stale_widget_states = app._tree.get_widget_states()
    app.button[0].click().run()
    app._run(stale_widget_states)
    assert app.session_state["name"] == "the scene's"


def test_user_can_restore_the_previous_value(app):
    app.button[0].click().run()
    app.text_input[0].input("first").run()
    assert app.session_state["name"] == "first"


def test_normalized_value_keeps_its_widget_key(app):
    before = app.text_input[0].id
    app.text_input[0].input(" spaced ").run()
    assert (app.text_input[0].id, app.text_input[0].value) == (before, "spaced")
