"""Actions that the tests of links, decks and autosave share."""

import re

from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene

PAGE_PATHS = [
    "/",
    "/colors",
    "/sequence",
    "/1d",
    "/points",
    "/barycenter",
    "/earth-mover",
    "/divergences",
    "/crps",
    "/duality",
    "/sinkhorn",
    "/approximations",
    "/room",
]
REDUCED_MOTION = {"reduced_motion": "reduce"}
SMALL_GRID_PATH = "/?size=64&v=1"
EXAMPLE_DECK = Deck(
    (
        Scene("images", {"size": 64}, "First <b>", "A caption", "Say hello"),
        Scene("1d", {"p": 1}, "Second"),
        Scene("earth-mover", {}, "Third"),
    ),
    "A talk",
)


def draw_and_autosave(app, *points):
    """Drag through `points` on the source editor, wait for the autosave, and return the new distance."""
    previous_distance = app.get_distance()
    expect(app.page).to_have_url(re.compile("target"))
    previous_url = app.page.url
    with app.expect_new_result():
        app.draw_stroke("Source", *points)
    expect(app.page).not_to_have_url(previous_url)
    # The clip and the URL also change when a scene that has just opened finishes loading.
    app.wait_until(lambda: app.get_distance() != previous_distance)
    return app.get_distance()


def wait_for_distance(app, expected_distance):
    app.wait_until(lambda: app.get_distance() == expected_distance)


def get_scene_titles(app):
    fields = app.page.get_by_label("Title", exact=True)
    return fields.evaluate_all("fields => fields.map(field => field.value)")


def open_deck(app, data):
    file = {"name": "a.otviz", "mimeType": "application/zip", "buffer": data}
    app.page.get_by_role("region", name="Deck").locator("input[type=file]").set_input_files(file)


def download_file(app, button_name, path):
    with app.page.expect_download() as download_info:
        app.click_button(button_name)
    download_info.value.save_as(path)
    return path


def open_second_tab(app, url):
    tab = type(app)(app.page.context.new_page())
    tab.page.goto(url)
    return tab


def wait_until_stored(app):
    script = """() => window.otvizServerState?.isResumed && !sessionStorage["otviz-outbox"]
        && !JSON.parse(sessionStorage["otviz-tab"]).commands?.length
        && otvizServerState.records.every(({ digest }) => sessionStorage["otviz-slots"]?.includes(digest))"""
    app.page.wait_for_function(script)


def reload_into_new_session(app):
    """Reload with an invalid session token, which is equivalent to a server restart."""
    app.page.evaluate("""sessionStorage["otviz-tab"] =
        JSON.stringify({ ...JSON.parse(sessionStorage["otviz-tab"]), token: "expired" })""")
    app.page.reload()
