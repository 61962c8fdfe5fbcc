"""First-in, first-out queues that limit how many jobs compute at once."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from otviz.core.parallel import IS_PARALLEL

_CANCELLATION_POLL_SECONDS = 0.5
_SATURATION_WINDOW_SECONDS = 10
_HEAVY_NICENESS = 10
_SWITCH_SECONDS, _SATURATED_SWITCH_SECONDS = 0.0005, 0.005
"""A solve reacquires the GIL after each of its many kernels, and may wait this long each time."""


class JobQueue:
    """Runs `concurrency` jobs at a time. A job that has run for `slot_timeout` seconds no longer counts."""

    def __init__(self, concurrency: int, slot_timeout: float = math.inf) -> None:
        self._concurrency, self._slot_timeout = concurrency, slot_timeout
        self._waiting_jobs: list[object] = []
        self._start_times: dict[object, float] = {}
        self._last_wait_time = -math.inf
        self._condition = threading.Condition()

    def add_job(self, job: object) -> None:
        with self._condition:
            self._waiting_jobs.append(job)

    def acquire_slot(self, job: object, raise_if_cancelled: Callable[[], None]) -> None:
        """Block until `job` may run. Call `remove_job` afterwards, also if `raise_if_cancelled` raises."""
        with self._condition:
            raise_if_cancelled()
            while self.get_position(job):
                self._last_wait_time = time.monotonic()
                self._condition.wait(_CANCELLATION_POLL_SECONDS)
                raise_if_cancelled()
            self._waiting_jobs.remove(job)
            self._start_times[job] = time.monotonic()

    def remove_job(self, job: object) -> None:
        with self._condition:
            self._start_times.pop(job, None)
            with suppress(ValueError):
                self._waiting_jobs.remove(job)
            self._condition.notify_all()

    def get_position(self, job: object) -> int:
        """The number of jobs that must end before `job` starts."""
        with self._condition:
            if job not in self._waiting_jobs:
                return 0
            return max(0, self._waiting_jobs.index(job) + self._count_running() + 1 - self._concurrency)

    @property
    def is_saturated(self) -> bool:
        """Whether a job has had to wait in the last `_SATURATION_WINDOW_SECONDS`."""
        return time.monotonic() - self._last_wait_time < _SATURATION_WINDOW_SECONDS

    def count_free_slots(self) -> int:
        """Negative while jobs wait."""
        with self._condition:
            return self._concurrency - self._count_running() - len(self._waiting_jobs)

    def wait_until_idle(self, timeout: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: not (self._waiting_jobs or self._count_running()), timeout)

    def _count_running(self) -> int:
        now = time.monotonic()
        return sum(now - start_time < self._slot_timeout for start_time in self._start_times.values())


def configure_threading() -> None:
    """Favor latency while cores are free. Otherwise thread switches cost a quarter of the throughput."""
    free_slot_count = LIGHT_QUEUE.count_free_slots()
    IS_PARALLEL.set(free_slot_count > 0)
    sys.setswitchinterval(_SWITCH_SECONDS if free_slot_count >= 0 else _SATURATED_SWITCH_SECONDS)


def lower_thread_priority() -> None:
    """Applies to this thread and those that it starts. Only Linux has priorities for single threads."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_HEAVY_NICENESS)


_CORE_COUNT = os.cpu_count() or 1
LIGHT_SLOT_SECONDS = 1.0
"""After this a light job gives up its slot. With less, jobs start faster than a busy machine ends them."""
LIGHT_QUEUE = JobQueue(max(2, _CORE_COUNT), slot_timeout=LIGHT_SLOT_SECONDS)
# One heavy job uses up to four cores and hundreds of MB.
_HEAVY_CONCURRENCY = min(2, max(1, _CORE_COUNT // 4))
HEAVY_QUEUE = JobQueue(_HEAVY_CONCURRENCY)
# Work that only refines a result on display must not hold the slot of one that a session still lacks.
OPTIONAL_QUEUE = JobQueue(_HEAVY_CONCURRENCY)
