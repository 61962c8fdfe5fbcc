"""Notebook display: an image for a distribution, a player for a geodesic. Renderers load on first use."""

import base64
from html import escape

from otviz.core.display import MimeBundle, NotebookDisplayMixin
from otviz.core.distributions import Distribution, Line
from otviz.core.geodesic import Geodesic
from otviz.core.pixels.morph import PixelMorph


def _create_mime_bundle(result: Distribution | Geodesic | PixelMorph) -> MimeBundle:
    from otviz.io.writers import format_equation
    from otviz.render.exports import export
    from otviz.render.static_image import render_static_image

    shown = result.source if isinstance(result, Geodesic) else result
    if isinstance(shown, Distribution) and shown.dimension > 2:
        return {}  # The notebook falls back to repr.
    if isinstance(result, Distribution):
        return {"image/png": base64.b64encode(render_static_image(result)).decode()}
    # An iframe keeps the player's styles and scripts apart from the notebook's.
    html = export(result, ".html", caption=format_equation(result.transport)).decode()
    height = 360 if isinstance(shown, Line) else 560
    return {
        "text/html": f'<iframe title="The geodesic beside the mixture" sandbox="allow-scripts" '
        f'style="width: 100%; max-width: 900px; height: {height}px; border: 0" '
        f'srcdoc="{escape(html)}"></iframe>'
    }


NotebookDisplayMixin.render_hook = _create_mime_bundle
