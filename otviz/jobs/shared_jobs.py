"""The running and finished jobs of all sessions, by key."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import create_cache, estimate_size
from otviz.jobs.job import Job

T = TypeVar("T")


def _estimate_result_size(job: Job[Any]) -> int:
    return estimate_size(job.get_result())


# Many users' strokes replace all recent results within seconds, so presets have a cache of their own.
_RECENT_JOBS = create_cache(CacheBudget.RECENT_RESULTS, _estimate_result_size)
_PRESET_JOBS = create_cache(CacheBudget.PRESET_RESULTS, _estimate_result_size)
_RUNNING_JOBS: dict[str, Job[Any]] = {}
_LOCK = threading.RLock()


def find_job(key: str) -> Job[Any] | None:
    with _LOCK:
        job: Job[Any] | None = _RUNNING_JOBS.get(key) or _PRESET_JOBS.get(key) or _RECENT_JOBS.get(key)
        return job


def get_or_start_job(key: str, start_job: Callable[[], Job[T]], *, is_preset: bool) -> Job[T]:
    """The job of `key`. `start_job` is called if there is none, or if it has failed or been cancelled."""
    with _LOCK:
        job = find_job(key)
        if job is None or (job.wait(0) and not job.has_succeeded):
            job = _RUNNING_JOBS[key] = start_job()
            job.add_done_callback(lambda: _cache_finished_job(key, is_preset))
        return job


def _cache_finished_job(key: str, is_preset: bool) -> None:
    with _LOCK:
        job = _RUNNING_JOBS.get(key)
        if job is None or not job.wait(0):  # A retry has replaced it.
            return
        del _RUNNING_JOBS[key]
        if job.has_succeeded:
            with suppress(ValueError):  # larger than the cache
                (_PRESET_JOBS if is_preset else _RECENT_JOBS)[key] = job
