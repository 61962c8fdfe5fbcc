"""One-line statistics of distributions. `dated[i]` is true if axis i holds days since 1970."""

import numpy as np

from otviz.core.distributions import Distribution, Grid


def format_grid_summary(grid: Grid, _dated: tuple[bool, ...]) -> str:
    height, width = grid.shape
    return f"{width}×{height} pixels, {np.count_nonzero(grid.grid):,} with mass"


def format_line_summary(line: Distribution, dated: tuple[bool, ...]) -> str:
    count, ranges, mean = _format_statistics(line, dated, "value")
    return f"{count}, {ranges[0]}, mean {mean}"


def format_cloud_summary(cloud: Distribution, dated: tuple[bool, ...]) -> str:
    count, ranges, mean = _format_statistics(cloud, dated, "point")
    return f"{count}, x {ranges[0]}, y {ranges[1]}, mean ({mean})"


def _format_statistics(
    distribution: Distribution, dated: tuple[bool, ...], noun: str
) -> tuple[str, list[str], str]:
    """Return the point count followed by `noun`, the range of each axis, and the mean."""
    count = len(distribution.weights)
    coordinates = distribution.points.reshape(count, -1).T
    is_dated = [any(dated[axis : axis + 1]) for axis in range(len(coordinates))]
    ranges = [
        " to ".join(_format_value(limit, is_date) for limit in np.unique([values.min(), values.max()]))
        for values, is_date in zip(coordinates, is_dated, strict=True)
    ]
    mean = ", ".join(map(_format_value, coordinates @ distribution.weights, is_dated))
    return f"{count:,} {noun}{'' if count == 1 else 's'}", ranges, mean


def _format_value(value: float, is_date: bool) -> str:
    if is_date:
        return str(np.datetime64(int(value // 1), "D"))
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.5g}"
