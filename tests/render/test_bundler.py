import json
import re
import subprocess
from pathlib import Path

import pytest

import otviz
from otviz.render.bundler import BundleError, bundle_script

MODULE_PATHS = sorted(Path(otviz.__file__).parent.rglob("*.js"))
LIBRARY = "export const one = 1;\nexport function double(x) { return 2 * x; }\nconst hidden = 0;\n"
SUPPORTED_MODULES = {
    "alias": 'import { one as uno, double } from "./library.js";\nexport const value = double(uno);',
    "multiline import": """import {
          one, // a comment, with } and "quotes"
          double,
        } from './library.js';
        export const value = double(one);""",
    "hoisted import": 'export const value = one + 1;\nimport { one } from "./library.js";',
    "declarations": """export class Box { static size = 1; }
        export async function load() {}
        export function* count() { yield 1; }
        export const $value = [...count()][0] + Box.size; export const value = [typeof load, $value];""",
    "final comment": "export const value = 1; // no newline follows",
    "keywords in literals": """/* export default 1; */ const quote = /["'`/]export /, half = 1 / 2 / 1;
        export const value = [quote.source, half, "export let a", { import: 1 }.import, `
        export const b = ${[`import x ${{ a: "}" }.a}`, 2]}, c; \\` import y`];""",
    "strict mode": "export const value = (function () { return this === undefined; })();",
}


def write_modules(directory, **sources):
    for name, source in ({"library": LIBRARY} | sources).items():
        (directory / f"{name}.js").write_text(source)
    return directory / "entry.js"


def run_script(node, script):
    process = subprocess.run([node, "-"], input=script, capture_output=True, encoding="utf-8", check=False)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_every_project_module_bundles_to_valid_syntax(node):
    bundles = {str(path): bundle_script(path) for path in MODULE_PATHS}
    script = f"""const bundles = Object.entries({json.dumps(bundles)});
        const scripts = bundles.map(([filename, code]) => new (require("vm").Script)(code, {{ filename }}));
        console.log(scripts.length);"""
    assert run_script(node, script) == len(MODULE_PATHS) > 0


@pytest.mark.parametrize("name", SUPPORTED_MODULES)
def test_bundle_has_same_exports_as_native_module(node, tmp_path, name):
    entry = write_modules(tmp_path, entry=SUPPORTED_MODULES[name])
    (tmp_path / "package.json").write_text('{"type": "module"}')
    script = f"""const describe = (exports) => [Object.keys(exports).sort(), exports.value];
        import({json.dumps(entry.as_uri())}).then((native) =>
            console.log(JSON.stringify([native, {bundle_script(entry)}].map(describe))));"""
    expected, actual = run_script(node, script)
    assert actual == expected


def test_shared_module_is_included_once_before_its_importers(tmp_path):
    entry = write_modules(
        tmp_path,
        left='import { one } from "./library.js";\nexport const two = one + one;\n',
        entry='import { two } from "./left.js";\nimport { one } from "./library.js";\nconst three = 3;',
    )
    script = bundle_script(entry)
    assert script.count("const one = 1") == 1
    assert script.index("const one") < script.index("const two") < script.index("const three")


@pytest.mark.parametrize(
    "statement",
    [
        'import library from "./library.js";',
        'import library, { one } from "./library.js";',
        'import * as library from "./library.js";',
        'import "./library.js";',
        'import { one } from "./library.js" with { type: "json" };',
        'import("./library.js");',
        "import.meta.url;",
        'export { one } from "./library.js";',
        'export * from "./library.js";',
        "export { local };",
        "export default local;",
        "export default function run() {}",
        "export let count = 0;",
        "export var count = 0;",
        "export const { x, y } = local;",
        "export const [x, y] = local;",
    ],
)
def test_unsupported_syntax_raises_with_path_and_line(tmp_path, statement):
    entry = write_modules(tmp_path, entry=f"/* A comment\n*/ const local = `\n`; {statement}\n")
    with pytest.raises(BundleError, match=re.escape(f"entry.js:3: unsupported syntax `{statement}`")):
        bundle_script(entry)


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ('import { one, hidden } from "./library.js";', "library.js does not export `hidden`"),
        ('import { default as library } from "./library.js";', "library.js does not export `default`"),
        ('import { one } from "./absent.js";', "the imported file .*absent.js does not exist"),
        ('import { one } from "library";', 'the import path "library" is not relative'),
        ('import { value } from "./entry.js";', "import cycle: entry.js -> other.js -> entry.js"),
        ('import { value } from "./other.js";', "import cycle: other.js -> other.js"),
        ("export const x = [1, 2], y = 3;", "`export const` must declare one name"),
    ],
)
def test_invalid_dependency_raises_with_path_and_line(tmp_path, statement, expected_message):
    entry = write_modules(
        tmp_path,
        entry='import { value } from "./other.js";',
        other=f"export const value = 1;\n{statement}",
    )
    with pytest.raises(BundleError, match=f"other.js:2: {expected_message}"):
        bundle_script(entry)
