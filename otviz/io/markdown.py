"""The Markdown and LaTeX of decks, as HTML that runs no script and requests nothing.

Raw HTML stays text and images become links. Formulas become MathML, which browsers typeset themselves.
"""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA_LENGTH = 1000

_ALLOWED_URL = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Matches the empty string before each character that can start markup.
_MARKUP_START = re.compile(
    r"""(?=[\\`*\[$~|] | &\#?\w+;)
    | (?<![^\W_])(?=_) | (?=_(?![^\W_]))
    | (?:^|(?<=\r))[^\S\r\n]* (?: (?=[-+=\#>]) | \d+(?=[.)](?:\s|$)) )""",
    re.MULTILINE | re.VERBOSE,
)
_FORMULA_WITH_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*+</math>[.,;:?!)]+")
_MACRO_PARAMETER = re.compile(r"#\s*\d")
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)


def render_markdown(text: str, *, keep_line_breaks: bool = True) -> str:
    """`text` as block-level HTML. Without `keep_line_breaks`, the lines of a paragraph are joined."""
    return _attach_punctuation(_get_parser(keep_line_breaks).render(text))


def render_inline_markdown(text: str) -> str:
    """`text` as HTML for a heading: emphasis, code, links and formulas."""
    return _attach_punctuation(_get_parser(False).renderInline(text))


def is_plain_text(text: str) -> bool:
    """Whether `text` has no character that could be markup. It does not parse `text`."""
    return not (_MARKUP_START.search(text) or _INDENTATION.search(text))


def escape_markdown(text: str) -> str:
    """Markdown that reads as the plain `text`, at most twice as long. It has backslashes only if needed."""
    text = _INDENTATION.sub(lambda match: "\N{NO-BREAK SPACE}" * len(match[0]), text)
    if is_plain_text(text) or _is_rendered_verbatim(text):
        return text
    return _MARKUP_START.sub(r"\g<0>\\", text)


def _attach_punctuation(html: str) -> str:
    """Browsers would start a line with the comma that follows a formula."""
    return _FORMULA_WITH_PUNCTUATION.sub(r'<span class="nowrap">\g<0></span>', html)


def _is_rendered_verbatim(text: str) -> bool:
    parser = _get_parser(True)
    # A title is parsed without blocks, so markup can span what would be two paragraphs.
    return all(
        _extract_text(tokens).split() == text.split()
        for tokens in (parser.parse(text), parser.parseInline(text))
    )


def _extract_text(tokens: Sequence[Token]) -> str:
    children = (child for token in tokens for child in (*(token.children or ()), token))
    return "".join(child.content if child.type == "text" else " " for child in children)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 - overrides the library's method
        return bool(_ALLOWED_URL.match(url))


@cache
def _get_parser(keep_line_breaks: bool) -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False})
    parser.enable(["table", "strikethrough"]).disable(["image", "autolink", "code", "reference"])
    # With these options a price, as in "$5 or $10", is no formula.
    dollarmath_plugin(parser, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    for token_type in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(token_type, _render_formula)
    parser.add_render_rule("link_open", _render_link)
    parser.add_render_rule("softbreak", lambda *_: "<br>" if keep_line_breaks else " ")
    parser.add_render_rule("hardbreak", lambda *_: "<br>")
    return parser


def _render_link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    url = escape(str(tokens[index].attrs["href"]))
    return f'<a href="{url}" target="_blank" rel="noopener noreferrer">'


def _render_formula(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A formula that cannot be converted is shown as its source, with the reason."""
    latex, is_block = tokens[index].content.strip(), tokens[index].type != "math_inline"
    if len(latex) > MAX_FORMULA_LENGTH:
        reason = f"A formula has at most {MAX_FORMULA_LENGTH:,} characters."
    elif _MACRO_PARAMETER.search(latex):  # Nested calls would grow exponentially.
        reason = "Macros with parameters are not supported."
    else:
        converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, max_expansions=100)
        try:
            return converter.convert_with_local_state(latex, displaystyle=is_block)
        except LatexError as error:
            reason = re.sub(r"^\d+: ", "", str(error))
    return f'<span class="formula-error"><code>{escape(latex)}</code> {escape(reason)}</span>'
