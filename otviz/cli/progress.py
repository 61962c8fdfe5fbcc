"""Progress on standard error, shown after an initial delay."""

import sys
import time
from contextlib import suppress
from typing import Self

from otviz import Progress

LOG_INTERVAL_SECONDS = 5.0  # For a stream that is not a terminal, where each update adds a line.
_INITIAL_DELAY_SECONDS = 1.0
_REDRAW_INTERVAL_SECONDS = 0.1


class ProgressLine:
    """A progress callback. Call `advance_step` after each of the `step_count` steps."""

    def __init__(self, label: str, step_count: int = 1) -> None:
        self._label = label
        self._step_count = step_count
        self._completed_step_count = 0
        self._next_update_time = time.monotonic() + (
            _INITIAL_DELAY_SECONDS if sys.stderr.isatty() else LOG_INTERVAL_SECONDS
        )
        self._displayed_line = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._displayed_line:
            _write_status(f"\r{' ' * len(self._displayed_line)}\r")

    def __call__(self, progress: Progress) -> None:
        self._update_line(progress.fraction)

    def advance_step(self) -> None:
        self._completed_step_count += 1
        self._update_line(0)

    def _update_line(self, fraction: float) -> None:
        if time.monotonic() < self._next_update_time:
            return
        line = f"{self._label}: {(self._completed_step_count + fraction) / self._step_count:4.0%}"
        is_terminal = sys.stderr.isatty()
        self._displayed_line = line if is_terminal else ""
        _write_status(f"\r{line}" if is_terminal else f"{line}\n")
        self._next_update_time = time.monotonic() + (
            _REDRAW_INTERVAL_SECONDS if is_terminal else LOG_INTERVAL_SECONDS
        )


def _write_status(text: str) -> None:
    with suppress(OSError):  # A full standard error must not stop the work.
        sys.stderr.write(text)
        sys.stderr.flush()
