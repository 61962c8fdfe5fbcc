import threading

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import StopException, script_runner
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState
from streamlit.runtime.state.common import GENERATED_ELEMENT_ID_PREFIX, WidgetMetadata

from otviz.ui import streamlit_compat

WIDGET_ID = f"{GENERATED_ELEMENT_ID_PREFIX}-0-text"


@pytest.fixture(autouse=True)
def install_patches():
    streamlit_compat.install_patches()


class Runner:
    """The session state as one script runner sees it."""

    def __init__(self, state):
        self.is_stopped = False
        self.view = script_runner.SafeSessionState(state, yield_callback=self.raise_if_stopped)

    def raise_if_stopped(self):
        if self.is_stopped:
            raise StopException

    def apply_request(self, text):
        ThreadState.initialize()
        self.view.on_script_will_rerun(WidgetStates(widgets=[{"id": WIDGET_ID, "string_value": text}]))


def register_widget(state, callback=None):
    metadata = WidgetMetadata(WIDGET_ID, str, str, value_type="string_value", callback=callback)
    state.register_widget(metadata, "text")


@pytest.mark.parametrize("response_type", ["file_urls_response", "backend_operation_response"])
def test_a_starting_run_retains_unsent_responses(response_type):
    queue, response, delta = ForwardMsgQueue(), ForwardMsg(), ForwardMsg()
    getattr(response, response_type).SetInParent()
    delta.delta.new_element.markdown.body = "from the interrupted run"
    queue.enqueue(response)
    queue.enqueue(delta)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [response]


def test_a_callback_completes_although_a_newer_request_arrives():
    state = SessionState()
    runner = Runner(state)

    def copy_text():
        runner.is_stopped = True
        runner.view["copy"] = runner.view["text"]

    register_widget(state, copy_text)
    runner.apply_request("pasted")
    assert state["copy"] == "pasted"
    with pytest.raises(StopException):
        runner.view["copy"]


def test_a_stopped_runner_cannot_overwrite_newer_widget_values(monkeypatch):
    state = SessionState()
    register_widget(state)
    old_runner, new_runner = Runner(state), Runner(state)
    new_thread = threading.Thread(target=new_runner.apply_request, args=("new",))
    compact_state = SessionState._compact_state

    def preempt_old_runner(self):
        if not old_runner.is_stopped:
            old_runner.is_stopped = True
            new_thread.start()
            new_thread.join(timeout=0.2)  # returns early only if the new runner does not wait
        compact_state(self)

    monkeypatch.setattr(SessionState, "_compact_state", preempt_old_runner)
    old_runner.apply_request("old")
    new_thread.join()
    assert state["text"] == "new"
