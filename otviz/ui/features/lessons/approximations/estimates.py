"""A method's value with its error and its measured time."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from otviz.ui.features.lessons.approximations.clouds import CloudPair

T = TypeVar("T")

_MAX_RUN_COUNT = 3
_REPEAT_BUDGET_SECONDS = 0.01
_RELATIVE_ROUND_OFF = 1e-9


def measure_call(function: Callable[[], T]) -> tuple[T, float]:
    """The result of `function` and its CPU seconds. A quick call is repeated, for the shortest time."""
    durations: list[float] = []
    while True:
        start_time, start_cpu_time = time.perf_counter(), time.thread_time()
        result = function()
        seconds, cpu_seconds = time.perf_counter() - start_time, time.thread_time() - start_cpu_time
        # Other sessions' jobs lengthen the elapsed time. On Windows the CPU clock may not have ticked.
        durations.append(min(seconds, cpu_seconds or seconds))
        if len(durations) == _MAX_RUN_COUNT or sum(durations) > _REPEAT_BUDGET_SECONDS:
            return result, min(durations)


def drop_round_off(cost: float, pair: CloudPair) -> float:
    """0 for a `cost`, or a difference of costs, that is below the solvers' tolerance."""
    return float(cost) if abs(cost) > _RELATIVE_ROUND_OFF * pair.width**2 else 0.0


def create_estimate(value: float, seconds: float, exact_cost: float, pair: CloudPair) -> dict[str, Any]:
    """`relativeError` is None if `exact_cost` is 0."""
    error = drop_round_off(value - exact_cost, pair)
    return {
        "value": drop_round_off(value, pair),
        "error": error,
        "relativeError": error / exact_cost if drop_round_off(exact_cost, pair) else None,
        "seconds": seconds,
    }
