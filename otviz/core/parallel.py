"""Parallel maps on a thread pool. The kernels release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MAX_THREAD_COUNT = 4
_MIN_PARALLEL_LENGTH = 50_000

IS_PARALLEL = ContextVar("is_parallel", default=True)
"""A thread sets it to False while others keep the cores busy, since a pool then only contends for the GIL."""


def map_in_parallel(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Yield `function(item)` in order. Few calls run ahead, so pausing or closing the iterator stops them."""
    if not IS_PARALLEL.get():
        yield from map(function, items)
        return
    thread_count = min(os.cpu_count() or 1, _MAX_THREAD_COUNT)
    futures: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(thread_count) as pool:
        try:
            for item in items:
                futures.append(pool.submit(function, item))
                if len(futures) > thread_count:
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def map_in_parallel_if_large(
    length: int, function: Callable[[_Item], _Result], items: Iterable[_Item]
) -> Iterator[_Result]:
    """`map_in_parallel` if arrays of `length` justify the cost of starting threads, otherwise `map`."""
    return map_in_parallel(function, items) if length > _MIN_PARALLEL_LENGTH else map(function, items)
