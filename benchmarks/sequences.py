"""Time and memory of a sequence against its length, on a 16-bit TIFF of a blob that drifts and grows."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import tifffile

import otviz
from benchmarks.measure import measure_peak_memory, print_row
from otviz.core.sequence import MassSequence
from otviz.render.animation.sequence_animation import SequenceAnimator
from otviz.render.payload import pack_payload

_INPUT_COUNTS = (20, 200)
_SIDE = 256


def benchmark_sequences() -> None:
    """CPU time for each input, as a ratio to that of the shortest sequence."""
    with tempfile.TemporaryDirectory() as directory:
        for label, run in (("read", otviz.read_sequence), ("solve", _solve_steps), ("play", _play_steps)):
            baseline_seconds = 0.0
            for count in _INPUT_COUNTS:
                path = _write_stack(Path(directory), count)
                start_time = time.process_time()
                run(path)
                seconds = (time.process_time() - start_time) / count
                baseline_seconds = baseline_seconds or seconds
                note = measure_peak_memory(partial(run, path))
                row_label = f"sequence of {count}: {label}, CPU time for each input"
                print_row(row_label, seconds, f"of {_INPUT_COUNTS[0]}", baseline_seconds, note)


def _write_stack(directory: Path, count: int) -> Path:
    y, x = np.mgrid[:_SIDE, :_SIDE] / _SIDE - 0.5
    path = directory / f"{count}.tif"
    with tifffile.TiffWriter(path) as file:
        for index in range(count):
            radii = np.abs(x + 1j * y - 0.25 * np.exp(0.3j * index)) / 0.2
            file.write((20_000 * (1 + index / count) * (1 - radii**2).clip(0)).astype(np.uint16))
    return path


def _solve_steps(path: Path) -> None:
    sequence = MassSequence(otviz.read_sequence(path))
    for index in range(sequence.step_count):
        sequence.summarize_step(index)


def _play_steps(path: Path) -> None:
    """What the server does for a page that plays every step once."""
    sequence = MassSequence(otviz.read_sequence(path))
    animator = SequenceAnimator(sequence, [str(index) for index in range(sequence.input_count)])
    for index in range(sequence.step_count):
        pack_payload(animator.create_step(index))
