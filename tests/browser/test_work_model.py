"""Random sequences of user actions, against a model of the distance that each document should show."""

import random
import re

import pytest
from playwright.sync_api import expect

from otviz.io.decks import Deck, Scene, deck_bytes

from .actions import (
    REDUCED_MOTION,
    get_scene_titles,
    open_deck,
    open_second_tab,
    reload_into_new_session,
    wait_for_distance,
    wait_until_stored,
)

STEP_COUNT = 24
PATHS = {"1D": "/1d", "Points": "/points"}
SCENES = (Scene("1d", {"p": 1}, "First"), Scene("points", {"p": 1}, "Second"), Scene("1d", {"p": 3}, "Third"))


class UserModel:
    """A document is a page's name, or the index of a scene during a talk."""

    def __init__(self, app, server_url, seed):
        self.app, self.server_url, self.random = app, server_url, random.Random(seed)
        self.page, self.scene_index = "1D", None
        self.expected_distances, self.initial_scene_distances, self.edited_pages = {}, {}, set()

    def get_document(self):
        return self.page if self.scene_index is None else self.scene_index

    def check_distance(self):
        scene_parameter = (
            "(?!.*scene=)" if self.scene_index is None else f"(?=.*scene={self.scene_index + 1})"
        )
        expect(self.app.page).to_have_url(re.compile(rf"{PATHS[self.page]}\?{scene_parameter}.*v=1"))
        document = self.get_document()
        if document not in self.expected_distances:
            distance = self.app.get_distance()
            is_scene = self.scene_index is not None
            self.expected_distances[document] = (
                self.initial_scene_distances.setdefault(document, distance) if is_scene else distance
            )
        wait_for_distance(self.app, self.expected_distances[document])

    def record_edit(self):
        self.expected_distances[self.get_document()] = self.app.get_distance()
        if self.scene_index is None:
            self.edited_pages.add(self.page)

    def edit_source(self):
        points = [(self.random.uniform(0.05, 0.95), self.random.uniform(0.1, 0.7)) for _ in range(2)]
        with self.app.expect_new_result():
            self.app.draw_stroke("Source", *points)
        self.record_edit()

    def upload_source(self):
        rows = "".join(f"{self.random.random():.3f},{self.random.random():.3f}\n" for _ in range(5))
        text = f"x,y\n{rows}" if self.page == "Points" else "x\n" + re.sub(",.*", "", rows)
        with self.app.expect_new_result():
            self.app.upload_file("Source", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()})
        self.record_edit()

    def change_page(self):
        self.page = next(name for name in PATHS if name != self.page)
        self.app.page.get_by_role("link", name=self.page, exact=True).click()

    def start_talk(self):
        self.app.click_button("Present")
        self.page, self.scene_index = "1D", 0

    def change_scene(self):
        step = self.random.choice([step for step in (-1, 1) if 0 <= self.scene_index + step < len(SCENES)])
        self.app.page.keyboard.press("PageDown" if step > 0 else "PageUp")
        self.scene_index += step
        self.page = "Points" if SCENES[self.scene_index].page == "points" else "1D"

    def stop_talk(self):
        self.app.page.keyboard.press("Escape")
        self.expected_distances = {
            name: value for name, value in self.expected_distances.items() if name in PATHS
        }
        self.scene_index = None

    def reload_page(self):
        self.app.page.reload()
        wait_until_stored(self.app)

    def restart_session(self):
        wait_until_stored(self.app)
        reload_into_new_session(self.app)
        wait_until_stored(self.app)

    def check_second_tab(self):
        wait_until_stored(self.app)
        for page in sorted(self.edited_pages):
            tab = open_second_tab(self.app, self.server_url + PATHS[page])
            wait_for_distance(tab, self.expected_distances[page])
            tab.wait_until(lambda tab=tab: len(get_scene_titles(tab)) == len(SCENES))
            tab.page.close()

    def choose_action(self):
        actions = [
            self.edit_source,
            self.edit_source,
            self.reload_page,
            self.restart_session,
            self.check_second_tab,
        ]
        if self.scene_index is None:
            return self.random.choice(
                [*actions, self.upload_source, self.change_page, self.start_talk, self.start_talk]
            )
        return self.random.choice([*actions, self.change_scene, self.change_scene, self.stop_talk])


@pytest.mark.parametrize("seed", [0, 1])
def test_each_document_shows_its_last_result(open_app, server_url, seed):
    app = open_app("/1d", **REDUCED_MOTION)
    app.click_button("Deck")
    open_deck(app, deck_bytes(Deck(SCENES)))
    app.wait_until(lambda: len(get_scene_titles(app)) == len(SCENES))
    app.click_button("Deck")
    user = UserModel(app, server_url, seed)
    user.check_distance()
    for _ in range(STEP_COUNT):
        action = user.choose_action()
        print(action.__name__)  # noqa: T201 (pytest shows the sequence of a failure)
        action()
        user.check_distance()
    assert get_scene_titles(app) == [scene.title for scene in SCENES]
