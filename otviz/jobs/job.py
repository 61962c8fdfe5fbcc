"""A computation in a thread, which is cancelled when it has no subscriber left."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Generic, TypeVar

from otviz.core.progress import Progress, ProgressCallback
from otviz.jobs import queues

T = TypeVar("T")

SUBSCRIBER_TIMEOUT_SECONDS = 5.0
"""A job is cancelled when no subscriber has polled it for this long."""
MAX_LIGHT_SECONDS = 2.0
"""A light job that runs longer moves to the heavy queue."""
_SATURATED_SLOWDOWN = 2
"""The factor on `MAX_LIGHT_SECONDS` while light jobs slow each other down."""
_MAX_PAUSE_RATIO = 10
"""A long job pauses for light jobs at most this many times as long as it has run, so it always ends."""


class JobCancelledError(Exception):
    """No subscriber needs the result any more."""


class Job(Generic[T]):
    """Runs `compute(report_progress)` once its queue admits it. It can be cancelled at each report."""

    def __init__(
        self,
        compute: Callable[[ProgressCallback], T],
        subscriber: object,
        *,
        is_heavy: bool = False,
        is_optional: bool = False,
    ) -> None:
        self.progress = Progress(0.0)
        self._poll_times = {subscriber: time.monotonic()}
        self._total_run_seconds = 0.0
        self._future: Future[T] = Future()
        self._queue = queues.HEAVY_QUEUE if is_heavy else queues.LIGHT_QUEUE
        if is_optional:
            self._queue = queues.OPTIONAL_QUEUE
        self._queue.add_job(self)
        self._thread = threading.Thread(target=self._run, args=(compute,), daemon=True)
        self._thread.start()

    def subscribe(self, subscriber: object) -> None:
        """Call it at least every `SUBSCRIBER_TIMEOUT_SECONDS` to keep the job running."""
        if not self._future.done():
            self._poll_times[subscriber] = time.monotonic()

    def unsubscribe(self, subscriber: object) -> None:
        self._poll_times.pop(subscriber, None)

    def wait(self, timeout: float) -> bool:
        """Whether the job has ended, after waiting at most `timeout` seconds."""
        return wait_for_any([self], timeout)

    def add_done_callback(self, callback: Callable[[], None]) -> None:
        self._future.add_done_callback(lambda _: callback())

    def get_result(self) -> T:
        """Block until the job ends. Raises what `compute` raised."""
        return self._future.result()

    @property
    def queue_position(self) -> int:
        """The number of heavy or optional jobs that must end before this one continues."""
        return 0 if self._is_light else self._queue.get_position(self)

    @property
    def has_succeeded(self) -> bool:
        return self._future.done() and self._future.exception() is None

    @property
    def is_cancelled(self) -> bool:
        return self._future.done() and isinstance(self._future.exception(), JobCancelledError)

    @property
    def _is_light(self) -> bool:
        return self._queue is queues.LIGHT_QUEUE

    def _run(self, compute: Callable[[ProgressCallback], T]) -> None:
        try:
            self._acquire_slot()
            self._future.set_result(compute(self._handle_progress))
        except JobCancelledError:
            # A new error, since the traceback of the raised one references all the solver's arrays.
            self._future.set_exception(JobCancelledError())
        except Exception as error:  # noqa: BLE001 - `get_result` raises it again
            self._future.set_exception(error)
        finally:
            self._queue.remove_job(self)

    def _acquire_slot(self) -> None:
        self._queue.acquire_slot(self, self._raise_if_cancelled)
        self._resume_time = time.monotonic()
        queues.configure_threading()
        if not self._is_light:
            queues.lower_thread_priority()

    def _raise_if_cancelled(self) -> None:
        now = time.monotonic()
        if all(
            now - poll_time >= SUBSCRIBER_TIMEOUT_SECONDS for poll_time in self._poll_times.copy().values()
        ):
            raise JobCancelledError

    def _handle_progress(self, progress: Progress) -> None:
        self._raise_if_cancelled()
        self.progress = Progress(
            max(self.progress.fraction, progress.fraction),
            max(self.progress.lower_bound, progress.lower_bound),
        )
        if threading.current_thread() is not self._thread:
            return
        run_seconds = time.monotonic() - self._resume_time
        self._total_run_seconds += run_seconds
        if not self._is_light or self._total_run_seconds > queues.LIGHT_SLOT_SECONDS:
            # A low priority is not enough, since the thread would still compete for the GIL.
            queues.LIGHT_QUEUE.wait_until_idle(min(_MAX_PAUSE_RATIO * run_seconds, MAX_LIGHT_SECONDS))
        self._resume_time = time.monotonic()
        queues.configure_threading()
        slowdown = _SATURATED_SLOWDOWN if queues.LIGHT_QUEUE.is_saturated else 1
        if self._is_light and self._total_run_seconds > MAX_LIGHT_SECONDS * slowdown:
            self._queue.remove_job(self)
            self._queue = queues.HEAVY_QUEUE
            self._queue.add_job(self)
            self._acquire_slot()


def wait_for_any(jobs: Iterable[Job[Any]], timeout: float) -> bool:
    """Whether one of `jobs` has ended, after waiting at most `timeout` seconds."""
    return bool(wait([job._future for job in jobs], timeout, FIRST_COMPLETED).done)
