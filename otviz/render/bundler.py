"""Bundles ES modules into one script, because components and standalone pages cannot fetch imports.

The bundler runs where Node.js is not installed, so it supports a subset of the module syntax:

    import { name, name as alias } from "./relative/path.js";
    export const name = ...;    (also `function`, `async function` and `class`)

Any other use of `import` or `export` raises `BundleError`. ESLint rejects top-level `await`.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

SHARED_WEB_DIRECTORY = Path(__file__).parent / "web"

_KEYWORD = re.compile(r"(?<![\w$.#])(?:import|export)(?![\w$]|\s*:)")
_IMPORT = re.compile(r"""import\s*\{(?P<specifiers>[^}]*)\}\s*from\s*(["'])(?P<path>[^"']*)\2\s*;""")
_SPECIFIER = re.compile(r"([\w$]+)(?:\s+as\s+([\w$]+))?")
_EXPORT = re.compile(
    r"export\s+(?=(?P<kind>const\s|class\s|(?:async\s+)?function\b\s*\*?)\s*(?P<name>[\w$]+))"
)
_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"
_STRING = r""""(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'"""
_TOKEN = re.compile(rf"{_COMMENT}|{_STRING}|[`/{{}}]")
_TEMPLATE_TEXT = re.compile(r"(?:\\[\s\S]|\$(?!\{)|[^`\\$])*(`|\$\{|\Z)")
_REGEX_LITERAL = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/")
_REGEX_PREFIXES = (*"(,=:[!&|?;{>", "return")  # After any other token, a slash is a division.


class BundleError(Exception):
    """A module cannot be bundled. The message starts with its path and line number."""

    def __init__(self, path: Path, line_number: int, reason: str) -> None:
        super().__init__(f"{path}:{line_number}: {reason}")


class _Import(NamedTuple):
    path: Path
    bindings: list[tuple[str, str]]  # (exported name, local name)
    line_number: int


class _Module(NamedTuple):
    imports: list[_Import]
    exported_names: list[str]
    body: str  # the source without import statements and `export` keywords


@cache
def bundle_script(entry: Path) -> str:
    """Bundle the module `entry` with its transitive imports.

    Parameters
    ----------
    entry : Path
        The path of an ES module.

    Returns
    -------
    str
        A JavaScript expression that evaluates each module once and returns the exports of `entry`.

    Raises
    ------
    BundleError
        For unsupported syntax, a missing file, a missing export or an import cycle.
    """
    modules: dict[Path, _Module] = {}
    _collect_modules(entry.resolve(), modules, ancestors=())
    variables = {path: f"$module{index}" for index, path in enumerate(modules)}
    lines = ["(() => {", '"use strict";']
    for path, module in modules.items():
        lines.append(f"const {variables[path]} = (() => {{")
        for dependency in module.imports:
            pattern = ", ".join(f"{name}: {alias}" for name, alias in dependency.bindings)
            lines.append(f"const {{ {pattern} }} = {variables[dependency.path]};")
        lines += [module.body, f"return {{ {', '.join(module.exported_names)} }};", "})();"]
    return "\n".join([*lines, f"return {variables[entry.resolve()]};", "})()"])


@cache
def bundle_styles(*stylesheets: Path) -> str:
    """Concatenate base.css and the files in `stylesheets`, in that order."""
    paths = (SHARED_WEB_DIRECTORY / "base.css", *stylesheets)
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def _collect_modules(path: Path, modules: dict[Path, _Module], ancestors: tuple[Path, ...]) -> None:
    """Add `path` to `modules` after its dependencies. `ancestors` is the chain of its importers."""
    module, chain = _parse_module(path), (*ancestors, path)
    for target, bindings, line_number in module.imports:
        if target in chain:
            cycle = " -> ".join(member.name for member in (*chain[chain.index(target) :], target))
            raise BundleError(path, line_number, f"import cycle: {cycle}")
        if not target.is_file():
            raise BundleError(path, line_number, f"the imported file {target} does not exist")
        if target not in modules:
            _collect_modules(target, modules, chain)
        for name, _ in bindings:
            if name not in modules[target].exported_names:
                raise BundleError(path, line_number, f"{target.name} does not export `{name}`")
    modules[path] = module


@cache
def _parse_module(path: Path) -> _Module:
    source = path.read_text(encoding="utf-8")
    code = _mask_literals(source)
    imports, exported_names, body_parts, offset = [], [], [], 0
    for keyword in _KEYWORD.finditer(code):
        start = keyword.start()
        line_number = source.count("\n", 0, start) + 1
        if match := _IMPORT.match(code, start):
            relative_path = source[slice(*match.span("path"))]
            if not relative_path.startswith(("./", "../")):
                raise BundleError(path, line_number, f'the import path "{relative_path}" is not relative')
            specifiers = _SPECIFIER.findall(match["specifiers"])
            bindings = [(name, alias or name) for name, alias in specifiers]
            imports.append(_Import((path.parent / relative_path).resolve(), bindings, line_number))
        elif match := _EXPORT.match(code, start):
            if match["kind"].startswith("const") and _has_second_declarator(code, start):
                raise BundleError(path, line_number, "`export const` must declare one name and end with `;`")
            exported_names.append(match["name"])
        else:
            statement = source[start:].partition("\n")[0]
            raise BundleError(
                path,
                line_number,
                f'unsupported syntax `{statement}`; expected `import {{ a, b as c }} from "./file.js";`, '
                "or `export` before a named const, function or class",
            )
        body_parts.append(source[offset:start])
        offset = match.end()
    return _Module(imports, exported_names, "".join(body_parts) + source[offset:])


def _mask_literals(source: str) -> str:
    """Replace comments and the text of strings, templates and regexes with spaces, keeping all offsets."""
    code, offset = "", 0
    brace_stack: list[str] = []  # "{" for a block or an object, "${" for a template's substitution
    while token := _TOKEN.search(source, offset):
        code += source[offset : token.start()]
        text, offset = token[0], token.end()
        if text == "{":
            brace_stack.append(text)
        elif text == "`" or (text == "}" and brace_stack and brace_stack.pop() == "${"):
            template = _TEMPLATE_TEXT.match(source, offset)
            assert template
            if template[1] == "${":
                brace_stack.append("${")
            offset = template.end()
            text = ("`" if text == "`" else ")").ljust(offset - token.start() - 1)
            text += "(" if template[1] == "${" else "`"
        elif text == "/":
            regex = _REGEX_LITERAL.match(source, token.start())
            if regex and code.rstrip().endswith(_REGEX_PREFIXES):
                text, offset = "/".rjust(len(regex[0])), regex.end()
        elif text[0] in "\"'":
            text = text[0].ljust(len(text) - 1) + text[0]
        elif text != "}":
            text = " " * len(text)
        code += text
    return code + source[offset:]


def _has_second_declarator(code: str, start: int) -> bool:
    """Whether the statement at `start` in the masked `code` has a comma outside of all brackets."""
    depth = 0
    for character in code[start:]:
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in ",;":
            return character == ","
    return False
