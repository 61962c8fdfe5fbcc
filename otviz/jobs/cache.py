"""Caches that all sessions share, bounded by bytes, entry count and age.

A key must be a digest of everything that its value is computed from. Then only a session that already
holds an input can receive what was computed from it.
"""

import math
import sys
import threading
from collections.abc import Callable, Hashable
from types import FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np
from cachetools import TTLCache, cached
from PIL.Image import Image

from otviz.jobs.budgets import CacheBudget

P = ParamSpec("P")
T = TypeVar("T")


def estimate_size(value: object) -> int:
    """The approximate number of bytes that `value` keeps alive."""
    byte_count, visited_ids, pending = 0, set(), [value]
    while pending:
        item = pending.pop()
        if id(item) in visited_ids or isinstance(item, type | ModuleType | FunctionType):
            continue
        visited_ids.add(id(item))
        byte_count += sys.getsizeof(item)
        if isinstance(item, np.ndarray):
            pending.append(item.base)  # A view has no size of its own, and keeps all of its base alive.
        elif isinstance(item, Image):
            byte_count += 4 * item.width * item.height
        elif isinstance(item, dict):
            pending.extend(list(item.values()))
        elif isinstance(item, list | tuple | set | frozenset):
            pending.extend(item)
        elif type(item).__sizeof__ is object.__sizeof__:  # Other classes count their own content.
            pending.append(getattr(item, "__dict__", None))
    return byte_count


def create_cache(
    budget: CacheBudget, get_size: Callable[[Any], int] = estimate_size
) -> TTLCache[Hashable, Any]:
    """A least-recently-used mapping. Storing a value larger than `budget` raises ValueError."""
    limits = budget.value
    max_bytes = int(limits.megabytes * 2**20)
    min_size = max_bytes // limits.max_entries
    max_size = max_bytes // limits.min_entries if limits.min_entries else math.inf
    return TTLCache(
        max_bytes, limits.ttl_seconds, getsizeof=lambda value: min(max(get_size(value), min_size), max_size)
    )


def memoize(budget: CacheBudget) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function's results under its first argument. Concurrent calls with one key compute once."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cache = create_cache(budget)
        return cached(cache, key=lambda key, *_, **__: key, condition=threading.Condition())(function)

    return decorate
