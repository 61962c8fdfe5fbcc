"""Timing, peak memory and the rows of the printed table."""

import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

DENSE_BASELINE = "dense POT at 64x64"


def measure_seconds(function: Callable[[], object]) -> float:
    """Return the median of three runs of `function`, or the first if it takes over two seconds."""
    start_time = time.perf_counter()
    function()
    first_seconds = time.perf_counter() - start_time
    return (
        first_seconds
        if first_seconds > 2
        else sorted([first_seconds, *timeit.repeat(function, number=1, repeat=2)])[1]
    )


def measure_peak_memory(function: Callable[[], object]) -> str:
    """Format the peak resident memory of a new process that calls `function`. Linux only."""
    if not Path("/proc/self/status").exists():
        return ""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return f"peak {pool.submit(_run_and_get_peak_megabytes, function).result()} MB"


def _run_and_get_peak_megabytes(function: Callable[[], object]) -> int:
    function()
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def print_header() -> None:
    print(f"{'work':<64}{'time':>11}  {'baseline':<22}{'its time':>11}{'speed-up':>10}")


def print_row(label: str, seconds: float, baseline: str, baseline_seconds: float, note: str = "") -> None:
    columns = f"{seconds:9.3f} s  {baseline:<22}{baseline_seconds:9.3f} s{baseline_seconds / seconds:10.3g}"
    print(f"{label:<64}{columns}  {note}", flush=True)
