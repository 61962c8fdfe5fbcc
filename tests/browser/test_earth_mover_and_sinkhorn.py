import pytest
from playwright.sync_api import expect

from otviz.render.palette import SOURCE

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def locate_output(app, name):
    return app.page.locator(f'output[aria-label="{name}"]')


def locate_block_canvas(app):
    """The game's canvas, once example A is drawn on it, and a position over each pile."""
    canvas = app.page.locator(".block-canvas")
    expect(locate_output(app, "Least work")).to_have_text("8")
    app.wait_until(lambda: app.get_pixel_color(canvas, 0.5, 0.7) == list(SOURCE))
    width = canvas.bounding_box()["width"]
    return canvas, [(0.5 + (pile - 2) * min(160, (width - 16) / 5) / width, 0.15) for pile in range(5)]


def test_game_reports_the_optimum_of_example_a(open_app):
    app = open_app("/earth-mover")
    canvas, pile_positions = locate_block_canvas(app)
    app.drag_mouse(canvas, pile_positions[0], pile_positions[4])
    expect(locate_output(app, "Work")).to_have_text("4")
    expect(app.page.get_by_text("The columns do not add up to Q yet")).to_be_visible()
    app.click_button("Undo", app.page.locator(".game"))
    for start, end in [(0, 3), (1, 2), (1, 2), (4, 3), (4, 3), (4, 3)]:
        app.drag_mouse(canvas, pile_positions[start], pile_positions[end])
    expect(app.page.locator(".game-status")).to_have_text("Done: no plan takes less work")
    expect(app.page.locator(".result")).to_contain_text("Work = 3 + 2 + 3 = 8")
    app.click_button("p = 2", app.page.locator(".game"))
    expect(app.page.locator(".game-status")).to_have_text("Done, but the work is 6 above the least")
    expect(app.page.locator(".result")).to_contain_text("W₂ = √(8 / 14) = 0.7559")


def test_game_lists_optimal_plans_and_accepts_custom_piles(open_app):
    app = open_app("/earth-mover")
    canvas, pile_positions = locate_block_canvas(app)
    game = app.page.locator(".game")
    app.click_button("Show me")
    expect(app.page.locator(".game-status")).to_have_text("Plan 1: no plan takes less work")
    expect(game.locator(".optimal-plans button:not(.suboptimal)")).to_have_count(5)
    app.click_button("Next plan")
    expect(app.page.locator(".game-status")).to_have_text("Plan 2: no plan takes less work")
    app.click_button("p = 2", game)
    expect(game.locator(".optimal-plans button:not(.suboptimal)")).to_have_count(1)

    app.click_button("Build your own")
    app.drag_mouse(canvas, pile_positions[4], (pile_positions[4][0], 0.9))
    expect(game.get_by_role("button", name="Play with these")).to_be_disabled()
    app.click_button("Target", game)
    app.drag_mouse(canvas, pile_positions[3], (pile_positions[3][0], 0.62))
    app.click_button("Play with these")
    expect(app.page.get_by_test_id("stCode")).to_contain_text("v_weights=[2, 3, 4, 2, 0]")

    app.click_button("Example B")
    expect(app.page.get_by_text("= 12 / 4 = 3")).to_be_visible()
    app.page.get_by_role("button", name="Play with these as blocks").click()
    expect(app.page.get_by_role("table", name="Plan").locator("tr")).to_have_count(10)
    expect(canvas).to_be_in_viewport()
    app.page.get_by_role("link", name="Next: why not KL?").click()
    app.page.wait_for_url("**/divergences*")


@pytest.mark.parametrize("input_device", ["finger", "keyboard"])
def test_a_block_moves_without_a_mouse(open_app, input_device):
    app = open_app("/earth-mover", **PHONE)
    canvas, pile_positions = locate_block_canvas(app)
    if input_device == "finger":
        app.drag_touch(canvas, pile_positions[2], pile_positions[3], pile_positions[4])
    else:
        canvas.focus()
        for key in ["Enter", *["ArrowLeft"] * 16, "Enter"]:
            app.page.keyboard.press(key)
    expect(locate_output(app, "Work")).to_have_text("2")
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_sinkhorn_steps_and_converges_at_the_smallest_blur(open_app):
    app = open_app("/sinkhorn")
    expect(locate_output(app, "Step")).to_contain_text("Iteration")
    app.click_button("Back to the start")
    for step in (
        "Iteration 1: scale the rows",
        "Iteration 1: scale the columns",
        "Iteration 2: scale the rows",
    ):
        app.click_button("Next step")
        expect(locate_output(app, "Step")).to_have_text(step)
    blur, status = app.page.get_by_role("slider", name="Blur"), app.page.locator(".iterations mark")
    blur.fill("0")
    expect(locate_output(app, "Step")).to_have_text("Iteration 10,000, then Newton’s method to finish")
    expect(status).to_have_text("converged")
    blur.fill("10")
    expect(status).to_have_text("converged")
    assert float(locate_output(app, "Cost").inner_text()) > float(
        locate_output(app, "Exact cost").inner_text()
    )
    expect(app.page.locator(".trade-off")).to_contain_text("A blur of 2 costs")

    app.click_button("Left bars", app.get_editor("Source"))
    expect(app.page.locator(".iterations")).to_contain_text("10 × 31 bins")
    app.click_button("Left bars", app.get_editor("Target"))
    expect(locate_output(app, "Exact cost")).to_have_text("0")
    expect(status).to_have_text("converged")
    app.click_button("Clear", app.get_editor("Source"))
    expect(app.page.locator(".iterations .hint")).to_contain_text("Both sides need some mass")
    app.page.get_by_role("link", name="Next: what do the shortcuts get wrong?").click()
    expect(app.page.get_by_role("heading", name="Three shortcuts")).to_be_visible()
