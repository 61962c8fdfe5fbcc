"""Notebook display of results. The core cannot import `render`, so `otviz.notebook` sets the hook."""

from collections.abc import Callable
from typing import Any, ClassVar

MimeBundle = dict[str, Any]


class NotebookDisplayMixin:
    render_hook: ClassVar[Callable[[Any], MimeBundle] | None] = None

    def _repr_mimebundle_(self, **_: object) -> MimeBundle:
        return NotebookDisplayMixin.render_hook(self) if NotebookDisplayMixin.render_hook else {}
