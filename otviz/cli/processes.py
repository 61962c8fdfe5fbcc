"""A parallel map for many short solves, whose Python parts would contend for the GIL in threads."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from otviz.core.parallel import map_in_parallel

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MAX_PROCESS_COUNT = 8
_MIN_ITEM_COUNT = 16

_worker_function: Callable[[Any], Any]


def map_in_processes(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """Yield `function(item)` in order. Items and results must be picklable, but `function` need not be.

    Forked workers inherit the loaded kernels. Threads take over where forking is unsafe or not worth it.
    """
    if sys.platform != "linux" or threading.active_count() > 1 or len(items) < _MIN_ITEM_COUNT:
        yield from map_in_parallel(function, items)
        return
    process_count = min(len(os.sched_getaffinity(0)), _MAX_PROCESS_COUNT)
    try:
        pool = multiprocessing.get_context("fork").Pool(process_count, _initialize_worker, (function,))
    except (OSError, ImportError):  # A sandbox may have no semaphores, or allow no more processes.
        yield from map_in_parallel(function, items)
        return
    with pool:
        yield from pool.imap(_call_worker_function, items)


def _initialize_worker(function: Callable[[Any], Any]) -> None:
    global _worker_function  # noqa: PLW0603 - each worker process has its own.
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent terminates its workers.


def _call_worker_function(item: Any) -> Any:
    return _worker_function(item)
