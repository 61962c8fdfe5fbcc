"""Sequences of inputs: files, the pages of one image, or the groups of one table."""

import warnings
from typing import Any, cast

from otviz.core.distributions import Distribution
from otviz.io.reading import DEFAULT_SIZE, Options
from otviz.io.sequence.reader import read_masses
from otviz.io.sequence.sources import SequenceSource, list_inputs


def read_sequence(
    paths_or_stack: SequenceSource,
    size: int = DEFAULT_SIZE,
    *,
    group: str | None = None,
    sort: bool | None = None,
    **options: Any,
) -> list[Distribution]:
    """Read 2 to 200 inputs on one canvas, by one reading of mass and on one intensity scale.

    Parameters
    ----------
    paths_or_stack : list of files or arrays, path, binary file, or ndarray of shape (n, h, w[, 3])
        One path is a directory, a wildcard, a multi-page image, a stack in an .npy file, or a table.
    size : int
        The maximum of the canvas's longer side, in pixels.
    group : str, optional
        The column whose values split a table. By default a column of years or dates, or else each
        column that is named for a year.
    sort : bool, optional
        Whether to put a list of files in natural order, with "frame2" before "frame10". By default a list
        keeps its order, unless its names differ only in numbers that neither ascend nor descend.
    **options
        As for `read`; they apply to every input. `threshold` is a fraction of the whole sequence's peak.

    Returns
    -------
    list of Grid, Line or Cloud
        Grids have one shape (h, w) and equal `points`. Their `total_mass` is comparable, and does not
        depend on `size`.

    Warns
    -----
    UserWarning
        For a blank image, which is left out, and for other data that was skipped unexpectedly.

    Examples
    --------
    >>> import numpy as np
    >>> [grid.total_mass for grid in read_sequence(np.stack([np.eye(4), 2 * np.eye(4)]))]
    [4.0, 8.0]
    """
    inputs = list_inputs(paths_or_stack, cast("Options", options | {"size": size}), group, sort)
    reading = read_masses(inputs)
    for note in reading.notes:
        warnings.warn(note, stacklevel=2)
    return [distribution for distribution in reading.distributions if distribution is not None]
