"""Memory limits, and a compiled-code cache that cannot be used."""

import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import otviz
from otviz import from_grid

KERNEL_MODULE = """
from otviz.core.jit import kernel

@kernel
def add_one(value):
    return value + 1

print(add_one(41), sum(add_one.stats.cache_hits.values()))
"""


def measure_peak_megabytes(function):
    tracemalloc.start()
    try:
        return function(), tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def test_transport_of_row_and_column_needs_little_memory():
    row, column = from_grid(np.ones((1, 8192))), from_grid(np.ones((8192, 1)))
    otviz.transport(*(otviz.from_samples(np.random.default_rng(seed).random((450, 2))) for seed in (0, 1)))
    result, megabytes = measure_peak_megabytes(lambda: otviz.transport(row, column))
    # The axes are orthogonal, so every plan costs the sum of the second moments.
    assert result.cost == pytest.approx(2 * np.mean(np.arange(8192.0) ** 2))
    assert megabytes < 200


def test_a_frame_between_distant_grids_covers_only_its_mass():
    masses = np.arange(1, 10).reshape(3, 3)
    path = otviz.geodesic(from_grid(masses), from_grid(masses, origin=(5000, 5000)))
    assert path(0.5).origin == (2500, 2500)
    assert path(0.5).grid == pytest.approx(masses / 45)
    for build_canvas in (lambda: path.frames([0.5]), lambda: otviz.mixture([path.source, path.target])):
        with pytest.raises(otviz.InputError, match="5,003 by 5,003"):
            build_canvas()


def run_kernel(directory, **variables):
    environment = os.environ | {"PYTHONPATH": str(Path(otviz.__file__).parents[1])} | variables
    command = [sys.executable, str(directory / "module.py")]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_an_emptied_cache_file_is_rebuilt(tmp_path, pattern):
    (tmp_path / "module.py").write_text(KERNEL_MODULE)
    cache_directory = str(tmp_path / "cache")
    run_kernel(tmp_path, NUMBA_CACHE_DIR=cache_directory)
    (cache_file,) = tmp_path.rglob(pattern)
    cache_file.write_bytes(b"")
    assert run_kernel(tmp_path, NUMBA_CACHE_DIR=cache_directory) == ["42", "0"]
    assert run_kernel(tmp_path, NUMBA_CACHE_DIR=cache_directory) == ["42", "1"]


def test_kernels_run_without_a_writable_cache_directory(tmp_path):
    (tmp_path / "module.py").write_text(KERNEL_MODULE)
    # Not even root can create a directory below a regular file.
    blocker = tmp_path / "__pycache__"
    blocker.touch()
    variables = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocker / "cache"))
    assert run_kernel(tmp_path, **variables) == ["42", "0"]


PRECOMPILATION_MODULE = """
from otviz.core import precompilation, warm_up_grids
from otviz.core.solvers.grid.max_flow import relabel_globally

print(precompilation.is_cache_current())
precompilation.start_precompilation()
warm_up_grids()
print(precompilation.is_cache_current(), sum(relabel_globally.stats.cache_misses.values()))
"""


def test_precompiled_kernels_are_not_compiled_again(tmp_path):
    (tmp_path / "module.py").write_text(PRECOMPILATION_MODULE)
    assert run_kernel(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["False", "True", "0"]


def test_cached_kernel_is_recompiled_when_its_callee_changes(tmp_path):
    callee = "from otviz.core.jit import kernel\n@kernel\ndef get_increment():\n    return {}\n"
    module = "from callee import get_increment" + KERNEL_MODULE.replace("+ 1", "+ get_increment()")
    (tmp_path / "module.py").write_text(module)
    for increment, expected in ((1, "42"), (100, "141")):
        (tmp_path / "callee.py").write_text(callee.format(increment))
        assert run_kernel(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == [expected, "0"]
