"""Encode results as the bytes of a file. `otviz.read` reads every encoded distribution back."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from otviz.core.barycenter.colors import is_colored
from otviz.core.distributions import Distribution, Grid
from otviz.core.errors import InputError
from otviz.core.transport_result import Transport
from otviz.io.grid_file import encode_grid_png
from otviz.io.kinds import get_coordinate_columns, get_format
from otviz.io.pixels import MASSES_KEY

RowNumbers = tuple[NDArray[Any] | None, NDArray[Any] | None]
"""For the source and the target: the 1-based table row of each point, or None if it is not from a table.

A point that has no row, such as one added by hand, has 0.
"""


def plan_csv(result: Transport, row_numbers: RowNumbers = (None, None)) -> bytes:
    """Encode a transport plan as CSV, one row for each nonzero entry.

    Parameters
    ----------
    result : Transport
    row_numbers : pair of (ndarray or None), optional
        The table row of each source and target point, of shapes (n,) and (m,).

    Returns
    -------
    bytes
        The columns are `source` and `target` (indices), their coordinates, `mass` and, with
        `row_numbers`, `source_row` and `target_row`.
    """
    plan = result.plan
    indices = {"source": plan.row, "target": plan.col}
    return _encode_csv(
        {
            **indices,
            **get_coordinate_columns(result.source.points[plan.row], "source_"),
            **get_coordinate_columns(result.target.points[plan.col], "target_"),
            "mass": plan.data,
            **{
                f"{side}_row": np.ma.masked_equal(rows[indices[side]], 0)
                for side, rows in _label_row_numbers(row_numbers).items()
            },
        }
    )


def plan_npz(result: Transport, row_numbers: RowNumbers = (None, None)) -> bytes:
    """Encode a transport plan for `scipy.sparse.load_npz`.

    Parameters
    ----------
    result : Transport
    row_numbers : pair of (ndarray or None), optional
        As for `plan_csv`. `numpy.load` finds them as `source_rows` and `target_rows`.

    Returns
    -------
    bytes
        A sparse array of shape (n, m), for n source points and m target points.
    """
    from scipy import sparse

    file = io.BytesIO()
    sparse.save_npz(file, result.plan)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        for side, rows in _label_row_numbers(row_numbers).items():
            with archive.open(f"{side}_rows.npy", "w") as member:
                np.save(member, rows)
    return file.getvalue()


def _label_row_numbers(row_numbers: RowNumbers) -> dict[str, NDArray[Any]]:
    sides = zip(("source", "target"), row_numbers, strict=True)
    return {side: np.asarray(rows) for side, rows in sides if rows is not None}


def distribution_csv(distribution: Distribution) -> bytes:
    """Encode a distribution as CSV.

    Parameters
    ----------
    distribution : Distribution

    Returns
    -------
    bytes
        For a grid, a (height, width) matrix with no header. Otherwise the coordinates and `weight`.
    """
    file_format = get_format(distribution)
    return _encode_csv(file_format.get_columns(distribution), file_format.has_header)


def distribution_npy(distribution: Distribution) -> bytes:
    """Encode a distribution for `numpy.load`.

    Parameters
    ----------
    distribution : Distribution

    Returns
    -------
    bytes
        For a grid, an array of shape (height, width), or (height, width, 1) if `width` is below 3.
        Otherwise a structured array of shape (n,) with the coordinates and `weight` as fields.
    """
    file = io.BytesIO()
    np.save(file, get_format(distribution).create_array(distribution))
    return file.getvalue()


def distribution_png(distribution: Distribution) -> bytes:
    """Encode a grid as a PNG image.

    Parameters
    ----------
    distribution : Grid

    Returns
    -------
    bytes
        16-bit gray, with the maximum mass at 65,535. A grid in color is saved in color, with its masses
        in a chunk that `otviz.read` reads.
    """
    grid = require_grid(distribution)
    if is_colored(grid):
        return encode_grid_png(grid)
    masses = grid.grid
    levels = np.rint(masses / masses.max() * 65535).astype(np.uint16)
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text(MASSES_KEY, "1")
    file = io.BytesIO()
    Image.fromarray(levels).save(file, "PNG", pnginfo=chunks)
    return file.getvalue()


def require_grid(distribution: Distribution) -> Grid:
    if not isinstance(distribution, Grid):
        raise InputError("Only pictures can be saved as PNG. Save 1D data and points as .csv or .npy.")
    return distribution


DISTRIBUTION_WRITERS: dict[str, Callable[[Distribution], bytes]] = {
    ".png": distribution_png,
    ".csv": distribution_csv,
    ".npy": distribution_npy,
}
PLAN_WRITERS: dict[str, Callable[..., bytes]] = {".csv": plan_csv, ".npz": plan_npz}


def describe_transport(
    result: Transport, names: Sequence[str] = ("source", "target"), unit: str = ""
) -> dict[str, Any]:
    """Return the object that `numbers_json` encodes."""
    return {
        "distance": float(result.distance),
        "p": float(result.p),
        "cost": float(result.cost) if np.isfinite(result.cost) else None,
        "gap": float(result.gap),
        "unit": unit or _get_default_unit(result),
        "source": describe_distribution(names[0], result.source),
        "target": describe_distribution(names[1], result.target),
    } | _describe_max_distance(result)


def _describe_max_distance(result: Transport) -> dict[str, Any]:
    if result.max_distance is None and result.totals == (1, 1):
        return {}
    return {
        "max_distance": result.max_distance,
        "normalize": result.totals == (1, 1),
        "transported_mass": float(result.pieces[2].sum()),
        "destroyed_mass": float(result.destroyed_mass.sum()),
        "created_mass": float(result.created_mass.sum()),
    }


def format_equation(result: Transport, unit: str = "") -> str:
    """Return a caption such as "W₂ = 6 pixels"."""
    order = f"{result.p:g}".translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    limit = "" if result.max_distance is None else f", with a maximum distance of {result.max_distance:g}"
    return f"W{order} = {result.distance:.6g} {unit or _get_default_unit(result)}{limit}"


def numbers_json(result: Transport, names: Sequence[str] = ("source", "target"), unit: str = "") -> bytes:
    """Encode the distance, cost and duality gap of a transport as JSON.

    Parameters
    ----------
    result : Transport
    names : pair of str, optional
        The names of the source and the target.
    unit : str, optional
        The unit of the distance. By default that of the grids, or "data units".

    Returns
    -------
    bytes
        An object with the keys `distance`, `p`, `cost`, `gap`, `unit`, `source` and `target`.
    """
    return encode_json(describe_transport(result, names, unit))


def encode_json(document: Mapping[str, Any]) -> bytes:
    return (json.dumps(document, indent=2, allow_nan=False) + "\n").encode()


def encode_distance_matrix(names: Sequence[str], distances: NDArray[Any]) -> bytes:
    """Encode the (n, n) matrix `distances` as CSV, with `names` as row and column labels."""
    labels = [escape_formula(name) for name in names]
    file = io.StringIO()
    rows = ([label, *row] for label, row in zip(labels, distances.tolist(), strict=True))
    csv.writer(file).writerows([["", *labels], *rows])
    return file.getvalue().encode("utf-8-sig")


def _get_default_unit(result: Transport) -> str:
    return get_format(result.source).describe_unit([result.source, result.target])


def escape_formula(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def describe_grid(grid: Grid) -> dict[str, Any]:
    """Return the size of `grid`, and the scale of its coordinates where known."""
    return get_format(grid).describe_size(grid)


def describe_distribution(name: str, distribution: Distribution) -> dict[str, Any]:
    size = get_format(distribution).describe_size(distribution)
    total_mass = float(distribution.total_mass) if np.isfinite(distribution.total_mass) else None
    return {"name": name, "kind": distribution.kind, **size, "total_mass": total_mass}


def _encode_csv(columns: Mapping[str, NDArray[Any]], has_header: bool = True) -> bytes:
    import pyarrow as pa
    import pyarrow.csv

    file = io.BytesIO()
    if has_header:
        file.write(",".join(columns).encode() + b"\n")
    pyarrow.csv.write_csv(pa.table(dict(columns)), file, pyarrow.csv.WriteOptions(include_header=False))
    return file.getvalue()
