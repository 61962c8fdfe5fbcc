"""Every page passes axe's WCAG 2.1 AA rules, in light mode on a laptop and in dark mode on a phone."""

import pytest

from tests.prerequisites import read_npm_file

from .actions import PAGE_PATHS, REDUCED_MOTION

VIEWPORTS = {"light": {"width": 1366, "height": 768}, "dark": {"width": 390, "height": 844}}


@pytest.mark.parametrize("scheme", VIEWPORTS)
@pytest.mark.parametrize("path", PAGE_PATHS)
def test_page_has_no_violations(open_app, path, scheme):
    axe_script = read_npm_file("axe-core/axe.min.js")
    page = open_app(path, viewport=VIEWPORTS[scheme], color_scheme=scheme, **REDUCED_MOTION).page
    page.wait_for_selector("canvas", state="attached")
    page.wait_for_timeout(1500)  # The autosave handshake starts a second script run.
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.wait_for_timeout(1000)  # Contrast cannot be measured during a fade-in.
    page.evaluate(axe_script)
    report = page.evaluate('axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] })')
    assert report["passes"]
    assert [(rule["id"], node["html"]) for rule in report["violations"] for node in rule["nodes"]] == []
