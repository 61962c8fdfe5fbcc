"""The interface of a row of `BARYCENTER_KINDS`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from otviz.core.arrays import Floats
from otviz.core.distributions import Distribution
from otviz.io.reading import combine_units

D = TypeVar("D", bound=Distribution)

EncodedData = dict[str, Any]
"""Plain data, bytes and arrays for the renderer of one kind in `web/`."""

LATTICE_STEPS = {2: 8, 3: 4, 4: 4}
"""The number of steps along a side of the weight lattice, by input count."""


class ReferenceSet(NamedTuple):
    """Barycenters from which the browser interpolates a preview at any weights."""

    fractions: Floats
    """The normalized weights, shape (reference count, input count)."""
    size: int | None = None
    """The resolution in pixels, for grids."""


class BarycenterKind(ABC, Generic[D]):
    """The defaults suit distributions that have no resolution and need no preview."""

    is_always_exact = False
    file_suffixes: tuple[str, ...] = (".csv", ".npy")

    @abstractmethod
    def encode_inputs(self, inputs: Sequence[D], date_axes: Sequence[bool] = (), /) -> EncodedData:
        """Encode `inputs` on a common canvas or common axes. `date_axes` marks the axes that hold dates."""

    @abstractmethod
    def encode_distribution(self, distribution: D, /) -> EncodedData:
        """Encode a solved barycenter."""

    def list_reference_sets(
        self, _inputs: Sequence[D], _fractions: Floats, _is_lattice_view: bool, /
    ) -> list[ReferenceSet]:
        """Return the sets that the preview needs, fastest first."""
        return []

    def encode_reference(self, distribution: D, _displacements: Floats, /) -> EncodedData:
        """Encode a reference with its displacements, shape (input count, point count, 2)."""
        return self.encode_distribution(distribution)

    def fit_inputs(self, inputs: Sequence[D], _size: int | None = None, /) -> Sequence[D]:
        """Return `inputs` on a common scale, at a resolution of `_size` pixels if one is given."""
        return inputs

    def is_heavy(self, _inputs: Sequence[D], /) -> bool:
        """Whether the solver's jobs belong in the heavy queue."""
        return False

    def describe_unit(self, _inputs: Sequence[D], units: Sequence[str], /) -> str:
        """Return the unit of length, given the `units` that the inputs were read in."""
        return combine_units(units)

    def describe_resolution(self, _distribution: D, /) -> str:
        """Return a clause to append to a sentence, which may be empty."""
        return ""

    def get_metadata(self, _distribution: D, /) -> dict[str, Any]:
        """Return additional fields for the JSON download."""
        return {}
