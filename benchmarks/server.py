"""The app, started as users start it, on a free loopback port."""

import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


@contextmanager
def start_server(
    root: Path = ROOT, environment: Mapping[str, str] | None = None
) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "otviz", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            if not server.stdout.readline():  # The first line is printed once the port is bound.
                sys.exit("The server did not start.")
            server.stdout.readline()  # the presenter's link
            threading.Thread(target=sys.stderr.buffer.writelines, args=(server.stdout,), daemon=True).start()
            yield port, psutil.Process(server.pid)
        finally:
            if server.poll() is None:  # A first start's compiler would slow the next measurement.
                for child in psutil.Process(server.pid).children():
                    child.kill()
            server.kill()
