"""The lesson on duality: by keyboard, after a reload, by touch, and in an exported deck."""

from playwright.sync_api import expect

from otviz.io.decks import Scene
from otviz.jobs.client import JobClient
from otviz.ui.features.decks.export import export_deck
from otviz.ui.features.decks.scene_builder import build_scene_figures

from .actions import REDUCED_MOTION, reload_into_new_session, wait_until_stored

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def press_keys(page, label, *keys):
    page.get_by_label(label).focus()
    for key in keys:
        page.keyboard.press(key)


def test_games_are_won_by_keyboard_and_survive_a_reload(open_app):
    app = open_app("/duality#exact", **REDUCED_MOTION)
    page = app.page
    expect(page.get_by_role("heading", name="Prices prove")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("heading", name="Sometimes a pile")).not_to_be_in_viewport()
    press_keys(page, "Pick-up price at 0", "ArrowUp")
    expect(page.locator(".prices .status")).to_have_text("Not allowed: you overcharge on 1 route")
    app.click_button("One critic: v = −u")
    for pile, step_count in enumerate([1, 1, 2, 3, 2]):
        press_keys(page, f"Pick-up price at {pile}", *["ArrowDown"] * step_count)
    expect(page.locator(".prices .status")).to_have_text("No gap: 8 is exact")

    map_status = page.locator(".monge .status").first
    app.click_button("Best map")
    expect(map_status).to_contain_text("No map fills this outline")
    app.click_button("Equal piles")
    expect(page.locator(".monge .status").last).to_contain_text("Work 6")
    for pile in (0, 1, 3):
        press_keys(page, f"Pile {pile} goes to", "ArrowRight")
    expect(map_status).to_have_text("Work 6: this map is as good as any plan")

    masses = page.locator(".cell-mass:visible")
    expect(page.locator(".cells .status")).to_have_text("D gets too little: raise its price")
    initial_mass = int(masses.last.inner_text().rstrip("%"))
    press_keys(page, "Price at D", "PageUp", "PageUp")
    assert int(masses.last.inner_text().split("%")[0]) > initial_mass
    app.click_button("Let it solve")
    expect(masses).to_have_text(["25% ✓"] * 4)
    press_keys(page, "Point A", *["ArrowLeft"] * 8)
    app.click_button("Add a point")
    expect(masses).to_have_text(["20% ✓"] * 5)

    wait_until_stored(app)
    reload_into_new_session(app)
    expect(masses).to_have_text(["20% ✓"] * 5)
    expect(page.locator(".prices .status")).to_have_text("No gap: 8 is exact")
    expect(map_status).to_contain_text("as good as any plan")


def test_exported_lesson_is_played_by_touch(open_app, tmp_path):
    scenes = [Scene("duality", {}, f"Section {section}", section=section) for section in range(5)]
    figures = [build_scene_figures(scene, JobClient(lambda: False)) for scene in scenes]
    path = tmp_path / "talk.html"
    path.write_bytes(export_deck("Duality", scenes, figures))
    app = open_app("", base_url=path.as_uri(), **PHONE)
    page = app.page
    app.drag_touch(page.get_by_label("Pile 2 goes to"), (0.5, 0.5), (1.5, 0.5), (3.3, 0.5))
    expect(page.get_by_label("Pile 2 goes to 4")).to_be_visible()
    page.goto(f"{path.as_uri()}#2")
    app.drag_touch(page.get_by_label("Drop-off price at 4"), (0.5, 0.5), (0.5, 1), (0.5, 1.3))
    expect(page.get_by_label("Drop-off price at 4: -2")).to_be_visible()
    page.goto(f"{path.as_uri()}#3")
    expect(page.locator(".brenier[data-clip]")).to_be_visible()
    grid = page.get_by_role("img", name="A grid that the map warps")
    first_frame = app.get_data_url(grid)
    app.wait_until(lambda: app.get_data_url(grid) != first_frame)
    page.goto(f"{path.as_uri()}#4")
    app.drag_touch(page.get_by_label("Point D"), (0.5, 0.5), (0.5, -1), (0.5, -2))
    expect(page.locator(".cells .status")).not_to_contain_text("D gets too little")
    app.click_button("Let it solve")
    expect(page.locator(".cells .status")).to_have_text("Every cell holds its share")
    page.goto(f"{path.as_uri()}#5")
    expect(page.locator(".critic .equation")).to_contain_text("W₁")
