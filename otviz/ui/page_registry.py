"""Every page of the app, in the order and groups of the navigation bar."""

from typing import Any

from otviz.ui.features.barycenter.definition import BARYCENTER_PAGE
from otviz.ui.features.colors.definition import COLORS_PAGE
from otviz.ui.features.lessons.approximations.definition import APPROXIMATIONS_PAGE
from otviz.ui.features.lessons.crps.definition import CRPS_PAGE
from otviz.ui.features.lessons.divergences.definition import DIVERGENCES_PAGE
from otviz.ui.features.lessons.duality.definition import DUALITY_PAGE
from otviz.ui.features.lessons.earth_mover.definition import EARTH_MOVER_PAGE
from otviz.ui.features.lessons.sinkhorn.definition import SINKHORN_PAGE
from otviz.ui.features.morph.definition import IMAGES_PAGE, LINE_PAGE, POINTS_PAGE
from otviz.ui.features.room.definition import ROOM_PAGE
from otviz.ui.features.sequence.definition import SEQUENCE_PAGE
from otviz.ui.features.text.definition import TEXT_PAGE
from otviz.ui.page_definition import PageDefinition

PAGE_GROUPS: dict[str, list[PageDefinition[Any]]] = {
    "Explore": [IMAGES_PAGE, COLORS_PAGE, SEQUENCE_PAGE, LINE_PAGE, POINTS_PAGE, BARYCENTER_PAGE],
    "Learn": [
        EARTH_MOVER_PAGE,
        DIVERGENCES_PAGE,
        CRPS_PAGE,
        DUALITY_PAGE,
        SINKHORN_PAGE,
        APPROXIMATIONS_PAGE,
    ],
    "Workshop": [ROOM_PAGE],
}
PAGES = {page.name: page for group in PAGE_GROUPS.values() for page in group} | {TEXT_PAGE.name: TEXT_PAGE}
