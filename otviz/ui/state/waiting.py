"""A page never blocks on a result. It is shown with what is finished, and runs again when there is more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from otviz.jobs.client import JobClient

_CLIENT_KEY, _RUN_KEY = "otviz-job-client", "otviz-run"


@dataclass
class _Run:
    rerun_conditions: list[Callable[[], bool]] = field(default_factory=list)
    progress_updates: list[Callable[[], object]] = field(default_factory=list)


def get_job_client() -> JobClient:
    client: JobClient = st.session_state.setdefault(_CLIENT_KEY, JobClient())
    return client


def show_progress(format_html: Callable[[], str]) -> None:
    """Show HTML that is updated while the page waits for jobs."""
    placeholder = st.html(format_html())
    st.session_state[_RUN_KEY].progress_updates.append(lambda: placeholder.html(format_html()))


def rerun_when(condition: Callable[[], bool]) -> None:
    """For an event other than a job's end. `condition` is polled after the run, and may block briefly."""
    st.session_state[_RUN_KEY].rerun_conditions.append(condition)


def is_waiting() -> bool:
    """Whether a figure of this run lacks a result, so that another run will follow."""
    return bool(get_job_client().list_pending_jobs())


@contextmanager
def wait_after_run() -> Iterator[None]:
    """Surround a page's run. Then wait until a result or the user's next input starts a new run."""
    run = st.session_state[_RUN_KEY] = _Run()
    client = get_job_client()
    client.begin_run()
    yield
    client.end_run()
    queue_positions = [job.queue_position for job in client.list_pending_jobs()]
    while queue_positions or run.rerun_conditions:
        get_job_client()  # Streamlit checks for a new request whenever the session state is read.
        if queue_positions and client.wait_for_any_job():
            st.rerun()
        if any(condition() for condition in run.rerun_conditions):
            st.rerun()
        if [job.queue_position for job in client.list_pending_jobs()] != queue_positions:
            st.rerun()
        for update_progress in run.progress_updates:
            update_progress()
