"""Settings for a process that runs only otviz. A program that imports the library keeps its own."""

import os
import sys
from types import ModuleType

from threadpoolctl import threadpool_limits


def configure_libraries() -> None:
    for backend in ("PYTORCH", "JAX", "CUPY", "TENSORFLOW"):  # POT would import each one that is installed.
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")
    # POT's sample data needs scipy.stats, which is half of the time that importing POT takes.
    sys.modules.setdefault("ot.datasets", ModuleType("ot.datasets"))
    # The matrices are small, and idle BLAS threads spin on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # For SciPy's copy, which is not loaded yet.
    threadpool_limits(1)
