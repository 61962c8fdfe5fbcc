"""Compiles the grid kernels after an installation, in a process that cannot hold the server's GIL."""

import os
import subprocess
import sys
from pathlib import Path

_CORE_DIRECTORY = Path(__file__).parent
_SCRIPT = """
import os, time
if hasattr(os, "nice"):
    os.nice(19)
if (os.cpu_count() or 1) <= 2:
    time.sleep(3)  # Even at that priority, it would delay the server's and the browser's first picture.
from otviz.core import warm_up_grids
warm_up_grids()
"""
_processes: list[subprocess.Popen[bytes]] = []


def start_precompilation() -> None:
    """Start filling Numba's disk cache, unless it is newer than the source or is being filled."""
    if not _processes and not is_cache_current():
        process = subprocess.Popen(
            [sys.executable, "-c", _SCRIPT],
            cwd=_CORE_DIRECTORY.parents[1],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # After any failure, this process compiles for itself.
        )
        _processes.append(process)


def has_started_precompilation() -> bool:
    return bool(_processes)


def wait_for_precompilation() -> None:
    for process in _processes:
        process.wait()


def is_cache_current() -> bool:
    """An estimate from one kernel's index file, which avoids importing Numba."""
    source = _CORE_DIRECTORY / "solvers" / "grid" / "max_flow.py"
    indices = Path(os.environ.get("NUMBA_CACHE_DIR") or source.parent).glob("*/max_flow.*.nbi")
    return any(index.stat().st_mtime >= source.stat().st_mtime for index in indices)
