"""`released/` holds what release 0.1.0 wrote to a browser's storage. Never change or regenerate it."""

import json
from pathlib import Path

from playwright.sync_api import expect

from .actions import REDUCED_MOTION, get_scene_titles, wait_for_distance

STORAGE = json.loads((Path(__file__).parent / "released" / "browser-storage-v1.json").read_text())
WRITE_STORAGE = """({ records, files, slots }) => new Promise((resolve) => {
    sessionStorage["otviz-slots"] = slots;
    const request = indexedDB.open("otviz", 1);
    request.onupgradeneeded = () => {
        const recordStore = request.result.createObjectStore("records", { keyPath: "slot" });
        const fileStore = request.result.createObjectStore("files");
        records.forEach((record) => recordStore.put(record));
        for (const [name, text] of Object.entries(files)) {
            fileStore.put(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)), name);
        }
    };
    request.onsuccess = () => resolve(request.result.close());
})"""


def test_released_drawing_upload_deck_and_room_backup_are_restored(open_app, start_server):
    with start_server(OTVIZ_PRESENTER_KEY="key", OTVIZ_ROOM="http://127.0.0.1") as base_url:
        app = open_app("/_stcore/health", base_url=base_url, **REDUCED_MOTION)
        app.page.evaluate(WRITE_STORAGE, STORAGE)
        app.page.goto(f"{base_url}/presenter/key")
        app.click_button("Bring back 1 from before")
        expect(app.page.locator(".gallery li bdi")).to_have_text(["Drawing 1"])
        assert get_scene_titles(app) == ["On a line, mass keeps its order"]
        # The distances are those that release 0.1.0 showed.
        app.page.get_by_role("link", name="1D").click()
        wait_for_distance(app, 2.34901)
        app.page.goto(base_url + STORAGE["url"])
        wait_for_distance(app, 8.73164)
