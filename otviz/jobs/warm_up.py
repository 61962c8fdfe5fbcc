"""Loads the kernels in the background when a server starts. After an installation they compile first."""

import gc
import threading
import time

from otviz.core import warm_up, warm_up_grids, warm_up_pot
from otviz.core.precompilation import start_precompilation

_PREVIEW_SECONDS, _FIRST_PAGE_SECONDS = 1.3, 4
"""The grid kernels, and then the others, wait this long, or they would compete with the page for the GIL."""
_GRID_KERNELS_READY = threading.Event()
_GRID_KERNELS_READY.set()  # Without a warm-up, they load on first use.


def start_warm_up() -> None:
    start_precompilation()
    _GRID_KERNELS_READY.clear()
    threading.Thread(target=_load_libraries, daemon=True).start()


def _load_libraries() -> None:
    try:
        warm_up_pot()
        time.sleep(_PREVIEW_SECONDS)
        warm_up_grids()
    finally:
        _GRID_KERNELS_READY.set()
        gc.freeze()  # Later collections need not traverse the libraries.
        gc.enable()
    time.sleep(_FIRST_PAGE_SECONDS)
    warm_up()
    gc.freeze()


def are_grid_kernels_loading() -> bool:
    return not _GRID_KERNELS_READY.is_set()


def wait_for_grid_kernels() -> None:
    _GRID_KERNELS_READY.wait()
