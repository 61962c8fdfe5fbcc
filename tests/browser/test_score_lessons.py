import numpy as np
from playwright.sync_api import expect


def locate_score(app, name):
    return app.page.locator(f'[data-score^="{name}"] output')


def locate_canvas(app, name):
    return app.page.locator(f'canvas[aria-label*="{name}"]').first


def test_divergence_figures_respond_to_drags(open_app):
    app = open_app("/divergences")
    canvas = locate_canvas(app, "P, and Q to drag")
    expect(locate_score(app, "JS").first).to_have_text("0.693")  # it drifts apart by itself
    app.drag_mouse(canvas, (0.5, 0.5), (1, 0.5))
    expect(locate_score(app, "W₁").first).to_have_text("7.200")
    expect(locate_score(app, "KL(P ‖ Q)").first).to_have_text("∞")
    app.page.keyboard.press("ArrowLeft")
    expect(locate_score(app, "W₁").first).to_have_text("7.100")

    expect(app.page.get_by_role("cell", name="cannot tell")).to_have_count(4)
    app.drag_mouse(locate_canvas(app, "two candidates"), (0.82, 0.5), (0.3, 0.5))
    expect(app.page.get_by_role("cell", name="B is closer")).to_have_count(3)

    app.drag_mouse(locate_canvas(app, "The bars of Q"), (0.75, 0.5), (0.75, 0.99))
    expect(locate_score(app, "KL(P ‖ Q), bin")).to_have_text("∞")
    expect(locate_score(app, "KL(Q ‖ P), bin")).not_to_have_text("∞")

    before = float(locate_score(app, "KL(data").inner_text())
    app.drag_mouse(locate_canvas(app, "a model to drag"), (0.4, 0.7), (0.6, 0.5))
    dragged = float(locate_score(app, "KL(data").inner_text())
    app.click_button("Show the best fit")
    assert float(locate_score(app, "KL(data").inner_text()) < dragged < before

    app.page.get_by_role("slider", name="Step").fill("1")
    expect(locate_score(app, "Descent on W₁")).to_have_text("0")
    expect(locate_score(app, "Descent on JS")).to_have_text("0.693")


def test_crps_shows_its_terms_for_drawn_and_uploaded_forecasts(open_app, tmp_path):
    app = open_app("/crps", reduced_motion="reduce")
    canvas, crps, w1 = locate_canvas(app, "CDF"), locate_score(app, "CRPS").first, locate_score(app, "W₁ to")
    expect(w1).to_have_text("1.143")  # it waits at the median, 1
    canvas.focus()
    for _ in range(10):
        app.page.keyboard.press("ArrowRight")
    expect(w1).to_have_text("1.286")
    expect(crps).to_have_text("0.500")
    app.click_button("Make it a point forecast")
    expect(locate_score(app, "half the spread")).to_have_text("0")
    expect(crps).to_have_text("1.000")
    expect(w1).to_have_text("1.000")

    values = np.random.default_rng(0).normal(50, 9, 300)
    (tmp_path / "rain.csv").write_text("rain\n" + "\n".join(map(str, values)))
    app.upload_file("Forecast", tmp_path / "rain.csv")
    expect(locate_score(app, "half the spread")).to_have_text(
        f"{np.abs(values - values[:, None]).mean() / 2:.3f}"
    )

    trained_loss = locate_score(app, "Trained on cross-entropy")
    app.drag_mouse(locate_canvas(app, "The truth"), (0.02, 0.1), (0.98, 0.1))
    expect(trained_loss).to_contain_text("2.99")  # flat: the logarithm of 20 bins


def test_a_finger_drags_the_observed_value_on_a_phone(open_app):
    app = open_app("/crps", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    app.drag_touch(locate_canvas(app, "the observed value to drag"), (0.3, 0.5), (0.5, 0.5), (15.5 / 21, 0.5))
    expect(app.page.get_by_text("a miss by 10 bins")).to_be_visible()
    expect(locate_score(app, "Cross-entropy")).to_have_text("4.605")
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
