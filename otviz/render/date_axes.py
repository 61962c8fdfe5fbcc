"""Date axes for Plotly figures whose coordinates are days since 1970."""

import re

import numpy as np
from plotly.graph_objects import Figure

_MILLISECONDS_PER_DAY = 86_400_000


def apply_date_axes(figure: Figure, axis_names: str) -> Figure:
    """Convert the primary axes in `axis_names` ("x", "y" or "xy") to dates, in place, and return `figure`."""
    for axis_name in axis_names:
        for trace in figure.data:
            if trace[f"{axis_name}axis"] in (None, axis_name):
                trace[axis_name] = (np.asarray(trace[axis_name]) * _MILLISECONDS_PER_DAY).astype(
                    "datetime64[ms]"
                )
                if trace.hovertemplate:
                    trace.hovertemplate = re.sub(
                        rf"%\{{{axis_name}:.*?}}", f"%{{{axis_name}}}", trace.hovertemplate
                    )
        figure.layout[f"{axis_name}axis"].type = "date"
    return figure
