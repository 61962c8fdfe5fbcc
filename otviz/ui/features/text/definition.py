"""The text page has no state and no figures: a scene's title and caption are all that it shows."""

from otviz.io.decks import TEXT_PAGE_NAME
from otviz.ui.page_definition import PageDefinition
from otviz.ui.state.model import PageModel

TEXT_PAGE = PageDefinition(TEXT_PAGE_NAME, "Text", "text.py", PageModel, lambda _model, _section, _client: [])
