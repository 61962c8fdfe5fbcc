"""Encodes the steps and the displacement fields of a sequence. Steps are solved one at a time."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from otviz.core.distributions import Grid
from otviz.core.parallel import map_in_parallel
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.sequence import MassSequence, PiecewiseGeodesic
from otviz.io.kinds import get_coordinate_columns
from otviz.io.totals import describe_unit
from otviz.io.writers import escape_formula

_STEP_COLUMNS = (
    *("step", "source", "target", "distance", "unit"),
    *("source_total_mass", "target_total_mass", "destroyed_mass", "created_mass"),
    *("mean_displacement", "length_unit"),
)


def encode_steps(
    sequence: PiecewiseGeodesic, labels: Sequence[str], unit: str, progress: ProgressCallback | None = None
) -> bytes:
    """A CSV file with one row for each step, counted from 1. `unit` is that of the inputs' points."""
    length_unit = unit if isinstance(sequence, MassSequence) else "longer sides"
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_STEP_COLUMNS)
    for index, summary in enumerate(map_in_parallel(sequence.summarize_step, range(sequence.step_count))):
        pair = sequence.get_input_indices(index)
        names = (escape_formula(labels[item]) for item in pair)
        totals = (sequence.totals[item] if sequence.totals else "" for item in pair)
        changes = summary.destroyed_mass, summary.created_mass
        distance = summary.distance, escape_formula(describe_unit(unit, 2, normalize=sequence.normalize))
        displacement = summary.mean_displacement, escape_formula(length_unit)
        writer.writerow([index + 1, *names, *distance, *totals, *changes, *displacement])
        if progress:
            progress(Progress((index + 1) / sequence.step_count))
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def encode_displacements(sequence: PiecewiseGeodesic, progress: ProgressCallback | None = None) -> bytes:
    """An .npy file.

    For images it is float32 of shape (steps, h, w, 2), holding (dx, dy) with y pointing down. Otherwise it
    is a structured array with one row for each source point of each step.
    """
    tables = sequence.distributions if isinstance(sequence, MassSequence) else ()
    parts = []
    steps = map_in_parallel(sequence.compute_displacements, range(sequence.step_count))
    for index, displacements in enumerate(steps):
        if not tables or isinstance(source := tables[index], Grid):
            parts.append(displacements[None].astype(np.float32))
        else:
            columns = {
                "step": np.full(len(displacements), index + 1),
                **get_coordinate_columns(source.points),
                **get_coordinate_columns(displacements, "d"),
                "mass": source.weights * source.total_mass,
            }
            parts.append(
                np.rec.fromarrays(
                    list(columns.values()), [(name, values.dtype) for name, values in columns.items()]
                )
            )
        if progress:
            progress(Progress((index + 1) / sequence.step_count))
    file = io.BytesIO()
    np.save(file, np.concatenate(parts))
    return file.getvalue()
