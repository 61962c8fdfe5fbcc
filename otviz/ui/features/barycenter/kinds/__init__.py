"""What the barycenter figure does differently for each kind of distribution."""

from typing import Any

from otviz.ui.features.barycenter.kinds.base import BarycenterKind
from otviz.ui.features.barycenter.kinds.cloud import CloudKind
from otviz.ui.features.barycenter.kinds.grid import GridKind
from otviz.ui.features.barycenter.kinds.line import LineKind

BARYCENTER_KINDS: dict[str, BarycenterKind[Any]] = {
    "grid": GridKind(),
    "line": LineKind(),
    "cloud": CloudKind(),
}
"""By `Distribution.kind`. `web/figure_data.js` has the matching table of renderers."""
