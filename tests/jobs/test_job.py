import threading

import pytest

from otviz import InputError, Progress
from otviz.core.parallel import map_in_parallel
from otviz.jobs import job as job_module
from otviz.jobs import queues
from otviz.jobs.client import JobClient, Task
from otviz.jobs.job import Job, JobCancelledError


@pytest.fixture
def start_event():
    return threading.Event()


@pytest.fixture
def compute(start_event):
    def compute_in_two_phases(report_progress):
        start_event.wait()
        report_progress(Progress(0.5, 3.0))
        report_progress(Progress(0.2, 1.0))
        return "done"

    return compute_in_two_phases


def report_half(report_progress):
    report_progress(Progress(0.5))


@pytest.fixture
def single_heavy_slot(monkeypatch):
    monkeypatch.setattr(queues, "HEAVY_QUEUE", queues.JobQueue(1))
    monkeypatch.setattr(job_module, "SUBSCRIBER_TIMEOUT_SECONDS", 600)


def test_job_continues_while_it_has_a_subscriber(start_event, compute):
    job = Job(compute, "first")
    job.subscribe("second")
    job.unsubscribe("first")
    start_event.set()
    assert job.get_result() == "done"
    assert job.progress == Progress(0.5, 3.0)


def test_job_is_cancelled_after_subscriber_timeout(start_event, compute, monkeypatch):
    monkeypatch.setattr(job_module, "SUBSCRIBER_TIMEOUT_SECONDS", 0)
    job = Job(compute, "session")
    start_event.set()
    assert job.wait(60)
    assert job.is_cancelled


def test_new_task_cancels_the_previous_job_which_can_restart(start_event, compute):
    client, old_task = JobClient(), Task("old", compute)
    scope = client.open_scope("figure", old_task)
    old_job = scope.get_job(old_task)
    assert scope.get_job(old_task) is old_job
    client.open_scope("figure", Task("new", compute))
    start_event.set()
    assert old_job.wait(60)
    assert old_job.is_cancelled
    assert scope.get_job(old_task).get_result() == "done"


def test_figure_keeps_its_job_until_a_run_no_longer_shows_it(start_event, compute):
    client, tasks = JobClient(), {name: Task(f"scoped {name}", compute) for name in ("shown", "hidden")}
    jobs = {name: client.open_scope(name, task).get_job(task) for name, task in tasks.items()}
    client.begin_run()
    assert client.open_scope("shown", tasks["shown"]).get_result(tasks["shown"]) is None
    client.end_run()
    assert client.list_pending_jobs() == [jobs["shown"]]
    start_event.set()
    assert all(job.wait(60) for job in jobs.values())
    assert (jobs["shown"].has_succeeded, jobs["hidden"].is_cancelled) == (True, True)


def test_blocking_client_returns_the_result_or_raises_when_cancelled(start_event, compute):
    task = Task("blocking", compute)
    with pytest.raises(JobCancelledError):
        JobClient(lambda: True).open_scope("figure", task).get_result(task)
    client = JobClient(lambda: bool(start_event.set()))
    assert client.open_scope("figure", task).get_result(task) == "done"


def test_get_result_raises_the_error_of_the_job():
    def raise_input_error(_report_progress):
        raise InputError("Too large.")

    with pytest.raises(InputError, match="Too large"):
        Job(raise_input_error, "session").get_result()


@pytest.mark.usefixtures("single_heavy_slot")
def test_heavy_jobs_run_in_order_and_light_jobs_bypass_them(start_event, compute):
    order = []
    jobs = [Job(compute, "first", is_heavy=True)]
    jobs += [Job(lambda _, index=index: order.append(index), "later", is_heavy=True) for index in range(3)]
    assert Job(lambda _: "light", "session").get_result() == "light"
    assert ([job.queue_position for job in jobs], order) == ([0, 1, 2, 3], [])
    jobs[2].unsubscribe("later")
    assert jobs[2].wait(60)
    assert jobs[2].is_cancelled
    start_event.set()
    assert jobs[3].wait(60)
    assert order == [0, 2]


@pytest.mark.usefixtures("single_heavy_slot")
def test_slow_light_job_moves_to_the_heavy_queue(start_event, compute, monkeypatch):
    monkeypatch.setattr(job_module, "MAX_LIGHT_SECONDS", -1)
    Job(compute, "first", is_heavy=True)
    slow_job = Job(report_half, "second")
    while not slow_job.queue_position:
        assert not slow_job.wait(0.01)
    start_event.set()
    assert slow_job.wait(60)
    assert slow_job.has_succeeded


