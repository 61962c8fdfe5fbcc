import subprocess
import sys

import pytest

from otviz.cli.processes import map_in_processes

# A new interpreter has one thread, and so forks.
SCRIPT = """
import os
from otviz import InputError
from otviz.cli.processes import map_in_processes

def fail(item):
    raise InputError(f"bad {item}")

squares, process_ids = zip(*map_in_processes(lambda item: (item**2, os.getpid()), range(20)))
print(list(squares), os.getpid() in process_ids)
try:
    list(map_in_processes(fail, range(20)))
except InputError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
def test_forked_workers_return_results_in_order_and_raise_errors():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == [f"{[item**2 for item in range(20)]} False", "bad 0"]


def test_map_falls_back_to_threads_if_no_pool_can_start(monkeypatch):
    def raise_error(_):
        raise OSError

    monkeypatch.setattr("multiprocessing.get_context", raise_error)
    assert list(map_in_processes(str, range(20))) == list(map(str, range(20)))
