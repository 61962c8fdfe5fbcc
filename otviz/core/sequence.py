"""The piecewise geodesic through a list of inputs. Each step is solved on demand, and no plan is retained."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution, Grid
from otviz.core.geodesic import Geodesic, geodesic
from otviz.core.parallel import map_in_parallel
from otviz.core.pixels.framing import RgbImage
from otviz.core.pixels.morph import PixelMorph, solve_pixel_morph
from otviz.core.progress import ProgressCallback
from otviz.core.transport_result import Transport

_CACHED_ARRANGEMENT_COUNT = 4


@dataclass(frozen=True)
class StepSummary:
    distance: float
    destroyed_mass: float
    created_mass: float
    mean_displacement: float
    """The mean length of a move in space, over the mass that moves."""


class PiecewiseGeodesic(ABC):
    """Step i runs from input i to the next. With `is_loop`, one more step returns to input 0."""

    totals: tuple[float, ...] = ()
    """The total mass of each input, if it means anything."""
    max_distance: float | None = None
    normalize: bool = True

    def __init__(self, input_count: int, is_loop: bool) -> None:
        self.input_count, self.is_loop = input_count, is_loop
        self.step_count = input_count - 1 + is_loop
        self.summaries: dict[int, StepSummary] = {}
        """Of the steps that have been solved, by index."""

    def get_input_indices(self, step_index: int) -> tuple[int, int]:
        return step_index, (step_index + 1) % self.input_count

    @abstractmethod
    def solve_step(self, index: int, progress: ProgressCallback | None = None) -> Geodesic | PixelMorph: ...

    @abstractmethod
    def compute_displacements(self, index: int, progress: ProgressCallback | None = None) -> Floats:
        """The mean displacement of each source point: (h, w, 2) for images, and otherwise (n, d)."""

    def summarize_step(self, index: int, progress: ProgressCallback | None = None) -> StepSummary:
        if index not in self.summaries:
            self.solve_step(index, progress)
        return self.summaries[index]

    def _record_summary(self, index: int, result: Transport, spatial_dimension: int) -> None:
        starts, ends, masses = result.pieces
        moves = (ends - starts).reshape(len(masses), result.source.dimension)[:, :spatial_dimension]
        lengths = np.linalg.norm(moves, axis=1)
        self.summaries[index] = StepSummary(
            float(result.distance),
            float(result.destroyed_mass.sum()),
            float(result.created_mass.sum()),
            float(masses @ lengths / (masses[lengths > 0].sum() or 1)),
        )


class StepPrefetcher:
    """`solve_step` of `sequence`, which works a few steps ahead while it is called with 1, 2, 3 and so on."""

    def __init__(self, sequence: PiecewiseGeodesic) -> None:
        self._sequence, self._next_index, self._lock = sequence, 1, threading.Lock()
        self._steps = map_in_parallel(sequence.solve_step, range(1, sequence.step_count))

    def solve_step(self, index: int) -> Geodesic | PixelMorph:
        with self._lock:
            if index == self._next_index:
                self._next_index += 1
                if path := next(self._steps, None):  # An error has ended the iterator otherwise.
                    return path
        return self._sequence.solve_step(index)


class MassSequence(PiecewiseGeodesic):
    """`distributions` are of one kind, and grids share a canvas. The options are those of `geodesic`."""

    def __init__(
        self,
        distributions: Sequence[Distribution],
        is_loop: bool = False,
        max_distance: float | None = None,
        normalize: bool = True,
    ) -> None:
        super().__init__(len(distributions), is_loop)
        self.distributions, self.max_distance, self.normalize = distributions, max_distance, normalize
        self.totals = tuple(float(distribution.total_mass) for distribution in distributions)

    def solve_step(self, index: int, progress: ProgressCallback | None = None) -> Geodesic:
        source, target = (self.distributions[item] for item in self.get_input_indices(index))
        path = geodesic(
            source, target, max_distance=self.max_distance, normalize=self.normalize, progress=progress
        )
        self._record_summary(index, path.transport, source.dimension)
        return path

    def compute_displacements(self, index: int, progress: ProgressCallback | None = None) -> Floats:
        source = self.distributions[index]
        shape = source.shape if isinstance(source, Grid) else source.weights.shape
        return self.solve_step(index, progress).transport.compute_displacements().reshape(*shape, -1)


class PixelSequence(PiecewiseGeodesic):
    """`images` have one shape, and `load_detail(i)` is image i at its original's resolution.

    With `keep_colors`, each image is replaced by the optimal rearrangement of the first one's pixels.
    """

    def __init__(
        self,
        images: Sequence[RgbImage],
        load_detail: Callable[[int], RgbImage],
        is_loop: bool,
        color_weight: float,
        keep_colors: bool,
    ) -> None:
        super().__init__(len(images), is_loop)
        self._images, self._load_detail = images, load_detail
        self._color_weight, self._keep_colors = color_weight, keep_colors
        self._arrangements: LRUCache[int, tuple[RgbImage, RgbImage]] = LRUCache(_CACHED_ARRANGEMENT_COUNT)
        self._lock = threading.Lock()

    def solve_step(self, index: int, progress: ProgressCallback | None = None) -> PixelMorph:
        pairs = [self._load_input(item, progress) for item in self.get_input_indices(index)]
        images, details = zip(*pairs, strict=True)
        morph = solve_pixel_morph(images, details, self._color_weight, progress)
        self._record_summary(index, morph.transport, 2)
        return morph

    def compute_displacements(self, index: int, progress: ProgressCallback | None = None) -> Floats:
        morph = self.solve_step(index, progress)
        positions = morph.transport.source.points[:, :2]
        return np.reshape(positions[morph.permutation] - positions, (*morph.source_image.shape[:2], 2))

    def _load_input(self, index: int, progress: ProgressCallback | None) -> tuple[RgbImage, RgbImage]:
        """The image as it is solved, and its detail."""
        if index == 0 or not self._keep_colors:
            return self._images[index], self._load_detail(index)
        with self._lock:
            arrangement = self._arrangements.get(index)
        if arrangement is None:
            images, detail = (self._images[0], self._images[index]), self._load_detail(0)
            morph = solve_pixel_morph(images, (detail, detail), self._color_weight, progress)
            arrangement = (
                morph.create_renderer(images[0].shape[:2], keep_colors=True)(1),
                morph.create_renderer(detail.shape[:2], keep_colors=True)(1),
            )
            with self._lock:
                self._arrangements[index] = arrangement
        return arrangement