@pytest.mark.usefixtures("single_heavy_slot")
def test_light_job_that_saturation_slows_stays_in_the_light_queue(start_event, compute, monkeypatch):
    monkeypatch.setattr(job_module, "MAX_LIGHT_SECONDS", 1e-9)
    monkeypatch.setattr(job_module, "_SATURATED_SLOWDOWN", 1e12)
    monkeypatch.setattr(queues.JobQueue, "is_saturated", True)
    Job(compute, "first", is_heavy=True)
    assert Job(report_half, "second").wait(60)
    start_event.set()


@pytest.mark.usefixtures("single_heavy_slot")
def test_optional_job_does_not_delay_a_heavy_job(start_event, compute, monkeypatch):
    monkeypatch.setattr(queues, "OPTIONAL_QUEUE", queues.JobQueue(1))
    optional_jobs = [Job(compute, "first", is_optional=True) for _ in range(2)]
    assert Job(report_half, "second", is_heavy=True).wait(60)
    assert [job.queue_position for job in optional_jobs] == [0, 1]
    start_event.set()
    assert optional_jobs[1].get_result() == "done"


@pytest.mark.usefixtures("single_heavy_slot")
def test_heavy_job_pauses_for_light_jobs_and_still_ends(monkeypatch):
    monkeypatch.setattr(queues, "LIGHT_QUEUE", queues.JobQueue(2))
    queues.LIGHT_QUEUE.add_job("endless")
    assert Job(report_half, "session", is_heavy=True).wait(60)

    monkeypatch.setattr(job_module, "_MAX_PAUSE_RATIO", 1e12)
    monkeypatch.setattr(job_module, "MAX_LIGHT_SECONDS", 600)
    paused_job = Job(report_half, "session", is_heavy=True)
    assert not paused_job.wait(0.2)
    queues.LIGHT_QUEUE.remove_job("endless")
    assert paused_job.wait(60)


@pytest.mark.parametrize(("slot_count", "is_serial"), [(1, True), (2, False)])
def test_job_starts_threads_only_while_a_slot_is_free(monkeypatch, slot_count, is_serial):
    def runs_in_own_thread(_):
        return set(map_in_parallel(lambda _: threading.get_ident(), range(3))) == {threading.get_ident()}

    monkeypatch.setattr(queues, "LIGHT_QUEUE", queues.JobQueue(slot_count))
    assert Job(runs_in_own_thread, "session").get_result() == is_serial


@pytest.mark.usefixtures("single_heavy_slot")
def test_light_job_past_its_slot_pauses_for_newer_ones(monkeypatch):
    monkeypatch.setattr(queues, "LIGHT_QUEUE", queues.JobQueue(2, slot_timeout=0))
    monkeypatch.setattr(queues, "LIGHT_SLOT_SECONDS", 0)
    monkeypatch.setattr(job_module, "_MAX_PAUSE_RATIO", 1e12)
    monkeypatch.setattr(job_module, "MAX_LIGHT_SECONDS", 600)
    queues.LIGHT_QUEUE.add_job("newer")
    paused_job = Job(report_half, "session")
    assert not paused_job.wait(0.2)
    queues.LIGHT_QUEUE.remove_job("newer")
    assert paused_job.wait(60)


def test_queue_is_saturated_once_a_job_has_waited():
    queue = queues.JobQueue(1, slot_timeout=0.3)
    for job, is_saturated in (("first", False), ("second", True)):
        queue.add_job(job)
        queue.acquire_slot(job, lambda: None)
        assert queue.is_saturated == is_saturated


def test_light_jobs_that_never_report_do_not_block_others(start_event, compute):
    for _ in range(4):
        Job(compute, "slow")
    assert Job(lambda _: None, "quick").wait(60)
    start_event.set()


def test_preset_result_stays_cached_while_recent_results_are_evicted():
    computed_keys, client = [], JobClient(lambda: False)
    for key in ["preset", *map(str, range(20)), "preset", "19", "0"]:
        client.has_only_presets = key == "preset"
        task = Task(key, lambda _, key=key: computed_keys.append(key) or bytes(2**23))
        client.open_scope("figure", task).get_result(task)
    assert [computed_keys.count(key) for key in ("preset", "19", "0")] == [1, 1, 2]
