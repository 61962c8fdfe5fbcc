import ast

import pytest

from otviz.presets.lines import PILES


@pytest.mark.parametrize(("name", "distance"), [("Example A", 4 / 7), ("Example B", 3)])
def test_scipy_call_returns_the_distance(run_page, name, distance):
    code = run_page("earth_mover.py", "earth-mover", piles=PILES[name]).code[0].value
    imports, call = map(ast.unparse, ast.parse(code).body)
    namespace = {}
    exec(imports, namespace)
    assert eval(call, namespace) == pytest.approx(distance)
    assert float(code.rpartition("#")[2]) == pytest.approx(distance, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "invalid_value", "default"),
    [
        ("piles", {"source": [1, 2], "target": [9, 9]}, PILES["Example A"]),
        ("piles", {"left": 1}, PILES["Example A"]),
        ("moves", [[99, 0]], []),
        ("moves", [3], []),
        ("p", 7, 1),
        ("shown", 5, None),
        ("shown", "first", None),
    ],
)
def test_earth_mover_resets_an_invalid_value(run_page, name, invalid_value, default):
    app = run_page("earth_mover.py", "earth-mover", **{name: invalid_value})
    assert app.session_state["snapshot"][name] == default


def test_optimal_plan_list_is_truncated(run_page):
    piles = {"source": [12] * 5 + [0] * 5, "target": [0] * 5 + [12] * 5}
    app = run_page("earth_mover.py", "earth-mover", piles=piles, shown=49)
    assert app.code[0].value.endswith("# 5")
    assert app.session_state["snapshot"]["shown"] == 49


@pytest.mark.parametrize("source", [{}, {"preset": "Bell"}])
def test_sinkhorn_resets_invalid_values(run_page, source):
    stored = run_page("sinkhorn.py", "sinkhorn", source=source, blur=0, step="last").session_state["snapshot"]
    assert (stored["blur"], stored["step"]) == (0.07, None)
