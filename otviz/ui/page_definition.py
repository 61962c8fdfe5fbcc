"""What the app needs to know about a page."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from otviz import InputError
from otviz.jobs.client import JobClient
from otviz.ui.components.figures import Figure, HtmlFigure
from otviz.ui.components.layout import Chart, format_charts
from otviz.ui.state import waiting
from otviz.ui.state.model import PageModel
from otviz.ui.state.store import ModelState, State, has_user_data

M = TypeVar("M", bound=PageModel)

DEFAULT_PAGE_NAME = "images"


@dataclass(frozen=True)
class SharingOptions:
    """How a view leaves the browser."""

    section: int | None = None
    """The one section of a lesson that a scene shows. A link shows all."""
    keep_resolutions: bool = False
    """Whether images are stored at every resolution of the page, and not only the current one."""


@dataclass(frozen=True)
class PageDefinition(Generic[M]):
    name: str
    """Its URL path, and its name in decks. `io/deck.schema.json` lists it too."""
    title: str
    script: str
    """Its file in `pages/`."""
    model_type: type[M]
    build_figures: Callable[[M, int, JobClient], Sequence[Figure]]
    """From the state and a section's index to that section's figures. It must not call Streamlit."""
    redact_inputs: Callable[[M, SharingOptions], State] = lambda _model, _options: {}
    """The inputs that the view shows, by field, reduced by `ui/inputs/redaction.py`; None omits a field.

    Every other drawing or upload is left out of links, saved decks and exported HTML.
    """
    is_live: bool = False
    """Whether it shows other people's data, which even the user's own scenes must not hold."""
    build_charts: Callable[[M, int, Sequence[Figure]], Sequence[Chart]] = lambda *_: ()
    """From the state, a section's index and that section's figures to the Plotly charts under them."""

    @property
    def url_path(self) -> str:
        return "" if self.name == DEFAULT_PAGE_NAME else self.name

    def open_state(self) -> ModelState[M]:
        """This session's state of the page. A page's script starts with this call."""
        return ModelState(self.name, self.model_type)

    def build_live_figures(self, state: ModelState[M], section: int = 0) -> Sequence[Figure]:
        """The figures for a run of the page, with whatever results are finished."""
        return self._build(state.model, section, waiting.get_job_client())

    def build_final_figures(self, values: State, section: int, client: JobClient) -> Sequence[Figure]:
        """The figures of a scene with `values`. `client` blocks until each result is finished."""
        model = self.model_type.parse_values(values)[0]
        figures = list(self._build(model, section, client))
        with suppress(InputError):  # The figures report it.
            if charts := self.build_charts(model, section, figures):
                figures.append(HtmlFigure(format_charts(charts)))
        return figures

    def _build(self, model: M, section: int, client: JobClient) -> Sequence[Figure]:
        client.has_only_presets = not has_user_data(dict(model))
        return self.build_figures(model, section, client)
