"""Progress reporting. A callback cancels the computation by raising."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """The argument of a `progress` callback.

    Attributes
    ----------
    fraction : float
        An estimate of the completed part of the work, from 0 to 1.
    lower_bound : float
        A certified lower bound on the distance being computed.
    """

    fraction: float
    lower_bound: float = 0.0


ProgressCallback = Callable[[Progress], object]


def scale_lower_bound(callback: ProgressCallback | None, factor: float) -> ProgressCallback | None:
    """A callback that multiplies each `lower_bound` by `factor` and passes the progress to `callback`."""
    if callback is None:
        return None
    return lambda progress: callback(Progress(progress.fraction, progress.lower_bound * factor))


class ProgressReporter:
    """Converts a solver's iterations to `Progress` updates that never decrease."""

    def __init__(self, callback: ProgressCallback | None, lower_bound: float = 0.0) -> None:
        self._callback, self._progress = callback, Progress(0.0, lower_bound)

    def report_fraction(self, fraction: float, lower_bound: float = 0.0) -> None:
        last = self._progress
        self._progress = Progress(max(last.fraction, fraction), max(last.lower_bound, lower_bound))
        if self._callback:
            self._callback(self._progress)

    def report_iteration(self, lower_bound: float | None) -> None:
        """`lower_bound` bounds the distance, and is None at coarse levels, which are quicker."""
        fraction, step = self._progress.fraction, 0.03 if lower_bound is None else 0.25
        self.report_fraction(fraction + (1 - fraction) * step, lower_bound or 0.0)
