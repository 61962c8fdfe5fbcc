"""The app needs nothing that Safari on iOS 16.4 lacks, according to MDN's compatibility data."""

import json
from functools import cache
from itertools import pairwise

import pytest

from tests.prerequisites import ROOT, read_npm_file, require_module

from .actions import PAGE_PATHS

tinycss2 = require_module("tinycss2")

BASELINE = (16, 4)
MOUSE_PROPERTIES = {"cursor", "resize"}  # They have no effect on a touch screen.
DELETE_FEATURES = """for (const [owner, member] of FEATURES) {
    if (!member) delete window[owner];
    else for (const target of [window[owner], window[owner]?.prototype, owner === "Window" && window]) {
        if (target) Reflect.deleteProperty(target, member);
    }
}
const checkFlags = ([pattern, flags]) => {
    if (flags?.includes("v")) throw new SyntaxError("Invalid flags supplied to RegExp constructor.");
    return [pattern, flags];
};
window.RegExp = new Proxy(RegExp, {
    apply: (target, _, parameters) => target(...checkFlags(parameters)),
    construct: (target, parameters, subclass) => Reflect.construct(target, checkFlags(parameters), subclass),
});"""
HAS_PAINTED = """(canvases) => canvases.some((canvas) =>
    new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 20)"""


@cache
def load_compat_data():
    return json.loads(read_npm_file("@mdn/browser-compat-data/data.json"))


def is_missing(feature):
    """Whether the baseline lacks `feature`, a node of the data. An unknown feature is not missing."""
    if not feature or "__compat" not in feature:
        return False
    statements = feature["__compat"]["support"].get("safari_ios", [])
    return not any(
        (version := statement["version_added"]) not in (False, "preview")
        and tuple(map(int, version.lstrip("≤").split("."))) <= BASELINE
        and not statement.keys() & {"flags", "prefix", "alternative_name"}
        for statement in (statements if isinstance(statements, list) else [statements])
    )


def find_missing_script_features():
    """Pairs of a global's name and a member's, which is None where the whole global is missing."""
    data = load_compat_data()
    for owner, interface in (data["api"] | data["javascript"]["builtins"]).items():
        if is_missing(interface):
            yield owner, None
        for member, feature in interface.items():
            if member != "__compat" and is_missing(feature):
                yield owner, member.removesuffix("_static")


def flatten_tokens(tokens):
    for token in tokens:
        yield token
        yield from flatten_tokens(getattr(token, "arguments", None) or getattr(token, "content", None) or [])


def find_missing_css(nodes, *, is_nested=False):
    css = load_compat_data()["css"]
    types = css["types"] | css["types"]["color"] | css["types"]["gradient"]
    declared = {node.lower_name for node in nodes if node.type == "declaration"}
    exempt = MOUSE_PROPERTIES | {
        name.removeprefix("-webkit-") for name in declared if name.startswith("-webkit-")
    }
    for node in nodes:
        if node.type == "declaration" and node.lower_name not in exempt:
            feature = css["properties"].get(node.lower_name, {})
            if is_missing(feature):
                yield node.lower_name
            for token in flatten_tokens(node.value):
                if token.type == "ident" and is_missing(feature.get(token.lower_value)):
                    yield f"{node.lower_name}: {token.lower_value}"
                if token.type == "function" and is_missing(types.get(token.lower_name)):
                    yield f"{token.lower_name}()"
        if node.type in ("at-rule", "qualified-rule"):
            yield from find_missing_rule_features(node, is_nested=is_nested)


def find_missing_rule_features(rule, *, is_nested):
    css = load_compat_data()["css"]
    if is_nested:
        yield "nesting"
    if rule.type == "at-rule" and is_missing(css["at-rules"].get(rule.lower_at_keyword)):
        yield f"@{rule.lower_at_keyword}"
    tokens = list(flatten_tokens(rule.prelude))
    for previous, token in pairwise(tokens):
        name = getattr(token, "lower_name", None) or getattr(token, "lower_value", "")
        # Each engine ignores the rules for another's prefixed pseudo-elements.
        if previous == ":" and not name.startswith("-") and is_missing(css["selectors"].get(name)):
            yield f":{name}"
    children = tinycss2.parse_blocks_contents(rule.content or [])
    yield from find_missing_css(children, is_nested=rule.type == "qualified-rule")


def test_css_check_finds_newer_features():
    stylesheet = """@starting-style {
            a:popover-open { user-select: none; color: light-dark(red, blue); b { top: 0 } }
        }
        a:has(b) { -webkit-user-select: none; user-select: none; color: color-mix(in srgb, red, blue) }"""
    expected = ["@starting-style", ":popover-open", "user-select", "light-dark()", "nesting"]
    assert list(find_missing_css(tinycss2.parse_stylesheet(stylesheet))) == expected


def test_stylesheets_use_only_baseline_features():
    stylesheets = {path: path.read_text(encoding="utf-8") for path in (ROOT / "otviz").rglob("*.css")}
    assert stylesheets
    missing = {
        (path.name, feature)
        for path, stylesheet in stylesheets.items()
        for feature in find_missing_css(tinycss2.parse_stylesheet(stylesheet))
    }
    assert not missing, missing


@pytest.fixture(scope="module")
def context(browser, server_url):
    features = json.dumps(list(find_missing_script_features()))
    with browser.new_context(base_url=server_url) as context:
        context.add_init_script(DELETE_FEATURES.replace("FEATURES", features))
        context.set_default_timeout(180_000)
        yield context


@pytest.mark.parametrize("path", PAGE_PATHS)
def test_page_works_without_newer_script_features(context, path):
    errors = []
    with context.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(path)
        assert page.evaluate("[CanvasRenderingContext2D.prototype.reset, Object.groupBy]") == [None, None]
        assert errors == []
        if path in ("/", "/1d", "/points"):
            previous = page.locator(".player[data-clip]").get_attribute("data-clip")
            page.locator(".editor canvas").first.click(position={"x": 30, "y": 30})
            page.wait_for_selector(f'.player[data-clip]:not([data-clip="{previous}"])')
        page.wait_for_selector("canvas", state="attached")
        for _ in range(600):
            if errors or (has_painted := page.locator("canvas").evaluate_all(HAS_PAINTED)):
                break
            page.wait_for_timeout(200)
        assert errors == []
        assert has_painted
