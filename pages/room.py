"""Guests draw on their phones, and the presenter's screen shows the barycenter."""

from otviz.ui.features.room.definition import ROOM_PAGE
from otviz.ui.features.room.view import show_room_view

show_room_view(ROOM_PAGE.open_state())
