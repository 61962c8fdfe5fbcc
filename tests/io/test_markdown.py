import io
import json
import zipfile
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otviz import InputError
from otviz.io.decks import Deck, Scene, deck_bytes, deserialize_deck, read_deck
from otviz.io.markdown import MAX_FORMULA_LENGTH, escape_markdown, render_inline_markdown, render_markdown

FRAGMENTS = [
    *"$*_`[]()\\#>-+=|~&!<:.a1é \t\n\r",
    *(
        "$$",
        "**",
        "__",
        "~~",
        "```",
        "---",
        "1. ",
        "2) ",
        "\n\n",
        "&amp;",
        "&#35;",
        "<b>",
        "](http://a.b)",
        "|-|",
    ),
]


class ParsedHtml(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self.text += "\n" * (tag == "br")

    def handle_data(self, data):
        self.text += data


def read_version_1_scene(**fields):
    document = {"format": "otviz-deck", "version": 1, "scenes": [{"page": "1d", "values": {}, **fields}]}
    return deserialize_deck(json.dumps(document).encode(), {}).scenes[0]


def test_render_markdown_typesets_emphasis_lists_tables_and_formulas():
    html = render_markdown("**a** $W_2$\n\n- b\n\n$$\\frac12$$\n\n| c |\n|---|\n| d |")
    assert {"strong", "li", "table", "msub", "mfrac"} <= set(ParsedHtml(html).tags)
    assert html.count("<math") == 2
    assert html.count('<math display="block"') == 1


def test_punctuation_stays_on_the_line_of_its_formula():
    x, y = "<math><mi>x</mi></math>", "<math><mi>y</mi></math>"
    assert render_inline_markdown("$x$ or $y$, then") == f'{x} or <span class="nowrap">{y},</span> then'


def test_render_inline_markdown_makes_no_blocks():
    assert render_inline_markdown("1. *Monge*") == "1. <em>Monge</em>"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVa&#115;cript:alert(1))",
        "[a](data:text/html,b)",
        "[a](/presenter/key)",
        "<javascript:alert(1)>",
        r"$\href{javascript:alert(1)}{a}$",
        r"$\text{<img src=x>}$",
        r"$\operatorname{<img>}$",
        r"$\includegraphics{a.png}$",
    ],
)
def test_render_markdown_makes_no_active_content(text):
    parsed = ParsedHtml(render_markdown(text))
    assert set(parsed.tags) <= {"p", "span", "code", "math", "mi", "mrow", "mspace", "mtext"}
    assert {name for name, _ in parsed.attributes} <= {"class"}


def test_image_becomes_a_link_that_opens_another_tab():
    parsed = ParsedHtml(render_markdown("![a](https://example.org/a.png)"))
    assert parsed.tags == ["p", "a"]
    assert dict(parsed.attributes) == {
        "href": "https://example.org/a.png",
        "target": "_blank",
        "rel": "noopener noreferrer",
    }


@pytest.mark.parametrize(
    ("latex", "expected_reason"),
    [
        (r"\nosuch x", "Unknown command"),
        (r"\newcommand{\a}[1]{#1#1}\a{x}", "parameters"),
        (r"\def\a{\a}\a", "expansions"),
        ("x" * (MAX_FORMULA_LENGTH + 1), "at most"),
    ],
    ids=["unknown", "parameters", "recursive", "long"],
)
def test_invalid_formula_shows_its_source_and_the_reason(latex, expected_reason):
    text = ParsedHtml(render_markdown(f"${latex}$")).text
    assert latex in text
    assert expected_reason in text


@settings(max_examples=600)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_escaped_text_reads_as_the_plain_text(text):
    markdown = escape_markdown(text)
    assert len(markdown) <= 2 * len(text)
    for render in (render_markdown, render_inline_markdown):
        parsed = ParsedHtml(render(markdown))
        assert set(parsed.tags) <= {"p", "br"}
        assert parsed.text.split() == text.split()


@pytest.mark.parametrize("text", ["From $5 to $10", "my_data_2024.csv", "2 * 3 < 7 & more", "a\nb"])
def test_version_1_text_without_markup_is_unchanged(text):
    assert read_version_1_scene(notes=text).notes == text


@pytest.mark.parametrize("text", ["US$ or A$", "$x$ and __init__.py", "# 1\n- a*b*c", "*" * 199 + "a"])
def test_version_1_text_reads_the_same_after_saving_again(text):
    scene = read_version_1_scene(title=text, caption=text, notes=text)
    (saved,) = read_deck(deck_bytes(Deck((scene,)))).scenes
    for markdown in (saved.title, saved.caption, saved.notes):
        assert ParsedHtml(render_markdown(markdown)).text.strip() == text


def test_version_1_keeps_its_text_limits():
    with pytest.raises(InputError, match="maxLength"):
        read_version_1_scene(title="*" * 201)


@pytest.mark.parametrize(
    ("scene", "expected_version"),
    [
        (Scene("1d", title="a_b.csv"), 1),
        (Scene("1d", title="$W_2$"), 2),
        (Scene("1d", caption="a" * 401), 2),
        (Scene("text"), 2),
    ],
)
def test_deck_is_written_in_the_lowest_version_that_holds_it(scene, expected_version):
    data = deck_bytes(Deck((scene,)))
    assert json.loads(zipfile.ZipFile(io.BytesIO(data)).read("deck.json"))["version"] == expected_version
    assert read_deck(data).scenes == (scene,)
