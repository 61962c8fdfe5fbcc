"""The texts that depend on the prompt's kind. The kinds themselves are stored values, and never shown."""

from typing import NamedTuple

from otviz.ui.features.room.model import Prompt


class PromptTexts(NamedTuple):
    label: str
    presenter_title: str
    question_placeholder: str
    guest_title: str
    guest_subtitle: str
    editor_label: str


PROMPT_TEXTS = {
    "shape": PromptTexts(
        label="shape",
        presenter_title="The room’s average shape",
        question_placeholder="A question, such as “Draw a cat”",
        guest_title="Draw a shape",
        guest_subtitle="It joins the room’s average on the big screen.",
        editor_label="Your shape",
    ),
    "guess": PromptTexts(
        label="guess",
        presenter_title="The room’s average guess",
        question_placeholder="A question",
        guest_title="Draw your guess",
        guest_subtitle="Draw high where you think the answer lies.",
        editor_label="Your guess",
    ),
}


def get_presenter_title(prompt: Prompt) -> str:
    return prompt.question or PROMPT_TEXTS[prompt.kind].presenter_title
