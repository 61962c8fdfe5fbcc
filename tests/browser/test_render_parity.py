"""The Pillow and the browser back ends draw the same animation alike."""

import base64
import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import otviz
from otviz.presets.images import create_preset_image
from otviz.render.bundler import SHARED_WEB_DIRECTORY, bundle_script
from otviz.render.exports import Look, create_animation
from otviz.render.palette import PALETTE, SCHEMES, format_css_color
from otviz.render.payload import pack_payload
from otviz.render.primitives import Axis
from otviz.render.raster.frames import FrameRenderer

PANEL_SIDE = 400
TIMES = (0, 0.37, 1)
MAX_RELATIVE_ERROR = 0.06
REGION_LABEL_HEIGHT = 40

RENDER_PANELS_SCRIPT = f"""async (encodedPayload) => {{
    const bytes = Uint8Array.from(atob(encodedPayload), (character) => character.charCodeAt(0));
    const {{ animation, palette, settings, times }} =
        {bundle_script(SHARED_WEB_DIRECTORY / "payload.js")}.unpackPayload(bytes);
    const player = {bundle_script(SHARED_WEB_DIRECTORY / "player" / "player.js")}
        .createPlayer(document.body, palette);
    player.configure(settings);
    await player.showAnimation(animation);
    const canvases = [...document.querySelectorAll("canvas")];
    while (canvases.some(({{ width }}) => width !== {2 * PANEL_SIDE}))
        await new Promise(requestAnimationFrame);
    return times.flatMap((t) => {{
        player.clock.seek(t);
        return canvases.map((canvas) => canvas.toDataURL().split(",")[1]);
    }});
}}"""


@cache
def get_animation(name):
    random = np.random.default_rng(0)
    wide_masses = np.zeros((24, 48))
    wide_masses[3:13, 4:16] = random.uniform(0.5, 1, (10, 12))
    source, target = {
        "photograph": (create_preset_image("Sunset", 32), create_preset_image("Heart", 32)),
        "wide": (otviz.from_grid(wide_masses), otviz.from_grid(wide_masses[::-1, ::-1])),
        "line": (otviz.from_histogram([1, 4, 2, 0, 0, 0]), otviz.from_histogram([0, 0, 1, 0, 2, 5])),
        "cloud": (
            otviz.from_samples(random.normal(0, 1, (12, 2)), random.uniform(1, 5, 12)),
            otviz.from_samples(random.normal(3, 1, (30, 2))),
        ),
    }[name]
    return create_animation(otviz.geodesic(source, target))


def replace_label_text(animation):
    """Replace each tick label with a short one, to limit the differences between the two fonts."""

    def replace_axes(primitives):
        return tuple(
            replace(primitive, labels=tuple((position, "o") for position, _ in primitive.labels))
            if isinstance(primitive, Axis)
            else primitive
            for primitive in primitives
        )

    views = [
        replace(view, geodesic=replace_axes(view.geodesic), mixture=replace_axes(view.mixture))
        for view in animation.views
    ]
    return replace(animation, views=tuple(views))


def render_in_browser(browser, animation, look):
    """Return the geodesic and the mixture panel for each of `TIMES`, composited on the background."""
    scheme = SCHEMES[look.scheme]
    data = {
        "animation": animation,
        "palette": PALETTE,
        "settings": look.get_player_settings(),
        "times": TIMES,
    }
    with browser.new_context(device_scale_factor=2) as context:
        page = context.new_page()
        page.set_content(
            f"<style>body {{ color: {format_css_color(scheme['foreground'])}; font-family: sans-serif }}"
            f"canvas {{ width: {PANEL_SIDE}px; height: {PANEL_SIDE}px }}</style>"
        )
        encoded_panels = page.evaluate(RENDER_PANELS_SCRIPT, base64.b64encode(pack_payload(data)).decode())
    background = Image.new("RGBA", (2 * PANEL_SIDE, 2 * PANEL_SIDE), scheme["background"])
    panels = [Image.open(io.BytesIO(base64.b64decode(encoded))) for encoded in encoded_panels]
    return [Image.alpha_composite(background, panel).convert("RGB").reduce(2) for panel in panels]


def compute_relative_error(actual, expected, look):
    """Return the L1 distance of two panels over the L1 distance of `expected` from the background.

    Both are blurred, because antialiasing differs. The region's label is not on the browser's canvas.
    """
    rows = slice(PANEL_SIDE - REGION_LABEL_HEIGHT if look.region else None)
    actual, expected = (
        gaussian_filter(np.asarray(panel, float)[rows], (2, 2, 0)) for panel in (actual, expected)
    )
    return np.abs(actual - expected).sum() / np.abs(expected - SCHEMES[look.scheme]["background"]).sum()


@pytest.mark.parametrize(
    ("name", "look"),
    [
        ("photograph", Look(view="picture")),
        ("photograph", Look(view="density", scheme="dark")),
        ("wide", Look(view="density")),
        ("wide", Look(view="particles", scheme="dark")),
        ("wide", Look(view="arrows")),
        ("wide", Look(region=[(0.2, 0.4), (0.22, 0.43)])),
        ("line", Look()),
        ("cloud", Look(view="plan")),
        ("cloud", Look(view="points", scheme="dark")),
    ],
)
def test_pillow_and_browser_draw_the_same_panels(browser, name, look):
    animation = replace_label_text(get_animation(name))
    renderer = FrameRenderer(animation, look)
    pillow_panels = [
        render_panel(t, (PANEL_SIDE, PANEL_SIDE))
        for t in TIMES
        for render_panel in (renderer.render_geodesic, renderer.render_mixture)
    ]
    browser_panels = render_in_browser(browser, animation, look)
    panel_pairs = zip(pillow_panels, browser_panels, strict=True)
    errors = [compute_relative_error(actual, expected, look) for actual, expected in panel_pairs]
    assert max(errors) < MAX_RELATIVE_ERROR
    # The tolerance is tight enough to tell two times apart.
    assert compute_relative_error(pillow_panels[0], browser_panels[2], look) > MAX_RELATIVE_ERROR
