"""The one way to wait for a result: a figure requests tasks in its scope, and shows what is finished.

On a page `get_result` returns None for an unfinished task, and the page runs again when that ends. For the
prefetcher and the exporter it blocks, so the same code builds the final figure in one call.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from otviz.core.progress import ProgressCallback
from otviz.jobs import queues, shared_jobs
from otviz.jobs.job import Job, JobCancelledError, wait_for_any

T = TypeVar("T")

_POLL_SECONDS = 0.1
_SATURATED_TIMEOUT_SECONDS = 1.5


@dataclass(frozen=True)
class Task(Generic[T]):
    key: str
    """A digest of all inputs of `compute`. Sessions share the result of equal keys."""
    compute: Callable[[ProgressCallback], T]
    timeout: float = 0.0
    """Seconds for which a page waits for the result before it is shown without it."""
    is_heavy: bool = False
    is_optional: bool = False
    """Whether the page is complete without the result."""


class JobScope:
    """The jobs of one figure."""

    def __init__(self, client: "JobClient") -> None:
        self._client = client
        self._jobs: dict[str, Job[Any]] = {}
        self.pending_tasks: dict[str, Task[Any]] = {}
        """The tasks that were unfinished when this run requested them, in that order."""

    def get_result(self, task: Task[T]) -> T | None:
        """The result of `task`, which is started if need be, or None. Raises what `task.compute` raised."""
        job = self.get_job(task)
        if (is_cancelled := self._client.is_cancelled) is not None:
            while not job.wait(_POLL_SECONDS) or job.is_cancelled:
                if is_cancelled():
                    raise JobCancelledError
                job = self.get_job(task)
        elif not job.wait(task.timeout and _extend_if_saturated(task.timeout)) or job.is_cancelled:
            self.pending_tasks[task.key] = task
            return None
        self.pending_tasks.pop(task.key, None)
        return job.get_result()

    def get_job(self, task: Task[T]) -> Job[T]:
        """The job of `task`, for its `progress` and `queue_position`. This renews the subscription."""
        job = self._jobs.get(task.key)
        if job is None or job.is_cancelled:
            job = self._jobs[task.key] = shared_jobs.get_or_start_job(
                task.key,
                lambda: Job(task.compute, id(self), is_heavy=task.is_heavy, is_optional=task.is_optional),
                is_preset=self._client.has_only_presets,
            )
        job.subscribe(id(self))
        return job

    def is_started(self, task: Task[Any]) -> bool:
        """Whether `task` is running or finished, for any session."""
        return task.key in self._jobs or shared_jobs.find_job(task.key) is not None

    def retain_tasks(self, *retained_tasks: Task[Any]) -> None:
        """Unsubscribe from every other job, which cancels those that no other figure needs."""
        for key in self._jobs.keys() - {task.key for task in retained_tasks}:
            self._jobs.pop(key).unsubscribe(id(self))
            self.pending_tasks.pop(key, None)


class JobClient:
    """The subscriptions of one session, or with `is_cancelled` of a background thread that blocks."""

    def __init__(self, is_cancelled: Callable[[], bool] | None = None) -> None:
        self.is_cancelled = is_cancelled
        self.has_only_presets = False
        """Whether other sessions are likely to need the results, which are then cached for longer."""
        self._scopes: dict[str, JobScope] = {}
        self._open_scopes: dict[str, JobScope] = {}

    def open_scope(self, name: str, *tasks: Task[Any]) -> JobScope:
        """The scope of the figure `name`, which drops its earlier jobs other than those of `tasks`."""
        scope = self._open_scopes[name] = self._scopes.setdefault(name, JobScope(self))
        scope.retain_tasks(*tasks)
        scope.pending_tasks = {}
        return scope

    def begin_run(self) -> None:
        self._open_scopes = {}

    def end_run(self) -> None:
        """Drop the jobs of figures that this run has not shown."""
        for name in self._scopes.keys() - self._open_scopes.keys():
            self._scopes.pop(name).retain_tasks()

    def list_pending_jobs(self) -> list[Job[Any]]:
        scopes = list(self._open_scopes.values())
        return [scope.get_job(task) for scope in scopes for task in list(scope.pending_tasks.values())]

    def wait_for_any_job(self) -> bool:
        """Whether a pending job has ended, after waiting until progress should be shown again."""
        return wait_for_any(self.list_pending_jobs(), _extend_if_saturated(_POLL_SECONDS))


def is_server_saturated() -> bool:
    """Whether previews and frequent progress updates would delay other sessions' results."""
    return queues.LIGHT_QUEUE.is_saturated


def _extend_if_saturated(timeout: float) -> float:
    return max(timeout, _SATURATED_TIMEOUT_SECONDS) if is_server_saturated() else timeout
